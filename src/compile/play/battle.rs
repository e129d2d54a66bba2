//! A battle: making its units, mustering them, and the round loop.

use super::FunctionKind;
use super::unit_images::StatEntry;
use crate::compile::pass::Pass;
use crate::compile::script::{DiceMode, Goal};
use crate::compile::value::{At, Value};
use crate::dice::{Dice, Die, name_key};
use crate::document::model::{self, Code, Play, Side};
use crate::fault::{Fault, Place, Result};
use crate::program::layout::{ABSENT, cell, unit};
use crate::program::math::Test;
use crate::program::op::{Op, UnitList};
use crate::program::tables::{Battle, Owner};
use crate::script::ast::Change;
use crate::typecheck::symbols::{EventId, event};
use crate::typecheck::{Fact, Type, check_distance, check_unit_count, tactic_of};

impl<'d> Pass<'d> {
    /// Gives the winning side.
    pub(super) fn battle(&mut self, index: Option<usize>) -> Result<Value> {
        // There is no `ship` until a unit is made, and the sides may have none.
        self.frame.context.may_lack_ship = self.layout.voyager == 0;
        let (name, battle) = self.symbols.battle(index);
        for (side_name, side) in &battle.sides {
            self.spawn_side(side_name, side)?;
        }
        let over = self.label();
        self.in_definition("battle", name, |pass| pass.begin_battle(index, over))?;
        self.for_everyone(|pass| pass.muster(index))?;
        self.emit(Op::EnterHost);
        self.raise_for_ship(event::BATTLE_START)?;
        self.for_everyone(Self::roll_initiative)?;
        self.emit(Op::Decide);
        self.emit(Op::FirstRound);

        let (round, round_over) = (self.loop_head(true), self.label());
        self.raise_for_battle(event::ROUND)?;
        let turn = self.loop_head(true);
        self.emit(Op::NextTurn { go: round_over });
        self.with_ship_present(|pass| {
            if pass.raise_for_ship(event::TURN)? {
                pass.emit(Op::Decide);
                pass.guard_present(pass.ship(), turn);
            }
            pass.follow_tactics(battle)
        })?;
        self.jump(turn);
        self.place_label(round_over);
        self.raise_for_battle(event::ROUND_END)?;
        self.emit(Op::EndRound { go: round });

        self.place_label(over);
        self.emit(Op::EnterHost);
        self.raise_for_ship(event::BATTLE_END)?;
        self.emit(Op::EndBattle);
        Ok(Value::new(Type::Name, At::Volatile(cell::WINNER)))
    }

    fn side_name(&self, name: &str) -> Value {
        Value::index(Type::Name, self.symbols.names.index(name))
    }

    fn spawn_side(&mut self, side_name: &'d str, side: &'d Side) -> Result<()> {
        for (name, count) in &side.units {
            let block = self.document.stat_blocks.get_index_of(name).expect("the checker found the stat block");
            self.found.insert(Fact::Fielded(block));
            self.build_unit_image(Some(block))?;
            let upgrades = self.unit_images[&Some(block)].checked.place_more(self.document, &side.upgrades)?;
            self.in_definition("side", side_name, |pass| {
                let times = pass.value_of(&count.code)?;
                check_unit_count(pass.trace, pass.frame.definition, &count.code, times.known())?;
                let (to, stat_block, side) =
                    (pass.register(), pass.cell(pass.side_name(name)), pass.cell(pass.side_name(side_name)));
                pass.repeat(times, |pass, _| {
                    pass.emit(Op::Spawn { to, stat_block, side });
                    pass.fit(Value::new(Type::Unit, At::Fixed(to)).never_empty(true), &upgrades);
                    Ok(())
                })
            })?;
        }
        Ok(())
    }

    fn begin_battle(&mut self, index: Option<usize>, over: u32) -> Result<()> {
        let (name, battle) = self.symbols.battle(index);
        let mut feet = |code: &'d Option<Code>, default| -> Result<u32> {
            let Some(code) = code else { return Ok(self.cells.constant(default)) };
            let value = self.value_of(code)?;
            check_distance(self.trace, self.frame.definition, code, value.known())?;
            Ok(self.register_with(value))
        };
        let (distance, spacing) = (feet(&battle.distance, model::Battle::USUAL_DISTANCE)?, feet(&battle.spacing, 0.0)?);
        self.frame.callee = Some(name_key("wind"));
        if let Some(wind) = &battle.wind {
            let wind = self.value_of(wind)?;
            self.store(cell::WIND, wind);
        } else if self.may(Fact::Kept(self.symbols.fields.built_in(Owner::Trial, "wind"))) {
            let wind = self.roll_term(Dice { count: 1, die: Die::plain(360) }, Value::ZERO);
            self.label_roll(|| "wind".into());
            self.store(cell::WIND, wind);
        }
        let voyager = battle.sides.values().position(|side| side.voyager);
        if voyager.is_some() && matches!(self.document.play, Some(Play::Battle(_))) {
            return Err(Fault::at(
                &battle.place,
                format!("the battle `{name}` needs the voyaging ship, and this scenario has no voyage"),
            ));
        }
        let muster = if self.may(Fact::Spawns) { self.engine_function(FunctionKind::Muster(index)) } else { ABSENT };
        let sides = battle.sides.keys().map(|side| self.symbols.names.index(side)).collect();
        let max_rounds = battle.max_rounds;
        self.values.battles.push(Battle { sides, voyager, max_rounds, scored: index.is_none(), muster });
        self.frame.source = None;
        self.emit(Op::BeginBattle { battle: self.values.battles.len() as u32 - 1, distance, spacing, go: over });
        Ok(())
    }

    /// Lowers code for each unit in turn as `ship`, and leaves `ship` as the last.
    fn for_everyone(&mut self, lower: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        self.loop_unless_empty(|pass, acts| {
            pass.each_unit(UnitList::All, &mut |pass, unit, _| {
                let unit = pass.cell(unit);
                pass.emit(Op::Enter { unit });
                pass.with_ship_present(|pass| pass.note_if_emits(acts, &lower))
            })
        })
    }

    /// Lowers code for whichever side `ship` is on.
    fn by_side(
        &mut self,
        battle: &'d model::Battle,
        lower: impl Fn(&mut Self, &'d str, &'d Side) -> Result<()>,
    ) -> Result<()> {
        self.loop_unless_empty(|pass, acts| {
            let (own, done) = (pass.load(pass.ship(), unit::SIDE, Type::Name), pass.label());
            let own = pass.keep_across_calls(own);
            for (at, (name, side)) in battle.sides.iter().enumerate() {
                let other = pass.label();
                if at + 1 < battle.sides.len() {
                    pass.guard_on(Test::Equal, own, pass.side_name(name), other);
                }
                pass.note_if_emits(acts, |pass| lower(pass, name, side))?;
                pass.jump(done);
                pass.place_label(other);
            }
            pass.place_label(done);
            Ok(())
        })
    }

    /// Gives `ship` what its side says of it, and raises `muster`.
    pub(super) fn muster(&mut self, index: Option<usize>) -> Result<()> {
        self.by_side(self.symbols.battle(index).1, |pass, side_name, side| {
            for (name, stat) in &side.stats {
                let (fields, ship) = (&pass.symbols.fields, pass.ship());
                let id = fields.find(Owner::Unit, name, false).expect("the checker found the field");
                pass.for_choice(&stat.code.place, |pass, option| {
                    let entry =
                        StatEntry { code: option.unwrap_or(&stat.code), field: Some(id), dice_mode: DiceMode::Rolled };
                    let value = pass.stat_value("side", side_name, entry)?;
                    let Some(full) = fields.full_strength(id) else {
                        pass.write_field(Some(ship), id, Change::Set, value, None);
                        return Ok(());
                    };
                    // It is the unit's full strength, and no loss.
                    let value = pass.keep_across_calls(value);
                    for id in [id, full] {
                        pass.found.insert(Fact::Written(id));
                        let at = pass.place_of(id);
                        pass.put(ship, at, value);
                    }
                    Ok(())
                })?;
            }
            Ok(())
        })?;
        self.raise_for_ship(event::MUSTER).map(drop)
    }

    fn roll_initiative(&mut self) -> Result<()> {
        let initiative = match self.document.routines.get_index_of("initiative") {
            Some(rule) => self.call_routine(rule, &[], Goal::Value, DiceMode::Rolled)?,
            None => Value::ZERO,
        };
        let (initiative, stream) = (self.cell(initiative), self.in_definition("battle", "ties", Self::stream));
        self.emit(Op::Seat { initiative, stream });
        Ok(())
    }

    fn raise_for_battle(&mut self, event: EventId) -> Result<()> {
        let before = self.checkpoint();
        self.emit(Op::EnterHost);
        if !self.raise_for_ship(event)? {
            self.roll_back(before);
        }
        Ok(())
    }

    fn follow_tactics(&mut self, battle: &'d model::Battle) -> Result<()> {
        let place = |side: &'d Side| side.tactic.as_ref().map_or(&side.place, |name| &name.place);
        let follow = |pass: &mut Self, _: &'d str, side: &'d Side| {
            pass.for_choice(place(side), |pass, option| {
                pass.follow_tactic(option.map_or(tactic_of(side), |code| &code.text))
            })
        };
        let tactic = |side: &'d Side| self.trace.knobs.choice_at(place(side)).is_none().then(|| tactic_of(side));
        match battle.sides.first() {
            Some((name, first))
                if tactic(first).is_some() && battle.sides.values().all(|side| tactic(side) == tactic(first)) =>
            {
                follow(self, name, first)
            }
            _ => self.by_side(battle, follow),
        }
    }

    fn follow_tactic(&mut self, name: &str) -> Result<()> {
        let rule = self.document.routines.get_index_of(name).expect("the checker found the tactic");
        // Every tactic has the same luck, so that two can be compared.
        let outer = self.frame.context;
        self.frame.context = outer.for_listener(name_key("tactic"));
        self.call_routine(rule, &[], Goal::Nothing, DiceMode::Rolled)?;
        self.frame.context = outer;
        Ok(())
    }

    /// Lowers code for each option that a study has for the value at a place, or else once with none.
    fn for_choice(&mut self, place: &Place, lower: impl Fn(&mut Self, Option<&'d Code>) -> Result<()>) -> Result<()> {
        let Some(choice) = self.trace.knobs.choice_at(place) else { return lower(self, None) };
        let chosen = self.cell(Value::of_known(Type::Number, self.trace.slot(choice.slot)));
        let done = self.label();
        for (index, option) in choice.options.iter().enumerate() {
            let (index, other) = (self.cell(Value::number(index as f64)), self.label());
            self.emit(Op::JumpUnequal { a: chosen, b: index, go: other });
            lower(self, Some(option))?;
            self.jump(done);
            self.place_label(other);
        }
        self.place_label(done);
        Ok(())
    }
}
