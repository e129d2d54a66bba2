//! Shares the blame for a lost ship among the causes of its hull's harm.

use super::Machine;
use super::counts::LOSS_SCALE;
use crate::program::exposed::Exposed;
use crate::program::layout::{Addr, ledger, outcome, part, unit};
use crate::program::op::Pc;

/// The hit points that each cause has taken from each unit's hull, less repairs. Units go by ordinal.
pub struct HullHarm {
    /// By unit, then by cause.
    pub entries: Exposed<HarmEntry>,
    causes: usize,
}

#[derive(Clone, Copy)]
pub struct HarmEntry {
    /// Or `NONE`.
    pub amount: f64,
    /// Across a unit's entries, the causes that have an amount, in the order of their first harm.
    pub met: u32,
    /// In a unit's first entry, how many those are.
    pub met_count: u32,
}

const NONE: f64 = -1.0;

impl HullHarm {
    pub fn new(causes: usize) -> Self {
        Self { entries: Exposed::default(), causes }
    }

    /// Starts a unit's record. Records are kept between trials, so that none is allocated again.
    #[inline]
    pub fn begin(&mut self, ordinal: usize) {
        let (first, causes) = (ordinal * self.causes, self.causes);
        if first == self.entries.len() {
            self.entries.edit(|all| all.resize(first + causes, HarmEntry { amount: NONE, met: 0, met_count: 0 }));
        }
        self.change_each(ordinal, |_| NONE);
        self.entries[first].met_count = 0;
    }

    #[inline(always)]
    fn change_each(&mut self, ordinal: usize, change: impl Fn(f64) -> f64) {
        let record = &mut self.entries[ordinal * self.causes..];
        for at in 0..record[0].met_count as usize {
            let amount = &mut record[record[at].met as usize].amount;
            *amount = change(*amount);
        }
    }

    #[inline(always)]
    pub fn add(&mut self, ordinal: u32, cause: u32, hp: f64) {
        let record = &mut self.entries[ordinal as usize * self.causes..][..self.causes];
        let amount = &mut record[cause as usize].amount;
        if *amount < 0.0 {
            *amount = hp;
            record[record[0].met_count as usize].met = cause;
            record[0].met_count += 1;
        } else {
            *amount += hp;
        }
    }

    fn of(&self, ordinal: u32) -> impl Iterator<Item = (u32, f64)> {
        let record = &self.entries[ordinal as usize * self.causes..];
        record[..record[0].met_count as usize].iter().map(|entry| (entry.met, record[entry.met as usize].amount))
    }

    /// A repair undoes the same share of every cause's harm, so damage that is long mended sinks no ship.
    pub fn repair(&mut self, ordinal: u32, hp: f64) {
        let total: f64 = self.of(ordinal).map(|(_, hp)| hp).sum();
        if hp >= total {
            return self.begin(ordinal as usize);
        }
        self.change_each(ordinal as usize, |amount| amount * (1.0 - hp / total));
    }
}

impl Machine<'_> {
    /// The ordinal of a part's unit, if the part is its hull.
    #[inline(always)]
    fn unit_with_hull(&self, part: u32) -> Option<u32> {
        let owner = self.memory.index_field(part, part::UNIT);
        (self.memory.index_field(owner, unit::HULL) == part).then(|| self.memory.index_field(owner, unit::ORDINAL))
    }

    #[inline]
    pub(super) fn record_harm(&mut self, part: u32, cause: u32, hp: f64) {
        if let Some(ordinal) = self.unit_with_hull(part) {
            self.hull_harm.add(ordinal, cause, hp);
        }
    }

    #[inline]
    pub(super) fn record_repair(&mut self, part: u32, hp: f64) {
        if let Some(ordinal) = self.unit_with_hull(part) {
            self.hull_harm.repair(ordinal, hp);
        }
    }

    /// Counts in a ledger how a unit, or the trial, ended. If the loss of the unit's hull ended it, the causes of that
    /// share the blame; what happened at `pc` is only the last blow.
    pub(super) fn count_outcome(&mut self, ledger: Addr, outcome: u32, unit: u32, pc: Pc) {
        let (cell, last_blow) = (ledger + ledger::END + outcome, self.cause(pc));
        self.count_loss(cell, last_blow, 1.0);
        let follows_wreck =
            [outcome::SUNK, outcome::CRIPPLED].contains(&outcome) || self.stack.is_running(self.program.wrecked);
        if !follows_wreck || self.has_hull(unit) {
            return;
        }
        let harms = || self.hull_harm.of(self.memory.index_field(unit, unit::ORDINAL));
        let total: f64 = harms().map(|(_, hp)| hp).sum();
        // Rounding the running total makes the shares add up to exactly one.
        let (mut so_far, mut given) = (0.0, 0);
        for (cause, hp) in harms() {
            so_far += hp;
            let due = (so_far / total * LOSS_SCALE + 0.5) as i64;
            self.counts.shift_blame(cell, last_blow, cause, due - given);
            given = due;
        }
    }
}
