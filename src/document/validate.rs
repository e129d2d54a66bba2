//! Checks one layer against the format's shapes, and expands its shorthands.

use std::sync::Arc;

use super::keys::{self, FORMAT};
use super::node::{Entries, Item, Node};
use super::path::KeyPath;
use super::shape::{Naming, Record, Shape};
use super::wildcards::EVERY;
use super::{book, limits, rows};
use crate::fault::{Fault, Place, Result};
use crate::script;
use crate::script::ast::{Stmt, StmtKind};

/// `unquoted` is for the command line, where `title=1812` is text.
pub fn layer(mut root: Node, shape: &Shape, unquoted: bool) -> Result<Node> {
    // A newer file may well have keys that are unknown here, so its version is the fault to name.
    if let Some(format) = root.get("format").filter(|format| format.as_number() > Some(FORMAT as f64)) {
        let message = format!("this file is in format {format}, and this evenkeel reads format {FORMAT}");
        return Err(Fault::at(&format.place, message).help("install a newer evenkeel"));
    }
    Validator { path: Vec::new(), unquoted }.value(&mut root, shape)?;
    Ok(root)
}

/// Checks one value, which stands under `key`.
pub fn entry(key: &str, node: &Node, shape: &Shape) -> Result<Node> {
    let mut node = node.clone();
    Validator { path: vec![key.into()], unquoted: false }.value(&mut node, shape)?;
    Ok(node)
}

const PARTY_FORMS: &str = "write `params.party_size = 4` and `params.party_level = 5`, or under [party] a line for each \
    character, such as `Thora = { role = \"fighter\", level = 5 }`";

struct Validator {
    path: Vec<Arc<str>>,
    unquoted: bool,
}

impl Validator {
    fn path(&self) -> KeyPath {
        KeyPath(self.path.iter().map(|key| key.to_string()).collect())
    }

    /// Expands the value where it stands.
    fn value(&mut self, node: &mut Node, shape: &Shape) -> Result<()> {
        use Item::{Float, Integer, List, Table, Text, Truth};
        let fits = match (shape, &node.item) {
            (Shape::Layer, Table(_)) => return self.value(node, &keys::READING),
            (Shape::Added(shape), Table(_) | List(_)) => return self.value(node, shape),
            // It may be a field that another layer declares, so it is checked once the layers have merged.
            (Shape::Added(_), _) => true,
            (Shape::Map(..) | Shape::Record(_), Table(_)) => return self.table(node, shape),
            (Shape::Map(naming, Shape::Present), List(names)) => {
                node.item = Table(Arc::new(present(names, *naming)?));
                true
            }
            (Shape::Record(record @ Record { short: Some(key), .. }), _) => {
                return self.shorthand(node, record, key, shape);
            }
            (Shape::List(each), List(_)) => return self.list(node, each),
            (Shape::Script | Shape::Value | Shape::Declared, List(_)) => {
                node.item = Item::text(&list_script(node)?);
                true
            }
            (Shape::Layers, List(_)) => return self.list(node, &Shape::Text),
            (Shape::Text, Integer(_) | Float(_)) if self.unquoted => {
                node.item = Item::text(node.place.text());
                true
            }
            (Shape::Text | Shape::Layers, Text(text)) => {
                if !is_plain(&text.text) && text.text.contains(|c: char| c.is_control() && c != '\n' && c != '\t') {
                    let fault = Fault::at(&node.place, "this text holds a control character");
                    return Err(fault.help("a backslash starts one; in a path, write `/` for `\\`"));
                }
                true
            }
            (Shape::OneOf(words), Text(text)) => words.contains(&&*text.text),
            (Shape::Truth | Shape::Present, Truth(_)) => true,
            (Shape::Number(bounds) | Shape::Stat(bounds), _) if node.as_number().is_some() => {
                node.as_number().is_some_and(|number| bounds.hold(number))
            }
            (Shape::Amount, _) => node.as_amount().is_some(),
            (Shape::Stat(_), Text(_)) => true,
            (Shape::Script | Shape::Value | Shape::Declared, Text(_) | Integer(_) | Float(_) | Truth(_)) => true,
            _ => false,
        };
        if !fits {
            let fault = Fault::at(&node.place, format!("`{}` must be {}", self.path(), shape.wanted()));
            return Err(
                if self.path.iter().rev().take(2).any(|key| &**key == "party") && shape.under("role").is_some() {
                    fault.help(PARTY_FORMS)
                } else {
                    fault
                },
            );
        }
        Ok(())
    }

    fn list(&mut self, node: &mut Node, each: &Shape) -> Result<()> {
        let Item::List(items) = &mut node.item else { return Ok(()) };
        Arc::make_mut(items).iter_mut().try_for_each(|item| {
            self.value(item, each).map_err(|mut fault| {
                if item.as_table().is_none() && fault.help.is_none() {
                    fault.message.insert_str(0, "each item of ");
                }
                fault
            })
        })
    }

    fn shorthand(&mut self, node: &mut Node, record: &Record, key: &str, shape: &Shape) -> Result<()> {
        self.value(node, shape.under(key).expect("a shorthand stands for one of its record's keys"))?;
        let mut entries = Entries::from_iter([(key.into(), node.clone())]);
        // A row's name describes what the row did, so it goes when the row is replaced with a plain value.
        if record.keys().any(|key| key.name == "replace") {
            entries.insert("replace".into(), node.with(Item::Truth(true)));
        }
        node.item = Item::Table(Arc::new(entries));
        Ok(())
    }

    fn table(&mut self, node: &mut Node, shape: &Shape) -> Result<()> {
        let written_out = match shape {
            Shape::Record(Record { noun: "file" | "variant" | "reading", .. }) => book::stat_blocks(node)?,
            Shape::Record(Record { noun: "table", .. }) => book::rows(node)?,
            _ => None,
        };
        if let Some(written_out) = written_out {
            node.item = written_out.item;
        }
        let Some(entries) = node.entries_mut() else { return Ok(()) };
        for (key, value) in entries.iter_mut() {
            let under = match (shape, shape.under(key)) {
                (Shape::Map(Naming::Word, under), _) if &**key == EVERY => *under,
                (Shape::Map(naming, under), _) => check_name(key, &value.key, *naming).map(|()| *under)?,
                // No declared field's value is a table, so this is a misspelt key.
                (_, Some(Shape::Declared)) if matches!(value.item, Item::Table(_)) => {
                    return Err(unknown_key(key, &value.key, shape, []));
                }
                (_, under) => under.ok_or_else(|| unknown_key(key, &value.key, shape, []))?,
            };
            self.path.push(key.clone());
            let is_removal = value.is_false() && !under.takes_false();
            if !is_removal {
                self.value(value, under)?;
            }
            self.path.pop();
        }
        match shape {
            Shape::Map(Naming::Row, _) => {
                rows::refuse_overlaps(entries).map_err(|f| f.note(format!("in `{}`", self.path())))
            }
            Shape::Record(record) if record.keys().any(|key| key.name == "attacks") => expand_creature(entries),
            _ => Ok(()),
        }
    }
}

/// `["a", "b"]` for `{ a = true, b = true }`.
fn present(names: &[Node], naming: Naming) -> Result<Entries> {
    let mut entries = Entries::default();
    for name in names {
        let text = name.as_str().ok_or_else(|| Fault::at(&name.place, "this must be a name in quotes"))?;
        check_name(text, &name.place, naming)?;
        if entries.insert(text.into(), name.with(Item::Truth(true))).is_some() {
            return Err(Fault::at(&name.place, format!("`{text}` is listed twice")));
        }
    }
    Ok(entries)
}

/// A TOML list, or one of its items, as a script would spell it.
fn list_script(node: &Node) -> Result<String> {
    match &node.item {
        Item::List(items) => Ok(format!("[{}]", items.iter().map(list_script).collect::<Result<Vec<_>>>()?.join(", "))),
        Item::Table(_) => Err(Fault::at(&node.place, "an item of this list must be a number, or a formula in quotes")),
        _ => {
            let code = node.formula()?;
            let [Stmt { kind: StmtKind::Expr(_) | StmtKind::If { .. }, span }] = &code.tree[..] else {
                return Err(Fault::at(&node.place, "an item of a list is one formula")
                    .help("put anything longer in a rule, and call that"));
            };
            let formula = &code.text[span.start..span.end];
            // The comma of `1,500` must not part two items.
            Ok(if formula.contains([',', '\n']) && !formula.starts_with('[') {
                format!("({formula})")
            } else {
                formula.into()
            })
        }
    }
}

/// Where the value that a user finds at `path` stands in a merged document.
pub fn expanded(path: &KeyPath) -> KeyPath {
    let mut keys = path.0.clone();
    if let [table, name, key, ..] = &path.0[..]
        && (table == "creatures" || table == "defaults" && name == "creature")
        && let Some(longhand) = creature_shorthand(key)
    {
        keys.splice(2..3, longhand.into_iter().map(String::from));
    } else if let [table, _, key, ..] = &path.0[..]
        && table == "tables"
        && book::is_row(key)
    {
        keys.insert(2, "rows".into());
    }
    KeyPath(keys)
}

/// Where a creature's own key really stands, if it is a shorthand.
fn creature_shorthand(key: &str) -> Option<Vec<&str>> {
    match key {
        "attacks" => Some(vec!["aboard"]),
        _ => keys::TOUGHNESS.iter().any(|known| known.name == key).then(|| vec!["components", "hull", key]),
    }
}

fn expand_creature(entries: &mut Entries) -> Result<()> {
    fn put(entries: &mut Entries, path: &[&str], node: &Node) -> Result<()> {
        let Some(there) = entries.get_mut(path[0]) else {
            entries.insert(path[0].into(), node.clone().nested(&path[1..]));
            return Ok(());
        };
        match (there.entries_mut(), &path[1..]) {
            (Some(inner), []) if node.as_table().is_some() => {
                node.entries().try_for_each(|(key, node)| put(inner, &[key], node))
            }
            (Some(inner), rest @ [_, ..]) => put(inner, rest, node),
            _ => Err(Fault::at(&node.key, format!("this creature's `{}` is given twice", path[0]))),
        }
    }
    for (key, node) in entries.clone() {
        if let Some(path) = creature_shorthand(&key) {
            entries.shift_remove(&key);
            put(entries, &path, &node)?;
        }
    }
    Ok(())
}

/// The fault for a key that `shape` does not have, nor is among the `declared` ones.
pub fn unknown_key<'a>(
    key: &str,
    place: &Place,
    shape: &Shape,
    declared: impl IntoIterator<Item = &'a str>,
) -> Box<Fault> {
    let Shape::Record(record) = shape else { unreachable!("only a record has a list of keys") };
    let in_a_file = keys::FILE.under(key).is_some();
    if record.noun == "variant" && in_a_file {
        return Fault::at(place, format!("a variant cannot set `{key}`"))
            .help("it is the same for all variants, so it belongs at the top of the file, before any [heading]");
    }
    let own: Vec<&str> = record.keys().map(|key| key.name).collect();
    let fault = Fault::at(place, format!("unknown key `{key}` in this {}", record.noun));
    let fault = fault.suggest(key, own.iter().copied().chain(declared));
    if in_a_file && fault.help.is_none() {
        fault.help(format!("`{key}` belongs at the top of the file, before any [heading]"))
    } else if fault.help.is_none() {
        fault.note(format!("its keys are {}", own.join(", ")))
    } else {
        fault
    }
}

/// Whether it is all printable ASCII, which is quicker to tell than that it has no control character.
fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'))
}

pub fn check_name(name: &str, place: &Place, naming: Naming) -> Result<()> {
    let is_word = || {
        !name.starts_with(|c: char| c.is_ascii_digit()) && name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
    };
    let fault = |message: String| Fault::at(place, message);
    if name.trim().is_empty() {
        Err(fault("a name cannot be empty".into()))
    } else if name.len() > limits::NAME_LENGTH && name.chars().count() > limits::NAME_LENGTH {
        Err(fault(format!("a name may have at most {} characters", limits::NAME_LENGTH)))
    } else if !is_plain(name) && name.contains(char::is_control) {
        Err(fault("a name cannot hold a line break or another control character".into()))
    } else if naming == Naming::Word && !is_word() {
        Err(fault(format!("scripts cannot spell the name `{name}`"))
            .help("use the letters a to z, digits and `_`, and start with a letter"))
    } else if naming == Naming::Word && script::is_reserved(name) {
        Err(fault(format!("`{name}` cannot be a name, since scripts read it as a keyword or as dice")))
    } else {
        Ok(())
    }
}
