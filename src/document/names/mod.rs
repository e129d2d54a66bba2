//! Keeps a user's own names apart from built-in ones that were added after the first release.
//!
//! A file that was written before a built-in name existed may define the same name for itself. Merging the two would
//! change both. So where the user's entry is a definition, and not just a change, the built-in one is renamed throughout
//! the built-in layers before they merge. Names that the first release had always merge, as they did then.

mod mentions;
mod released;
#[cfg(test)]
mod tests;
mod usage;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::library::Layer;
use super::stack::StackedLayer;
use super::{KeyPath, Node};
use crate::fault::{Fault, Place};
use mentions::Mention;
use released::Release;
pub use usage::Usage;

/// Put before a built-in name that a user's own has displaced.
pub const PREFIX: &str = "built_in_";

/// Entries in one namespace cannot share a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Value,
    Routine,
    Field,
    StatBlock,
    Effect,
    Event,
    Battle,
    Slot,
    Metric,
    Assumption,
}

/// Each table of named entries. A group of `choices` limits the param or var of its name, so it counts as a value.
const TABLES: [(&str, Namespace); 16] = [
    ("params", Namespace::Value),
    ("vars", Namespace::Value),
    ("choices", Namespace::Value),
    ("rules", Namespace::Routine),
    ("tables", Namespace::Routine),
    ("checks", Namespace::Routine),
    ("fields.unit", Namespace::Field),
    ("fields.part", Namespace::Field),
    ("ships", Namespace::StatBlock),
    ("creatures", Namespace::StatBlock),
    ("effects", Namespace::Effect),
    ("events", Namespace::Event),
    ("battles", Namespace::Battle),
    ("slots", Namespace::Slot),
    ("metrics", Namespace::Metric),
    ("assumptions", Namespace::Assumption),
];

/// The engine's own groups of names. `choices` under one of these adds to that group, and so keeps its name.
const ENGINE_GROUPS: [&str; 9] =
    ["post", "skill", "ability", "damage_type", "stat_block", "side", "effect", "outcome", "roll"];

/// One layer's entry in one of the `TABLES`.
#[derive(Clone, Copy)]
struct Entry<'a> {
    table: &'static str,
    namespace: Namespace,
    name: &'a str,
    node: &'a Node,
}

impl Entry<'_> {
    fn path(&self) -> KeyPath {
        KeyPath(self.table.split('.').chain([self.name]).map(String::from).collect())
    }
}

fn entries(layer: &Layer) -> impl Iterator<Item = Entry<'_>> {
    TABLES.into_iter().flat_map(|(table, namespace)| {
        let node = table.split('.').try_fold(&layer.root, Node::get);
        let named = node.into_iter().flat_map(Node::entries).filter(|(_, node)| !node.is_false());
        let named = named.filter(move |(name, _)| table != "choices" || !ENGINE_GROUPS.contains(name));
        named.map(move |(name, node)| Entry { table, namespace, name, node })
    })
}

/// A name that both the user and a newer built-in layer give.
#[derive(Debug, Clone)]
pub struct SharedName {
    /// The built-in entry's path.
    pub path: KeyPath,
    /// Whether the user's entry is a separate one, and not a change to the built-in one.
    pub is_own: bool,
    /// Where the user gives it, unless the file says which it means in `own` or `built_in`.
    place: Option<Place>,
}

impl SharedName {
    pub fn warning(&self) -> Option<Fault> {
        let (path, name) = (&self.path, self.path.last());
        let place = self.place.as_ref().filter(|_| self.is_own)?;
        let warning = Fault::at(place, format!("this `{name}` is your own, and does not change the built-in `{path}`"))
            .note(format!("the built-in one is newer than evenkeel 0.1.0, and here it is called `{PREFIX}{name}`"))
            .help(format!(
                "at the top of the file, write `built_in = ['{path}']` to change that one, or `own = ['{path}']` to keep yours"
            ));
        Some(*warning)
    }
}

/// Renames each built-in entry whose name is the user's own. `usage` is worked out only if some name is shared.
pub fn separate<'u>(stack: &mut [StackedLayer], usage: impl Fn() -> &'u Usage) -> Vec<SharedName> {
    separate_since(Release::first(), stack, usage)
}

fn separate_since<'u>(release: &Release, stack: &mut [StackedLayer], usage: impl Fn() -> &'u Usage) -> Vec<SharedName> {
    let layers: Vec<Layer> = stack.iter().map(|placed| placed.layer.clone()).collect();
    let mut built_in = IndexMap::<(Namespace, &str), Vec<Entry>, RandomState>::default();
    for entry in layers.iter().filter(|layer| layer.built_in_name().is_some()).flat_map(entries) {
        built_in.entry((entry.namespace, entry.name)).or_default().push(entry);
    }
    let listed = |key: &str| -> Vec<KeyPath> {
        layers.iter().flat_map(|layer| layer.root.list(key)).filter_map(|path| path.as_str()?.parse().ok()).collect()
    };
    let (said_own, said_built_in) = (listed("own"), listed("built_in"));
    let topics = release.topics_under(&layers);

    // A file that asks for a newer topic was written with that topic's names in view, so they merge.
    let is_asked_for = |name: &str| topics.contains(name) && !release.has_topic(name);
    let asked_for = layers.iter().filter(|layer| layer.built_in_name().is_some_and(is_asked_for)).flat_map(entries);
    let asked_for: foldhash::HashSet<_> = asked_for.map(|entry| (entry.namespace, entry.name)).collect();
    let is_known = |namespace, name| release.has(&topics, namespace, name) || asked_for.contains(&(namespace, name));
    let (mut shared, mut displaced) = (Vec::new(), Vec::new());
    for (&(namespace, name), theirs) in &built_in {
        let is_in = |list: &[KeyPath]| list.iter().any(|path| theirs.iter().any(|entry| entry.path() == *path));
        let (is_own, place) = if is_in(&said_own) || is_in(&said_built_in) {
            (is_in(&said_own), None)
        } else if !is_known(namespace, name)
            && let Some((is_own, place)) = usage().claim(theirs)
        {
            (is_own, Some(place))
        } else {
            continue;
        };
        shared.push(SharedName { path: theirs[0].path(), is_own, place });
        displaced.extend(is_own.then_some((namespace, name)));
    }

    // A group of `choices` limits the field of its name too, so a new group goes wherever that field goes.
    for (&(namespace, name), theirs) in &built_in {
        let is_group = theirs.iter().any(|entry| entry.table == "choices") && !is_known(namespace, name);
        let field = (Namespace::Field, name);
        if is_group && (displaced.contains(&field) || !built_in.contains_key(&field) && usage().declares_field(name)) {
            displaced.push((namespace, name));
        }
    }

    let new_name = |mention: Mention, name: &str| {
        let is_displaced = |namespace| displaced.contains(&(namespace, name));
        let is_label = || {
            [Namespace::StatBlock, Namespace::Effect, Namespace::Event, Namespace::Battle].into_iter().any(is_displaced)
        };
        let renames = match mention {
            Mention::Entry(namespace) | Mention::Reference(namespace) => is_displaced(namespace),
            Mention::Word { .. } if built_in.contains_key(&(Namespace::Value, name)) => is_displaced(Namespace::Value),
            Mention::Word { in_metric } => is_label() || in_metric && is_displaced(Namespace::Metric),
            Mention::Quoted => is_label(),
            Mention::Part | Mention::Choice | Mention::Outcome => false,
        };
        renames.then(|| format!("{PREFIX}{name}"))
    };
    for placed in stack.iter_mut().filter(|placed| !displaced.is_empty() && placed.layer.built_in_name().is_some()) {
        placed.layer.root = mentions::rewrite(&placed.layer.root, &mut |mention, name, _| new_name(mention, name));
    }
    shared
}
