//! The units of a trial: making them, acting as one, their officers, and their leaving.

use super::Machine;
use super::convoy::Convoy;
use super::nearest::Moves;
use super::roster::Roster;
use super::stop::{Flow, Stop};
use crate::dice;
use crate::program::Image;
use crate::program::exposed::Exposed;
use crate::program::layout::{ABSENT, AUTOMATIC_FAILURE, Addr, cell, from_index, part, unit};
use crate::program::math::truncate;
use crate::program::op::Pc;
use crate::program::tables::StatBlock;

pub const MAX_UNITS: usize = 10_000;
const MAX_CELLS: usize = 1 << 24;

/// What is kept of a unit outside memory.
#[derive(Clone, Copy)]
pub struct Unit {
    pub handle: u32,
    /// The hash from which its random streams are seeded.
    pub key: u64,
    /// `Units::wrecks` as it left with its hull at 0; otherwise 0.
    pub wreck_number: u16,
}

#[derive(Default)]
pub struct Units {
    /// By ordinal. The first is the voyaging ship; in a battle scenario it is `nobody`, who rolls for the set-up.
    pub all: Exposed<Unit>,
    pub roster: Roster,
    /// How many each side has spawned today.
    pub spawned: Vec<(u32, u32)>,
    /// Whether any unit has been spawned today.
    pub has_spawned: bool,
    /// They tell when a unit must look for its nearest enemy again.
    pub moves: Moves,
    /// How many units have left with their hulls at 0.
    pub wrecks: u16,
    pub convoy: Convoy,
}

impl<'p> Machine<'p> {
    #[inline(always)]
    pub(super) fn unit(&self, handle: u32) -> &Unit {
        &self.units.all[self.memory.index(handle + unit::ORDINAL) as usize]
    }

    #[inline(always)]
    pub(super) fn unit_mut(&mut self, handle: u32) -> &mut Unit {
        &mut self.units.all[self.memory.index(handle + unit::ORDINAL) as usize]
    }

    #[inline(always)]
    pub(super) fn stat_block(&self, handle: u32) -> &'p StatBlock {
        &self.program.values.stat_blocks[self.memory.index_field(handle, unit::STAT_BLOCK) as usize]
    }

    #[inline(always)]
    pub(super) fn is_voyager(&self, handle: u32) -> bool {
        self.memory.is_field_set(handle, unit::VOYAGER)
    }

    pub(super) fn has_hull(&self, handle: u32) -> bool {
        self.memory.is_set(self.memory.index(handle + unit::HULL) + part::HP)
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, handle: u32) {
        self.memory.set_index(cell::SHIP, handle);
    }

    #[inline(always)]
    pub(super) fn ship(&self) -> u32 {
        self.memory.index(cell::SHIP)
    }

    #[inline(always)]
    pub(super) fn ledger(&self, handle: u32) -> Addr {
        self.program.memory.ledgers + self.memory.index_field(handle, unit::LEDGER)
    }

    pub(super) fn give_ledger(&mut self, handle: u32, ledger: u32) {
        self.memory.set_index(handle + unit::LEDGER, ledger * self.program.memory.ledger_size);
    }

    pub(super) fn reset_units(&mut self) {
        self.units.all.clear();
        self.units.roster.clear();
        self.units.spawned.clear();
        self.units.convoy.clear();
        (self.units.has_spawned, self.units.moves.count, self.units.wrecks) = (false, 1, 0);
        let handle = self.program.voyage.map_or(0, |voyage| voyage.ship);
        self.register(handle, self.luck.trial_key);
        if handle != 0 {
            self.units.roster.push(handle, 0);
        }
        self.enter(handle);
    }

    fn register(&mut self, handle: u32, key: u64) {
        self.hull_harm.begin(self.units.all.len());
        self.units.all.push(Unit { handle, key, wreck_number: 0 });
        self.luck.reserve(self.units.all.len() * self.program.tables.streams.len());
        self.seed_usual_streams(self.units.all.len() - 1, key);
        #[cfg(feature = "native")]
        self.note_addresses();
    }

    pub(super) fn spawn(&mut self, to: Addr, name: u32, side: u32, pc: Pc) -> Flow<Pc> {
        let tables = &self.program.tables;
        let index = tables.names[name as usize].stat_block;
        let Some(block) = self.program.values.stat_blocks.get(index as usize) else {
            return Err(self.stop_with(Stop::NoStatBlock, from_index(name)));
        };
        let ordinal = self.units.all.len();
        if ordinal > MAX_UNITS || self.memory.cells.len().max(ordinal * tables.streams.len()) > MAX_CELLS {
            return Err(Stop::TooManyUnits);
        }
        let handle = self.memory.add_unit(block);
        let fields = &mut self.memory.cells[handle as usize..][..unit::END as usize];
        for (field, value) in [
            (unit::ORDINAL, ordinal as u32),
            (unit::STAT_BLOCK, index),
            (unit::LEDGER, Image::UNCOUNTED * self.program.memory.ledger_size),
            (unit::STREAMS, (ordinal * tables.streams.len()) as u32),
            (unit::HULL, handle + block.hull),
            (unit::SIDE, side),
        ] {
            fields[field as usize] = from_index(value);
        }
        // Keyed by the day, so that one variant's extra fight leaves the luck of later days alone.
        let slot = self.next_slot(side);
        let place = (truncate(self.memory.get(cell::DAYS)) as u64) << 32 | u64::from(slot);
        let key = dice::key(dice::key(self.luck.trial_key, tables.names[side as usize].key), place);
        self.register(handle, key);
        self.units.roster.push(handle, side);
        self.units.moves.note_any();
        self.memory.set_index(to, handle);
        if side == 0 {
            self.join_convoy(handle);
        }
        if self.battle.is_open() {
            self.reinforce(handle, side)?;
        }
        self.log(|machine| machine.spawned(handle));
        self.call_for(block.equip, handle, ABSENT, pc, pc + 1)
    }

    fn next_slot(&mut self, side: u32) -> u32 {
        self.units.has_spawned = true;
        let spawned = &mut self.units.spawned;
        let at = spawned.iter().position(|&(other, _)| other == side).unwrap_or_else(|| {
            spawned.push((side, 0));
            spawned.len() - 1
        });
        spawned[at].1 += 1;
        spawned[at].1 - 1
    }

    /// Gives whether the unit was there to leave.
    pub(super) fn leave(&mut self, handle: u32, outcome: u32, sails_on: bool, pc: Pc) -> Flow<bool> {
        if self.battle.is_needless_exit(outcome, handle) {
            return Ok(false);
        }
        let voyager = self.is_voyager(handle);
        if voyager && !sails_on {
            return Err(self.end(outcome, pc));
        }
        if !self.memory.is_set(handle + unit::PRESENT) || voyager && !self.memory.is_set(handle + unit::SIDE) {
            return Ok(false);
        }
        self.memory.set(handle + unit::PRESENT, 0.0);
        self.memory.set_index(handle + unit::OUTCOME, self.program.tables.outcomes[outcome as usize]);
        if !self.has_hull(handle) {
            self.units.wrecks = self.units.wrecks.saturating_add(1);
            self.unit_mut(handle).wreck_number = self.units.wrecks;
        }
        if !voyager {
            // The end of the day then looks at who is still in the convoy.
            self.units.has_spawned = true;
            self.count_outcome(self.ledger(handle), outcome, handle, pc);
        }
        let wreck_number = self.unit(handle).wreck_number;
        if let Some(side) = self.units.roster.remove(handle, wreck_number) {
            self.lose_unit(side, outcome);
        }
        self.log(|machine| machine.left(handle, outcome));
        Ok(true)
    }

    /// Removes every unit but the voyaging ship and its convoy, with its timers.
    #[inline(never)]
    pub(super) fn dismiss(&mut self) {
        for member in self.units.roster.iter() {
            self.memory.set(member.handle + unit::PRESENT, 0.0);
        }
        self.units.roster.clear();
        self.units.moves.note_any();
        let spawned_from = (self.program.memory.cells.len() as u32).max(self.units.convoy.cells_end);
        self.timers.retain(|timer| timer.at < spawned_from);
        if let Some(voyage) = self.program.voyage {
            self.memory.set(voyage.ship + unit::PRESENT, 1.0);
            self.memory.set(voyage.ship + unit::SIDE, 0.0);
            self.units.roster.push(voyage.ship, 0);
            self.regroup_convoy();
        }
    }

    /// Ends the trial.
    #[inline(never)]
    pub(super) fn end(&mut self, outcome: u32, pc: Pc) -> Stop {
        if self.over {
            return Stop::AlreadyOver;
        }
        let unit = self.program.voyage.map_or(self.ship(), |voyage| voyage.ship);
        self.count_outcome(self.program.memory.ledger(Image::TRIAL), outcome, unit, pc);
        self.log(|machine| machine.ended(machine.program.tables.outcomes[outcome as usize], false));
        Stop::Over
    }

    pub(super) fn bonus(&self, handle: u32, post: u32, skill: u32) -> f64 {
        let officers = if handle == 0 { &[][..] } else { &self.stat_block(handle).officers };
        match officers.iter().position(|officer| officer.post == post) {
            Some(seat) if self.memory.field(handle, unit::OFF_DUTY).to_bits() >> seat & 1 == 0 => {
                self.memory.get(handle + officers[seat].bonus_in(skill))
            }
            _ => AUTOMATIC_FAILURE,
        }
    }

    pub(super) fn set_on_duty(&mut self, post: u32, on_duty: bool) {
        let ship = self.ship();
        if ship != 0
            && let Some(seat) = self.stat_block(ship).officers.iter().position(|officer| officer.post == post)
        {
            let others = self.memory.field(ship, unit::OFF_DUTY).to_bits() & !(1 << seat);
            self.memory.set(ship + unit::OFF_DUTY, f64::from_bits(others | u64::from(!on_duty) << seat));
            // This round is no sign of a stalemate, even if it has also undone the change.
            self.luck.drew = true;
        }
    }

    pub(super) fn part_named(&self, handle: u32, name: u32) -> u32 {
        if handle == 0 { 0 } else { self.stat_block(handle).part_named(name).map_or(0, |offset| handle + offset) }
    }
}
