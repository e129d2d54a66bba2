//! Lasting and timed changes to vars and fields. A cell holds the value that scripts read, with timed changes applied.
//! The value without them, its base, is kept in those timers.

use super::Machine;
use super::clock::{Timed, Timer};
use super::stop::{Flow, finite};
use crate::program::decimal;
use crate::program::layout::{ABSENT, Addr, ledger, part};
use crate::program::math::{max, min};
use crate::program::op::{How, Pc};
use crate::program::tables::{Role, Stat};

fn bounded(stat: &Stat, value: f64) -> f64 {
    max(stat.min, min(stat.max, value))
}

impl Machine<'_> {
    /// The handle in a cell, or 0 for a var; `None` for `nobody` and `nothing`.
    #[inline(always)]
    fn owner(&self, thing: Addr, stat: u32) -> Flow<Option<u32>> {
        if thing == ABSENT {
            return Ok(Some(0));
        }
        let handle = self.memory.handle_with(thing, self.program.tables.stats[stat as usize].at)?;
        Ok((handle != 0).then_some(handle))
    }

    /// Makes a change. Hit points that are lost with a lower `max_hp` are harm like any other.
    #[inline(always)]
    fn recording_harm(&mut self, thing: u32, stat: &Stat, pc: Pc, change: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let hp_before = (stat.role == Role::MaxHp).then(|| self.memory.field(thing, part::HP));
        change(self)?;
        if let Some(lost) = hp_before.map(|hp| hp - self.memory.field(thing, part::HP)).filter(|&lost| lost > 0.0) {
            self.record_harm(thing, self.cause(pc), lost);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn change(&mut self, thing: Addr, stat: u32, how: How, by: f64, pc: Pc) -> Flow {
        let Some(thing) = self.owner(thing, stat)? else { return Ok(()) };
        let stat = &self.program.tables.stats[stat as usize];
        let at = thing + stat.at;
        let timed_base = if stat.timed { self.base_of(at) } else { None };
        let before = timed_base.unwrap_or(self.memory.get(at));
        let after = match how {
            How::Set => by,
            How::Add => decimal::add(before, by),
            How::Multiply => decimal::multiply(before, by),
        };
        let after = bounded(stat, finite(after)?);
        self.recording_harm(thing, stat, pc, |machine| {
            if timed_base.is_none() {
                machine.store_stat(thing, stat, after);
                return Ok(());
            }
            machine.timers.on(at).for_each(|change| change.base = after);
            machine.refresh(thing, stat, after)
        })?;
        if stat.role != Role::Plain && after != before {
            self.count_change(thing, stat.role, decimal::subtract(after, before), pc);
        }
        Ok(())
    }

    pub(super) fn change_until(&mut self, thing: Addr, index: u32, how: How, by: f64, until: f64, pc: Pc) -> Flow {
        let Some(thing) = self.owner(thing, index)?.filter(|_| self.is_ahead(until)) else { return Ok(()) };
        let stat = &self.program.tables.stats[index as usize];
        let at = thing + stat.at;
        let base = self.base_of(at).unwrap_or(self.memory.get(at));
        let (sum, factor) = if how == How::Multiply { (0.0, by) } else { (by, 1.0) };
        let cause = if stat.role == Role::Pace { self.cause(pc) } else { ABSENT };
        self.timers.start(Timer {
            until,
            thing,
            at,
            what: Timed::Change(TimedChange { stat: index, base, sum, factor, cause }),
        })?;
        self.recording_harm(thing, stat, pc, |machine| machine.refresh(thing, stat, base))
    }

    fn base_of(&mut self, at: Addr) -> Option<f64> {
        self.timers.on(at).next().map(|change| change.base)
    }

    /// Works out the value that scripts read, from its base and its timed changes.
    pub(super) fn refresh(&mut self, thing: u32, stat: &Stat, base: f64) -> Flow {
        let timers = self.timers.on(thing + stat.at);
        let (sum, factor) = timers.fold((base, 1.0), |(sum, factor), change| {
            // A change is a sum or else a factor.
            match change.factor {
                1.0 => (decimal::add(sum, change.sum), factor),
                other => (sum, decimal::multiply(factor, other)),
            }
        });
        self.store_stat(thing, stat, bounded(stat, finite(decimal::multiply(sum, factor))?));
        Ok(())
    }

    #[inline(always)]
    fn store_stat(&mut self, thing: u32, stat: &Stat, value: f64) {
        self.memory.set(thing + stat.at, value);
        match stat.role {
            Role::MaxHp => {
                self.memory.set(thing + part::HP, min(self.memory.field(thing, part::HP), value));
                self.update_damaged(self.memory.index(thing + part::UNIT));
            }
            Role::Position => self.units.moves.note(thing),
            _ => {}
        }
    }

    fn count_change(&mut self, thing: u32, role: Role, gain: f64, pc: Pc) {
        match role {
            Role::Crew if gain < 0.0 => self.count_loss(self.ledger(thing) + ledger::CREW_LOST, self.cause(pc), -gain),
            Role::Pace if self.is_voyager(thing) => self.voyage.pace_cause = self.cause(pc),
            Role::Miles => self.count_lost_miles(self.cause(pc), -gain),
            _ => {}
        }
    }
}

#[derive(Clone, Copy)]
pub struct TimedChange {
    pub stat: u32,
    pub base: f64,
    pub sum: f64,
    pub factor: f64,
    /// Known only for pace, to say what cost the days.
    pub cause: u32,
}
