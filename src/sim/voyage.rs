//! The day: sailing it whole or by the hour, and what ends a voyage.

use super::Machine;
use super::counts::LOSS_SCALE;
use super::journal::Happening;
use super::stop::{Flow, finite};
use crate::program::Image;
use crate::program::decimal;
use crate::program::layout::{ABSENT, cell, ledger, outcome, ticks, unit};
use crate::program::math::floor;
use crate::program::op::Pc;
use crate::program::trace::UNKNOWN_CAUSE;

/// The clock stands a little short of midnight at dusk, so that what happens then is still today.
pub const DUSK: f64 = ticks::DAY - ticks::HOUR / 2.0;

/// `days_lost` is kept in these, which `decimal` adds exactly, and which hold a percentage of an hour.
const PARTS_OF_A_DAY: f64 = 6_300_000.0;

#[derive(Default)]
pub struct VoyageState {
    pub ship: u32,
    pub goal: f64,
    pub max_days: f64,
    /// The pace that days are lost against.
    pub usual_pace: f64,
    /// What last made a lasting change to the pace.
    pub pace_cause: u32,
    pub day_start: f64,
    pub leg: Leg,
}

/// Some hours of one day, at one pace. Miles are reckoned from its start, so that 24 hours give exactly a day's run.
#[derive(Default)]
pub struct Leg {
    hour: f64,
    miles: f64,
    pace: f64,
    reached: f64,
}

impl Machine<'_> {
    pub(super) fn set_sail(&mut self) {
        let Some(voyage) = self.program.voyage else { return };
        let at = voyage.ship + unit::PACE;
        let usual_pace = self.timers.on(at).next().map_or(self.memory.get(at), |change| change.base);
        self.voyage = VoyageState {
            ship: voyage.ship,
            goal: voyage.miles,
            max_days: voyage.max_days,
            usual_pace,
            pace_cause: ABSENT,
            ..VoyageState::default()
        };
        self.record_step();
        self.begin_day();
    }

    #[inline(always)]
    fn begin_day(&mut self) {
        self.memory.add(cell::DAYS, 1.0);
        self.memory.set(cell::HOUR, 0.0);
        self.log(|machine| Happening::Day(machine.memory.get(cell::DAYS) as u32));
    }

    /// Sails on until an hour of the day.
    #[inline(always)]
    fn sail(&mut self, until: f64) -> Flow {
        let (pace, miles, hour) = (
            self.memory.field(self.voyage.ship, unit::PACE),
            self.memory.get(cell::MILES),
            self.memory.get(cell::HOUR),
        );
        let leg = &mut self.voyage.leg;
        if hour == 0.0 || pace != leg.pace || miles != leg.reached {
            *leg = Leg { hour, miles, pace, reached: miles };
        }
        leg.reached = finite(decimal::add(leg.miles, decimal::multiply(pace, (until - leg.hour) / 24.0)))?;
        self.memory.set(cell::MILES, leg.reached);
        self.memory.set(cell::HOUR, until);
        if pace != self.voyage.usual_pace {
            self.count_days_lost(hour, until);
        }
        Ok(())
    }

    #[inline(always)]
    fn reach_dusk(&mut self) {
        self.advance_clock(self.voyage.day_start + DUSK);
        self.log(|machine| machine.sailed());
    }

    #[inline(always)]
    pub(super) fn sail_day(&mut self) -> Flow {
        let pace = self.memory.field(self.voyage.ship, unit::PACE);
        self.memory.set(cell::MILES, finite(decimal::add(self.memory.get(cell::MILES), pace))?);
        self.memory.set(cell::HOUR, 24.0);
        if pace != self.voyage.usual_pace {
            self.count_days_lost(0.0, 24.0);
        }
        self.reach_dusk();
        Ok(())
    }

    /// Gives where to go: on into another hour, to `dusk`, or to a lapsing effect's script.
    pub(super) fn next_hour(&mut self, hourly: bool, dusk: Pc, pc: Pc) -> Flow<Pc> {
        let (hour, day_start) = (self.memory.get(cell::HOUR), self.voyage.day_start);
        let midnight = day_start + ticks::DAY;
        // A timer lapses at the nearest hour, and one that ends with the day waits for dusk to pass.
        let moment = if hour < 24.0 { day_start + (hour + 0.5) * ticks::HOUR } else { day_start + DUSK } - 1.0;
        if let Some(script) = self.lapse(moment, pc)? {
            return Ok(script);
        }
        if hour < 24.0 && (hourly || self.timers.next < midnight) {
            return Ok(pc + 1);
        }
        if hour == 0.0 {
            return self.sail_day().map(|()| dusk);
        }
        if hour < 24.0 {
            self.sail(24.0)?;
        }
        self.reach_dusk();
        Ok(dusk)
    }

    pub(super) fn sail_hour(&mut self) -> Flow {
        let hour = self.memory.get(cell::HOUR) + 1.0;
        self.sail(hour)?;
        self.advance_clock(self.voyage.day_start + (hour * ticks::HOUR).min(DUSK));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn end_day(&mut self, dawn: Pc, pc: Pc) -> Flow<Pc> {
        let midnight = self.voyage.day_start + ticks::DAY;
        if let Some(script) = self.lapse(midnight, pc)? {
            return Ok(script);
        }
        self.advance_clock(midnight);
        self.voyage.day_start = midnight;
        if std::mem::take(&mut self.units.has_spawned) {
            self.units.spawned.clear();
            self.dismiss();
        }
        if self.memory.get(cell::MILES) >= self.voyage.goal {
            return Err(self.end(outcome::ARRIVED, pc));
        }
        if self.memory.get(cell::DAYS) >= self.voyage.max_days {
            return Err(self.end(outcome::TIMEOUT, pc));
        }
        self.record_step();
        self.begin_day();
        Ok(dawn)
    }

    /// Blames the miles that were not sailed: first to the lasting change, then to each timed sum and factor in turn.
    #[inline(never)]
    fn count_days_lost(&mut self, from: f64, until: f64) {
        let at = self.voyage.ship + unit::PACE;
        let base = self.timers.on(at).next().map_or(self.memory.get(at), |change| change.base);
        let lasting = if self.voyage.pace_cause == ABSENT { UNKNOWN_CAUSE } else { self.voyage.pace_cause };
        self.count_lost_pace(lasting, self.voyage.usual_pace - base, from, until);
        let mut pace = base;
        for factors in [false, true] {
            let mut place = 0;
            while let Some(change) = self.timers.next_on(at, &mut place) {
                let changed = if factors { pace * change.factor } else { pace + change.sum };
                self.count_lost_pace(change.cause, pace - changed, from, until);
                pace = changed;
            }
        }
    }

    /// The running total is rounded, and not each hour's share, so that the hours add up to just what the day would.
    #[inline(always)]
    fn count_lost_pace(&mut self, cause: u32, pace: f64, from: f64, until: f64) {
        if self.voyage.usual_pace > 0.0 && pace != 0.0 {
            let days_by = |hour: f64| pace / self.voyage.usual_pace * hour / 24.0;
            let so_far = |hour: f64, scale: f64| if hour == 0.0 { 0.0 } else { floor(days_by(hour) * scale + 0.5) };
            let lost = |scale: f64| (so_far(until, scale) - so_far(from, scale)) / scale;
            let cell = self.program.memory.ledger(Image::TRIAL) + ledger::DAYS_LOST;
            self.counts.blame(cell, cause, lost(LOSS_SCALE));
            self.memory.set(cell, decimal::add(self.memory.get(cell), lost(PARTS_OF_A_DAY)));
        }
    }

    pub(super) fn count_lost_miles(&mut self, cause: u32, miles: f64) {
        if self.voyage.usual_pace > 0.0 && miles != 0.0 {
            let cell = self.program.memory.ledger(Image::TRIAL) + ledger::DAYS_LOST;
            self.count_loss(cell, cause, miles / self.voyage.usual_pace);
        }
    }
}
