//! TOML text to nodes.

mod packed;

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::limits;
use super::node::{Entries, Item, Node};
use crate::fault::{Fault, Place, Result, Source};

/// A source with plain line ends and no byte-order mark, so that how a file was saved changes nothing.
pub fn source(name: &str, text: &str, built_in: bool) -> Arc<Source> {
    let text = text.trim_start_matches('\u{feff}');
    let text = if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into() };
    Arc::new(Source { name: name.into(), text, built_in })
}

/// A whole file.
pub fn document(source: &Arc<Source>) -> Result<Node> {
    packed::document(source).map_or_else(|| parse(source), Ok)
}

fn parse(source: &Arc<Source>) -> Result<Node> {
    let reader = Reader { source, offset: 0 };
    let table = DeTable::parse(&source.text).map_err(|error| reader.syntax(&error))?;
    reader.node(&Spanned::new(0..0, DeValue::Table(table.into_inner())), None, 0)
}

/// One value, which fills `place`.
pub fn value(place: &Place) -> Result<Node> {
    let reader = Reader { source: &place.source, offset: place.range.start };
    let value = DeValue::parse(place.text()).map_err(|error| reader.syntax(&error))?;
    reader.node(&value, None, 0)
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    /// Where the parsed text starts in the source.
    offset: usize,
}

impl Reader<'_> {
    fn place(&self, span: Range<usize>) -> Place {
        Place { source: self.source.clone(), range: self.offset + span.start..self.offset + span.end }
    }

    fn node(&self, value: &Spanned<DeValue>, key: Option<Place>, depth: usize) -> Result<Node> {
        let mut place = self.place(value.span());
        let key = key.unwrap_or_else(|| place.clone());
        if depth > limits::NESTING {
            return Err(Fault::at(&key, format!("tables and lists may nest at most {} deep", limits::NESTING)));
        }
        let item = match value.get_ref() {
            DeValue::String(text) => Item::text(text),
            DeValue::Boolean(truth) => Item::Truth(*truth),
            DeValue::Integer(digits) => match i128::from_str_radix(digits.as_str(), digits.radix()) {
                Ok(number) => Item::Integer(number),
                Err(_) => return Err(Fault::at(&place, "this number is too large")),
            },
            DeValue::Float(digits) => match digits.as_str().parse::<f64>() {
                Ok(number) if number.is_finite() => Item::Float(number),
                _ => return Err(Fault::at(&place, "this is not a finite number")),
            },
            DeValue::Datetime(_) => {
                return Err(Fault::at(&place, "TOML reads this as a date or a time").help("put text in quotes"));
            }
            DeValue::Array(items) => {
                Item::List(items.iter().map(|item| self.node(item, None, depth + 1)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                place = key.clone();
                let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| {
                    Ok((Arc::from(&**key.get_ref()), self.node(value, Some(self.place(key.span())), depth + 1)?))
                };
                self::table(table.iter().map(entry).collect::<Result<_>>()?)
            }
        };
        Ok(Node { item, place, key })
    }

    fn syntax(&self, error: &toml::de::Error) -> Box<Fault> {
        let place = self.place(error.span().unwrap_or(0..0));
        let fault = Fault::at(&place, format!("this is not valid TOML: {}", error.message()));
        let (before, after) = self.source.text.split_at(self.source.text.floor_char_boundary(place.range.start));
        let (before, after) = (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""));
        match remedy(error.message(), before, after) {
            Some(help) => fault.help(help),
            None => fault,
        }
    }
}

/// The parser moves a table whose heading comes after a sub-table's, but order decides which rule runs first.
fn table(mut entries: Entries) -> Item {
    if !entries.values().is_sorted_by_key(first_mention) {
        entries.sort_by_cached_key(|_, node| first_mention(node));
    }
    Item::Table(Arc::new(entries))
}

fn first_mention(node: &Node) -> usize {
    node.entries().next().map_or(usize::MAX, |(_, first)| first_mention(first)).min(node.key.range.start)
}

/// What to do about the slips that people new to TOML make, given the line before and after the error.
fn remedy(message: &str, before: &str, after: &str) -> Option<&'static str> {
    let curly = ['“', '”', '‘', '’'];
    let value = before.rsplit_once('=').map(|(_, value)| value.trim_start());
    if before.trim_start().starts_with("```") {
        Some("this line is a Markdown fence, copied along with the TOML; delete it and its partner")
    } else if before.contains(curly) || after.contains(curly) {
        Some("TOML needs straight quotes (\"), not curly ones")
    } else if before.contains('\u{a0}') || after.contains('\u{a0}') {
        Some("this line has a no-break space, as text copied from a web page may; type a plain space")
    } else if message.contains("duplicate key") {
        Some("one file may give each key, and each [heading], only once")
    } else if value.is_none() && after.starts_with('*') {
        Some("in a file, a `*` in a path needs quotes, as in ships.\"*\".crew")
    } else if message.contains("unquoted key") {
        Some("a key with more than letters, digits, `_` and `-` needs quotes, as in \"20+\"")
    } else if before.contains('\\') {
        Some("in a path, write `/` for `\\`")
    } else if value.is_some_and(|value| value.ends_with(|c: char| c.is_ascii_digit())) && after.starts_with(',') {
        Some("write a large number as 10000 or 10_000")
    } else if value.is_some_and(|value| !value.starts_with(['"', '\'', '[', '{'])) && !after.trim().is_empty() {
        Some("dice, percentages, names and scripts go in quotes, as in \"3d10\"")
    } else {
        None
    }
}
