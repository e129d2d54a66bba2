//! What was played: who is on each side, and what each variant changes.

use super::Report;
use crate::document::decisions::quoted_name;
use crate::document::model::Play;
use crate::document::{KeyPath, Node, Variant, quote};
use crate::report::line_up::line_up;
use crate::report::text::list;

/// A longer value, such as a script, is only said to differ.
const LONGEST_VALUE: usize = 40;

impl Report<'_> {
    pub(super) fn line_up(&self, variant: usize) -> String {
        line_up(&self.scenario.variants[variant], self.best_plans.is_empty())
    }

    /// Whose plans the figures are for. The `audit` command follows the last.
    pub(super) fn plan_notes(&self) -> Vec<String> {
        let under = |(variant, plans): (usize, &String)| match self.is_alone() {
            true => format!("Under best play, {plans}."),
            false => format!("Under best play {}, {plans}.", self.under(variant)),
        };
        let whose = if self.best_plans.is_empty() { "the stock plans" } else { "those plans" };
        let last =
            format!("The intervals cover luck alone, for {whose} and one reading of the rules. To see what holds:");
        self.best_plans.iter().enumerate().map(under).chain([last]).collect()
    }

    /// `params.dc = 15 (was 12)`, up to `most` such; then its line-up, if it has other units than the baseline.
    pub(super) fn what_changes(&self, variant: usize, most: usize) -> String {
        let [own, baseline] = [variant, self.run.baseline].map(|variant| &self.scenario.variants[variant]);
        if variant == self.run.baseline {
            return "the baseline".to_owned();
        }
        let (sets, baseline_sets) = (own.settings_apart_from(baseline), baseline.settings_apart_from(own));
        let paths = sets.keys().chain(baseline_sets.keys().filter(|path| !sets.contains_key(*path)));
        let changes = paths.filter_map(|path| {
            let new = sets.get(path).copied().or_else(|| own.value_at(path));
            let old = baseline_sets.get(path).copied().or_else(|| baseline.value_at(path));
            (new.map(written) != old.map(written)).then(|| setting(path, new, old))
        });
        let changes = Some(list(other_rules(own, baseline).chain(changes), most)).filter(|changes| !changes.is_empty());
        let changes = changes.unwrap_or_else(|| "nothing is changed".to_owned());
        if units(own) == units(baseline) { changes } else { format!("{changes}. So {}", self.line_up(variant)) }
    }
}

/// Each side's units, and how many there are of each.
fn units(variant: &Variant) -> Vec<(&str, &str, &str)> {
    let Some(Play::Battle(battle)) = &variant.document.play else { return Vec::new() };
    let of_sides = battle.sides.iter().flat_map(|(name, side)| {
        side.units.iter().map(move |(unit, count)| (name.as_str(), unit.as_str(), &*count.code.text))
    });
    of_sides.collect()
}

/// `with sky` and `without saltmarsh`: the built-in rules that only one of the two has.
fn other_rules(own: &Variant, baseline: &Variant) -> impl Iterator<Item = String> + use<> {
    let only_in = |word: &str, one: &Variant, other: &Variant| {
        let names: Vec<&str> =
            one.built_in_rules().filter(|name| other.built_in_rules().all(|it| it != *name)).collect();
        // A whole rule set stands for its topics.
        let is_topic = |name: &&str| name.split_once('/').is_some_and(|(set, _)| names.contains(&set));
        (!names.is_empty()).then(|| format!("{word} {}", list(names.iter().copied().filter(|it| !is_topic(it)), 3)))
    };
    [only_in("with", own, baseline), only_in("without", baseline, own)].into_iter().flatten()
}

/// A value as TOML. A name means the same with or without a script's own quotes around it.
fn written(node: &Node) -> String {
    node.as_str().and_then(quoted_name).map_or_else(|| node.to_string(), quote)
}

fn setting(path: &KeyPath, new: Option<&Node>, old: Option<&Node>) -> String {
    let short = |node: &Node| Some(written(node)).filter(|text| text.chars().count() <= LONGEST_VALUE);
    match (new.map(short), old.map(short)) {
        (None, _) => format!("no {path}"),
        (Some(None), None) => format!("a new {path}"),
        (Some(None), Some(_)) => format!("another {path}"),
        (Some(Some(new)), Some(Some(old))) => format!("{path} = {new} (was {old})"),
        (Some(Some(new)), _) => format!("{path} = {new}"),
    }
}
