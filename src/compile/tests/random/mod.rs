//! Random scenarios, with units, parts, effects, events, spawns and battles, each played by a walk of its tree, by
//! the interpreter, by the optimiser's code and by native code.
//!
//! The walk shares no code with the parser, the compiler or the simulator. Each piece of a scenario is made as text and,
//! beside it, as a closure that does what `docs/language.md` says of that text. Only the dice are taken from the
//! simulator, out of its journal, so a roll that is added, dropped or moved shows too.

mod attacks;
mod bad_handles;
mod expressions;
mod lists;
mod phases;
mod play;
mod scenario;
mod statements;
mod world;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::optimised::{KINDS, everything, optimised_copies};
use super::try_programs;
use crate::program::Program;
use crate::sim::Machine;
use crate::sim::journal::{Entry, Happening, Roll};
use scenario::Scenario;
use world::Draw;

const TRIALS: u64 = 3;

fn draws_in(journal: Vec<Entry>) -> VecDeque<(Draw, i64)> {
    let draw = |entry: Entry| match entry.happening {
        // A pool's dice are the digits of one number.
        Happening::Roll(Roll { dice, pool: Some(pool), .. }) => {
            Some((Draw::Pool(dice.count), pool.iter().fold(0, |digits, &die| 10 * digits + i64::from(die))))
        }
        Happening::Roll(roll) => Some((Draw::Dice(roll.dice.count, roll.dice.die.sides), roll.rolled as i64)),
        Happening::Picked { place } => Some((Draw::Place, place as i64)),
        Happening::Chance { happens, .. } => Some((Draw::Chance, happens.into())),
        Happening::Attack(attack) => Some((Draw::Attack, attack.natural as i64)),
        _ => None,
    };
    journal.into_iter().filter_map(draw).collect()
}

fn compile(scenario: &Scenario) -> Program {
    try_programs(&scenario.toml, &[]).unwrap_or_else(|fault| panic!("{fault}")).remove(0)
}

/// Gives how many of its trials were short enough to walk.
fn compare(scenario: &Scenario) -> u64 {
    let program = compile(scenario);
    let mut walked = 0;
    for trial in 0..TRIALS {
        let (journal, played) = Machine::new(&program).replay(3, trial);
        let Some(expected) = play::walk(scenario, draws_in(journal)) else { continue };
        let played = played.unwrap_or_else(|fault| panic!("trial {trial}: {fault}"));
        for (name, value) in expected {
            // An outcome that cannot happen is no metric.
            let at = program.outline.metrics.iter().position(|metric| metric.name == name);
            assert_eq!(at.map_or(0.0, |at| played[at]), value as f64, "`{name}` in trial {trial}");
        }
        walked += 1;
    }
    let interpreted = everything(&program, TRIALS, false);
    assert!(interpreted == everything(&program, TRIALS, true), "a replay differs from a run");
    // The optimiser's sample is of other trials, so these also leave native code and come back to it.
    for (copy, kind) in optimised_copies(&program).iter().zip(KINDS) {
        assert!(everything(copy, TRIALS, false) == interpreted, "{kind} code differs from the interpreter");
    }
    walked
}

/// Compares the scenario of each seed, and prints those that fail.
fn compare_all(seeds: impl Iterator<Item = u64>) {
    let (mut programs, mut walked, mut failed) = (0, 0, Vec::new());
    for seed in seeds {
        let scenario = Scenario::random(seed);
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| compare(&scenario))) {
            Ok(trials) => walked += trials,
            Err(_) => {
                println!("That was seed {seed}:\n{}\n", scenario.toml);
                failed.push(seed);
            }
        }
        programs += 1;
    }
    println!("{programs} programs, with {walked} of their {} trials walked", programs * TRIALS);
    assert!(failed.is_empty(), "the seeds {failed:?} failed");
    assert!(10 * walked >= 9 * programs * TRIALS, "too many trials were too long to walk");
}

#[test]
fn random_scenarios_end_alike_when_walked_interpreted_and_native() {
    compare_all(0..150);
}

#[test]
#[ignore = "runs for FUZZ_SECONDS (1,800 unless set), from the seed FUZZ_FROM"]
fn random_scenarios_at_length() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(setting("FUZZ_SECONDS", 1800));
    compare_all((setting("FUZZ_FROM", 1000)..).take_while(|_| Instant::now() < end));
}
