mod newer_forms;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::ast::*;
use super::*;
use crate::dice::Dice;

/// The tree as script text with every parenthesis shown, so that it also reads back as the same tree.
fn show(expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::Number(value) => value.to_string(),
        ExprKind::Knob(slot) => format!("knob {slot}"),
        ExprKind::Truth(truth) => truth.to_string(),
        ExprKind::Quoted(name) => format!("'{name}'"),
        ExprKind::Word(word) => word.clone(),
        ExprKind::Dice { count, die } => match count.kind {
            ExprKind::Number(n) => Dice { count: n as u32, die: *die }.to_string(),
            _ => format!("({}){}", show(count), &Dice { count: 1, die: *die }.to_string()[1..]),
        },
        ExprKind::SizedDice { count, sides, die } => {
            let modifiers = Dice { count: 1, die: *die }.to_string().replace("1d10000", "");
            format!("({})d({}){modifiers}", show(count), show(sides))
        }
        ExprKind::MixedDice { entries, keep, successes } => {
            format!(
                "{{{}}}{keep}{}",
                show_all(entries),
                successes.map_or(String::new(), |wanted| format!("cs{wanted}"))
            )
        }
        ExprKind::List(items) => format!("[{}]", show_all(items)),
        ExprKind::Index { list, place } => format!("{}[{}]", show(list), show(place)),
        ExprKind::Field { owner, field } => format!("{}.{}", show(owner), field.text),
        ExprKind::Call { callee, args, named } => {
            let named = named.iter().map(|(name, value)| format!("{} = {}", name.text, show(value)));
            format!("{}({})", callee.text, args.iter().map(show).chain(named).collect::<Vec<_>>().join(", "))
        }
        ExprKind::Query(query) => show_query(query),
        ExprKind::If { condition, then, otherwise } => {
            format!("(if {} {{{}}} else {{{}}})", show(condition), show_block(then), show_block(otherwise))
        }
        ExprKind::Negate(inner) => format!("(-{})", show(inner)),
        ExprKind::Not(inner) => format!("(not {})", show(inner)),
        ExprKind::Binary { op, left, right } => format!("({} {} {})", show(left), SIGNS[*op as usize], show(right)),
    }
}

fn show_all(items: &[Expr]) -> String {
    Vec::from_iter(items.iter().map(show)).join(", ")
}

const SIGNS: [&str; 12] = ["or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/"];

fn show_query(query: &Query) -> String {
    let filter = query.filter.as_ref().map_or(String::new(), |filter| format!(" where {}", show(filter)));
    format!("{} in {}{filter}", query.item.text, show(&query.list))
}

fn show_block(block: &Block) -> String {
    let time = |lasting: &Duration| format!(" for {} {:?}", show(&lasting.count), lasting.unit).to_lowercase();
    let statement = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Let { name, value } => format!("let {} = {}", name.text, show(value)),
        StmtKind::Assign { target, change, value, lasting } => {
            let sign = ["=", "+=", "-=", "*="][*change as usize];
            format!("{} {sign} {}{}", show(target), show(value), lasting.as_deref().map(time).unwrap_or_default())
        }
        StmtKind::If { condition, then, otherwise } => {
            format!("if {} {{{}}} else {{{}}}", show(condition), show_block(then), show_block(otherwise))
        }
        StmtKind::Repeat { times, body } => format!("repeat {} {{{}}}", show(times), show_block(body)),
        StmtKind::While { condition, body } => format!("while {} {{{}}}", show(condition), show_block(body)),
        StmtKind::For { query, body } => format!("for {} {{{}}}", show_query(query), show_block(body)),
        StmtKind::With { unit, body } => format!("with {} {{{}}}", show(unit), show_block(body)),
        StmtKind::Break => "break".into(),
        StmtKind::Return(value) => value.as_ref().map_or("return".into(), |value| format!("return {}", show(value))),
        StmtKind::Timed { call, lasting } => show(call) + &time(lasting),
        StmtKind::Expr(value) => show(value),
    };
    block.iter().map(statement).collect::<Vec<_>>().join("; ")
}

fn assert_read(cases: &[(&str, &str)]) {
    for (text, tree) in cases {
        assert_eq!(parse(text).map(|block| show_block(&block)).as_deref(), Ok(*tree), "{text}");
    }
}

/// Each case is a script, the part of it that is blamed, and words of the message or the help.
fn assert_refused(cases: &[(&str, &str, &str)]) {
    for (text, blamed, words) in cases {
        let SyntaxError { span, message, help } = parse(text).expect_err(text);
        let said = format!("{message} / {}", help.unwrap_or_default());
        assert!(said.contains(words), "{text}: {said}");
        assert_eq!(&text[span.start..span.end], *blamed, "{text}: {said}");
    }
}

#[test]
fn operators_bind_as_documented() {
    assert_read(&[
        ("2 + 3 * d4 >= 11 and not chance(25%)", "(((2 + (3 * 1d4)) >= 11) and (not chance(0.25)))"),
        ("a or b and not c == d", "(a or (b and (not (c == d))))"),
        ("not a and b", "((not a) and b)"),
        ("1 - 2 - 3 / 4 / 5", "((1 - 2) - ((3 / 4) / 5))"),
        ("-a.b * -2", "((-a.b) * (-2))"),
        ("a < b and b < c", "((a < b) and (b < c))"),
        ("(a < b) == true", "((a < b) == true)"),
        ("+6", "6"),
        ("15_000 + .5 + 1e3 + 0.7%", "(((15000 + 0.5) + 1000) + 0.007)"),
        ("a ≥ 1 and b ≠ 2 ÷ c", "((a >= 1) and (b != (2 / c)))"),
    ]);
}

#[test]
fn statements_are_read() {
    assert_read(&[
        ("", ""),
        ("\r\n# nothing\r\n;;", ""),
        ("let größe = 1 # why\r\n größe *= 2", "let größe = 1; größe *= 2"),
        ("x = 1 + if a { 2 } else { 3 } * 4", "x = (1 + ((if a {2} else {3}) * 4))"),
        ("if a { 2 } else { 3 } + 4", "((if a {2} else {3}) + 4)"),
        ("f(if a {\n let b = 2\n b\n }\n else { 3 })", "f((if a {let b = 2; b} else {3}))"),
        ("if a { 1 }\nelse if b { 2 }\n\nelse\n{ 3 }\n-4", "if a {1} else {if b {2} else {3}}; (-4)"),
        ("repeat 1d4 { while x { break }; return }", "repeat 1d4 {while x {break}; return}"),
        ("for p in ship.components where p.hp > 0 { }", "for p in ship.components where (p.hp > 0) {}"),
        ("with nearest(enemies) { return ship.hull.hp }", "with nearest(enemies) {return ship.hull.hp}"),
        ("with (foe) { }", "with foe {}"),
        ("ship.pace *= 0.5 for 1 day", "ship.pace *= 0.5 for 1 day"),
        ("apply(ship, 'becalmed') for 1d3 + 1 hours", "apply(ship, 'becalmed') for (1d3 + 1) hour"),
        ("with = where; days += turn for rounds rounds", "with = where; days += turn for rounds round"),
        ("damage(p,\n 3, fire,\n threshold = 0,\n)", "damage(p, 3, fire, threshold = 0)"),
        (
            "pick(2, p in ship.components) + count(u in us where c)",
            "(pick(2, p in ship.components) + count(u in us where c))",
        ),
        ("nearest(enemies).hull.in.d6", "nearest(enemies).hull.in.d6"),
        ("x =\n 1 +\n\n 2 and\n (3\n - 4)", "x = ((1 + 2) and (3 - 4))"),
        ("d20_bonus + d + x + x2 + old1 + dl", "(((((d20_bonus + d) + x) + x2) + old1) + dl)"),
    ]);
    assert_eq!(parse_duration(" 2d6 hours\n").map(|d| (show(&d.count), d.unit)), Ok(("2d6".into(), TimeUnit::Hour)));
    assert!(["3", "3 weeks", "3 days late", "hours"].iter().all(|text| parse_duration(text).is_err()));
}

#[test]
fn dice_are_read_as_people_write_them() {
    assert_read(&[
        ("16 (3d10)", "3d10"),
        ("16(3d10)", "3d10"),
        ("2 * 7 (1d8 + 3)", "(2 * (1d8 + 3))"),
        ("3D6", "3d6"),
        ("d% + 2D% + d00 + d000", "(((1d100 + 2d100) + 1d100) + 1d1000)"),
        ("2d20kh + 2d20KL", "(2d20kh1 + 2d20kl1)"),
        ("4d6dl1 + 4d6dh2", "(4d6dl1 + 4d6dh2)"),
        ("1d6!+1", "(1d6! + 1)"),
        ("1d6! > 5", "(1d6! > 5)"),
        ("d6!=6", "(1d6 != 6)"),
        ("d6!==7", "(1d6! == 7)"),
        ("4d6ro1kh3", "4d6ro1kh3"),
        ("(1d4)d6 + (n)d20kh2", "((1d4)d6 + (n)d20kh2)"),
        ("5 / 1d10x100", "(5 / (1d10 * 100))"),
        ("3d6 x 1,000", "(3d6 * 1000)"),
        ("3d6x1,500,000.5", "(3d6 * 1500000.5)"),
        ("3d6 X10 + 2d4x 5", "((3d6 * 10) + (2d4 * 5))"),
        ("(1d4 + 1) x 10 + 10 x d6", "(((1d4 + 1) * 10) + (10 * 1d6))"),
        ("max((3d6 × 1,000), 5)", "max((3d6 * 1000), 5)"),
        ("1d4 + 10 × d6 + d8 * 1.125", "((1d4 + (10 * 1d6)) + (1d8 * 1.125))"),
        ("clamp(x,1,100)", "clamp(x, 1, 100)"),
        ("1d4−1 – 2\u{a0}—\u{202f}3\u{200b}", "(((1d4 - 1) - 2) - 3)"),
        ("x −= 1", "x -= 1"),
    ]);
}

#[test]
fn a_multiplier_that_foundry_would_explode_is_doubted() {
    let text = "1d6x6 + 2d10X5 + 1d6x10 + 1d6 x 6 + 1d6x 6 + 1d6 * 6";
    let doubted = doubtful_multipliers(text).into_iter().map(|doubt| &text[doubt.span.start..doubt.span.end]);
    assert_eq!(doubted.collect::<Vec<_>>(), ["1d6x6", "2d10X5"]);
}

#[test]
fn doubtful_dice_are_refused_with_the_spelling_to_use() {
    assert_refused(&[
        ("1d6r1", "1d6r1", "`1d6ro1`"),
        ("2d20k1", "2d20k1", "`2d20kh1`"),
        ("4d6d1", "4d6d1", "`4d6dl1`"),
        ("1 + d66", "d66", "`d6 * 10 + d6`"),
        ("1d6x", "1d6x", "`1d6!`"),
        ("1d6x + 1", "1d6x", "`1d6!`"),
        ("ld6", "ld6", "`1d6`"),
        ("2d1O", "2d1O", "`2d10`"),
        ("ldl0x100", "ldl0x100", "`1d10x100`"),
        ("1d6!>5", "1d6!", "highest face only"),
        ("1d6!!", "1d6!!", "highest face only"),
        ("4d6!kh3", "4d6!kh3", "disagree"),
        ("4d6kh3ro1", "4d6kh3ro1", "`4d6ro1kh3`"),
        ("5d8dl2ro3", "5d8dl2ro3", "`5d8ro3dl2`"),
        ("1d6ro<2", "1d6ro", "`1d6ro<=2` to take in the 2, or `1d6ro<=1`"),
        ("1d6ro7", "1d6ro7", "no 7"),
        ("1d1!", "1d1!", "for ever"),
        ("2d20kh3", "2d20kh3", "keeps more"),
        ("1d6dl1", "1d6dl1", "drops every"),
        ("1001d6", "1001d6", "1000 dice"),
        ("d99999999999999", "d99999999999999", "10000 sides"),
        ("d0", "d0", "`d10`"),
        ("4dG", "4dG", "`2d6`"),
        ("2d", "2d", "sides"),
        ("1.5d6", "1.5d6", "whole number"),
        ("3 d6", "d6", "`3d6`"),
        ("n d6", "d6", "`(n)d6`"),
        ("1d4+1x10", "1x10", "`(1d4 + 1) * 10`"),
        ("1d4 + 1 x 10", "x", "`(1d4 + 1) * 10`"),
        ("1d4 + 1 × 10", "×", "`(1d4 + 1) × 10`"),
        ("3d6 x 1.000", "1.000", "`1000`, or `1`"),
        ("3d6 * 2.500", "2.500", "`2500`, or `2.5`"),
        ("2(1d6)", "2(1d6)", "`*`"),
        ("2 (a + 1)", "2 (a + 1)", "`*`"),
        ("max(3d6 x 1,500)", "1,500", "`1500`"),
        ("gain(1,000)", "1,000", "`1000`"),
        ("1,5", ",", "`1.5`"),
        ("3d6 x 1\u{a0}000", "000", "`1000`"),
    ]);
}

#[test]
fn slips_are_explained() {
    assert_refused(&[
        ("a && b", "&&", "`and`"),
        ("a || b", "||", "`or`"),
        ("!x", "!", "`not x`"),
        ("if a = 1 { }", "=", "`==`"),
        ("d6 = 6", "d6", "`==`"),
        ("a /= 2", "/=", "`x *= 1 / 2`"),
        ("a % b", "%", "`mod(a, b)`"),
        ("7%2", "%", "`mod(a, b)`"),
        ("has(ship, ‘fire’)", "‘", "straight"),
        ("has(ship, 'fire)", "'fire)", "closing quote"),
        ("x = 1 for 2 days", "x = 1 for 2 days", "`+=`"),
        ("x += 1 for 2 weeks", "weeks", "`days`"),
        ("1 < a <= 3", "<=", "chained"),
        ("a == not b", "not", "parentheses"),
        ("let d6 = 1", "d6", "reserved"),
        ("x = 1\n  - 2", "-", "line above"),
        ("a\nand b", "and", "end the first"),
        ("if a { f(1 }", "(", "never closed"),
        ("x = if a { return 1 }", "return 1", "cannot `return`"),
        ("while a { f(if a { break }) }", "break", "cannot `break`"),
        ("x + if a { x = 1; let x = 2 }", "x = 1", "cannot change `x`"),
        ("if a { 1", "{", "never closed"),
        ("1 }", "}", "no `{`"),
        ("f(a = 1, 2)", "2", "named"),
        ("f(a = 1, a = 2)", "a", "twice"),
        ("1 +\n", "", "the end of the script"),
        ("1e999", "1e999", "too large"),
        ("\u{1b}[2J", "\u{1b}", "\\u{1b}"),
    ]);
}

#[test]
fn deep_trees_are_refused() {
    let nest = |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in
        [("(", ")"), ("f(", ")"), ("-", ""), ("not ", ""), ("if a {", "}"), ("f(u in ", ")"), ("if ", "{}")]
    {
        assert!(parse(&nest(open, close, 64)).is_ok(), "{open}");
        assert!(parse(&nest(open, close, 65)).unwrap_err().message.contains("64 deep"), "{open}");
    }
    for (open, close) in [("", "+1"), ("a.", "a"), ("if a { } else ", "")] {
        let chain = |length| match (open, close) {
            ("a.", _) => open.repeat(length) + close,
            (_, "") => open.repeat(length) + "{ }",
            _ => nest(open, close, length),
        };
        assert!(parse(&chain(190)).is_ok(), "{open}{close}");
        assert!(parse(&chain(50_000)).unwrap_err().message.contains("200 steps"), "{open}{close}");
    }
    let short_chains_stacked = nest("(", &format!("{})", "+1".repeat(50)), 10);
    assert!(parse(&short_chains_stacked).unwrap_err().message.contains("200 steps"));
}

#[test]
fn stated_averages_are_checked_against_their_dice() {
    let text = "16 (3d10) + 17 (3d10) + 165 (30d20) + 8 (2d6) + 35 (1d6 x 10) + 12 (4d6dl1)";
    let wrong: Vec<_> = stated_averages(text).into_iter().filter(|average| !average.agrees()).collect();
    let wrong: Vec<_> = wrong.iter().map(|a| (&text[a.span.start..a.span.end], a.stated, a.actual)).collect();
    assert_eq!(wrong, [("165 (30d20)", 165.0, 315.0), ("8 (2d6)", 8.0, 7.0)]);
    assert_eq!(stated_averages("7 (2d6) hours").len(), 1);
}

#[test]
fn keywords_and_dice_are_reserved() {
    assert!(["if", "true", "or", "d6", "D20", "d20kh1", "d6x10", "ld6"].into_iter().all(is_reserved));
    assert!(!["with", "where", "days", "turn", "d", "x", "dc", "d20_bonus", "gold1"].into_iter().any(is_reserved));
}

#[test]
fn row_keys_are_read_as_books_print_them() {
    for (key, ends) in [
        ("7", (7, 7)),
        ("0", (0, 0)),
        ("01–03", (1, 3)),
        (" 66 -\u{a0}99 ", (66, 99)),
        ("00", (100, 100)),
        ("76—00", (76, 100)),
        ("20+", (20, i64::MAX)),
        ("1-", (i64::MIN, 1)),
        ("−3", (-3, -3)),
        ("-5--1", (-5, -1)),
        ("-2-4", (-2, 4)),
        ("-5-", (i64::MIN, -5)),
    ] {
        assert_eq!(parse_row_key(key), Ok(ends), "{key}");
    }
    for key in ["", "-", "+", "9-1", "00-09", "1--3", "1-2-3", "1.5", "1 2", "3-Jan", "l-9", "99999999999999999999"] {
        assert!(parse_row_key(key).is_err(), "{key}");
    }
}

fn scrap_of_script() -> impl Strategy<Value = String> {
    const PIECES: &str = "a|[|]|d(|d{|dF|cs>=|min2|ship.x|f(|(|)|{|}|1|000|2.5|%|d6|3d|4d6|kh|dl1|ro1|!|x|×|,|;|\n| | | |+|-|−|*|==|=|+=|<|'é'|\
        if |else |for | in |let | and |not |return |with | where | days|.|#";
    prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..9)
        .prop_map(|all| all.concat())
}

fn formula() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(&["a", "2.5", "true", "'x'", "3d6!", "4d6ro1kh3", "ship.hull.hp"][..]);
    leaf.prop_map(String::from).prop_recursive(5, 32, 2, |inner| {
        prop_oneof![
            4 => (inner.clone(), prop::sample::select(&SIGNS[..]), inner.clone())
                .prop_map(|(left, sign, right)| format!("({left} {sign} {right})")),
            1 => inner.clone().prop_map(|operand| format!("(not {operand})")),
            1 => inner.clone().prop_map(|operand| format!("(-{operand})")),
            1 => (inner.clone(), inner).prop_map(|(a, b)| format!("f(u in {a}, n = {b})")),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_read_or_blamed_at_a_real_place(text in prop_oneof![4 => scrap_of_script(), 1 => "\\PC{0,12}"]) {
        for error in [parse(&text).err(), parse_duration(&text).err(), parse_row_key(&text).err()].into_iter().flatten() {
            prop_assert!(text.get(error.span.start..error.span.end).is_some());
        }
    }

    #[test]
    fn a_bracketed_formula_reads_back_the_same(text in formula()) {
        prop_assert_eq!(parse(&text).map(|block| show_block(&block)), Ok(text));
    }

    #[test]
    fn a_dice_term_reads_back_the_same(dice in crate::dice::tests::any_dice(1000, 65)) {
        prop_assert_eq!(parse(&dice.to_string()).map(|block| show_block(&block)), Ok(dice.to_string()));
    }

    #[test]
    fn any_spelling_of_a_range_reads_the_same(low in -99..99i64, more in 0..99i64, dash in " ?[-–—−] ?") {
        prop_assert_eq!(parse_row_key(&format!("{low}{dash}{}", low + more)), Ok((low, low + more)));
    }
}
