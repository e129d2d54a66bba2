//! The fields of units and parts, and the vars, which are the fields of the trial itself.

use foldhash::HashMap;

use crate::document::model::{Code, Document};
use crate::fault::{Fault, Result};
use crate::program::layout::{cell, part, unit};
use crate::program::math::{max, min};
use crate::program::tables::{Owner, Role};
use crate::typecheck::Type;

pub const PART_LISTS: [&str; 4] = ["components", "aboard", "parts", "weapons"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(pub usize);

pub struct Field<'d> {
    pub name: &'d str,
    pub owner: Owner,
    pub home: Home<'d>,
    pub access: Access,
    pub min: f64,
    pub max: f64,
    pub role: Role,
    /// Whether it holds a formula, which is worked out at each use.
    pub is_formula: bool,
}

#[derive(Clone, Copy)]
pub enum Home<'d> {
    BuiltIn {
        at: u32,
        ty: Type,
        default: f64,
    },
    /// It has the type of this script, which gives its starting value.
    Declared(&'d Code),
}

/// Who changes a field after it is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Nobody,
    Scripts,
    Engine,
    Both,
}

pub struct Fields<'d> {
    pub all: Vec<Field<'d>>,
    built_in: HashMap<(Owner, &'d str), FieldId>,
    declared: HashMap<(Owner, &'d str), FieldId>,
}

#[rustfmt::skip]
const BUILT_IN: &[(Owner, &str, u32, Type, Access)] = {
    use {Access::*, Owner::Trial, Type::{Name, Number, Truth}};
    const UNIT: Owner = Owner::Unit;
    const PART: Owner = Owner::Part;
    &[
        (Trial, "days", cell::DAYS, Number, Engine),
        (Trial, "hour", cell::HOUR, Number, Engine),
        (Trial, "miles", cell::MILES, Number, Both),
        (Trial, "rounds", cell::ROUNDS, Number, Engine),
        (Trial, "wind", cell::WIND, Number, Both),
        (Trial, "in_battle", cell::IN_BATTLE, Truth, Engine),
        (UNIT, "pace", unit::PACE, Number, Scripts),
        (UNIT, "crew", unit::CREW, Number, Scripts),
        (UNIT, "quality", unit::QUALITY, Number, Scripts),
        (UNIT, "speed", unit::SPEED, Number, Scripts),
        (UNIT, "price", unit::PRICE, Number, Scripts),
        (UNIT, "x", unit::X, Number, Both),
        (UNIT, "y", unit::Y, Number, Both),
        (UNIT, "heading", unit::HEADING, Number, Both),
        (UNIT, "str", unit::STR, Number, Scripts),
        (UNIT, "dex", unit::DEX, Number, Scripts),
        (UNIT, "con", unit::CON, Number, Scripts),
        (UNIT, "int", unit::INT, Number, Scripts),
        (UNIT, "wis", unit::WIS, Number, Scripts),
        (UNIT, "cha", unit::CHA, Number, Scripts),
        (UNIT, "damaged", unit::DAMAGED, Truth, Engine),
        (UNIT, "full_crew", unit::FULL_CREW, Number, Nobody),
        (UNIT, "present", unit::PRESENT, Truth, Engine),
        (UNIT, "creature", unit::CREATURE, Truth, Nobody),
        (UNIT, "voyager", unit::VOYAGER, Truth, Nobody),
        (UNIT, "kind", unit::KIND, Name, Nobody),
        (UNIT, "side", unit::SIDE, Name, Engine),
        (UNIT, "outcome", unit::OUTCOME, Name, Engine),
        (PART, "max_hp", part::MAX_HP, Number, Scripts),
        (PART, "ac", part::AC, Number, Scripts),
        (PART, "threshold", part::THRESHOLD, Number, Scripts),
        (PART, "to_hit", part::TO_HIT, Number, Scripts),
        (PART, "range", part::RANGE, Number, Scripts),
        (PART, "long_range", part::LONG_RANGE, Number, Scripts),
        (PART, "min_range", part::MIN_RANGE, Number, Scripts),
        (PART, "reload", part::RELOAD, Number, Scripts),
        (PART, "speed", part::SPEED, Number, Scripts),
        (PART, "magical", part::MAGICAL, Truth, Scripts),
        (PART, "hp", part::HP, Number, Engine),
        (PART, "unit", part::UNIT, Type::Unit, Engine),
        (PART, "kind", part::KIND, Name, Nobody),
        (PART, "weapon", part::WEAPON, Truth, Nobody),
        (PART, "type", part::TYPE, Name, Nobody),
        (PART, "average", part::AVERAGE, Number, Nobody),
        (PART, "max_damage", part::MAX_DAMAGE, Number, Nobody),
    ]
};

/// Whether `ship.NAME` means something in every document.
pub fn is_unit_field(name: &str) -> bool {
    BUILT_IN.iter().any(|field| (field.0, field.1) == (Owner::Unit, name)) || PART_LISTS.contains(&name)
}

impl<'d> Fields<'d> {
    pub fn new(document: &'d Document) -> Self {
        let mut fields = Self { all: Vec::new(), built_in: HashMap::default(), declared: HashMap::default() };
        for &(owner, name, at, ty, access) in BUILT_IN {
            let default = if owner == Owner::Unit && (unit::STR..=unit::CHA).contains(&at) { 10.0 } else { 0.0 };
            let (min, max, role) = match (owner, at) {
                (Owner::Trial, cell::MILES) => (f64::MIN, f64::MAX, Role::Miles),
                (Owner::Unit, unit::PACE) => (f64::MIN, f64::MAX, Role::Pace),
                (Owner::Unit, unit::CREW) => (0.0, f64::MAX, Role::Crew),
                (Owner::Unit, unit::QUALITY) => (-10.0, 10.0, Role::Plain),
                (Owner::Unit, unit::X | unit::Y | unit::HEADING) => (f64::MIN, f64::MAX, Role::Position),
                (Owner::Part, part::MAX_HP) => (0.0, f64::MAX, Role::MaxHp),
                _ => (f64::MIN, f64::MAX, Role::Plain),
            };
            fields.add(Field {
                name,
                owner,
                home: Home::BuiltIn { at, ty, default },
                access,
                min,
                max,
                role,
                is_formula: false,
            });
        }
        let vars = document.vars.iter().map(|(name, var)| (Owner::Trial, name, &var.code, None));
        let others = [(Owner::Unit, &document.unit_fields), (Owner::Part, &document.part_fields)].into_iter();
        let others =
            others.flat_map(|(owner, all)| all.iter().map(move |(name, it)| (owner, name, &it.default, Some(it))));
        for (owner, name, code, field) in vars.chain(others) {
            let (min, max) = field.map_or((None, None), |field| (field.min, field.max));
            let (min, max) = (min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX));
            fields.add(Field {
                name,
                owner,
                home: Home::Declared(code),
                access: Access::Scripts,
                min,
                max,
                role: Role::Plain,
                is_formula: field.is_some_and(|field| field.each_use),
            });
        }
        fields
    }

    /// A field that only a column names may not hide one of the engine's, as a declared one may.
    pub fn refuse_hiding_columns(&self, document: &'d Document) -> Result<()> {
        for (owner, all) in [(Owner::Unit, &document.unit_fields), (Owner::Part, &document.part_fields)] {
            let hides = |name: &'d str| self.built_in.contains_key(&(owner, name));
            if let Some((name, field)) = all.iter().find(|(name, field)| field.is_only_named && hides(name)) {
                return Err(Fault::at(
                    &field.place,
                    format!("`{name}` is kept by the engine, and not by a stat block"),
                )
                .help("give the column another name"));
            }
        }
        Ok(())
    }

    fn add(&mut self, field: Field<'d>) {
        let index = if let Home::BuiltIn { .. } = field.home { &mut self.built_in } else { &mut self.declared };
        index.insert((field.owner, field.name), FieldId(self.all.len()));
        self.all.push(field);
    }

    pub fn built_in(&self, owner: Owner, name: &'static str) -> FieldId {
        self.built_in[&(owner, name)]
    }

    /// A declared field hides a built-in one, but not from the built-in rule sets.
    pub fn find(&self, owner: Owner, name: &'d str, for_built_in: bool) -> Option<FieldId> {
        let [first, second] =
            if for_built_in { [&self.built_in, &self.declared] } else { [&self.declared, &self.built_in] };
        first.get(&(owner, name)).or_else(|| second.get(&(owner, name))).copied()
    }

    /// The field that starts the same as this one, and goes on holding its full strength.
    pub fn full_strength(&self, id: FieldId) -> Option<FieldId> {
        match (self[id].owner, self[id].home, self[id].name) {
            (Owner::Unit, Home::BuiltIn { .. }, "crew") => Some(self.built_in(Owner::Unit, "full_crew")),
            (Owner::Part, Home::BuiltIn { .. }, "hp") => Some(self.built_in(Owner::Part, "max_hp")),
            _ => None,
        }
    }

    pub fn of(&self, owner: Owner) -> impl Iterator<Item = (FieldId, &Field<'d>)> {
        let all = self.all.iter().enumerate().map(|(index, field)| (FieldId(index), field));
        all.filter(move |(_, field)| field.owner == owner)
    }
}

impl<'d> std::ops::Index<FieldId> for Fields<'d> {
    type Output = Field<'d>;

    fn index(&self, id: FieldId) -> &Field<'d> {
        &self.all[id.0]
    }
}

impl Field<'_> {
    pub fn is_bounded(&self) -> bool {
        self.min > f64::MIN || self.max < f64::MAX
    }

    pub fn bounded(&self, number: f64) -> f64 {
        max(self.min, min(self.max, number))
    }

    pub fn noun(&self) -> &'static str {
        if self.owner == Owner::Trial { "var" } else { "field" }
    }
}
