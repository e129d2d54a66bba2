//! Stat blocks and their parts.

use super::{declared, each, exists, formula, key_name, name, required};
use crate::document::code::locate;
use crate::document::keys;
use crate::document::model::{
    ABILITIES, Defence, Defences, Document, Field, Name, Named, Officer, PART_STATS, Part, Stat, StatBlock, UNIT_STATS,
};
use crate::document::node::{Item, Node};
use crate::document::shape::Shape;
use crate::document::validate::{self, unknown_key};
use crate::fault::{Fault, Result};
use crate::script::ast::Span;

use crate::document::model::{Routine, RoutineKind, Rule};

/// In feet, for an attack that gives no range.
const REACH: i128 = 5;

pub fn stat_block(node: &Node, creature: bool, document: &Document) -> Result<StatBlock> {
    let shape = if creature { &keys::CREATURE } else { &keys::SHIP };
    let mut stats = stats(node, shape, &UNIT_STATS, &document.unit_fields)?;
    for (ability, score) in node.under("abilities") {
        stats.insert(ability.into(), stat(score)?);
    }
    let Some(hull) = node.get("components").and_then(|components| components.get("hull")) else {
        let example = if creature { "`ac = 12` and `hp = 30`" } else { "`components.hull = { ac = 15, hp = 100 }`" };
        return Err(
            Fault::at(&node.key, "this stat block has no hull").help(format!("give it {example}, or `extends`"))
        );
    };
    if hull.get("hp").is_none() {
        return Err(Fault::at(&node.key, "the hull of this stat block has no `hp`")
            .help("add it, as in `components.hull.hp = 100`"));
    }
    refuse_misspelt_components(node)?;
    if let Some(hp) = hull.get("hp").filter(|hp| hp.as_number() == Some(0.0)) {
        return Err(Fault::at(&hp.place, "a hull must start with some hit points"));
    }
    if let Some(count) = hull.get("count").filter(|count| count.as_number() != Some(1.0)) {
        return Err(Fault::at(&count.place, "a stat block has exactly one hull"));
    }
    // A game with no armour class, or with an attack roll of its own, may well have no types of damage.
    let is_d20 = hull.get("ac").is_some();
    let components = each(node, "components", "component", |_, node| part(node, true, is_d20, document))?;
    if let Some((name, twin)) = node.under("aboard").find(|(name, _)| components.contains_key(*name)) {
        return Err(Fault::at(&twin.key, format!("`{name}` is the name of a component too")));
    }
    Ok(StatBlock {
        creature,
        kind: None,
        about: node.text("about"),
        stats,
        officers: node.under("officers").map(|(post, node)| officer(post, node, document)).collect::<Result<_>>()?,
        defences: defences(node, document)?,
        components,
        aboard: each(node, "aboard", "part", |_, node| part(node, false, is_d20, document))?,
        upgrades: upgrades(node, document)?,
        place: node.key.clone(),
    })
}

/// A part needs no `ac`, so `components.hul.hp = 50` would otherwise make a new one.
fn refuse_misspelt_components(block: &Node) -> Result<()> {
    let armoured = || block.under("components").filter(|(_, part)| part.get("ac").is_some()).map(|(name, _)| name);
    for (name, part) in block.under("components").filter(|(_, part)| part.get("ac").or(part.get("damage")).is_none()) {
        let fault =
            Fault::at(&part.key, "`ac` is missing").note(format!("in component `{name}`")).suggest(name, armoured());
        if fault.help.is_some() {
            return Err(fault);
        }
    }
    Ok(())
}

pub fn stat(node: &Node) -> Result<Stat> {
    Ok(Stat { code: node.formula()?, key: node.key.clone() })
}

/// The entries of `node` that are among the `built_in` fields or are declared ones.
pub fn stats(node: &Node, shape: &Shape, built_in: &[&str], fields: &Named<Field>) -> Result<Named<Stat>> {
    let mut stats = Named::default();
    for (key, value) in node.entries() {
        if let Some(Shape::Added(shape)) = shape.under(key)
            && added(node, key, fields).is_some()
        {
            validate::entry(key, value, shape)?;
            continue;
        }
        let is_declared = shape.under(key).is_some_and(Shape::may_be_field);
        if is_declared && !fields.contains_key(key) {
            let fault = unknown_key(key, &value.key, shape, fields.keys().map(String::as_str));
            return Err(match key {
                _ if shape.under("abilities").is_some() && ABILITIES.contains(&key) => {
                    fault.help(format!("write `abilities.{key}`"))
                }
                "ac" | "hp" | "threshold" if shape.under("components").is_some() => {
                    fault.help(format!("write `components.hull.{key}`"))
                }
                _ if fault.help.is_some() => fault,
                _ => fault.help("a key of your own is first declared in [fields.unit] or [fields.part]"),
            });
        }
        if is_declared || built_in.contains(&key) {
            stats.insert(key.into(), stat(value)?);
        }
    }
    Ok(stats)
}

/// The value of a key that is `Shape::Added`, unless the user means a field of their own by it.
pub fn added<'a>(node: &'a Node, key: &str, fields: &Named<Field>) -> Option<&'a Node> {
    let is_plain = |value: &Node| !matches!(value.item, Item::Table(_) | Item::List(_));
    node.get(key).filter(|value| !(fields.contains_key(key) && is_plain(value) && !value.key.source.built_in))
}

pub fn upgrades(node: &Node, document: &Document) -> Result<Vec<Name>> {
    node.under("upgrades").map(|(key, node)| exists(key_name(key, node), "upgrade", &document.effects)).collect()
}

fn officer(post: &str, node: &Node, document: &Document) -> Result<(String, Officer)> {
    let post = declared(key_name(post, node), "post", "posts", &document.posts)?;
    let skill = |(skill, node)| {
        Ok((declared(key_name(skill, node), "skill", "skills", &document.skills)?.text, node.formula()?))
    };
    let skills = node.entries().filter(|(key, _)| *key != "bonus").map(skill).collect::<Result<_>>()?;
    Ok((post.text, Officer { bonus: formula(node, "bonus")?, skills }))
}

fn damage_type(name: Name, document: &Document) -> Result<Name> {
    declared(name, "damage type", "damage_types", &document.damage_types)
}

fn defences(node: &Node, document: &Document) -> Result<Defences> {
    let defence = |node: &Node| {
        let Name { text, place } = name(node);
        let nonmagical = text.strip_prefix("nonmagical ");
        let named = damage_type(Name { text: nonmagical.unwrap_or(&text).trim().into(), place }, document)?;
        Ok(Defence { damage_type: named.text, nonmagical_only: nonmagical.is_some() })
    };
    let list = |key| node.list(key).iter().map(defence).collect::<Result<_>>();
    Ok(Defences { immune: list("immune")?, resistant: list("resistant")?, vulnerable: list("vulnerable")? })
}

pub fn part(node: &Node, is_component: bool, is_d20: bool, document: &Document) -> Result<Part> {
    let plain: Vec<&str> = PART_STATS.into_iter().filter(|key| *key != "range").chain(["magical"]).collect();
    let mut stats = stats(node, &keys::PART, &plain, &document.part_fields)?;
    let is_weapon = node.get("damage").is_some();
    // A weapon with neither `ac` nor `hp` is one that cannot be shot away.
    let is_target = is_component && (!is_weapon || node.get("ac").or(node.get("hp")).is_some());
    let settles_attacks = |routine: &Routine| matches!(&routine.kind, RoutineKind::Rule(Rule { on: Some(on), .. }) if on.text == "attack_roll");
    let needs_type =
        is_d20 && is_weapon && node.get("type").is_none() && !document.routines.values().any(settles_attacks);
    for (key, needed) in [("hp", is_target), ("type", needs_type), ("range", is_weapon && is_component)] {
        if needed {
            required(node, key)?;
        }
    }
    if let Some(range) = node.get("range").cloned().or_else(|| is_weapon.then(|| node.with(Item::Integer(REACH)))) {
        let (normal, long) = ranges(&range);
        let long = node.get("long_range").cloned().unwrap_or(long);
        if normal.as_number().zip(long.as_number()).is_some_and(|(normal, long)| long < normal) {
            return Err(Fault::at(&long.place, "the long range is shorter than the normal one"));
        }
        stats.insert("range".into(), stat(&normal)?);
        stats.insert("long_range".into(), stat(&long)?);
    }
    Ok(Part {
        count: formula(node, "count")?,
        stats,
        damage: formula(node, "damage")?,
        damage_type: node.get("type").map(|node| damage_type(name(node), document)).transpose()?,
        defences: defences(node, document)?,
        upgrades: upgrades(node, document)?,
        character: None,
        place: node.key.clone(),
    })
}

/// The normal and the long range of `"120/480 ft."`. Without just one `/` between two plain terms, they are the same.
fn ranges(range: &Node) -> (Node, Node) {
    let Some(whole) = range.as_str() else { return (range.clone(), range.clone()) };
    let bare =
        [" ft.", " ft", " feet"].into_iter().find_map(|unit| whole.trim_end().strip_suffix(unit)).unwrap_or(whole);
    let piece = |start: usize, text: &str| {
        let number = text.trim().replace(',', "").parse().ok().filter(|number| *number >= 0);
        let place = locate(&range.place, whole, Span { start, end: start + text.len() });
        Node { item: number.map_or_else(|| Item::text(text), Item::Integer), place, key: range.key.clone() }
    };
    match bare.split_once('/') {
        Some((normal, long)) if !bare.contains('(') => (piece(0, normal), piece(normal.len() + 1, long)),
        _ => (piece(0, bare), piece(0, bare)),
    }
}
