//! Which assumptions came into play in some trials.

use std::rc::Rc;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::model::{Code, Play};
use super::{KeyPath, Node, Variant};
use crate::script::ast::{Expr, ExprKind};
use crate::script::walk;

const ROUTINES: [&str; 3] = ["rules", "tables", "checks"];

#[derive(PartialEq, Eq, Hash)]
enum Used<'s> {
    Name(&'s str),
    Field(&'s str),
}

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
        let (scripts, mut fitted) = (self.scripts(|_| true), HashSet::new());
        gather_upgrades(&self.merged, &mut fitted);
        let (users, reached) = (self.users(&scripts), HashSet::<&str>::from_iter(touched.iter().map(String::as_str)));
        let (mut idle, mut open) = (HashSet::new(), Vec::new());
        for path in touched.iter().map(String::as_str) {
            let Some((table, name)) = path.rsplit_once('.') else { continue };
            let is_never = match times(path) {
                // An upgrade is there from the start, and is never counted.
                Some(0) => table != "effects" || !fitted.contains(name),
                // A rule whose `when` is known to be false has no code, and so no count.
                None if table == "rules" => true,
                None if table == "params" || ROUTINES.contains(&table) => {
                    open.extend(users.get(&Used::Name(name)).map(|users| (path, users)));
                    false
                }
                None if table.starts_with("fields.") => {
                    open.extend(users.get(&Used::Field(name)).map(|users| (path, users)));
                    false
                }
                _ => false,
            };
            idle.extend(is_never.then_some(path));
        }
        loop {
            let is_idle = |user: &Option<Rc<str>>| {
                user.as_deref().is_some_and(|user| idle.contains(user) || !reached.contains(user))
            };
            let more = Vec::from_iter(open.extract_if(.., |(_, users)| users.iter().all(is_idle)));
            if more.is_empty() {
                return idle;
            }
            idle.extend(more.into_iter().map(|(path, _)| path));
        }
    }

    /// For each name and each field, the params, routines and effects whose scripts use it.
    /// `None` is a use that is not known to be idle.
    fn users<'s>(&'s self, scripts: &'s [(KeyPath, Code)]) -> HashMap<Used<'s>, Vec<Option<Rc<str>>>> {
        let mut users = HashMap::<Used, Vec<_>>::new();
        for (path, code) in scripts {
            let user = match &path.0[..] {
                [table, ..] if table == "assumptions" || table == "decisions" => continue,
                [_, _, key] if key == "when" => None,
                [table, name, ..] if table == "params" || table == "effects" || ROUTINES.contains(&&**table) => {
                    Some(Rc::from(format!("{table}.{}", super::spell(name))))
                }
                _ => None,
            };
            let all = walk::expressions(&code.tree).into_iter().filter_map(|expr| match &expr.kind {
                ExprKind::Field { field, .. } => Some(Used::Field(&field.text)),
                _ => name_of(expr).map(Used::Name),
            });
            all.for_each(|used| users.entry(used).or_default().push(user.clone()));
        }
        let own =
            self.document.play.iter().filter_map(|play| if let Play::Battle(it) = play { Some(&**it) } else { None });
        let sides = own.chain(self.document.battles.values()).flat_map(|battle| battle.sides.values());
        for side in sides {
            users.entry(Used::Name(side.tactic_name())).or_default().push(None);
        }
        users
    }
}

/// Adds the effects that any `upgrades` under a node lists.
fn gather_upgrades<'n>(node: &'n Node, effects: &mut HashSet<&'n str>) {
    for (key, inner) in node.entries() {
        if key == "upgrades" {
            effects.extend(inner.entries().map(|(effect, _)| effect));
        }
        gather_upgrades(inner, effects);
    }
}

/// The words and the callees of a script.
pub(super) fn names_in(script: &[crate::script::ast::Stmt]) -> impl Iterator<Item = &str> {
    walk::expressions(script).into_iter().filter_map(name_of)
}

fn name_of(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Word(word) => Some(word),
        ExprKind::Call { callee, .. } => Some(&callee.text),
        _ => None,
    }
}
