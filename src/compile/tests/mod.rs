//! Tests of the compiler and the simulator together, from a scenario's text to the figures of single trials.

mod battles;
mod blame;
mod folding;
mod language;
mod lists;
mod on_paper;
mod optimised;
mod phases;
mod random;
mod rule_sets;
mod time;
mod winners;

use std::collections::HashMap;

use crate::document::{Override, Scenario};
use crate::fault::Result;
use crate::program::Program;
use crate::sim::Machine;

/// A ship that arrives on the tenth day, unless the rules under test say otherwise.
const SLOOP: &str = r#"
voyage = { ship = "sloop", miles = 1000 }
ships.sloop = { pace = 100, crew = 20, quality = 2, officers = { captain = 5, bosun = { bonus = 1 } }, components = { hull = { ac = 15, hp = 100, threshold = 10 }, sails = { ac = 12, hp = 40 } } }
"#;

fn try_programs(toml: &str, sets: &[&str]) -> Result<Vec<Program>> {
    let sets: Vec<Override> = sets.iter().map(|set| set.parse().unwrap()).collect();
    super::compile(&Scenario::from_text_with(&crate::disk::host(), "test.toml", toml, &sets)?.documents())
}

#[track_caller]
fn program(toml: &str, sets: &[&str]) -> Program {
    try_programs(toml, sets).unwrap_or_else(|fault| panic!("{fault}")).remove(0)
}

/// The metrics of each of the first trials.
#[track_caller]
fn trials(program: &Program, count: u64) -> Vec<HashMap<String, f64>> {
    let mut machine = Machine::new(program);
    let play = |trial| {
        let values = machine.play(1, trial, &mut ()).unwrap_or_else(|fault| panic!("trial {trial}: {fault}"));
        program.outline.metrics.iter().map(|metric| metric.name.clone()).zip(values.iter().copied()).collect()
    };
    (0..count).map(play).collect()
}

#[track_caller]
fn mean(toml: &str, metric: &str, count: u64) -> f64 {
    trials(&program(toml, &[]), count).iter().map(|trial| trial[metric]).sum::<f64>() / count as f64
}

/// The sloop's voyage under these rules, with a var `x` that is also a metric.
fn voyage(rules: &str) -> String {
    format!("{SLOOP}vars.x = 0\nmetrics.x = 'x'\n{rules}")
}

/// What `x` comes to in a voyage with no luck in it.
#[track_caller]
fn x_after(rules: &str) -> f64 {
    mean(&voyage(rules), "x", 1)
}

/// The same for one script, run at the start.
#[track_caller]
fn x_of(script: &str, rules: &str) -> f64 {
    x_after(&format!("rules.test = {{ on = 'start', do = '''{script}\n''' }}\n{rules}"))
}

/// The message with which a scenario is refused, at load or in its first trial.
#[track_caller]
fn refusal(toml: &str) -> String {
    let played = try_programs(toml, &[]).and_then(|programs| Machine::new(&programs[0]).play(1, 0, &mut ()).map(drop));
    played.expect_err("it should be refused").to_string()
}

/// Asserts that a rate over so many trials is within four standard errors of the truth.
#[track_caller]
fn assert_rate(measured: f64, truth: f64, count: u64) {
    let noise = (truth * (1.0 - truth) / count as f64).sqrt();
    assert!((measured - truth).abs() <= 4.0 * noise, "{measured} is not {truth}");
}
