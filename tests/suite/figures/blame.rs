use super::{assert_has, said, tub};
use crate::common::{Sandbox, repo};

#[test]
fn a_wreck_is_blamed_on_the_harm_and_the_last_blow_is_told_apart() {
    let rules = "
        rules.kraken = { on = 'start', do = 'if chance(30%) { damage(ship.hull, 95) }' }
        rules.barnacles = { on = 'dawn', do = 'damage(ship.hull, 1)' }
    ";
    let (text, sandbox) = said(&tub(10, rules), "run --trials 1000");
    assert_has(
        &text,
        "Sinkings come from kraken (95%). That is by harm done; the last blow comes from barnacles (100%).",
    );
    let causes = sandbox.csv("out/causes.csv");
    let kraken = causes.row(&[("metric", "sunk"), ("cause", "rules.kraken")]);
    assert!((kraken.number("share") - 0.95).abs() < 1e-5 && kraken.number("last_blow_share") == 0.0);
}

#[test]
fn an_older_shard_claims_only_the_last_blow() {
    let sandbox = Sandbox::new();
    sandbox.evenkeel(&["merge", &repo("tests/shards/format-1"), "--out", "out", "--no-charts"]).success();
    let report = sandbox.read("out/report.md");
    assert_has(&report, "the last blow in “sunk” comes from");
    assert_has(&report, "28 ships in 40 arrive");
}

#[test]
fn a_cause_goes_by_its_label_and_keeps_its_path() {
    let rules = "
        rules.gnaw = { on = 'start', label = 'shipworm', do = 'damage(ship.hull, 60); apply(ship, wet)' }
        effects.wet = { label = 'dry rot', on.dawn = 'damage(ship.hull, 40)' }
    ";
    let (text, sandbox) = said(&tub(10, rules), "run --trials 100");
    assert_has(&text, "Sinkings come from shipworm (60%) and dry rot (40%).");
    let share = sandbox.csv("out/causes.csv").row(&[("metric", "sunk"), ("cause", "rules.gnaw")]).number("share");
    assert!((share - 0.6).abs() < 1e-5);
}
