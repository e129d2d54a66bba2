//! A weapon's damage: folded into its attack's draw if it is plain dice, and otherwise a function.

use super::functions::FunctionKind;
use super::unit_images::{StatEntry, UnitImage};
use crate::compile::knobs::Patch;
use crate::compile::pass::{Pass, Purpose};
use crate::compile::script::DiceMode;
use crate::compile::value::Value;
use crate::dice::{Dice, Die};
use crate::document::model::Code;
use crate::fault::Result;
use crate::program::layout::{from_index, part};
use crate::program::math::Test;
use crate::program::tables::{Owner, WeaponDamage};
use crate::typecheck::trace::{DiceFigure, Known, KnownDice, Property};

impl<'d> Pass<'d> {
    pub(super) fn fill_weapon(
        &mut self,
        image: &mut UnitImage<'d>,
        at: usize,
        index: Option<usize>,
    ) -> Result<Option<WeaponDamage>> {
        let placed = image.parts[at];
        // Loading refuses a long range that is the shorter, so a point that has one must be loaded.
        if let [Some(normal), Some(long)] =
            [part::RANGE, part::LONG_RANGE].map(|at| image.number_at(placed.offset + at))
        {
            self.trace.holds(Test::Less, long, normal);
        }
        let Some(code) = &placed.part.source.damage else { return Ok(None) };
        let kind = placed.part.source.damage_type.as_ref().map_or(0, |name| self.symbols.names.index(&name.text));
        image.block.weapons.push(placed.offset);
        self.fill_number(image, Owner::Part, placed.offset, "weapon", 1.0);
        self.fill_number(image, Owner::Part, placed.offset, "type", from_index(kind));
        for (field, dice_mode) in [("average", DiceMode::Average), ("max_damage", DiceMode::Most)] {
            let id = self.symbols.fields.built_in(Owner::Part, field);
            self.fill_fields(image, placed.offset, StatEntry { code, field: None, dice_mode }, &[id])?;
        }
        if let Some((dice, flat)) = self.plain_damage(image, code)? {
            if dice.constant().is_none() || flat.constant().is_none() {
                // The part is added to the table next.
                self.patches.push(Patch::Weapon(self.values.parts.len(), dice, flat));
            }
            return Ok(Some(WeaponDamage::folded(dice.for_now(), flat.for_now() as i64)));
        }
        image.has_scripted_damage = true;
        let first =
            image.parts.iter().position(|other| std::ptr::eq(other.part.source, placed.part.source)).unwrap_or(at);
        let modes = [DiceMode::Rolled, DiceMode::RolledTwice];
        Ok(Some(WeaponDamage::Script(
            modes.map(|dice_mode| self.engine_function(FunctionKind::Damage(index, first, dice_mode))),
        )))
    }

    fn plain_damage(&mut self, image: &UnitImage<'d>, code: &'d Code) -> Result<Option<(KnownDice, Known)>> {
        let plain = self.in_new_body(|pass| -> Result<_> {
            let entry = StatEntry { code, field: None, dice_mode: DiceMode::Rolled };
            let value = pass.with_purpose(Purpose::ProbingDamage, |pass| {
                pass.in_frame(Default::default(), |pass| {
                    pass.stat_value(image.checked.noun(), image.checked.name, entry)
                })
            })?;
            Ok(match (value.known(), pass.body.code.len()) {
                (Some(flat), 0) => Some((Dice { count: 0, die: Die::plain(1) }.into(), flat)),
                (None, 1) => pass.plain_roll(value).map(|roll| (roll.dice, roll.plus)),
                _ => None,
            })
        })?;
        let trace = self.trace;
        Ok(plain
            .filter(|&(dice, flat)| trace.is(Property::SmallWhole, flat) && trace.is_true(DiceFigure::CanDouble, dice)))
    }

    pub(super) fn scripted_damage(&mut self, index: Option<usize>, part: usize, dice_mode: DiceMode) -> Result<Value> {
        let image = &self.unit_images[&index];
        match &image.parts[part].part.source.damage {
            Some(code) => {
                self.stat_value(image.checked.noun(), image.checked.name, StatEntry { code, field: None, dice_mode })
            }
            None => Ok(Value::ZERO),
        }
    }
}
