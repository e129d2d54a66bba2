//! What native code knows of parts: the fields that are settled, and tables of what a study may change.

use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::known::Checked;
use super::translate::{Translator, field_of};
use crate::dice::Sampler;
use crate::dice::sampler::{Bucket, CROWDED, Guide};
use crate::program::Program;
use crate::program::exposed::Exposed;
use crate::program::layout::{Addr, part, to_index};
use crate::program::tables::{Defence, PartSpec, WeaponDamage};
use crate::program::trace::UNKNOWN_CAUSE;

/// A program's `values`, laid out for native code. The addresses are into that program, which the machine borrows.
#[derive(Default)]
pub struct CloneTables {
    pub parts: Exposed<PartEntry>,
    /// The address of each dice term's guide.
    pub guides: Exposed<usize>,
}

pub struct PartEntry {
    /// Those of its damage dice, for a hit and for a critical hit.
    pub guides: [usize; 2],
    /// A bit for each of its `defences` that does anything. The last bit stands for all the rest too.
    pub defended: u64,
    pub flat: i32,
    /// It is one of the outline's.
    pub cause: u32,
    pub is_component: bool,
}

impl CloneTables {
    pub fn of(program: &Program) -> Self {
        static NO_DICE: Guide = [Bucket { total: 0, cut: u32::MAX }; _];
        static ALWAYS_SEARCHED: Guide = [CROWDED; _];
        let address = |guide: &Guide| guide.as_ptr().expose_provenance();
        let entry = |spec: &PartSpec| {
            let (guides, flat) = match &spec.damage {
                Some(WeaponDamage::Dice { samplers, flat }) => match i32::try_from(*flat) {
                    Ok(flat) => (samplers.each_ref().map(Sampler::guide), flat),
                    Err(_) => ([&ALWAYS_SEARCHED; 2], 0),
                },
                _ => ([&NO_DICE; 2], 0),
            };
            let defences = spec.defences.iter().enumerate().filter(|(_, it)| **it != Defence::default());
            let is_cause = (spec.cause as usize) < program.outline.causes.len();
            PartEntry {
                guides: guides.map(address),
                defended: defences.fold(0, |bits, (at, _)| bits | 1 << at.min(63)),
                flat,
                cause: if is_cause { spec.cause } else { UNKNOWN_CAUSE },
                is_component: spec.component,
            }
        };
        Self {
            parts: Vec::from_iter(program.values.parts.iter().map(entry)).into(),
            guides: Vec::from_iter(program.values.dice.iter().map(|term| address(term.sampler.guide()))).into(),
        }
    }
}

impl Translator<'_, '_> {
    /// A field of the part in a cell, if it is known now.
    pub(super) fn settled(&mut self, at: Addr, field: u32) -> Option<f64> {
        let (held, all) = (self.known.get(at), &self.program.values.stat_blocks);
        let (blocks, by) = match (self.in_voyager(at), held.stat_block) {
            (Some(by @ 1..), _) => (0..1, by),
            (_, Some(block)) => (block..block + 1, held.by?),
            _ => (0..all.len(), held.by?),
        };
        let cells = blocks.map(|block| {
            let index = self.program.settled_cell(block, by, field)?;
            Some(((block, index), *all[block].cells.get(index)?))
        });
        let (places, values): (Vec<_>, Vec<f64>) = cells.collect::<Option<_>>()?;
        let value = *values.first().filter(|first| values.iter().all(|it| it.to_bits() == first.to_bits()))?;
        self.inputs.folded.extend(places);
        Some(value)
    }

    /// One that holds a number.
    pub(super) fn part_field(&mut self, at: Addr, field: u32) -> Value {
        if let Some(number) = self.settled(at, field) {
            return self.code.ins().f64const(number);
        }
        let part = self.handle(at, Checked::Part);
        self.field(part, field, F64)
    }

    /// Its index in `Values::parts`, if that is known now.
    pub(super) fn settled_spec(&mut self, at: Addr) -> Option<usize> {
        self.settled(at, part::SPEC)
            .map(|spec| to_index(spec) as usize)
            .filter(|&spec| spec < self.program.values.parts.len())
    }

    /// Where the `PartEntry` of the part in a cell lies.
    pub(super) fn entry(&mut self, at: Addr) -> Value {
        let (entries, count) = (field_of!(clone_tables.parts), self.program.values.parts.len());
        if let Some(spec) = self.settled_spec(at) {
            let spec = self.literal(spec as u64);
            return self.item::<PartEntry>(entries, spec);
        }
        let part = self.handle(at, Checked::Part);
        let spec = self.index_field(part, part::SPEC);
        self.fail_unless_below(spec, count);
        self.item::<PartEntry>(entries, spec)
    }

    /// The unit of the part in a cell.
    pub(super) fn owner(&mut self, at: Addr) -> Value {
        let (part, held) = (self.handle(at, Checked::Part), self.known.get(at));
        if let (Some(_), Some(voyage)) = (self.in_voyager(at), self.program.voyage) {
            return self.literal(voyage.ship.into());
        }
        match (held.of, held.by) {
            (Some(unit), _) => self.handle(unit, Checked::Unit),
            (_, Some(by)) => self.code.ins().iadd_imm_s(part, -i64::from(by)),
            _ => {
                let owner = self.index_field(part, part::UNIT);
                self.check(owner, Checked::Unit);
                owner
            }
        }
    }
}
