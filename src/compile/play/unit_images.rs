//! Builds the image of a stat block: the cells that each new unit is copied from, and the numbers that are rolled for it.

use foldhash::{HashMap, HashMapExt};

use super::functions::FunctionKind;
use crate::compile::code::Cause;
use crate::compile::pass::Pass;
use crate::compile::script::{DiceMode, Goal};
use crate::compile::value::Value;
use crate::document::model::{Code, Defences, Named, Stat};
use crate::fault::Result;
use crate::program::layout::{ABSENT, cell, from_index, part, unit};
use crate::program::math::Math;
use crate::program::tables::{Defence, Officer, Owner, PartSpec, StatBlock};
use crate::typecheck::symbols::{FieldId, Home, Names};
use crate::typecheck::trace::Known;
use crate::typecheck::{self, Fact, IndexMap, Part, Type, Upgrade, stated};

/// About how many numbers a part states.
const USUAL_NUMBERS: usize = 12;

pub type Defaults = std::rc::Rc<[(FieldId, u32, Option<Known>)]>;

pub struct UnitImage<'d> {
    pub checked: &'d typecheck::StatBlock<'d>,
    pub block: StatBlock,
    /// What the unit and each part says of its fields, by its offset; `None` for a number that is rolled.
    numbers: HashMap<(u32, FieldId), Option<Known>>,
    /// The cells that a study sets.
    pub knobs: IndexMap<u32, Known>,
    pub parts: Vec<PlacedPart<'d>>,
    rolled: Vec<Rolled<'d>>,
    pub has_scripted_damage: bool,
}

#[derive(Clone, Copy)]
pub struct PlacedPart<'d> {
    pub part: Part<'d>,
    pub offset: u32,
}

/// A number in a stat block.
#[derive(Clone, Copy)]
pub struct StatEntry<'d> {
    pub code: &'d Code,
    /// `None` for an officer's bonus.
    pub field: Option<FieldId>,
    pub dice_mode: DiceMode,
}

#[derive(Clone)]
struct Rolled<'d> {
    entry: StatEntry<'d>,
    /// The cells that take it, from the unit's handle.
    cells: Vec<u32>,
}

impl<'d> UnitImage<'d> {
    /// The number in a cell, unless it is rolled.
    pub fn number_at(&self, at: u32) -> Option<Known> {
        self.rolled
            .iter()
            .all(|rolled| !rolled.cells.contains(&at))
            .then(|| self.knobs.get(&at).copied().unwrap_or(Known::plain(self.block.cells[(at - cell::END) as usize])))
    }

    fn fill(&mut self, entry: StatEntry<'d>, number: Option<Known>, cells: impl Iterator<Item = u32>) {
        match number {
            Some(number) => cells.for_each(|at| self.set(at, number)),
            None => {
                self.rolled.extend(Some(Rolled { entry, cells: cells.collect() }).filter(|it| !it.cells.is_empty()))
            }
        }
    }

    fn set(&mut self, at: u32, value: impl Into<Known>) {
        let value = value.into();
        self.block.cells[(at - cell::END) as usize] = value.for_now();
        if value.constant().is_none() {
            self.knobs.insert(at, value);
        } else if !self.knobs.is_empty() {
            self.knobs.swap_remove(&at);
        }
    }
}

impl<'d> Pass<'d> {
    /// Builds the image of a stat block, or with no index the voyaging ship's, if that has not been done.
    pub fn build_unit_image(&mut self, index: Option<usize>) -> Result<()> {
        let Some(checked) = self.checked.stat_block(index).filter(|_| !self.unit_images.contains_key(&index)) else {
            return Ok(());
        };
        let (name, source) = (checked.name, checked.source);
        let mut image = UnitImage {
            checked,
            block: StatBlock { first_part: self.layout.unit_size, equip: ABSENT, ..StatBlock::default() },
            numbers: HashMap::with_capacity(source.stats.len() + USUAL_NUMBERS * checked.parts.len()),
            knobs: IndexMap::default(),
            parts: Vec::new(),
            rolled: Vec::new(),
            has_scripted_damage: false,
        };
        self.lay_out_parts(&mut image)?;
        let kind = from_index(self.symbols.names.index(name));
        image.set(unit::PRESENT, 1.0);
        for (field, value) in [
            ("kind", kind),
            ("creature", f64::from(u8::from(source.creature))),
            ("voyager", f64::from(u8::from(index.is_none()))),
        ] {
            self.fill_number(&mut image, Owner::Unit, 0, field, value);
        }
        self.fill_stats(&mut image, Owner::Unit, 0, &source.stats)?;
        for at in 0..image.parts.len() {
            self.fill_part(&mut image, at, index)?;
        }
        self.fill_officers(&mut image)?;
        if !image.rolled.is_empty() || !checked.upgrades.is_empty() {
            image.block.equip = self.engine_function(FunctionKind::Equip(index));
        }
        let rolled = image.rolled.iter().flat_map(|rolled| &rolled.cells);
        image.block.unsettled = rolled.chain(image.knobs.keys()).copied().collect();
        self.unit_images.insert(index, image);
        Ok(())
    }

    fn lay_out_parts(&mut self, image: &mut UnitImage<'d>) -> Result<()> {
        let (checked, source) = (image.checked, image.checked.source);
        // The checker has counted the parts. This notes the params that the counts read.
        for count in source.components.values().chain(source.aboard.values()).flat_map(|part| &part.count) {
            self.probe(|pass| pass.in_definition(checked.noun(), checked.name, |pass| pass.value_of(count)))?;
        }
        for (index, &part) in checked.parts.iter().enumerate() {
            let offset = self.layout.part_offset(index);
            if image.parts.last().is_none_or(|last| !std::ptr::eq(last.part.source, part.source)) {
                image.block.named.push((self.symbols.names.index(part.name), offset));
            }
            image.parts.push(PlacedPart { part, offset });
        }
        image.block.components_end = self.layout.part_offset(checked.parts.partition_point(|part| part.is_component));
        image.block.parts_end = self.layout.part_offset(checked.parts.len());
        image.block.hull = image.block.part_named(self.symbols.names.index("hull")).unwrap_or_default();
        image.block.cells = vec![0.0; image.block.parts_end as usize];
        Ok(())
    }

    fn fill_part(&mut self, image: &mut UnitImage<'d>, at: usize, index: Option<usize>) -> Result<()> {
        let PlacedPart { part: part @ Part { name, source, is_component }, offset } = image.parts[at];
        self.fill_number(image, Owner::Part, offset, "kind", from_index(self.symbols.names.index(name)));
        self.fill_stats(image, Owner::Part, offset, &source.stats)?;
        if let Some(hp) = image.number_at(offset + part::HP) {
            image.checked.check_hit_points(self.trace, &part, hp)?;
        }
        let damage = self.fill_weapon(image, at, index)?;
        let alike = || image.parts.iter().filter(|other| std::ptr::eq(other.part.source, source));
        let called = source.character.as_ref().map_or(name, |character| &character.label);
        let label = if alike().count() == 1 {
            called.into()
        } else {
            format!("{called} {}", alike().take_while(|other| other.offset <= offset).count())
        };
        // A vessel's own defences do not cover the people aboard it.
        let defences =
            self.defences(&[&source.defences, &image.checked.source.defences][..1 + usize::from(is_component)]);
        let cause = self.cause(Cause::Part(image.checked.name, name));
        image.set(offset + part::SPEC, from_index(self.values.parts.len() as u32));
        self.values.parts.push(PartSpec { label, component: is_component, defences, damage, cause });
        Ok(())
    }

    fn defences(&self, all: &[&Defences]) -> Vec<Defence> {
        let mut table = Vec::new();
        for defences in all {
            for (list, kind) in [&defences.immune, &defences.resistant, &defences.vulnerable].into_iter().zip(0..) {
                for listed in list {
                    let at = 2 * self.symbols.names.index(&listed.damage_type) as usize;
                    table.resize(table.len().max(at + 2), Defence::default());
                    for defence in &mut table[at..at + 2 - usize::from(listed.nonmagical_only)] {
                        *[&mut defence.immune, &mut defence.resistant, &mut defence.vulnerable][kind] = true;
                    }
                }
            }
        }
        table
    }

    fn fill_officers(&mut self, image: &mut UnitImage<'d>) -> Result<()> {
        let names = &self.symbols.names;
        for (post, officer) in &image.checked.source.officers {
            let mut add = |code: Option<&'d Code>| -> Result<u32> {
                let at = cell::END + image.block.cells.len() as u32;
                image.block.cells.push(0.0);
                if let Some(code) = code {
                    let entry = StatEntry { code, field: None, dice_mode: DiceMode::Rolled };
                    let number = self.number_of(image, entry)?;
                    image.fill(entry, number, [at].into_iter());
                }
                Ok(at)
            };
            let bonus = add(officer.bonus.as_ref())?;
            let skills = officer.skills.iter().map(|(skill, code)| Ok((names.index(skill), add(Some(code))?)));
            let skills = skills.collect::<Result<_>>()?;
            image.block.officers.push(Officer { post: names.index(post), bonus, skills });
        }
        image.block.officers.push(Officer { post: names.index(Names::CREW), bonus: unit::QUALITY, skills: Vec::new() });
        Ok(())
    }

    /// The fields that have a cell and do not start at 0, with that cell and their default if it is known.
    fn defaults_of(&mut self, owner: Owner) -> Result<Defaults> {
        if !self.defaults.contains_key(&owner) {
            let mut defaults = Vec::new();
            for (id, _) in self.symbols.fields.of(owner) {
                if let Some(at) = self.layout.place(Fact::Kept(id)) {
                    defaults.extend(
                        Some((id, at, self.start(id)?.value))
                            .filter(|&(.., value)| value.and_then(Known::constant) != Some(0.0)),
                    );
                }
            }
            self.defaults.insert(owner, defaults.into());
        }
        Ok(self.defaults[&owner].clone())
    }

    fn fill_stats(
        &mut self,
        image: &mut UnitImage<'d>,
        owner: Owner,
        offset: u32,
        stats: &'d Named<Stat>,
    ) -> Result<()> {
        let fields = &self.symbols.fields;
        let mut entries = stated(fields, owner, stats);
        for (id, at, default) in self.defaults_of(owner)?.iter().copied() {
            match (default, fields[id].home) {
                _ if entries.iter().any(|&(given, _)| given == id) => {}
                (Some(default), _) => image.set(offset + at, default),
                (None, Home::Declared(code)) => entries.push((id, code)),
                (None, Home::BuiltIn { .. }) => {}
            }
        }
        entries.sort_unstable_by_key(|&(id, _)| id);
        for (id, code) in entries {
            let entry = StatEntry { code, field: Some(id), dice_mode: DiceMode::Rolled };
            match fields.full_strength(id) {
                Some(full) => self.fill_fields(image, offset, entry, &[id, full])?,
                None => self.fill_fields(image, offset, entry, &[id])?,
            }
        }
        Ok(())
    }

    pub(super) fn fill_fields(
        &mut self,
        image: &mut UnitImage<'d>,
        offset: u32,
        entry: StatEntry<'d>,
        ids: &[FieldId],
    ) -> Result<()> {
        let number = self.number_of(image, entry)?;
        image.fill(entry, number, ids.iter().filter_map(|&id| Some(offset + self.layout.place(Fact::Kept(id))?)));
        image.numbers.extend(ids.iter().map(|&id| ((offset, id), number)));
        Ok(())
    }

    pub(super) fn fill_number(
        &self,
        image: &mut UnitImage<'d>,
        owner: Owner,
        offset: u32,
        field: &'static str,
        number: f64,
    ) {
        let id = self.symbols.fields.built_in(owner, field);
        image.set(offset + self.layout.place_of(Fact::Kept(id)), number);
        image.numbers.insert((offset, id), Some(number.into()));
    }

    /// `None` if it is rolled.
    fn number_of(&mut self, image: &UnitImage<'d>, entry: StatEntry<'d>) -> Result<Option<Known>> {
        match self.plain_number(entry)? {
            Some(number) => Ok(Some(number)),
            None => self.probe(|pass| pass.stat_value(image.checked.noun(), image.checked.name, entry)),
        }
    }

    /// Most entries are just a number, and need no lowering.
    fn plain_number(&mut self, entry: StatEntry<'d>) -> Result<Option<Known>> {
        let is_formula = entry.field.is_some_and(|id| self.symbols.fields[id].is_formula);
        let Some(number) = self.checked.script(entry.code).plain_number().filter(|_| !is_formula) else {
            return Ok(None);
        };
        let Some(id) = entry.field else { return Ok(Some(number.into())) };
        self.start(id)?;
        Ok(Some(self.symbols.fields[id].bounded(number).into()))
    }

    /// Lowers a number of a stat block, or of a side.
    pub(super) fn stat_value(&mut self, noun: &'static str, owner: &'d str, entry: StatEntry<'d>) -> Result<Value> {
        self.in_definition(noun, owner, |pass| {
            pass.frame.dice_mode = entry.dice_mode;
            let Some(id) = entry.field else { return pass.value_of(entry.code) };
            let field = &pass.symbols.fields[id];
            pass.start(id)?;
            if let Some(number) = pass.formula_number(id, entry.code) {
                return Ok(number);
            }
            let value = pass.named_value(field.name, entry.code, Goal::Value)?;
            Ok(pass.bounded(field, value))
        })
    }

    /// Rolls the numbers of the unit that is `ship`, and fits its upgrades.
    pub(super) fn equip(&mut self, index: Option<usize>) -> Result<()> {
        let image = &self.unit_images[&index];
        let (checked, rolled) = (image.checked, image.rolled.clone());
        let hp = self.symbols.fields.built_in(Owner::Part, "hp");
        for Rolled { entry, cells } in rolled {
            let value = self.stat_value(checked.noun(), checked.name, entry)?;
            // Nothing is made already destroyed.
            let value = if entry.field == Some(hp) { self.math(Math::Max, value, Value::number(1.0)) } else { value };
            let value = self.keep_across_calls(value);
            cells.into_iter().for_each(|at| self.put(self.ship(), at, value));
        }
        self.fit(self.ship(), &checked.upgrades);
        Ok(())
    }

    pub(super) fn fit(&mut self, unit: Value, upgrades: &[Upgrade]) {
        for &Upgrade { effect, part } in upgrades {
            let bearer = part.map_or(unit, |index| self.part_at(unit, self.layout.part_offset(index)));
            let bearer = self.keep_unless_ship(bearer);
            self.apply_effect(bearer, effect, None);
        }
    }

    /// The value that a field of a thing has when it is made, if that is known at load.
    pub fn initial_value(&mut self, thing: Value, id: FieldId) -> Option<Known> {
        let (default, is_part) = (self.starts.get(id)?.value, thing.ty == Type::Part);
        let (unit_images, shared_values) = (&self.unit_images, self.shared_values.as_mut()?);
        let number = |image: &UnitImage, offset| image.numbers.get(&(offset, id)).copied().unwrap_or(default);
        match thing.constant_index() {
            Some(0) => Some(Known::ZERO),
            Some(handle) => number(&unit_images[0], handle - self.layout.voyager),
            None => {
                let shared = *shared_values.entry(id).or_insert_with(|| {
                    let offsets = |image: &UnitImage| {
                        if is_part { image.parts.iter().map(|part| part.offset).collect() } else { vec![0] }
                    };
                    let mut all = unit_images
                        .values()
                        .flat_map(|image| offsets(image).into_iter().map(move |offset| number(image, offset)));
                    let first = all.next()?;
                    first.filter(|_| all.all(|other| other == first))
                });
                shared.filter(|&shared| shared.constant() == Some(0.0) || thing.is_never_empty)
            }
        }
    }
}
