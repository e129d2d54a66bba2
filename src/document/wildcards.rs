//! `*` in a path, which stands for each entry that is there: `ships."*".components.ballista.damage`.

use std::borrow::Cow;
use std::collections::HashSet;

use super::flatten::{Flat, flatten};
use super::inherit::KINDS;
use super::node::{Entries, Item, Node};
use super::path::KeyPath;
use super::shape::{Naming, Shape};
use super::stack::StackedLayer;
use super::{keys, limits};
use crate::fault::{Fault, Result};

pub const EVERY: &str = "*";

/// The tables that take any text as a name, and in which `*` stands for each entry all the same.
const LABELLED: [&str; 9] =
    ["ships", "creatures", "units", "effects", "upgrades", "battles", "party", "roles", "convoy"];

impl KeyPath {
    pub fn has_wildcard(&self) -> bool {
        self.0.iter().any(|key| key == EVERY)
    }

    /// Whether it is `other`, with any of that one's keys written as `*`.
    pub fn stands_for(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(own, key)| own == EVERY || own == key)
    }

    /// The paths under `root` that it stands for.
    pub fn matches_in(&self, root: &Node) -> Vec<Self> {
        let mut found = vec![(Self::default(), root)];
        for key in &self.0 {
            let inner = found.iter().flat_map(|(path, node)| {
                let entries = node.entries().filter(|(name, _)| key == EVERY || key == name);
                entries.map(move |(name, node)| (path.child(name), node))
            });
            found = inner.collect();
        }
        found.into_iter().map(|(path, _)| path).collect()
    }
}

/// One value whose path has a `*`.
struct Pattern {
    path: KeyPath,
    value: Node,
}

/// The stack with each `*` written out for the entries that its own layer and those beneath give.
pub fn expand(stack: &[StackedLayer]) -> Result<Cow<'_, [StackedLayer]>> {
    if users_roots(stack).all(|root| patterns(root, true).is_empty()) {
        return Ok(Cow::Borrowed(stack));
    }
    let in_labels = !is_a_name(stack);
    let mut expanded = stack.to_vec();
    let mut waiting = Vec::new();
    for (index, placed) in expanded.iter_mut().enumerate().filter(|(_, placed)| placed.layer.built_in_name().is_none())
    {
        let own = patterns(&placed.layer.root, in_labels);
        own.iter().for_each(|pattern| remove(&mut placed.layer.root, &pattern.path.0));
        waiting.extend((!own.is_empty()).then_some((index, own)));
    }
    let mut written = 0;
    for (index, mut patterns) in waiting {
        // A layer need not be whole by itself: its ship may extend one that a higher layer gives.
        let flat = flatten(&expanded[..=index]).or_else(|_| flatten(&expanded))?;
        // What is written first stays, so the narrower of two patterns wins.
        patterns.sort_by_key(|pattern| pattern.path.0.iter().filter(|key| *key == EVERY).count());
        for pattern in patterns {
            let targets = pattern.targets(&flat)?;
            written += targets.len();
            if written > limits::MATCHES {
                let message = format!("the paths with `*` may stand for at most {} values in all", limits::MATCHES);
                return Err(Fault::at(&pattern.value.key, message));
            }
            targets.iter().for_each(|path| put(&mut expanded[index].layer.root, &path.0, &pattern.value));
        }
    }
    Ok(Cow::Owned(expanded))
}

fn users_roots(stack: &[StackedLayer]) -> impl Iterator<Item = &Node> {
    stack.iter().filter(|placed| placed.layer.built_in_name().is_none()).map(|placed| &placed.layer.root)
}

/// Whether the user has a ship, an effect or a battle that is called `*`, as the first release allowed.
fn is_a_name(stack: &[StackedLayer]) -> bool {
    let spells = |node: &Node| node.as_str().is_some_and(|text| text == EVERY || text.contains("'*'"));
    let leaves = || users_roots(stack).flat_map(Node::leaves);
    let is_fielded = leaves().any(|(path, _)| path.0.ends_with(&["units".into(), EVERY.into()]));
    let is_whole = |root: &Node, table: &str| {
        let Some(entry) = root.get(table).and_then(|entries| entries.get(EVERY)) else { return false };
        let hull = entry.get("components").and_then(|parts| parts.get("hull"));
        let has_hull = hull.is_some_and(|hull| hull.get("ac").and(hull.get("hp")).is_some());
        entry.get("extends").or(entry.get("on")).is_some() || has_hull && is_fielded
    };
    let is_listed = |node: &Node| matches!(&node.item, Item::List(items) if items.iter().any(spells));
    leaves()
        .any(|(path, node)| !matches!(path.last(), "about" | "title" | "label") && (spells(node) || is_listed(node)))
        || users_roots(stack).any(|root| KINDS.into_iter().chain(["effects"]).any(|table| is_whole(root, table)))
}

fn patterns(root: &Node, in_labels: bool) -> Vec<Pattern> {
    let is_pattern = |path: &KeyPath| {
        let (mut shape, mut table) = (&keys::FILE, "");
        for key in &path.0 {
            match (shape, shape.under(key)) {
                (Shape::Map(Naming::Word, _), _) if key == EVERY => return true,
                (Shape::Map(Naming::Label, _), _) if key == EVERY => return in_labels && LABELLED.contains(&table),
                (_, Some(under)) => (shape, table) = (under, key),
                (_, None) => break,
            }
        }
        false
    };
    let content = root.entries().filter(|(key, node)| keys::CONTENT.iter().any(|it| it.name == *key) && has_star(node));
    let leaves = content.flat_map(|(key, node)| {
        node.leaves().into_iter().map(move |(path, value)| (KeyPath([vec![key.to_owned()], path.0].concat()), value))
    });
    leaves.filter(|(path, _)| is_pattern(path)).map(|(path, value)| Pattern { path, value: value.clone() }).collect()
}

fn has_star(node: &Node) -> bool {
    node.entries().any(|(key, inner)| key == EVERY || has_star(inner))
}

/// A place that a pattern has reached. A key of the format need not be written to be there.
struct Reached<'a> {
    path: KeyPath,
    node: Option<&'a Node>,
}

impl Pattern {
    fn targets(&self, flat: &Flat) -> Result<Vec<KeyPath>> {
        let (mut reached, mut shape) =
            (vec![Reached { path: KeyPath::default(), node: Some(&flat.root) }], &keys::FILE);
        for (depth, key) in self.path.0.iter().enumerate() {
            let under = shape.under(key).expect("each layer was held to its shape");
            let is_last = depth + 1 == self.path.0.len();
            let is_flag = under.may_be_field() && flat.flags.contains(key);
            let removes = self.value.is_false() && !under.takes_false() && !is_flag;
            // Fitting an upgrade changes a ship, and adds no entry to the document.
            let is_entry = matches!(shape, Shape::Map(..)) && !matches!(under, Shape::Present);
            let step = |from: &Reached<'_>| -> Vec<String> {
                let has = |key: &str| from.node.is_some_and(|node| node.get(key).is_some());
                match key.as_str() {
                    EVERY => from.node.into_iter().flat_map(Node::entries).map(|(name, _)| name.into()).collect(),
                    _ if (is_entry || is_last && removes) && !has(key) => Vec::new(),
                    _ if is_last && needed_beside(shape, key).is_some_and(|needed| !has(needed)) => Vec::new(),
                    _ => vec![key.clone()],
                }
            };
            let next = reached.iter().flat_map(|from| {
                let (path, node) = (&from.path, from.node);
                step(from)
                    .into_iter()
                    .map(move |key| Reached { path: path.child(&key), node: node.and_then(|node| node.get(&key)) })
            });
            let next: Vec<Reached> = next.collect();
            if next.is_empty() {
                let known = reached.iter().filter_map(|from| from.node).flat_map(Node::entries).map(|(name, _)| name);
                return Err(Fault::at(&self.value.key, format!("`{}` matches nothing", self.path))
                    .note("a `*` changes what is there, and adds no ship, part or weapon")
                    .suggest(key, known));
            }
            (reached, shape) = (next, under);
        }
        let all: HashSet<&KeyPath> = reached.iter().map(|it| &it.path).collect();
        Ok(reached.iter().filter(|it| !is_inherited(it, &all, &flat.root)).map(|it| it.path.clone()).collect())
    }
}

/// The key that an entry must already have for `key` to be set on it, so that no hull becomes a weapon.
fn needed_beside<'k>(shape: &Shape, key: &'k str) -> Option<&'k str> {
    let Shape::Record(record) = shape else { return None };
    match (record.noun, key) {
        ("part", "damage" | "type" | "to_hit" | "range" | "long_range" | "min_range" | "reload") => Some("damage"),
        ("part", "ac" | "hp" | "threshold") => Some("hp"),
        ("part", "speed") | ("ship" | "creature" | "effect", "price") => Some(key),
        _ => None,
    }
}

/// Whether a stat block has this value from a parent that is matched too. It is left to inherit the new one, so that
/// a higher layer's change to the parent still reaches it.
fn is_inherited(target: &Reached, all: &HashSet<&KeyPath>, root: &Node) -> bool {
    let [kind, name, rest @ ..] = &target.path.0[..] else { return false };
    let parent = root.get(kind).and_then(|blocks| blocks.get(name)?.text("extends"));
    let Some(parent) = parent.filter(|_| KINDS.contains(&kind.as_str()) && !rest.is_empty()) else { return false };
    let path = KeyPath([&[kind.clone(), parent], rest].concat());
    all.contains(&path) && root.at(&path).map(|node| &node.place) == target.node.map(|node| &node.place)
}

/// Takes a value out of a layer, with the tables that held nothing else.
fn remove(node: &mut Node, path: &[String]) {
    let (Some(entries), [key, rest @ ..]) = (node.entries_mut(), path) else { return };
    if let Some(inner) = entries.get_mut(key.as_str()).filter(|_| !rest.is_empty()) {
        remove(inner, rest);
    }
    if entries.get(key.as_str()).is_some_and(|inner| inner.entries().next().is_none()) {
        entries.shift_remove(key.as_str());
    }
}

/// Writes a value into a layer, unless the layer already says what stands there.
fn put(node: &mut Node, path: &[String], value: &Node) {
    let (Some(entries), [key, rest @ ..]) = (node.entries_mut(), path) else { return };
    let new = || if rest.is_empty() { value.clone() } else { value.with_entries(Entries::default()) };
    put(entries.entry(key.as_str().into()).or_insert_with(new), rest, value);
}

#[cfg(test)]
mod tests {
    use crate::document::Scenario;
    use crate::fault::Result;

    const FLEET: &str = r#"
        battle.sides.red = { units = { sloop = 1 }, tactic = "close" }
        battle.sides.blue = { units = { cutter = 2 } }
        ships.sloop.components.hull = { ac = 15, hp = 100, threshold = 10 }
        ships.sloop.components.ballista = { ac = 15, hp = 50, damage = "3d10", type = "piercing", range = 120 }
        ships.cutter = { extends = "sloop" }
        ships.frigate = { extends = "sloop", components.ballista.damage = "5d10" }
        ships.raft.components.hull = { ac = 10, hp = 10 }
    "#;

    fn load(more: &str, sets: &[&str]) -> Result<Scenario> {
        let sets: Vec<_> = sets.iter().map(|set| set.parse().unwrap()).collect();
        Scenario::from_text("test", &format!("{FLEET}{more}"), &sets)
    }

    /// The value at each of these paths under `ships`, in the last variant.
    fn values(scenario: &Scenario, rest: &str) -> String {
        let variant = scenario.variants.last().unwrap();
        let of = |ship| variant.value_at(&format!("ships.{ship}.{rest}").parse().unwrap());
        ["sloop", "cutter", "frigate", "raft"].map(|ship| of(ship).map_or("-".into(), |it| it.to_string())).join(" ")
    }

    #[test]
    fn it_changes_what_is_there_and_adds_nothing() {
        for set in ["ships.*.components.ballista.damage=4", "ships.\"*\".components.*.damage=4"] {
            let scenario = load("", &[set]).unwrap();
            assert_eq!(values(&scenario, "components.ballista.damage"), "4 4 4 -");
            assert_eq!(values(&scenario, "components.hull.damage"), "- - - -");
        }
    }

    #[test]
    fn a_key_with_a_default_need_not_be_written() {
        let scenario =
            load("[variants.v]\nships.'*'.components.'*'.threshold = 3", &["battle.sides.*.tactic=ram"]).unwrap();
        assert_eq!(values(&scenario, "components.hull.threshold"), "3 3 3 3");
        let tactic = scenario.variants[0].value_at(&"battle.sides.blue.tactic".parse().unwrap());
        assert_eq!(tactic.unwrap().as_str(), Some("ram"));
    }

    #[test]
    fn false_removes_from_those_that_have_it() {
        let scenario = load("", &["ships.*.components.ballista=false"]).unwrap();
        assert_eq!(values(&scenario, "components.ballista.ac"), "- - - -");
    }

    #[test]
    fn a_named_entry_of_the_same_layer_and_any_higher_layer_win() {
        let every = "[variants.v]\nships.'*'.components.hull.hp = 7\nships.raft.components.hull.hp = 8";
        assert_eq!(values(&load(every, &[]).unwrap(), "components.hull.hp"), "7 7 7 8");
        let above =
            load("[variants.v]\nships.sloop.components.ballista.damage = 9", &["ships.*.components.*.damage=4"]);
        assert_eq!(values(&above.unwrap(), "components.ballista.damage"), "9 9 4 -");
    }

    #[test]
    fn matching_nothing_is_refused() {
        let fault = load("", &["ships.*.components.balista.damage=4"]).unwrap_err();
        assert!(fault.message.contains("matches nothing") && fault.help.unwrap().contains("ballista"));
        for set in ["creatures.*.hp=4", "ships.*.components.hull.reload=1", "ships.*.price=5", "ships.*.pase=5"] {
            assert!(load("", &[set]).is_err(), "{set}");
        }
    }

    #[test]
    fn a_ship_that_is_called_star_keeps_its_name() {
        let named = "ships.'*'.components.hull = { ac = 1, hp = 2 }\nbattle.sides.green.units.'*' = 1";
        assert_eq!(values(&load(named, &[]).unwrap(), "components.hull.hp"), "100 100 100 10");
    }

    #[test]
    fn a_resolved_scenario_means_the_same() {
        let scenario = load("[variants.v]\nships.'*'.quality = 2", &["ships.*.components.*.damage=4"]).unwrap();
        assert_eq!(
            Scenario::from_text("again", &scenario.resolved(), &[]).unwrap().fingerprint(),
            scenario.fingerprint()
        );
    }
}
