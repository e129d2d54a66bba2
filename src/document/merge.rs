//! Lays one table over another.

use std::collections::HashSet;
use std::sync::Arc;

use super::node::{Entries, Node};
use super::path::KeyPath;
use super::rows;
use super::shape::{Naming, Shape};
use crate::fault::{Fault, Result};

pub struct Merger<'a> {
    /// The declared fields that are yes or no, for which `false` is a value.
    flags: &'a HashSet<String>,
    path: Vec<Arc<str>>,
    /// The first `false` that found nothing to remove.
    pub miss: Option<Box<Fault>>,
}

impl<'a> Merger<'a> {
    /// `path` leads to the table that will be merged into.
    pub fn new(flags: &'a HashSet<String>, path: &[&str]) -> Self {
        Self { flags, path: path.iter().map(|&key| key.into()).collect(), miss: None }
    }

    /// Lays each entry of `upper` over `lower`.
    pub fn table(&mut self, lower: &mut Entries, upper: &Node, shape: &Shape) -> Result<()> {
        let Some(entries) = upper.as_table() else { return Ok(()) };
        let is_overlay = matches!(shape, Shape::Map(Naming::Row, _)) && !lower.is_empty();
        if is_overlay {
            rows::align_keys(lower, entries)?;
        }
        for (key, node) in entries {
            if !(matches!(shape, Shape::Record(_)) && &**key == "replace") {
                self.entry(lower, key, node, shape.under(key).expect("each layer was held to its shape"))?;
            }
        }
        if is_overlay { rows::drop_hidden(lower) } else { Ok(()) }
    }

    /// Lays `upper`, which has this `shape`, over what `lower` holds under `key`.
    pub fn entry(&mut self, lower: &mut Entries, key: &Arc<str>, upper: &Node, shape: &Shape) -> Result<()> {
        self.path.push(key.clone());
        let is_flag = || shape.may_be_field() && self.flags.contains(&**key);
        if upper.is_false() && !shape.takes_false() && !is_flag() {
            // A built-in rule that had an `order` in the first release has a `phase` now.
            let is_order = &**key == "order" && &*self.path[0] == "rules" && lower.contains_key("on");
            let removed = lower.shift_remove(key).or_else(|| is_order.then(|| lower.shift_remove("phase")).flatten());
            if removed.is_none() && self.miss.is_none() {
                let path = KeyPath(self.path.iter().map(|key| key.to_string()).collect());
                self.miss = Some(nothing_to_remove(&path, upper).suggest(key, lower.keys()));
            }
        } else if upper.as_table().is_none()
            || matches!(shape, Shape::Layer)
            || !lower.contains_key(key) && stands_alone(upper)
        {
            lower.insert(key.clone(), upper.clone());
        } else {
            let merged = lower.entry(key.clone()).or_insert_with(|| upper.with_entries(Entries::default()));
            if upper.replaces() && matches!(shape, Shape::Record(_)) {
                *merged = upper.with_entries(Entries::default());
            }
            (merged.key, merged.place) = (upper.key.clone(), upper.place.clone());
            self.table(merged.entries_mut().expect("one shape is always a table or never"), upper, shape)?;
        }
        self.path.pop();
        Ok(())
    }
}

pub fn nothing_to_remove(path: &KeyPath, removal: &Node) -> Box<Fault> {
    Fault::at(&removal.key, format!("there is no `{path}` to remove")).note("`false` removes what a lower layer gave")
}

/// Whether a table says nothing about what is beneath it, so that it can be shared as it is.
fn stands_alone(node: &Node) -> bool {
    node.entries().all(|(key, node)| key != "replace" && !node.is_false() && stands_alone(node))
}
