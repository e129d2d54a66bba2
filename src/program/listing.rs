//! The instructions that a machine runs: a program's own, or the optimiser's version of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::layout::Addr;
use super::op::{Op, Pc};
use super::trace::Spot;
use super::{Program, Tables};

/// All but the first five fields are empty for a program's own instructions.
#[derive(Default)]
pub struct Listing {
    pub code: Arc<[Op]>,
    pub spots: Arc<[Spot]>,
    pub tables: Arc<Tables>,
    pub main: Pc,
    pub measure: Option<Pc>,
    /// The cells that follow the program's image: a constant, or `None` for a register.
    pub cells: Vec<Option<f64>>,
    /// For each counter, the steps that it spends for calls and loops that were written out.
    pub steps: Vec<u32>,
    /// For each instruction, the counter for what has happened but is not yet counted, or `ABSENT`.
    pub owed: Vec<u32>,
    /// The deepest calls that were written out in `main` and `measure`.
    pub inlined_depth: u32,
    /// How often each instruction is expected to run.
    pub profile: Profile,
    /// The cells of stat blocks whose values are written into the code: an index into each of the two lists.
    pub folded: Vec<(usize, usize)>,
    /// For a `PartAt`, the stat block that its unit is known to have.
    pub stat_blocks: BTreeMap<Pc, usize>,
    /// The streams that are seeded as a unit is made: for a trial's first unit, and for the others.
    pub seeded: [Vec<u32>; 2],
}

/// How often things happen in a whole run, judged from a sample of its trials.
#[derive(Default, Clone)]
pub struct Profile {
    /// For each instruction, how often it runs, and how often it then jumps. For arithmetic, the second is how often
    /// its result is not whole.
    pub runs: Vec<f64>,
    pub jumps: Vec<f64>,
    /// How often each `Parts` meets each stat block.
    pub stat_blocks: BTreeMap<(Pc, u32), f64>,
    /// For a trial's first unit, and for the others.
    pub draws: [StreamUse; 2],
}

/// How many units there are, and how many of them draw from each stream.
#[derive(Default, Clone)]
pub struct StreamUse {
    pub units: f64,
    pub streams: BTreeMap<u32, f64>,
}

impl Profile {
    pub fn new(instructions: usize) -> Self {
        Self { runs: vec![0.0; instructions], jumps: vec![0.0; instructions], ..Self::default() }
    }
}

impl Listing {
    /// A trial never owes more steps than this. One that comes so near its limit is left to the program's own code.
    pub const MOST_STEPS_OWED: u32 = 10_000;

    pub fn of(program: &Program) -> Self {
        Self {
            code: program.code.clone(),
            spots: program.spots.clone(),
            tables: program.tables.clone(),
            main: program.main,
            measure: program.measure,
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_optimised(&self) -> bool {
        !self.owed.is_empty()
    }

    /// How many cells there are before any unit is spawned.
    pub fn cell_count(&self, program: &Program) -> usize {
        program.memory.cells.len() + self.cells.len()
    }

    pub fn counter_count(&self, program: &Program) -> usize {
        program.outline.events.len() + self.tables.groups.len()
    }

    /// The value of a cell that has the same one in every trial of every clone.
    #[inline]
    pub fn constant(&self, program: &Program, at: Addr) -> Option<f64> {
        let (image, at) = (&program.memory, at as usize);
        match at.checked_sub(image.cells.len()) {
            Some(added) => *self.cells.get(added)?,
            None => (*image.is_constant.get(at)?).then(|| image.cells[at]),
        }
    }
}
