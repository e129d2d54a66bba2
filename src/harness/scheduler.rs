//! Shares a range of trials among threads, a block at a time.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::block::TrialBlock;
use super::groups::{Member, groups};
use super::tally::Sums;
use super::{Harness, Pair, Tally, probe};
use crate::fault::{Fault, Result};
use crate::sim::Machine;
use crate::stats::{LARGEST_VALUE, Paired, ValueCounter};

/// How many trials a thread plays between moves of the progress bar.
const STRIDE: u64 = 256;
const KEPT_MACHINES: usize = 8;
const UNPOISONED: &str = "no thread panics";

pub(super) struct Scheduler<'a> {
    harness: &'a Harness<'a>,
    tally: Mutex<Tally>,
    /// Each block with its variant, if the caller wants each trial's metrics.
    kept: Option<Mutex<Vec<(usize, TrialBlock)>>>,
    failure: Mutex<Option<Failure>>,
    /// The lowest trial known to fail. Lower ones must still be played, in case one of them fails too.
    failing_trial: AtomicU64,
}

/// What a thread keeps from one block to the next. A machine that has played before is quicker, and no different.
#[derive(Default)]
struct Worker<'a> {
    counter: ValueCounter,
    machines: HashMap<usize, Machine<'a>>,
}

struct Failure {
    trial: u64,
    variant: usize,
    fault: Box<Fault>,
}

impl<'a> Scheduler<'a> {
    pub fn new(harness: &'a Harness<'a>, keep_blocks: bool) -> Self {
        Self {
            harness,
            tally: Mutex::new(Tally::empty(harness.variants, &harness.pairs)),
            kept: keep_blocks.then(Mutex::default),
            failure: Mutex::new(None),
            failing_trial: AtomicU64::new(u64::MAX),
        }
    }

    pub fn play(self, trials: Range<u64>) -> Result<(Tally, Vec<(usize, TrialBlock)>)> {
        let groups = groups(self.harness);
        let count = trials.end - trials.start;
        let played = groups.par_iter().flatten();
        played.for_each(|member| Machine::prepare(&self.harness.variants[member.variant].program, count));
        // Long blocks tally fastest, but each thread needs several so that all finish together.
        let blocks_wanted = (4 * rayon::current_num_threads()).div_ceil(groups.len().max(1)) as u64;
        let length = count.div_ceil(blocks_wanted).clamp(1, ValueCounter::BLOCK as u64);
        let starts =
            trials.clone().step_by(length as usize).take_while(|&start| start <= self.failing_trial.load(Relaxed));
        let jobs =
            starts.flat_map(|start| groups.iter().map(move |group| (group, start..trials.end.min(start + length))));
        jobs.par_bridge()
            .for_each_init(Worker::default, |worker, (group, block)| self.play_group(group, block, worker));

        if let Some(Failure { trial, variant, fault }) = self.failure.into_inner().expect(UNPOISONED) {
            return Err(fault.in_trial(&self.harness.variants[variant].name, trial, self.harness.seed));
        }
        let mut tally = self.tally.into_inner().expect(UNPOISONED);
        tally.trials = count;
        if trials.contains(&0) && self.harness.probes > 0 {
            let Harness { variants, seed, probes, .. } = self.harness;
            let of =
                |&Member { variant, .. }: &Member| (variant, probe::jumps(&variants[variant].program, *seed, *probes));
            let found: Vec<_> = groups.par_iter().flatten().map(of).collect();
            found.into_iter().for_each(|(variant, jumps)| tally.variants[variant].sums.jumps = jumps);
        }
        Ok((tally, self.kept.unwrap_or_default().into_inner().expect(UNPOISONED)))
    }

    fn play_group(&self, group: &[Member], trials: Range<u64>, worker: &mut Worker<'a>) {
        // A block is held only until its last partner has played, so hundreds of variants need little memory.
        let mut held: Vec<(&Member, TrialBlock)> = Vec::new();
        for (place, member) in group.iter().enumerate() {
            let Some(block) = self.play_block(member.variant, trials.clone(), worker) else { continue };
            held.push((member, block));
            let block_of = |wanted| held.iter().find(|(member, _)| member.variant == wanted).map(|(_, block)| block);
            for &(index, pair) in &member.completes {
                if let Some(blocks) = block_of(pair.variant).zip(block_of(pair.baseline)) {
                    let metrics = self.compare(pair, blocks, &mut worker.counter);
                    self.tally.lock().expect(UNPOISONED).pairs[index].merge(&metrics);
                }
            }
            let done = held.extract_if(.., |(member, _)| member.last_partner <= place);
            let done: Vec<_> = done.map(|(member, block)| (member.variant, block)).collect();
            if let Some(kept) = &self.kept {
                kept.lock().expect(UNPOISONED).extend(done);
            }
        }
    }

    /// Plays and tallies a block, unless a failure cuts it short.
    fn play_block(&self, variant: usize, trials: Range<u64>, worker: &mut Worker<'a>) -> Option<TrialBlock> {
        let program = &self.harness.variants[variant].program;
        let mut machine = worker.machines.remove(&variant).unwrap_or_else(|| Machine::new(program));
        let mut block = TrialBlock::new(trials.clone(), program.outline.metrics.len());
        let (mut whole, is_new) = (true, self.harness.replayed != Some(variant));
        'trials: for start in trials.clone().step_by(STRIDE as usize) {
            let end = trials.end.min(start + STRIDE);
            for trial in start..end {
                if trial > self.failing_trial.load(Relaxed) {
                    whole = false;
                    break 'trials;
                }
                let (metrics, stride) = block.row_mut(trial);
                if let Err(fault) = machine.play_into(self.harness.seed, trial, metrics, stride) {
                    self.fail(Failure { trial, variant, fault });
                    whole = false;
                    break 'trials;
                }
            }
            if let Err(fault) = self.harness.progress.advance(if is_new { end - start } else { 0 }) {
                // A failure in the very first trial stops every thread.
                self.fail(Failure { trial: 0, variant, fault });
            }
        }
        let sums = whole.then(|| {
            Sums::of(
                &program.outline,
                &block,
                machine.take_counts(),
                self.harness.metrics.as_deref(),
                &mut worker.counter,
            )
        });
        if whole && worker.machines.len() < KEPT_MACHINES {
            worker.machines.insert(variant, machine);
        }
        match sums.filter(|sums| sums.metrics.iter().all(|sample| sample.magnitude() <= LARGEST_VALUE)) {
            Some(sums) => {
                self.tally.lock().expect(UNPOISONED).variants[variant].sums.merge(&sums);
                if let Some(watcher) = self.harness.watcher.filter(|_| is_new) {
                    watcher(variant, &block, &mut worker.counter);
                }
                Some(block)
            }
            None => {
                self.refuse_huge_values(variant, &block);
                None
            }
        }
    }

    fn refuse_huge_values(&self, variant: usize, block: &TrialBlock) {
        for (index, metric) in self.harness.variants[variant].program.outline.metrics.iter().enumerate() {
            let mut values = block.trials.clone().zip(block.column(index));
            if let Some((trial, value)) = values.find(|(_, value)| value.abs() > LARGEST_VALUE) {
                let fault =
                    Fault::new(format!("the metric `{}` came to {value:e}, which is too large to tally", metric.name))
                        .help(format!("a metric must stay within ±{LARGEST_VALUE:e}"));
                self.fail(Failure { trial, variant, fault });
            }
        }
    }

    fn compare(
        &self,
        pair: Pair,
        (variant, baseline): (&TrialBlock, &TrialBlock),
        counter: &mut ValueCounter,
    ) -> Vec<Paired> {
        let metrics = |variant: usize| self.harness.variants[variant].program.outline.metrics.iter();
        let paired = metrics(pair.variant).enumerate().map(|(index, metric)| {
            let is_wanted = self.harness.metrics.as_ref().is_none_or(|only| only.contains(&metric.name));
            let shared = metrics(pair.baseline).position(|other| is_wanted && other.name == metric.name);
            shared.map(|other| Paired::of(variant.column(index), baseline.column(other), counter)).unwrap_or_default()
        });
        paired.collect()
    }

    fn fail(&self, failure: Failure) {
        self.failing_trial.fetch_min(failure.trial, Relaxed);
        let mut first = self.failure.lock().expect(UNPOISONED);
        if first.as_ref().is_none_or(|first| (failure.trial, failure.variant) < (first.trial, first.variant)) {
            *first = Some(failure);
        }
    }
}
