//! Stepping through parts, units, random picks and a table's rows.

use std::cmp::Ordering;

use super::Machine;
use super::journal::Happening;
use super::luck::face;
use super::stop::{Flow, Stop};
use super::units::Units;
use crate::program::layout::{Addr, part, unit};
use crate::program::math::truncate;
use crate::program::op::{PartList, Pc, UnitList};

/// Each gives the next unit of a list, and the cursor that follows it.
impl Units {
    /// A loop over `units` still reaches a unit that was wrecked after it began, so that those listed first gain nothing.
    /// The cursor's high half keeps the count of wrecks at that time.
    #[inline(always)]
    pub fn any_after(&self, cursor: u32) -> Option<(u32, u32)> {
        let mut cursor = if cursor == 0 { u32::from(self.wrecks) << 16 } else { cursor };
        loop {
            let member = self.roster.get(usize::from(cursor as u16))?;
            cursor += 1;
            if member.present || u32::from(member.wreck_number) > cursor >> 16 {
                return Some((member.handle, cursor));
            }
        }
    }

    #[inline(always)]
    pub fn other_after(&self, mut cursor: u32, ship: u32, is_wanted_side: impl Fn(u32) -> bool) -> Option<(u32, u32)> {
        loop {
            let member = self.roster.get(cursor as usize)?;
            cursor += 1;
            if member.present && member.handle != ship && is_wanted_side(member.side) {
                return Some((member.handle, cursor));
            }
        }
    }
}

impl Machine<'_> {
    /// Leaves `item` one part short of the first.
    #[inline(always)]
    pub(super) fn start_parts(&mut self, item: Addr, end: Addr, owner: u32, list: PartList) {
        let size = self.program.memory.part_size;
        let (first, last) = if owner == 0 { (size, 0) } else { self.stat_block(owner).span(list) };
        self.memory.set_index(item, owner + first - size);
        self.memory.set_index(end, owner + last);
    }

    #[inline(always)]
    pub(super) fn next_part(&mut self, item: Addr, end: Addr, weapons_only: bool) -> Flow<bool> {
        let (mut next, end) = (self.memory.index(item), self.memory.index(end));
        loop {
            next += self.program.memory.part_size;
            if next >= end {
                return Ok(false);
            }
            if !weapons_only || self.memory.is_set(next + part::WEAPON) {
                self.memory.set_index(item, next);
                return self.stack.step().map(|()| true);
            }
        }
    }

    #[inline(always)]
    pub(super) fn next_unit(&mut self, item: Addr, cursor: Addr, list: UnitList) -> Flow<bool> {
        let Some((handle, next)) = self.unit_after(self.memory.index(cursor), list) else { return Ok(false) };
        self.memory.set_index(item, handle);
        self.memory.set_index(cursor, next);
        self.stack.step().map(|()| true)
    }

    /// The next unit of a list, and the cursor that follows it.
    #[inline(always)]
    pub(super) fn unit_after(&self, cursor: u32, list: UnitList) -> Option<(u32, u32)> {
        match list {
            UnitList::All => self.units.any_after(cursor),
            UnitList::Enemies if self.battle.side_count() > 2 => self.enemy_after(cursor),
            _ => {
                let side = self.memory.index(self.ship() + unit::SIDE);
                self.units.other_after(cursor, self.ship(), |theirs| (theirs == side) == (list == UnitList::Allies))
            }
        }
    }

    /// With three sides or more, `enemies` starts at the side after `ship`'s own, and wraps round. Otherwise every tie
    /// between targets would fall on the side that is listed first.
    #[inline(never)]
    fn enemy_after(&self, mut cursor: u32) -> Option<(u32, u32)> {
        const WRAPPED: u32 = 1 << 31;
        let own = self.battle.position_of(self.memory.index(self.ship() + unit::SIDE));
        loop {
            let wanted = if cursor < WRAPPED { Ordering::Greater } else { Ordering::Less };
            match self.units.roster.get((cursor % WRAPPED) as usize) {
                Some(member) if member.present && self.battle.position_of(member.side).cmp(&own) == wanted => {
                    return Some((member.handle, cursor + 1));
                }
                Some(_) => cursor += 1,
                None if cursor < WRAPPED => cursor = WRAPPED,
                None => return None,
            }
        }
    }

    pub(super) fn next_pick(&mut self, item: Addr, start: Addr, end: Addr, left: Addr, stream: u32) -> Flow<bool> {
        let (first, last) = (self.memory.index(start), self.memory.index(end));
        if first >= last || self.memory.get(left) < 1.0 {
            return Ok(false);
        }
        let picked = (first + face(self.draw(stream), last - first).0 - 1) as usize;
        self.memory.set_index(item, self.pile.room[picked]);
        self.pile.room[picked] = self.pile.room[last as usize - 1];
        self.memory.set_index(end, last - 1);
        self.memory.add(left, -1.0);
        self.stack.step().map(|()| true)
    }

    #[inline(always)]
    pub(super) fn row(&mut self, rolled: f64, table: u32) -> Flow<Pc> {
        let table = &self.tables.tables[table as usize];
        let whole = truncate(rolled);
        let row = match table.dense.get(whole.wrapping_sub(table.first) as usize) {
            Some(row) if whole as f64 == rolled => row,
            _ => match table.rows.iter().find(|row| row.low <= rolled && rolled <= row.high) {
                Some(row) => row,
                None => return Err(self.stop_with(Stop::NoRow, rolled)),
            },
        };
        self.counts.count(row.event);
        self.log(|_| Happening::Row { event: row.event as usize, rolled });
        self.memory.set(table.to, row.value);
        Ok(row.go)
    }

    /// Counts one of a group check's rolls.
    #[inline(always)]
    pub(super) fn count_pass(&mut self, passes: Addr, total: f64, dc: f64) {
        self.memory.add(passes, f64::from(u8::from(total >= dc)));
        self.log(|_| Happening::Tested { total, dc });
    }

    #[inline(always)]
    pub(super) fn count(&mut self, event: u32) {
        self.counts.count(event);
        if self.recorder.keeps_journal {
            self.log_count(event);
        }
        self.stack.steps_left -= self.listing().steps.get(event as usize).map_or(0, |&steps| i64::from(steps));
    }

    #[cold]
    fn log_count(&mut self, event: u32) {
        match (event as usize).checked_sub(self.program.outline.events.len()) {
            Some(group) => self.program.tables.groups[group].iter().for_each(|&member| self.log_count(member)),
            None => self.log(|machine| machine.counted(event)),
        }
    }
}
