//! Stat blocks, which lie over their defaults and the block that they extend as well as over lower layers.
//!
//! Each block is kept as the list of what each layer said of it, and is merged only once all are known. So a change to a
//! parent in any layer reaches its children, and `false` removes what is inherited just as it removes anything else.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::merge::{Merger, nothing_to_remove};
use super::node::{Entries, Node};
use super::path::KeyPath;
use super::{keys, limits};
use crate::fault::{Fault, Result};

/// The tables that hold stat blocks.
pub const KINDS: [&str; 2] = ["ships", "creatures"];

/// What one layer says of one block.
struct Patch<'a> {
    layer: usize,
    kind: &'static str,
    node: &'a Node,
}

pub struct Inheritance<'a> {
    patches: IndexMap<&'a str, Vec<Patch<'a>>>,
    defaults: Option<Node>,
    flags: &'a HashSet<String>,
}

impl<'a> Inheritance<'a> {
    pub fn gather(layers: &[&'a Node], defaults: Option<&Node>, flags: &'a HashSet<String>) -> Result<Self> {
        let mut inheritance = Self { patches: IndexMap::new(), defaults: defaults.cloned(), flags };
        for (layer, root) in layers.iter().enumerate() {
            let mut said = Vec::new();
            for (kind, blocks) in KINDS.into_iter().filter_map(|kind| Some((kind, root.get(kind)?))) {
                if blocks.is_false() {
                    said.extend(inheritance.names(kind).map(|name| (name, Patch { layer, kind, node: blocks })));
                }
                said.extend(blocks.entries().map(|(name, node)| (name, Patch { layer, kind, node })));
            }
            // Removals go first, so that one layer can remove a ship and give its name to a creature.
            said.sort_by_key(|(_, patch)| !patch.node.is_false());
            for (name, patch) in said {
                if patch.node.is_false()
                    && inheritance.live(name, layer).last().is_none_or(|last| last.kind != patch.kind)
                {
                    let path = KeyPath(vec![patch.kind.into(), name.into()]);
                    return Err(nothing_to_remove(&path, patch.node).suggest(name, inheritance.names(patch.kind)));
                }
                inheritance.patches.entry(name).or_default().push(patch);
            }
        }
        Ok(inheritance)
    }

    /// The blocks of one kind, in the order first defined.
    pub fn names(&self, kind: &str) -> impl Iterator<Item = &'a str> {
        let is_kind = move |name: &&str| self.live(name, usize::MAX).last().is_some_and(|last| last.kind == kind);
        self.patches.keys().copied().filter(is_kind)
    }

    /// The patches that still count for a block, of those up to layer `top`.
    fn live(&self, name: &str, top: usize) -> &[Patch<'a>] {
        let all = self.patches.get(name).map_or(&[][..], Vec::as_slice);
        let all = &all[..all.partition_point(|patch| patch.layer <= top)];
        let afresh =
            |&at: &usize| all[at - 1].node.is_false() || all[at].node.replaces() || all[at - 1].kind != all[at].kind;
        match all.last() {
            Some(last) if last.node.is_false() => &[],
            _ => &all[(1..all.len()).rfind(afresh).unwrap_or(0)..],
        }
    }

    /// The patches of a block's ancestors, the nearest ancestor's first.
    fn ancestors(&self, name: &str, top: usize) -> Result<Vec<&[Patch<'a>]>> {
        let (mut names, mut line) = (vec![name], Vec::new());
        let mut child = self.live(name, top);
        while let Some(extends) = child.iter().rev().find_map(|patch| patch.node.get("extends")) {
            let Some(parent) = extends.as_str() else { break };
            let fault = |message: String| Fault::at(&extends.place, message);
            child = self.live(parent, top);
            if child.is_empty() {
                let known = KINDS.into_iter().flat_map(|kind| self.names(kind)).filter(|known| *known != name);
                return Err(fault(format!("there is no ship or creature `{parent}`")).suggest(parent, known));
            } else if names.contains(&parent) {
                return Err(fault(format!("these stat blocks form a cycle: {} → {parent}", names.join(" → ")))
                    .help("to change a stat block, give its keys under its own name, without `extends`"));
            } else if names.len() > limits::ANCESTORS {
                return Err(fault(format!("a stat block may have at most {} ancestors", limits::ANCESTORS)));
            }
            names.push(parent);
            line.push(child);
        }
        Ok(line)
    }

    /// A whole block as of layer `top`, and for each of its own patches, the first removal that found nothing.
    fn merge(&self, name: &str, voyager: bool, top: usize) -> Result<(Node, Vec<Option<Box<Fault>>>)> {
        let own = self.live(name, top);
        let last = own.last().expect("only a block that exists is merged");
        let mut merger = Merger::new(self.flags, &[last.kind, name]);
        let mut entries = Entries::default();
        let defaults = [Some(last.kind.trim_end_matches('s')), voyager.then_some("voyager")];
        let defaults = defaults.into_iter().filter_map(|kind| self.defaults.as_ref()?.get(kind?));
        let inherited = self.ancestors(name, top)?.into_iter().rev().flatten().map(|patch| patch.node);
        for node in defaults.chain(inherited) {
            merger.table(&mut entries, node, &keys::CREATURE)?;
        }
        entries.retain(|key, _| !matches!(&**key, "about" | "extends"));
        merger.miss = None;
        let mut misses = Vec::new();
        for patch in own {
            merger.table(&mut entries, patch.node, &keys::CREATURE)?;
            misses.push(merger.miss.take());
        }
        Ok((last.node.with_entries(entries), misses))
    }

    /// A whole block, over its ancestors and defaults.
    pub fn block(&self, name: &str) -> Result<Node> {
        let (block, misses) = self.merge(name, false, usize::MAX)?;
        for (index, (patch, miss)) in self.live(name, usize::MAX).iter().zip(misses).enumerate() {
            // It is no typo if the entry is the voyager's, or was there until a higher layer changed a parent.
            let finds_it =
                |(voyager, top)| self.merge(name, voyager, top).is_ok_and(|(_, misses)| misses[index].is_none());
            if let Some(miss) = miss
                .filter(|_| ![(true, usize::MAX), (false, patch.layer), (true, patch.layer)].into_iter().any(finds_it))
            {
                return Err(miss);
            }
        }
        Ok(block)
    }

    /// A block as the voyaging ship, if there is such a block.
    pub fn voyager(&self, name: &str) -> Result<Option<Node>> {
        let exists = !self.live(name, usize::MAX).is_empty();
        exists.then(|| Ok(self.merge(name, true, usize::MAX)?.0)).transpose()
    }
}
