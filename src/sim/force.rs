//! Plays a trial in which chosen draws are forced, to see where a rare roll leads without waiting for it.

use std::collections::BTreeMap;

use super::Machine;
use super::instructions::handler;
use super::quick::Quick;
use super::stop::Stop;
use crate::dice;
use crate::fault::Result;
use crate::program::op::{Op, Pc};

/// How many values a draw can take.
const DRAWS: u128 = 1 << 64;
/// How many instructions after a roll are searched for a test of it.
const LOOK_AHEAD: usize = 24;
/// How many rows are tried at each end of a table. No search could afford all those of a very long one.
const END_ROWS: usize = 50;

/// The bits that one of a trial's draws is made to give.
#[derive(Debug, Clone, Copy)]
pub struct Forced {
    /// Counts the rolls and chances of the trial's scripts, from 0.
    pub draw: u64,
    pub bits: u64,
}

/// An instruction that draws, as one trial met it.
#[derive(Debug, Clone, Default)]
pub struct DrawSite {
    pub visits: u64,
    /// One of those visits, counted as for `Forced`.
    pub draw: u64,
    /// The results that may lead somewhere new: the extremes, a table's rows, and numbers that are tested for.
    pub results: Vec<DrawResult>,
}

#[derive(Debug, Clone, Copy)]
pub struct DrawResult {
    pub chance: f64,
    /// A draw that gives it.
    pub bits: u64,
}

impl DrawResult {
    /// The result of the draws from `first` up to `end`, unless there are none.
    fn between(first: u128, end: u128) -> Option<Self> {
        (first < end).then(|| Self { chance: (end - first) as f64 / DRAWS as f64, bits: ((first + end) / 2) as u64 })
    }

    /// The less likely side of a cut.
    fn rarer_side(cut: u128) -> Option<Self> {
        if cut <= DRAWS / 2 { Self::between(0, cut) } else { Self::between(cut, DRAWS) }
    }
}

pub struct ForcedTrial {
    pub metrics: Vec<f64>,
    /// Those that it met after its last forced draw, if they were asked for.
    pub sites: BTreeMap<Pc, DrawSite>,
}

/// How far a trial with forced draws has got.
#[derive(Default)]
pub struct Forcing {
    trial: u64,
    /// The next is last.
    waiting: Vec<Forced>,
    draws: u64,
    notes_sites: bool,
    picks_visits: bool,
    sites: BTreeMap<Pc, DrawSite>,
}

impl Forcing {
    /// Notes a draw, and gives the bits that it is forced to, if any.
    fn meet(&mut self, pc: Pc, results: impl FnOnce() -> Vec<DrawResult>) -> Option<u64> {
        let draw = self.draws;
        self.draws += 1;
        if !self.waiting.is_empty() {
            return self.waiting.pop_if(|next| next.draw == draw).map(|next| next.bits);
        }
        let site = self.sites.entry(pc).or_default();
        site.visits += 1;
        if site.visits == 1 || self.picks_visits && dice::key(self.trial, site.visits).is_multiple_of(site.visits) {
            (site.draw, site.results) = (draw, results());
        }
        None
    }
}

impl Machine<'_> {
    /// `forced` is in order of draw.
    ///
    /// With nothing forced, each site's visit is one taken at random. Otherwise it is the first.
    pub fn play_forcing(&mut self, seed: u64, trial: u64, forced: &[Forced], notes_sites: bool) -> Result<ForcedTrial> {
        self.use_plain_code();
        let waiting = forced.iter().rev().copied().collect();
        self.luck.forcing =
            Some(Forcing { trial, waiting, notes_sites, picks_visits: forced.is_empty(), ..Forcing::default() });
        let metrics = self.play(seed, trial, &mut ()).map(<[f64]>::to_vec);
        let forcing = self.luck.forcing.take().unwrap_or_default();
        Ok(ForcedTrial { metrics: metrics?, sites: forcing.sites })
    }

    /// As `interpret`, in a trial that `play_forcing` began.
    #[cold]
    pub(super) fn interpret_forcing(&mut self, mut pc: Pc) -> (Stop, Pc) {
        let (program, mut forcing) = (self.program, self.luck.forcing.take().unwrap_or_default());
        let stops_at = |pc: Pc| is_scripted_draw(&program.code[pc as usize]);
        let between_draws = self.tier.between_draws.get_or_init(|| Quick::decode(program, self.listing(), stops_at));
        while let Some(op) = program.code.get(pc as usize) {
            if forcing.waiting.is_empty() && !forcing.notes_sites {
                self.run(pc, 0);
                break;
            }
            if !is_scripted_draw(op) {
                pc = between_draws.run(self, pc, 0);
                continue;
            }
            self.luck.forced = forcing.meet(pc, || self.results_at(pc));
            pc = handler(op)(self, op, pc);
            self.luck.forced = None;
        }
        self.luck.forcing = Some(forcing);
        self.stopped
    }

    fn results_at(&self, pc: Pc) -> Vec<DrawResult> {
        let of_die = |sides: u32, to, plus| {
            let first_draw = |face: i32| Some((face as u128 - 1).saturating_mul(DRAWS).div_ceil(sides.into()));
            self.results_of_roll(pc, (1, sides as i32), to, plus, &first_draw)
        };
        match self.program.code[pc as usize] {
            Op::Chance { odds, .. } => {
                Vec::from_iter(DrawResult::rarer_side((self.memory.get(odds).min(1.0) * DRAWS as f64) as u128))
            }
            Op::JumpRoll { bits, .. } => Vec::from_iter(DrawResult::rarer_side(bits.into())),
            Op::Die { to, sides, plus, .. } => of_die(sides, Some(to), plus),
            Op::DiePass { sides, plus, .. } => of_die(sides, None, plus),
            Op::Roll { to, dice, plus, .. } | Op::RollWithEdge { to, dice, plus, .. } => {
                let term = &self.program.values.dice[dice as usize];
                let first_draw = |total| term.sampler.first_bits_reaching(total);
                self.results_of_roll(pc, (term.dice.min(), term.dice.max()), Some(to), plus, &first_draw)
            }
            _ => Vec::new(),
        }
    }

    /// `first_draw` gives the least draw that reaches a total, from `least` to one more than `most`.
    fn results_of_roll(
        &self,
        pc: Pc,
        (least, most): (i32, i32),
        to: Option<u32>,
        plus: u32,
        first_draw: &dyn Fn(i32) -> Option<u128>,
    ) -> Vec<DrawResult> {
        let plus = self.memory.get(plus);
        let mut spans = vec![(least, least), (most, most)];
        let mut add = |low: f64, high: f64| {
            let span = (((low - plus).ceil() as i32).max(least), ((high - plus).floor() as i32).min(most));
            if span.0 <= span.1 && !spans.contains(&span) {
                spans.push(span);
            }
        };
        for op in self.program.code[pc as usize + 1..].iter().take(LOOK_AHEAD) {
            match *op {
                Op::Row { rolled, table } if Some(rolled) == to => {
                    let rows = &self.program.tables.tables[table as usize].rows;
                    let (first, rest) = rows.split_at(rows.len().min(END_ROWS));
                    let last = &rest[rest.len().saturating_sub(END_ROWS)..];
                    first.iter().chain(last).for_each(|row| add(row.low, row.high));
                    break;
                }
                Op::JumpEqual { a, b, .. } | Op::JumpUnequal { a, b, .. } | Op::Compare { a, b, .. }
                    if Some(a) == to || Some(b) == to =>
                {
                    let number = self.memory.get(if Some(a) == to { b } else { a });
                    add(number, number);
                }
                _ => {}
            }
        }
        let result = |(low, high): (i32, i32)| DrawResult::between(first_draw(low)?, first_draw(high + 1)?);
        spans.into_iter().filter_map(result).collect()
    }
}

fn is_scripted_draw(op: &Op) -> bool {
    matches!(
        op,
        Op::Chance { .. }
            | Op::JumpRoll { .. }
            | Op::Die { .. }
            | Op::DiePass { .. }
            | Op::Roll { .. }
            | Op::RollWithEdge { .. }
    )
}
