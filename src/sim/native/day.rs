//! An ordinary day, and deadlines, in native code. Each step of a day is a fast path: in any unusual case it changes nothing, and jumps to
//! the call of the instruction's handler.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::branches::Condition;
use super::translate::{Translator, field_of};
use crate::program::layout::{Addr, cell, ticks, unit};
use crate::program::math::Math;
use crate::program::op::Period;
use crate::sim::voyage::DUSK;

impl Translator<'_, '_> {
    pub(super) fn sail_day(&mut self, unusual: Block) {
        let ship = self.program.voyage.map_or(0, |voyage| voyage.ship);
        let (pace, usual) = (self.get(ship + unit::PACE, F64), self.machine_field(field_of!(voyage.usual_pace), F64));
        self.branch_on(Condition::Number(FloatCC::NotEqual, pace, usual), unusual);
        let dusk = self.after_day_start(DUSK, unusual);
        let miles = self.get(cell::MILES, F64);
        let miles = self.arithmetic(Math::Add, miles, pace);
        self.put(cell::MILES, miles);
        self.advance_to(24.0, dusk);
    }

    /// A day that is sailed whole.
    pub(super) fn next_hour(&mut self, hourly: Addr, dusk: usize, unusual: Block) {
        for at in [hourly, cell::HOUR] {
            let bits = self.get(at, I64);
            self.branch_if(bits, unusual);
        }
        let (midnight, next_timer) =
            (self.after_day_start(ticks::DAY, unusual), self.machine_field(field_of!(timers.next), F64));
        self.branch_on(Condition::Number(FloatCC::LessThan, next_timer, midnight), unusual);
        self.sail_day(unusual);
        self.jump_to(dusk);
    }

    pub(super) fn end_day(&mut self, dawn: usize, unusual: Block) {
        let (midnight, next_timer) =
            (self.after_day_start(ticks::DAY, unusual), self.machine_field(field_of!(timers.next), F64));
        self.branch_on(Condition::Number(FloatCC::LessThanOrEqual, next_timer, midnight), unusual);
        for flag in [field_of!(units.has_spawned), field_of!(recorder.records_gauges)] {
            let is_set = self.machine_field(flag, I8);
            self.branch_if(is_set, unusual);
        }
        let (miles, days) = (self.get(cell::MILES, F64), self.get(cell::DAYS, F64));
        for (so_far, enough) in [(miles, field_of!(voyage.goal)), (days, field_of!(voyage.max_days))] {
            let enough = self.machine_field(enough, F64);
            self.branch_on(Condition::Number(FloatCC::LessThanOrEqual, enough, so_far), unusual);
        }
        let one = self.code.ins().f64const(1.0);
        let days = self.code.ins().fadd(days, one);
        self.put(cell::DAYS, days);
        self.set_machine_field(field_of!(voyage.day_start), midnight);
        self.advance_to(0.0, midnight);
        self.jump_to(dawn);
    }

    /// As `Machine::deadline`, for a period that is counted in whole numbers.
    pub(super) fn deadline(&mut self, to: Addr, count: Addr, period: Period) {
        let length = self.code.ins().f64const(if period == Period::Day { ticks::DAY } else { ticks::ROUND });
        let (now, count) = (self.get(cell::CLOCK, F64), self.get(count, F64));
        let count = self.code.ins().ceil(count);
        let until = if period == Period::Turn {
            let wait = self.code.ins().fmul(count, length);
            self.code.ins().fadd(now, wait)
        } else {
            let periods = self.code.ins().fdiv(now, length);
            let past = self.code.ins().floor(periods);
            let periods = self.code.ins().fadd(past, count);
            self.code.ins().fmul(periods, length)
        };
        self.check_finite(until);
        self.wait_for(until);
        self.put(to, until);
    }

    /// As `Timers::wait_for`.
    pub(super) fn wait_for(&mut self, moment: Value) {
        let latest = self.machine_field(field_of!(timers.latest_deadline), F64);
        let latest = self.most(latest, moment);
        self.set_machine_field(field_of!(timers.latest_deadline), latest);
    }

    /// A moment of today, unless battles have taken the clock past it.
    fn after_day_start(&mut self, ticks: f64, unusual: Block) -> Value {
        let (start, ticks) = (self.machine_field(field_of!(voyage.day_start), F64), self.code.ins().f64const(ticks));
        let moment = self.code.ins().fadd(start, ticks);
        if !self.program.values.battles.is_empty() {
            let now = self.get(cell::CLOCK, F64);
            self.branch_on(Condition::Number(FloatCC::LessThan, moment, now), unusual);
        }
        moment
    }

    fn advance_to(&mut self, hour: f64, moment: Value) {
        let hour = self.literal(hour.to_bits());
        self.put(cell::HOUR, hour);
        self.put(cell::CLOCK, moment);
    }
}
