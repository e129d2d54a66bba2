//! Aiming and shooting in native code.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};

use super::branches::Condition;
use super::helpers;
use super::known::{Checked, Known};
use super::parts::PartEntry;
use super::translate::{TRUSTED, Translator, field_of};
use crate::optimise::graph::Edge;
use crate::program::decimal::ROUNDER;
use crate::program::layout::{Addr, cell, part, ticks, unit};
use crate::program::math::{Math, max};
use crate::program::op::Op;
use crate::program::tables::Shot;
use crate::sim::attack_roll::{self, BANDS, Band, CRITICAL, WAYS};

impl Translator<'_, '_> {
    /// Gives whether it knows the instruction.
    pub(super) fn of_weapons(&mut self, op: Op) -> bool {
        match op {
            Op::Ready { to, .. } | Op::CanAttack { to, .. } => {
                let ((no, known), done) = (self.require_able(op), self.new_block());
                let (truth, one) = (self.code.append_block_param(done, I64), self.literal(1));
                self.code.ins().jump(done, &[one.into()]);
                self.code.switch_to_block(no);
                let zero = self.literal(0);
                self.code.ins().jump(done, &[zero.into()]);
                self.code.switch_to_block(done);
                self.known = known;
                self.put_whole(to, truth);
            }
            Op::Expend { far, weapon, unit } => {
                let distance = self.range(weapon, unit);
                self.expend(far, weapon, distance);
            }
            _ => return false,
        }
        true
    }

    /// Goes on if a `Ready` or a `CanAttack` holds. Gives where it goes if not, and what is known there.
    pub(super) fn require_able(&mut self, op: Op) -> (Block, Known) {
        let (Op::Ready { weapon, .. } | Op::CanAttack { weapon, .. }) = op else {
            unreachable!("it asks about a weapon")
        };
        let no = self.new_block();
        self.handle(weapon, Checked::Part);
        let Op::CanAttack { unit, .. } = op else {
            let known = self.known.clone();
            self.require_ready(weapon, no);
            return (no, known);
        };
        let target = self.handle(unit, Checked::Unit);
        if self.known.get(weapon).of.is_some() {
            // It is worked out on every path, so that the unit's other weapons can use it.
            self.range(weapon, unit);
        }
        let known = self.known.clone();
        self.range_to(weapon, target, no, |this| this.range(weapon, unit));
        self.somebody(unit);
        (no, known)
    }

    /// From the unit of the weapon in one cell, to the unit in another.
    fn range(&mut self, weapon: Addr, unit: Addr) -> Value {
        if let Some(attacker) = self.known.get(weapon).of {
            return self.distance_between([attacker, unit]);
        }
        let (attacker, target) = (self.owner(weapon), self.handle(unit, Checked::Unit));
        self.distance(attacker, target)
    }

    /// As `Machine::is_ready`.
    fn require_ready(&mut self, at: Addr, no: Block) {
        let weapon = self.handle(at, Checked::Part);
        if self.settled(at, part::WEAPON).is_none_or(|is_weapon| is_weapon == 0.0) {
            self.require_set(weapon, part::WEAPON, no);
        }
        let (now, ready_at) = (self.get(cell::CLOCK, F64), self.field(weapon, part::READY_AT, F64));
        self.branch_on(Condition::Number(FloatCC::LessThan, now, ready_at), no);
        let (zero, hp) = (self.code.ins().f64const(0.0), self.field(weapon, part::HP, F64));
        let (is_down, down, ready) =
            (self.truth(Condition::Number(FloatCC::LessThanOrEqual, hp, zero)), self.cold_block(), self.new_block());
        self.code.ins().brif(is_down, down, &[], ready, &[]);
        self.code.switch_to_block(down);
        let max_hp = self.field(weapon, part::MAX_HP, F64);
        let zero = self.code.ins().f64const(0.0);
        let is_destroyed = self.code.ins().fcmp(FloatCC::LessThan, zero, max_hp);
        self.code.ins().brif(is_destroyed, no, &[], ready, &[]);
        self.code.switch_to_block(ready);
    }

    /// As `Machine::range_to`.
    fn range_to(&mut self, at: Addr, target: Value, no: Block, distance: impl FnOnce(&mut Self) -> Value) -> Value {
        self.require_ready(at, no);
        self.require_set(target, unit::PRESENT, no);
        let (attacker, gone, in_the_fight) = (self.owner(at), self.cold_block(), self.new_block());
        self.require_set(attacker, unit::PRESENT, gone);
        self.code.ins().jump(in_the_fight, &[]);
        self.code.switch_to_block(gone);
        let still_fires = self.call_helper_rarely(helpers::was_wrecked_in_this_event, attacker, attacker);
        self.code.ins().brif(still_fires, in_the_fight, &[], no, &[]);
        self.code.switch_to_block(in_the_fight);

        let (distance, long_range) = (distance(self), self.part_field(at, part::LONG_RANGE));
        self.branch_on(Condition::Number(FloatCC::LessThan, long_range, distance), no);
        let min_range = self.part_field(at, part::MIN_RANGE);
        if self.constant_in(min_range) != Some(0.0) {
            self.branch_on(Condition::Number(FloatCC::LessThan, distance, min_range), no);
        }
        distance
    }

    /// As `Machine::aim`.
    pub(super) fn aim(&mut self, far: Addr, weapon: Addr, part: Addr, edges: &[Edge]) {
        self.handle(weapon, Checked::Part);
        let target = self.owner(part);
        self.known.forget(far);
        let no = self.target(edges[1].to);
        let distance = self.range_to(weapon, target, no, |this| match this.known.get(part).of {
            Some(unit) => this.range(weapon, unit),
            None => {
                let attacker = this.owner(weapon);
                this.distance(attacker, target)
            }
        });
        self.expend(far, weapon, distance);
        self.jump_to(edges[0].to);
    }

    /// As `Machine::expend`.
    fn expend(&mut self, far: Addr, at: Addr, distance: Value) {
        let weapon = self.handle(at, Checked::Part);
        let in_battle = self.machine_field(field_of!(battle.phase), I8);
        let (round_start, now) = (self.machine_field(field_of!(battle.round_start), F64), self.get(cell::CLOCK, F64));
        let start = self.code.ins().select(in_battle, round_start, now);
        let wait = if let Some(reload) = self.settled(at, part::RELOAD) {
            self.code.ins().f64const((1.0 + max(reload, 0.0)) * ticks::ROUND)
        } else {
            let [zero, one, round] = [0.0, 1.0, ticks::ROUND].map(|number| self.code.ins().f64const(number));
            let reload = self.field(weapon, part::RELOAD, F64);
            let reload = self.most(reload, zero);
            let rounds = self.code.ins().fadd(reload, one);
            self.code.ins().fmul(rounds, round)
        };
        let ready_at = self.code.ins().fadd(start, wait);
        self.set_field(weapon, part::READY_AT, ready_at);
        self.wait_for(ready_at);
        let range = self.part_field(at, part::RANGE);
        let is_far = self.code.ins().fcmp(FloatCC::LessThan, range, distance);
        self.put_truth(far, is_far);
    }

    /// As `Machine::shoot`, for a d20 that no listener can replace.
    pub(super) fn shoot(&mut self, shot: &Shot, stream: u32, edges: &[Edge]) {
        const BAND: i64 = size_of::<Band>() as i64;
        [shot.weapon, shot.part].into_iter().for_each(|at| _ = self.handle(at, Checked::Part));
        let needed = self.needed(shot);
        let mut row = self.literal(BANDS.as_ptr() as u64);
        for (at, rows) in [(shot.advantage, 1), (shot.disadvantage, 2)] {
            if self.constant(at) == Some(0.0) {
                continue;
            }
            let is_set = self.holds(at);
            let bytes = self.literal(rows * size_of_val(&BANDS[0]) as u64);
            let further = self.plus(row, bytes);
            row = self.code.ins().select(is_set, further, row);
        }
        let bytes = self.times(needed, BAND as usize);
        let (band, critical_band) =
            (self.code.ins().iadd(row, bytes), self.code.ins().iadd_imm_u(row, CRITICAL as i64 * BAND));
        let first_of = |this: &mut Self, band| this.code.ins().load(I64, TRUSTED, band, offset_of!(Band, first) as i32);

        let (bits, ways) = (self.draw(stream), self.literal(WAYS.into()));
        let (way, first, missed, known) =
            (self.code.ins().umulhi(bits, ways), first_of(self, band), self.new_block(), self.known.clone());
        self.branch_on(Condition::Whole(IntCC::UnsignedLessThan, way, first), missed);
        let first_critical = first_of(self, critical_band);
        let critical = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, way, first_critical);
        let band = self.code.ins().select(critical, critical_band, band);
        let (first, share) =
            (first_of(self, band), self.code.ins().load(I64, TRUSTED, band, offset_of!(Band, share) as i32));
        let (place, rest) = (self.code.ins().isub(way, first), self.code.ins().imul(bits, ways));
        let (whole, fraction) = (self.code.ins().imul(place, share), self.code.ins().umulhi(rest, share));
        let (stretched, is_critical) = (self.code.ins().iadd(whole, fraction), self.code.ins().uextend(I64, critical));
        let amount = self.damage_of_hit(shot.weapon, is_critical, stretched);
        self.put_whole(shot.amount, amount);
        self.put_whole(shot.critical, is_critical);
        self.jump_to(edges[0].to);

        self.code.switch_to_block(missed);
        self.known = known;
        let zero = self.code.ins().f64const(0.0);
        [shot.amount, shot.critical].into_iter().for_each(|at| self.put(at, zero));
        self.jump_to(edges[1].to);
    }

    /// As `attack_roll::needed`.
    fn needed(&mut self, shot: &Shot) -> Value {
        let (ac, bonus) = (self.part_field(shot.part, part::AC), self.get(shot.bonus, F64));
        if let (Some(ac), Some(bonus)) = (self.constant_in(ac), self.constant_in(bonus)) {
            return self.literal(attack_roll::needed(ac, bonus) as u64);
        }
        let least = self.arithmetic(Math::Subtract, ac, bonus);
        let [two, twenty, rounder] = [2.0, 20.0, ROUNDER].map(|number| self.code.ins().f64const(number));
        let least = self.most(least, two);
        let least = self.least(least, twenty);
        let needed = self.code.ins().ceil(least);
        let needed = self.code.ins().fadd(needed, rounder);
        let needed = self.code.ins().bitcast(I64, MemFlagsData::new(), needed);
        self.code.ins().band_imm_u(needed, BANDS[0].len() as i64 - 1)
    }

    /// As `attack_roll::damage_of`, but at least 0.
    fn damage_of_hit(&mut self, weapon: Addr, is_critical: Value, bits: Value) -> Value {
        let (entry, bytes) = (self.entry(weapon), self.times(is_critical, size_of::<usize>()));
        let address = self.code.ins().iadd(entry, bytes);
        let guide = self.code.ins().load(I64, TRUSTED, address, offset_of!(PartEntry, guides) as i32);
        let flat = self.code.ins().sload32(TRUSTED, entry, offset_of!(PartEntry, flat) as i32);
        let total = self.sample(guide, bits, Some(flat), |this| {
            let (weapon, high) = (this.handle(weapon, Checked::Part), this.code.ins().ishl_imm_u(is_critical, 32));
            let hit = this.code.ins().bor(weapon, high);
            let total = this.call_helper_rarely(helpers::damage_of_hit, hit, bits);
            this.fail_unless_below(total, u32::MAX as usize);
            total
        });
        let zero = self.literal(0);
        self.code.ins().smax(total, zero)
    }
}
