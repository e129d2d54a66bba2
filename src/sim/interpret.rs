//! Runs a listing: as native code where there is any, by the quick interpreter elsewhere, and one handler at a time
//! when every instruction is watched.

use std::ops::Range;

use super::Machine;
use super::instructions::{STOPPED, handler};
use super::stop::Stop;
use crate::program::Program;
use crate::program::decimal;
use crate::program::layout::unit;
use crate::program::listing::Profile;
use crate::program::op::{Op, Pc};

impl Machine<'_> {
    /// Runs until something stops it, and gives why and where.
    pub(super) fn interpret(&mut self, pc: Pc) -> (Stop, Pc) {
        self.stopped = (Stop::Unexplained, pc);
        if self.luck.forcing.is_some() {
            return self.interpret_forcing(pc);
        }
        if self.recorder.keeps_journal || self.sampling.is_some() {
            self.run_slowly(pc);
        } else {
            self.run(pc, 0);
        }
        self.stopped
    }

    /// Runs until fewer than `least_height` calls are under way, and gives where to go on, or `STOPPED`.
    pub(super) fn run(&mut self, mut pc: Pc, least_height: usize) -> Pc {
        while pc != STOPPED && self.stack.height() >= least_height {
            #[cfg(feature = "native")]
            if let Some(entry) = self.tier.native.as_ref().and_then(|native| native.entry(pc)) {
                pc = self.run_native(entry, pc);
                continue;
            }
            pc = self.tier.quick(self.program).run(self, pc, least_height);
        }
        pc
    }

    #[cold]
    fn run_slowly(&mut self, mut pc: Pc) {
        let (code, mut sampling) = (&self.tier.listing.code[..], self.sampling.take());
        while let Some(op) = code.get(pc as usize) {
            let next = handler(op)(self, op, pc);
            if let Some((profile, weight)) = &mut sampling {
                profile.runs[pc as usize] += *weight;
                let is_fraction = |to| next != STOPPED && !decimal::is_whole(self.memory.get(to));
                if op.arithmetic_result().map_or(next != pc + 1, is_fraction) {
                    profile.jumps[pc as usize] += *weight;
                }
                if let Op::Parts { unit, .. } = *op
                    && next != STOPPED
                    && let owner @ 1.. = self.memory.index(unit)
                {
                    let stat_block = self.memory.index(owner + unit::STAT_BLOCK);
                    *profile.stat_blocks.entry((pc, stat_block)).or_default() += *weight;
                }
            }
            pc = next;
        }
        self.sampling = sampling;
    }

    /// Plays some trials, each of which stands for `weight` trials of a run.
    pub(super) fn add_to_profile(program: &Program, trials: Range<u64>, weight: f64, profile: &mut Profile) {
        let mut so_far =
            if profile.runs.is_empty() { Profile::new(program.code.len()) } else { std::mem::take(profile) };
        let (mut machine, mut draws) = (Machine::plain(program), std::mem::take(&mut so_far.draws));
        machine.sampling = Some((so_far, weight));
        for trial in trials {
            // A run error is reported when the run itself reaches that trial.
            _ = machine.play_trial(0, trial);
            machine.add_stream_use(&mut draws, weight);
        }
        *profile = Profile { draws, ..machine.sampling.unwrap_or_default().0 };
    }
}
