//! The clock and its timers: timed changes, and effects that run out.

use super::Machine;
use super::change::TimedChange;
use super::journal::{EffectChange, Happening};
use super::stop::{Flow, Stop};
use crate::program::decimal;
use crate::program::layout::{ABSENT, Addr, cell, part, ticks, unit};
use crate::program::math::{ceil, floor, max, min};
use crate::program::op::{Pc, Period};
use crate::program::tables::Owner;

/// Each change looks through them all.
pub const MAX_TIMERS: usize = 2000;

#[derive(Clone, Copy)]
pub struct Timer {
    pub until: f64,
    /// 0 for a var.
    pub thing: u32,
    /// The cell that it will change.
    pub at: Addr,
    pub what: Timed,
}

#[derive(Clone, Copy)]
pub enum Timed {
    Change(TimedChange),
    Effect(u32),
}

#[derive(Default)]
pub struct Timers {
    /// In the order started.
    list: Vec<Timer>,
    /// When the first one lapses.
    pub next: f64,
    /// The latest moment that anything has waited for, reloads and recharges included.
    pub latest_deadline: f64,
}

impl Timers {
    pub fn clear(&mut self) {
        self.list.clear();
        self.next = f64::INFINITY;
        self.latest_deadline = 0.0;
    }

    #[inline(always)]
    pub fn wait_for(&mut self, moment: f64) {
        self.latest_deadline = max(self.latest_deadline, moment);
    }

    pub fn start(&mut self, timer: Timer) -> Flow {
        if self.list.len() >= MAX_TIMERS {
            return Err(Stop::TooManyTimers);
        }
        self.next = min(self.next, timer.until);
        self.list.push(timer);
        Ok(())
    }

    pub fn retain(&mut self, keep: impl FnMut(&Timer) -> bool) {
        self.list.retain(keep);
        self.find_next();
    }

    /// The timed changes to a cell.
    pub fn on(&mut self, at: Addr) -> impl Iterator<Item = &mut TimedChange> {
        self.list.iter_mut().filter_map(move |timer| match &mut timer.what {
            Timed::Change(change) if timer.at == at => Some(change),
            _ => None,
        })
    }

    /// The same one at a time, moving on a place in the list.
    #[inline(always)]
    pub fn next_on(&self, at: Addr, place: &mut usize) -> Option<TimedChange> {
        loop {
            let timer = self.list.get(*place)?;
            *place += 1;
            if let (true, Timed::Change(change)) = (timer.at == at, timer.what) {
                return Some(change);
            }
        }
    }

    fn take_next(&mut self) -> Option<Timer> {
        let timer = self.list.remove(self.list.iter().position(|timer| timer.until == self.next)?);
        self.find_next();
        Some(timer)
    }

    fn find_next(&mut self) {
        self.next = self.list.iter().fold(f64::INFINITY, |next, timer| min(next, timer.until));
    }
}

impl Machine<'_> {
    pub(super) fn deadline(&mut self, count: f64, period: Period) -> f64 {
        let now = self.memory.get(cell::CLOCK);
        let end_of = |length: f64| (floor(now / length) + ceil(count)) * length;
        let until = match period {
            Period::Turn => now + ceil(count) * ticks::ROUND,
            Period::Round => end_of(ticks::ROUND),
            Period::Minute => now + decimal::multiply(count, ticks::MINUTE),
            Period::Hour => now + decimal::multiply(count, ticks::HOUR),
            Period::Day => end_of(ticks::DAY),
        };
        self.timers.wait_for(until);
        until
    }

    pub(super) fn is_ahead(&self, moment: f64) -> bool {
        moment > self.memory.get(cell::CLOCK)
    }

    #[inline(always)]
    pub(super) fn advance_clock(&mut self, moment: f64) {
        self.memory.set(cell::CLOCK, max(self.memory.get(cell::CLOCK), moment));
    }

    /// Lapses the timers due by `moment`. If one has a script, gives where it starts; it returns to `pc` for the rest.
    #[inline(always)]
    pub(super) fn lapse(&mut self, moment: f64, pc: Pc) -> Flow<Option<Pc>> {
        if self.timers.next > moment { Ok(None) } else { self.lapse_due(moment, pc) }
    }

    #[inline(never)]
    fn lapse_due(&mut self, moment: f64, pc: Pc) -> Flow<Option<Pc>> {
        while self.timers.next <= moment
            && let Some(timer) = self.timers.take_next()
        {
            self.advance_clock(timer.until);
            match timer.what {
                Timed::Change(change) => {
                    self.log(|_| Happening::Lapse);
                    self.refresh(timer.thing, &self.program.tables.stats[change.stat as usize], change.base)?;
                }
                Timed::Effect(index) => {
                    self.memory.set(timer.at, 0.0);
                    self.log(|machine| machine.effect_changed(timer.thing, index, EffectChange::Expired));
                    let effect = &self.program.tables.effects[index as usize];
                    let owner = match effect.owner {
                        Owner::Part => self.memory.index(timer.thing + part::UNIT),
                        _ => timer.thing,
                    };
                    if effect.expire != ABSENT && (self.memory.is_set(owner + unit::PRESENT) || self.is_voyager(owner))
                    {
                        self.memory.set_index(cell::BEARER, timer.thing);
                        return self.call_for(effect.expire, owner, ABSENT, pc, pc).map(Some);
                    }
                }
            }
        }
        Ok(None)
    }

    /// Gives whether the effect is new to the thing.
    pub(super) fn apply(&mut self, thing: u32, effect: u32, until: f64) -> Flow<bool> {
        if thing == 0 || !self.is_ahead(until) {
            return Ok(false);
        }
        let at = thing + self.program.tables.effects[effect as usize].flag;
        let new = !self.memory.is_set(at);
        if new {
            self.memory.set(at, 1.0);
            self.log(|machine| machine.effect_changed(thing, effect, EffectChange::Applied));
        } else if self.timers.list.iter().any(|timer| timer.at == at && timer.until < until) {
            self.timers.retain(|timer| timer.at != at);
        } else {
            return Ok(false);
        }
        if until.is_finite() {
            self.timers.start(Timer { until, thing, at, what: Timed::Effect(effect) })?;
        }
        Ok(new)
    }

    /// Gives whether the thing bore the effect.
    pub(super) fn remove(&mut self, thing: u32, effect: u32) -> bool {
        let at = thing + self.program.tables.effects[effect as usize].flag;
        let bore = self.memory.is_set(at);
        if bore {
            self.memory.set(at, 0.0);
            self.timers.retain(|timer| timer.at != at);
            self.log(|machine| machine.effect_changed(thing, effect, EffectChange::Removed));
        }
        bore
    }
}
