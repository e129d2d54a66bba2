//! Params, vars, rules, tables, checks and battles that do nothing in any variant.
//!
//! What a scenario itself says must be able to come into play. A file that it builds on may serve other scenarios too, so
//! there it is enough that some script names the entry, or that a rule has an `about` to offer it to scenarios.
//! Those names are looked for in the syntax trees, since a built-in script that cannot be reached has no typed one.

use std::cell::LazyCell;

use foldhash::{HashSet, HashSetExt};
use indexmap::{IndexMap, IndexSet};

use super::Linter;
use super::stat_blocks::is_party_left_out;
use crate::document::model::Play;
use crate::document::{Entrants, KeyPath, Node, Scenario, Variant};
use crate::fault::Fault;
use crate::script::ast::{Expr, ExprKind};
use crate::script::walk;
use crate::words::text::list;

const TABLES: [(&str, &str); 6] = [
    ("params", "param"),
    ("vars", "var"),
    ("rules", "rule"),
    ("tables", "table"),
    ("checks", "check"),
    ("battles", "battle"),
];

pub fn entries(&Linter { scenario, outlines, own, .. }: &Linter) -> Vec<Fault> {
    // An entry that is of use in any variant ends up as `None`.
    let mut verdicts = IndexMap::<KeyPath, Option<Fault>>::new();
    let mut own_names = HashSet::new();
    for placed in scenario.variants.iter().flat_map(|variant| &variant.stack) {
        for (table, _) in TABLES {
            let given = placed.layer.root.under(table).filter(|(_, said)| own.has(&said.key));
            own_names.extend(given.map(|(name, _)| (table, name)));
        }
    }
    for (index, variant) in scenario.variants.iter().enumerate() {
        let named = LazyCell::new(|| names_used(variant));
        let optional = LazyCell::new(|| variant.names_for_best_play());
        let touched =
            outlines.get(index).map(|outline| outline.touched.iter().map(String::as_str).collect::<HashSet<_>>());
        for (table, noun) in TABLES {
            for (name, node) in variant.merged.under(table) {
                if !own_names.contains(&(table, name)) {
                    continue;
                }
                let path = KeyPath(vec![table.into(), name.into()]);
                let definitions =
                    || variant.stack.iter().filter_map(|placed| Some((placed.role, placed.layer.root.at(&path)?)));
                let in_play = touched.as_ref().map(|touched| touched.contains(&*path.to_string()));
                let is_value = matches!(table, "params" | "vars");
                if in_play == Some(true) || is_entrant(scenario, name) || optional.contains(name) {
                    verdicts.insert(path, None);
                    continue;
                }
                let Some((role, said)) = definitions().rfind(|(_, said)| own.has(&said.key)) else { continue };
                let is_named =
                    named.contains(&(is_value, name.to_owned())) || node.get("on").or(node.get("phase")).is_some();
                let in_scenario = in_play.is_some() && role.is_scenarios_own();
                let built_on = definitions().any(|(_, said)| !own.has(&said.key));
                let on_offer =
                    !is_value && (node.get("about").is_some() || built_on || table != "rules" && in_play.is_none());
                if !in_scenario && (is_named || on_offer) {
                    verdicts.insert(path, None);
                } else {
                    let others = variant.merged.under(table).map(|(name, _)| name);
                    let warning = || with_readers(warning(noun, name, said, is_named, others), is_value, name, variant);
                    verdicts.entry(path).or_insert_with(|| Some(warning()));
                }
            }
        }
    }
    // Loading has already spoken of some.
    let is_new = |warning: &Fault| scenario.warnings.iter().all(|other| other.place != warning.place);
    verdicts.into_values().flatten().filter(is_new).collect()
}

fn warning<'a>(noun: &str, name: &str, said: &Node, is_named: bool, others: impl Iterator<Item = &'a str>) -> Fault {
    let at = |message: String| Fault::at(&said.key, message);
    *match (noun, is_named) {
        ("param" | "var", false) => at(format!("nothing reads the {noun} `{name}`")).suggest(name, others),
        ("param" | "var", true) => at(format!("nothing that can happen in this scenario reads the {noun} `{name}`")),
        ("rule", false) => at(format!("the rule `{name}` cannot be reached: it has no `on`, and nothing calls it"))
            .help(
                "give it an event, as in `on = \"dawn\"`; or, in a rule set, an `about` if it is for scenarios to use",
            )
            .suggest(name, others),
        (_, false) => at(format!("the {noun} `{name}` cannot be reached: nothing calls it")).suggest(name, others),
        (_, true) => at(format!("the {noun} `{name}` cannot be reached in this scenario"))
            .note("its event never comes, its condition never holds, or what calls it never runs"),
    }
}

/// Adds what would read a param or a var, if it came into play.
fn with_readers(mut warning: Fault, is_value: bool, name: &str, variant: &Variant) -> Fault {
    let readers = if is_value { readers(variant, name) } else { IndexSet::new() };
    if !readers.is_empty() && name.starts_with("party_") && is_party_left_out(variant) {
        return *Box::new(warning)
            .note("the party is on no side of this battle")
            .help("write `party = true` on its side");
    } else if !readers.is_empty() {
        warning.notes.push(format!("it is read by {}", list(readers.iter().map(|path| format!("`{path}`")), 3)));
    }
    warning
}

/// The entries whose scripts name a param or a var, such as `rules.weather`.
pub fn readers(variant: &Variant, name: &str) -> IndexSet<String> {
    let names_it = |expr: &&Expr| matches!(&expr.kind, ExprKind::Word(word) if word == name);
    let scripts = variant.scripts(|_| true).into_iter();
    let reading = scripts.filter(|(_, code)| walk::expressions(&code.tree).iter().any(names_it));
    reading.map(|(path, _)| KeyPath(path.0[..2].to_vec()).to_string()).collect()
}

fn is_entrant(scenario: &Scenario, name: &str) -> bool {
    matches!(&scenario.entrants, Some(Entrants::Tactics(names)) if names.iter().any(|tactic| tactic.text == name))
}

/// Each name that is used outside its own entry, and whether as a value or in a call.
fn names_used(variant: &Variant) -> HashSet<(bool, String)> {
    let mut names = HashSet::new();
    for (path, code) in variant.scripts(|_| true) {
        for expr in walk::expressions(&code.tree) {
            let (is_value, name) = match &expr.kind {
                ExprKind::Word(name) => (true, name),
                ExprKind::Call { callee, args, .. }
                    if callee.text == "battle"
                        && let [Expr { kind: ExprKind::Word(name) | ExprKind::Quoted(name), .. }] = &args[..] =>
                {
                    (false, name)
                }
                ExprKind::Call { callee, .. } => (false, &callee.text),
                _ => continue,
            };
            let kinds = if is_value { &TABLES[..2] } else { &TABLES[2..] };
            if !(kinds.iter().any(|(table, _)| path.0[0] == *table) && path.0[1] == *name) {
                names.insert((is_value, name.clone()));
            }
        }
    }
    let played = if let Some(Play::Battle(battle)) = &variant.document.play { Some(&**battle) } else { None };
    let sides = variant.document.battles.values().chain(played).flat_map(|battle| battle.sides.values());
    names.extend(sides.filter_map(|side| Some((false, side.tactic.as_ref()?.text.clone()))));
    names
}
