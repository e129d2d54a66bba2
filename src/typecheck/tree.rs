//! The typed tree: a script with every name resolved and every type known.

use super::signatures::{Function, NamedArg};
use super::symbols::{EventId, FieldId};
use super::trace::{Known, KnownDice};
use super::types::Type;
use crate::dice::Die;
use crate::document::model::Code;
use crate::program::lists::ListFunction;
use crate::program::op::{PartList, UnitList};
use crate::script::ast::{Change, Operator, Span, TimeUnit};

/// What a script belongs to, such as the rule `weather`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Definition<'d> {
    pub noun: &'static str,
    pub name: &'d str,
}

#[derive(Debug)]
pub struct Script<'d> {
    /// Its text and its place. Every span in the tree refers to this.
    pub code: &'d Code,
    pub definition: Definition<'d>,
    pub body: Block,
    pub ty: Type,
    /// See [`Expr::known`].
    pub known: Option<Known>,
}

pub type Block = Vec<Stmt>;

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Let {
        local: Local,
        value: Expr,
    },
    Assign {
        target: Target,
        change: Change,
        value: Expr,
        lasting: Option<Box<Duration>>,
    },
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Repeat {
        times: Expr,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    /// The list is always a [`ListKind::Query`], which names the item.
    For {
        list: List,
        body: Block,
    },
    /// The thing is a unit or a part.
    With {
        thing: Expr,
        body: Block,
    },
    Break,
    Return(Option<Expr>),
    /// `apply(ship, becalmed) for 3 days`
    ApplyFor {
        call: Call,
        lasting: Duration,
    },
    /// The last thing that a script, or a branch of an [`ExprKind::If`], does. It gives the value.
    Value(Expr),
    /// An expression whose value is thrown away.
    Discard(Expr),
}

/// An argument, a `let` or the item of a list. The ids are unique within one definition, and its arguments come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocalId(pub usize);

#[derive(Debug, Clone, Copy)]
pub struct Local {
    pub id: LocalId,
    pub ty: Type,
    /// Whether some statement may change it.
    pub is_mutable: bool,
}

#[derive(Debug)]
pub enum Target {
    Local(LocalId),
    /// A field of `it`, by its place in the event's payload.
    Payload(usize),
    Var(FieldId),
    Field {
        thing: Expr,
        field: FieldId,
    },
    /// One item of a list. The list is never an item itself.
    Item {
        list: Box<Target>,
        place: Expr,
    },
}

impl Target {
    /// What is changed: the list, if this is one of its items.
    pub fn without_index(&self) -> &Self {
        if let Self::Item { list, .. } = self { list } else { self }
    }

    /// The unit or the part whose field it is.
    pub fn thing(&self) -> Option<&Expr> {
        if let Self::Field { thing, .. } = self.without_index() { Some(thing) } else { None }
    }

    pub fn field(&self) -> Option<FieldId> {
        if let Self::Var(field) | Self::Field { field, .. } = self.without_index() { Some(*field) } else { None }
    }
}

#[derive(Debug)]
pub struct Duration {
    pub count: Expr,
    pub unit: TimeUnit,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// Its value, if that follows from literals and params alone. A name is its index. It may still roll dice or call
    /// rules on the way, as `roll_it() and false` does.
    pub known: Option<Known>,
}

#[derive(Debug)]
pub enum ExprKind {
    /// `true` and `false` are 1 and 0.
    Number(f64),
    /// A number that a study sets, by its slot. As the count of a dice term, it sets the die too.
    Knob(usize),
    /// An index into the document's names.
    Name(u32),
    /// `none`, `nobody`, `nothing` or `[]`, by its type.
    Empty,
    Local(LocalId),
    /// In a table's row, the number that was rolled.
    Rolled,
    /// An index into the document's params.
    Param(usize),
    Var(FieldId),
    /// Only in a metric: one that comes before it.
    Metric(String),
    Ship,
    Voyager,
    /// `self`
    Bearer,
    /// A field of `it`, by its place in the event's payload.
    Payload(usize),
    Voyage(VoyageField),
    Field {
        thing: Box<Expr>,
        field: FieldId,
    },
    /// `ship.hull`
    Part {
        unit: Box<Expr>,
        name: u32,
    },
    /// `weapon.ready`
    Ready(Box<Expr>),
    Dice {
        count: Box<Expr>,
        die: Die,
    },
    /// Dice whose sides are worked out; or, as a pool, any dice. `die` has the modifiers.
    AnyDice {
        count: Box<Expr>,
        sides: Box<Expr>,
        die: Die,
        as_pool: bool,
    },
    /// A list or a table's row, written out. If it is ranked, the highest comes first.
    Items {
        items: Vec<Expr>,
        is_ranked: bool,
    },
    ListCall {
        function: ListFunction,
        args: Vec<Expr>,
    },
    /// The deck is a var or a field.
    Draw {
        deck: Box<Target>,
        refill: Option<Box<Expr>>,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary {
        op: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    If {
        condition: Box<Expr>,
        then: Block,
        otherwise: Block,
    },
    /// A call of a rule, a table or a check, by its index in the document's routines.
    Routine {
        index: usize,
        args: Vec<Expr>,
    },
    Call(Box<Call>),
    /// The fields that are given, in the order written, each with its place in the payload.
    Emit {
        event: EventId,
        fields: Vec<(usize, Expr)>,
    },
    /// Only as the first argument of a function such as `count`. Its type is that of the items.
    List(Box<List>),
    /// Only as the first argument of `note`.
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VoyageField {
    Miles,
    MaxDays,
}

/// A call of a built-in function, whose arguments fit its [`Signature`](super::signatures::Signature).
#[derive(Debug)]
pub struct Call {
    pub function: Function,
    pub args: Vec<Expr>,
    /// In the order written.
    pub named: Vec<(NamedArg, Expr)>,
    pub span: Span,
}

#[derive(Debug)]
pub struct List {
    pub kind: ListKind,
    pub item: Type,
    pub span: Span,
}

#[derive(Debug)]
pub enum ListKind {
    Units(UnitList),
    /// A list that is a value.
    Values(Expr),
    Parts {
        unit: Expr,
        which: PartList,
        weapons_only: bool,
    },
    /// `pick(most, from)`
    Picked {
        most: Expr,
        from: Box<List>,
    },
    /// `item in from where filter`
    Query {
        item: LocalId,
        from: Box<List>,
        filter: Option<Expr>,
    },
}

impl Script<'_> {
    /// The whole script, if that is one number, as most of those in a stat block are.
    pub fn plain_number(&self) -> Option<f64> {
        match self.sole_expression()? {
            Expr { kind: ExprKind::Number(number), ty: Type::Number, .. } => Some(*number),
            _ => None,
        }
    }

    /// The whole script, if that is one expression.
    pub fn sole_expression(&self) -> Option<&Expr> {
        if let [Stmt { kind: StmtKind::Value(expr), .. }] = &self.body[..] { Some(expr) } else { None }
    }
}

impl Expr {
    /// Its value, if that is known at load and no knob can change it.
    pub fn constant(&self) -> Option<f64> {
        self.known?.constant()
    }

    /// The dice of a term whose count is this expression, if its value is known. They may be past the limits.
    pub fn as_count_of(&self, count: Option<Known>, die: Die) -> Option<KnownDice> {
        let slot = if let ExprKind::Knob(slot) = self.kind { Some(slot) } else { None };
        Some(KnownDice { count: count?, die, slot })
    }
}
