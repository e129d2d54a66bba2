//! Lowers the whole trial, and puts the program together.

use std::sync::Arc;

use foldhash::HashMap;

use super::FunctionKind;
use crate::compile::knobs::Patch;
use crate::compile::pass::Pass;
use crate::compile::script::{DiceMode, Frame};
use crate::dice::name_key;
use crate::document::locate;
use crate::document::model::Play;
use crate::fault::{Fault, Result};
use crate::program::layout::{ABSENT, cell, from_index, part, unit};
use crate::program::op::Op;
use crate::program::tables::{Owner, Row, Stat, Table, Voyage};
use crate::program::{Image, NameEntry, Program, trace};
use crate::script::ast::Span;
use crate::typecheck::Fact;
use crate::typecheck::tree::Definition;

/// A table with a wider spread of numbers than this is searched instead.
const DENSEST: f64 = 1000.0;

/// `main` and `measure` are indices of finished bodies, as each function's `entry` is until the program is linked.
pub struct Entries {
    main: u32,
    measure: Option<u32>,
    wrecked: u32,
}

impl Pass<'_> {
    pub fn lower(&mut self) -> Result<Entries> {
        if self.document.play.is_none() {
            return Err(Fault::new("there is no `[voyage]` and no `[battle]` to play"));
        }
        self.build_unit_image(None)?;
        for block in 0..self.document.stat_blocks.len() {
            if self.may(Fact::Fielded(block)) {
                self.build_unit_image(Some(block))?;
            }
        }
        self.shared_values = Some(HashMap::default());
        self.add_built_in_metrics();
        let (main, wrecked) = self.main()?;
        let measure = self.measure_all()?;
        self.lower_pending_functions()?;
        Ok(Entries { main, measure, wrecked })
    }

    /// Gives the body with which the trial starts, and the function `wrecked`.
    fn main(&mut self) -> Result<(u32, u32)> {
        let main = self.entry_point(|pass| match &pass.document.play {
            Some(Play::Voyage(_)) => pass.voyage(),
            _ => {
                pass.start_vars(false)?;
                pass.start_vars(true)?;
                pass.battle(None).map(drop)
            }
        })?;
        let wrecked = self
            .document
            .routines
            .get_index_of("wrecked")
            .map_or(ABSENT, |rule| self.engine_function(FunctionKind::Routine(rule, DiceMode::Rolled)));
        Ok((main, wrecked))
    }

    fn measure_all(&mut self) -> Result<Option<u32>> {
        if self.document.metrics.is_empty() {
            return Ok(None);
        }
        let entry = self.entry_point(|pass| {
            pass.frame.context.ship_is_voyager = pass.layout.voyager != 0;
            pass.frame.context.may_lack_ship = pass.layout.voyager == 0;
            pass.document.metrics.iter().try_for_each(|(name, metric)| pass.add_own_metric(name, metric))
        });
        entry.map(Some)
    }

    fn entry_point(&mut self, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<u32> {
        self.in_new_body(|pass| {
            pass.in_frame(Frame::default(), lower)?;
            pass.emit(Op::Halt);
            Ok(pass.finish())
        })
    }

    /// Every place that a knob's value has reached.
    pub fn all_patches(&self) -> Vec<Patch> {
        let mut patches = self.patches.clone();
        patches.extend(self.cells.knobs.iter().map(|(&known, &at)| Patch::Cell(at, known)));
        let dice = (0..).zip(&self.interned.dice).filter(|(_, dice)| dice.constant().is_none());
        patches.extend(dice.map(|(index, &dice)| Patch::Dice(index, dice)));
        for (block, (index, image)) in self.unit_images.iter().enumerate() {
            for (&at, &known) in &image.knobs {
                patches.push(Patch::StatBlock(block, at, known));
                patches.extend(index.is_none().then(|| Patch::Cell(self.layout.voyager + at, known)));
            }
        }
        patches.extend(self.trace.knobs.miles.map(|slot| Patch::Miles(self.trace.slot(slot))));
        patches
    }

    pub fn link(mut self, entries: Entries) -> Program {
        let starts = self.append_all();
        self.tables.functions.iter_mut().for_each(|function| function.entry = starts[function.entry as usize]);
        let (outline, readings) = self.outline();
        self.tables.tables.iter_mut().for_each(make_dense);
        self.name_tables();
        let voyage = self.place_voyager();
        self.values.stat_blocks = self.unit_images.into_values().map(|image| image.block).collect();
        let layout = &self.layout;
        let memory = Image {
            is_constant: (0..self.cells.image.len() as u32).map(|at| self.cells.constant_at(at).is_some()).collect(),
            cells: self.cells.image,
            state: layout.state.start as usize..layout.state.end as usize,
            ledgers: layout.ledgers,
            ledger_size: layout.ledger_size,
            ledger_count: layout.ledger_count,
            part_size: layout.part_size,
        };
        let watches_time = self.found.contains(&Fact::Kept(self.symbols.fields.built_in(Owner::Trial, "rounds")));
        let Entries { main, measure, wrecked } = entries;
        Program {
            outline: outline.into(),
            code: self.code.into(),
            spots: self.spots.into(),
            main: starts[main as usize],
            measure: measure.map(|body| starts[body as usize]),
            readings: readings.into(),
            wrecked,
            voyage,
            memory,
            tables: self.tables.into(),
            values: self.values,
            watches_time,
            code_cache: Default::default(),
        }
    }

    fn name_tables(&mut self) {
        let (names, tables) = (&self.symbols.names, &mut self.tables);
        let entry = |&text: &&str| {
            let block = self
                .document
                .stat_blocks
                .get_index_of(text)
                .and_then(|block| self.unit_images.get_index_of(&Some(block)));
            NameEntry { text: text.into(), key: name_key(text), stat_block: block.map_or(ABSENT, |block| block as u32) }
        };
        tables.names = names.all.iter().map(entry).collect();
        tables.outcomes = self.symbols.outcomes.iter().map(|outcome| names.index(outcome)).collect();
        tables.streams = self.interned.streams.iter().copied().collect();
        tables.labels = std::mem::take(&mut self.interned.labels).into_iter().collect();
        for &id in &self.interned.stats {
            let field = &self.symbols.fields[id];
            tables.stats.push(Stat {
                name: field.name.into(),
                owner: field.owner,
                at: self.layout.place_of(Fact::Kept(id)),
                shape: self.checked.field_type(id).shape(),
                min: field.min,
                max: field.max,
                timed: self.found.contains(&Fact::Timed(id)),
                role: field.role,
            });
        }
        for source in self.interned.sources.values() {
            let (place, text, Definition { noun, name }) =
                (source.place.clone(), source.text.clone(), source.definition);
            let locate = Arc::new(move |bytes: std::ops::Range<usize>| {
                locate(&place, &text, Span { start: bytes.start, end: bytes.end })
            });
            tables.scripts.push(trace::Script {
                owner: [noun, " `", name, "`"].concat().into(),
                name: name.into(),
                locate,
            });
        }
    }

    fn place_voyager(&mut self) -> Option<Voyage> {
        let Some(Play::Voyage(voyage)) = &self.document.play else { return None };
        let (ship, image) = (self.layout.voyager, &self.unit_images[0]);
        let cells = &mut self.cells.image[ship as usize..self.layout.state.end as usize];
        cells[cell::END as usize..].copy_from_slice(&image.block.cells);
        cells[unit::HULL as usize] = from_index(ship + image.block.hull);
        for placed in &image.parts {
            cells[(placed.offset + part::UNIT) as usize] = from_index(ship);
        }
        Some(Voyage {
            ship,
            miles: voyage.miles,
            convoy: voyage.convoy.values().sum(),
            max_days: voyage.max_days.into(),
        })
    }
}

fn make_dense(table: &mut Table) {
    let ends = || table.rows.iter().flat_map(|row| [row.low, row.high]).filter(|end| end.abs() < 1e15);
    let (Some(first), Some(last)) = (ends().reduce(f64::min), ends().reduce(f64::max)) else { return };
    if last - first <= DENSEST {
        let covered = |row: &Row| (row.high.min(last) - row.low.max(first) + 1.0) as usize;
        table.dense = table.rows.iter().flat_map(|row| std::iter::repeat_n(*row, covered(row))).collect();
        table.first = first as i64;
    }
}
