//! Decides when a program is worth optimising or compiling, and keeps the results for all its clones.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Machine;
#[cfg(feature = "native")]
use super::native::Native;
use super::quick::Quick;
use crate::optimise::{LEAST_RUNS, optimise};
use crate::program::Program;
use crate::program::listing::{Listing, Profile};

/// A study's later points may run other code than its first, so a program is optimised afresh up to this many times.
const MOST_TIERS: usize = 12;
/// What repays its code depends on the length of a run, so that is compiled afresh once it is this many times as long.
const GROWTH: u64 = 10;

/// Each takes about as long, for an instruction, as it saves when that runs so many times.
const RUNS_TO_OPTIMISE: f64 = 6000.0;
const RUNS_TO_COMPILE: f64 = 15_000.0;

/// A listing, ready to be run.
pub struct Tier {
    pub listing: Listing,
    quick: OnceLock<Quick>,
    /// The same, stopping at each draw that a trial can force.
    pub between_draws: OnceLock<Quick>,
    #[cfg(feature = "native")]
    pub native: Option<Native>,
    /// The clone that it was optimised from.
    source: Option<Program>,
}

#[derive(Default)]
struct Cache {
    plain: OnceLock<Tier>,
    optimised: [OnceLock<Tier>; MOST_TIERS],
    history: Mutex<History>,
}

/// What has been asked of a program and its clones.
#[derive(Default)]
struct History {
    trials: u64,
    /// How many trials the samples so far stand for, and how many samples there were.
    sampled: u64,
    samples: u64,
    profile: Profile,
    /// As of the last time that it was optimised: the trials, the profile's runs, and whether it was compiled too.
    trials_before: u64,
    runs_before: Vec<f64>,
    was_compiled: bool,
}

impl Cache {
    fn of(program: &Program) -> &Self {
        let cache = program.code_cache.get_or_init(|| Box::new(Self::default()));
        cache.downcast_ref().expect("nothing else uses a program's code cache")
    }

    fn add(&self, program: &Program, profile: &Profile, compiles: bool) {
        if let Some(free) = self.optimised.iter().find(|tier| tier.get().is_none()) {
            free.get_or_init(|| Tier::optimised(program, profile, compiles));
        }
    }
}

impl Tier {
    fn new(listing: Listing) -> Self {
        Self {
            listing,
            quick: OnceLock::new(),
            between_draws: OnceLock::new(),
            #[cfg(feature = "native")]
            native: None,
            source: None,
        }
    }

    #[cfg_attr(not(feature = "native"), expect(unused_variables, reason = "there is only the interpreter"))]
    fn optimised(program: &Program, profile: &Profile, compiles: bool) -> Self {
        // The cache holds this, so a copy that held the cache would never be freed.
        let source = Some(Program { code_cache: Default::default(), ..program.clone() });
        let tier = Self { source, ..Self::new(optimise(program, profile)) };
        #[cfg(feature = "native")]
        if let Some(native) = compiles.then(|| Native::compile(program, &tier.listing)).flatten() {
            let quick = Quick::decode(program, &tier.listing, |pc| native.entry(pc).is_some()).into();
            return Self { quick, native: Some(native), ..tier };
        }
        tier
    }

    pub fn plain(program: &Program) -> &Self {
        Cache::of(program).plain.get_or_init(|| Self::new(Listing::of(program)))
    }

    pub fn best(program: &Program) -> &Self {
        let mut newest_first = Cache::of(program).optimised.iter().rev().filter_map(OnceLock::get);
        newest_first.find(|tier| tier.fits(program)).unwrap_or_else(|| Self::plain(program))
    }

    pub fn quick(&self, program: &Program) -> &Quick {
        self.quick.get_or_init(|| Quick::decode(program, &self.listing, |_| false))
    }

    /// Whether a program differs from the source only in what the code reads as it runs.
    fn fits(&self, program: &Program) -> bool {
        let Some(source) = &self.source else { return true };
        let (ours, theirs) = (&source.memory, &program.memory);
        let mut cells = ours.cells.iter().zip(&theirs.cells).zip(ours.is_constant.iter());
        let folded =
            |program: &Program, &(block, at): &(usize, usize)| program.values.stat_blocks[block].cells[at].to_bits();
        let sizes =
            |program: &Program| program.values.stat_blocks.iter().map(|block| block.cells.len()).collect::<Vec<_>>();
        Arc::ptr_eq(&source.code, &program.code)
            && Arc::ptr_eq(&source.tables, &program.tables)
            && Arc::ptr_eq(&source.outline, &program.outline)
            && source.voyage.map(|voyage| voyage.ship) == program.voyage.map(|voyage| voyage.ship)
            && (ours.cells.len(), ours.ledgers, ours.part_size)
                == (theirs.cells.len(), theirs.ledgers, theirs.part_size)
            && cells.all(|((ours, theirs), &is_constant)| !is_constant || ours.to_bits() == theirs.to_bits())
            && sizes(source) == sizes(program)
            && (source.values.parts.len(), source.values.dice.len())
                == (program.values.parts.len(), program.values.dice.len())
            && self.folded().all(|cell| folded(source, cell) == folded(program, cell))
    }

    /// The cells of stat blocks whose values are written into the code.
    fn folded(&self) -> impl Iterator<Item = &(usize, usize)> {
        let cells = self.listing.folded.iter();
        #[cfg(feature = "native")]
        let cells = cells.chain(self.native.iter().flat_map(|native| &native.inputs.folded));
        cells
    }
}

impl History {
    /// Plays a share of the trials asked for since the last sample, and gives whether that came to any.
    fn sample(&mut self, program: &Program) -> bool {
        // A sampled trial costs several times what the rest will, so the share falls as the trials grow.
        let wanted = (self.trials / 128).min(64 + self.trials / 1024).min(self.samples + 2000);
        if wanted <= self.samples {
            return false;
        }
        let weight = (self.trials - self.sampled) as f64 / (wanted - self.samples) as f64;
        Machine::add_to_profile(program, self.samples..wanted, weight, &mut self.profile);
        (self.sampled, self.samples) = (self.trials, wanted);
        true
    }
}

impl Machine<'_> {
    /// Says that so many trials of a program are about to be played. Once those of the program and its clones will repay
    /// it, it is optimised, and later compiled to native code, for machines made after that. It changes no result.
    pub fn prepare(program: &Program, trials: u64) {
        let cache = Cache::of(program);
        let mut history = cache.history.lock().unwrap_or_else(PoisonError::into_inner);
        history.trials = history.trials.saturating_add(trials);
        if !history.sample(program) {
            return;
        }
        let (mut used, mut work, mut unoptimised_work) = (0.0, 0.0, 0.0);
        for (pc, &runs) in history.profile.runs.iter().enumerate().filter(|&(_, &runs)| runs >= LEAST_RUNS) {
            (used, work) = (used + 1.0, work + runs);
            if history.runs_before.get(pc).is_none_or(|&before| before < LEAST_RUNS) {
                unoptimised_work += runs;
            }
        }
        let compiles = cfg!(feature = "native") && work > RUNS_TO_COMPILE * used;
        let cost = used * if history.was_compiled { RUNS_TO_COMPILE } else { RUNS_TO_OPTIMISE };
        let has_grown = history.trials / GROWTH >= history.trials_before;
        if unoptimised_work > cost || compiles && (!history.was_compiled || has_grown) {
            history.was_compiled |= compiles;
            cache.add(program, &history.profile, history.was_compiled);
            history.trials_before = history.trials;
            history.runs_before = history.profile.runs.clone();
        }
    }
}

#[cfg(test)]
impl Machine<'_> {
    /// Optimises a program, and perhaps compiles it, as if for a run of so many trials. Those still meet unseen code.
    pub fn optimise(program: &Program, trials: f64, compiles: bool) {
        let mut profile = Profile::default();
        Self::add_to_profile(program, 0..4, trials / 4.0, &mut profile);
        Cache::of(program).add(program, &profile, compiles);
    }

    pub fn is_optimised(&self) -> bool {
        self.tier.listing.is_optimised()
    }

    #[cfg(feature = "native")]
    pub fn is_native(&self) -> bool {
        self.tier.native.is_some()
    }
}
