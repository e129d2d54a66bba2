//! TOML values that remember where they were written. Cloning one is cheap, so layers and variants share them.

use std::fmt;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::path::{KeyPath, quote, spell};
use crate::fault::Place;
use crate::script::ast::Block;

pub type Entries = IndexMap<Arc<str>, Node, foldhash::fast::RandomState>;

/// One value of a document. It prints as TOML, on one line.
#[derive(Debug, Clone)]
pub struct Node {
    pub item: Item,
    /// Where the value stands; for a table, in the highest layer that says anything of it.
    pub place: Place,
    /// Where its key stands.
    pub key: Place,
}

#[derive(Debug, Clone)]
pub enum Item {
    Text(Arc<Text>),
    Integer(i128),
    /// Always finite.
    Float(f64),
    Truth(bool),
    List(Arc<[Node]>),
    Table(Arc<Entries>),
}

/// A string, which is parsed at most once however many variants use it as a script.
#[derive(Debug)]
pub struct Text {
    pub text: Arc<str>,
    pub(super) script: OnceLock<Arc<Block>>,
}

impl Item {
    pub fn text(text: &str) -> Self {
        Self::Text(Arc::new(Text { text: text.into(), script: OnceLock::new() }))
    }
}

impl Node {
    pub fn as_str(&self) -> Option<&str> {
        match &self.item {
            Item::Text(text) => Some(&text.text),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self.item {
            Item::Integer(number) => Some(number as f64),
            Item::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_truth(&self) -> Option<bool> {
        match self.item {
            Item::Truth(truth) => Some(truth),
            _ => None,
        }
    }

    pub fn as_table(&self) -> Option<&Entries> {
        match &self.item {
            Item::Table(entries) => Some(entries),
            _ => None,
        }
    }

    /// A number, or a string such as `"2%"`.
    pub fn as_amount(&self) -> Option<f64> {
        let Some(text) = self.as_str() else { return self.as_number() };
        let text = text.trim().replace('−', "-");
        // Moving the point in the text gives the number nearest to what was written, which dividing by 100 may not.
        let number = text.strip_suffix('%').map_or_else(|| text.clone(), |digits| format!("{}e-2", digits.trim_end()));
        number.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Its value as `--set` takes it: text without its quotes.
    pub fn plain_value(&self) -> String {
        self.as_str().map_or_else(|| self.to_string(), String::from)
    }

    pub fn is_false(&self) -> bool {
        self.as_truth() == Some(false)
    }

    /// Whether it holds `true` under `key`.
    pub fn says(&self, key: &str) -> bool {
        self.get(key).and_then(Node::as_truth) == Some(true)
    }

    /// Whether it discards what lower layers said.
    pub fn replaces(&self) -> bool {
        self.says("replace")
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key)?.as_str().map(String::from)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_number()
    }

    /// The items of the list under `key`, if there is one.
    pub fn list(&self, key: &str) -> &[Node] {
        match self.get(key).map(|node| &node.item) {
            Some(Item::List(items)) => items,
            _ => &[],
        }
    }

    /// The entries of the table under `key`, if there is one.
    pub fn under<'a>(&'a self, key: &str) -> impl Iterator<Item = (&'a str, &'a Node)> + use<'a> {
        self.get(key).into_iter().flat_map(Node::entries)
    }

    /// Each value inside it that is not a table, with the path from here.
    pub fn leaves(&self) -> Vec<(KeyPath, &Node)> {
        fn gather<'a>(node: &'a Node, path: KeyPath, leaves: &mut Vec<(KeyPath, &'a Node)>) {
            match node.as_table() {
                Some(entries) => entries.iter().for_each(|(key, node)| gather(node, path.child(key), leaves)),
                None => leaves.push((path, node)),
            }
        }
        let mut leaves = Vec::new();
        gather(self, KeyPath::default(), &mut leaves);
        leaves
    }

    /// Another value in the same place.
    pub(super) fn with(&self, item: Item) -> Self {
        Self { item, place: self.place.clone(), key: self.key.clone() }
    }

    pub(super) fn with_entries(&self, entries: Entries) -> Self {
        self.with(Item::Table(Arc::new(entries)))
    }

    /// This value inside a table for each of `keys`, outermost first.
    pub(super) fn nested(self, keys: &[&str]) -> Self {
        keys.iter().rev().fold(self, |node, &key| node.clone().with_entries(Entries::from_iter([(key.into(), node)])))
    }

    pub(super) fn entries_mut(&mut self) -> Option<&mut Entries> {
        match &mut self.item {
            Item::Table(entries) => Some(Arc::make_mut(entries)),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_table()?.get(key)
    }

    pub fn at(&self, path: &KeyPath) -> Option<&Node> {
        path.0.iter().try_fold(self, |node, key| node.get(key))
    }

    /// A table's entries in order; nothing for any other value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.as_table().into_iter().flatten().map(|(key, node)| (&**key, node))
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.item {
            Item::Text(text) => out.write_str(&quote(&text.text)),
            Item::Integer(number) => write!(out, "{number}"),
            Item::Float(number) => write!(out, "{number:?}"),
            Item::Truth(truth) => write!(out, "{truth}"),
            Item::List(items) => {
                out.write_str("[")?;
                for (at, item) in items.iter().enumerate() {
                    out.write_str(if at == 0 { "" } else { ", " })?;
                    item.fmt(out)?;
                }
                out.write_str("]")
            }
            Item::Table(entries) if entries.is_empty() => out.write_str("{}"),
            Item::Table(entries) => {
                for (at, (key, node)) in entries.iter().enumerate() {
                    out.write_str(if at == 0 { "{ " } else { ", " })?;
                    out.write_str(&spell(key))?;
                    out.write_str(" = ")?;
                    node.fmt(out)?;
                }
                out.write_str(" }")
            }
        }
    }
}
