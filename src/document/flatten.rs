//! Merges a stack of layers into one tree.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::inherit::{Inheritance, KINDS};
use super::keys;
use super::merge::Merger;
use super::node::{Entries, Node};
use super::path::KeyPath;
use super::stack::{Role, StackedLayer};
use crate::fault::{Fault, Place, Result};

/// The tables whose entries share the namespace of calls.
pub const ROUTINES: [&str; 3] = ["rules", "tables", "checks"];

pub struct Flat {
    pub root: Node,
    /// The voyaging ship, over `defaults.voyager`.
    pub voyager: Option<Node>,
    /// The declared fields that are yes or no.
    pub flags: HashSet<String>,
    /// The entries of top-level tables that a variant or an override made, and where.
    pub created_late: HashMap<KeyPath, Place>,
}

/// Merges just some top-level keys.
pub fn only<'a>(
    stack: &[StackedLayer],
    keys: impl IntoIterator<Item = &'a str>,
    flags: &HashSet<String>,
) -> Result<Entries> {
    let mut entries = Entries::default();
    let mut merger = Merger::new(flags, &[]);
    for key in keys {
        let (name, shape) = (Arc::from(key), keys::FILE.under(key).expect("only the format's keys are merged"));
        for node in stack.iter().filter_map(|placed| placed.layer.root.get(key)) {
            merger.entry(&mut entries, &name, node, shape)?;
        }
    }
    merger.miss.map_or(Ok(entries), Err)
}

pub fn flatten(stack: &[StackedLayer]) -> Result<Flat> {
    let roots: Vec<&Node> = stack.iter().map(|placed| &placed.layer.root).collect();
    for root in &roots {
        refuse_duplicate_names(root, &ROUTINES)?;
        refuse_duplicate_names(root, &KINDS)?;
    }
    let flags = yes_or_no_fields(stack)?;
    let plain = keys::CONTENT.iter().map(|key| key.name).filter(|key| !ROUTINES.contains(key) && !KINDS.contains(key));
    let mut entries = only(stack, plain, &flags)?;
    entries.extend(routines(&roots, &flags)?);
    super::party::count_listed(&mut entries, stack)?;

    let top = roots.last().expect("a stack holds at least the core");
    let inheritance = Inheritance::gather(&roots, entries.get("defaults"), &flags)?;
    for kind in KINDS {
        let blocks: Entries =
            inheritance.names(kind).map(|name| Ok((name.into(), inheritance.block(name)?))).collect::<Result<_>>()?;
        entries.insert(kind.into(), top.with_entries(blocks));
    }
    let ship = entries.get("voyage").and_then(|voyage| voyage.get("ship")?.as_str());
    let voyager = ship.map_or(Ok(None), |name| inheritance.voyager(name))?;

    entries.retain(|key, node| matches!(&**key, "voyage" | "battle") || node.entries().next().is_some());
    entries.sort_by_cached_key(|key, _| keys::CONTENT.iter().position(|known| known.name == &**key));
    Ok(Flat { root: top.with_entries(entries), voyager, flags, created_late: created_late(stack) })
}

fn yes_or_no_fields(stack: &[StackedLayer]) -> Result<HashSet<String>> {
    let merged = only(stack, ["fields"], &HashSet::new())?;
    let fields = merged.values().flat_map(Node::entries).flat_map(|(_, fields)| fields.entries());
    let flags = fields.filter(|(_, field)| field.get("value").and_then(Node::as_truth).is_some());
    Ok(flags.map(|(name, _)| name.to_owned()).collect())
}

/// Rules, tables and checks. Each displaces one of another kind that a lower layer gave the same name.
fn routines(roots: &[&Node], flags: &HashSet<String>) -> Result<Entries> {
    let mut entries = Entries::default();
    let mut merger = Merger::new(flags, &[]);
    for root in roots {
        let said = ROUTINES.map(|kind| root.get(kind));
        for (kind, node) in ROUTINES.into_iter().zip(said) {
            if let (Some(node), Some(shape)) = (node, keys::FILE.under(kind)) {
                merger.entry(&mut entries, &kind.into(), node, shape)?;
            }
        }
        for (kind, node) in ROUTINES.into_iter().zip(said) {
            for (name, _) in node.into_iter().flat_map(Node::entries).filter(|(_, node)| !node.is_false()) {
                let others = entries.iter_mut().filter(|(other, table)| &***other != kind && table.get(name).is_some());
                for table in others.filter_map(|(_, table)| table.entries_mut()) {
                    table.shift_remove(name);
                }
            }
        }
    }
    merger.miss.map_or(Ok(entries), Err)
}

/// Refuses a name that one layer gives to entries of two of these tables.
fn refuse_duplicate_names(root: &Node, kinds: &[&str]) -> Result<()> {
    for (at, kind) in kinds.iter().enumerate() {
        for (name, node) in root.get(kind).into_iter().flat_map(Node::entries).filter(|(_, node)| !node.is_false()) {
            let holds =
                |other: &&&str| root.get(other).and_then(|table| table.get(name)).is_some_and(|node| !node.is_false());
            if let Some(other) = kinds[..at].iter().find(holds) {
                return Err(Fault::at(&node.key, format!("`{name}` is the name of one of the {other} too"))
                    .help(format!("{other} and {kind} share their names, so rename one")));
            }
        }
    }
    Ok(())
}

fn created_late(stack: &[StackedLayer]) -> HashMap<KeyPath, Place> {
    let mut created = HashMap::new();
    for (at, placed) in stack.iter().enumerate().filter(|(_, placed)| matches!(placed.role, Role::Set | Role::Variant))
    {
        for (table, entries) in placed.layer.root.entries() {
            for (name, node) in entries.entries() {
                let path = KeyPath(vec![table.into(), name.into()]);
                if stack[..at].iter().all(|lower| lower.layer.root.at(&path).is_none()) {
                    created.insert(path, node.key.clone());
                }
            }
        }
    }
    created
}
