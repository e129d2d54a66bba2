//! Calls and returns. A function's registers are fixed cells, which are saved only when it is called while already running.

use super::Machine;
use super::stop::{Flow, Stop};
use crate::program::exposed::{Exposed, Pile};
use crate::program::layout::{ABSENT, Addr, cell};
use crate::program::listing::Listing;
use crate::program::op::Pc;

pub const MAX_DEPTH: u32 = crate::program::MAX_CALL_DEPTH;
pub const MAX_STEPS: i64 = 1_000_000;

pub struct Stack {
    pub frames: Pile<Frame>,
    /// How many times each function is running.
    pub running: Exposed<u32>,
    saved_registers: Vec<f64>,
    scratch: Vec<f64>,
    pub depth: u32,
    pub steps_left: i64,
    /// The steps that optimised code may owe, which are held back from every allowance.
    pub reserve: i64,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub from: Pc,
    pub back: Pc,
    pub function: u32,
    /// `ABSENT` for a call that the engine makes.
    pub call: u32,
    /// Where the result goes, or `ABSENT`.
    pub to: Addr,
    pub depth: u32,
    pub ship: u32,
    pub blame: f64,
}

impl Stack {
    pub fn new(listing: &Listing) -> Self {
        Self {
            frames: Pile::default(),
            running: vec![0; listing.tables.functions.len()].into(),
            saved_registers: Vec::new(),
            scratch: Vec::new(),
            depth: listing.inlined_depth,
            steps_left: 0,
            reserve: if listing.is_optimised() { Listing::MOST_STEPS_OWED.into() } else { 0 },
        }
    }

    pub fn begin_trial(&mut self) {
        self.steps_left = MAX_STEPS - self.reserve;
    }

    pub fn is_running(&self, function: u32) -> bool {
        self.running.get(function as usize).is_some_and(|&times| times > 0)
    }

    pub fn height(&self) -> usize {
        self.frames.height
    }

    #[inline(always)]
    pub fn step(&mut self) -> Flow {
        self.steps_left -= 1;
        if self.steps_left < 0 { Err(Stop::TooManySteps) } else { Ok(()) }
    }

    /// Optimised code spends the steps of what it has written out without a check. Once it has spent too many it gets
    /// none back, so the next check or the trial's end finds that.
    #[inline(always)]
    pub fn is_overdrawn(&self) -> bool {
        self.steps_left < 0 && self.reserve > 0
    }

    /// The limit is there to catch endless loops, so a long battle between large fleets must not trip it.
    #[inline(always)]
    pub fn add_steps(&mut self, steps: i64) {
        if !self.is_overdrawn() {
            self.steps_left = (self.steps_left + steps).min(MAX_STEPS - self.reserve);
        }
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn call(&mut self, index: u32, pc: Pc) -> Flow<Pc> {
        let call = &self.tables.calls[index as usize];
        let function = &self.tables.functions[call.function as usize];
        if self.push_frame(call.function, index, call.to, call.depth, pc, pc + 1)? {
            // An argument may be one of the very registers that it is about to overwrite.
            self.stack.scratch.clear();
            self.stack.scratch.extend(call.args.iter().map(|&arg| self.memory.get(arg)));
            for (&to, &value) in function.args.iter().zip(&self.stack.scratch) {
                self.memory.set(to, value);
            }
        } else {
            for (&to, &from) in function.args.iter().zip(&call.args) {
                self.memory.set(to, self.memory.get(from));
            }
        }
        Ok(function.entry)
    }

    /// The engine's own call of a function without arguments, with `unit` as the `ship`.
    #[inline(always)]
    pub(super) fn call_for(&mut self, function: u32, unit: u32, to: Addr, from: Pc, back: Pc) -> Flow<Pc> {
        if function == ABSENT { Ok(back) } else { self.begin_call_for(function, unit, to, from, back) }
    }

    fn begin_call_for(&mut self, function: u32, unit: u32, to: Addr, from: Pc, back: Pc) -> Flow<Pc> {
        self.push_frame(function, ABSENT, to, 1, from, back)?;
        self.enter(unit);
        Ok(self.tables.functions[function as usize].entry)
    }

    /// Gives whether the function was already running.
    #[inline(always)]
    fn push_frame(&mut self, function: u32, call: u32, to: Addr, calls: u32, from: Pc, back: Pc) -> Flow<bool> {
        let stack = &mut self.stack;
        stack.step()?;
        let (depth, calls) = (stack.depth, calls + self.tables.functions[function as usize].inlined_depth);
        if depth + calls > MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        stack.depth += calls;
        let blame = self.memory.get(cell::BLAME);
        stack.frames.push(Frame { from, back, function, call, to, depth, ship: self.memory.index(cell::SHIP), blame });
        let running = &mut stack.running[function as usize];
        *running += 1;
        let again = *running > 1;
        if again {
            let registers = &self.tables.functions[function as usize].registers;
            stack.saved_registers.extend(registers.iter().map(|&register| self.memory.get(register)));
        }
        Ok(again)
    }

    #[inline(always)]
    pub(super) fn return_from_call(&mut self, value: f64) -> Pc {
        let frame = self.stack.frames.pop().expect("only a function that was called returns");
        match self.tables.calls.get(frame.call as usize).filter(|call| !call.written.is_empty()) {
            None => self.close(&frame),
            Some(call) => {
                let args = &self.tables.functions[frame.function as usize].args;
                self.stack.scratch.clear();
                self.stack.scratch.extend(call.written.iter().map(|&arg| self.memory.get(args[arg])));
                self.close(&frame);
                for (&arg, &value) in call.written.iter().zip(&self.stack.scratch) {
                    self.memory.set(call.args[arg], value);
                }
            }
        }
        if frame.to != ABSENT {
            self.memory.set(frame.to, value);
        }
        frame.back
    }

    /// Whether the last instruction called a function, given where it went.
    #[cfg(feature = "native")]
    pub(super) fn has_just_called(&self, next: Pc) -> bool {
        self.stack
            .frames
            .items()
            .last()
            .is_some_and(|frame| self.tables.functions[frame.function as usize].entry == next)
    }

    /// Counts what optimised code had put off counting, at `pc` and in the calls above `height`, which will not go on.
    pub(super) fn count_what_is_owed(&mut self, pc: Pc, height: usize) {
        let listing = self.listing();
        let mut count = |pc: Pc| {
            if let Some(&counter) = listing.owed.get(pc as usize).filter(|&&counter| counter != ABSENT) {
                self.counts.count(counter);
                self.stack.steps_left -= i64::from(listing.steps[counter as usize]);
            }
        };
        count(pc);
        self.stack.frames.items()[height..].iter().for_each(|frame| count(frame.from));
    }

    /// Abandons calls until `height` are left.
    pub(super) fn unwind(&mut self, height: usize) {
        while self.stack.height() > height {
            if let Some(frame) = self.stack.frames.pop() {
                self.close(&frame);
            }
        }
    }

    #[inline(always)]
    fn close(&mut self, frame: &Frame) {
        let stack = &mut self.stack;
        stack.depth = frame.depth;
        let running = &mut stack.running[frame.function as usize];
        *running -= 1;
        if *running > 0 {
            let registers = &self.tables.functions[frame.function as usize].registers;
            let start = stack.saved_registers.len() - registers.len();
            for (&register, value) in registers.iter().zip(stack.saved_registers.drain(start..)) {
                self.memory.set(register, value);
            }
        }
        self.memory.set_index(cell::SHIP, frame.ship);
        self.memory.set(cell::BLAME, frame.blame);
    }

    /// An instruction, and then each call that led to it.
    pub(super) fn call_chain(&self, pc: Pc) -> impl Iterator<Item = Pc> {
        std::iter::once(pc).chain(self.stack.frames.items().iter().rev().map(|frame| frame.from))
    }
}
