//! One script's call of another, and its return, in native code.
//!
//! The frame is the interpreter's own, so either side can be left to the interpreter at any point.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};

use super::calls::Otherwise;
use super::translate::{TRUSTED, Translator, field_of};
use super::{RETURNED, helpers};
use crate::optimise::graph::{Detail, Inst};
use crate::program::layout::{Addr, cell};
use crate::program::op::Op;
use crate::sim::calls::{Frame, MAX_DEPTH};

impl Translator<'_, '_> {
    /// As `Machine::call` and then `Machine::return_from_call`, for a function that is not running already.
    pub(super) fn call_function(&mut self, inst: Inst) {
        let (Op::Call { call: index }, Detail::Call(call), pc) = (inst.op, inst.detail.clone(), inst.pc) else {
            return;
        };
        let cells = self.listing.cell_count(self.program);
        let function = self.listing.tables.functions.get(call.function as usize).filter(|function| {
            self.listing.profile.runs.get(function.entry as usize).is_some_and(|&runs| runs > 0.0)
                && function.args.len() == call.args.len()
                && function.args.iter().all(|&at| (at as usize) < cells)
        });
        let Some(function) = function else { return self.call_and_go_on(inst) };
        let (frames, running) = (field_of!(stack.frames), field_of!(stack.running));
        let (calls, which) = (call.depth + function.inlined_depth, u64::from(call.function));
        self.usually(inst, Otherwise::Sometimes, |this, unusual| {
            let which = this.literal(which);
            let address = this.item::<u32>(running, which);
            let times = this.code.ins().load(I32, TRUSTED, address, 0);
            this.branch_if(times, unusual);
            let frame = this.add_to_pile::<Frame>(frames, unusual);
            this.spend_step();
            let depth = this.machine_field(field_of!(stack.depth), I32);
            let deeper = this.code.ins().iadd_imm_u(depth, i64::from(calls));
            this.fail_if(IntCC::UnsignedGreaterThan, deeper, MAX_DEPTH.into());
            this.set_machine_field(field_of!(stack.depth), deeper);
            let one = this.code.ins().iconst(I32, 1);
            this.code.ins().store(TRUSTED, one, address, 0);

            let (ship, blame) = (this.get(cell::SHIP, I64), this.get(cell::BLAME, I64));
            let to = this.listing.tables.calls[index as usize].to;
            let [from, back, callee, index, to] =
                [pc, pc + 1, call.function, index, to].map(|it| this.literal(it.into()));
            for (offset, value) in [
                (offset_of!(Frame, from), from),
                (offset_of!(Frame, back), back),
                (offset_of!(Frame, function), callee),
                (offset_of!(Frame, call), index),
                (offset_of!(Frame, to), to),
                (offset_of!(Frame, ship), ship),
            ] {
                let value = this.code.ins().ireduce(I32, value);
                this.code.ins().store(TRUSTED, value, frame, offset as i32);
            }
            this.code.ins().store(TRUSTED, depth, frame, offset_of!(Frame, depth) as i32);
            this.code.ins().store(TRUSTED, blame, frame, offset_of!(Frame, blame) as i32);
            for (&to, &from) in function.args.iter().zip(&call.args) {
                let value = this.get_any(from);
                this.put(to, value);
            }

            // Every function that runs at all is compiled, or else none is.
            let slot = this.literal(this.entries.wrapping_add(function.entry as usize).expose_provenance() as u64);
            let (code, entry) =
                (this.code.ins().load(I64, TRUSTED, slot, 0), this.code.ins().iconst(I32, i64::from(function.entry)));
            let height = this.machine_field(field_of!(stack.frames.height), I64);
            let (next, elsewhere, done) = (this.call_address(code, &[entry], I32), this.cold_block(), this.new_block());
            let has_left = this.code.ins().icmp_imm_u(IntCC::NotEqual, next, i64::from(RETURNED));
            this.branch_if(has_left, elsewhere);

            let top = this.code.ins().iadd_imm_s(height, -1);
            let frame = this.item::<Frame>(frames, top);
            this.set_machine_field(field_of!(stack.frames.height), top);
            let depth = this.code.ins().load(I32, TRUSTED, frame, offset_of!(Frame, depth) as i32);
            this.set_machine_field(field_of!(stack.depth), depth);
            let (which, zero) = (this.literal(call.function.into()), this.code.ins().iconst(I32, 0));
            let address = this.item::<u32>(running, which);
            this.code.ins().store(TRUSTED, zero, address, 0);
            let ship = this.code.ins().uload32(TRUSTED, frame, offset_of!(Frame, ship) as i32);
            let blame = this.code.ins().load(I64, TRUSTED, frame, offset_of!(Frame, blame) as i32);
            let written = call.written.iter().map(|&arg| (call.args[arg], this.get(function.args[arg], I64)));
            let mut results: Vec<_> = [(cell::SHIP, ship), (cell::BLAME, blame)].into_iter().chain(written).collect();
            results.push((call.to, this.machine_field(field_of!(addresses.result), I64)));
            results.into_iter().for_each(|(at, value)| this.put(at, value));
            this.code.ins().jump(done, &[]);

            this.rarely(elsewhere, |this| {
                let next = this.call(helpers::finish_function as *const (), &[next, height], I32);
                this.leave_unless_returned(next, pc, done);
            });
            this.code.switch_to_block(done);
        });
    }

    /// Whoever started the code takes the frame away.
    pub(super) fn return_from_function(&mut self, value: Addr) {
        let (value, returned) = (self.get_any(value), self.code.ins().iconst(I32, i64::from(RETURNED)));
        self.set_machine_field(field_of!(addresses.result), value);
        self.code.ins().jump(self.exit, &[returned.into()]);
    }
}
