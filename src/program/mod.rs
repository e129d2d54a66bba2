//! The compiled form of a document: all that `sim` is given. It knows nothing of syntax or TOML.

pub mod decimal;
pub mod exposed;
pub mod layout;
pub mod listing;
pub mod lists;
pub mod math;
pub mod op;
pub mod operands;
pub mod outline;
pub mod tables;
pub mod trace;

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use layout::{Addr, cell, part};
use op::{Op, Pc};
use outline::Outline;
use tables::{
    Battle, Call, DiceTerm, Effect, Function, Note, Owner, PartSpec, Reading, Shot, Stat, StatBlock, Table, Voyage,
};
use trace::{Script, Spot};

/// How deep calls may go in a trial.
pub const MAX_CALL_DEPTH: u32 = 200;

/// A clone is cheap, and shares all that is behind an `Arc`, machine code included. Its `voyage`, its `values` and any
/// cell of its `memory` that is not constant may then be changed, which is how a study plays many points of one program.
#[derive(Debug, Clone)]
pub struct Program {
    pub outline: Arc<Outline>,
    pub code: Arc<[Op]>,
    /// One for each instruction.
    pub spots: Arc<[Spot]>,
    pub main: Pc,
    /// The code for the document's own metrics, if it has any.
    pub measure: Option<Pc>,
    pub readings: Arc<[Reading]>,
    /// The function `wrecked`, or `ABSENT`.
    pub wrecked: u32,
    pub voyage: Option<Voyage>,
    pub memory: Image,
    pub tables: Arc<Tables>,
    pub values: Values,
    /// Whether a script can tell one round from the next, which rules out calling a draw early.
    pub watches_time: bool,
    /// Where whoever runs the program keeps its optimised and machine code.
    pub code_cache: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
}

/// Memory as a trial finds it.
#[derive(Debug, Clone, Default)]
pub struct Image {
    pub cells: Vec<f64>,
    /// For each cell, whether it has one value in every trial of every clone.
    pub is_constant: Arc<[bool]>,
    /// The cells that a trial changes and the next must not see.
    pub state: Range<usize>,
    /// The trial's own ledger comes first, then one that nothing reads, then each side's.
    pub ledgers: Addr,
    pub ledger_size: u32,
    pub ledger_count: u32,
    pub part_size: u32,
}

/// The tables whose numbers may differ between clones of a program. Their parts, posts and places may not.
#[derive(Debug, Clone, Default)]
pub struct Values {
    pub dice: Vec<DiceTerm>,
    pub stat_blocks: Vec<StatBlock>,
    pub parts: Vec<PartSpec>,
    pub battles: Vec<Battle>,
}

/// The tables that clones of a program share.
#[derive(Debug, Clone, Default)]
pub struct Tables {
    pub functions: Vec<Function>,
    pub calls: Vec<Call>,
    /// The hash that sets each stream apart.
    pub streams: Vec<u64>,
    pub tables: Vec<Table>,
    pub stats: Vec<Stat>,
    pub effects: Vec<Effect>,
    pub shots: Vec<Shot>,
    pub notes: Vec<Note>,
    /// Those that are known at load.
    pub lists: lists::Lists,
    pub scripts: Vec<Script>,
    pub labels: Vec<String>,
    /// Events that are counted together. A `Count` past the outline's events names one of these.
    pub groups: Vec<Vec<u32>>,
    /// By name. Name 0 is `none`, and the damage types come next.
    pub names: Vec<NameEntry>,
    /// The name of each outcome.
    pub outcomes: Vec<u32>,
}

#[derive(Debug, Clone)]
pub struct NameEntry {
    pub text: String,
    /// Its hash, which sets a side's luck apart.
    pub key: u64,
    /// The stat block of that name, or `ABSENT`.
    pub stat_block: u32,
}

impl Program {
    /// How far a handle lies from the voyaging ship's, if it is that ship or one of its parts.
    pub fn in_voyager(&self, handle: f64) -> Option<u32> {
        let by = u32::try_from(handle.to_bits()).ok()?.checked_sub(self.voyage?.ship)?;
        (by == 0 || self.values.stat_blocks[0].has_part_at(by, self.memory.part_size)).then_some(by)
    }

    /// Which of a stat block's cells a part's field is, if that is the same for every such unit, all through every trial.
    pub fn settled_cell(&self, stat_block: usize, by: u32, field: u32) -> Option<usize> {
        let may_change = [part::UNIT, part::HP, part::READY_AT].contains(&field)
            || !(cell::END..cell::END + self.memory.part_size).contains(&field)
            || self.tables.stats.iter().any(|stat| stat.owner == Owner::Part && stat.at == field)
            || self.tables.effects.iter().any(|effect| effect.owner == Owner::Part && effect.flag == field)
            || self.values.stat_blocks[stat_block].unsettled.contains(&(by + field));
        (!may_change).then(|| (by + field - cell::END) as usize)
    }
}

impl Image {
    pub const TRIAL: u32 = 0;
    pub const UNCOUNTED: u32 = 1;
    pub const FIRST_SIDE: u32 = 2;

    #[inline]
    pub fn ledger(&self, index: u32) -> Addr {
        self.ledgers + index * self.ledger_size
    }
}
