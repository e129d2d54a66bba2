//! The instructions of one function, as they are written. Until it is whole, a jump names a label.

use crate::compile::pass::Pass;
use crate::program::layout::{ABSENT, Addr};
use crate::program::op::{Op, Pc};
use crate::program::trace::Spot;
use crate::typecheck::symbols::EventId;

pub type Label = Pc;

#[derive(Clone)]
pub struct Body {
    pub code: Vec<Op>,
    pub spots: Vec<Spot>,
    pub labels: Vec<LabelInfo>,
    pub registers: Vec<Addr>,
    /// The tables whose rows jump into it.
    pub tables: Vec<u32>,
    /// What is being inlined here, outermost first.
    pub inlined: Vec<Inlined>,
    pub is_reachable: bool,
    /// Instructions before this one may no longer be changed, since a jump leads here.
    barrier: usize,
}

#[derive(Clone, Copy, Default)]
pub struct LabelInfo {
    pub at: usize,
    uses: u32,
}

impl LabelInfo {
    pub fn is_used(self) -> bool {
        self.uses > 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inlined {
    Routine(usize),
    Event(EventId),
}

/// A place in the code to roll back to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    length: usize,
    barrier: usize,
    is_reachable: bool,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            code: Vec::new(),
            spots: Vec::new(),
            labels: Vec::new(),
            registers: Vec::new(),
            tables: Vec::new(),
            inlined: Vec::new(),
            is_reachable: true,
            barrier: 0,
        }
    }
}

impl Body {
    pub fn clear(&mut self) {
        let Self { code, spots, labels, registers, tables, inlined, is_reachable, barrier } = self;
        code.clear();
        spots.clear();
        labels.clear();
        registers.clear();
        tables.clear();
        inlined.clear();
        (*is_reachable, *barrier) = (true, 0);
    }

    pub fn last_mut(&mut self) -> Option<&mut Op> {
        self.code[self.barrier..].last_mut().filter(|_| self.is_reachable)
    }

    pub fn pop(&mut self) {
        self.code.pop();
        self.spots.pop();
    }

    /// Drops jumps to the very next instruction, and turns a test that only skips a jump the other way round.
    fn fall_into(&mut self, label: Label) {
        while self.labels[label as usize].is_used() {
            match &mut self.code[self.barrier..] {
                [.., Op::Jump { go }] if *go == label => {}
                [.., last] if last.go() == Some(label) && last.only_tests() => {}
                [.., test, Op::Jump { go }] if test.go() == Some(label) => match test.reversed(*go) {
                    Some(reversed) => *test = reversed,
                    None => return,
                },
                _ => return,
            }
            self.pop();
            self.labels[label as usize].uses -= 1;
            self.is_reachable = true;
        }
    }
}

impl Pass<'_> {
    /// It is inlined so that what is asked of the instruction is settled where its kind is known.
    #[inline]
    pub fn emit(&mut self, op: Op) {
        if !self.body.is_reachable {
            return;
        }
        if let Some(label) = op.go() {
            self.note_jump_to(label);
        }
        self.push(op);
        // `End` is left to fall through, so that every expression has a value for what follows it.
        self.body.is_reachable = op.falls_through() || matches!(op, Op::End { .. });
    }

    #[inline(never)]
    fn push(&mut self, op: Op) {
        let spot = self.spot();
        self.body.code.push(op);
        self.body.spots.push(spot);
    }

    /// Says what the roll just emitted is for, unless that has been said.
    pub fn label_roll(&mut self, purpose: impl FnOnce() -> String) {
        if self.body.last_mut().is_some() {
            let label = self.interned.labels.insert_full(purpose()).0 as u32;
            self.body
                .spots
                .last_mut()
                .into_iter()
                .filter(|spot| spot.label == ABSENT)
                .for_each(|spot| spot.label = label);
        }
    }

    pub fn label(&mut self) -> Label {
        self.body.labels.push(LabelInfo::default());
        self.body.labels.len() as Label - 1
    }

    /// Notes that something jumps to a label.
    pub fn note_jump_to(&mut self, label: Label) {
        self.body.labels[label as usize].uses += 1;
    }

    pub fn jump(&mut self, go: Label) {
        self.emit(Op::Jump { go });
    }

    /// Places a label to which all jumps have been written.
    pub fn place_label(&mut self, label: Label) {
        let body = &mut self.body;
        body.fall_into(label);
        body.labels[label as usize].at = body.code.len();
        if body.labels[label as usize].is_used() {
            (body.is_reachable, body.barrier) = (true, body.code.len());
        }
    }

    /// Places a label that later code will jump back to, if this place can be reached.
    pub fn loop_head(&mut self, is_reachable: bool) -> Label {
        let label = self.label();
        let body = &mut self.body;
        body.labels[label as usize].at = body.code.len();
        (body.is_reachable, body.barrier) = (is_reachable, body.code.len());
        label
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        let body = &mut self.body;
        let barrier = std::mem::replace(&mut body.barrier, body.code.len());
        Checkpoint { length: body.code.len(), barrier, is_reachable: body.is_reachable }
    }

    pub fn has_emitted_since(&self, checkpoint: Checkpoint) -> bool {
        self.body.code.len() > checkpoint.length
    }

    /// Removes the code since a checkpoint, which must hold no table and no jump out of itself.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        let body = &mut self.body;
        body.code.truncate(checkpoint.length);
        body.spots.truncate(checkpoint.length);
        (body.barrier, body.is_reachable) = (checkpoint.barrier, checkpoint.is_reachable);
    }
}
