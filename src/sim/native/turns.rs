//! An ordinary turn and round in native code. In any unusual case the instruction's handler takes over.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Type};

use super::branches::Condition;
use super::known::{Checked, Held};
use super::lists::LENGTH;
use super::translate::{TRUSTED, Translator, field_of};
use crate::optimise::graph::Edge;
use crate::program::layout::{cell, ticks, unit};
use crate::program::listing::Listing;
use crate::sim::battle::{NO_EVENT, STEPS_FOR_A_TURN, Seat};
use crate::sim::calls::MAX_STEPS;

impl Translator<'_, '_> {
    /// As `Machine::next_turn`.
    pub(super) fn next_turn(&mut self, edges: &[Edge], unusual: Block) {
        self.require_undecided(unusual);
        self.set_to(field_of!(battle.acting), I32, 0);
        let (again, round_over) = (self.new_block(), self.target(edges[1].to));
        self.code.ins().jump(again, &[]);
        self.code.switch_to_block(again);
        let (order, place) = (field_of!(battle.order), self.machine_field(field_of!(battle.next_seat), I64));
        let is_past = self.is_past(order, place);
        self.branch_on(is_past, round_over);
        let (next, start) =
            (self.code.ins().iadd_imm_u(place, 1), self.machine_field(field_of!(battle.round_start), F64));
        let later = self.code.ins().fcvt_from_sint(F64, next);
        let (moment, timer) = (self.code.ins().fadd(start, later), self.machine_field(field_of!(timers.next), F64));
        self.branch_on(Condition::Number(FloatCC::LessThanOrEqual, timer, moment), unusual);
        self.put(cell::CLOCK, moment);
        self.set_machine_field(field_of!(battle.next_seat), next);
        let seat = self.item::<Seat>(order, place);
        let handle = self.code.ins().uload32(TRUSTED, seat, offset_of!(Seat, unit) as i32);
        self.require_set(handle, unit::PRESENT, again);

        let acting = self.code.ins().ireduce(I32, handle);
        self.set_machine_field(field_of!(battle.acting), acting);
        self.hold(handle, Held { at: cell::SHIP, checked: Some(Checked::Unit), is_somebody: true, ..Held::default() });
        let (left, seats) =
            (self.machine_field(field_of!(stack.steps_left), I64), self.machine_field(order + LENGTH, I64));
        self.fail_if(IntCC::SignedLessThan, left, 0);
        let more = self.code.ins().imul_imm_s(seats, STEPS_FOR_A_TURN[1]);
        let left = self.code.ins().iadd(left, more);
        let left = self.code.ins().iadd_imm_s(left, STEPS_FOR_A_TURN[0]);
        let most = self.literal((MAX_STEPS - i64::from(Listing::MOST_STEPS_OWED)) as u64);
        let left = self.code.ins().smin(left, most);
        self.set_machine_field(field_of!(stack.steps_left), left);
        self.jump_to(edges[0].to);
    }

    /// As `Machine::end_round`.
    pub(super) fn end_round(&mut self, next_round: usize, unusual: Block) {
        self.require_undecided(unusual);
        let (start, round) =
            (self.machine_field(field_of!(battle.round_start), F64), self.code.ins().f64const(ticks::ROUND));
        let (end, timer) = (self.code.ins().fadd(start, round), self.machine_field(field_of!(timers.next), F64));
        self.branch_on(Condition::Number(FloatCC::LessThanOrEqual, timer, end), unusual);
        let (drew, records) =
            (self.machine_field(field_of!(luck.drew), I8), self.machine_field(field_of!(recorder.records_gauges), I8));
        self.branch_on(Condition::Whole(IntCC::UnsignedLessThanOrEqual, drew, records), unusual);
        let (rounds, most) = (self.get(cell::ROUNDS, F64), self.machine_field(field_of!(battle.max_rounds), F64));
        self.branch_on(Condition::Number(FloatCC::LessThanOrEqual, most, rounds), unusual);
        self.set_machine_field(field_of!(battle.round_start), end);
        let (now, one) = (self.get(cell::CLOCK, F64), self.code.ins().f64const(1.0));
        let (now, rounds) = (self.most(now, end), self.code.ins().fadd(rounds, one));
        self.put(cell::CLOCK, now);
        self.put(cell::ROUNDS, rounds);
        self.set_to(field_of!(battle.next_seat), I64, 0);
        self.set_to(field_of!(luck.drew), I8, 0);
        self.jump_to(next_round);
    }

    /// As `Machine::enter_host`, before the trial is over.
    pub(super) fn enter_host(&mut self) {
        let (host, wrecks) =
            (self.machine_field(field_of!(battle.host), I32), self.machine_field(field_of!(units.wrecks), I16));
        self.set_to(field_of!(battle.mustered), I8, 1);
        self.set_machine_field(field_of!(battle.wrecks_before_event), wrecks);
        let (host, nothing) = (self.code.ins().uextend(I64, host), self.literal(0));
        self.put(cell::SHIP, host);
        self.put(cell::BLAME, nothing);
    }

    fn require_undecided(&mut self, unusual: Block) {
        let is_decided = self.machine_field(field_of!(battle.is_decided), I8);
        self.branch_if(is_decided, unusual);
        self.set_to(field_of!(battle.wrecks_before_event), I16, NO_EVENT.into());
    }

    fn set_to(&mut self, offset: i32, ty: Type, value: i64) {
        let value = self.code.ins().iconst(ty, value);
        self.set_machine_field(offset, value);
    }
}
