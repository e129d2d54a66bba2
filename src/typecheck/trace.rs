//! Numbers that are known at load, with the formulas that give them from a study's knobs. See `compile::knobs`.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use super::IndexMap;
use crate::dice::{Dice, Die, Keep};
use crate::document::knobs::{Knobs, Literal};
use crate::program::math::{Math, Test, is_small_whole};

/// A number that is known at load.
#[derive(Debug, Clone, Copy)]
pub struct Known {
    /// Its value at the point being compiled. Code that chooses by it must go through the `Trace`.
    number: f64,
    /// Its index in the trace, if a knob can change it.
    formula: Option<u32>,
}

/// A dice term that is known at load.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct KnownDice {
    pub count: Known,
    pub die: Die,
    /// The slot that may hold another die.
    pub slot: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Property {
    Finite,
    Whole,
    SmallWhole,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DiceFigure {
    /// 1 if the term is within the limits. The other figures are 0 if it is not.
    IsValid,
    /// 1 if a critical hit is the same as twice the dice.
    CanDouble,
    Mean,
    Least,
    Most,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Formula {
    Slot(usize),
    Math(Math, Known, Known),
    Test(Test, Known, Known),
    Is(Property, Known),
    Figure(DiceFigure, KnownDice),
}

#[derive(Debug, Clone, Copy)]
pub struct Outcome {
    pub number: f64,
    /// Whether the code that was written depends on it.
    pub is_pinned: bool,
}

/// What the passes over one document have made of its knobs. Each formula comes after those that it uses.
pub struct Trace<'d> {
    pub knobs: &'d Knobs,
    formulas: RefCell<IndexMap<Formula, Outcome>>,
    is_inexact: Cell<bool>,
}

impl Known {
    pub const ZERO: Self = Self::plain(0.0);

    pub const fn plain(number: f64) -> Self {
        Self { number, formula: None }
    }

    /// The number, unless a knob can change it.
    pub fn constant(self) -> Option<f64> {
        self.formula.is_none().then_some(self.number)
    }

    /// The number at the point being compiled: for a message, or for a place that is patched.
    pub fn for_now(self) -> f64 {
        self.number
    }

    /// The number at a point where the formulas come to `results`.
    pub fn given(self, results: &[f64]) -> f64 {
        self.formula.map_or(self.number, |formula| results[formula as usize])
    }
}

impl From<f64> for Known {
    fn from(number: f64) -> Self {
        Self::plain(number)
    }
}

impl PartialEq for Known {
    fn eq(&self, other: &Self) -> bool {
        self.formula == other.formula && self.number.to_bits() == other.number.to_bits()
    }
}

impl Eq for Known {}

impl Hash for Known {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.formula, self.number.to_bits()).hash(state);
    }
}

impl From<Dice> for KnownDice {
    fn from(dice: Dice) -> Self {
        Self { count: Known::plain(dice.count.into()), die: dice.die, slot: None }
    }
}

impl KnownDice {
    /// The term, unless a knob can change it. It must be valid.
    pub fn constant(self) -> Option<Dice> {
        (self.count.formula.is_none() && self.slot.is_none()).then(|| self.for_now())
    }

    /// The term at the point being compiled. It must be valid.
    pub fn for_now(self) -> Dice {
        Dice { count: self.count.number as u32, die: self.die }
    }

    pub fn given(self, literals: &[Literal], number: impl Fn(Known) -> f64) -> Option<Dice> {
        Dice::counted(number(self.count), self.slot.and_then(|slot| literals[slot].die).unwrap_or(self.die)).ok()
    }
}

impl Formula {
    #[inline(always)]
    pub fn evaluate(self, literals: &[Literal], number: impl Fn(Known) -> f64) -> f64 {
        match self {
            Self::Slot(slot) => literals[slot].number,
            Self::Math(math, a, b) => math.of(number(a), number(b)),
            Self::Test(test, a, b) => test.of(number(a), number(b)).into(),
            Self::Is(Property::Finite, a) => number(a).is_finite().into(),
            Self::Is(Property::Whole, a) => (number(a).fract() == 0.0).into(),
            Self::Is(Property::SmallWhole, a) => is_small_whole(number(a)).into(),
            Self::Figure(figure, dice) => dice.given(literals, number).map_or(0.0, |dice| match figure {
                DiceFigure::IsValid => 1.0,
                DiceFigure::CanDouble => {
                    (dice.die.keep == Keep::All && Dice { count: 2 * dice.count, ..dice }.check().is_ok()).into()
                }
                DiceFigure::Mean => dice.mean(),
                DiceFigure::Least => dice.min().into(),
                DiceFigure::Most => dice.max().into(),
            }),
        }
    }

    #[inline(always)]
    fn has_knob(self) -> bool {
        match self {
            Self::Slot(_) => true,
            Self::Math(_, a, b) | Self::Test(_, a, b) => a.formula.or(b.formula).is_some(),
            Self::Is(_, a) => a.formula.is_some(),
            Self::Figure(_, dice) => dice.constant().is_none(),
        }
    }
}

impl<'d> Trace<'d> {
    pub fn new(knobs: &'d Knobs) -> Self {
        Self { knobs, formulas: RefCell::default(), is_inexact: Cell::new(false) }
    }

    #[inline(always)]
    fn known(&self, formula: Formula) -> Known {
        let number = formula.evaluate(&self.knobs.literals, Known::for_now);
        Known { number, formula: formula.has_knob().then(|| self.record(formula, number)) }
    }

    #[cold]
    fn record(&self, formula: Formula, number: f64) -> u32 {
        let mut formulas = self.formulas.borrow_mut();
        let entry = formulas.entry(formula);
        let index = entry.index();
        entry.or_insert(Outcome { number, is_pinned: false });
        index as u32
    }

    pub fn slot(&self, slot: usize) -> Known {
        self.known(Formula::Slot(slot))
    }

    pub fn math(&self, math: Math, a: Known, b: Known) -> Known {
        self.known(Formula::Math(math, a, b))
    }

    pub fn figure(&self, figure: DiceFigure, dice: KnownDice) -> Known {
        self.known(Formula::Figure(figure, dice))
    }

    /// The number, for code that is written for it alone. A point where it differs is compiled again.
    pub fn pin(&self, known: Known) -> f64 {
        if let Some(formula) = known.formula {
            self.formulas.borrow_mut()[formula as usize].is_pinned = true;
        }
        known.number
    }

    /// Decides a test. Only a point where it goes the other way is compiled again.
    pub fn holds(&self, test: Test, a: Known, b: Known) -> bool {
        self.pin(self.known(Formula::Test(test, a, b))) != 0.0
    }

    pub fn is(&self, property: Property, known: Known) -> bool {
        self.pin(self.known(Formula::Is(property, known))) != 0.0
    }

    pub fn is_true(&self, figure: DiceFigure, dice: KnownDice) -> bool {
        self.pin(self.figure(figure, dice)) != 0.0
    }

    pub fn is_below(&self, known: Known, bound: f64) -> bool {
        self.holds(Test::Less, known, Known::plain(bound))
    }

    pub fn is_above(&self, known: Known, bound: f64) -> bool {
        self.holds(Test::Less, Known::plain(bound), known)
    }

    pub fn equals(&self, known: Known, number: f64) -> bool {
        self.holds(Test::Equal, known, Known::plain(number))
    }

    /// Notes that one program for many points might not play the very trials of each point's own.
    pub fn give_up(&self) {
        self.is_inexact.set(true);
    }

    /// `None` if it has given up on a document that has knobs.
    pub fn finish(&self) -> Option<Vec<(Formula, Outcome)>> {
        let is_exact = !self.is_inexact.get() || self.knobs.literals.is_empty() || self.knobs.may_change_draws;
        is_exact.then(|| self.formulas.take().into_iter().collect())
    }
}
