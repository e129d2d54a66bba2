//! Lists, pools, charts, decks and fields of dice: in play, in `odds`, and when they go wrong.

use super::*;
use crate::odds::{Setting, work_out};

const CHARTS: &str = r#"
choices.place = ["bow", "waist", "stern"]
params = { sizes = [3, "1,000", "1 + 1"], ends = ["bow", "stern"], sides = 8 }
vars.cards = "list_of(3, 1) + [5]"
fields.unit = { guns = [2, 4], bite = { value = "d4", each_use = true } }
tables.ranges = { args = ["guns", "hexes"], columns = ["1-", "2-3", 4], rows = { 1-3 = [1, 2, 3], 4 = 9, "5+" = [4, "d6", 6] } }
tables.hits = { roll = "d4", gives = ["at", "harm"], rows = { 1 = 0, 2-3 = ["bow", 2], 4 = ["stern", "2 * rolled"] } }
rules.harm_of = { args = ["hit: hits"], do = "hit.harm" }
"#;

fn scenario(script: &str) -> String {
    let rules = voyage(&format!("rules.test = {{ on = 'start', do = '''{script}\n''' }}\n{CHARTS}"));
    rules.replace("pace = 100,", "pace = 100, bite = '2d6 + ship.quality',")
}

#[test]
fn lists_are_values() {
    for (script, expected) in [
        ("x = sum(sizes) + count(sizes)", 1008.0),
        ("let a = [1, 2]; let b = a; b[2] += 5; b += [1]; x = 100 * sum(a) + sum(b)", 309.0),
        ("ship.guns[2] -= 1; nobody.guns[2] = 9; x = ship.guns[2] + 10 * (ship.guns == [2, 3])", 13.0),
        ("x = (ends[2] == stern) + count(without(ends + ends, bow), stern) + matches(ends)", 4.0),
        ("for n in numbers(2, 9) where n > 3 { x += n; if n == 5 { break } }", 9.0),
        ("x = best(n in [4, -7, 7], abs(n)) + highest([]) + (not [])", -6.0),
        ("x = bracket(-1, [0, 5]) + 10 * bracket(5, [0, 5])", 31.0),
        ("for n in [-1, 0, 1.5, 2, 99] { x = 10 * x + chart(n, 0: 1, 2: 5, sides: 7) }", 1157.0),
        ("x = (chart(3, 1: bow, 3: stern,) == stern) + 10 * (chart(0, 1: bow) == none)", 11.0),
        ("x = chart(1, 1: 0, 2: draw(cards)) + chart(chart(5, 5: 50%), 25%: count(cards))", 4.0),
        ("x = ranges(2, -5) + 10 * ranges(3, 3) + 100 * ranges(4, 99) + 1000 * ranges(9, 4)", 6921.0),
        ("repeat 4 { x += draw(cards) }; x += 100 * count(cards)", 8.0),
        ("repeat 7 { x += draw(cards, [1, 2, 3]) }", 14.0),
    ] {
        assert_eq!(mean(&scenario(script), "x", 3), expected, "{script}");
    }
}

/// Each mean is worked out on paper, or by a count of cases. Play and `odds` must both meet it.
#[test]
fn play_and_odds_both_meet_the_exact_means() {
    const TRIALS: u64 = 3000;
    let over = |sides: [u32; 3], of: &dyn Fn([f64; 3]) -> f64| {
        let ways: u32 = sides.iter().product();
        let fall = |way: u32| [way, way / sides[0], way / sides[0] / sides[1]];
        let dice = |way| std::array::from_fn(|at| f64::from(1 + fall(way)[at] % sides[at]));
        (0..ways).map(|way| of(dice(way))).sum::<f64>() / f64::from(ways)
    };
    let asked = |[a, b, c]: [f64; 3]| {
        let matches = if a == b && b == c {
            3.0
        } else if a == b || b == c || a == c {
            2.0
        } else {
            1.0
        };
        a.max(b).max(c) * matches + [a, b, c].into_iter().filter(|&die| die == 6.0).count() as f64
    };
    for (formula, expected) in [
        ("1 + chart(d6, 2: 6, 4: d4, 6: {d2, d2}kh1)", 1.0 + (2.0 * 6.0 + 2.0 * 2.5 + 1.75) / 6.0),
        ("d(sides) + 2d(d2 * 2)", 4.5 + 4.0),
        ("4dF + dF + d{1,1,2,3}", 1.75),
        ("7d6cs>=5", 7.0 / 3.0),
        ("8d6min2 + d6min2", 9.0 * 22.0 / 6.0),
        ("2d6ro<=2", 2.0 * (3.0 + 3.5 / 3.0)),
        ("5d6dl1dh1", 10.5),
        ("3d6!(5+)", 3.0 * 3.5 * 1.5),
        ("4d10!(new)cs>=8", 4.0 * 0.3 / 0.9),
        ("{d6,d8,d10}kh2", over([6, 8, 10], &|[a, b, c]| a + b + c - a.min(b).min(c))),
        ("{d6,d8,d10}cs>=5", 2.0 / 6.0 + 0.5 + 0.6),
        ("pool(d4, 2d6)[1]", over([4, 6, 6], &|[a, b, c]| a.max(b).max(c))),
        ("if true { let p = pool(3d6); highest(p) * matches(p) + count(p, 6) }", over([6; 3], &asked)),
        ("count(n in pool(4d6) where n >= sides - 3)", 4.0 / 3.0),
        ("if true { let t = [0]; for n in pool(2d4) where n > 1 { t[1] += n }; t[1] }", 4.5),
        ("pick(n in [1, 2, 0, 3], n)", 14.0 / 6.0),
        ("pick(p in ship.components, p.hp).ac", (1500.0 + 480.0) / 140.0),
        ("highest(list_of(c in pick(2, cards), c))", 3.0),
        ("ranges(5, d4)", (4.0 + 7.0 + 6.0) / 4.0),
        ("harm_of(hits()) + (hits().at == bow)", 3.5),
        ("ship.bite * ship.bite", 81.0),
    ] {
        let toml = scenario(&format!("x = {formula}"));
        let loaded = Scenario::from_text("test.toml", &toml, &[]).unwrap();
        let document = loaded.documents()[0].1;
        let setting = Setting { document: Some(document), ship: Some(&document.stat_blocks["sloop"]) };
        let odds = work_out(formula, setting).unwrap_or_else(|fault| panic!("{fault}")).numbers.unwrap();
        assert!((odds.mean() - expected).abs() < 1e-9, "{formula}: {}", odds.mean());
        let (played, noise) = (mean(&toml, "x", TRIALS), odds.standard_deviation() / (TRIALS as f64).sqrt());
        assert!((played - expected).abs() < 4.0 * noise, "{formula}: {played}");
    }
}

#[test]
fn a_name_of_the_users_beats_each_new_form() {
    let own = "params = { dF = 7, d6min2 = 10, d6cs = 9 }
        rules.d = { args = ['n'], do = '100 * n' }
        rules.pool = { args = ['n'], do = '1000 * n' }
        events.aim.it.n = 2";
    assert_eq!(x_of("x = dF + d6min2 + (d6cs>=5) + d(3) + pool(2) + emit(aim)", own), 2320.0);
}

#[test]
fn what_goes_wrong_is_said_with_its_remedy() {
    for (script, words) in [
        ("x = sizes[2 + d2 + 1]", ["in this list, which has 3", "items count from 1"]),
        ("x = sizes[0]", ["no item 0", "`[1]`"]),
        ("repeat 5 { draw(cards) }", ["empty deck", "to reshuffle"]),
        ("x = draw(sizes)", ["a var or a field", "`[vars]`"]),
        ("x = ranges(1, 5)", ["no column for 5", "leave the end open"]),
        ("x = hits().hurt", ["no value `hurt`", "harm"]),
        ("x = highest(5d6)", ["a list of numbers is needed", "`pool(5d6)`"]),
        ("x = pool(5d6)", ["a number is needed", "`sum(…)`"]),
        ("x = count([1, 'bow'])", ["is a name", "a number is needed"]),
        ("x = count(numbers(1, 1e12))", ["at most 1000 items", "keep a count"]),
        ("let n = 0; while true { n += 1000; cards = numbers(n, n + 999) }", ["4000000 items", "less often"]),
        ("x = pick(n in [1, -2], n)", ["weight cannot be -2", "max(0"]),
        ("x = d(d2 / 4)", ["cannot roll a die of", "`floor`"]),
        ("ship.bite += 1", ["cannot be changed", "another field"]),
    ] {
        let said = refusal(&scenario(script));
        assert!(words.iter().all(|words| said.contains(words)) && said.contains("test.toml"), "{said}");
    }
    let ragged = refusal(&scenario("x = 1").replace("[1, 2, 3]", "[1, 2]"));
    assert!(ragged.contains("`columns` lists 3, and this lists 2"), "{ragged}");
}
