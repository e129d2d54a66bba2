//! `PATH=VALUE`, as `--set` and the studies write it.

use std::fmt;
use std::str::FromStr;

use super::library::{Layer, Origin};
use super::node::{Item, Node};
use super::path::{self, KeyPath};
use super::shape::Shape;
use super::{read, validate};
use crate::fault::{Fault, Place, Result};

/// What messages call an override, where they would name a file.
pub const SOURCE: &str = "--set";

/// One value laid over a scenario. It prints as the `PATH=VALUE` that it was read from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Override {
    pub path: KeyPath,
    pub value: OverrideValue,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum OverrideValue {
    /// As a user types it: TOML, or a string without its quotes.
    Written(String),
    /// Text, even if it looks like a number or like `false`.
    Name(String),
    Count(u32),
    Truth(bool),
}

impl Override {
    pub fn new(path: &KeyPath, value: OverrideValue) -> Self {
        Self { path: path.clone(), value }
    }

    pub fn written(path: &KeyPath, text: impl Into<String>) -> Self {
        Self::new(path, OverrideValue::Written(text.into()))
    }

    /// The same, above that variant's own values and for it alone.
    pub fn within_variant(&self, variant: &str) -> Self {
        Self::new(&KeyPath([&["variants".into(), variant.into()], &self.path.0[..]].concat()), self.value.clone())
    }

    /// Where its value stands once a creature's shorthands are written out.
    pub fn expanded_path(&self) -> KeyPath {
        validate::expanded(&self.path)
    }

    /// Takes away whatever stands at the path.
    pub fn removal(path: &KeyPath) -> Self {
        Self::new(path, OverrideValue::Truth(false))
    }

    /// The override as a layer of this shape.
    pub(super) fn layer(&self, shape: &Shape) -> Result<Layer> {
        let source = read::source(SOURCE, &self.to_string(), false);
        let whole = Place { range: 0..source.text.len(), source };
        let (keys, end) = path::split(whole.text())?;
        let mut node = unquoted(&whole.part(end + 1..whole.range.end))?;
        for (key, range) in keys.into_iter().rev() {
            node.key = whole.part(range);
            if node.as_table().is_some() {
                node.place = node.key.clone();
            }
            node = node.nested(&[&key]);
        }
        Ok(Layer::new(validate::layer(node, shape, true)?, Origin::Given))
    }
}

/// A TOML value, in which strings need no quotes.
fn unquoted(place: &Place) -> Result<Node> {
    let text = place.text();
    let node = |item| Node { item, place: place.clone(), key: place.clone() };
    read::value(place).or_else(|fault| match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(items) if !items.contains(['"', '\'', '[', '{', '(']) => {
            let mut next = 1;
            let item = |item: &str| {
                let start = next + item.len() - item.trim_start().len();
                next += item.len() + 1;
                unquoted(&place.part(start..start + item.trim().len()))
            };
            Ok(node(Item::List(items.split(',').map(item).collect::<Result<_>>()?)))
        }
        _ if text.starts_with(['"', '[', '{']) => Err(fault),
        _ => Ok(node(Item::text(text))),
    })
}

impl FromStr for Override {
    type Err = Box<Fault>;

    fn from_str(text: &str) -> Result<Self> {
        let (keys, end) = path::split(text)?;
        let Some(value) = text[end..].strip_prefix('=') else {
            return Err(Fault::new(format!("`{text}` has no value")).help("write PATH=VALUE, as in `params.dc=15`"));
        };
        Ok(Self::written(&KeyPath(keys.into_iter().map(|(key, _)| key).collect()), value.trim()))
    }
}

impl fmt::Display for Override {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.path, self.value)
    }
}

impl fmt::Display for OverrideValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = |name: &str| {
            name.starts_with(char::is_alphabetic)
                && path::spell(name) == name
                && !["true", "false", "inf", "nan"].contains(&name)
        };
        match self {
            Self::Name(name) if !is_bare(name) => out.write_str(&path::quote(name)),
            Self::Written(text) | Self::Name(text) => out.write_str(text),
            Self::Count(count) => count.fmt(out),
            Self::Truth(truth) => truth.fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::keys;

    #[test]
    fn a_name_stays_text_whatever_it_looks_like() {
        for name in ["close", "false", "inf", "1812", "[a]", "two words", "\"quoted\""] {
            let set = Override::new(&"battle.sides.red.tactic".parse().unwrap(), OverrideValue::Name(name.into()));
            let layer = set.layer(&keys::FILE).unwrap();
            assert_eq!(layer.root.at(&set.path).unwrap().as_str(), Some(name));
        }
    }
}
