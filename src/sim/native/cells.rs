//! Cells and fields in native code, and `Memory`'s checks of handles.
//!
//! A register's value is used from where it was made, as far as every path has the same one. It is also stored in its
//! cell, and those stores are dropped at the end if nothing reads the cell.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, InstructionData, MemFlagsData, Opcode, Type, Value};

use super::known::{Checked, Held};
use super::translate::{TRUSTED, Translator, field_of};
use crate::optimise::graph::register;
use crate::program::layout::{Addr, cell};
use crate::program::math::is_small_whole;

pub const CELL: i32 = size_of::<f64>() as i32;
/// No handle passes the check for a field so far off.
const FARTHEST: i64 = 1 << 26;

impl Translator<'_, '_> {
    /// For the start, and after a call. Neither address is then held through the call, and the cells may have moved.
    pub(super) fn find_addresses(&mut self) {
        let machine = self.code.ins().stack_load(I64, I64, self.home, 0);
        let cells = self.code.ins().load(I64, TRUSTED, machine, field_of!(addresses.cells));
        self.code.def_var(self.machine, machine);
        self.code.def_var(self.cells, cells);
    }

    pub(super) fn machine(&mut self) -> Value {
        self.code.use_var(self.machine)
    }

    fn memory(&mut self) -> Value {
        self.code.use_var(self.cells)
    }

    pub(super) fn machine_field(&mut self, offset: i32, ty: Type) -> Value {
        let machine = self.machine();
        self.code.ins().load(ty, TRUSTED, machine, offset)
    }

    pub(super) fn set_machine_field(&mut self, offset: i32, value: Value) {
        let machine = self.machine();
        self.code.ins().store(TRUSTED, value, machine, offset);
    }

    pub(super) fn literal(&mut self, bits: u64) -> Value {
        self.code.ins().iconst(I64, bits as i64)
    }

    pub(super) fn constant(&self, at: Addr) -> Option<f64> {
        self.listing.constant(self.program, at)
    }

    pub(super) fn whole(&mut self, at: Addr) -> Option<Value> {
        match self.constant(at) {
            Some(number) => is_small_whole(number).then(|| self.code.ins().iconst(I64, number as i64)),
            None => self.known.get(at).whole,
        }
    }

    /// How many bytes into memory a cell lies.
    fn offset(&self, at: Addr) -> i32 {
        let at = register(at).map_or(at, |index| self.graph.homes[index]);
        i32::try_from(at).ok().and_then(|at| at.checked_mul(CELL)).expect("memory is far smaller than that")
    }

    pub(super) fn keep_in_memory(&mut self, cells: &[Addr]) {
        cells.iter().filter_map(|&at| register(at)).for_each(|index| self.is_read_from_memory[index] = true);
    }

    /// For leaving native code. A value that is at hand is stored now, so that the usual path need not store it.
    pub(super) fn store_all(&mut self, cells: &[Addr]) {
        for &at in cells {
            match self.known.get(at).value {
                Some(value) => {
                    let (memory, offset) = (self.memory(), self.offset(at));
                    self.code.ins().store(TRUSTED, value, memory, offset);
                }
                None => self.keep_in_memory(&[at]),
            }
        }
    }

    /// The type in which to load a value for a cell.
    pub(super) fn type_for(&self, at: Addr) -> Type {
        if register(at).is_some_and(|index| self.is_number[index]) { F64 } else { I64 }
    }

    /// The type in which a cell can be read with no conversion, if it matters.
    pub(super) fn type_held(&self, at: Addr) -> Option<Type> {
        self.known.get(at).value.map(|value| self.code.func.dfg.value_type(value))
    }

    /// A cell, as a number or as bits.
    pub(super) fn get(&mut self, at: Addr, ty: Type) -> Value {
        match (self.known.get(at).value, self.constant(at)) {
            (Some(value), _) if self.type_held(at) == Some(ty) => value,
            (Some(value), _) => self.code.ins().bitcast(ty, MemFlagsData::new(), value),
            (_, Some(constant)) if ty == I64 => self.literal(constant.to_bits()),
            (_, Some(constant)) => self.code.ins().f64const(constant),
            _ => {
                self.keep_in_memory(&[at]);
                let (memory, offset) = (self.memory(), self.offset(at));
                self.code.ins().load(ty, TRUSTED, memory, offset)
            }
        }
    }

    /// A cell, in whichever type comes cheapest.
    pub(super) fn get_any(&mut self, at: Addr) -> Value {
        self.get(at, self.type_held(at).unwrap_or(I64))
    }

    pub(super) fn put(&mut self, at: Addr, value: Value) {
        self.hold(value, Held { at, ..Held::default() });
    }

    pub(super) fn put_whole(&mut self, at: Addr, whole: Value) {
        let value = self.code.ins().fcvt_from_sint(F64, whole);
        self.hold(value, Held { at, whole: Some(whole), ..Held::default() });
    }

    /// Takes what a comparison gives.
    pub(super) fn put_truth(&mut self, at: Addr, truth: Value) {
        let whole = self.code.ins().uextend(I64, truth);
        self.bits.insert(whole, 1);
        self.put_whole(at, whole);
    }

    pub(super) fn hold(&mut self, value: Value, held: Held) {
        if !self.skips_store {
            let (memory, offset) = (self.memory(), self.offset(held.at));
            let store = self.code.ins().store(TRUSTED, value, memory, offset);
            self.stores.extend(register(held.at).map(|index| (store, index)));
        }
        self.known.forget(held.at);
        self.known.set(Held { value: Some(value), of: held.of.filter(|&of| of != held.at), ..held });
    }

    pub(super) fn part_extent(&self) -> u32 {
        cell::END + self.program.memory.part_size
    }

    /// 0 for a cell that is not a handle. One that lies past them all stops the code.
    pub(super) fn extent(&mut self, handle: Value) -> Value {
        let count = self.machine_field(field_of!(addresses.cell_count), I64);
        let is_outside = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, handle, count);
        self.branch_if(is_outside, self.fail);
        let extents = self.machine_field(field_of!(addresses.extents), I64);
        let bytes = self.code.ins().ishl_imm_u(handle, i64::from(size_of::<u32>().ilog2()));
        let address = self.code.ins().iadd(extents, bytes);
        self.code.ins().uload32(TRUSTED, address, 0)
    }

    pub(super) fn check(&mut self, handle: Value, wanted: Checked) {
        let (extent, part_extent) = (self.extent(handle), self.part_extent());
        if wanted == Checked::Thing {
            return self.fail_if(IntCC::Equal, extent, 0);
        }
        let test = if wanted == Checked::Unit { IntCC::UnsignedLessThanOrEqual } else { IntCC::NotEqual };
        let (is_other, other, done) =
            (self.code.ins().icmp_imm_u(test, extent, i64::from(part_extent)), self.cold_block(), self.new_block());
        self.code.ins().brif(is_other, other, &[], done, &[]);
        self.code.switch_to_block(other);
        self.code.ins().brif(handle, self.fail, &[], done, &[]);
        self.code.switch_to_block(done);
    }

    /// The handle in a cell, checked unless that has been done.
    pub(super) fn handle(&mut self, at: Addr, wanted: Checked) -> Value {
        // `ship` is used too often to be checked twice.
        let wanted = if at == cell::SHIP && wanted == Checked::Thing { Checked::Unit } else { wanted };
        let (handle, mut held) = (self.get(at, I64), self.known.get(at));
        if let Some(by) = self.in_voyager(at) {
            held.checked = Some(if by == 0 { Checked::Unit } else { Checked::Part });
        }
        if held.checked.is_none_or(|checked| checked != wanted && wanted != Checked::Thing) {
            self.check(handle, wanted);
            held.checked = Some(wanted);
        }
        self.known.set(Held { value: Some(handle), ..held });
        handle
    }

    /// As `Program::in_voyager`, for a constant.
    pub(super) fn in_voyager(&self, at: Addr) -> Option<u32> {
        self.program.in_voyager(self.constant(at)?)
    }

    /// The unit in a cell, which must not be `nobody`.
    pub(super) fn somebody(&mut self, at: Addr) -> Value {
        let handle = self.handle(at, Checked::Unit);
        let held = self.known.get(at);
        if !held.is_somebody {
            self.fail_if(IntCC::Equal, handle, 0);
            self.known.set(Held { is_somebody: true, ..held });
        }
        handle
    }

    /// The handle in a cell, which must be that of something with such a field.
    pub(super) fn handle_with(&mut self, at: Addr, field: u32) -> Value {
        if field < self.program.memory.ledgers {
            return self.handle(at, if field < self.part_extent() { Checked::Thing } else { Checked::Unit });
        }
        let (handle, held) = (self.get(at, I64), self.known.get(at));
        let all_have_it = || self.program.values.stat_blocks.iter().all(|it| field < cell::END + it.cells.len() as u32);
        if held.reach <= field && !(held.is_somebody && all_have_it()) {
            // The check covers the rest of the part that the field is in.
            let unit_end = cell::END + self.program.values.stat_blocks[0].first_part;
            let reach = unit_end + (field + 1 - unit_end).next_multiple_of(self.program.memory.part_size);
            let is_in_a_part = self.program.values.stat_blocks.iter().all(|block| {
                let end = cell::END + block.cells.len() as u32;
                field >= end || reach <= end
            });
            let (extent, reach) = (self.extent(handle), if is_in_a_part { reach } else { field + 1 });
            self.fail_if(IntCC::UnsignedLessThan, extent, reach.into());
            self.known.set(Held {
                value: Some(handle),
                reach,
                checked: Some(Checked::Unit),
                is_somebody: true,
                ..held
            });
        }
        handle
    }

    /// Where a checked handle's offsets count from.
    pub(super) fn base(&mut self, handle: Value) -> Value {
        let (memory, bytes) = (self.memory(), self.times(handle, CELL as usize));
        self.code.ins().iadd(memory, bytes)
    }

    /// A part's fields are reached from its unit where that is at hand, which frees a register.
    pub(super) fn address(&mut self, handle: Value, field: u32) -> (Value, i32) {
        let dfg = &self.code.func.dfg;
        let (handle, by) = match dfg.value_def(handle).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::Binary { opcode: Opcode::Iadd, args: [unit, by] })
                if let Some(by @ 0..FARTHEST) = self.literal_in(by) =>
            {
                (unit, by)
            }
            _ => (handle, 0),
        };
        (self.base(handle), (by + i64::from(field).min(FARTHEST)) as i32 * CELL)
    }

    /// The handle must have been checked for this field.
    pub(super) fn field(&mut self, handle: Value, field: u32, ty: Type) -> Value {
        let (base, offset) = self.address(handle, field);
        self.code.ins().load(ty, TRUSTED, base, offset)
    }

    pub(super) fn set_field(&mut self, handle: Value, field: u32, value: Value) {
        let (base, offset) = self.address(handle, field);
        self.code.ins().store(TRUSTED, value, base, offset);
    }
}
