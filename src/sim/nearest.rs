//! Finding a unit's nearest enemy.

use std::hint::select_unpredictable;

use super::Machine;
use super::memory::Memory;
use crate::program::exposed::Exposed;
use crate::program::layout::{from_index, unit};
use crate::program::math::{max, min, snap};
use crate::program::op::UnitList;

/// Squared distances that differ by more than this, and by more than this share, do not round alike.
pub const CLOSE_CALL: f64 = 1e-5;
/// More foes than this are split into groups, so that a search can pass over those that lie far off.
pub const MOST_UNGROUPED: usize = 24;
const GROUP: usize = 8;
/// A power of two.
pub const MOVERS_KEPT: usize = 32;

/// It counts whatever may change somebody's nearest enemy, other than leaving.
#[derive(Default)]
pub struct Moves {
    pub count: u32,
    /// Who made each of the last few, by the count before it; or 0 if any unit may have moved.
    pub movers: [u32; MOVERS_KEPT],
}

impl Moves {
    #[inline(always)]
    pub fn note(&mut self, mover: u32) {
        self.movers[self.count as usize % MOVERS_KEPT] = mover;
        self.count = self.count.wrapping_add(1);
    }

    #[inline(always)]
    pub fn note_any(&mut self) {
        self.note(0);
    }
}

/// The units that are present, apart from those of one side.
#[derive(Default)]
pub struct Foes {
    /// One more than that side's name, or 0 if the list is out of date.
    pub key: u64,
    /// In the order of the roster.
    pub handles: Exposed<u32>,
    /// Whether they are many, and ascend, so that a mover can be found among them by halving.
    is_grouped: bool,
    /// The box round each group, as of so many moves. It is empty until it is first needed.
    boxes: Vec<[Place; 2]>,
    as_of: u32,
    /// The least squared distance to each box, from the last search.
    gaps: Vec<f64>,
}

type Place = [f64; 2];

#[inline(always)]
fn place_of(memory: &Memory, handle: u32) -> Place {
    [memory.field(handle, unit::X), memory.field(handle, unit::Y)]
}

/// The nearest unit so far, and the two least squared distances.
struct Search {
    from: Place,
    nearest: u32,
    least: f64,
    second: f64,
}

impl Search {
    /// Which one is nearest is too hard to predict, so this has no branch on it.
    #[inline(always)]
    fn consider(&mut self, handles: &[u32], memory: &Memory) {
        for &handle in handles {
            let squared = distance_squared(self.from, place_of(memory, handle));
            self.nearest = select_unpredictable(squared < self.least, handle, self.nearest);
            (self.least, self.second) = (min(squared, self.least), min(self.second, max(squared, self.least)));
        }
    }
}

impl Foes {
    #[inline(always)]
    pub fn are_of(&self, side: u32) -> bool {
        self.key == u64::from(side) + 1
    }

    pub fn are_forgotten(&self) -> bool {
        self.key == 0
    }

    #[inline(always)]
    pub fn forget(&mut self) {
        self.key = 0;
    }

    #[inline(always)]
    pub fn list(&mut self, side: u32, foes: impl Iterator<Item = u32>) {
        self.handles.clear();
        self.handles.edit(|handles| handles.extend(foes));
        self.key = u64::from(side) + 1;
        self.is_grouped = self.handles.len() > MOST_UNGROUPED && self.handles.is_sorted();
        self.boxes.clear();
    }

    pub fn remove(&mut self, handle: u32) {
        self.handles.edit(|handles| handles.retain(|&other| other != handle));
        self.is_grouped &= self.handles.len() > MOST_UNGROUPED;
        self.boxes.clear();
    }

    #[inline(always)]
    fn search(&mut self, from: Place, memory: &Memory, moves: &Moves) -> Search {
        let mut search = Search { from, nearest: 0, least: f64::INFINITY, second: f64::INFINITY };
        if self.is_grouped {
            return self.search_by_groups(search, memory, moves);
        }
        search.consider(&self.handles, memory);
        search
    }

    #[inline(never)]
    fn search_by_groups(&mut self, mut search: Search, memory: &Memory, moves: &Moves) -> Search {
        self.fit_boxes(memory, moves);
        let from = search.from;
        let least_gap = |[low, high]: &[Place; 2]| {
            distance_squared(from, [0, 1].map(|axis| min(max(from[axis], low[axis]), high[axis])))
        };
        self.gaps.clear();
        self.gaps.extend(self.boxes.iter().map(least_gap));
        let gaps = self.gaps.iter().copied().enumerate();
        let (first, _) =
            gaps.clone().fold((0, f64::INFINITY), |best, next| select_unpredictable(next.1 < best.1, next, best));
        search.consider(self.group(first), memory);
        for (at, gap) in gaps {
            if is_close_call(search.least, gap) && at != first {
                search.consider(self.group(at), memory);
            }
        }
        search
    }

    /// Those that the last search may have found about as near as this squared distance.
    fn contenders(&self, least: f64) -> impl Iterator<Item = u32> {
        let groups = self.handles.chunks(if self.is_grouped { GROUP } else { usize::MAX }).enumerate();
        let near = groups.filter(move |&(at, _)| !self.is_grouped || is_close_call(least, self.gaps[at]));
        near.flat_map(|(_, group)| group.iter().copied())
    }

    fn group(&self, at: usize) -> &[u32] {
        &self.handles[at * GROUP..self.handles.len().min((at + 1) * GROUP)]
    }

    fn fit_boxes(&mut self, memory: &Memory, moves: &Moves) {
        let unseen = moves.count.wrapping_sub(self.as_of);
        let movers = (0..unseen).map(|later| moves.movers[self.as_of.wrapping_add(later) as usize % MOVERS_KEPT]);
        let fitted = |group: &[u32]| {
            let nowhere = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
            group.iter().map(|&handle| place_of(memory, handle)).fold(nowhere, |[low, high], [x, y]| {
                [[min(low[0], x), min(low[1], y)], [max(high[0], x), max(high[1], y)]]
            })
        };
        if self.boxes.is_empty() || unseen as usize > MOVERS_KEPT || movers.clone().any(|mover| mover == 0) {
            self.boxes.clear();
            self.boxes.extend(self.handles.chunks(GROUP).map(fitted));
        } else {
            for at in movers.filter_map(|mover| self.handles.binary_search(&mover).ok()) {
                self.boxes[at / GROUP] = fitted(self.group(at / GROUP));
            }
        }
        self.as_of = moves.count;
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn nearest_enemy(&mut self) -> u32 {
        let ship = self.ship();
        let (known, moves) =
            (self.memory.index_field(ship, unit::NEAREST), self.memory.index_field(ship, unit::NEAREST_AS_OF));
        if moves == self.units.moves.count && self.memory.is_field_set(known, unit::PRESENT) {
            known
        } else {
            self.find_nearest_enemy(ship)
        }
    }

    #[inline(always)]
    pub(super) fn find_nearest_enemy(&mut self, ship: u32) -> u32 {
        let (from, side) = (place_of(&self.memory, ship), self.memory.index_field(ship, unit::SIDE));
        let foes = self.units.roster.foes_of(side);
        let Search { mut nearest, least, second, .. } = foes.search(from, &self.memory, &self.units.moves);
        if nearest != 0 && is_close_call(least, second) {
            nearest = if self.battle.side_count() > 2 {
                let first = self.unit_after(0, UnitList::Enemies);
                let enemies = std::iter::successors(first, |&(_, cursor)| self.unit_after(cursor, UnitList::Enemies));
                first_nearest(from, enemies.map(|(other, _)| other), &self.memory)
            } else {
                first_nearest(from, foes.contenders(least).filter(|&other| other != ship), &self.memory)
            };
        }
        if ship != 0 {
            self.memory.set_field(ship, unit::NEAREST, from_index(nearest));
            self.memory.set_field(ship, unit::NEAREST_AS_OF, from_index(self.units.moves.count));
        }
        nearest
    }
}

/// Of those whose distances round alike, the first.
#[inline(never)]
fn first_nearest(from: Place, enemies: impl Iterator<Item = u32>, memory: &Memory) -> u32 {
    let nearer = |(nearest, least): (u32, f64), other| {
        let squared = distance_squared(from, place_of(memory, other));
        let is_nearer =
            squared < least && !(is_close_call(squared, least) && snap(squared.sqrt()) >= snap(least.sqrt()));
        if is_nearer { (other, squared) } else { (nearest, least) }
    };
    enemies.fold((0, f64::INFINITY), nearer).0
}

#[inline(always)]
fn distance_squared(from: Place, to: Place) -> f64 {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    x * x + y * y
}

/// Whether two distances may round alike, from their squares.
#[inline(always)]
fn is_close_call(less: f64, more: f64) -> bool {
    less >= more * (1.0 - CLOSE_CALL) - CLOSE_CALL
}
