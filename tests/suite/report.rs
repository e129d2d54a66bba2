//! What a run says, in the terminal and in its pages, for scenarios whose answers are known.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::common::{Finished, Sandbox, repo};

/// One day at sea, on which a reef sinks the raft with chance `reef`, and then a whale with chance `whale`.
const RAFT: &str = r#"
voyage = { ship = "raft", miles = 50 }
ships.raft = { pace = 50, components.hull = { ac = 10, hp = 10 } }
params = { reef = 0.01, whale = 0 }
rules.reef = { on = "dawn", do = "if chance(reef) { damage(ship.hull, 10, bludgeoning) }" }
rules.whale = { on = "dawn", do = "if chance(whale) { damage(ship.hull, 10, bludgeoning) }" }
"#;

struct Said {
    sandbox: Sandbox,
    printed: Finished,
    json: Value,
}

impl Said {
    fn by(scenario: &str, flags: &[&str]) -> Self {
        let sandbox = Sandbox::with(scenario);
        let printed = sandbox.evenkeel(&[&["run", "scenario.toml", "--out", "out"], flags].concat()).success();
        let json = serde_json::from_str(&sandbox.read("out/run.json")).unwrap();
        Self { sandbox, printed, json }
    }

    fn of_raft(more: &str, trials: &str) -> Self {
        Self::by(&format!("{RAFT}{more}"), &["--no-charts", "--trials", trials])
    }

    fn findings(&self) -> Vec<&str> {
        self.json["findings"].as_array().unwrap().iter().map(|finding| finding.as_str().unwrap()).collect()
    }

    fn warnings(&self) -> Vec<&str> {
        self.json["warnings"].as_array().unwrap().iter().map(|warning| warning["message"].as_str().unwrap()).collect()
    }
}

#[test]
fn the_headline_gives_the_odds_and_the_cause_follows() {
    let said = Said::of_raft(
        "[variants.as_written]\nparams.reef = 0.0667\n[variants.whales]\nparams = { reef = 0, whale = 0.0909 }",
        "100000",
    );
    assert!(said.findings()[0].starts_with("Under whales, 1 ship in 11 sinks, against 1 in 15 as written."));
    assert!(said.findings().contains(&"Under whales, sinkings come from whale (100%). As written: reef (100%)."));
    for text in [&said.printed.stdout, &said.sandbox.read("out/report.md"), &said.sandbox.read("out/report.html")] {
        assert!(text.contains("1 ship in 11 sinks"), "{text}");
    }
    assert!(!said.printed.stdout.contains('\u{1b}'));
}

#[test]
fn a_gain_that_is_paid_for_is_told_with_its_price() {
    let mutiny = "rules.unrest = { on = 'dusk', do = 'if chance(0.5) { end(mutiny) }' }";
    let said =
        Said::of_raft(&format!("[variants.a]\nparams.reef = 0.3\n[variants.b]\nparams.reef = 0\n{mutiny}"), "2000");
    let told = said.findings()[0];
    assert!(told.contains("no ship in 2,000 sinks") && told.contains("; but ") && told.contains("“mutiny”"), "{told}");
    assert!(told.contains(". Overall, "), "{told}");
}

#[test]
fn a_battle_does_not_tell_one_figure_twice() {
    let duel = std::fs::read_to_string(repo("tests/fixtures/duel.toml")).unwrap();
    let printed = Said::by(&duel, &["--no-charts", "--trials", "200"]).printed.stdout;
    let rows = ["red's hull left", "red's damage taken", "blue's damage dealt"]
        .map(|name| printed.contains(&format!("\n{name}  ")));
    assert_eq!(rows.iter().filter(|shown| **shown).count(), 1, "{printed}");
}

#[test]
fn a_battle_leads_with_its_authors_own_measure() {
    let duel = std::fs::read_to_string(repo("tests/fixtures/duel.toml")).unwrap();
    let more = "[metrics]\nlasts = 'rounds > 12'\n[variants.a]\n[variants.b]\nships.warship.components.hull.hp = 900";
    let said = Said::by(&format!("{duel}{more}"), &["--no-charts", "--trials", "300"]);
    assert!(said.findings()[0].contains("of battles end with “lasts”, against"), "{:?}", said.findings());
}

#[test]
fn never_comes_with_its_bound() {
    // No case in 1,000 trials leaves rates up to 1 − 0.025^(1/1000), which is 1 in 272.
    let said = Said::of_raft("[variants.a]\nparams.reef = 0.5\n[variants.b]\nparams.reef = 0", "1000");
    assert!(said.findings()[0].starts_with("Under b, no ship in 1,000 sinks (the true rate may be up to 1 in 270)"));
    assert!(said.printed.stdout.contains("never (<0.37%)"), "{}", said.printed.stdout);
    let page = said.sandbox.read("out/report.md");
    assert!(page.contains("Never in 1,000 trials (the true rate may be up to 1 in 270): out of time."), "{page}");
}

#[test]
fn an_identical_variant_is_called_the_same() {
    let said = Said::of_raft("[variants.a]\n[variants.b]", "1000");
    assert!(said.findings()[0].starts_with("No difference at all"), "{:?}", said.findings());
    assert!(said.json["comparisons"].as_array().unwrap().iter().all(|row| row["verdict"] == "same"));
}

#[test]
fn luck_among_many_equal_variants_is_no_finding() {
    // Each variant has the same odds on dice of its own, so every difference is luck.
    let variants: String = (0..20)
        .map(|i| format!("variants.v{i}.rules.own{i} = {{ on = 'dusk', do = 'if chance(0.3) {{ end(sunk) }}' }}\n"))
        .collect();
    let (mut claims, mut outside_their_intervals) = (0, 0);
    for seed in 0..30 {
        let flags = ["--no-charts", "--trials", "300", "--seed", &seed.to_string()];
        let said = Said::by(&format!("{RAFT}{variants}"), &flags);
        claims += usize::from(said.findings()[0].contains("under v"));
        outside_their_intervals += usize::from(said.findings().iter().any(|it| it.starts_with("Too close to call")));
    }
    assert!(claims <= 2 && outside_their_intervals >= 4, "{claims} claims, {outside_their_intervals} borderline");
}

#[test]
fn each_warning_has_its_trigger_and_its_remedy() {
    assert_eq!(Said::of_raft("", "2000").warnings(), [""; 0]);
    let early = Said::of_raft("variants.a.params.reef = 1", "100");
    assert!(early.warnings()[0].starts_with("100% of voyages end early"), "{:?}", early.warnings());
    assert!(early.printed.stderr.contains("days_to_arrive"));
    let becalmed = Said::of_raft("[variants.a]\nparams.reef = 0\nships.raft.pace = 0\nvoyage.max_days = 3", "100");
    assert!(
        becalmed.warnings()[0].contains("still at sea after day 3") && becalmed.printed.stderr.contains("max_days")
    );
    let idle = Said::of_raft("rules.kraken = { on = 'dawn', when = 'days > 5', do = 'end(eaten)' }", "2000");
    assert_eq!(idle.warnings(), ["`rules.kraken` never ran in 2,000 trials"]);
}

#[test]
fn only_the_assumptions_in_play_are_listed() {
    let said = Said::of_raft(
        r#"
        ships.barge = { pace = 1, components.hull = { ac = 10, hp = 10 } }
        assumptions.reef_odds = { reason = "No odds are given.", paths = ["params.reef"] }
        assumptions.raft_hull = { reason = "A guess.", paths = ["ships.raft.components.hull.hp"] }
        assumptions.barge_pace = { reason = "Unused.", paths = ["ships.barge.pace"] }
        rules.kraken = { on = "dawn", when = "days > 5", do = "end(eaten)" }
        assumptions.kraken_eats = { reason = "Never met.", paths = ["rules.kraken"] }
        rules.squid = { on = "dawn", when = false, do = "end(eaten)" }
        assumptions.squid_eats = { reason = "Switched off.", paths = ["rules.squid"] }
        fields.unit.dread = 1
        rules.haunt = { on = "dawn", when = "days > 5", do = "apply(ship, haunted)" }
        effects.haunted.on.dusk = "ship.crew -= ship.dread"
        assumptions.haunting = { reason = "Never borne.", paths = ["effects.haunted", "fields.unit.dread"] }
        assumptions.no_weather = { reason = "There is no weather.", paths = ["rules.kraken"], caveat = true }
        "#,
        "100",
    );
    let names: Vec<&Value> = said.json["assumptions"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    let listed = |name: &str| names.iter().any(|it| *it == name);
    assert!(listed("reef_odds") && listed("raft_hull") && listed("no_weather") && !listed("barge_pace"), "{names:?}");
    assert!(!listed("kraken_eats"), "{names:?}");
    let mut in_play = said.json["assumptions_in_play"].as_array().unwrap().iter();
    assert!(listed("haunting") && !in_play.any(|it| it == "haunting" || it == "squid_eats"), "{}", said.json);
    assert!(said.printed.stdout.contains("! Caveat: There is no weather."));
    assert!(said.sandbox.read("out/report.md").contains("No odds are given."));
}

#[test]
fn users_text_stays_text() {
    let name = "<script>x</script> | [a](b) ../$(c) *d*";
    let scenario = format!(
        "title = \"<img src=x> # \\u202e\"\n{RAFT}[variants.a]\nabout = '<b>'\n[variants.'{name}']\nparams.reef = 0.5"
    );
    let said = Said::by(&scenario, &["--trials", "500"]);
    assert!(!said.printed.stdout.contains('\u{202e}') && said.printed.stdout.contains(name));

    let html = said.sandbox.read("out/report.html");
    assert!(html.contains("&lt;script&gt;x") && html.contains("&lt;img src=x&gt;"));
    assert!(html.contains("<svg ") && !html.contains("image/png"));
    assert!(!["<script", "<img src=x", "<b>", "http:", "https:", "url("].iter().any(|bad| html.contains(bad)));

    let markdown = said.sandbox.read("out/report.md");
    let (mut text, files) = (String::new(), said.sandbox.files("out"));
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(piece) => text.push_str(&piece),
            Event::Html(tag) => {
                assert!(tag.starts_with("<details><summary>The") || tag.trim() == "</details>", "{tag}")
            }
            Event::Start(Tag::Image { dest_url, .. }) => assert!(files[&*dest_url].starts_with(b"\x89PNG")),
            Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis) => panic!("{event:?} in {markdown}"),
            _ => {}
        }
    }
    assert!(text.contains(&format!("Under {name}, ")) && text.contains(&format!("--variant '{name}'")), "{text}");
    assert!(files.contains_key("outcomes.png") && files.keys().all(|file| !file.contains("script")));
}

#[test]
fn run_json_repeats_the_run_and_holds_nothing_of_the_machine() {
    let scenario = format!("{RAFT}[variants.a]\n[variants.b]\nparams.whale = 0.2");
    let flags = ["--no-charts", "--trials", "3000", "--seed", "9", "--set", "params.reef=0.1"];
    let first = Said::by(&scenario, &[&flags[..], &["--threads", "1"]].concat());
    let again = Said::by(first.json["scenario"].as_str().unwrap(), &["--no-charts", "--threads", "3"]);
    // Only the scenario's own text may differ, in how it numbers its layers.
    for (key, value) in first.json.as_object().unwrap().iter().filter(|(key, _)| *key != "scenario") {
        assert_eq!(*value, again.json[key], "{key}");
    }
    assert_eq!(first.json["variants"][1]["metrics"][1]["mean"], first.sandbox.mean("b", "sunk"));
    assert!(!first.sandbox.files("out").keys().any(|file| file.ends_with(".png")));
    assert!(first.sandbox.read("out/report.md").contains("--variant a --seed 9 --set params.reef=0.1"));
}

#[test]
fn the_terminal_stays_compact() {
    let metrics: String = (0..30).map(|i| format!("metrics.a_metric_numbered_{i} = 'hull * {i} + d6'\n")).collect();
    for count in [1, 2, 4, 20] {
        let variants: String =
            (0..count).map(|i| format!("variants.'嵐 variant {i}'.params.reef = 0.{i:02}5\n")).collect();
        let printed = Said::of_raft(&format!("{metrics}{variants}"), "2000").printed.stdout;
        assert!(printed.lines().count() <= 40 && printed.lines().all(|line| line.width() <= 100), "{printed}");
        assert!(printed.contains("sunk") && printed.contains("Also in the reports"), "{printed}");
    }
}

#[test]
fn one_trial_claims_nothing() {
    let said = Said::by(&format!("{RAFT}[variants.a]\n[variants.b]\nparams.reef = 1"), &["--trials", "1"]);
    assert!(said.findings()[0].contains("within noise"), "{:?}", said.findings());
    assert!(!said.printed.stdout.contains("NaN"));
}
