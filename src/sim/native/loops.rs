//! The next turn of a loop, in native code.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I16, I32, I64};

use super::branches::Condition;
use super::known::{Checked, Held};
use super::translate::{TRUSTED, Translator, field_of};
use crate::optimise::graph::Edge;
use crate::program::layout::{Addr, cell, part, unit};
use crate::program::op::UnitList;
use crate::sim::roster::Member;

impl Translator<'_, '_> {
    pub(super) fn repeat(&mut self, left: Addr, edges: &[Edge]) {
        let (before, one) = (self.get(left, F64), self.code.ins().f64const(1.0));
        let done = self.target(edges[0].to);
        self.branch_on(Condition::Number(FloatCC::LessThan, before, one), done);
        let after = self.code.ins().fsub(before, one);
        self.put(left, after);
        self.spend_step();
        self.jump_to(edges[1].to);
    }

    /// As `Machine::next_part`.
    pub(super) fn next_part(&mut self, item: Addr, end: Addr, weapons_only: bool, edges: &[Edge]) {
        let [last, end] = [item, end].map(|at| {
            let bits = self.get(at, I64);
            self.code.ins().ireduce(I32, bits)
        });
        let (again, done) = (self.new_block(), self.target(edges[0].to));
        let before = self.code.append_block_param(again, I32);
        self.code.ins().jump(again, &[last.into()]);
        self.code.switch_to_block(again);
        let next = self.code.ins().iadd_imm_u(before, i64::from(self.program.memory.part_size));
        self.branch_on(Condition::Whole(IntCC::UnsignedGreaterThanOrEqual, next, end), done);
        let part = self.code.ins().uextend(I64, next);
        let extent = self.extent(part);
        self.fail_if(IntCC::NotEqual, extent, self.part_extent().into());
        if weapons_only {
            let bits = self.field(part, part::WEAPON, I64);
            let (is_weapon, found) = (self.is_set(bits), self.new_block());
            let is_other = self.truth(is_weapon.reversed());
            self.code.ins().brif(is_other, again, &[next.into()], found, &[]);
            self.code.switch_to_block(found);
        }
        self.spend_step();
        self.hold(part, Held { at: item, checked: Some(Checked::Part), ..Held::default() });
        self.jump_to(edges[1].to);
    }

    /// As `Machine::next_unit`, apart from the enemies in a battle of three sides or more.
    pub(super) fn next_unit(&mut self, item: Addr, cursor: Addr, list: UnitList, edges: &[Edge]) {
        let mut place = self.index(cursor);
        let own = (list != UnitList::All).then(|| {
            let ship = self.handle(cell::SHIP, Checked::Unit);
            (ship, self.index_field(ship, unit::SIDE))
        });
        if list == UnitList::All {
            let wrecks = self.machine_field(field_of!(units.wrecks), I16);
            let wrecks = self.code.ins().uextend(I64, wrecks);
            let first = self.code.ins().ishl_imm_u(wrecks, 16);
            place = self.code.ins().select(place, place, first);
        }
        self.known.forget(item);
        let (again, found, done) = (self.new_block(), self.new_block(), self.target(edges[0].to));
        let before = self.code.append_block_param(again, I64);
        self.code.ins().jump(again, &[place.into()]);
        self.code.switch_to_block(again);

        let index =
            if list == UnitList::All { self.code.ins().band_imm_u(before, i64::from(u16::MAX)) } else { before };
        let is_past = self.is_past(field_of!(units.roster.members), index);
        self.branch_on(is_past, done);
        let (member, after) =
            (self.item::<Member>(field_of!(units.roster.members), index), self.code.ins().iadd_imm_u(before, 1));
        let present = self.code.ins().uload8(I64, TRUSTED, member, offset_of!(Member, present) as i32);
        let handle = self.code.ins().uload32(TRUSTED, member, offset_of!(Member, handle) as i32);
        let require = |this: &mut Self, holds| {
            let next = this.new_block();
            this.code.ins().brif(holds, next, &[], again, &[after.into()]);
            this.code.switch_to_block(next);
        };
        if let Some((ship, own_side)) = own {
            let side = self.code.ins().uload32(TRUSTED, member, offset_of!(Member, side) as i32);
            let test = if list == UnitList::Allies { IntCC::Equal } else { IntCC::NotEqual };
            for (test, a, b) in [(test, side, own_side), (IntCC::NotEqual, handle, ship)] {
                let holds = self.code.ins().icmp(test, a, b);
                require(self, holds);
            }
            require(self, present);
        } else {
            self.branch_if(present, found);
            let wreck_number = self.code.ins().uload16(I64, TRUSTED, member, offset_of!(Member, wreck_number) as i32);
            let wrecks_before = self.code.ins().ushr_imm_u(after, 16);
            let is_new_wreck = self.code.ins().icmp(IntCC::UnsignedGreaterThan, wreck_number, wrecks_before);
            require(self, is_new_wreck);
        }
        self.code.ins().jump(found, &[]);
        self.code.switch_to_block(found);
        self.spend_step();
        // No script can write to the roster.
        self.hold(handle, Held { at: item, checked: Some(Checked::Unit), is_somebody: true, ..Held::default() });
        self.put(cursor, after);
        self.jump_to(edges[1].to);
    }
}
