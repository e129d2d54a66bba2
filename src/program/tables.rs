//! The constant tables that instructions refer to by index.

use super::layout::Addr;
use super::op::{PartList, Pc};
use crate::dice::{Dice, Sampler};

#[derive(Debug, Clone, Default)]
pub struct Function {
    pub entry: Pc,
    pub args: Vec<Addr>,
    /// Every cell that it keeps values in. They are put aside when it is called while already running.
    pub registers: Vec<Addr>,
    /// The deepest calls that the optimiser has written out in it.
    pub inlined_depth: u32,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub function: u32,
    pub args: Vec<Addr>,
    pub to: Addr,
    /// The arguments that are copied back, by position: an event's writable payload.
    pub written: Vec<usize>,
    /// How many calls this one stands for, counting those that were inlined around it.
    pub depth: u32,
}

#[derive(Debug, Clone)]
pub struct DiceTerm {
    pub dice: Dice,
    pub sampler: Sampler,
}

/// The rows of a table, or the four results of a check.
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub rows: Vec<Row>,
    /// The row for each whole number from `first`, so that most rolls need no search.
    pub dense: Vec<Row>,
    pub first: i64,
    /// The cell that takes a row's `value`.
    pub to: Addr,
}

#[derive(Debug, Clone, Copy)]
pub struct Row {
    pub low: f64,
    pub high: f64,
    pub event: u32,
    /// What the row gives, if it is only a number.
    pub value: f64,
    pub go: Pc,
}

/// A var or field that scripts change.
#[derive(Debug, Clone)]
pub struct Stat {
    pub name: String,
    pub owner: Owner,
    /// A var's cell, or a field's offset.
    pub at: u32,
    pub shape: Shape,
    pub min: f64,
    pub max: f64,
    pub timed: bool,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Trial,
    Unit,
    Part,
}

/// How to show a cell to a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Number,
    Truth,
    Name,
    Unit,
    Part,
    List,
}

/// What follows from a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Crew,
    Pace,
    Miles,
    MaxHp,
    Position,
}

#[derive(Debug, Clone)]
pub struct Effect {
    pub name: String,
    pub owner: Owner,
    /// The field that says a thing bears it.
    pub flag: u32,
    /// The function to call when it runs out, or `ABSENT`.
    pub expire: u32,
}

/// A ship or a creature, ready to be copied into memory.
#[derive(Debug, Clone, Default)]
pub struct StatBlock {
    /// The unit and its parts.
    pub cells: Vec<f64>,
    /// Where its parts lie, from the unit's handle.
    pub first_part: u32,
    pub components_end: u32,
    pub parts_end: u32,
    pub hull: u32,
    pub weapons: Vec<u32>,
    /// The first part of each name.
    pub named: Vec<(u32, u32)>,
    pub officers: Vec<Officer>,
    /// The function that rolls its numbers and fits its upgrades, or `ABSENT`.
    pub equip: u32,
    /// The cells, from the unit's handle, that are rolled for each unit or set by a study.
    pub unsettled: Vec<u32>,
}

#[derive(Debug, Clone)]
pub struct Officer {
    pub post: u32,
    /// Where the bonus lies, from the unit's handle; and likewise for each skill.
    pub bonus: u32,
    pub skills: Vec<(u32, u32)>,
}

/// What does not change about a part.
#[derive(Debug, Clone, Default)]
pub struct PartSpec {
    /// Its name, numbered if there are several.
    pub label: String,
    pub component: bool,
    /// By damage type, twice over: against a mundane source, then a magical one. Empty if it has none.
    pub defences: Vec<Defence>,
    pub damage: Option<WeaponDamage>,
    pub cause: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Defence {
    pub immune: bool,
    pub resistant: bool,
    pub vulnerable: bool,
}

#[derive(Debug, Clone)]
pub enum WeaponDamage {
    /// One dice term and a flat bonus, which the attack's own draw settles. The second sampler is for a critical hit.
    Dice { samplers: [Sampler; 2], flat: i64 },
    /// The functions for a hit and for a critical hit.
    Script([u32; 2]),
}

/// The cells of an attack that listeners can alter.
#[derive(Debug, Clone, Copy)]
pub struct Shot {
    pub weapon: Addr,
    pub part: Addr,
    pub bonus: Addr,
    pub advantage: Addr,
    pub disadvantage: Addr,
    pub result: Addr,
    pub amount: Addr,
    pub critical: Addr,
}

#[derive(Debug, Clone, Default)]
pub struct Battle {
    /// Each side's name.
    pub sides: Vec<u32>,
    /// The side that the voyaging ship joins.
    pub voyager: Option<usize>,
    pub max_rounds: u32,
    /// Whether it is the whole trial, so that each side has a ledger.
    pub scored: bool,
    /// The function that musters a unit spawned while it is on, or `ABSENT`.
    pub muster: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Voyage {
    pub ship: u32,
    pub miles: f64,
    pub max_days: f64,
    /// How many other ships sail with it.
    pub convoy: u32,
}

/// Where a metric is found when a trial is over.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub value: Addr,
    /// A cell that is 0 if the trial does not count.
    pub when: Addr,
}

#[derive(Debug, Clone)]
pub struct Note {
    pub kind: NoteKind,
    pub values: Vec<(Addr, Shape)>,
}

#[derive(Debug, Clone)]
pub enum NoteKind {
    Text(String),
    /// An attack that a rule has settled: its weapon, its part, its hits, and whether they are critical.
    Attack,
    /// A firing arc of `ship`: the bearing of its middle, and half its width.
    Arc,
}

impl DiceTerm {
    pub fn new(dice: Dice) -> Self {
        Self { dice, sampler: Sampler::new(dice) }
    }
}

impl WeaponDamage {
    pub fn folded(dice: Dice, flat: i64) -> Self {
        Self::Dice { samplers: [dice, Dice { count: 2 * dice.count, ..dice }].map(Sampler::new), flat }
    }
}

impl StatBlock {
    #[inline]
    pub fn part_named(&self, name: u32) -> Option<u32> {
        self.named.iter().find(|(other, _)| *other == name).map(|&(_, offset)| offset)
    }

    /// Whether one of its parts lies so far from the unit's handle.
    pub fn has_part_at(&self, by: u32, part_size: u32) -> bool {
        (self.first_part..self.parts_end).contains(&by) && (by - self.first_part).is_multiple_of(part_size)
    }

    /// Where a list of parts starts and ends.
    #[inline]
    pub fn span(&self, list: PartList) -> (u32, u32) {
        match list {
            PartList::Components => (self.first_part, self.components_end),
            PartList::Aboard => (self.components_end, self.parts_end),
            PartList::All => (self.first_part, self.parts_end),
        }
    }
}

impl Officer {
    /// A unit keeps a bit for each.
    pub const MOST: usize = 64;

    #[inline]
    pub fn bonus_in(&self, skill: u32) -> u32 {
        self.skills.iter().find(|(other, _)| *other == skill).map_or(self.bonus, |&(_, bonus)| bonus)
    }
}
