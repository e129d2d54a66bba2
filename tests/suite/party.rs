//! The party's grade, and the figures that its page gives.

use std::fs;

use crate::common::{Sandbox, repo};

/// What `run` says of a battle in which so many of the party are felled, and so many killed, one time in `every`.
fn findings(felled: u32, killed: u32, every: u32) -> String {
    let sandbox = Sandbox::with(&format!(
        "trials = 4000
        ships.raft.components.hull = {{ ac = 10, hp = 10 }}
        creatures.post = {{ ac = 10, hp = 1000 }}
        battle = {{ max_rounds = 1, sides = {{ us = {{ units.raft = 1, party = true }}, them.units.post = 1 }} }}
        [rules.mishap]
        on = 'muster'
        when = 'ship.carries_party and d{every} == 1'
        do = '''
        for p in pick({felled}, q in ship.aboard where q.character_level) {{ knock_out(p) }}
        for p in pick({killed}, q in ship.aboard where q.character_level) {{ slay(p) }}'''"
    ));
    let said = sandbox.evenkeel(&["run", "scenario.toml", "--no-charts"]).success().stdout;
    said.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_fight_is_graded_by_stated_thresholds() {
    for (felled, killed, every, word) in [
        (1, 0, 50, "easy: a character drops in"),
        (1, 0, 8, "medium: a character drops in"),
        (1, 0, 2, "hard: a character drops in"),
        (0, 1, 20, "hard: a character dies in"),
        (0, 1, 5, "deadly: a character dies in"),
        (0, 4, 2, "overwhelming: the whole party dies in"),
        (1, 0, 4, "between medium and hard, too close to call"),
    ] {
        let said = findings(felled, killed, every);
        assert!(said.contains(&format!("For the party, the fight is {word}")), "{word}: {said}");
        assert!(said.contains("deadly if a character dies in 10%"), "{said}");
    }
}

#[test]
fn a_fight_on_deck_is_blamed_on_what_beat_the_party_and_not_on_what_scratched_its_boat() {
    let sandbox = Sandbox::new();
    sandbox.evenkeel(&["run", "too-deadly", "--trials", "300", "--no-charts", "--out", "out"]).success();
    let said = sandbox.read("out/report.md");
    assert!(said.contains("the loss of the heroes comes from sahuagin champion spear"), "{said}");
}

/// Each figure must lie within four standard errors, and its rounding, of a fresh run.
#[test]
fn the_calibration_table_is_what_the_rules_give() {
    const TRIALS: f64 = 4096.0;
    let page = fs::read_to_string(repo("docs/rules/party.md")).unwrap();
    let section = page.split("## Calibration").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows = section.lines().filter(|line| line.starts_with('|')).skip(2);
    let rows: Vec<Vec<&str>> = rows.map(|row| row.trim_matches('|').split('|').map(str::trim).collect()).collect();
    assert_eq!(rows.len(), 16);
    for of_level in rows.chunks(4) {
        let (sandbox, file) = (Sandbox::new(), repo(&format!("tests/rules/party/budgets-{}.toml", of_level[0][0])));
        sandbox.evenkeel(&["run", &file, "--trials", &TRIALS.to_string(), "--out", "out", "--no-charts"]).success();
        for row in of_level {
            for (metric, cell) in ["any_downed", "any_dead", "party_lost"].into_iter().zip(&row[3..]) {
                let stated = cell.trim_end_matches('%').parse::<f64>().unwrap() / 100.0;
                let margin = 4.0 * (stated.max(0.001) * (1.0 - stated) / TRIALS).sqrt() + 0.0005;
                let measured = sandbox.mean(row[1], metric);
                assert!((measured - stated).abs() <= margin, "{row:?}: {metric} is {measured}");
            }
        }
    }
}

#[test]
fn the_partys_defeat_is_explained_whichever_side_it_is_on() {
    let sandbox = Sandbox::with(
        "trials = 200
        ships.raft.components.hull = { ac = 10, hp = 10 }
        battle = { max_rounds = 1, sides = { them.units.raft = 1, us = { units.raft = 1, party = true } } }
        rules.reef = { on = 'muster', when = 'not ship.carries_party', do = 'damage(ship.hull, 1 + 9 * chance(30%))' }
        rules.whale = { on = 'round', do = 'damage(first(u in units where u.carries_party).hull, 10)' }",
    );
    let said = sandbox.evenkeel(&["run", "scenario.toml", "--no-charts"]).success().stdout;
    assert!(said.contains("The loss of us comes from whale"), "{said}");
}

#[test]
fn a_fight_with_no_party_and_no_boarding_rests_on_neither() {
    let sandbox = Sandbox::new();
    sandbox.evenkeel(&["run", "sea-monster", "--trials", "20", "--no-charts", "--out", "out"]).success();
    let json: serde_json::Value = serde_json::from_str(&sandbox.read("out/run.json")).unwrap();
    let is_in_play = |name: &str| json["assumptions_in_play"].as_array().unwrap().contains(&name.into());
    assert_eq!(["party_figures", "fresh_morale", "creature_morale"].map(is_in_play), [false, false, true]);
}
