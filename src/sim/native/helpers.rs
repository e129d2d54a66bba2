//! Functions that native code calls with values in hand, where a handler would look them up and check them again.

use crate::program::math::Math;
use crate::program::op::Pc;
use crate::sim::Machine;
use crate::sim::attack_roll::damage_of;
use crate::sim::instructions::{STOPPED, handler};

/// A panic ends the trial in a run error when it is over, so any value will do for one.
pub type Helper = extern "C" fn(&mut Machine, u64, u64) -> u64;

/// Plays an instruction, and any script that it calls. Gives where to go on, and sets a higher bit too if told to watch
/// for moves and there was one.
pub extern "C" fn play_instruction(machine: &mut Machine, pc: u64, watches_moves: u64) -> u64 {
    let (moves, pc) = (machine.units.moves.count, pc as Pc);
    let Some(op) = machine.listing().code.get(pc as usize) else { return STOPPED.into() };
    let next = handler(op)(machine, op, pc);
    let next = if next == pc + 1 { next } else { finish_call(machine, next) };
    u64::from(next) | (watches_moves & u64::from(machine.units.moves.count != moves)) << Pc::BITS
}

pub extern "C" fn sample(machine: &mut Machine, dice: u64, bits: u64) -> u64 {
    machine
        .catching(|machine| i64::from(machine.program.values.dice[dice as usize].sampler.sample(bits)) as u64)
        .unwrap_or(0)
}

pub extern "C" fn find_nearest_enemy(machine: &mut Machine, ship: u64, _: u64) -> u64 {
    machine.catching(|machine| machine.find_nearest_enemy(ship as u32).into()).unwrap_or(0)
}

pub extern "C" fn bearing(machine: &mut Machine, a: u64, b: u64) -> f64 {
    machine.catching(|machine| machine.bearing(a as u32, b as u32)).unwrap_or(0.0)
}

/// Gives whether it failed.
pub extern "C" fn advance(machine: &mut Machine, feet: f64) -> u64 {
    machine.catching(|machine| machine.advance(feet).is_err().into()).unwrap_or(1)
}

pub extern "C" fn repair_voyager(machine: &mut Machine, hp: f64) -> u64 {
    if hp > 0.0 {
        machine.catching(|machine| machine.hull_harm.repair(0, hp));
    }
    0
}

/// Takes the weapon in the low half, and whether the hit is critical in the high.
pub extern "C" fn damage_of_hit(machine: &mut Machine, hit: u64, bits: u64) -> u64 {
    machine.catching(|machine| damage_of(machine.spec(hit as u32), hit >> 32 != 0, bits).max(0) as u64).unwrap_or(0)
}

pub extern "C" fn was_wrecked_in_this_event(machine: &mut Machine, unit: u64, _: u64) -> u64 {
    machine.catching(|machine| machine.was_wrecked_in_this_event(unit as u32).into()).unwrap_or(0)
}

/// If a handler has just called a script, runs that until it returns. Gives where to go on.
pub extern "C" fn finish_call(machine: &mut Machine, next: Pc) -> Pc {
    let finish = |machine: &mut Machine| {
        if machine.has_just_called(next) { machine.run(next, machine.stack.height()) } else { next }
    };
    machine.catching(finish).unwrap_or(STOPPED)
}

/// Runs the rest of the function that was called last, which native code has left.
pub extern "C" fn finish_function(machine: &mut Machine, next: Pc, height: usize) -> Pc {
    machine.catching(|machine| machine.run(next, height)).unwrap_or(STOPPED)
}

pub fn math(math: Math) -> extern "C" fn(&mut Machine, f64, f64) -> f64 {
    macro_rules! each {
        ($($name:ident)*) => {
            match math {
                $(Math::$name => {
                    #[expect(non_snake_case, reason = "a profile then names the function")]
                    extern "C" fn $name(machine: &mut Machine, a: f64, b: f64) -> f64 {
                        machine.angles.math(Math::$name, a, b)
                    }
                    $name
                })*
            }
        };
    }
    each!(Add Subtract Multiply Divide Min Max Mod Quotient Atan2 Floor Ceil Round Abs Sqrt Sin Cos Angle Modifier)
}
