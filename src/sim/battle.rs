//! The battle: starting places, the order of turns, rounds, and its end.

use super::Machine;
use super::journal::Happening;
use super::plane::StartingPlace;
use super::roster::Member;
use super::stalemate::QuietRound;
use super::stop::{Flow, Stop};
use crate::program::Image;
use crate::program::exposed::Exposed;
use crate::program::layout::{ABSENT, cell, from_index, ledger, outcome, part, ticks, unit};
use crate::program::math::ceil;
use crate::program::op::Pc;
use crate::program::tables::Battle;

/// The steps, for each unit, that a script may still take once its battle is decided. A loop that waits for the battle to
/// end is then cut short, and is no error.
const STEPS_ONCE_DECIDED: i64 = 10_000;

/// The steps that a turn adds to a trial's allowance: so many, and so many more for each unit.
pub const STEPS_FOR_A_TURN: [i64; 2] = [200, 20];

/// No wreck comes after so many.
pub const NO_EVENT: u16 = u16::MAX;

/// Native code takes the first to be 0.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Phase {
    #[default]
    NoBattle,
    Open,
    /// Over, but `battle_end` is still to be raised.
    Closing,
}

/// A place in the order of turns.
pub struct Seat {
    initiative: f64,
    tie_breaker: u64,
    /// It has been checked, and is not `nobody`.
    pub unit: u32,
}

#[derive(Default)]
pub struct BattleState {
    pub phase: Phase,
    /// Which of the program's battles it is.
    index: u32,
    /// Where to go when it is over, and the heights of the call stack and of the pile when it began.
    exit: (Pc, usize, usize),
    /// Who was `ship` when it began.
    previous_ship: u32,
    /// Who is `ship` for the events of the whole battle: the voyaging ship, or the first unit.
    pub host: u32,
    /// Each side's name, and how many of its units are present.
    units_left: Vec<(u32, u32)>,
    /// Whether at most one side is left. The battle ends when the tactic or event that brought that about does.
    pub is_decided: bool,
    /// The steps that the trial gets back when it does.
    steps_withheld: i64,
    /// The unit whose turn it is, or 0; and how the last unit to leave left.
    pub acting: u32,
    last_outcome: u32,
    /// During an event of the whole battle, `Units::wrecks` as it began; otherwise `NO_EVENT`.
    pub wrecks_before_event: u16,
    starting_places: Vec<StartingPlace>,
    pub order: Exposed<Seat>,
    pub next_seat: usize,
    pub round_start: f64,
    pub max_rounds: f64,
    /// Whether the battle is the whole trial, so that each side has a ledger.
    scored: bool,
    /// Whether the opening muster is over.
    pub mustered: bool,
    pub quiet_round: QuietRound,
}

impl BattleState {
    pub fn clear(&mut self) {
        self.phase = Phase::NoBattle;
        (self.host, self.wrecks_before_event) = (0, NO_EVENT);
        self.units_left.clear();
        (self.is_decided, self.steps_withheld, self.acting) = (false, 0, 0);
    }

    pub fn is_open(&self) -> bool {
        self.phase == Phase::Open
    }

    pub fn is_decided(&self) -> bool {
        self.is_decided
    }

    /// A unit that has won in its own turn does not go on to flee or yield, unless its last foe did the same.
    pub fn is_needless_exit(&self, outcome: u32, unit: u32) -> bool {
        self.is_decided
            && unit == self.acting
            && [outcome::ESCAPED, outcome::SURRENDERED].contains(&outcome)
            && outcome != self.last_outcome
    }

    /// The unit at a place in the order of turns, counting from 1; or 0.
    pub fn seated(&self, place: usize) -> u32 {
        self.order.get(place.wrapping_sub(1)).map_or(0, |seat| seat.unit)
    }

    pub fn side_count(&self) -> usize {
        self.units_left.len()
    }

    /// Where a side is listed.
    pub fn position_of(&self, side: u32) -> Option<usize> {
        self.units_left.iter().position(|&(name, _)| name == side)
    }

    fn sides_left(&self) -> impl Iterator<Item = u32> {
        self.units_left.iter().filter(|(_, units)| *units > 0).map(|&(side, _)| side)
    }
}

impl<'p> Machine<'p> {
    /// When this round began; outside a battle, now.
    #[inline(always)]
    pub(super) fn round_start(&self) -> f64 {
        if self.battle.phase == Phase::NoBattle { self.memory.get(cell::CLOCK) } else { self.battle.round_start }
    }

    fn battle_spec(&self) -> &'p Battle {
        &self.program.values.battles[self.battle.index as usize]
    }

    pub(super) fn begin_battle(&mut self, index: u32, distance: f64, spacing: f64, exit: Pc) -> Flow {
        if self.battle.phase != Phase::NoBattle {
            return Err(Stop::BattleInBattle);
        }
        let battle = &self.program.values.battles[index as usize];
        let state = &mut self.battle;
        (state.phase, state.index, state.scored) = (Phase::Open, index, battle.scored);
        (state.exit, state.previous_ship) =
            ((exit, self.stack.height(), self.pile.height), self.memory.index(cell::SHIP));
        state.max_rounds = f64::from(battle.max_rounds);
        state.units_left.clear();
        state.units_left.extend(battle.sides.iter().map(|&side| (side, 0)));
        state.order.clear();
        state.mustered = false;
        state.quiet_round.clear();

        let voyager = self.program.voyage.map_or(0, |voyage| voyage.ship);
        self.units.roster.edit(|members| members.retain(|member| member.present && member.handle != voyager));
        self.deploy_convoy(battle.voyager.map(|side| battle.sides[side]));
        if let Some(side) = battle.voyager {
            self.units.roster.edit(|members| members.insert(0, Member::new(voyager, battle.sides[side])));
            self.memory.set_index(voyager + unit::SIDE, battle.sides[side]);
            self.memory.set(voyager + unit::OUTCOME, 0.0);
        }
        let place = |member: &Member| battle.sides.iter().position(|&side| side == member.side);
        if !self.units.roster.is_sorted_by_key(place) {
            self.units.roster.edit(|members| members.sort_by_key(place));
        }
        for at in 0..self.units.roster.len() {
            let member = self.units.roster[at];
            self.add_to_side(member.handle, member.side)?;
        }
        self.count_sides();
        self.place_units(distance, spacing);
        let first = self.units.roster.first().map_or(self.ship(), |member| member.handle);
        self.battle.host = if battle.voyager.is_some() { voyager } else { first };

        self.battle.round_start = ceil(self.memory.get(cell::CLOCK) / ticks::ROUND) * ticks::ROUND;
        self.advance_clock(self.battle.round_start);
        self.memory.set(cell::ROUNDS, 0.0);
        self.memory.set(cell::IN_BATTLE, 1.0);
        self.memory.set(cell::WINNER, 0.0);
        self.log(|machine| machine.battle_begun(distance));
        Ok(())
    }

    fn add_to_side(&mut self, handle: u32, side: u32) -> Flow {
        let Some(at) = self.battle.position_of(side) else {
            return Err(self.stop_with(Stop::NoSide, from_index(side)));
        };
        self.battle.units_left[at].1 += 1;
        if self.battle.scored {
            self.give_ledger(handle, Image::FIRST_SIDE + at as u32);
        }
        Ok(())
    }

    fn place_units(&mut self, distance: f64, spacing: f64) {
        let (sides, mut at) = (self.battle.units_left.len(), 0);
        if self.battle.starting_places.len() != sides {
            self.battle.starting_places = (0..sides).map(|side| StartingPlace::of_side(side, sides)).collect();
        }
        for side in 0..sides {
            let units = self.battle.units_left[side].1;
            for slot in 0..units {
                let aside = (f64::from(slot) - f64::from(units - 1) / 2.0) * spacing;
                self.place_unit(self.units.roster[at].handle, self.battle.starting_places[side], distance, aside);
                at += 1;
            }
        }
        self.units.moves.note_any();
    }

    /// A unit spawned into a battle appears beside whoever summoned it, and acts last.
    pub(super) fn reinforce(&mut self, handle: u32, side: u32) -> Flow {
        for field in [unit::X, unit::Y, unit::HEADING] {
            self.memory.set(handle + field, self.memory.get(self.ship() + field));
        }
        if self.memory.is_set(cell::ROUNDS) {
            self.battle.order.push(Seat { initiative: f64::MIN, tie_breaker: 0, unit: handle });
        }
        self.add_to_side(handle, side)?;
        self.count_sides();
        Ok(())
    }

    pub(super) fn lose_unit(&mut self, side: u32, outcome: u32) {
        self.battle.last_outcome = outcome;
        if let Some(at) = self.battle.position_of(side) {
            let units = &mut self.battle.units_left[at].1;
            *units = units.saturating_sub(1);
            self.count_sides();
        }
    }

    fn count_sides(&mut self) {
        let is_decided = self.battle.is_open() && self.battle.sides_left().nth(1).is_none();
        if is_decided != std::mem::replace(&mut self.battle.is_decided, is_decided) && !self.stack.is_overdrawn() {
            let allowed = STEPS_ONCE_DECIDED * (self.units.roster.len() as i64 + 1) - self.stack.reserve;
            let spare = self.stack.steps_left - allowed;
            let withheld = if is_decided { spare.max(0) } else { 0 };
            self.stack.steps_left += std::mem::replace(&mut self.battle.steps_withheld, withheld) - withheld;
        }
    }

    pub(super) fn join(&mut self, handle: u32, pc: Pc) -> Flow<Pc> {
        // The opening muster reaches those who are spawned during it.
        let muster = if self.battle.is_open() && self.battle.mustered { self.battle_spec().muster } else { ABSENT };
        self.call_for(muster, handle, ABSENT, pc, pc + 1)
    }

    #[inline(always)]
    pub(super) fn enter_host(&mut self) {
        let host = match self.program.voyage {
            Some(voyage) if self.over => voyage.ship,
            _ => self.battle.host,
        };
        (self.battle.mustered, self.battle.wrecks_before_event) = (true, self.units.wrecks);
        self.enter(host);
        self.memory.set(cell::BLAME, 0.0);
    }

    /// Such a unit's weapons still fire, since all that happens in one event of the whole battle happens at once.
    pub(super) fn was_wrecked_in_this_event(&self, unit: u32) -> bool {
        self.unit(unit).wreck_number > self.battle.wrecks_before_event
    }

    pub(super) fn seat(&mut self, initiative: f64, stream: u32) -> Flow {
        let unit @ 1.. = self.memory.unit(cell::SHIP)? else { return Err(Stop::BadHandle) };
        let tie_breaker = self.draw(stream);
        self.battle.order.push(Seat { initiative: initiative + 0.0, tie_breaker, unit });
        Ok(())
    }

    pub(super) fn first_round(&mut self) {
        self.battle
            .order
            .sort_unstable_by(|a, b| b.initiative.total_cmp(&a.initiative).then(b.tie_breaker.cmp(&a.tie_breaker)));
        self.begin_round();
    }

    #[inline(always)]
    fn begin_round(&mut self) {
        if self.battle.scored {
            self.record_step();
        }
        self.battle.next_seat = 0;
        self.luck.drew = false;
        self.memory.add(cell::ROUNDS, 1.0);
        self.log(|machine| Happening::Round(machine.memory.get(cell::ROUNDS) as u32));
    }

    #[inline(always)]
    pub(super) fn next_turn(&mut self, round_over: Pc, pc: Pc) -> Flow<Pc> {
        (self.battle.acting, self.battle.wrecks_before_event) = (0, NO_EVENT);
        if self.battle.is_decided {
            return self.finish_moment(pc);
        }
        while let Some(&Seat { unit: handle, .. }) = self.battle.order.get(self.battle.next_seat) {
            let moment = self.battle.round_start + (self.battle.next_seat as u32 + 1) as f64;
            if let Some(script) = self.lapse(moment, pc)? {
                return Ok(script);
            }
            self.memory.set(cell::CLOCK, moment);
            self.battle.next_seat += 1;
            if self.memory.is_set(handle + unit::PRESENT) {
                self.battle.acting = handle;
                self.enter(handle);
                self.stack.add_steps(STEPS_FOR_A_TURN[0] + STEPS_FOR_A_TURN[1] * self.battle.order.len() as i64);
                self.log(|machine| machine.turn_begun(handle));
                return Ok(pc + 1);
            }
        }
        Ok(round_over)
    }

    #[inline(always)]
    pub(super) fn end_round(&mut self, next_round: Pc, pc: Pc) -> Flow<Pc> {
        self.battle.wrecks_before_event = NO_EVENT;
        if self.battle.is_decided {
            return self.finish_moment(pc);
        }
        let round_end = self.battle.round_start + ticks::ROUND;
        if let Some(script) = self.lapse(round_end, pc)? {
            return Ok(script);
        }
        let stuck = !self.luck.drew && self.is_stuck();
        self.battle.round_start = round_end;
        self.advance_clock(self.battle.round_start);
        if stuck || self.memory.get(cell::ROUNDS) >= self.battle.max_rounds {
            return Ok(self.stalemate(pc));
        }
        self.begin_round();
        Ok(next_round)
    }

    /// Ends a decided battle, once the other timers of this moment have lapsed too.
    #[inline(never)]
    fn finish_moment(&mut self, pc: Pc) -> Flow<Pc> {
        Ok(self.lapse(self.memory.get(cell::CLOCK), pc)?.unwrap_or_else(|| self.decide(pc)))
    }

    pub(super) fn decide(&mut self, pc: Pc) -> Pc {
        if !self.battle.is_decided {
            return pc + 1;
        }
        let winner = self.battle.sides_left().next();
        self.close_battle(winner.unwrap_or(0), pc)
    }

    #[inline(never)]
    pub(super) fn stalemate(&mut self, pc: Pc) -> Pc {
        if !self.battle.is_open() || self.battle.is_decided {
            return self.decide(pc);
        }
        let skipped = self.battle.max_rounds - self.memory.get(cell::ROUNDS);
        if skipped > 0.0 {
            self.log(|_| Happening::Stalemate);
        }
        self.memory.add(cell::CLOCK, skipped * ticks::ROUND);
        self.memory.set(cell::ROUNDS, self.battle.max_rounds);
        self.close_battle(0, pc)
    }

    fn close_battle(&mut self, winner: u32, pc: Pc) -> Pc {
        self.battle.phase = Phase::Closing;
        self.count_sides();
        self.memory.set_index(cell::WINNER, winner);
        self.count_what_is_owed(pc, self.battle.exit.1);
        self.unwind(self.battle.exit.1);
        self.pile.truncate(self.battle.exit.2);
        self.deferred.clear();
        self.battle.exit.0
    }

    pub(super) fn end_battle(&mut self, pc: Pc) -> Flow {
        let winner = self.memory.index(cell::WINNER);
        if self.battle.scored {
            let Some(side) = self.battle_spec().sides.iter().position(|&side| side == winner) else {
                return Err(self.end(outcome::DRAW, pc));
            };
            self.memory.set(self.program.memory.ledger(Image::FIRST_SIDE + side as u32) + ledger::WINS, 1.0);
            self.log(|machine| machine.ended(winner, true));
            return Err(Stop::Over);
        }
        self.log(|machine| machine.battle_ended(winner));
        self.battle.clear();
        self.memory.set(cell::IN_BATTLE, 0.0);
        self.advance_clock(ceil(self.memory.get(cell::CLOCK) / ticks::ROUND) * ticks::ROUND);
        self.dismiss();
        self.enter(self.battle.previous_ship);
        Ok(())
    }

    /// Adds up each side's hulls as the trial ends.
    pub(super) fn close_ledgers(&mut self) {
        if self.program.voyage.is_none() {
            for unit in &self.units.all[1..] {
                let hull = self.memory.index(unit.handle + unit::HULL);
                self.memory.add(self.ledger(unit.handle) + ledger::HULL, self.memory.field(hull, part::HP));
            }
        }
    }
}
