//! What each instruction does. Each is a function of its own, which the interpreter and native code both call.

use super::Machine;
use super::harm::IncomingDamage;
use super::journal::Edge;
use super::stop::{Flow, Stop, finite};
use crate::program::decimal;
use crate::program::layout::{ABSENT, cell, from_index, part, to_index};
use crate::program::math::{max, min};
use crate::program::op::{Op, Pc};
use crate::program::tables::Owner;
use crate::program::trace::UNKNOWN_CAUSE;

/// Executes the instruction at a `Pc`, and gives the next `Pc`, or `STOPPED`.
pub type Handler = extern "C" fn(&mut Machine, &Op, Pc) -> Pc;

/// The machine's `stopped` then says why.
pub const STOPPED: Pc = Pc::MAX;

macro_rules! instructions {
    ($m:ident, $pc:ident; $($name:ident { $($field:ident),* } => $body:expr,)*) => {
        #[inline(always)]
        pub fn handler(op: &Op) -> Handler {
            match op {
                $(Op::$name { .. } => {
                    #[inline(always)]
                    #[allow(unreachable_code, unused_variables, reason = "not every instruction needs them")]
                    fn execute($m: &mut Machine, op: &Op, $pc: Pc) -> Flow<Pc> {
                        let Op::$name { $($field),* } = *op else { unreachable!() };
                        $body;
                        Ok($pc + 1)
                    }
                    #[expect(non_snake_case, reason = "a profile then names the instruction")]
                    extern "C" fn $name(machine: &mut Machine, op: &Op, pc: Pc) -> Pc {
                        let next = machine.catching(|machine| execute(machine, op, pc));
                        next.unwrap_or(Err(Stop::Panic)).unwrap_or_else(|stop| machine.stop(stop, pc))
                    }
                    $name
                })*
            }
        }
    };
}

/// Works out a value, and then puts it in a cell.
macro_rules! put {
    ($m:ident[$to:expr] = $value:expr) => {{
        let value = $value;
        $m.memory.put($to, value)
    }};
}

macro_rules! jump_if {
    ($test:expr, $go:expr) => {
        if $test {
            return Ok($go);
        }
    };
}

impl Machine<'_> {
    #[inline(always)]
    fn get(&self, at: u32) -> f64 {
        self.memory.get(at)
    }

    #[inline(always)]
    fn index(&self, at: u32) -> u32 {
        self.memory.index(at)
    }

    #[inline(always)]
    fn is_set(&self, at: u32) -> bool {
        self.memory.is_set(at)
    }

    #[inline(always)]
    fn bearer(&self, at: u32, effect: u32) -> Flow<u32> {
        let is_part = self.program.tables.effects[effect as usize].owner == Owner::Part;
        if is_part { self.memory.part(at) } else { self.memory.unit(at) }
    }
}

instructions! { m, pc;
    Copy { to, from } => put!(m[to] = m.get(from)),
    Add { to, a, b } => put!(m[to] = finite(decimal::add(m.get(a), m.get(b)))?),
    Subtract { to, a, b } => put!(m[to] = finite(decimal::subtract(m.get(a), m.get(b)))?),
    Multiply { to, a, b } => put!(m[to] = finite(decimal::multiply(m.get(a), m.get(b)))?),
    Divide { to, a, b } => put!(m[to] = finite(decimal::divide(m.get(a), m.get(b)))?),
    Min { to, a, b } => put!(m[to] = min(m.get(a), m.get(b))),
    Max { to, a, b } => put!(m[to] = max(m.get(a), m.get(b))),
    Math { math, to, a, b } => {
        let (a, b) = (m.get(a), m.get(b));
        put!(m[to] = finite(m.angles.math(math, a, b))?)
    },
    Compare { test, to, a, b } => put!(m[to] = test.of(m.get(a), m.get(b))),

    Jump { go } => return Ok(go),
    JumpLess { a, b, go } => jump_if!(m.get(a) < m.get(b), go),
    JumpAtMost { a, b, go } => jump_if!(m.get(a) <= m.get(b), go),
    JumpEqual { a, b, go } => jump_if!(m.get(a) == m.get(b), go),
    JumpUnequal { a, b, go } => jump_if!(m.get(a) != m.get(b), go),
    JumpField { thing, field, set, go } => jump_if!(m.is_set(m.memory.handle_with(thing, field)? + field) == set, go),
    Loop { go } => return m.stack.step().map(|()| go),
    Repeat { left, go } => if m.get(left) >= 1.0 {
        m.memory.add(left, -1.0);
        return m.stack.step().map(|()| go);
    },
    Call { call } => return m.call(call, pc),
    Return { value } => return Ok(m.return_from_call(m.get(value))),
    Enter { unit } => m.enter(m.memory.unit(unit)?),
    Count { event } => m.count(event),
    Row { rolled, table } => return m.row(m.get(rolled), table),
    Pass { passes, roll, dc } => m.count_pass(passes, m.get(roll), m.get(dc)),
    End { outcome } => return Err(m.end(outcome, pc)),
    Halt {} => return Err(Stop::Over),
    Note { note } => m.log(|machine| machine.noted(note)),

    Die { to, sides, plus, stream } => put!(m[to] = m.roll_die(sides, plus, stream, pc)),
    Roll { to, dice, plus, stream } => put!(m[to] = m.roll(dice, plus, stream, pc)),
    RollMany { to, count, dice, stream } => put!(m[to] = m.roll_many(m.get(count), dice, stream, pc)?),
    RollAny { to, count, sides, dice, stream, as_pool } => put!(m[to] = m.roll_any([m.get(count), m.get(sides)], dice, stream, as_pool, pc)?),
    PickPlace { to, list, weighted, stream } => put!(m[to] = m.pick_place(m.get(list), weighted, stream)?),
    RollWithEdge { to, dice, stream, advantage, disadvantage, result, plus } => {
        let edge = Edge::of(m.is_set(advantage), m.is_set(disadvantage));
        put!(m[to] = finite(m.roll_with_edge(dice, stream, edge, m.get(result), m.get(plus), pc))?)
    },
    JumpRoll { bits, reaches, dice, plus, stream, go } => jump_if!(m.roll_reaches(bits, dice, plus, stream, pc) == reaches, go),
    DiePass { passes, sides, plus, dc, stream } => {
        let total = m.roll_die(sides, plus, stream, pc);
        m.count_pass(passes, total, m.get(dc))
    },
    Chance { to, odds, stream } => put!(m[to] = m.chance(m.get(odds), stream, pc)),

    Load { to, thing, field } => put!(m[to] = m.get(m.memory.handle_with(thing, field)? + field)),
    Store { thing, field, from } => if m.memory.handle_with(thing, field)? != 0 { put!(m[m.index(thing) + field] = m.get(from)) },
    Change { thing, stat, how, by } => m.change(thing, stat, how, m.get(by), pc)?,
    ChangeUntil { thing, stat, how, by, until } => m.change_until(thing, stat, how, m.get(by), m.get(until), pc)?,
    Deadline { to, count, period } => put!(m[to] = finite(m.deadline(m.get(count), period))?),
    Apply { thing, effect, until, go } => {
        let until = if until == ABSENT { f64::INFINITY } else { m.get(until) };
        jump_if!(!m.apply(m.bearer(thing, effect)?, effect, until)?, go)
    },
    Remove { thing, effect, go } => jump_if!(!m.remove(m.bearer(thing, effect)?, effect), go),

    Parts { item, end, unit, list } => m.start_parts(item, end, m.memory.unit(unit)?, list),
    NextPart { item, end, go } => jump_if!(m.next_part(item, end, false)?, go),
    NextWeapon { item, end, go } => jump_if!(m.next_part(item, end, true)?, go),
    NextUnit { item, cursor, list, go } => jump_if!(m.next_unit(item, cursor, list)?, go),
    PileHeight { to } => put!(m[to] = m.pile.height as u32),
    Pile { item } => m.pile.push(m.index(item)),
    NextPick { item, start, end, left, stream, go } => jump_if!(m.next_pick(item, start, end, left, stream)?, go),
    ClearPile { start } => m.pile.truncate(m.index(start) as usize),
    List { function, to, a, b, c } => put!(m[to] = m.lists.apply(function, [m.get(a), m.get(b), m.get(c)])?),
    NearestEnemy { to } => put!(m[to] = m.nearest_enemy()),
    PartNamed { to, unit, name } => put!(m[to] = m.part_named(m.memory.unit(unit)?, m.index(name))),
    PartAt { to, unit, by } => put!(m[to] = m.memory.part_at(unit, by)?),

    Bonus { to, unit, post, skill } => put!(m[to] = m.bonus(m.memory.unit(unit)?, m.index(post), m.index(skill))),
    SetOnDuty { post, on_duty } => m.set_on_duty(m.index(post), on_duty),

    Damage { to, part, amount, kind, magical, threshold } => {
        let part = m.memory.part(part)?;
        let threshold = m.get(if threshold == ABSENT { part + part::THRESHOLD } else { threshold });
        let damage = IncomingDamage { amount: m.get(amount), kind: m.index(kind), magical: m.is_set(magical), threshold };
        match m.usual_damage(part, damage, m.get(cell::BLAME).to_bits(), pc) {
            Some(taken) => put!(m[to] = taken),
            None => return m.damage(to, part, damage, pc),
        }
    },
    Heal { to, part, amount } => put!(m[to] = m.heal(m.memory.part(part)?, m.get(amount))),
    Dealer { to } => put!(m[to] = m.dealer()),
    Ready { to, weapon } => put!(m[to] = m.is_ready(m.memory.part(weapon)?)),
    CanAttack { to, weapon, unit } => put!(m[to] = m.range_to(m.memory.part(weapon)?, m.memory.unit(unit)?).is_some()),
    Aim { far, weapon, part, go } => match m.aim(m.memory.part(weapon)?, m.memory.part(part)?) {
        Some(is_far) => put!(m[far] = is_far),
        None => return Ok(go),
    },
    Expend { far, weapon, unit } => {
        let weapon = m.memory.part(weapon)?;
        let distance = m.distance(m.memory.index_field(weapon, part::UNIT), m.memory.unit(unit)?);
        put!(m[far] = m.expend(weapon, distance))
    },
    Shoot { shot, stream, go } => jump_if!(!m.shoot(shot, stream), go),
    DamageDice { to, weapon, critical, stream } => put!(m[to] = m.roll_damage_dice(m.memory.part(weapon)?, m.is_set(critical), stream)),
    ScriptedDamage { to, weapon, critical } => return m.scripted_damage(to, m.memory.part(weapon)?, m.is_set(critical), pc),
    Attack { to, weapon, part, stream } => return m.attack(to, m.memory.part(weapon)?, m.memory.part(part)?, stream, pc),
    Volley { to, part, stream } => return m.volley(to, m.memory.part(part)?, stream, pc),

    Distance { to, a, b } => put!(m[to] = finite(m.distance(m.memory.unit(a)?, m.memory.unit(b)?))?),
    Bearing { to, a, b } => put!(m[to] = finite(m.bearing(m.memory.unit(a)?, m.memory.unit(b)?))?),
    ShipAhead { to, feet, clearance } => put!(m[to] = m.ship_ahead(m.get(feet), m.get(clearance))),
    Move { feet } => m.advance(m.get(feet))?,
    Turn { degrees } => m.turn(m.get(degrees))?,

    Spawn { to, stat_block, side } => return m.spawn(to, m.index(stat_block), m.index(side), pc),
    Join { unit } => return m.join(m.memory.unit(unit)?, pc),
    Leave { unit, outcome, sails_on, go } => jump_if!(!m.leave(m.memory.unit(unit)?, outcome, sails_on, pc)?, go),

    SetSail {} => m.set_sail(),
    SailDay {} => m.sail_day()?,
    NextHour { hourly, go } => return m.next_hour(m.is_set(hourly), go, pc),
    SailHour { go } => return m.sail_hour().map(|()| go),
    EndDay { go } => return m.end_day(go, pc),

    BeginBattle { battle, distance, spacing, go } => m.begin_battle(battle, m.get(distance), m.get(spacing), go)?,
    EnterHost {} => m.enter_host(),
    Seat { initiative, stream } => m.seat(m.get(initiative), stream)?,
    FirstRound {} => m.first_round(),
    NextTurn { go } => return m.next_turn(go, pc),
    EndRound { go } => return m.end_round(go, pc),
    Decide {} => return Ok(m.decide(pc)),
    Stalemate {} => return Ok(m.stalemate(pc)),
    EndBattle {} => m.end_battle(pc)?,

    Seated { to, place } => put!(m[to] = m.battle.seated(m.get(place) as usize)),
    Defer { from } => m.deferred.cells.push(m.get(from)),
    DeferCause {} => m.deferred.cells.push(from_index(m.cause(pc))),
    TakeDeferred { to } => put!(m[to] = m.deferred.take().unwrap_or(0.0)),
    TakeCause {} => m.deferred.cause = m.deferred.take().map_or(UNKNOWN_CAUSE, to_index),
}
