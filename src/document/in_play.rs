//! Which assumptions came into play in some trials.

use std::collections::{HashMap, HashSet};

use super::model::Play;
use super::{Node, Variant};
use crate::script::ast::ExprKind;
use crate::script::walk;

const ROUTINES: [&str; 3] = ["rules", "tables", "checks"];

impl Variant {
    /// `touched` is what the compiler reached, and `times` says how often a rule, table or check ran, if it is counted.
    pub fn assumptions_in_play(&self, touched: &[String], times: impl Fn(&str) -> Option<u64>) -> Vec<String> {
        let idle = self.idle(touched, times);
        self.assumptions_bearing_on(touched, |path| idle.contains(path))
    }

    /// Those that bear on something touched that is not idle. A caveat bears wherever it is touched.
    pub fn assumptions_bearing_on(&self, touched: &[String], is_idle: impl Fn(&str) -> bool) -> Vec<String> {
        let in_play = Vec::from_iter(touched.iter().filter(|path| !is_idle(path)).cloned());
        let all = self.document.assumptions.iter();
        let bearing = all.filter(|(_, each)| each.bears_on(if each.caveat { touched } else { &in_play }));
        bearing.map(|(name, _)| name.clone()).collect()
    }

    /// What never ran or was never applied, and what only that uses.
    fn idle<'t>(&self, touched: &'t [String], times: impl Fn(&str) -> Option<u64>) -> HashSet<&'t str> {
        let (users, reached) = (self.users(), HashSet::<&str>::from_iter(touched.iter().map(String::as_str)));
        let (mut idle, mut open) = (HashSet::new(), Vec::new());
        for path in touched.iter().map(String::as_str) {
            let Some((table, name)) = path.rsplit_once('.') else { continue };
            let is_never = match times(path) {
                // An upgrade is there from the start, and is never counted.
                Some(0) => table != "effects" || !is_fitted(&self.merged, name),
                // A rule whose `when` is known to be false has no code, and so no count.
                None if table == "rules" => true,
                None if table == "params" || ROUTINES.contains(&table) => {
                    open.extend(users.get(name).map(|users| (path, users)));
                    false
                }
                None if table.starts_with("fields.") => {
                    open.extend(users.get(&format!(".{name}")).map(|users| (path, users)));
                    false
                }
                _ => false,
            };
            idle.extend(is_never.then_some(path));
        }
        loop {
            let is_idle = |user: &Option<String>| {
                user.as_deref().is_some_and(|user| idle.contains(user) || !reached.contains(user))
            };
            let more = Vec::from_iter(open.extract_if(.., |(_, users)| users.iter().all(is_idle)));
            if more.is_empty() {
                return idle;
            }
            idle.extend(more.into_iter().map(|(path, _)| path));
        }
    }

    /// For each name, and each `.field`, the params, routines and effects whose scripts use it.
    /// `None` is a use that is not known to be idle.
    fn users(&self) -> HashMap<String, Vec<Option<String>>> {
        let mut users = HashMap::<String, Vec<Option<String>>>::new();
        for (path, code) in self.scripts(|_| true) {
            let user = match &path.0[..] {
                [table, ..] if table == "assumptions" || table == "decisions" => continue,
                [_, _, key] if key == "when" => None,
                [table, name, ..] if table == "params" || table == "effects" || ROUTINES.contains(&&**table) => {
                    Some(format!("{table}.{}", super::spell(name)))
                }
                _ => None,
            };
            let fields = walk::expressions(&code.tree).into_iter().filter_map(|expr| match &expr.kind {
                ExprKind::Field { field, .. } => Some(format!(".{}", field.text)),
                _ => None,
            });
            for name in names_in(&code.tree).map(String::from).chain(fields) {
                users.entry(name).or_default().push(user.clone());
            }
        }
        let own =
            self.document.play.iter().filter_map(|play| if let Play::Battle(it) = play { Some(&**it) } else { None });
        let sides = own.chain(self.document.battles.values()).flat_map(|battle| battle.sides.values());
        for side in sides {
            users.entry(side.tactic_name().into()).or_default().push(None);
        }
        users
    }
}

/// Whether any `upgrades` under a node lists that effect.
fn is_fitted(node: &Node, effect: &str) -> bool {
    node.entries().any(|(key, inner)| key == "upgrades" && inner.get(effect).is_some() || is_fitted(inner, effect))
}

/// The words and the callees of a script.
pub(super) fn names_in(script: &[crate::script::ast::Stmt]) -> impl Iterator<Item = &str> {
    walk::expressions(script).into_iter().filter_map(|expr| match &expr.kind {
        ExprKind::Word(word) => Some(word.as_str()),
        ExprKind::Call { callee, .. } => Some(callee.text.as_str()),
        _ => None,
    })
}
