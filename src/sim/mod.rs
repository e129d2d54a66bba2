//! Plays one trial. It knows no rule set, no statistics and no I/O.

mod attack;
mod attack_roll;
mod battle;
mod bearing;
mod blame;
mod calls;
mod change;
mod clock;
mod convoy;
mod counts;
mod course;
mod deferred;
mod entries;
mod force;
mod harm;
mod instructions;
mod interpret;
pub mod journal;
mod list_values;
mod lists;
mod lookups;
mod luck;
mod memo;
mod memory;
#[cfg(feature = "native")]
mod native;
mod nearest;
mod observer;
mod plane;
mod quick;
mod recorder;
mod roster;
mod stalemate;
mod stop;
mod tiers;
mod units;
mod usual_harm;
mod voyage;

pub use counts::{Counts, LOSS_SCALE};
pub use force::{DrawSite, Forced, ForcedTrial};
pub use observer::Observer;

use crate::dice;
use crate::fault::Result;
use crate::program::exposed::Pile;
use crate::program::layout::{ABSENT, Addr, cell};
use crate::program::listing::{Listing, Profile};
use crate::program::op::Pc;
use crate::program::{Program, Tables};
use battle::BattleState;
use blame::HullHarm;
use calls::Stack;
use clock::Timers;
use counts::RunningCounts;
use deferred::Deferred;
use list_values::ListState;
use luck::Luck;
use memory::Memory;
use plane::Angles;
use recorder::Recorder;
use stop::Stop;
use tiers::Tier;
use units::Units;
use voyage::VoyageState;

/// The state of one trial at a time. Making one costs a few microseconds.
pub struct Machine<'p> {
    program: &'p Program,
    tier: &'p Tier,
    /// The tier's own, which has its functions, calls, rows, shots and counters.
    tables: &'p Tables,
    #[cfg(feature = "native")]
    addresses: native::Addresses,
    #[cfg(feature = "native")]
    clone_tables: native::CloneTables,
    memory: Memory,
    luck: Luck,
    counts: RunningCounts,
    stack: Stack,
    timers: Timers,
    units: Units,
    voyage: VoyageState,
    battle: BattleState,
    hull_harm: HullHarm,
    /// Whether there is a journal, or the trial's damage has stopped being whole numbers.
    is_harm_unusual: bool,
    angles: Angles,
    /// The items that `pick` is choosing among. It is a stack, since picks nest.
    pile: Pile<u32>,
    lists: ListState,
    deferred: Deferred,
    recorder: Recorder,
    /// Whether the trial has ended, and its metrics are being worked out.
    over: bool,
    /// Why the last instruction stopped the machine, and where.
    stopped: (Stop, Pc),
    /// Whether an instruction has panicked, which only a fault in the compiler can bring about.
    has_panicked: bool,
    /// The profile that its trials are added to, and how many trials each stands for.
    sampling: Option<(Profile, f64)>,
    /// The number that a run error is about.
    bad_value: f64,
    metrics: Vec<f64>,
    /// The metrics that do not count in every trial, each with its `when`.
    conditions: Vec<(usize, Addr)>,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self::on(program, Tier::best(program))
    }

    /// One that runs the program's own instructions.
    fn plain(program: &'p Program) -> Self {
        Self::on(program, Tier::plain(program))
    }

    fn on(program: &'p Program, tier: &'p Tier) -> Self {
        let (listing, conditions) = (&tier.listing, program.readings.iter().map(|reading| reading.when).enumerate());
        Self {
            program,
            tier,
            tables: &listing.tables,
            #[cfg(feature = "native")]
            addresses: native::Addresses::default(),
            #[cfg(feature = "native")]
            clone_tables: tier.native.as_ref().map(|_| native::CloneTables::of(program)).unwrap_or_default(),
            memory: Memory::new(program, listing),
            luck: Luck::default(),
            counts: RunningCounts::new(program, listing),
            stack: Stack::new(listing),
            timers: Timers::default(),
            units: Units::default(),
            voyage: VoyageState::default(),
            battle: BattleState::default(),
            hull_harm: HullHarm::new(program.outline.causes.len()),
            angles: Angles::default(),
            is_harm_unusual: false,
            pile: Pile::default(),
            lists: ListState::new(&program.tables.lists),
            deferred: Deferred::default(),
            recorder: Recorder::default(),
            over: false,
            stopped: (Stop::Over, 0),
            has_panicked: false,
            sampling: None,
            bad_value: 0.0,
            metrics: vec![0.0; program.readings.len()],
            conditions: conditions.filter(|&(_, when)| listing.constant(program, when) != Some(1.0)).collect(),
        }
    }

    /// Plays a trial and gives its metrics in the outline's order: finite, or NaN where a `when` was not met.
    ///
    /// A run error has its place in the script; the caller adds the variant and the trial.
    pub fn play<O: Observer>(&mut self, seed: u64, trial: u64, observer: &mut O) -> Result<&[f64]> {
        self.recorder.records_gauges = O::STEPS;
        let mut metrics = std::mem::take(&mut self.metrics);
        let played = self.play_into(seed, trial, &mut metrics, 1);
        (self.metrics, self.recorder.records_gauges) = (metrics, false);
        played?;
        if O::STEPS {
            self.report_steps(observer);
        }
        Ok(&self.metrics)
    }

    /// As `play`, with the metrics written `stride` apart.
    #[inline]
    pub fn play_into(&mut self, seed: u64, trial: u64, metrics: &mut [f64], stride: usize) -> Result<()> {
        match self.play_trial(seed, trial) {
            Err(_) if self.listing().is_optimised() => self.play_again(seed, trial, metrics, stride),
            played => played.map(|()| self.read_metrics(metrics, stride)),
        }
    }

    fn read_metrics(&self, metrics: &mut [f64], stride: usize) {
        let (cells, mut at) = (&self.memory.cells[..], 0);
        for reading in self.program.readings.iter() {
            // Adding zero turns −0 into 0.
            metrics[at] = cells[reading.value as usize] + 0.0;
            at += stride;
        }
        for &(metric, _) in self.conditions.iter().filter(|&&(_, when)| !self.memory.is_set(when)) {
            metrics[metric * stride] = f64::NAN;
        }
    }

    /// The counts of the trials played since the last call.
    pub fn take_counts(&mut self) -> Counts {
        self.counts.take(self.program, &self.tables.groups)
    }

    #[inline(always)]
    fn listing(&self) -> &'p Listing {
        &self.tier.listing
    }

    /// Optimised code gives up on anything unusual, so the program's own code has the last word on such a trial.
    #[cold]
    fn play_again(&mut self, seed: u64, trial: u64, metrics: &mut [f64], stride: usize) -> Result<()> {
        // To learn what the broken-off trial counted, it is broken off once more.
        let [mut twin, mut plain] = [Self::on(self.program, self.tier), Self::plain(self.program)];
        (twin.recorder.records_gauges, plain.recorder.records_gauges) =
            (self.recorder.records_gauges, self.recorder.records_gauges);
        _ = twin.play_trial(seed, trial);
        let played = plain.play_into(seed, trial, metrics, stride);
        self.counts.corrections.add(&twin.take_counts(), -1);
        self.counts.corrections.add(&plain.take_counts(), 1);
        self.recorder = plain.recorder;
        played
    }

    /// For a journal or forced draws, which go by the program's own instructions.
    fn use_plain_code(&mut self) {
        if self.listing().is_optimised() {
            let so_far = self.take_counts();
            *self = Self::plain(self.program);
            self.counts.corrections = so_far;
        }
    }

    fn play_trial(&mut self, seed: u64, trial: u64) -> Result<()> {
        self.reset(dice::key(dice::key(0, seed), trial));
        let played = self.play_and_measure();
        self.counts.end_trial(&self.tables.groups);
        played
    }

    fn play_and_measure(&mut self) -> Result<()> {
        self.run_to_end(self.listing().main)?;
        self.over = true;
        self.close_ledgers();
        self.record_last_step();
        if let Some(measure) = self.listing().measure {
            self.enter_host();
            self.run_to_end(measure)?;
        }
        Ok(())
    }

    fn run_to_end(&mut self, entry: Pc) -> Result<()> {
        let (stop, pc) = self.interpret(entry);
        if std::mem::take(&mut self.has_panicked) {
            let fault = self.fault(Stop::Panic, pc);
            self.stack = Stack::new(self.listing());
            return Err(fault);
        }
        let is_over = stop == Stop::Over && !self.stack.is_overdrawn();
        let result = if is_over { Ok(()) } else { Err(self.fault(stop, pc)) };
        if is_over {
            self.count_what_is_owed(pc, 0);
        }
        self.unwind(0);
        result
    }

    fn reset(&mut self, trial_key: u64) {
        let image = &self.program.memory;
        self.memory.remove_units();
        let cells = &mut self.memory.cells;
        cells[..cell::END as usize].fill(0.0);
        cells[image.state.clone()].copy_from_slice(&image.cells[image.state.clone()]);
        self.over = false;
        self.is_harm_unusual = self.recorder.keeps_journal;
        self.pile.truncate(0);
        self.battle.order.clear();
        self.lists.all.reset_to(&self.program.tables.lists);
        self.deferred.clear();
        self.luck.begin_trial(trial_key);
        self.stack.begin_trial();
        self.timers.clear();
        self.voyage = VoyageState { pace_cause: ABSENT, ..VoyageState::default() };
        self.battle.clear();
        self.recorder.begin_trial();
        self.reset_units();
    }
}
