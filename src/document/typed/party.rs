//! The party's characters as parts of a ship: each is its own keys, over its role's, over those of `adventurer`.

use std::sync::Arc;

use super::blocks::{part, stats};
use super::{name, required};
use crate::document::flatten::Flat;
use crate::document::merge::Merger;
use crate::document::model::{Character, Code, Document, Named, Part, Play, Stat, StatBlock, UNIT_STATS};
use crate::document::node::{Entries, Item, Node};
use crate::document::{keys, limits, names, party};
use crate::fault::{Fault, Result};
use crate::script::ast::ExprKind;
use crate::script::{self, walk};

/// The part aboard the voyaging ship that the characters stand in for, and so the `kind` of each.
const ADVENTURER: &str = "adventurer";

/// Puts the party aboard. `ship` is the stat block or the defaults that hold `aboard.adventurer`.
pub fn embark(block: &mut StatBlock, ship: &Node, flat: &Flat, document: &Document) -> Result<()> {
    let adventurer = ship.get("aboard").and_then(|aboard| aboard.get(ADVENTURER));
    let (Some(adventurer), Some(defaults)) = (adventurer, flat.root.get("defaults").and_then(|it| it.get("party")))
    else {
        return Ok(());
    };
    if let Some(fields) = defaults.get("ship") {
        block.stats.extend(stats(fields, &keys::SHIP, &UNIT_STATS, &document.unit_fields)?);
    }
    let is_users = |node: &Node| !node.place.source.built_in;
    let shared = |keep: &dyn Fn(&Node) -> bool| {
        let entries = adventurer.entries().filter(|(key, node)| *key != "count" && keep(node));
        adventurer.with_entries(entries.map(|(key, node)| (key.into(), node.clone())).collect())
    };
    // What the user says of every adventurer, outright or through a param, beats a role.
    let is_set = |param: &str| document.params.get(param).is_some_and(|param| !param.code.place.source.built_in);
    let mut over_roles: Vec<Node> =
        defaults.under("if_set").filter(|(param, _)| is_set(param)).map(|(_, figures)| figures.clone()).collect();
    over_roles.push(shared(&is_users));

    let mut characters: Vec<(&str, &Node)> = flat.root.under("party").collect();
    if characters.is_empty() && !adventurer.get("count").is_some_and(is_users) {
        characters.extend(defaults.under("characters"));
    }
    let mut parts = Vec::new();
    for &(label, own) in &characters {
        let read = || {
            let layers = [shared(&|_| true), role(own, flat)?.clone()].into_iter().chain(over_roles.clone());
            character(label, layers.chain([own.clone()]), flat, document)
        };
        parts.push(read().map_err(|fault| fault.note(format!("in the character `{label}`")))?);
    }
    if parts.is_empty() {
        parts.push(character(ADVENTURER, [adventurer.clone()], flat, document)?);
    }
    // The entry stays, with none of it aboard, so that scripts may still name it.
    let mut stand_in = parts[0].clone();
    stand_in.count = Some(adventurer.with(Item::Integer(0)).formula()?);
    block.aboard.insert(ADVENTURER.into(), stand_in);
    // No script can spell these keys, so they clash with none of the ship's own.
    block.aboard.extend(parts.into_iter().enumerate().map(|(at, part)| (format!("character {}", at + 1), part)));
    Ok(())
}

fn role<'a>(character: &Node, flat: &'a Flat) -> Result<&'a Node> {
    let known = || flat.root.under("roles").map(|(name, _)| name);
    let choices = || format!("the roles are {}", known().collect::<Vec<_>>().join(", "));
    let role = name(required(character, "role").map_err(|fault| fault.help(choices()))?);
    flat.root
        .get("roles")
        .and_then(|roles| roles.get(&role.text.trim().to_lowercase()).or(roles.get(&role.text)))
        .ok_or_else(|| {
            Fault::at(&role.place, format!("there is no role `{}`", role.text))
                .help(choices())
                .suggest(&role.text, known())
        })
}

/// `layers` lie lowest first.
fn character(label: &str, layers: impl IntoIterator<Item = Node>, flat: &Flat, document: &Document) -> Result<Part> {
    let (mut entries, mut top) = (Entries::default(), flat.root.clone());
    for layer in layers {
        Merger::new(&flat.flags, &[]).table(&mut entries, &layer, &keys::CHARACTER)?;
        top = layer;
    }
    let level = match entries.shift_remove("level") {
        Some(level) => level.formula()?,
        None => top.with(Item::text(party::LEVEL)).formula()?,
    };
    if party_size(document)? != Some(0.0) {
        check_level(&level, document)?;
    }
    entries.retain(|key, _| !matches!(&**key, "role" | "about"));
    let mut part = part(&top.with_entries(entries), false, true, document)?;
    if let Some(hp) = part.stats.get("hp").filter(|hp| number_of(&hp.code, document).is_some_and(|(hp, _)| hp <= 0.0)) {
        return Err(Fault::at(&hp.code.place, "a character must start with some hit points"));
    }
    let figures = Figures { level, stats: part.stats.clone() };
    for (name, stat) in &mut part.stats {
        stat.code = figures.lend_to(name, &stat.code)?;
    }
    part.damage = part.damage.map(|damage| figures.lend_to("damage", &damage)).transpose()?;
    part.character = Some(Character { kind: ADVENTURER.into(), label: label.into() });
    Ok(part)
}

/// The number that a script plainly is, itself or through a param, and the script that spells it.
fn number_of<'a>(code: &'a Code, document: &'a Document) -> Option<(f64, &'a Code)> {
    let code = document.params.get(code.text.trim()).map_or(code, |param| &param.code);
    Some((code.text.trim().parse().ok()?, code))
}

/// The size of the party, if it is a plain number.
fn party_size(document: &Document) -> Result<Option<f64>> {
    match document.params.get(party::SIZE).and_then(|size| number_of(&size.code, document)) {
        Some((size, code)) if size.fract() != 0.0 || !(0.0..=limits::COUNT as f64).contains(&size) => {
            let message = format!("a party's size is a whole number from 0 to {}, and this is {size}", limits::COUNT);
            Err(Fault::at(&code.place, message))
        }
        size => Ok(size.map(|(size, _)| size)),
    }
}

fn check_level(level: &Code, document: &Document) -> Result<()> {
    match number_of(level, document) {
        Some((level, code)) if !(1.0..=limits::LEVEL as f64).contains(&level) => {
            Err(Fault::at(&code.place, format!("a level is from 1 to {}, and this is {level}", limits::LEVEL)))
        }
        _ => Ok(()),
    }
}

/// A character's scripts may name its `level` and its other figures.
struct Figures {
    level: Code,
    stats: Named<Stat>,
}

impl Figures {
    fn named(&self, word: &str, user: &Code) -> Option<&Code> {
        let displaced = self.stats.get(&format!("{}{word}", names::PREFIX)).filter(|_| user.place.source.built_in);
        if word == "level" { Some(&self.level) } else { displaced.or(self.stats.get(word)).map(|stat| &stat.code) }
    }

    /// The script of a figure, after a `let` for each other figure that it rests on.
    fn lend_to(&self, name: &str, code: &Code) -> Result<Code> {
        let mut lets = Named::default();
        self.gather(code, &mut vec![name.to_owned()], &mut lets)?;
        if lets.is_empty() {
            return Ok(code.clone());
        }
        // The lets are parsed after the script and then moved before it, so that its own faults keep their places.
        let text =
            lets.iter().fold(code.text.to_string(), |text, (name, value)| format!("{text}\nlet {name} = {value}"));
        let mut whole = Code::parse(&text.into(), &code.place, script::parse)?;
        Arc::make_mut(&mut whole.tree).rotate_right(lets.len());
        Ok(whole)
    }

    /// `open` holds the figures that are being worked out. A figure's own name, in its script, is a param's.
    fn gather(&self, code: &Code, open: &mut Vec<String>, lets: &mut Named<Arc<str>>) -> Result<()> {
        for expr in walk::expressions(&code.tree) {
            let ExprKind::Word(word) = &expr.kind else { continue };
            let Some(figure) = self.named(word, code).filter(|_| open.last() != Some(word) && !lets.contains_key(word))
            else {
                continue;
            };
            if open.contains(word) {
                return Err(Fault::at(&code.place_of(expr.span), format!("`{word}` is worked out from itself")));
            }
            open.push(word.clone());
            self.gather(figure, open, lets)?;
            open.pop();
            lets.insert(word.clone(), figure.text.clone());
        }
        Ok(())
    }
}

/// Moves the first ship of the side that says `party = true` to a stat block of its own, with the party aboard.
pub fn join_battle(node: &Node, flat: &Flat, document: &mut Document) -> Result<()> {
    let said = |side| super::blocks::added(side, "party", &document.unit_fields);
    let sides: Vec<(&str, &Node)> = node.under("sides").filter_map(|(name, side)| Some((name, said(side)?))).collect();
    if let Some((_, character)) = flat.root.under("party").next().filter(|_| sides.is_empty()) {
        return Err(Fault::at(&character.key, "the party is on neither side of this battle")
            .help("write `party = true` on its side"));
    }
    let mut sides = sides.into_iter().filter(|(_, party)| party.as_truth() == Some(true));
    let Some((side_name, party)) = sides.next() else { return Ok(()) };
    if let Some((_, second)) = sides.next() {
        return Err(Fault::at(&second.key, "the party can be on only one side"));
    }
    let Some(Play::Battle(battle)) = &document.play else { return Ok(()) };
    let mut units = battle.sides[side_name].units.clone();
    let is_fielded = |count: &Stat| number_of(&count.code, document).is_none_or(|(count, _)| count > 0.0);
    let first = units.iter().position(|(name, count)| !document.stat_blocks[name].creature && is_fielded(count));
    let Some((at, (ship, count))) = first.zip(first.and_then(|at| units.get_index(at))) else {
        return Err(Fault::at(&party.key, format!("the side `{side_name}` has no ship for the party to be aboard"))
            .help("give it one in `units`; for the party alone, a ship with `crew = 0` and no weapons will do"));
    };
    let (ship, count, name) = (ship.clone(), count.clone(), format!("{ship} with the party"));

    let mut block = StatBlock { kind: Some(ship.clone()), ..document.stat_blocks[&ship].clone() };
    let voyager = flat.root.get("defaults").and_then(|defaults| defaults.get("voyager"));
    embark(&mut block, voyager.unwrap_or(party), flat, document)?;
    let counted =
        |text: &str| Ok::<_, Box<Fault>>(Stat { code: party.with(Item::text(text)).formula()?, ..count.clone() });
    match count.code.text.trim() {
        "1" => drop(units.shift_remove(&ship)),
        others => units[at] = counted(&format!("max(0, ({others}) - 1)"))?,
    }
    units.shift_insert(at, name.clone(), counted("1")?);
    document.stat_blocks.insert(name, block);
    if let Some(Play::Battle(battle)) = &mut document.play {
        battle.sides[side_name].units = units;
        battle.sides[side_name].has_party = true;
    }
    Ok(())
}
