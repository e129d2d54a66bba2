//! One variant of a scenario, and questions about its merged document.

use std::sync::Arc;

use indexmap::IndexMap;

use super::library::Layer;
use super::model::{Code, Document, RoutineKind};
use super::names::SharedName;
use super::node::Item;
use super::shape::Shape;
use super::stack::{Role, StackedLayer};
use super::{KeyPath, Node, keys, validate};
use crate::fault::Place;
use crate::script::ast::{Stmt, StmtKind};

#[derive(Debug, Clone)]
pub struct Variant {
    pub name: String,
    pub label: Option<String>,
    pub about: Option<String>,
    pub document: Document,
    /// The merged layers, with shorthands expanded and each stat block's `extends` and `defaults` applied.
    pub merged: Node,
    /// The voyaging ship's merged stat block, over `defaults.voyager`.
    pub voyager: Option<Node>,
    /// Its layers, lowest first.
    pub stack: Vec<StackedLayer>,
    /// The names that the user shares with newer built-in entries, and how each was settled.
    pub shared_names: Vec<SharedName>,
}

impl Variant {
    /// The merged value at a path, which knows its file and line. `params.x` gives the param's value, without its
    /// `about`; so do the other shorthands.
    pub fn value_at(&self, path: &KeyPath) -> Option<&Node> {
        let path = validate::expanded(path);
        let shape = shape_at(&path)?;
        let node = self.merged.at(&path)?;
        Some(shape.short().and_then(|key| node.get(key)).unwrap_or(node))
    }

    /// What is set by the user's layers that `other` does not have, by the paths that `value_at` takes.
    pub fn settings_apart_from(&self, other: &Self) -> IndexMap<KeyPath, &Node> {
        let is_shared = |layer: &Layer| other.stack.iter().any(|placed| placed.layer.identity() == layer.identity());
        let own = self.layers().filter(|layer| layer.built_in_name().is_none() && !is_shared(layer));
        let is_content =
            |path: &KeyPath| keys::CONTENT.iter().any(|known| path.0.first().is_some_and(|key| key == known.name));
        let leaves =
            own.flat_map(|layer| layer.root.leaves()).filter(|(path, _)| is_content(path) && !path.is_wording());
        let shortened = |(path, node): (KeyPath, _)| {
            let parent = KeyPath(path.0[..path.0.len() - 1].to_vec());
            (if shape_at(&parent).and_then(Shape::short) == Some(path.last()) { parent } else { path }, node)
        };
        leaves.map(shortened).collect()
    }

    /// What its own table in the file says, but for the words that describe it.
    pub fn own_settings(&self) -> Vec<(KeyPath, &Node)> {
        let own = self.stack.iter().filter(|placed| placed.role == Role::Variant);
        let leaves = own.flat_map(|placed| placed.layer.root.leaves());
        let leaves: IndexMap<_, _> = leaves.filter(|(path, _)| path.0 != ["label"] && path.0 != ["about"]).collect();
        leaves.into_iter().collect()
    }

    /// Whether a layer other than its own table gives something at this path.
    pub fn is_given_beneath(&self, path: &KeyPath) -> bool {
        self.stack.iter().any(|placed| placed.role != Role::Variant && placed.layer.root.at(path).is_some())
    }

    /// The built-in rule sets and topics that it plays by.
    pub fn built_in_rules(&self) -> impl Iterator<Item = &str> {
        self.layers().filter_map(Layer::built_in_name)
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.stack.iter().map(|placed| &placed.layer)
    }

    /// The `ruleset` that it plays by, unless that is the default.
    pub fn ruleset(&self) -> Option<&Node> {
        let mut choosers = self.stack.iter().rev().filter(|placed| placed.role != Role::Rules);
        choosers.find_map(|placed| placed.layer.root.get("ruleset")).filter(|node| !node.is_false())
    }

    /// Each script that is written as a string in a `wanted` place, with its path. A `recharge` stands as its count.
    pub fn scripts(&self, wanted: impl Fn(&Place) -> bool) -> Vec<(KeyPath, Code)> {
        let mut scripts = Vec::new();
        gather_scripts(&self.merged, &keys::FILE, &mut Vec::new(), &wanted, &mut scripts);
        for (name, routine) in &self.document.routines {
            if let RoutineKind::Rule(rule) = &routine.kind
                && let Some(Code { tree, text, place }) = rule.recharge.clone()
                && wanted(&place)
            {
                let count = Stmt { span: tree.count.span, kind: StmtKind::Expr(tree.count.clone()) };
                let path = KeyPath(vec!["rules".into(), name.clone(), "recharge".into()]);
                scripts.push((path, Code { tree: Arc::new(vec![count]), text, place }));
            }
        }
        scripts
    }
}

fn gather_scripts<'a>(
    node: &'a Node,
    shape: &Shape,
    path: &mut Vec<&'a str>,
    wanted: &dyn Fn(&Place) -> bool,
    scripts: &mut Vec<(KeyPath, Code)>,
) {
    match (&node.item, shape) {
        (Item::Table(_), _) => {
            let entries = node
                .entries()
                .filter(|(_, inner)| matches!(inner.item, Item::Table(_) | Item::List(_)) || wanted(&inner.place));
            for (key, inner, shape) in entries.filter_map(|(key, inner)| Some((key, inner, shape.under(key)?))) {
                path.push(key);
                gather_scripts(inner, shape, path, wanted, scripts);
                path.pop();
            }
        }
        (Item::List(items), Shape::List(each)) => {
            items.iter().for_each(|item| gather_scripts(item, each, path, wanted, scripts));
        }
        (Item::Text(_), _) if shape.may_be_script() && wanted(&node.place) => {
            // Loading has refused any that cannot be parsed, but for a range with its unit.
            scripts
                .extend(node.script().ok().map(|code| (KeyPath(path.iter().map(|&key| key.into()).collect()), code)));
        }
        _ => {}
    }
}

fn shape_at(path: &KeyPath) -> Option<&'static Shape> {
    path.0.iter().try_fold(&keys::FILE, |shape, key| shape.under(key))
}
