//! Records a trial without changing it: the gauges of a timeline, and the journal of a replay.

use super::Machine;
use super::journal::{Entry, Happening};
use super::observer::Observer;
use crate::fault::Result;
use crate::program::Image;
use crate::program::layout::{cell, ledger, outcome, part, unit};
use crate::program::tables::{Owner, Role};

/// Enough for any log that a person would read, and a bound on memory for an endless loop.
const MAX_ENTRIES: usize = 500_000;

#[derive(Default)]
pub struct Recorder {
    pub records_gauges: bool,
    steps: Vec<u32>,
    gauges: Vec<f64>,
    pub keeps_journal: bool,
    journal: Vec<Entry>,
    /// Memory as of the last entry. Changes are found by comparing, so that scripts pay nothing to report them.
    seen: Vec<f64>,
    places: Vec<Option<(f64, f64)>>,
}

impl Recorder {
    pub fn begin_trial(&mut self) {
        self.steps.clear();
        self.gauges.clear();
    }
}

impl Machine<'_> {
    /// Plays a trial, and gives its journal with its metrics or its run error.
    pub fn replay(&mut self, seed: u64, trial: u64) -> (Vec<Entry>, Result<Vec<f64>>) {
        self.use_plain_code();
        self.recorder = Recorder { keeps_journal: true, ..Recorder::default() };
        let result = self.play(seed, trial, &mut ()).map(<[f64]>::to_vec);
        (std::mem::take(&mut self.recorder).journal, result)
    }

    #[inline(always)]
    pub(super) fn log(&mut self, happening: impl FnOnce(&Self) -> Happening) {
        if self.recorder.keeps_journal {
            self.write_entry(happening);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_entry(&mut self, happening: impl FnOnce(&Self) -> Happening) {
        let happening = happening(self);
        self.write(happening);
    }

    fn write(&mut self, happening: Happening) {
        let cut_short = self.recorder.journal.last().is_some_and(|entry| entry.happening == Happening::CutShort);
        let happening = match happening {
            _ if self.over => return,
            Happening::Ended(_) => happening,
            _ if cut_short => return,
            _ if self.recorder.journal.len() >= MAX_ENTRIES => Happening::CutShort,
            _ => happening,
        };
        let hour = self.memory.get(cell::HOUR) as u32;
        let personal = matches!(happening, Happening::Roll(_) | Happening::Note { .. });
        let ship = (personal && self.ship() != 0).then(|| self.who(self.ship()));
        let changes = self.changes().into_iter().map(|happening| Entry { hour, ship: None, happening });
        self.recorder.journal.extend(changes.chain([Entry { hour, ship, happening }]));
    }

    fn changes(&mut self) -> Vec<Happening> {
        let mut changes = Vec::new();
        let present = self.units.roster.iter().map(|member| member.handle).collect::<Vec<_>>();
        let parts = Vec::from_iter(present.iter().flat_map(|&owner| self.parts_of(owner)));
        for stat in &self.program.tables.stats {
            let things: &[u32] = match stat.owner {
                _ if stat.role == Role::Position || stat.role == Role::Miles => &[],
                Owner::Trial => &[0],
                Owner::Unit => &present,
                Owner::Part => &parts,
            };
            for &thing in things {
                let now = self.memory.get(thing + stat.at);
                if let Some(&before) =
                    self.recorder.seen.get((thing + stat.at) as usize).filter(|&&before| before != now)
                {
                    changes.push(Happening::Changed {
                        owner: self.thing(thing, stat.owner == Owner::Part),
                        name: stat.name.clone(),
                        from: self.shown(before, stat.shape),
                        to: self.shown(now, stat.shape),
                    });
                }
            }
        }
        // Most of memory is the registers and constants between these, which hold no var and no field.
        let (image, cells) = (&self.program.memory, &self.memory.cells);
        self.recorder.seen.resize(cells.len(), 0.0);
        for range in [0..image.state.end, image.cells.len()..cells.len()] {
            self.recorder.seen[range.clone()].copy_from_slice(&cells[range]);
        }
        self.recorder.places.resize(self.units.all.len(), None);
        for handle in present {
            let (x, y) = (self.memory.field(handle, unit::X), self.memory.field(handle, unit::Y));
            let place =
                self.memory.is_set(cell::ROUNDS).then_some((x, y)).filter(|_| self.memory.is_set(cell::IN_BATTLE));
            let known = &mut self.recorder.places[self.memory.index(handle + unit::ORDINAL) as usize];
            if std::mem::replace(known, place) != place && place.is_some() {
                changes.push(Happening::At { who: self.who(handle), x, y });
            }
        }
        changes
    }

    fn parts_of(&self, owner: u32) -> impl Iterator<Item = u32> {
        let block = self.stat_block(owner);
        (owner + block.first_part..owner + block.parts_end).step_by(self.program.memory.part_size as usize)
    }

    #[inline(always)]
    pub(super) fn record_step(&mut self) {
        if self.recorder.records_gauges {
            self.read_gauges();
        }
    }

    pub(super) fn record_last_step(&mut self) {
        if self.recorder.records_gauges && self.recorder.steps.last() == Some(&self.step_now()) {
            self.recorder.steps.pop();
            self.recorder.gauges.truncate(self.recorder.steps.len() * self.program.outline.gauges.len());
        }
        self.record_step();
    }

    fn step_now(&self) -> u32 {
        self.memory.get(if self.program.voyage.is_some() { cell::DAYS } else { cell::ROUNDS }) as u32
    }

    #[cold]
    fn read_gauges(&mut self) {
        self.recorder.steps.push(self.step_now());
        let (image, memory) = (&self.program.memory, &self.memory);
        let watched = if self.program.voyage.is_some() { 0..1 } else { Image::FIRST_SIDE..image.ledger_count };
        for ledger in watched.map(|index| image.ledger(index)) {
            let [mut units, mut hull, mut crew, mut quality] = [0.0; 4];
            for handle in
                self.units.all.iter().filter(|unit| self.ledger(unit.handle) == ledger).map(|unit| unit.handle)
            {
                units += 1.0;
                hull += memory.get(memory.index(handle + unit::HULL) + part::HP);
                crew += memory.field(handle, unit::CREW);
                quality += memory.field(handle, unit::QUALITY);
            }
            let afloat = memory.get(ledger + ledger::END + outcome::SUNK) < units;
            self.recorder.gauges.extend([f64::from(u8::from(afloat)), hull, crew, quality / f64::max(units, 1.0)]);
        }
    }

    pub(super) fn report_steps(&self, observer: &mut impl Observer) {
        for (&step, gauges) in
            self.recorder.steps.iter().zip(self.recorder.gauges.chunks(self.program.outline.gauges.len()))
        {
            observer.step(step, gauges);
        }
    }
}
