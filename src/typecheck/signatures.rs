//! The built-in functions: what each takes and gives. A new one is a line here, and an arm in `compile/primitives`.

use super::facts::Fact;
use super::symbols::{EventId, event, group};
use super::types::{Item, Type};
use crate::program::lists::ListFunction;
use crate::program::math::Math;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Math(Math),
    Clamp,
    Chance,
    Choose,
    Count,
    Sum,
    First,
    Pick,
    Nearest,
    Best,
    /// With a query, what a formula gives for each item; with a number, what it gives each of so many times.
    ListOf,
    /// A call of one of these five is an expression of its own kind.
    List(ListFunction),
    Chart,
    Die,
    Pool,
    Draw,
    /// An officer's if the first argument is a name, and an ability check if it is a unit.
    Check,
    Save,
    Roll,
    Attack,
    Strike,
    RollDamage,
    Rearm,
    Volley,
    CanAttack,
    Damage,
    DamageFactor,
    Heal,
    Bonus,
    Vacate,
    Reinstate,
    Has,
    Apply,
    Remove,
    Part,
    Distance,
    Bearing,
    ShipAhead,
    Move,
    Turn,
    Spawn,
    Battle,
    Leave,
    Withdraw,
    Stalemate,
    End,
    /// A call of it is an `ExprKind::Emit`.
    Emit,
    Note,
    ShowArc,
}

pub struct Signature {
    pub name: &'static str,
    pub function: Function,
    /// Each with what help texts call it.
    pub parameters: &'static [(&'static str, Takes)],
    pub arity: Arity,
    /// The arguments that may be given by name. Each is a number.
    pub named: &'static [NamedArg],
    pub gives: Gives,
    /// Whether it leaves every var and field as it was.
    pub is_pure: bool,
    pub raises: &'static [EventId],
    /// What a call makes possible.
    pub implies: Option<Fact>,
}

/// What an argument must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Value(Type),
    /// A value of any one type.
    Anything,
    /// One of the values that `choose` picks between.
    Choice,
    UnitOrPart,
    /// A name from this group.
    Name(&'static str),
    /// The same, known at load.
    ConstantName(&'static str),
    /// A word, which declares an outcome.
    Outcome,
    Event,
    /// The name of an effect, a post or a part.
    Possession,
    PostOrUnit,
    /// A skill after a post, and an ability after a unit.
    SkillOrAbility,
    /// If it is a query, later arguments see its item.
    List,
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    Exact,
    LastOptional,
    /// After the parameters, any number more of these.
    More(Takes),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    /// It is called for what it does. Used as a value, it is 0.
    Nothing,
    Value(Type),
    /// An item of its list.
    Item,
    /// A list of what its last argument gives.
    List,
    /// One of its choices.
    Choice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NamedArg {
    Bonus,
    Advantage,
    Disadvantage,
    Threshold,
    Magical,
}

impl NamedArg {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bonus => "bonus",
            Self::Advantage => "advantage",
            Self::Disadvantage => "disadvantage",
            Self::Threshold => "threshold",
            Self::Magical => "magical",
        }
    }
}

type Parameters = &'static [(&'static str, Takes)];

const fn pure(name: &'static str, function: Function, parameters: Parameters, gives: Gives) -> Signature {
    let (arity, named, raises) = (Arity::Exact, &[], &[]);
    Signature { name, function, parameters, arity, named, gives, is_pure: true, raises, implies: None }
}

const fn action(name: &'static str, function: Function, parameters: Parameters, gives: Gives) -> Signature {
    Signature { is_pure: false, ..pure(name, function, parameters, gives) }
}

const fn math(name: &'static str, math: Math, parameters: Parameters) -> Signature {
    pure(name, Function::Math(math), parameters, Gives::Value(Type::Number))
}

const fn roll(name: &'static str, function: Function, parameters: Parameters, raises: &'static [EventId]) -> Signature {
    let named = &[NamedArg::Bonus, NamedArg::Advantage, NamedArg::Disadvantage];
    Signature { named, raises, ..action(name, function, parameters, Gives::Value(Type::Number)) }
}

#[rustfmt::skip]
pub const SIGNATURES: &[Signature] = {
    use {Function as F, Gives::Nothing, Takes::{ConstantName, Name}};
    const NUMBER: Takes = Takes::Value(Type::Number);
    const UNIT: Takes = Takes::Value(Type::Unit);
    const PART: Takes = Takes::Value(Type::Part);
    const A_NUMBER: Gives = Gives::Value(Type::Number);
    const A_TRUTH: Gives = Gives::Value(Type::Truth);
    const NUMBERS: Takes = Takes::Value(Type::List(Item::Number));
    const SOME_NUMBERS: Gives = Gives::Value(Type::List(Item::Number));
    const STRIKE: &[EventId] = &[event::ROLL, event::TARGETED, event::HIT, event::STRUCK, event::AIM, event::ATTACK_ROLL];
    const ATTACK: &[EventId] = &[
        event::ROLL, event::TARGETED, event::HIT, event::STRUCK, event::DAMAGE, event::DAMAGED, event::AIM, event::ATTACK_ROLL,
    ];
    const LEAVING: Parameters = &[("unit", UNIT), ("outcome", Takes::Outcome)];
    const EFFECT: Parameters = &[("thing", Takes::UnitOrPart), ("effect", ConstantName(group::EFFECT))];
    &[
        Signature { arity: Arity::More(NUMBER), ..math("min", Math::Min, &[("a", NUMBER), ("b", NUMBER)]) },
        Signature { arity: Arity::More(NUMBER), ..math("max", Math::Max, &[("a", NUMBER), ("b", NUMBER)]) },
        math("mod", Math::Mod, &[("a", NUMBER), ("b", NUMBER)]),
        math("atan2", Math::Atan2, &[("y", NUMBER), ("x", NUMBER)]),
        math("floor", Math::Floor, &[("x", NUMBER)]),
        math("ceil", Math::Ceil, &[("x", NUMBER)]),
        math("round", Math::Round, &[("x", NUMBER)]),
        math("abs", Math::Abs, &[("x", NUMBER)]),
        math("sqrt", Math::Sqrt, &[("x", NUMBER)]),
        math("sin", Math::Sin, &[("degrees", NUMBER)]),
        math("cos", Math::Cos, &[("degrees", NUMBER)]),
        math("angle", Math::Angle, &[("degrees", NUMBER)]),
        math("modifier", Math::Modifier, &[("score", NUMBER)]),
        pure("clamp", F::Clamp, &[("x", NUMBER), ("low", NUMBER), ("high", NUMBER)], A_NUMBER),
        pure("chance", F::Chance, &[("p", NUMBER)], A_TRUTH),
        pure("choose", F::Choose, &[("condition", Takes::Anything), ("a", Takes::Choice), ("b", Takes::Choice)], Gives::Choice),

        Signature { arity: Arity::LastOptional, ..pure("count", F::Count, &[("list", Takes::List), ("item", Takes::Anything)], A_NUMBER) },
        Signature { arity: Arity::LastOptional, ..pure("sum", F::Sum, &[("x in list", Takes::List), ("term", NUMBER)], A_NUMBER) },
        pure("first", F::First, &[("list", Takes::List)], Gives::Item),
        Signature { arity: Arity::LastOptional, ..pure("pick", F::Pick, &[("x in list", Takes::List), ("weight", NUMBER)], Gives::Item) },
        pure("nearest", F::Nearest, &[("list", Takes::List)], Gives::Item),
        pure("best", F::Best, &[("x in list", Takes::List), ("score", NUMBER)], Gives::Item),
        pure("list_of", F::ListOf, &[("how_many, or x in list", Takes::List), ("item", Takes::Anything)], Gives::List),
        pure("highest", F::List(ListFunction::Highest), &[("list", NUMBERS)], A_NUMBER),
        pure("lowest", F::List(ListFunction::Lowest), &[("list", NUMBERS)], A_NUMBER),
        pure("matches", F::List(ListFunction::Matches), &[("list", Takes::Anything)], A_NUMBER),
        pure("ranked", F::List(ListFunction::Ranked), &[("list", NUMBERS)], SOME_NUMBERS),
        pure("without", F::List(ListFunction::Without), &[("list", Takes::Anything), ("item", Takes::Anything)], Gives::List),
        pure("numbers", F::List(ListFunction::Numbers), &[("first", NUMBER), ("last", NUMBER)], SOME_NUMBERS),
        pure("bracket", F::List(ListFunction::Bracket), &[("x", NUMBER), ("limits", NUMBERS)], A_NUMBER),
        Signature { arity: Arity::More(Takes::Anything), ..pure("chart", F::Chart, &[("x", NUMBER), ("from: value", Takes::Anything)], Gives::Item) },
        pure("d", F::Die, &[("sides", NUMBER)], A_NUMBER),
        Signature { arity: Arity::More(NUMBER), ..pure("pool", F::Pool, &[("dice", NUMBER)], SOME_NUMBERS) },
        Signature { arity: Arity::LastOptional, ..action("draw", F::Draw, &[("deck", Takes::Anything), ("full_deck", Takes::Anything)], Gives::Item) },

        Signature {
            arity: Arity::LastOptional,
            ..roll("check", F::Check, &[("post or unit", Takes::PostOrUnit), ("skill or ability", Takes::SkillOrAbility)], &[event::ROLL])
        },
        roll("save", F::Save, &[("unit", UNIT), ("ability", Name(group::ABILITY))], &[event::ROLL]),
        roll("roll", F::Roll, &[("dice", NUMBER), ("kind", Name(group::ROLL))], &[event::ROLL]),
        roll("attack", F::Attack, &[("weapon", PART), ("part", PART)], ATTACK),
        roll("strike", F::Strike, &[("weapon", PART), ("part", PART)], STRIKE),
        action("roll_damage", F::RollDamage, &[("weapon", PART)], A_NUMBER),
        action("rearm", F::Rearm, &[("weapon", PART)], Nothing),
        Signature { raises: ATTACK, ..action("volley", F::Volley, &[("part", PART)], A_NUMBER) },
        Signature { raises: &[event::AIM], ..pure("can_attack", F::CanAttack, &[("weapon", PART), ("unit", UNIT)], A_TRUTH) },
        Signature {
            arity: Arity::LastOptional,
            named: &[NamedArg::Threshold, NamedArg::Magical],
            raises: &[event::DAMAGE, event::DAMAGED],
            ..action("damage", F::Damage, &[("part", PART), ("amount", NUMBER), ("type", Name(group::DAMAGE_TYPE))], A_NUMBER)
        },
        pure("damage_factor", F::DamageFactor, &[("part", PART), ("type", ConstantName(group::DAMAGE_TYPE))], A_NUMBER),
        action("heal", F::Heal, &[("part", PART), ("amount", NUMBER)], A_NUMBER),

        Signature {
            arity: Arity::LastOptional,
            ..pure("bonus", F::Bonus, &[("post", Name(group::POST)), ("skill", Name(group::SKILL))], A_NUMBER)
        },
        Signature { implies: Some(Fact::Vacates), ..action("vacate", F::Vacate, &[("post", Name(group::POST))], Nothing) },
        Signature { implies: Some(Fact::Vacates), ..action("reinstate", F::Reinstate, &[("post", Name(group::POST))], Nothing) },
        pure("has", F::Has, &[("thing", Takes::UnitOrPart), ("name", Takes::Possession)], A_TRUTH),
        action("apply", F::Apply, EFFECT, Nothing),
        action("remove", F::Remove, EFFECT, Nothing),

        pure("part", F::Part, &[("unit", UNIT), ("name", Name(group::ANY))], Gives::Value(Type::Part)),
        pure("distance", F::Distance, &[("a", UNIT), ("b", UNIT)], A_NUMBER),
        pure("bearing", F::Bearing, &[("a", UNIT), ("b", UNIT)], A_NUMBER),
        pure("ship_ahead", F::ShipAhead, &[("feet", NUMBER), ("clearance", NUMBER)], Gives::Value(Type::Unit)),
        action("move", F::Move, &[("feet", NUMBER)], Nothing),
        action("turn", F::Turn, &[("degrees", NUMBER)], Nothing),
        Signature {
            implies: Some(Fact::Spawns),
            ..action("spawn", F::Spawn, &[("stat_block", Name(group::STAT_BLOCK)), ("how_many", NUMBER), ("side", Name(group::SIDE))], Gives::Value(Type::Unit))
        },
        action("battle", F::Battle, &[("name", ConstantName(group::BATTLE))], Gives::Value(Type::Name)),
        Signature { raises: &[event::LEFT], ..action("leave", F::Leave, LEAVING, Nothing) },
        Signature { raises: &[event::LEFT], ..action("withdraw", F::Withdraw, LEAVING, Nothing) },
        action("stalemate", F::Stalemate, &[], Nothing),
        action("end", F::End, &[("outcome", Takes::Outcome)], Nothing),
        action("emit", F::Emit, &[("event", Takes::Event)], A_NUMBER),
        Signature { arity: Arity::More(Takes::Anything), ..pure("note", F::Note, &[("'text'", Takes::Text)], Nothing) },
        pure("show_arc", F::ShowArc, &[("bearing", NUMBER), ("half_width", NUMBER)], Nothing),
    ]
};

impl Function {
    pub fn signature(self) -> &'static Signature {
        SIGNATURES.iter().find(|signature| signature.function == self).expect("every function is in the table")
    }
}

impl Signature {
    pub fn named(name: &str) -> Option<&'static Self> {
        SIGNATURES.iter().find(|signature| signature.name == name)
    }

    /// What each of so many arguments must be, if it can take so many.
    pub fn takes(&self, count: usize) -> Option<impl Iterator<Item = Takes>> {
        let (listed, more) =
            (self.parameters.len(), if let Arity::More(more) = self.arity { Some(more) } else { None });
        let fits = match self.arity {
            Arity::Exact => count == listed,
            Arity::LastOptional => count == listed || count + 1 == listed,
            Arity::More(_) => count >= listed,
        };
        fits.then(|| self.parameters.iter().map(|&(_, takes)| takes).chain(more.into_iter().cycle()))
    }

    /// How it is called, for a help text: `damage(part, amount[, type])`.
    pub fn usage(&self) -> String {
        let mut labels: Vec<_> = self.parameters.iter().map(|&(label, _)| label).collect();
        let rest = match self.arity {
            Arity::Exact => String::new(),
            Arity::LastOptional => format!("[, {}]", labels.pop().unwrap_or_default()),
            Arity::More(_) => ", …".into(),
        };
        format!("{}({}{rest})", self.name, labels.join(", "))
    }
}
