//! The small branches within one instruction: tests, paths that are seldom taken, and checks that stop the code.

use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::translate::{Translator, field_of};

/// A comparison that has yet to be made, so that it can still be turned round.
#[derive(Clone, Copy)]
pub enum Condition {
    Whole(IntCC, Value, Value),
    /// Neither is NaN, unless the test is of equality.
    Number(FloatCC, Value, Value),
}

impl Condition {
    /// As `reversed`, for numbers that may be NaN.
    pub fn complement(self) -> Self {
        match self {
            Self::Whole(test, a, b) => Self::Whole(test.complement(), a, b),
            Self::Number(test, a, b) => Self::Number(test.complement(), a, b),
        }
    }

    pub fn reversed(self) -> Self {
        match self {
            Self::Number(FloatCC::LessThan, a, b) => Self::Number(FloatCC::LessThanOrEqual, b, a),
            Self::Number(FloatCC::LessThanOrEqual, a, b) => Self::Number(FloatCC::LessThan, b, a),
            _ => self.complement(),
        }
    }
}

impl Translator<'_, '_> {
    /// A block that is as busy as this one.
    pub(super) fn new_block(&mut self) -> Block {
        let block = self.code.create_block();
        if self.is_cold {
            self.code.set_cold_block(block);
        }
        block
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.code.create_block();
        self.code.set_cold_block(block);
        block
    }

    /// Writes a path that is seldom taken.
    pub(super) fn rarely(&mut self, block: Block, write: impl FnOnce(&mut Self)) {
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        self.code.switch_to_block(block);
        write(self);
        self.is_cold = was_cold;
    }

    pub(super) fn truth(&mut self, condition: Condition) -> Value {
        match condition {
            Condition::Whole(test, a, b) => self.code.ins().icmp(test, a, b),
            // With no NaN to allow for, x86 can compare with a constant where it lies.
            Condition::Number(FloatCC::LessThan, a, b) if self.constant_in(b).is_some() => {
                self.code.ins().fcmp(FloatCC::UnorderedOrLessThan, a, b)
            }
            Condition::Number(FloatCC::LessThanOrEqual, a, b) if self.constant_in(b).is_some() => {
                self.code.ins().fcmp(FloatCC::UnorderedOrLessThanOrEqual, a, b)
            }
            Condition::Number(test, a, b) => self.code.ins().fcmp(test, a, b),
        }
    }

    /// Goes on here if it does not hold.
    pub(super) fn branch_if(&mut self, holds: Value, block: Block) {
        let otherwise = self.new_block();
        self.code.ins().brif(holds, block, &[], otherwise, &[]);
        self.code.switch_to_block(otherwise);
    }

    pub(super) fn branch_on(&mut self, condition: Condition, block: Block) {
        let holds = self.truth(condition);
        self.branch_if(holds, block);
    }

    /// Writes a path that is taken only if something holds. It may make no call, and what it learns is dropped.
    pub(super) fn only_if(&mut self, holds: Value, is_rare: bool, write: impl FnOnce(&mut Self)) {
        match self.literal_in(holds) {
            Some(0) => return,
            Some(_) => return write(self),
            None => {}
        }
        let (known, was_cold) = (self.known.clone(), self.is_cold);
        let (path, done) = (if is_rare { self.cold_block() } else { self.new_block() }, self.new_block());
        self.code.ins().brif(holds, path, &[], done, &[]);
        self.code.switch_to_block(path);
        self.is_cold |= is_rare;
        write(self);
        self.code.ins().jump(done, &[]);
        (self.known, self.is_cold) = (known, was_cold);
        self.code.switch_to_block(done);
    }

    pub(super) fn fail_unless_below(&mut self, index: Value, count: usize) {
        if self.literal_in(index).is_none_or(|index| index as u64 >= count as u64) {
            self.fail_if(IntCC::UnsignedGreaterThanOrEqual, index, count as i64);
        }
    }

    pub(super) fn fail_if(&mut self, test: IntCC, a: Value, b: i64) {
        let is_bad = self.code.ins().icmp_imm_s(test, a, b);
        self.branch_if(is_bad, self.fail);
    }

    pub(super) fn add_to_steps(&mut self, steps: i64) -> Value {
        let left = self.machine_field(field_of!(stack.steps_left), I64);
        let left = self.code.ins().iadd_imm_s(left, steps);
        self.set_machine_field(field_of!(stack.steps_left), left);
        left
    }

    pub(super) fn spend_step(&mut self) {
        let left = self.add_to_steps(-1);
        self.fail_if(IntCC::SignedLessThan, left, 0);
    }
}
