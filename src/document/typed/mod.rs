//! A merged tree to a `Document`: what must be there is there, and what is named exists.

mod blocks;
mod grades;
mod missing;
mod party;
mod phases;
mod play;
mod routines;

pub use blocks::added;
pub use missing::required;

use super::flatten::Flat;
use super::model::{Assumption, Code, Document, Effect, Event, Field, Metric, Name, Named, Value};
use super::node::{Item, Node};
use super::path::KeyPath;
use super::shape::Shape;
use super::{book, keys};
use crate::fault::{Fault, Place, Result};

pub fn document(flat: &Flat, title: Option<String>) -> Result<Document> {
    let root = &flat.root;
    let fields = |of, shape| {
        let read = |fields| each(fields, of, "field", |name, node| field(name, node, shape));
        root.get("fields").map_or(Ok(Named::default()), read)
    };
    let phases = phases::all(root)?;
    let mut document = Document {
        title,
        play: None,
        default_tactic: root.get("decisions").and_then(|all| all.get("tactic")?.get("default")).map(name),
        posts: names(root.get("posts")),
        skills: names(root.get("skills")),
        damage_types: names(root.get("damage_types")),
        choices: root.under("choices").map(|(group, node)| (group.into(), names(Some(node)))).collect(),
        params: values(flat, "params", "param")?,
        vars: values(flat, "vars", "var")?,
        unit_fields: fields("unit", &keys::CREATURE)?,
        part_fields: fields("part", &keys::PART)?,
        stat_blocks: Named::default(),
        routines: routines::all(root, &phases)?,
        phases,
        events: each(root, "events", "event", event)?,
        slots: root.under("slots").map(|(name, node)| (name.into(), node.as_number().unwrap_or(0.0) as u32)).collect(),
        effects: Named::default(),
        battles: Named::default(),
        metrics: each(root, "metrics", "metric", metric)?,
        grades: each(root, "grades", "grade", |_, node| grades::grade(node, root))?,
        assumptions: each(root, "assumptions", "assumption", assumption)?,
    };
    if let Some((name, var)) = root.under("vars").find(|(name, _)| document.params.contains_key(*name)) {
        return Err(Fault::at(&var.key, format!("`{name}` is both a param and a var"))
            .help("params and vars share their names, so rename one"));
    }
    // Each of these names things from those before it.
    document.effects = each(root, "effects", "effect", |_, node| effect(node, &document))?;
    let ships = each(root, "ships", "ship", |_, node| blocks::stat_block(node, false, &document))?;
    let creatures = each(root, "creatures", "creature", |_, node| blocks::stat_block(node, true, &document))?;
    document.stat_blocks = ships.into_iter().chain(creatures).collect();
    document.battles = each(root, "battles", "battle", |_, node| play::battle(node, true, &document))?;
    document.play = play::play(flat, &document)?;
    if let Some(battle) = root.get("battle") {
        party::join_battle(battle, flat, &mut document)?;
    }
    Ok(document)
}

/// Reads each entry of the table under `key`. A fault says which entry it is in.
fn each<T>(parent: &Node, key: &str, noun: &str, read: impl Fn(&str, &Node) -> Result<T>) -> Result<Named<T>> {
    let entry = |(name, node): (&str, &Node)| match read(name, node) {
        Ok(typed) => Ok((name.to_owned(), typed)),
        // What lacks a key is often an entry made by misspelling the name of another.
        Err(fault) if fault.place.as_ref() == Some(&node.key) => {
            Err(fault.note(format!("in {noun} `{name}`")).suggest(name, parent.under(key).map(|(name, _)| name)))
        }
        Err(fault) => Err(fault.note(format!("in {noun} `{name}`"))),
    };
    parent.under(key).map(entry).collect()
}

/// The text of a node as a name.
pub fn name(node: &Node) -> Name {
    Name { text: node.as_str().unwrap_or_default().into(), place: node.place.clone() }
}

/// Checks that a name is one of those `known`.
pub fn exists<T>(name: Name, noun: &str, known: &Named<T>) -> Result<Name> {
    if known.contains_key(&name.text) {
        return Ok(name);
    }
    Err(Fault::at(&name.place, format!("there is no {noun} `{}`", name.text)).suggest(&name.text, known.keys()))
}

/// As `exists`, for a name that any layer may declare in the table `table`.
fn declared<T>(name: Name, noun: &str, table: &str, known: &Named<T>) -> Result<Name> {
    if known.contains_key(&name.text) {
        return Ok(name);
    }
    let remedy =
        format!("to add one, write `{} = true` at the top of the file", KeyPath(vec![table.into(), name.text.clone()]));
    exists(name, noun, known).map_err(|fault| if fault.help.is_some() { fault } else { fault.help(remedy) })
}

fn key_name(key: &str, node: &Node) -> Name {
    Name { text: key.into(), place: node.key.clone() }
}

fn names(set: Option<&Node>) -> Named<Place> {
    set.into_iter().flat_map(Node::entries).map(|(name, node)| (name.into(), node.key.clone())).collect()
}

fn formula(node: &Node, key: &str) -> Result<Option<Code>> {
    node.get(key).map(Node::formula).transpose()
}

fn label(node: &Node) -> Option<String> {
    node.get("label").and_then(super::labels::text).map(String::from)
}

fn only_built_in(node: &Node) -> bool {
    node.key.source.built_in && node.entries().all(|(_, node)| only_built_in(node))
}

fn values(flat: &Flat, table: &str, noun: &str) -> Result<Named<Value>> {
    each(&flat.root, table, noun, |name, node| {
        Ok(Value {
            code: required(node, "value")?.formula()?,
            created_late: flat.created_late.get(&KeyPath(vec![table.into(), name.into()])).cloned(),
        })
    })
}

fn field(name: &str, node: &Node, of: &Shape) -> Result<Field> {
    if !of.under(name).is_some_and(Shape::may_be_field) {
        return Err(
            Fault::at(&node.key, format!("stat blocks already have the key `{name}`")).help("choose another name")
        );
    }
    let (min, max) = (node.number("min"), node.number("max"));
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        return Err(Fault::at(&required(node, "min")?.place, "`min` is more than `max`"));
    }
    let is_only_named = book::is_only_named(node);
    Ok(Field {
        default: if is_only_named {
            node.with(Item::Integer(0)).formula()
        } else {
            required(node, "value")?.formula()
        }?,
        is_only_named,
        min,
        max,
        each_use: node.says("each_use"),
        place: node.key.clone(),
    })
}

fn event(_: &str, node: &Node) -> Result<Event> {
    let it = each(node, "it", "field", |_, node| node.formula())?;
    Ok(Event { it, place: node.key.clone() })
}

fn effect(node: &Node, document: &Document) -> Result<Effect> {
    Ok(Effect {
        price: node.number("price"),
        slot: node.get("slot").map(|slot| exists(name(slot), "slot", &document.slots)).transpose()?,
        fits: node.get("fits").map(name),
        on: node
            .under("on")
            .map(|(on, node)| Ok((on.into(), (node.script()?, node.key.clone()))))
            .collect::<Result<_>>()?,
        label: label(node),
        built_in: only_built_in(node),
    })
}

fn metric(_: &str, node: &Node) -> Result<Metric> {
    Ok(Metric {
        value: required(node, "value")?.formula()?,
        when: formula(node, "when")?,
        unit: node.text("unit"),
        more_is_better: node.text("better").map(|better| better == "more"),
        place: node.key.clone(),
    })
}

fn assumption(_: &str, node: &Node) -> Result<Assumption> {
    let path = |node: &Node| match name(node).text.parse::<KeyPath>() {
        Ok(path) => Ok(path.to_string()),
        Err(fault) => Err(fault.or_at(&node.place)),
    };
    Ok(Assumption {
        reason: name(required(node, "reason")?).text,
        paths: node.list("paths").iter().map(path).collect::<Result<_>>()?,
        caveat: node.says("caveat"),
        place: node.key.clone(),
    })
}
