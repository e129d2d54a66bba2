//! Conditions that can never hold, or that always do.
//!
//! One that rests only on params is a switch, and is meant to be fixed. One that sets dice against a param is reported
//! if it comes out the same way in every variant.

use std::ptr;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::Linter;
use super::discarded::is_pure;
use super::range::{Range, Ranges};
use crate::document::model::{Code, Document, RoutineKind};
use crate::fault::{Fault, Place};
use crate::script::ast::Operator;
use crate::typecheck::signatures::Function;
use crate::typecheck::tree::{Expr, ExprKind, List, ListKind, Script, Stmt, StmtKind};
use crate::typecheck::{Type, walk};

/// A longer chain of `and` and `or` is not searched for a contradiction.
const MOST_COMPARISONS: usize = 16;

pub fn fixed(linter: &Linter) -> Vec<Fault> {
    // By script: the warnings that each variant so far has given.
    let mut agreed = IndexMap::<&Place, Vec<Fault>>::new();
    for (checked, script) in linter.own_scripts() {
        let mut ranges = Ranges::new(checked);
        // Other scenarios may give a shared file's params other values.
        ranges.params_are_fixed = linter.is_in_scenario(&script.code.place);
        let found = in_script(script, ranges, is_when(script, checked.symbols.document));
        let is_found = |old: &Fault| found.iter().any(|new| (&new.place, &new.message) == (&old.place, &old.message));
        agreed.entry(&script.code.place).or_insert_with(|| found.clone()).retain(is_found);
    }
    agreed.into_values().flatten().collect()
}

fn is_when(script: &Script, document: &Document) -> bool {
    let name = script.definition.name;
    let when = match (script.definition.noun, document.routines.get(name).map(|routine| &routine.kind)) {
        ("rule", Some(RoutineKind::Rule(rule))) => rule.when.as_ref(),
        _ => document.metrics.get(name).and_then(|metric| metric.when.as_ref()),
    };
    when.is_some_and(|when| ptr::eq(when, script.code))
}

/// `is_condition` says that the script's own value is tested.
pub fn in_script<'a>(script: &'a Script, mut ranges: Ranges<'a>, is_condition: bool) -> Vec<Fault> {
    ranges.enter(script);
    let (code, tested) = (script.code, tested(script, is_condition));
    let all =
        walk::expressions(&script.body).filter(|expr| is_question(expr) || tested.contains(&ptr::from_ref(*expr)));
    let mut warnings: Vec<Fault> = Vec::new();
    // Operands come after what they are part of, so this meets the innermost first.
    for expr in all.collect::<Vec<_>>().into_iter().rev() {
        let Some(holds) = by_range(expr, &mut ranges).or_else(|| by_cases(expr, &[], code, &mut ranges)) else {
            continue;
        };
        let place = code.place_of(expr.span);
        let is_inside = |other: &Place| place.range.start <= other.range.start && other.range.end <= place.range.end;
        if !warnings.iter().filter_map(|warning| warning.place.as_ref()).any(is_inside) {
            let message = if holds { "this condition always holds" } else { "this condition can never hold" };
            warnings.push(*explain(Fault::at(&place, message), expr, code, &mut ranges));
        }
    }
    for statement in walk::statements(&script.body) {
        ruled_out(statement, &mut Vec::new(), code, &mut ranges, &mut warnings);
    }
    warnings
}

/// Finds the `r >= 5` of `if r >= 3 { … } else if r >= 5 { … }`. `given` is how the conditions on the way here came
/// out. It follows only an `if` that opens a branch, since nothing can have changed by then.
fn ruled_out<'a>(
    statement: &'a Stmt,
    given: &mut Vec<(&'a Expr, bool)>,
    code: &Code,
    ranges: &mut Ranges<'a>,
    warnings: &mut Vec<Fault>,
) {
    let StmtKind::If { condition, then, otherwise } = &statement.kind else { return };
    let place = code.place_of(condition.span);
    let is_warned_of =
        warnings.iter().filter_map(|it| it.place.as_ref()).any(|it| place.range.contains(&it.range.start));
    if is_warned_of || given.len() > MOST_COMPARISONS {
        return;
    }
    if !given.is_empty() && by_cases(condition, given, code, ranges) == Some(false) {
        let warning = Fault::at(&place, "this condition can never hold")
            .note("the conditions on the way to it have ruled it out")
            .help("only the first branch that holds is run, so put the narrowest condition first");
        return warnings.push(*warning);
    }
    for (branch, holds) in [(then, true), (otherwise, false)] {
        if let Some(first) = branch.first() {
            given.push((condition, holds));
            ruled_out(first, given, code, ranges, warnings);
            given.pop();
        }
    }
}

/// The formulas that are tested for being other than 0.
fn tested(script: &Script, is_condition: bool) -> HashSet<*const Expr> {
    fn filter(list: &List) -> Option<&Expr> {
        if let ListKind::Query { filter, .. } = &list.kind { filter.as_ref() } else { None }
    }
    let mut tested: Vec<&Expr> = script.sole_expression().filter(|_| is_condition).into_iter().collect();
    for statement in walk::statements(&script.body) {
        match &statement.kind {
            StmtKind::If { condition, .. } | StmtKind::While { condition, .. } => tested.push(condition),
            StmtKind::For { list, .. } => tested.extend(filter(list)),
            _ => {}
        }
    }
    for expr in walk::expressions(&script.body) {
        match &expr.kind {
            ExprKind::Binary { op: Operator::And | Operator::Or, left, right } => tested.extend([&**left, &**right]),
            // The checker makes a `chart` into an `if` that nobody wrote.
            ExprKind::If { condition, .. } if condition.span == expr.span => {}
            ExprKind::Not(inner) | ExprKind::If { condition: inner, .. } => tested.push(inner),
            ExprKind::List(list) => tested.extend(filter(list)),
            ExprKind::Call(call) if call.function == Function::Choose => tested.extend(call.args.first()),
            _ => {}
        }
    }
    tested.into_iter().map(ptr::from_ref).collect()
}

fn is_comparison(op: Operator) -> bool {
    use Operator::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
    matches!(op, Equal | NotEqual | Less | AtMost | Greater | AtLeast)
}

fn is_question(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary { op, .. } => is_comparison(*op) || matches!(op, Operator::And | Operator::Or),
        ExprKind::Call(call) => call.function == Function::Chance,
        _ => false,
    }
}

fn by_range<'a>(expr: &'a Expr, ranges: &mut Ranges<'a>) -> Option<bool> {
    match expr.kind {
        // `while true` is meant.
        ExprKind::Number(_) if expr.ty == Type::Truth => None,
        // These are fixed only if an operand is, and that has been judged already.
        ExprKind::Not(_) | ExprKind::Binary { op: Operator::And | Operator::Or, .. } => None,
        _ => ranges.of(expr).truth().filter(|_| ranges.basis.dice || !ranges.basis.setting),
    }
}

/// Finds `x > 5 and x < 3`, or `x != 1 or x != 2`, by trying `x` at and between the values that it is compared with.
/// It leaves out the values at which a `given` condition would have come out the other way.
fn by_cases<'a>(expr: &'a Expr, given: &[(&'a Expr, bool)], code: &Code, ranges: &mut Ranges<'a>) -> Option<bool> {
    let all = || given.iter().map(|&(condition, _)| condition).chain([expr]);
    let mut compared: Vec<(&Expr, f64)> = Vec::new();
    let mut waiting: Vec<&Expr> = all().collect();
    while let Some(next) = waiting.pop() {
        match &next.kind {
            ExprKind::Binary { op: Operator::And | Operator::Or, left, right } => waiting.extend([&**left, &**right]),
            ExprKind::Not(inner) => waiting.push(inner),
            ExprKind::Binary { op, left, right } if is_comparison(*op) => {
                for (subject, bound) in [(left, right), (right, left)] {
                    if is_stored(subject)
                        && let Some(bound) = ranges.of(bound).value().filter(|_| !ranges.basis.setting)
                    {
                        compared.push((subject, bound));
                    }
                }
            }
            _ => {}
        }
    }
    // A call between two comparisons may change what they read.
    let calls = || !walk::with_operands(all()).all(is_pure);
    if compared.len() > MOST_COMPARISONS || compared.len() < 2 || calls() || ranges.of(expr).truth().is_some() {
        return None;
    }
    compared.iter().find_map(|(subject, _)| {
        let same: Vec<_> = compared.iter().filter(|(other, _)| text(other, code) == text(subject, code)).collect();
        let near = |&&(_, a): &&(&Expr, f64)| same.iter().map(move |(_, b)| (a + b) / 2.0).chain([a - 0.5, a + 0.5]);
        let mut answers = same.iter().flat_map(near).filter_map(|value| {
            ranges.supposed = same.iter().map(|(term, _)| (*term, value)).collect();
            let mut truth = |expr: &'a Expr| ranges.of(expr).truth().filter(|_| !ranges.basis.setting);
            let is_possible = given.iter().all(|&(condition, holds)| truth(condition) != Some(!holds));
            let answer = is_possible.then(|| truth(expr));
            ranges.supposed.clear();
            answer
        });
        let first = answers.next()??;
        answers.all(|answer| answer == Some(first)).then_some(first)
    })
}

/// Whether it is the same each time that one formula reads it.
fn is_stored(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Field { thing: owner, .. } | ExprKind::Part { unit: owner, .. } => is_stored(owner),
        ExprKind::Local(_) | ExprKind::Var(_) | ExprKind::Metric(_) | ExprKind::Payload(_) | ExprKind::Rolled => true,
        kind => matches!(kind, ExprKind::Ship | ExprKind::Voyager | ExprKind::Bearer),
    }
}

fn text<'a>(expr: &Expr, code: &'a Code) -> &'a str {
    code.text.get(expr.span.start..expr.span.end).unwrap_or_default()
}

fn explain<'a>(warning: Box<Fault>, expr: &'a Expr, code: &Code, ranges: &mut Ranges<'a>) -> Box<Fault> {
    let mut describe = |term: &'a Expr| {
        let (Range { low, high, .. }, is_number, term) = (ranges.of(term), term.ty.is_number(), text(term, code));
        match (low.is_finite(), high.is_finite()) {
            _ if !is_number => None,
            _ if low == high => (term != low.to_string()).then(|| format!("`{term}` is {low}")),
            (true, true) => Some(format!("`{term}` is from {low} to {high}")),
            (true, false) => Some(format!("`{term}` is at least {low}")),
            (false, true) => Some(format!("`{term}` is at most {high}")),
            (false, false) => None,
        }
    };
    match &expr.kind {
        ExprKind::Binary { op, left, right } if is_comparison(*op) => {
            let notes = [describe(left), describe(right)].into_iter().flatten();
            let warning = notes.fold(warning, Fault::note);
            match [left, right].into_iter().map(|side| text(side, code)).find(|side| side.ends_with('%')) {
                Some(percent) => warning.help(format!("for that many times in 100, write `chance({percent})`")),
                None => warning,
            }
        }
        ExprKind::Binary { op: Operator::And | Operator::Or, .. } => {
            warning.help("see whether `and` and `or`, or `<` and `>`, have changed places")
        }
        ExprKind::Call(call) if call.function == Function::Chance => {
            warning.help("a chance runs from 0 to 1, as in `chance(0.3)` or `chance(30%)`")
        }
        _ => warning
            .note("a value by itself counts as true unless it is 0")
            .help("each side of `and` and `or` is a whole comparison, as in `let r = d6; r == 1 or r == 2`"),
    }
}
