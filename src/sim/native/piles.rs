//! Picks, the queue of a simultaneous phase, and the items of lists, in native code.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::branches::Condition;
use super::calls::Otherwise;
use super::translate::{TRUSTED, Translator, field_of};
use crate::optimise::graph::{Edge, Inst};
use crate::program::exposed::Pile;
use crate::program::layout::Addr;
use crate::program::op::Op;

const HEIGHT: i32 = offset_of!(Pile<u8>, height) as i32;

impl Translator<'_, '_> {
    /// Gives whether it knows the instruction.
    pub(super) fn of_the_piles(&mut self, inst: &Inst) -> bool {
        let pile = field_of!(pile);
        match inst.op {
            Op::PileHeight { to } => {
                let height = self.machine_field(pile + HEIGHT, I64);
                self.put(to, height);
            }
            Op::Pile { item } => self.usually(inst.clone(), Otherwise::Rare, |this, full| {
                let (item, free) = (this.get(item, I64), this.add_to_pile::<u32>(pile, full));
                this.code.ins().istore32(TRUSTED, item, free, 0);
            }),
            Op::ClearPile { start } => {
                let (start, height) = (self.index(start), self.machine_field(pile + HEIGHT, I64));
                let lower = self.code.ins().umin(start, height);
                self.set_machine_field(pile + HEIGHT, lower);
            }
            Op::Defer { from } => self.usually(inst.clone(), Otherwise::Rare, |this, full| {
                let (value, free) = (this.get_any(from), this.add_to_pile::<f64>(field_of!(deferred.cells), full));
                this.code.ins().store(TRUSTED, value, free, 0);
            }),
            Op::TakeDeferred { to } => self.usually(inst.clone(), Otherwise::Rare, |this, last| {
                let (cells, taken) = (field_of!(deferred.cells), this.machine_field(field_of!(deferred.taken), I64));
                let (more, height) = (this.code.ins().iadd_imm_u(taken, 1), this.machine_field(cells + HEIGHT, I64));
                this.branch_on(Condition::Whole(IntCC::UnsignedGreaterThanOrEqual, more, height), last);
                this.set_machine_field(field_of!(deferred.taken), more);
                let (address, ty) = (this.item::<f64>(cells, taken), this.type_for(to));
                let value = this.code.ins().load(ty, TRUSTED, address, 0);
                this.put(to, value);
            }),
            _ => return false,
        }
        true
    }

    /// Makes the pile at that place in the machine one higher, and gives where its new item lies.
    pub(super) fn add_to_pile<T>(&mut self, pile: i32, full: Block) -> Value {
        let height = self.machine_field(pile + HEIGHT, I64);
        let is_full = self.is_past(pile, height);
        self.branch_on(is_full, full);
        let higher = self.code.ins().iadd_imm_u(height, 1);
        self.set_machine_field(pile + HEIGHT, higher);
        self.item::<T>(pile, height)
    }

    /// As `Machine::next_pick`.
    pub(super) fn next_pick(&mut self, op: Op, edges: &[Edge]) {
        let Op::NextPick { item, start, end, left, stream, .. } = op else { return };
        let (first, past, before) = (self.index(start), self.index(end), self.get(left, F64));
        let (one, done) = (self.code.ins().f64const(1.0), self.target(edges[0].to));
        self.branch_on(Condition::Whole(IntCC::UnsignedGreaterThanOrEqual, first, past), done);
        self.branch_on(Condition::Number(FloatCC::LessThan, before, one), done);
        let (bits, count, last) =
            (self.draw(stream), self.code.ins().isub(past, first), self.code.ins().iadd_imm_s(past, -1));
        let further = self.code.ins().umulhi(bits, count);
        let (place, top) = (self.code.ins().iadd(first, further), self.checked_item::<u32>(field_of!(pile.room), last));
        let place = self.item::<u32>(field_of!(pile.room), place);
        let [picked, moved] = [place, top].map(|address| self.code.ins().uload32(TRUSTED, address, 0));
        self.code.ins().istore32(TRUSTED, moved, place, 0);
        let after = self.code.ins().fsub(before, one);
        [(item, picked), (end, last), (left, after)].into_iter().for_each(|(at, value)| self.put(at, value));
        self.spend_step();
        self.jump_to(edges[1].to);
    }

    /// As `Lists::item`.
    pub(super) fn list_item(&mut self, to: Addr, list: Addr, place: Addr, missing: Block) {
        let (list, place, spans) = (self.get(list, I64), self.as_whole(place, missing), field_of!(lists.all.spans));
        let span = self.checked_item::<[u32; 2]>(spans, list);
        let [start, end] = [0, 4].map(|offset| self.code.ins().uload32(TRUSTED, span, offset));
        let (offset, length) = (self.code.ins().iadd_imm_s(place, -1), self.code.ins().isub(end, start));
        self.branch_on(Condition::Whole(IntCC::UnsignedGreaterThanOrEqual, offset, length), missing);
        let index = self.code.ins().iadd(start, offset);
        let (address, ty) = (self.checked_item::<f64>(field_of!(lists.all.items), index), self.type_for(to));
        let item = self.code.ins().load(ty, TRUSTED, address, 0);
        self.put(to, item);
    }
}
