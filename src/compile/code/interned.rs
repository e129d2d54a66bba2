//! What the instructions refer to by index: streams, dice, events and causes. They are given names only at the end.

use crate::compile::pass::Pass;
use crate::compile::script::Source;
use crate::program::op::Op;
use crate::program::tables::DiceTerm;
use crate::typecheck::symbols::FieldId;
use crate::typecheck::trace::KnownDice;
use crate::typecheck::{IndexMap, IndexSet, slot};

#[derive(Default)]
pub struct Interned<'d> {
    pub streams: IndexSet<u64>,
    pub counters: IndexSet<Counted>,
    pub causes: IndexSet<Cause<'d>>,
    pub labels: IndexSet<String>,
    /// By the address of the script.
    pub sources: IndexMap<usize, Source<'d>>,
    /// For each kind of `Touch`, by the entry's index.
    touched: [Vec<bool>; 4],
    pub stats: IndexSet<FieldId>,
    pub effects: IndexSet<usize>,
    pub dice: IndexSet<KnownDice>,
}

/// Something that is counted. These sort into the order of the document.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Counted {
    /// A routine, and one of its rows or results.
    Routine(usize, usize),
    Effect(usize),
    /// Other counters, all at once.
    Together(Vec<u32>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause<'d> {
    Routine(usize),
    Row(usize, usize),
    Effect(usize),
    /// A stat block, and one of its parts.
    Part(&'d str, &'d str),
}

/// An entry of the document that can come into play.
#[derive(Clone, Copy)]
pub enum Touch {
    Param(usize),
    Field(FieldId),
    Routine(usize),
    Battle(usize),
}

impl<'d> Pass<'d> {
    pub fn counter(&mut self, counted: Counted) -> u32 {
        self.interned.counters.insert_full(counted).0 as u32
    }

    pub fn count(&mut self, counted: Counted) {
        let event = self.counter(counted);
        self.emit(Op::Count { event });
    }

    pub fn cause(&mut self, cause: Cause<'d>) -> u32 {
        self.interned.causes.insert_full(cause).0 as u32
    }

    #[inline]
    pub fn touch(&mut self, touch: Touch) {
        let (kind, index) = match touch {
            Touch::Param(index) => (0, index),
            Touch::Field(id) => (1, id.0),
            Touch::Routine(index) => (2, index),
            Touch::Battle(index) => (3, index),
        };
        *slot(&mut self.interned.touched[kind], index) = true;
    }

    /// In the order of the document.
    pub fn touched(&self) -> impl Iterator<Item = Touch> {
        let kinds = [Touch::Param, |index| Touch::Field(FieldId(index)), Touch::Routine, Touch::Battle];
        let each = self.interned.touched.iter().zip(kinds);
        each.flat_map(|(flags, kind)| (0..flags.len()).filter(|&index| flags[index]).map(kind))
    }

    pub fn dice_term(&mut self, dice: impl Into<KnownDice>) -> u32 {
        let dice = dice.into();
        let (index, is_new) = self.interned.dice.insert_full(dice);
        if is_new {
            self.values.dice.push(DiceTerm::new(dice.for_now()));
        }
        index as u32
    }
}
