//! The machine's own lists in native code, and the sums that find an item.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, InstructionData, Opcode, Type, Value};

use super::branches::Condition;
use super::translate::{TRUSTED, Translator};
use crate::program::exposed::Exposed;

pub const START: i32 = offset_of!(Exposed<u8>, start) as i32;
pub const LENGTH: i32 = offset_of!(Exposed<u8>, length) as i32;

impl Translator<'_, '_> {
    pub(super) fn literal_in(&self, value: Value) -> Option<i64> {
        match self.code.func.dfg.insts[self.code.func.dfg.value_def(value).inst()?] {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits()),
            _ => None,
        }
    }

    /// Cranelift is not asked to fold constants, which would make it half as slow again.
    pub(super) fn times(&mut self, index: Value, factor: usize) -> Value {
        match self.literal_in(index) {
            Some(index) => self.literal((index as u64).wrapping_mul(factor as u64)),
            None if factor.is_power_of_two() => self.code.ins().ishl_imm_u(index, i64::from(factor.ilog2())),
            None => self.code.ins().imul_imm_u(index, factor as i64),
        }
    }

    pub(super) fn plus(&mut self, a: Value, b: Value) -> Value {
        match (self.literal_in(a), self.literal_in(b)) {
            (Some(a), Some(b)) => self.literal(a.wrapping_add(b) as u64),
            _ => self.code.ins().iadd(a, b),
        }
    }

    /// Where an item lies, in the list at that place in the machine. The index must be known to be in it.
    pub(super) fn item<T>(&mut self, list: i32, index: Value) -> Value {
        let (start, bytes) = (self.machine_field(list + START, I64), self.times(index, size_of::<T>()));
        self.code.ins().iadd(start, bytes)
    }

    pub(super) fn is_past(&mut self, list: i32, index: Value) -> Condition {
        Condition::Whole(IntCC::UnsignedGreaterThanOrEqual, index, self.machine_field(list + LENGTH, I64))
    }

    /// An index past the end stops the code.
    pub(super) fn checked_item<T>(&mut self, list: i32, index: Value) -> Value {
        let is_past = self.is_past(list, index);
        self.branch_on(is_past, self.fail);
        self.item::<T>(list, index)
    }

    /// Adds to the number or the count at an address.
    pub(super) fn add_at(&mut self, address: Value, offset: i32, amount: Value) {
        let ty: Type = self.code.func.dfg.value_type(amount);
        let before = self.code.ins().load(ty, TRUSTED, address, offset);
        let after =
            if ty.is_float() { self.code.ins().fadd(before, amount) } else { self.code.ins().iadd(before, amount) };
        self.code.ins().store(TRUSTED, after, address, offset);
    }
}
