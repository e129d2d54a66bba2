//! Scripts that cannot do what they seem to.

use super::{NONE, VOYAGE, on_a_voyage, warnings};
use crate::common::Sandbox;

const NEVER: &str = "this condition can never hold";
const ALWAYS: &str = "this condition always holds";

#[track_caller]
fn at_dawn(script: &str) -> Vec<String> {
    on_a_voyage(&format!("vars.x = 0\nrules.r = {{ on = 'dawn', do = \"x += 1; {script}\" }}"))
}

#[test]
fn conditions_that_never_or_always_hold() {
    let never = ["d6 > 6", "d20 == 21", "d100 <= 30%", "2d6 == 1", "d20 == 2.5", "d20 + 5 >= 26", "chance(0)"];
    let never_by_state =
        ["ship.hull.hp < 0", "ship.quality > 10", "hour == 25", "x > 5 and x < 3", "x == 1 and x == 2"];
    let always =
        ["d6 >= 1", "d6 == 1 or 2", "d6", "x != 1 or x != 2", "max(d4, 3) > 2", "ship.kind == 'raft' or 'hull'"];
    let open = ["d6 >= 6", "d6! > 6", "d6 == 1 and d6 == 2", "x > 3 and x < 4", "d6 - 1", "d10 / 10 >= 1", "true"];
    let cases = [(&never[..], &[NEVER][..]), (&never_by_state, &[NEVER]), (&always, &[ALWAYS]), (&open, &[])];
    for (conditions, expected) in cases {
        for condition in conditions {
            assert_eq!(at_dawn(&format!("if {condition} {{ miles += 1 }}")), expected, "{condition}");
        }
    }
    assert_eq!(at_dawn("let r = d20; if r == 21 { miles += 1 }"), [NEVER]);
    assert_eq!(at_dawn("let r = d20; r += x; if r == 21 { miles += 1 }"), NONE);
    assert_eq!(at_dawn("miles += chart(d20, 5: 1, 10: 2)"), NONE);
    assert_eq!(on_a_voyage("rules.r = { on = 'dawn', when = 'd6 > 6', do = 'miles += 1' }"), [NEVER]);
    assert_eq!(on_a_voyage("metrics.m = { value = 'days', when = 'days < 0' }"), [NEVER]);
}

#[test]
fn a_condition_that_those_before_it_rule_out() {
    for (first, second, expected) in [
        ("r >= 3", "r >= 5", &[NEVER][..]),
        ("x > 3", "x == 4", &[NEVER]),
        ("r == 1", "r == 1", &[NEVER]),
        ("r >= 5", "r >= 3", &[]),
        ("r > 3", "r <= 3", &[]),
        ("d6 >= 3", "d6 >= 5", &[]),
        ("r >= 3 and d2 == 1", "r >= 5", &[]),
        ("x >= 3", "r >= 5", &[]),
    ] {
        let script = format!("let r = d6; if {first} {{ miles += 1 }} else if {second} {{ miles += 2 }}");
        assert_eq!(at_dawn(&script), expected, "{script}");
    }
    assert_eq!(at_dawn("if x > 3 { if x < 2 { miles += 1 } }"), [NEVER]);
    assert_eq!(at_dawn("if x > 3 { x -= 5; if x < 2 { miles += 1 } }"), NONE);
}

#[test]
fn a_percentage_of_nothing() {
    for script in ["if ship.hull.hp < 50% { miles += 1 }", "damage(ship.hull, 50%)", "ship.pace += 50% for 1 day"] {
        assert_eq!(at_dawn(script), ["`50%` is just 0.5, and not a share of anything"], "{script}");
    }
    let shares = "if ship.hull.hp < 50% * ship.hull.max_hp { ship.pace *= 50%; x += 50%; miles += ship.pace * 50% }";
    assert_eq!(at_dawn(shares), NONE);
}

#[test]
fn a_statement_after_the_end() {
    for (script, word) in [
        ("if x > 3 { end(lost); miles += 1 }", "end"),
        ("return; miles += 1", "return"),
        ("repeat 3 { break; miles += 1 }", "break"),
    ] {
        assert_eq!(at_dawn(script), [format!("this never runs, since it comes after `{word}`")]);
    }
    assert_eq!(at_dawn("if x > 3 { end(lost) }; miles += 1"), NONE);
}

#[test]
fn a_param_is_a_switch_unless_dice_can_never_meet_it() {
    let rule = |condition: &str, more: &str| {
        on_a_voyage(&format!(
            "params.dc = 21\nrules.r = {{ on = 'dawn', do = 'if {condition} {{ miles += 1 }}' }}\n{more}"
        ))
    };
    assert_eq!(rule("dc < 5", ""), NONE);
    assert_eq!(rule("d20 >= dc", ""), [NEVER]);
    assert_eq!(rule("d20 >= dc", "[variants.a]\n[variants.b]\nparams.dc = 20"), NONE);
}

#[test]
fn odds_warns_of_a_fixed_condition() {
    let odds = |script| Sandbox::new().evenkeel(&["odds", script]).success().stderr;
    assert!(odds("d6 == 1 or 2").contains(ALWAYS));
    assert_eq!(odds("let r = d6; r == 1 or r == 2"), "");
}

#[test]
fn a_multiplier_that_foundry_reads_as_an_explosion() {
    assert!(matches!(&at_dawn("miles += 1d6x6")[..], [only] if only.contains("Foundry")));
    assert_eq!(at_dawn("miles += 1d6x10"), NONE);
}

#[test]
fn a_value_that_is_thrown_away() {
    for script in ["ship.crew == 3", "miles + 1; x = 2", "repeat 3 { d6 }", "if d2 == 1 { ship.pace * 2 }"] {
        assert_eq!(at_dawn(script), ["nothing uses this value, so it has no effect"], "{script}");
    }
    assert_eq!(on_a_voyage("metrics.m = 'if d2 == 1 { miles + 1 } else { d6 }'"), NONE);
}

#[test]
fn dice_that_are_rolled_only_once() {
    let duel = |gun: &str, script: &str, more: &str| {
        warnings(&format!(
            "fields.part.shot = 0\nships.a.components = {{ hull = {{ ac = 0, hp = '6d20' }}, gun = {{ ac = 0, hp = 1, {gun} }} }}\n\
            rules.fire.do = '{script}'\n{more}\n\
            [battle.sides]\nred = {{ units.a = 1, tactic = 'fire' }}\nblue = {{ units.a = 1, tactic = 'fire' }}"
        ))
    };
    let (fire, once) =
        ("damage(nearest(enemies).hull, ship.gun.shot)", ["the dice in `shot` are rolled once, when the unit is made"]);
    assert_eq!(duel("shot = '3d6'", fire, ""), once);
    assert_eq!(duel("shot = 'ball'", fire, "params.ball = '3d6'"), once);
    assert_eq!(duel("shot = 10", fire, ""), NONE);
    assert_eq!(duel("shot = '3d6'", "ship.gun.shot -= 1", ""), NONE);

    let with_var =
        |script: &str| warnings(&format!("{VOYAGE}vars.gale = '2d6'\nrules.r = {{ on = 'dawn', do = '{script}' }}"));
    assert_eq!(
        with_var("let n = gale * 2; damage(ship.hull, n)"),
        ["the dice in `gale` are rolled once, when a trial starts"]
    );
    assert_eq!(with_var("if days > gale { damage(ship.hull, 1) }"), NONE);
}
