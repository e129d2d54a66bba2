//! Finds, without a run, all that loading would refuse, and warns of what loads but looks like a slip.
//!
//! It warns only of the user's own layers, or of a built-in rule set when that is what it is asked about.

mod additions;
mod armour;
mod conditions;
mod discarded;
mod dusk;
mod expects;
mod hidden;
mod labels;
mod no_change;
mod percentages;
mod range;
mod rolled_once;
mod rows;
mod stat_blocks;
mod unused;
mod weapons;

use crate::compile;
use crate::document::Scenario;
use crate::document::model::{Code, Document};
use crate::fault::{Fault, Place, Result};
use crate::gate::Plan;
use crate::program::Program;
use crate::program::outline::Outline;
use crate::script;
use crate::typecheck::trace::Trace;
use crate::typecheck::tree::Script;
use crate::typecheck::{self, Checked, NO_KNOBS};
pub use no_change::{Played, why_no_change};
use range::Ranges;

/// Refuses all that a run or a check would, and a fault in a script that nothing calls; else gives the warnings.
pub fn lint(scenario: &Scenario) -> Result<Vec<Fault>> {
    let plan = scenario.variants[0].document.play.as_ref().map(|_| Plan::new(scenario.clone())).transpose()?;
    for variant in &scenario.variants {
        let within = |fault: Box<Fault>| match scenario.variants.len() {
            1 => fault,
            _ => fault.note(format!("in variant `{}`", variant.name)),
        };
        crate::typecheck::check_all(&variant.document).map_err(within)?;
    }
    Ok(warnings(scenario, plan.iter().flat_map(|plan| &plan.variants).map(|variant| &*variant.program.outline)))
}

/// The warnings, for a caller that has not compiled the scenario as it stands. A fault is left for that caller to meet.
pub fn warnings_of(scenario: &Scenario) -> Vec<Fault> {
    match scenario.variants[0].document.play {
        Some(_) => compile_with_warnings(scenario).map_or_else(|_| scenario.warnings.clone(), |(_, warnings)| warnings),
        None => warnings(scenario, []),
    }
}

/// Each variant's program, and the warnings. The two share one reading of the scripts.
pub fn compile_with_warnings(scenario: &Scenario) -> Result<(Vec<Program>, Vec<Fault>)> {
    let (programs, checked) = compile::compile_with_trees(&scenario.documents())?;
    let outlines = Vec::from_iter(programs.iter().map(|program| &*program.outline));
    let warnings = match scenario.file().built_in_name() {
        Some(_) => warnings(scenario, outlines),
        None => run_lints(&Linter { scenario, outlines: &outlines, checked: &checked, own: Own { built_in: None } }),
    };
    Ok((programs, warnings))
}

/// The warnings, in the order that they stand in their files, given the outline of each variant. A rule set has none.
pub fn warnings<'a>(scenario: &'a Scenario, outlines: impl IntoIterator<Item = &'a Outline>) -> Vec<Fault> {
    let own = Own { built_in: scenario.file().built_in_name() };
    let documents = scenario.documents();
    let traces: Vec<Trace> = documents.iter().map(|_| Trace::new(&NO_KNOBS)).collect();
    let checked = match own.built_in {
        Some(_) => documents.iter().map(|(_, document)| typecheck::check_all(document)).collect(),
        None => typecheck::check(&documents, &traces),
    };
    // Whoever compiles the scenario reports its errors.
    let checked = checked.unwrap_or_default();
    run_lints(&Linter { scenario, outlines: &outlines.into_iter().collect::<Vec<_>>(), checked: &checked, own })
}

fn run_lints(linter: &Linter) -> Vec<Fault> {
    let lints = [
        additions::that_look_like_swaps,
        armour::missing,
        conditions::fixed,
        discarded::after_the_end,
        discarded::values,
        dusk::idle_changes_of_pace,
        expects::in_wrong_units,
        hidden::values,
        labels::astray,
        percentages::of_nothing,
        rolled_once::dice,
        rows::unreachable,
        stale_assumptions,
        stat_blocks::without_effect,
        unused::entries,
        weapons::harmless,
        doubtful_dice,
    ];
    let found = lints.into_iter().flat_map(|lint| lint(linter));
    let mut warnings = Fault::distinct(linter.scenario.warnings.iter().cloned().chain(found).collect());
    warnings.sort_by_key(|warning| warning.place.as_ref().map(|place| (place.source.name.clone(), place.range.start)));
    warnings
}

/// The warnings about a script that stands by itself, as one given to `odds` does.
pub fn script_warnings(code: &Code, document: Option<&Document>) -> Vec<Fault> {
    let no_rules = Document::default();
    let checked = typecheck::check_question(document.unwrap_or(&no_rules), code, None);
    checked.map_or(Vec::new(), |checked| conditions::in_script(checked.script(code), Ranges::new(&checked), false))
}

/// What each lint is given.
struct Linter<'a> {
    scenario: &'a Scenario,
    /// One for each variant, or none for a rule set.
    outlines: &'a [&'a Outline],
    /// The typed trees of each variant.
    checked: &'a [Checked<'a>],
    own: Own<'a>,
}

impl<'a> Linter<'a> {
    /// The scripts that the user wrote, variant by variant.
    fn own_scripts(&self) -> impl Iterator<Item = (&'a Checked<'a>, &'a Script<'a>)> {
        let all = self.checked.iter().flat_map(|checked| checked.scripts().map(move |script| (checked, script)));
        all.filter(|(_, script)| self.own.has(&script.code.place))
    }

    /// Whether a place is in a scenario's own file, and not in one that other scenarios may share.
    fn is_in_scenario(&self, place: &Place) -> bool {
        !self.outlines.is_empty() && std::sync::Arc::ptr_eq(&place.source, &self.scenario.file().root.place.source)
    }
}

/// Which places are the user's to mend.
#[derive(Clone, Copy)]
struct Own<'a> {
    /// The built-in rule set or topic that is being linted.
    built_in: Option<&'a str>,
}

impl Own<'_> {
    fn has(self, place: &Place) -> bool {
        let rest = self.built_in.and_then(|name| place.source.name.strip_prefix(name));
        !place.source.built_in || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// Dice that disagree with their stated average, or that other tools read in another way.
fn doubtful_dice(linter: &Linter) -> Vec<Fault> {
    let mut warnings = Vec::new();
    for (_, code) in linter.scenario.variants.iter().flat_map(|variant| variant.scripts(|place| linter.own.has(place)))
    {
        for doubt in script::doubtful_multipliers(&code.text) {
            warnings.push(Fault { help: doubt.help, ..*Fault::at(&code.place_of(doubt.span), doubt.message) });
        }
        for average in script::stated_averages(&code.text).into_iter().filter(|average| !average.agrees()) {
            let actual = (average.actual * 100.0).round() / 100.0;
            let warning =
                Fault::at(&code.place_of(average.span), format!("these dice average {actual}, not {}", average.stated));
            warnings.push(*warning.help("the dice are what is rolled; mend whichever is wrong"));
        }
    }
    warnings
}

/// An assumption that names a path which no variant has would never be listed in a report.
fn stale_assumptions(&Linter { scenario, own, .. }: &Linter) -> Vec<Fault> {
    let exists = |path: &str| {
        path.parse().is_ok_and(|path| scenario.variants.iter().any(|variant| variant.value_at(&path).is_some()))
    };
    let assumptions = scenario.variants.iter().flat_map(|variant| &variant.document.assumptions);
    let mut warnings = Vec::new();
    for (name, assumption) in assumptions.filter(|(_, assumption)| own.has(&assumption.place)) {
        for path in assumption.paths.iter().filter(|path| !exists(path)) {
            warnings.push(*Fault::at(
                &assumption.place,
                format!("assumption `{name}` names `{path}`, which does not exist"),
            ));
        }
    }
    warnings
}
