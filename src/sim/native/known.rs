//! What is at hand, and what has been checked, at one place in native code.

use cranelift_codegen::ir::Value;

use crate::optimise::graph::register;
use crate::program::layout::{Addr, cell};

/// Those that are followed as registers are. They are always stored too.
pub const ENGINE_CELLS: [Addr; 2] = [cell::SHIP, cell::BLAME];

/// What a handle has been found to be. `nobody` and `nothing` pass as any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checked {
    Thing,
    Unit,
    Part,
}

/// What is known of a register, or of one of `ENGINE_CELLS`.
#[derive(Clone, Copy, Default)]
pub struct Held {
    pub at: Addr,
    pub value: Option<Value>,
    /// The same number as an integer, if it is sure to be a small one.
    pub whole: Option<Value>,
    pub checked: Option<Checked>,
    /// For a handle, an offset that its fields are known to reach.
    pub reach: u32,
    /// Whether it is a unit, and not `nobody`.
    pub is_somebody: bool,
    /// For a part, how far it lies from its unit.
    pub by: Option<u32>,
    /// For a part, the cell that holds its unit, and that unit's stat block.
    pub of: Option<Addr>,
    pub stat_block: Option<usize>,
    pub is_hull: bool,
}

#[derive(Clone, Default)]
pub struct Known {
    pub held: Vec<Held>,
    /// Between the units in two cells.
    distances: Vec<([Addr; 2], Value)>,
}

pub fn is_tracked(at: Addr) -> bool {
    ENGINE_CELLS.contains(&at) || register(at).is_some()
}

impl Known {
    pub fn get(&self, at: Addr) -> Held {
        self.held.iter().find(|held| held.at == at).copied().unwrap_or(Held { at, ..Held::default() })
    }

    /// For learning more of a cell that has not changed.
    pub fn set(&mut self, held: Held) {
        self.held.retain(|other| other.at != held.at);
        if is_tracked(held.at) {
            self.held.push(held);
        }
    }

    /// For a cell that changes.
    pub fn forget(&mut self, at: Addr) {
        self.held.retain(|held| held.at != at);
        self.held.iter_mut().for_each(|held| held.of = held.of.filter(|&of| of != at));
        self.distances.retain(|(cells, _)| !cells.contains(&at));
    }

    pub fn distance(&self, [a, b]: [Addr; 2]) -> Option<Value> {
        self.distances.iter().find(|(cells, _)| [[a, b], [b, a]].contains(cells)).map(|&(_, distance)| distance)
    }

    pub fn keep_distance(&mut self, cells: [Addr; 2], distance: Value) {
        if cells.into_iter().all(is_tracked) {
            self.distances.push((cells, distance));
        }
    }

    pub fn has_distances(&self) -> bool {
        !self.distances.is_empty()
    }

    pub fn forget_distances(&mut self) {
        self.distances.clear();
    }

    /// From here on, each is read again from its cell.
    pub fn forget_values(&mut self) {
        self.held.iter_mut().for_each(|held| (held.value, held.whole) = (None, None));
        self.forget_distances();
    }

    /// Where two paths join.
    pub fn keep_shared(&mut self, others: &Self) {
        for held in &mut self.held {
            let other = others.get(held.at);
            held.value = held.value.filter(|_| held.value == other.value);
            held.whole = held.whole.filter(|_| held.whole == other.whole);
            held.checked = held.checked.zip(other.checked).map(|(a, b)| if a == b { a } else { Checked::Thing });
            held.reach = held.reach.min(other.reach);
            held.is_hull &= other.is_hull;
            held.is_somebody &= other.is_somebody;
            held.by = held.by.filter(|_| held.by == other.by);
            held.of = held.of.filter(|_| held.of == other.of);
            held.stat_block = held.stat_block.filter(|_| held.stat_block == other.stat_block);
        }
        self.distances.retain(|distance| others.distances.contains(distance));
    }
}
