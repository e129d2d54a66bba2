//! Looks for rare rolls that move a metric far, which a run may be too short to meet.
//!
//! It plays a few ordinary trials, and then plays them again with one roll forced to an unlikely result, the least
//! likely first. Each such trial is one that the rules allow, and its chance is known. Rolls that only a forced trial
//! reaches are forced in their turn, and what is left of the budget goes to other combinations.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

use super::pilot_seed;
use crate::program::Program;
use crate::program::op::Pc;
use crate::sim::{DrawSite, Forced, ForcedTrial, Machine};
use crate::stats::{Jump, LARGEST_VALUE};

/// A result is forced in this many of the ordinary trials, since what it leads to may depend on the moment.
const MOST_REPEATS: usize = 4;
const MOST_FORCED: usize = 8;

/// How many trials to spend on this, beside a run of so many.
pub(super) fn budget(trials: u64) -> u64 {
    (trials / 8).clamp(64, 512).min(trials)
}

/// A site, and the place of one of its results.
type ResultId = (Pc, usize);

/// A trial to play.
struct Probe {
    trial: u64,
    forced: Vec<Forced>,
    /// What its last forced draw gives.
    result: ResultId,
    /// About how often a trial has all its forced results.
    chance: f64,
    /// The played trial that has all but the last of them, as an index into `Search::played`.
    parent: usize,
}

/// In the order that they are played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// Nothing has yet forced its last result.
    First,
    /// That result again: in another trial, or once more in the same one.
    Again,
    /// Any other combination, by the number of forced draws.
    Combination(usize),
}

#[derive(Default)]
struct Search {
    probes: Vec<Probe>,
    /// Each has the bits of its last result's chance, which sort as the chance does, and an index into `probes`.
    queue: BinaryHeap<Reverse<(Stage, u64, usize)>>,
    queued: HashSet<ResultId>,
    /// How many more probes the budget has room for, after those that come before every combination.
    room: u64,
    /// The metrics of each trial so far.
    played: Vec<Vec<f64>>,
}

/// The largest jumps of each metric, in a `budget` of trials. A trial with a run error is passed over.
pub(super) fn jumps(program: &Program, seed: u64, budget: u64) -> Vec<Vec<Jump>> {
    let (mut machine, seed, mut search) =
        (Machine::new(program), pilot_seed(seed), Search { room: budget, ..Search::default() });
    let ordinary =
        (0..budget / 8).filter_map(|trial| Some((trial, machine.play_forcing(seed, trial, &[], true).ok()?)));
    let ordinary = search.start(ordinary.collect());

    let mut done = Vec::new();
    for _ in ordinary as u64..budget {
        let Some(Reverse((stage, _, index))) = search.queue.pop() else { break };
        let Probe { trial, forced, .. } = &search.probes[index];
        let is_repeat = stage == Stage::Again && forced.len() == 1;
        let goes_on = !is_repeat && forced.len() < MOST_FORCED;
        let Ok(ForcedTrial { metrics, sites }) = machine.play_forcing(seed, *trial, forced, goes_on) else { continue };
        done.push((index, search.played.len()));
        search.played.push(metrics);
        if goes_on {
            search.extend(index, &sites);
        }
    }
    search.jumps(program, ordinary, &done)
}

impl Search {
    fn push(&mut self, stage: Stage, last_chance: f64, probe: Probe) {
        self.queued.insert(probe.result);
        self.room = self.room.saturating_sub((stage <= Stage::Again).into());
        self.queue.push(Reverse((stage, last_chance.to_bits(), self.probes.len())));
        self.probes.push(probe);
    }

    /// Queues the results that the ordinary trials offer, and gives how many such trials there are.
    fn start(&mut self, ordinary: Vec<(u64, ForcedTrial)>) -> usize {
        let mut meetings = BTreeMap::<ResultId, Vec<_>>::new();
        for (parent, (trial, ForcedTrial { metrics, sites })) in ordinary.into_iter().enumerate() {
            self.played.push(metrics);
            for (pc, site) in sites {
                for (place, &result) in site.results.iter().enumerate() {
                    meetings.entry((pc, place)).or_default().push((parent, trial, site.draw, site.visits, result));
                }
            }
        }
        let trials = self.played.len();
        for (id, meetings) in meetings {
            let times: f64 = meetings.iter().map(|&(.., visits, result)| visits as f64 * result.chance).sum();
            for (repeat, &(parent, trial, draw, _, result)) in meetings.iter().take(MOST_REPEATS).enumerate() {
                let forced = vec![Forced { draw, bits: result.bits }];
                let probe = Probe { trial, forced, result: id, chance: (times / trials as f64).min(1.0), parent };
                self.push(if repeat == 0 { Stage::First } else { Stage::Again }, result.chance, probe);
            }
        }
        trials
    }

    /// Queues the results that a probe, which was the last trial played, went on to offer.
    fn extend(&mut self, index: usize, sites: &BTreeMap<Pc, DrawSite>) {
        for (&pc, site) in sites {
            for (place, result) in site.results.iter().enumerate() {
                let (id, from) = ((pc, place), &self.probes[index]);
                let depth = from.forced.len() + 1;
                let (stage, orders) = match self.queued.contains(&id) {
                    false => (Stage::First, 1),
                    // The same visits, picked in another order, are the same trial.
                    true if id == from.result => (Stage::Again, depth),
                    true if self.room == 0 => continue,
                    true => (Stage::Combination(depth), 1),
                };
                let forced = [&from.forced[..], &[Forced { draw: site.draw, bits: result.bits }]].concat();
                let chance = from.chance * (site.visits as f64 * result.chance / orders as f64).min(1.0);
                let probe = Probe { trial: from.trial, forced, result: id, chance, parent: self.played.len() - 1 };
                self.push(stage, result.chance, probe);
            }
        }
    }

    /// `done` pairs each probe that was played with its place in `played`.
    fn jumps(&self, program: &Program, ordinary: usize, done: &[(usize, usize)]) -> Vec<Vec<Jump>> {
        // The repeats of one result share its chance.
        let mut repeats = BTreeMap::<ResultId, f64>::new();
        let singles = done.iter().map(|&(probe, _)| &self.probes[probe]).filter(|probe| probe.forced.len() == 1);
        singles.for_each(|probe| *repeats.entry(probe.result).or_default() += 1.0);
        let of_metric = |metric: usize| {
            let usual = || self.played[..ordinary].iter().map(|metrics| metrics[metric]);
            let (least, most) = (usual().fold(f64::INFINITY, f64::min), usual().fold(f64::NEG_INFINITY, f64::max));
            let jumps = done.iter().map(|&(probe, played)| {
                let probe = &self.probes[probe];
                let chance = probe.chance / if probe.forced.len() == 1 { repeats[&probe.result] } else { 1.0 };
                Jump { chance, from: self.played[probe.parent][metric], to: self.played[played][metric] }
            });
            // The test of size also drops NaN, where the metric's `when` was not met.
            let jumps = jumps.filter(|jump| jump.from.abs() <= LARGEST_VALUE && jump.to.abs() <= LARGEST_VALUE);
            Jump::largest(jumps.filter(|jump| jump.to > most.max(jump.from) || jump.to < least.min(jump.from)))
        };
        let metrics = program.outline.metrics.iter().enumerate();
        metrics.map(|(index, metric)| if metric.is_rate() { Vec::new() } else { of_metric(index) }).collect()
    }
}
