//! A change of pace `for 1 day` that is made at dusk lapses that same night, before the ship has sailed a mile.

use std::collections::HashSet;

use super::range::Ranges;
use super::{Linter, Own};
use crate::document::model::{Code, RoutineKind};
use crate::fault::{Fault, Place};
use crate::program::tables::Role;
use crate::script::ast::TimeUnit;
use crate::typecheck::symbols::scripts_of;
use crate::typecheck::tree::{Duration, ExprKind, Stmt, StmtKind, Target};
use crate::typecheck::{Checked, walk};

pub fn idle_changes_of_pace(linter: &Linter) -> Vec<Fault> {
    linter.checked.iter().flat_map(|checked| in_variant(checked, linter.own)).collect()
}

fn in_variant(checked: &Checked, own: Own) -> Vec<Fault> {
    let document = checked.symbols.document;
    // Each script still to read, with the last of the user's own places on the way to it from dusk.
    let mut scripts: Vec<(&Code, Option<Place>)> = Vec::new();
    for routine in document.routines.values() {
        if let RoutineKind::Rule(rule) = &routine.kind
            && let Some(on) = rule.on.as_ref().filter(|on| on.text == "dusk")
        {
            scripts.push((&rule.script, Some(on.place.clone()).filter(|place| own.has(place))));
        }
    }
    scripts.extend(document.effects.values().filter_map(|effect| Some((&effect.on.get("dusk")?.0, None))));

    let mut seen = HashSet::new();
    let mut warnings = Vec::new();
    while let Some((code, call_site)) = scripts.pop() {
        let Some(script) = checked.find(code) else { continue };
        let blamed = |span| if own.has(&code.place) { Some(code.place_of(span)) } else { call_site.clone() };
        let idle = walk::statements(&script.body).filter(|statement| lapses_tonight(statement, checked));
        for place in idle.filter_map(|statement| blamed(statement.span)) {
            let mut warning = Fault::at(&place, "a one-day change of pace at dusk has no effect");
            if !own.has(&code.place) {
                warning = warning.note(format!("this leads to one in {}", code.place.source.name));
            }
            warnings.push(
                *warning
                    .note("the day's miles are sailed before dusk, and `for 1 day` lapses that night")
                    .help("make it at dawn, or `for 2 days` to cover tomorrow"),
            );
        }
        for expr in walk::expressions(&script.body) {
            if let ExprKind::Routine { index, .. } = expr.kind
                && seen.insert((index, own.has(&code.place) || call_site.is_some()))
            {
                let place = blamed(expr.span);
                scripts
                    .extend(scripts_of(checked.symbols.routine(index).1).into_iter().map(|code| (code, place.clone())));
            }
        }
    }
    warnings
}

fn lapses_tonight(statement: &Stmt, checked: &Checked) -> bool {
    match &statement.kind {
        StmtKind::Assign { target: Target::Field { field, .. }, lasting: Some(lasting), .. }
            if let Duration { count, unit: TimeUnit::Day } = &**lasting =>
        {
            checked.symbols.fields[*field].role == Role::Pace && Ranges::new(checked).of(count).value() == Some(1.0)
        }
        _ => false,
    }
}
