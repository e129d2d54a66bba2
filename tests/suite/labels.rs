//! Labels and the `answer`, in a report; and finding a param.

use serde_json::Value;

use crate::common::{Sandbox, run};

const CHASE: &str = r#"
answer = "saved"
battle.sides.prey = { label = "the merchants", units.hulk = 1 }
battle.sides.hunter = { label = "the pirate", units.hulk = 1 }
ships.hulk.components.hull = { ac = 10, hp = 10 }
params.odds = 0.25
rules.settle = { on = "round", do = "let loser = choose(chance(odds), 'hunter', 'prey'); leave(first(u in units where u.side == loser), sunk)" }
metrics.saved = { value = "prey_wins", label = "the cargo is saved" }
variants.plain.label = "with no upgrade"
variants.fast = { label = "new sails", params.odds = 0.5 }
variants.in_a_fog.params.odds = 0.75
"#;

fn findings(sandbox: &Sandbox) -> Vec<String> {
    serde_json::from_value(serde_json::from_str::<Value>(&sandbox.read("out/run.json")).unwrap()["findings"].take())
        .unwrap()
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "").replace(".%", "%")
}

#[test]
fn the_answer_leads_in_the_files_own_words_and_the_tables_keep_their_names() {
    let sandbox = run(CHASE, &["--trials", "2000"]);
    let findings = findings(&sandbox);
    let answer = "The cargo is saved in % of battles in a fog, % with new sails and % with no upgrade.";
    assert_eq!(without_digits(&findings[0]), answer);
    assert!(
        findings.iter().any(|it| it.contains("the pirate wins") && it.contains("the merchants win ")),
        "{findings:?}"
    );
    assert!((sandbox.mean("fast", "saved") - 0.5).abs() < 0.05);
    let json: Value = serde_json::from_str(&sandbox.read("out/run.json")).unwrap();
    assert_eq!([&json["variants"][0]["name"], &json["variants"][0]["label"]], ["plain", "no upgrade"]);
    assert_eq!(self::findings(&run(json["scenario"].as_str().unwrap(), &[])), findings);
}

#[test]
fn studies_lead_with_the_answer_in_the_same_words() {
    let sandbox = Sandbox::with(&format!("effects.lucky_charm.price = 5\n{CHASE}"));
    for (study, words) in [
        ("sweep --over battle.distance=100,200", "• With no upgrade, “the cargo is saved” is "),
        ("audit", "“new sails” changes “the cargo is saved” by "),
        ("shop --metric saved --better more", "No upgrade clearly improves “the cargo is saved”."),
    ] {
        let flags = format!("{study} scenario.toml --trials 300 --no-charts --out {}", &study[..4]);
        let printed = sandbox.evenkeel(&Vec::from_iter(flags.split(' '))).success().stdout;
        assert!(printed.split_whitespace().collect::<Vec<_>>().join(" ").contains(words), "{printed}");
        assert!(!printed.contains('_'), "{printed}");
    }
}

#[test]
fn an_order_that_luck_could_give_is_not_claimed() {
    let sandbox = run(&CHASE.replace("0.75", "0.27").replace("0.5", "0.26"), &["--trials", "100", "--seed", "3"]);
    let answer = &findings(&sandbox)[0];
    assert!(answer.contains("Luck alone") || answer.matches('%').count() == 1, "{answer}");
}

#[test]
fn a_misspelt_answer_or_label_is_warned_of() {
    let sandbox =
        Sandbox::with(&format!("labels.drew = 'a stand-off'\n{}", CHASE.replacen("\"saved\"", "\"savde\"", 1)));
    let warnings = sandbox.evenkeel(&["lint", "scenario.toml"]).success().stderr;
    assert!(warnings.contains("did you mean `saved`?") && warnings.contains("did you mean `draw`?"), "{warnings}");
}

#[test]
fn a_shipped_battle_fills_one_screen_and_says_nothing_of_gold() {
    let sandbox = Sandbox::new();
    let printed =
        sandbox.evenkeel(&["run", "chase", "--trials", "200", "--no-charts", "--out", "out"]).success().stdout;
    assert!(printed.lines().count() <= 40 && printed.contains("• The cargo is saved in "), "{printed}");
    let words = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains("safely away") && !words.contains("pirate wins") && !words.contains("driven off"),
        "{printed}"
    );
    assert!(!printed.contains("gold") && !sandbox.read("out/report.md").contains("rations left"), "{printed}");
}

#[test]
fn params_are_grouped_searched_and_folded() {
    let list = |words: &[&str]| Sandbox::new().evenkeel(&[&["list", "params"], words].concat());
    let has = |text: &str, name: &str| text.lines().any(|line| line.starts_with(&format!("{name}  ")));
    let overview = list(&["saltmarsh"]).success().stdout;
    assert!(overview.lines().count() < 60 && has(&overview, "saltmarsh/hazards"), "{overview}");
    assert!(
        !overview.contains("contact_distance")
            && has(&list(&["saltmarsh", "--all"]).success().stdout, "contact_distance")
    );
    let found = list(&["saltmarsh", "storms"]).success().stdout;
    assert!(has(&found, "storm_days") && !has(&found, "repair_dc") && found.contains("checks.storm_hazard"), "{found}");
    assert!(list(&["ballista"]).success().stdout.contains("ships.\"*\".components.ballista"));
    assert!(!list(&["duel"]).success().stdout.contains("hazard_chance"));
    list(&["saltmrsh"]).refused("did you mean `saltmarsh`?");
}
