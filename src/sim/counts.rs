//! What many trials add up to, apart from their metrics.

use crate::program::Program;
use crate::program::decimal::ROUNDER;
use crate::program::exposed::Exposed;
use crate::program::layout::Addr;
use crate::program::listing::Listing;
use crate::program::math::truncate;

/// Losses are counted in 1/`LOSS_SCALE`ths, so that they add exactly.
pub const LOSS_SCALE: f64 = 1_048_576.0;

#[derive(Debug, Clone, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
pub struct Counts {
    /// How often each of the outline's events happened.
    pub times: Vec<u64>,
    /// In how many trials each happened at all.
    pub trials: Vec<u64>,
    /// Each loss by each cause, at `loss * causes + cause`, scaled by `LOSS_SCALE`.
    pub losses: Vec<i128>,
    /// Like `losses`, but with each lost ship blamed wholly on the last blow. Empty in a shard of format 1.
    #[serde(default)]
    pub last_blows: Vec<i128>,
}

impl Counts {
    /// Adds other counts of the same program, times 1 or −1.
    pub(super) fn add(&mut self, other: &Self, sign: i8) {
        for (ours, theirs) in [(&mut self.times, &other.times), (&mut self.trials, &other.trials)] {
            ours.resize(ours.len().max(theirs.len()), 0);
            ours.iter_mut().zip(theirs).for_each(|(sum, more)| *sum = sum.wrapping_add(more.wrapping_mul(sign as u64)));
        }
        for (ours, theirs) in [(&mut self.losses, &other.losses), (&mut self.last_blows, &other.last_blows)] {
            ours.resize(ours.len().max(theirs.len()), 0);
            ours.iter_mut().zip(theirs).for_each(|(sum, more)| *sum += more * i128::from(sign));
        }
    }
}

/// An event, or a group of events that happen together.
#[derive(Clone, Copy, Default)]
pub(super) struct Counter {
    pub times: u64,
    /// A bit for each of the last few trials, set if it happened then. So a trial's end need not look at any counter.
    pub trials: u64,
}

impl Counter {
    #[inline(always)]
    pub fn count(&mut self, trial_bit: u64) {
        self.times += 1;
        self.trials |= trial_bit;
    }
}

/// Counts as trials are played.
pub(super) struct RunningCounts {
    /// The outline's events, and then the groups.
    pub counters: Vec<Counter>,
    pub trial_bit: u64,
    /// In how many trials each event happened, apart from the last few.
    trials: Vec<u64>,
    /// By ledger cell, then by cause, with all the blame on the last blow.
    losses: Vec<i128>,
    /// More of the same, in whole numbers and not scaled.
    pub whole_losses: Exposed<u64>,
    /// What sharing the blame adds to each of those.
    shifts: Vec<i128>,
    causes: usize,
    ledgers: Addr,
    /// To be added to all of those.
    pub corrections: Counts,
}

impl RunningCounts {
    pub fn new(program: &Program, listing: &Listing) -> Self {
        let (events, causes) = (program.outline.events.len(), program.outline.causes.len());
        let cells = (program.memory.ledger_count * program.memory.ledger_size) as usize;
        Self {
            counters: vec![Counter::default(); listing.counter_count(program)],
            trial_bit: 1,
            trials: vec![0; events],
            losses: vec![0; cells * causes],
            whole_losses: vec![0; cells * causes].into(),
            shifts: vec![0; cells * causes],
            causes,
            ledgers: program.memory.ledgers,
            corrections: Counts::default(),
        }
    }

    #[inline(always)]
    pub fn count(&mut self, counter: u32) {
        self.counters[counter as usize].count(self.trial_bit);
    }

    /// Counts again, so many times, all that has been counted since `before`, in this trial.
    pub fn repeat_since(&mut self, before: &[Counter], times: u32) {
        for (now, before) in self.counters.iter_mut().zip(before) {
            now.times += (now.times - before.times) * u64::from(times);
        }
    }

    /// Blames a loss in a ledger's cell on a cause.
    #[inline(always)]
    pub fn blame(&mut self, cell: Addr, cause: u32, amount: f64) {
        let scaled = truncate(amount * LOSS_SCALE + 0.5_f64.copysign(amount));
        self.losses[(cell - self.ledgers) as usize * self.causes + cause as usize] += i128::from(scaled);
    }

    /// The same for a whole number from 0 to `MOST_USUAL_DAMAGE`, in a cell that is counted from the first ledger.
    #[inline(always)]
    pub fn blame_whole(&mut self, cell: u32, cause: u32, amount: f64) {
        let whole = (amount + ROUNDER).to_bits() as u32;
        self.whole_losses[cell as usize * self.causes + cause as usize] += u64::from(whole);
    }

    /// Moves a scaled share of a loss from the last blow to another cause.
    pub fn shift_blame(&mut self, cell: Addr, from: u32, to: u32, scaled: i64) {
        let row = (cell - self.ledgers) as usize * self.causes;
        self.shifts[row + from as usize] -= i128::from(scaled);
        self.shifts[row + to as usize] += i128::from(scaled);
    }

    #[inline]
    pub fn end_trial(&mut self, groups: &[Vec<u32>]) {
        self.trial_bit <<= 1;
        if self.trial_bit == 0 {
            self.add_up_trials(groups);
        }
    }

    fn add_up_trials(&mut self, groups: &[Vec<u32>]) {
        let (events, together) = self.counters.split_at_mut(self.trials.len());
        for (members, group) in groups.iter().zip(together).filter(|(_, group)| group.trials != 0) {
            let Counter { times, trials } = std::mem::take(group);
            for &member in members {
                events[member as usize].times += times;
                events[member as usize].trials |= trials;
            }
        }
        for (event, trials) in events.iter_mut().zip(&mut self.trials) {
            *trials += u64::from(std::mem::take(&mut event.trials).count_ones());
        }
        self.trial_bit = 1;
    }

    pub fn take(&mut self, program: &Program, groups: &[Vec<u32>]) -> Counts {
        self.add_up_trials(groups);
        let (ledgers, causes) = (self.ledgers, self.causes);
        let row = |&metric: &usize| {
            let start = (program.readings[metric].value - ledgers) as usize * causes;
            start..start + causes
        };
        let places = || program.outline.losses.iter().flat_map(row);
        for at in places() {
            self.losses[at] += i128::from(std::mem::take(&mut self.whole_losses[at])) * LOSS_SCALE as i128;
        }
        let mut counts = Counts {
            times: self.counters[..self.trials.len()]
                .iter_mut()
                .map(|event| std::mem::take(&mut event.times))
                .collect(),
            trials: self.trials.iter_mut().map(std::mem::take).collect(),
            losses: places().map(|at| self.losses[at] + self.shifts[at]).collect(),
            last_blows: places().map(|at| self.losses[at]).collect(),
        };
        places().for_each(|at| (self.losses[at], self.shifts[at]) = (0, 0));
        counts.add(&std::mem::take(&mut self.corrections), 1);
        counts
    }
}
