//! The syntax tree.

use crate::dice::{Die, FaceRange, Keep};

/// Bytes of the script's own text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

pub type Block = Vec<Stmt>;

#[derive(Debug, Clone, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum StmtKind {
    Let {
        name: Word,
        value: Expr,
    },
    /// The target is a `Word`, a `Field`, or an `Index` of either. A `Change::Set` never has a duration.
    Assign {
        target: Expr,
        change: Change,
        value: Expr,
        lasting: Option<Box<Duration>>,
    },
    /// An `else if` is an `otherwise` that holds one `If`.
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
    /// `for p in ship.components where p.hp > 0 { }`
    For {
        query: Box<Query>,
        body: Block,
    },
    /// `with foe { }` runs the block with `ship` standing for another unit.
    With {
        unit: Expr,
        body: Block,
    },
    Break,
    Return(Option<Expr>),
    /// `apply(ship, 'becalmed') for 3 days`
    Timed {
        call: Expr,
        lasting: Duration,
    },
    Expr(Expr),
}

impl Expr {
    /// What a change to this alters: the list, if this is one of its items.
    pub fn without_index(&self) -> &Self {
        if let ExprKind::Index { list, .. } = &self.kind { list } else { self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Change {
    Set,
    Add,
    Subtract,
    Multiply,
}

/// `1d4 days`
#[derive(Debug, Clone, PartialEq)]
pub struct Duration {
    pub count: Expr,
    pub unit: TimeUnit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimeUnit {
    Turn,
    Round,
    Minute,
    Hour,
    Day,
}

/// `u in enemies where u.crew > 0`
#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    pub item: Word,
    pub list: Expr,
    pub filter: Option<Expr>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ExprKind {
    /// `5%` is already 0.05.
    Number(f64),
    /// A number that a study sets, by its slot. As the count of a dice term, it sets the die too. No script spells it.
    Knob(usize),
    Truth(bool),
    /// `'fire'`
    Quoted(String),
    /// A bare identifier.
    Word(String),
    /// `d20` has a count of 1, and `1d10x100` is a `Binary` multiplication. `16 (3d10)` is just its dice.
    Dice {
        count: Box<Expr>,
        die: Die,
    },
    /// `2d(n)`. The die's own sides mean nothing. A bare `d(n)` is a `Call`, since a rule may be called `d`.
    SizedDice {
        count: Box<Expr>,
        sides: Box<Expr>,
        die: Die,
    },
    /// `{d6, d8, d10}kh2`
    MixedDice {
        entries: Vec<Expr>,
        keep: Keep,
        successes: Option<FaceRange>,
    },
    /// `[1, 2, 3]`
    List(Vec<Expr>),
    /// `guns[2]`
    Index {
        list: Box<Expr>,
        place: Box<Expr>,
    },
    Field {
        owner: Box<Expr>,
        field: Word,
    },
    Call {
        callee: Word,
        args: Vec<Expr>,
        named: Vec<(Word, Expr)>,
    },
    /// Only as an argument of a call: `count(u in enemies where u.crew > 0)`.
    Query(Box<Query>),
    /// An `if` inside a formula. It has no `return` or `break` that leaves it, and sets no name from outside it.
    If {
        condition: Box<Expr>,
        then: Block,
        otherwise: Block,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary {
        op: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
}
