//! Voyages and battles.

use super::blocks::{added, stat, stat_block, stats, upgrades};
use super::{each, exists, formula, key_name, name, required};
use crate::document::flatten::Flat;
use crate::document::keys;
use crate::document::model::{Battle, Document, Named, Play, Side, UNIT_STATS, Voyage};
use crate::document::node::Node;
use crate::fault::{Fault, Result};

const MAX_DAYS: u32 = 365;
const MAX_ROUNDS: u32 = 100;

pub fn play(flat: &Flat, document: &Document) -> Result<Option<Play>> {
    Ok(match (flat.root.get("voyage"), flat.root.get("battle")) {
        (Some(_), Some(node)) => {
            return Err(Fault::at(&node.key, "a scenario has a [voyage] or a [battle], not both")
                .help("a battle on the way goes under [battles.NAME], for a script to call"));
        }
        (Some(node), None) => Some(Play::Voyage(voyage(node, flat, document)?.into())),
        (None, Some(node)) => Some(Play::Battle(battle(node, false, document)?.into())),
        (None, None) => None,
    })
}

fn voyage(node: &Node, flat: &Flat, document: &Document) -> Result<Voyage> {
    let ship = exists(name(required(node, "ship")?), "ship", &document.stat_blocks)?;
    let voyager = flat.voyager.as_ref().expect("a ship that exists was merged as the voyager");
    let mut stat_block = stat_block(voyager, document.stat_blocks[&ship.text].creature, document)
        .map_err(|fault| fault.note(format!("in the voyaging ship, `{}`", ship.text)))?;
    super::party::embark(&mut stat_block, voyager, flat, document)?;
    for upgrade in upgrades(node, document)? {
        if stat_block.upgrades.iter().all(|fitted| fitted.text != upgrade.text) {
            stat_block.upgrades.push(upgrade);
        }
    }
    let miles = required(node, "miles")?.as_number().unwrap_or_default();
    let mut convoy = Named::default();
    for (key, count) in node.under("convoy") {
        let kind = exists(key_name(key, count), "ship or creature", &document.stat_blocks)?;
        convoy.extend(count.as_number().filter(|count| *count > 0.0).map(|count| (kind.text, count as u32)));
    }
    Ok(Voyage {
        ship,
        stat_block,
        convoy,
        miles,
        max_days: node.number("max_days").map_or(MAX_DAYS, |days| days as u32),
    })
}

/// A battle that is `called` by a script may hold the voyaging ship, and sides that the script fills.
pub fn battle(node: &Node, called: bool, document: &Document) -> Result<Battle> {
    let sides = each(node, "sides", "side", |_, node| side(node, called, document))?;
    if sides.len() < 2 {
        return Err(Fault::at(&node.key, "a battle needs at least two `sides`"));
    }
    if let Some(second) = sides.values().filter(|side| side.voyager).nth(1) {
        return Err(Fault::at(&second.place, "the voyaging ship can be on only one side"));
    }
    Ok(Battle {
        distance: formula(node, "distance")?,
        spacing: formula(node, "spacing")?,
        wind: formula(node, "wind")?,
        max_rounds: node.number("max_rounds").map_or(MAX_ROUNDS, |rounds| rounds as u32),
        sides,
        place: node.key.clone(),
    })
}

fn side(node: &Node, called: bool, document: &Document) -> Result<Side> {
    let built_in: Vec<&str> = UNIT_STATS.into_iter().chain(["x", "y", "heading"]).collect();
    let stats = stats(node, &keys::SIDE, &built_in, &document.unit_fields)?;
    if !called && node.says("voyager") {
        return Err(Fault::at(&required(node, "voyager")?.key, "a [battle] has no voyaging ship")
            .help("name the side's ships in `units`"));
    }
    let party = added(node, "party", &document.unit_fields).filter(|party| !party.is_false());
    if let Some(party) = party.filter(|_| called && !node.says("voyager")) {
        return Err(Fault::at(&party.key, "on a voyage, the party is aboard the voyaging ship")
            .help("write `voyager = true` on its side"));
    }
    if !called && node.under("units").all(|(_, count)| count.as_number() == Some(0.0)) {
        return Err(Fault::at(&node.key, "this side has no `units`"));
    }
    let unit = |(key, count)| {
        Ok((exists(key_name(key, count), "ship or creature", &document.stat_blocks)?.text, stat(count)?))
    };
    let tactic = node.get("tactic").map(name).or_else(|| document.default_tactic.clone());
    Ok(Side {
        units: node.under("units").map(unit).collect::<Result<_>>()?,
        tactic: tactic.map(|tactic| exists(tactic, "tactic", &document.routines)).transpose()?,
        voyager: node.says("voyager"),
        has_party: false,
        stats,
        upgrades: upgrades(node, document)?,
        place: node.key.clone(),
    })
}
