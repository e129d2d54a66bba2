//! The compiler folds, inlines and fuses what it can. None of that may change a single trial.

use super::*;
use crate::program::tables::Owner;
use crate::typecheck::symbols::{Access, Symbols};

pub fn fixture(name: &str) -> String {
    format!("extends = '{}/tests/fixtures/{name}.toml'", env!("CARGO_MANIFEST_DIR"))
}

/// Rules that do nothing, but might: they listen to every event, write every var and field, and apply every effect.
fn meddling(toml: &str) -> String {
    let scenario = Scenario::from_text_with(&crate::disk::host(), "test.toml", toml, &[]).unwrap();
    let (document, outcomes) = (scenario.documents()[0].1, Default::default());
    let symbols = Symbols::new(document, outcomes);
    let fields = symbols.fields.all.iter().filter(|field| field.access == Access::Scripts);
    let writes = fields.map(|field| match field.owner {
        Owner::Trial => format!("{0} = {0}\n", field.name),
        Owner::Unit => format!("ship.{0} = ship.{0}\n", field.name),
        Owner::Part => format!("ship.hull.{0} = ship.hull.{0}\n", field.name),
    });
    let bearer = |fits: bool| if fits { "ship.hull" } else { "ship" };
    let effects = document
        .effects
        .iter()
        .map(|(name, it)| format!("apply({}, '{name}') for 1 hour\n", bearer(it.fits.is_some())));
    let script: String = writes.chain(effects).collect();
    let listeners = symbols.events.all.iter().map(|event| {
        let writes =
            event.payload.iter().filter(|datum| datum.is_writable).map(|datum| format!("it.{} = 1; ", datum.name));
        format!(
            "rules.meddle_{0} = {{ on = '{0}', do = 'if d6 > 6 {{ {1} meddle() }}' }}\n",
            event.name,
            writes.collect::<String>()
        )
    });
    format!("{toml}\nrules.meddle.do = '''{script}vacate(cook)'''\n{}", listeners.collect::<String>())
}

#[track_caller]
fn assert_meddling_changes_nothing(toml: &str, count: u64) {
    let (folded, unfolded) = (program(toml, &[]), program(&meddling(toml), &[]));
    assert!(unfolded.code.len() > folded.code.len());
    for (trial, (a, b)) in trials(&folded, count).iter().zip(trials(&unfolded, count)).enumerate() {
        for (metric, value) in a {
            assert_eq!(
                value.to_bits(),
                b[metric].to_bits(),
                "{metric} in trial {trial}: {value} and {} in\n{toml}",
                b[metric]
            );
        }
    }
}

#[test]
fn voyages_are_the_same_unfolded() {
    assert_meddling_changes_nothing(&fixture("crossing"), 300);
    for ruleset in rule_sets::ALL {
        assert_meddling_changes_nothing(&rule_sets::crossing(ruleset), 300);
    }
}

#[test]
fn battles_are_the_same_unfolded() {
    assert_meddling_changes_nothing(&fixture("duel"), 300);
    for ruleset in rule_sets::WITH_COMBAT {
        for tactics in [["close", "kite"], ["ram", "board"]] {
            assert_meddling_changes_nothing(&rule_sets::melee(ruleset, tactics), 40);
        }
    }
}

#[test]
fn what_is_switched_off_leaves_no_code() {
    let idle = "params.on = false\neffects.e.on.roll = 'it.bonus += 1'
        rules.a = { on = 'dawn', when = 'on', do = 'apply(ship, e); ship.pace *= 2' }
        rules.b = { on = 'roll', when = \"it.kind == 'attack'\", do = 'x += 1' }";
    let checking = "rules.t = { on = 'dawn', do = 'x += check(captain) > ship.pace' }";
    let size = |rules: &str| program(&voyage(rules), &[]).code.len();
    assert_eq!(size(&format!("{checking}\n{idle}")), size(checking));
}
