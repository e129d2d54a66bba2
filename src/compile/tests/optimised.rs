//! Optimised code and native code must play each trial as the program's own code does, to the bit.

use super::folding::fixture;
use super::*;
use crate::sim::Counts;

/// Those of `optimised_copies`.
pub const KINDS: [&str; 3] = ["optimised", "native", "briefly used native"];

/// Every trial's metrics, and the events and causes of all.
pub fn everything(
    program: &Program,
    count: u64,
    replays: bool,
) -> (Vec<std::result::Result<Vec<u64>, String>>, Counts) {
    let mut machine = Machine::new(program);
    let play = |trial| {
        let played =
            if replays { machine.replay(3, trial).1 } else { machine.play(3, trial, &mut ()).map(<[f64]>::to_vec) };
        played.map(|values| values.into_iter().map(f64::to_bits).collect()).map_err(|fault| fault.to_string())
    };
    ((0..count).map(play).collect(), machine.take_counts())
}

/// Copies of a program that run optimised code: in the interpreter, and as native code if there is any. That is
/// written in one way for a long run, and in another for a short one.
pub fn optimised_copies(program: &Program) -> Vec<Program> {
    let copy = |(compiles, trials): (bool, f64)| {
        let copy = Program { code_cache: Default::default(), ..program.clone() };
        Machine::optimise(&copy, trials, compiles);
        assert!(Machine::new(&copy).is_optimised());
        #[cfg(feature = "native")]
        assert_eq!(Machine::new(&copy).is_native(), compiles);
        copy
    };
    let kinds = [(false, 4e6), (true, 4e6), (true, 2000.0)].into_iter();
    kinds.filter(|&(compiles, _)| cfg!(feature = "native") || !compiles).map(copy).collect()
}

#[track_caller]
fn assert_optimised_code_agrees(toml: &str, count: u64) {
    assert_copies_agree(&program(toml, &[]), count, toml);
}

#[track_caller]
fn assert_copies_agree(program: &Program, count: u64, source: &str) {
    let interpreted = everything(program, count, false);
    for (copy, kind) in optimised_copies(program).iter().zip(KINDS) {
        assert!(everything(copy, count, false) == interpreted, "{kind} code differs for\n{source}");
    }
}

#[test]
fn optimised_code_plays_bit_for_bit_as_the_interpreter_does() {
    assert_optimised_code_agrees(&fixture("crossing"), 3000);
    assert_optimised_code_agrees(&fixture("duel"), 1000);
    for ruleset in rule_sets::ALL {
        assert_optimised_code_agrees(&rule_sets::crossing(ruleset), 1000);
    }
    for ruleset in rule_sets::WITH_COMBAT {
        assert_optimised_code_agrees(&rule_sets::melee(ruleset, ["ram", "board"]), 60);
    }
}

/// The random scenarios keep to whole numbers, and native code has its own copy of the arithmetic of the rest.
#[test]
fn optimised_code_works_out_fractions_and_angles_as_the_interpreter_does() {
    let sums = [
        "a + b",
        "a - b",
        "a * b",
        "a / b",
        "a + 1",
        "floor(a / b)",
        "mod(a, b)",
        "angle(a)",
        "angle(180 * d8 - 720)",
        "ceil(a) + abs(b)",
        "cos(a) + sin(a) + atan2(a, b)",
        "(a + b < 3) + (a <= 0.3)",
        "wide(floor(a))",
    ];
    let metrics = (0..sums.len()).map(|at| format!("vars.v{at} = 0\nmetrics.v{at} = 'v{at}'\n"));
    let script: String = sums.iter().enumerate().map(|(at, sum)| format!("v{at} = {sum}\n")).collect();
    let rules = format!(
        "tables.wide = {{ args = ['n'], roll = 'n', rows = {{ 1- = 5, 2-30 = 6, '31+' = 7 }} }}
        tables.scale = {{ roll = 'd8', rows = {{ 1 = 1e-12, 2-3 = 0.01, 4-5 = 0.1, 6 = 1, 7 = '1 / 3', 8 = 1e13 }} }}
        rules.r = {{ on = 'start', do = '''let a = (d1000 - 400) * scale(); let b = (2 * d20 - 21) * scale()\n{script}''' }}\n"
    );
    let toml = voyage(&metrics.fold(rules, |toml, lines| toml + &lines));
    assert!(everything(&program(&toml, &[]), 100, false).0.iter().all(|end| end.is_ok()));
    assert_optimised_code_agrees(&toml, 20_000);
}

#[test]
fn optimised_code_plays_the_shipped_scenarios_as_the_interpreter_does() {
    for name in crate::document::built_in::scenarios() {
        let scenario = Scenario::load_built_in(&name).unwrap();
        let last = scenario.documents().pop().unwrap();
        assert_copies_agree(&crate::compile::compile(&[last]).unwrap()[0], 60, &name);
    }
}

#[test]
fn optimised_code_stops_with_the_interpreters_errors() {
    let table = "tables.t = { args = ['n'], roll = 'n', rows = { 1- = 5, 2-3 = 'x += 1', 4-6 = 7 } }";
    for script in [
        "x += 1 / (d20 - 7)",
        "x += t(d8 - 2) + t(choose(d20 == 1, 2.5, 1)) + t(choose(d40 == 1, 3.5, 2)) + t(choose(d40 == 1, 7, 6))",
        "if d100 == 1 { while true { for p in ship.components { } } }",
        "ship.pace = choose(d6 == 1, 1e308, 0); miles = ship.pace; nobody.price = 3; x += nobody.price",
    ] {
        assert_optimised_code_agrees(&voyage(&format!("{table}\nrules.r = {{ on = 'dawn', do = '{script}' }}")), 40);
    }
}

/// Optimised code leaves out calls and turns of loops, but the limits on steps and depth must fall where they did.
#[test]
fn optimised_code_keeps_the_limits() {
    let padding = format!("# {}\n", "too long for the compiler to write out ".repeat(8));
    let rules = format!(
        "rules.leaf.do = '''{padding}for p in ship.components {{ x += 1 }}'''
        rules.dive = {{ args = ['n'], do = '''{padding}if n > 0 {{ dive(n - 1) }} else {{ leaf() }}''' }}"
    );
    // A turn of the first loop takes four steps, so about half of its trials pass the limit.
    for script in ["repeat 249990 + d20 { leaf() }", "dive(185 + d20)"] {
        let toml = voyage(&format!("{rules}\nrules.r = {{ on = 'start', do = '{script}' }}"));
        let (ends, _) = everything(&program(&toml, &[]), 6, false);
        assert!(ends.iter().any(|end| end.is_ok()) && ends.iter().any(|end| end.is_err()), "{script}");
        assert_optimised_code_agrees(&toml, 6);
    }
    let waiting = "rules.wait = { on = 'turn', do = 'while true { for u in enemies { damage(u.hull, 40 + d20) } }' }";
    assert_optimised_code_agrees(&format!("{}\n{waiting}", fixture("duel")), 3);
}

#[test]
fn a_long_run_is_optimised_unasked_and_a_short_one_is_not() {
    let program = program(&fixture("crossing"), &[]);
    let interpreted = everything(&program, 50, false);
    Machine::prepare(&program, 200);
    assert!(!Machine::new(&program).is_optimised());
    (0..100).for_each(|_| Machine::prepare(&program, 5000));
    assert!(Machine::new(&program).is_optimised());
    assert!(everything(&program, 50, false) == interpreted);
    assert!(everything(&program, 50, true) == interpreted, "a replay goes back to the program's own code");
}

#[test]
fn a_replay_plays_as_a_run_does() {
    let moving = "rules.drift = { on = 'turn', do = 'move(d100 - 40); heal(ship.hull, 0.5); damage(pick(ship.weapons), 2d6)' }
        ships.galley = { resistant = ['piercing'], vulnerable = ['bludgeoning'], components.ballista = { reload = 1, min_range = 60 } }";
    for rules in ["", moving] {
        let program = program(&format!("{}\n{rules}", fixture("duel")), &[]);
        assert!(everything(&program, 400, false) == everything(&program, 400, true));
    }
}

#[cfg(feature = "native")]
#[test]
fn a_clone_with_other_values_shares_native_code_and_plays_as_if_compiled_with_them() {
    let rules = voyage(
        "params.hurt = '2d6'\nvars.luck = 3
        rules.r = { on = 'dawn', do = 'luck += 1; if d20 <= luck { x += damage(ship.hull, hurt) }' }",
    );
    let sets = ["params.hurt=4d8", "vars.luck=7", "voyage.miles=1500", "ships.sloop.components.hull.hp=70"];
    let (first, other) = (program(&rules, &[]), program(&rules, &sets));
    assert_eq!(first.code, other.code);
    let expected = [&first, &other].map(|program| everything(program, 200, false));
    assert!(expected[0] != expected[1]);

    Machine::optimise(&first, 4e6, true);
    let mut clone = Program { voyage: other.voyage, values: other.values.clone(), ..first.clone() };
    let state = clone.memory.state.clone();
    clone.memory.cells[state.clone()].copy_from_slice(&other.memory.cells[state]);
    assert!(Machine::new(&clone).is_native());
    assert!([&first, &clone].map(|program| everything(program, 200, false)) == expected);

    let constant = clone.memory.is_constant.iter().position(|&is_constant| is_constant).unwrap();
    clone.memory.cells[constant] += 1.0;
    assert!(!Machine::new(&clone).is_native(), "the code may hold a constant's old value");
}

/// Every trial ends without an error, and alike in a replay and in each kind of code. Gives the values of `x`.
#[track_caller]
fn x_in_all_code(toml: &str, count: u64) -> Vec<f64> {
    let program = program(toml, &[]);
    assert!(everything(&program, count, false) == everything(&program, count, true), "a replay differs");
    assert_copies_agree(&program, count, toml);
    trials(&program, count).iter().map(|trial| trial["x"]).collect()
}

fn boats(sides: &[&str], each: u32, rules: &str) -> String {
    let sides: String =
        sides.iter().map(|side| format!("battle.sides.{side} = {{ units.boat = {each}, tactic = 'act' }}\n")).collect();
    format!(
        "ships.boat.components.hull = {{ ac = 10, hp = 30 }}
        ships.boat.components.gun = {{ count = 3, to_hit = 9, damage = '2d12', type = 'piercing', range = '60/130' }}
        battle.max_rounds = 6\nvars.x = 0\nmetrics.x = 'x'\n{sides}{rules}"
    )
}

#[test]
fn the_nearest_enemy_is_the_first_at_the_least_distance_in_a_fleet_of_any_size() {
    let moves = ["turn(d360); move(d100)", "turn(90 * d4); move(30)", "ship.x = 40 * d9; ship.y += 20 * d3 - 40"];
    for (sides, each) in [(&["red", "blue"][..], 3), (&["red", "blue"], 70), (&["red", "blue", "green"], 20)] {
        for way in moves {
            let rules = format!(
                "rules.act.do = '''if d3 > 1 {{ {way} }}
                let foe = nearest(enemies)
                let first = nobody
                for u in enemies {{ if first == nobody or distance(ship, u) < distance(ship, first) {{ first = u }} }}
                x += choose(foe == first, 0.001, 1000)
                if d20 == 1 {{ damage(foe.hull, 30) }}'''"
            );
            let checked = x_in_all_code(&boats(sides, each, &rules), 6);
            assert!(checked.iter().all(|x| (0.001..1000.0).contains(x)), "{each} a side, {way}: {checked:?}");
        }
    }
}

#[test]
fn a_ship_that_a_wreck_throws_out_of_range_fires_no_more() {
    let rules = "rules.wrecked.do = 'heal(ship.hull, 30); for u in enemies { u.x += 500 }'
        rules.act.do = '''let foe = nearest(enemies)
        foe.x = ship.x + 50
        for w in ship.weapons { if can_attack(w, foe) { x += distance(ship, foe) > 130; attack(w, foe.hull) } }'''
        rules.noted = { on = 'hit', do = 'it.amount += 1' }";
    assert!(x_in_all_code(&boats(&["red", "blue"], 1, rules), 200).iter().all(|&x| x == 0.0));
}

#[test]
fn native_code_harms_and_mends_in_unusual_cases_as_the_interpreter_does() {
    for (amount, hull) in [("2d6", 100), ("d20 / 4", 100), ("d6 - 3", 100), ("d4 * 1e7", 200_000_000), ("0", 100)] {
        let script = format!(
            "for p in ship.components {{ x += damage(p, {amount}, fire) + damage(p, d12) }}
            if d3 == 1 {{ for p in ship.components {{ x += heal(p, {amount}); heal(p, d30) }} }}
            x += 1000 * ship.damaged + damage(pick(ship.components), 3d6, threshold = d10)"
        );
        for defence in ["resistant", "vulnerable"] {
            let rules = format!("defaults.ship.{defence} = ['fire']\nrules.r = {{ on = 'dawn', do = '''{script}''' }}");
            let toml = voyage(&rules).replace("hp = 100,", &format!("hp = {hull},"));
            assert!(x_in_all_code(&toml, 60).iter().any(|&x| x > 0.0), "{amount}");
        }
    }
    for damage in ["d4 - 3", "1d6 + 5000000000", "40d20", "7"] {
        let rules = "rules.act.do = 'for w in ship.weapons { x += attack(w, nearest(enemies).hull) }'
            rules.noted = { on = 'hit', do = 'x += 0.5' }";
        let toml = boats(&["red", "blue"], 2, rules).replace("2d12", damage);
        assert!(x_in_all_code(&toml, 40).iter().all(|&x| x > 0.0), "{damage}");
    }
}
