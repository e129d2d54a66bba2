//! Checks a stat block, and lists its parts one by one.

use super::checker::Checker;
use super::facts::Fact;
use super::symbols::{FieldId, Fields, Home, Symbols};
use super::trace::{Known, Trace};
use super::types::Type;
use super::upgrades::Upgrade;
use crate::document::limits;
use crate::document::model::{self, Code, Named, Play, Stat};
use crate::fault::{Fault, Result};
use crate::program::tables::{Officer, Owner};

pub struct StatBlock<'d> {
    pub name: &'d str,
    pub source: &'d model::StatBlock,
    pub is_voyager: bool,
    /// Components first. One with a `count` stands that many times.
    pub parts: Vec<Part<'d>>,
    pub upgrades: Vec<Upgrade>,
}

#[derive(Clone, Copy)]
pub struct Part<'d> {
    pub name: &'d str,
    pub source: &'d model::Part,
    pub is_component: bool,
}

/// What a field of a unit or a part starts as.
#[derive(Clone, Copy)]
pub enum Initial<'d> {
    Number(f64),
    Name(u32),
    /// The value of this script, within the field's bounds.
    Script(&'d Code),
    /// The same, with each dice term taken at its average, or at its most.
    Average(&'d Code),
    Most(&'d Code),
}

/// The fields that these stats set, in the order of their ids.
pub fn stated<'d>(fields: &Fields<'d>, owner: Owner, stats: &'d Named<Stat>) -> Vec<(FieldId, &'d Code)> {
    let found = stats.iter().filter_map(|(name, stat)| Some((fields.find(owner, name, false)?, &stat.code)));
    let mut stated: Vec<_> = found.collect();
    stated.sort_unstable_by_key(|&(id, _)| id);
    stated
}

impl<'d> StatBlock<'d> {
    pub fn noun(&self) -> &'static str {
        if self.source.creature { "creature" } else { "ship" }
    }

    /// What a field of the unit, or of one of its parts, starts as.
    pub fn initial(&self, symbols: &Symbols<'d>, part: Option<usize>, id: FieldId) -> Initial<'d> {
        let (field, part) = (&symbols.fields[id], part.map(|index| &self.parts[index]));
        let (name, truth) =
            (|name| Initial::Name(symbols.names.index(name)), |truth| Initial::Number(f64::from(truth)));
        let damage = part.and_then(|part| part.source.damage.as_ref());
        let stats = stated(&symbols.fields, field.owner, part.map_or(&self.source.stats, |part| &part.source.stats));
        let sets_it = |&(other, _): &(FieldId, _)| other == id || symbols.fields.full_strength(other) == Some(id);
        match (stats.into_iter().find(sets_it), field.home, field.name, damage) {
            (Some((_, code)), ..) | (None, Home::Declared(code), ..) => Initial::Script(code),
            (.., "kind", _) => name(part.map_or(self.name, |part| part.name)),
            (.., "creature", _) => truth(self.source.creature),
            (.., "voyager", _) => truth(self.is_voyager),
            (.., "present", _) | (.., "weapon", Some(_)) => truth(true),
            (.., "type", Some(_)) if let Some(kind) = part.and_then(|part| part.source.damage_type.as_ref()) => {
                name(&kind.text)
            }
            (.., "average", Some(damage)) => Initial::Average(damage),
            (.., "max_damage", Some(damage)) => Initial::Most(damage),
            (_, Home::BuiltIn { ty: Type::Name, .. }, ..) => Initial::Name(0),
            (_, Home::BuiltIn { default, .. }, ..) => Initial::Number(default),
        }
    }

    pub fn check_hit_points(&self, trace: &Trace, part: &Part, hp: Known) -> Result<()> {
        if trace.is_below(hp, 0.0) || part.name == "hull" && part.is_component && trace.equals(hp, 0.0) {
            let hp = hp.for_now();
            let place = part.source.stats.get("hp").map_or(&part.source.place, |stat| &stat.code.place);
            let message = format!("the {} of `{}` cannot start with {hp} hit points", part.name, self.name);
            return Err(Fault::at(place, message));
        }
        Ok(())
    }
}

impl<'d> Checker<'_, 'd> {
    /// Checks a stat block, or with no index the voyaging ship's, unless that has been done.
    pub fn stat_block(&mut self, index: Option<usize>) -> Result<()> {
        let (name, source) = match (index.and_then(|at| self.document.stat_blocks.get_index(at)), &self.document.play) {
            _ if self.found.stat_blocks.contains_key(&index) => return Ok(()),
            (Some((name, source)), _) => (source.kind.as_deref().unwrap_or(name), source),
            (None, Some(Play::Voyage(voyage))) => (voyage.ship.text.as_str(), &voyage.stat_block),
            (None, _) => return Ok(()),
        };
        let mut block =
            StatBlock { name, source, is_voyager: index.is_none(), parts: Vec::new(), upgrades: Vec::new() };
        self.symbols.fields.refuse_hiding_columns(self.document)?;
        self.fields_of(Owner::Unit)?;
        self.fields_of(Owner::Part)?;
        self.in_definition(block.noun(), name, |checker| {
            for (id, code) in stated(&checker.symbols.fields, Owner::Unit, &source.stats) {
                checker.field_value(id, code)?;
            }
            for (parts, is_component) in [(&source.components, true), (&source.aboard, false)] {
                for (name, source) in parts {
                    let name = source.character.as_ref().map_or(name, |character| &character.kind);
                    checker.part(&mut block, Part { name, source, is_component })?;
                }
            }
            checker.officers(source)
        })?;
        block.fit_own_upgrades(self.document)?;
        block.upgrades.iter().for_each(|upgrade| self.note(Fact::Applied(upgrade.effect)));
        self.found.stat_blocks.insert(index, block);
        Ok(())
    }

    fn part(&mut self, block: &mut StatBlock<'d>, part: Part<'d>) -> Result<()> {
        let count = part.source.count.as_ref().map_or(Ok(1), |code| self.part_count(code, part.name))?;
        if count == 0 {
            return Ok(());
        }
        block.parts.extend(std::iter::repeat_n(part, count));
        if block.parts.len() > limits::PARTS {
            return Err(Fault::at(&part.source.place, format!("a stat block has at most {} parts", limits::PARTS)));
        }
        let (fields, mut hp) = (&self.symbols.fields, Some(Known::ZERO));
        for (id, code) in stated(fields, Owner::Part, &part.source.stats) {
            let known = self.field_value(id, code)?;
            hp = if id == fields.built_in(Owner::Part, "hp") { known } else { hp };
        }
        hp.into_iter().try_for_each(|hp| block.check_hit_points(self.trace, &part, hp))?;
        part.source.damage.iter().try_for_each(|code| self.script_of_type(code, Type::Number).map(drop))
    }

    fn part_count(&mut self, code: &'d Code, part: &str) -> Result<usize> {
        let (least, most) = if part == "hull" { (1.0, 1.0) } else { (0.0, limits::COUNT as f64) };
        let fault = |message: String| Fault::at(&code.place, message);
        match self.script_of_type(code, Type::Number)?.1.map(|count| self.trace.pin(count)) {
            Some(count) if count.fract() == 0.0 && (least..=most).contains(&count) => Ok(count as usize),
            Some(_) if part == "hull" => Err(fault("a unit has exactly one hull".into())),
            Some(count) => {
                Err(fault(format!("a part's `count` is a whole number from 0 to {most}, and this is {count}")))
            }
            None => {
                Err(fault("a part's `count` must be known at load".into())
                    .help("use a number or a param, without dice"))
            }
        }
    }

    fn officers(&mut self, source: &'d model::StatBlock) -> Result<()> {
        if source.officers.len() >= Officer::MOST {
            return Err(Fault::at(&source.place, format!("a stat block has at most {} officers", Officer::MOST - 1)));
        }
        let mut bonuses =
            source.officers.values().flat_map(|officer| officer.bonus.iter().chain(officer.skills.values()));
        bonuses.try_for_each(|code| self.script_of_type(code, Type::Number).map(drop))
    }
}
