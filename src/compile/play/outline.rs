//! Names what the finished code counts, blames and touches, and leaves out what it no longer can.

use std::collections::BTreeSet;

use crate::compile::code::{Cause, Counted, Touch};
use crate::compile::pass::Pass;
use crate::document::model::{Play, RoutineKind};
use crate::document::spell;
use crate::program::layout::ABSENT;
use crate::program::op::Op;
use crate::program::outline::{self, Event, Outline, PlayKind};
use crate::program::tables::{Owner, Reading};
use crate::program::trace::Blame;
use crate::typecheck::symbols::{Home, check_results, noun_of};
use crate::typecheck::{Fact, IndexSet};

const GAUGES: [&str; 4] = ["afloat", "hull", "crew", "quality"];

impl Pass<'_> {
    pub(super) fn outline(&mut self) -> (Outline, Vec<Reading>) {
        let (events, causes, touched) = (self.name_events(), self.name_causes(), self.name_touched());
        let measured = std::mem::take(&mut self.measured).into_values();
        let measured: Vec<_> = measured.filter(|measured| measured.is_reported).collect();
        let losses =
            measured.iter().enumerate().filter(|(_, measured)| measured.is_loss).map(|(index, _)| index).collect();
        let (metrics, readings) = measured.into_iter().map(|measured| (measured.metric, measured.reading)).unzip();
        let (kind, gauges, last_step) = match &self.document.play {
            Some(Play::Battle(battle)) => {
                let gauges = battle.sides.keys().flat_map(|side| GAUGES.map(|gauge| format!("{side}_{gauge}")));
                (PlayKind::Battle, gauges.collect(), battle.max_rounds)
            }
            Some(Play::Voyage(voyage)) => (PlayKind::Voyage, GAUGES.map(String::from).into(), voyage.max_days),
            None => (PlayKind::Voyage, Vec::new(), 0),
        };
        (Outline { kind, metrics, events, causes, losses, gauges, touched, last_step }, readings)
    }

    fn routine_path(&self, index: usize) -> String {
        let (name, routine) = self.symbols.routine(index);
        [noun_of(routine), "s.", name].concat()
    }

    /// Numbers the counters that are left in the order of the document, with the groups last.
    fn name_events(&mut self) -> Vec<Event> {
        let counters = std::mem::take(&mut self.interned.counters);
        let mut used = Vec::new();
        for op in &self.code {
            match *op {
                Op::Count { event } => used.push(event),
                Op::Row { table, .. } => {
                    used.extend(self.tables.tables[table as usize].rows.iter().map(|row| row.event))
                }
                _ => {}
            }
        }
        used.sort_unstable();
        used.dedup();
        let mut kept: BTreeSet<Counted> = used.into_iter().map(|counter| counters[counter as usize].clone()).collect();
        let members =
            |counted: &Counted| if let Counted::Together(members) = counted { members.clone() } else { Vec::new() };
        kept.extend(kept.iter().flat_map(members).map(|member| counters[member as usize].clone()).collect::<Vec<_>>());
        // The user's own are listed even if they cannot fire, so that a report can say that they never did.
        for (index, routine) in self.document.routines.values().enumerate().filter(|(_, routine)| !routine.built_in) {
            let is_first =
                |rows: &[crate::document::model::Row], at: usize| rows[..at].iter().all(|row| row.key != rows[at].key);
            let parts: Vec<usize> = match &routine.kind {
                RoutineKind::Rule(_) => vec![0],
                RoutineKind::Table(_) if kept.contains(&Counted::Routine(index, 0)) => Vec::new(),
                RoutineKind::Table(table) => (0..table.rows.len()).filter(|&at| is_first(&table.rows, at)).collect(),
                RoutineKind::Check(check) => (0..check_results(check).len()).collect(),
            };
            kept.extend(parts.into_iter().map(|part| Counted::Routine(index, part)));
        }
        let kept: IndexSet<Counted> = kept.into_iter().collect();
        let renumber =
            |counter: u32| kept.get_index_of(&counters[counter as usize]).map_or(ABSENT, |index| index as u32);
        for op in &mut self.code {
            if let Op::Count { event } = op {
                *event = renumber(*event);
            }
        }
        self.tables.tables.iter_mut().flat_map(|table| &mut table.rows).for_each(|row| row.event = renumber(row.event));
        let groups = kept.iter().map(members).filter(|members| !members.is_empty());
        self.tables.groups = groups.map(|members| members.into_iter().map(renumber).collect()).collect();
        kept.iter().filter_map(|counted| self.event_of(counted)).collect()
    }

    fn event_of(&self, counted: &Counted) -> Option<Event> {
        match *counted {
            Counted::Routine(index, part) => {
                let (path, routine) = (self.routine_path(index), self.symbols.routine(index).1);
                let (name, label) = match &routine.kind {
                    RoutineKind::Rule(_) => (path, None),
                    RoutineKind::Table(table) => {
                        (format!("{path}.{}", table.rows[part].key), table.rows[part].name.clone())
                    }
                    RoutineKind::Check(check) => (format!("{path}.{}", check_results(check)[part].name), None),
                };
                Some(Event { name, label, built_in: routine.built_in })
            }
            Counted::Effect(index) => {
                let (name, effect) = self.symbols.effect(index);
                Some(Event { name: format!("effects.{name}.apply"), label: None, built_in: effect.built_in })
            }
            Counted::Together(_) => None,
        }
    }

    fn name_causes(&mut self) -> Vec<outline::Cause> {
        let mut kept = IndexSet::from_iter([ABSENT]);
        let mut renumber = |cause: u32| if cause == ABSENT { ABSENT } else { kept.insert_full(cause).0 as u32 };
        for (op, spot) in self.code.iter().zip(&mut self.spots) {
            let Blame { strong, weak } = spot.blame;
            spot.blame =
                if op.can_do_harm() { Blame { strong: renumber(strong), weak: renumber(weak) } } else { Blame::NONE };
        }
        self.values.parts.iter_mut().for_each(|part| part.cause = renumber(part.cause));
        let words = |name: &str| name.replace('_', " ");
        let called = |name, label: &Option<String>| label.clone().unwrap_or_else(|| words(name));
        let name = |&cause: &u32| match self.interned.causes.get_index(cause as usize) {
            None => ("other".into(), "other".into()),
            Some(&Cause::Routine(index)) => {
                let (name, routine) = self.symbols.routine(index);
                (self.routine_path(index), called(name, &routine.label))
            }
            Some(&Cause::Row(index, row)) => {
                let event = self.event_of(&Counted::Routine(index, row)).expect("a row is an event");
                let label =
                    event.label.unwrap_or_else(|| words(event.name.trim_start_matches("tables.")).replace('.', " "));
                (event.name, label)
            }
            Some(&Cause::Effect(index)) => {
                let (name, effect) = self.symbols.effect(index);
                (format!("effects.{name}"), called(name, &effect.label))
            }
            Some(&Cause::Part(block, part)) => (format!("weapons.{block}.{part}"), words(&format!("{block} {part}"))),
        };
        kept.iter().map(name).map(|(name, label)| outline::Cause { name, label }).collect()
    }

    fn name_touched(&self) -> Vec<String> {
        let document = self.document;
        let path = |table: &str, name: &str| [table, ".", &spell(name)].concat();
        let entries = self.touched().filter_map(|touch| match touch {
            Touch::Param(index) => Some(path("params", document.params.get_index(index)?.0)),
            Touch::Battle(index) => Some(path("battles", document.battles.get_index(index)?.0)),
            Touch::Routine(index) => Some(self.routine_path(index)),
            Touch::Field(id) => match (&self.symbols.fields[id], self.symbols.fields[id].home) {
                (_, Home::BuiltIn { .. }) => None,
                (field, _) if field.owner == Owner::Trial => Some(path("vars", field.name)),
                (field, _) => {
                    Some(path(if field.owner == Owner::Unit { "fields.unit" } else { "fields.part" }, field.name))
                }
            },
        });
        let effects =
            document.effects.keys().enumerate().filter(|&(index, _)| self.found.contains(&Fact::Applied(index)));
        let blocks =
            self.unit_images.values().map(|image| path(&format!("{}s", image.checked.noun()), image.checked.name));
        let all: IndexSet<_> = entries.chain(effects.map(|(_, name)| path("effects", name))).chain(blocks).collect();
        all.into_iter().collect()
    }
}
