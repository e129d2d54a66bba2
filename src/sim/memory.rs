//! A trial's cells, and the check of every handle that an instruction is given.

use super::stop::{Flow, Stop};
use crate::program::Program;
use crate::program::layout::{Addr, cell, from_index, part, to_index};
use crate::program::listing::Listing;
use crate::program::tables::StatBlock;

/// Scenarios come from strangers, so nothing here trusts the compiler: every read and write is bounds-checked, and a
/// handle must be that of a unit or part that exists.
pub struct Memory {
    pub cells: Vec<f64>,
    /// One for each cell. Where that place is a handle, the offset just past its last field; otherwise 0.
    /// A unit's takes in its parts, so it is larger than any part's.
    pub extents: Vec<u32>,
    pub part_size: u32,
    /// How many cells lie before the spawned units.
    pub fixed_cells: usize,
}

impl Memory {
    pub fn new(program: &Program, listing: &Listing) -> Self {
        let (image, fixed_cells) = (&program.memory, listing.cell_count(program));
        let cells = image.cells.iter().copied().chain(listing.cells.iter().map(|cell| cell.unwrap_or(0.0))).collect();
        let mut memory = Self { cells, extents: vec![0; fixed_cells], part_size: image.part_size, fixed_cells };
        // Handle 0 has the block of zeros, which ends where the ledgers start.
        memory.extents[..image.ledgers as usize][0] = image.ledgers;
        if let Some(voyage) = program.voyage {
            memory.mark_handles(voyage.ship, &program.values.stat_blocks[0]);
        }
        memory
    }

    /// Appends a copy of a stat block, and gives its handle.
    #[inline]
    pub fn add_unit(&mut self, block: &StatBlock) -> u32 {
        let handle = self.cells.len() as u32 - cell::END;
        self.cells.extend_from_slice(&block.cells);
        self.extents.resize(self.cells.len(), 0);
        self.mark_handles(handle, block);
        let (cells, mut part) = (&mut self.cells[handle as usize..], block.first_part);
        while part < block.parts_end {
            cells[(part + part::UNIT) as usize] = from_index(handle);
            part += self.part_size;
        }
        handle
    }

    /// Frees the spawned units.
    pub fn remove_units(&mut self) {
        let length = self.fixed_cells;
        if self.cells.len() == length {
            return;
        }
        self.cells.truncate(length);
        self.extents.truncate(length);
        // A handle lies a little before its first field, so the first such unit's is among the cells that stay.
        self.extents[length - cell::END as usize..].fill(0);
    }

    /// Native code and the quick interpreter rely on this: no extent reaches past the last cell.
    #[inline(always)]
    fn mark_handles(&mut self, unit: u32, block: &StatBlock) {
        let (extent, part_extent) = (cell::END + block.cells.len() as u32, self.part_extent());
        let extents = &mut self.extents[unit as usize..][..extent as usize];
        extents[0] = extent;
        let (starts, mut part) = (&mut extents[..=(extent - part_extent.min(extent)) as usize], block.first_part);
        while part < block.parts_end {
            starts[part as usize] = part_extent;
            part += self.part_size;
        }
    }

    #[inline(always)]
    fn part_extent(&self) -> u32 {
        cell::END + self.part_size
    }

    #[inline(always)]
    fn checked(&self, bits: u64, is_valid: impl FnOnce(u32) -> bool) -> Flow<u32> {
        match usize::try_from(bits).ok().and_then(|at| self.extents.get(at)) {
            Some(&extent) if is_valid(extent) => Ok(bits as u32),
            _ => Err(Stop::BadHandle),
        }
    }

    /// The unit in a cell, or `nobody`.
    #[inline(always)]
    pub fn unit(&self, at: Addr) -> Flow<u32> {
        let bits = self.get(at).to_bits();
        self.checked(bits, |extent| extent > self.part_extent() || bits == 0)
    }

    /// The part in a cell, or `nothing`.
    #[inline(always)]
    pub fn part(&self, at: Addr) -> Flow<u32> {
        let bits = self.get(at).to_bits();
        self.checked(bits, |extent| extent == self.part_extent() || bits == 0)
    }

    #[inline(always)]
    pub fn is_part(&self, bits: u64) -> bool {
        bits == 0 || usize::try_from(bits).is_ok_and(|at| self.extents.get(at) == Some(&self.part_extent()))
    }

    /// The handle in a cell, which must be that of something with such a field.
    #[inline(always)]
    pub fn handle_with(&self, at: Addr, field: u32) -> Flow<u32> {
        self.checked(self.get(at).to_bits(), |extent| field < extent)
    }

    /// The part that lies `by` cells after the unit in a cell.
    #[inline(always)]
    pub fn part_at(&self, at: Addr, by: u32) -> Flow<u32> {
        let unit = self.handle_with(at, by)?;
        self.checked(u64::from(unit + by), |extent| extent == self.part_extent() && unit != 0)
    }

    #[inline(always)]
    pub fn get(&self, at: Addr) -> f64 {
        self.cells[at as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, at: Addr, value: f64) {
        self.cells[at as usize] = value;
    }

    /// One of the engine's own fields. Every thing has the first few, so one check of bounds serves for all of those.
    #[inline(always)]
    pub fn field(&self, thing: u32, field: u32) -> f64 {
        let start = thing as usize;
        if field < part::END {
            self.cells[start..start + part::END as usize][field as usize]
        } else {
            self.get(thing + field)
        }
    }

    #[inline(always)]
    pub fn set_field(&mut self, thing: u32, field: u32, value: f64) {
        let start = thing as usize;
        match field < part::END {
            true => self.cells[start..start + part::END as usize][field as usize] = value,
            false => self.set(thing + field, value),
        }
    }

    #[inline(always)]
    pub fn index_field(&self, thing: u32, field: u32) -> u32 {
        to_index(self.field(thing, field))
    }

    #[inline(always)]
    pub fn is_field_set(&self, thing: u32, field: u32) -> bool {
        self.field(thing, field).to_bits() << 1 != 0
    }

    #[inline(always)]
    pub fn add(&mut self, at: Addr, amount: f64) {
        self.set(at, self.get(at) + amount);
    }

    #[inline(always)]
    pub fn is_set(&self, at: Addr) -> bool {
        // Without its sign, only zero has no bit set.
        self.get(at).to_bits() << 1 != 0
    }

    #[inline(always)]
    pub fn put(&mut self, at: Addr, value: impl IntoCell) {
        self.set(at, value.into_cell());
    }

    /// A name or a handle.
    #[inline(always)]
    pub fn index(&self, at: Addr) -> u32 {
        to_index(self.get(at))
    }

    #[inline(always)]
    pub fn set_index(&mut self, at: Addr, index: u32) {
        self.set(at, from_index(index));
    }
}

/// What a cell can hold: a number, a truth, or a name or handle.
pub trait IntoCell {
    fn into_cell(self) -> f64;
}

impl IntoCell for f64 {
    #[inline(always)]
    fn into_cell(self) -> f64 {
        self
    }
}

impl IntoCell for bool {
    #[inline(always)]
    fn into_cell(self) -> f64 {
        f64::from(self)
    }
}

impl IntoCell for u32 {
    #[inline(always)]
    fn into_cell(self) -> f64 {
        from_index(self)
    }
}
