//! What may happen in a trial.

use std::collections::BTreeSet;

use super::slot;
use super::symbols::FieldId;
use crate::script::ast::Change;

/// Something that may happen in a trial. What is not known to be possible is compiled away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    /// A var or field is read or written as the trial runs, and so needs a cell.
    Kept(FieldId),
    Written(FieldId),
    /// A var or field is changed for a while.
    Timed(FieldId),
    /// This effect is put on something.
    Applied(usize),
    /// This rule runs, and has a `recharge`.
    Recharges(usize),
    /// A unit of this stat block is made.
    Fielded(usize),
    Spawns,
    Vacates,
    /// A timer lapses part-way through a day.
    ShortTimers,
    /// This waits for the end of a simultaneous phase.
    Deferred(Act),
}

/// Something that can be put off, apart from the values that it is done with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Act {
    Damage {
        has_threshold: bool,
    },
    Change {
        field: FieldId,
        change: Change,
        is_timed: bool,
    },
    Apply {
        effect: usize,
        is_timed: bool,
    },
    Leave {
        outcome: usize,
        sails_on: bool,
    },
    /// A call of a rule that `waits`.
    Call(usize),
}

impl Fact {
    /// A small number that no other fact has, for indexing by. An act that waits has none.
    pub fn index(self) -> Option<usize> {
        let (kind, of) = match self {
            Self::Kept(id) => (0, id.0),
            Self::Written(id) => (1, id.0),
            Self::Timed(id) => (2, id.0),
            Self::Applied(effect) => (3, effect),
            Self::Recharges(rule) => (4, rule),
            Self::Fielded(block) => (5, block),
            Self::Spawns => (6, 0),
            Self::Vacates => (6, 1),
            Self::ShortTimers => (6, 2),
            Self::Deferred(_) => return None,
        };
        Some(8 * of + kind)
    }
}

/// A set of facts. Lowering asks it about nearly every term, so it is an array and not a hash table.
#[derive(Clone, Default)]
pub struct Facts {
    holds: Vec<bool>,
    deferred: BTreeSet<Act>,
}

impl Facts {
    /// Gives whether the fact is new.
    #[inline]
    pub fn insert(&mut self, fact: Fact) -> bool {
        let Some(index) = fact.index() else { return matches!(fact, Fact::Deferred(act) if self.deferred.insert(act)) };
        !std::mem::replace(slot(&mut self.holds, index), true)
    }

    #[inline]
    pub fn contains(&self, fact: &Fact) -> bool {
        match fact.index() {
            Some(index) => self.holds.get(index) == Some(&true),
            None => matches!(fact, Fact::Deferred(act) if self.deferred.contains(act)),
        }
    }

    /// The acts that wait, in an order that does not depend on when each was found.
    pub fn deferred(&self) -> impl Iterator<Item = Act> {
        self.deferred.iter().copied()
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.indices().all(|index| other.holds.get(index) == Some(&true)) && self.deferred.is_subset(&other.deferred)
    }

    pub fn add_all(&mut self, other: &Self) {
        other.indices().for_each(|index| *slot(&mut self.holds, index) = true);
        self.deferred.extend(other.deferred());
    }

    fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.holds.len()).filter(|&index| self.holds[index])
    }
}

impl Extend<Fact> for Facts {
    #[inline]
    fn extend<T: IntoIterator<Item = Fact>>(&mut self, facts: T) {
        for fact in facts {
            self.insert(fact);
        }
    }
}
