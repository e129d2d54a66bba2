//! What a document declares, and what the engine does: names, fields and events.

mod events;
mod fields;
mod names;

use std::ops::Range;

use super::{IndexSet, Type};
use crate::document::model::{Battle, Check, Code, Document, Effect, Play, Routine, RoutineKind};
use crate::program::layout::outcome;
use crate::script::ast::{Expr, ExprKind};
use crate::script::walk;

pub use events::{Audience, EventId, Events, Hook, PayloadField, event};
pub use fields::{Access, Field, FieldId, Fields, Home, PART_LISTS, is_unit_field};
pub use names::{Names, group};

pub struct Symbols<'d> {
    pub document: &'d Document,
    /// Those of every variant, so that all have the same metrics.
    pub outcomes: IndexSet<&'d str>,
    pub names: Names<'d>,
    pub fields: Fields<'d>,
    pub events: Events<'d>,
}

impl<'d> Symbols<'d> {
    pub fn new(document: &'d Document, outcomes: IndexSet<&'d str>) -> Self {
        let names = Names::new(document, &outcomes);
        Self { document, outcomes, names, fields: Fields::new(document), events: Events::new(document) }
    }

    /// Declares the quoted names in a script, and the kinds of its rolls.
    pub(super) fn declare_names_in(&mut self, code: &'d Code) {
        for expr in walk::expressions(&code.tree) {
            match &expr.kind {
                ExprKind::Quoted(name) => self.names.all.extend([name.as_str()]),
                ExprKind::Call { callee, args, .. } if callee.text == "roll" => {
                    self.names.add(group::ROLL, args.get(1).and_then(spelt_name));
                }
                _ => {}
            }
        }
    }

    pub fn param(&self, index: usize) -> (&'d str, &'d Code) {
        let (name, param) = self.document.params.get_index(index).expect("a param's own index");
        (name, &param.code)
    }

    pub fn routine(&self, index: usize) -> (&'d str, &'d Routine) {
        let (name, routine) = self.document.routines.get_index(index).expect("a routine's own index");
        (name, routine)
    }

    pub fn effect(&self, index: usize) -> (&'d str, &'d Effect) {
        let (name, effect) = self.document.effects.get_index(index).expect("an effect's own index");
        (name, effect)
    }

    pub fn bearer_type(&self, effect: usize) -> Type {
        if self.effect(effect).1.fits.is_some() { Type::Part } else { Type::Unit }
    }

    /// One of `[battles]`, or with no index the scenario's own.
    pub fn battle(&self, index: Option<usize>) -> (&'d str, &'d Battle) {
        match (index.and_then(|index| self.document.battles.get_index(index)), &self.document.play) {
            (Some((name, battle)), _) => (name, battle),
            (None, Some(Play::Battle(battle))) => ("battle", battle),
            (None, _) => unreachable!("only a battle scenario has a battle of its own"),
        }
    }

    /// The index of the outcome that has this name.
    pub fn outcome(&self, name: u32) -> usize {
        self.outcomes.get_index_of(self.names.text(name)).expect("an outcome's own name")
    }
}

/// The engine's outcomes, and those that the documents' scripts speak of, whether or not they can be reached.
pub fn outcomes_in<'d>(documents: impl IntoIterator<Item = &'d Document>) -> IndexSet<&'d str> {
    let scripts = documents.into_iter().flat_map(|document| {
        let routines = document.routines.values().flat_map(scripts_of);
        let effects = document.effects.values().flat_map(|effect| effect.on.values().map(|(code, _)| code));
        routines.chain(effects).chain(document.params.values().chain(document.vars.values()).map(|value| &value.code))
    });
    let scripts = scripts.filter(|code| ["end", "leave", "withdraw"].iter().any(|callee| code.text.contains(callee)));
    let named = scripts.flat_map(|code| walk::expressions(&code.tree)).filter_map(|expr| match &expr.kind {
        ExprKind::Call { callee, args, .. } => match (callee.text.as_str(), &args[..]) {
            ("end", [outcome]) | ("leave" | "withdraw", [_, outcome]) => spelt_name(outcome),
            _ => None,
        },
        _ => None,
    });
    outcome::NAMES.into_iter().chain(named).collect()
}

/// A word, with or without quotes.
pub fn spelt_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Word(name) | ExprKind::Quoted(name) => Some(name),
        _ => None,
    }
}

pub fn scripts_of(routine: &Routine) -> Vec<&Code> {
    match &routine.kind {
        RoutineKind::Rule(rule) => rule.when.iter().chain([&rule.script]).collect(),
        RoutineKind::Table(table) => {
            let across = table.columns.iter().map(|columns| &columns.across);
            table.rows.iter().flat_map(|row| &row.script).chain([&table.roll]).chain(across).collect()
        }
        RoutineKind::Check(check) => {
            let results = [&check.total_success, &check.success, &check.failure, &check.total_failure];
            results.into_iter().flatten().chain(&check.rolls).chain([&check.dc]).collect()
        }
    }
}

/// What a routine is called in messages.
pub fn noun_of(routine: &Routine) -> &'static str {
    match routine.kind {
        RoutineKind::Rule(_) => "rule",
        RoutineKind::Table(_) => "table",
        RoutineKind::Check(_) => "check",
    }
}

/// One of the four ways that a group check can go.
pub struct CheckResult<'d> {
    pub name: &'static str,
    /// How many of the rolls pass. With few rolls, it may be empty.
    pub passes: Range<usize>,
    pub is_success: bool,
    pub script: Option<&'d Code>,
}

/// Worst first.
pub fn check_results(check: &Check) -> [CheckResult<'_>; 4] {
    let (all, half) = (check.rolls.len(), check.rolls.len().div_ceil(2));
    let (failure, success) = (check.failure.as_ref(), check.success.as_ref());
    [
        ("total_failure", 0..1, false, check.total_failure.as_ref().or(failure)),
        ("failure", 1..half, false, failure),
        ("success", half..all, true, success),
        ("total_success", all..all + 1, true, check.total_success.as_ref().or(success)),
    ]
    .map(|(name, passes, is_success, script)| CheckResult { name, passes, is_success, script })
}
