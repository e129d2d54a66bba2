//! Parts and officers in native code.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::branches::Condition;
use super::known::{Checked, Held, is_tracked};
use super::translate::{TRUSTED, Translator, field_of};
use crate::optimise::graph::{Detail, Inst};
use crate::program::layout::{AUTOMATIC_FAILURE, Addr, cell, unit};
use crate::program::op::Op;
use crate::sim::lookups::Question;

impl Translator<'_, '_> {
    pub(super) fn part_at(&mut self, to: Addr, unit: Addr, by: u32, inst: &Inst) {
        let owner = self.somebody(unit);
        self.handle_with(unit, by);
        let part = self.code.ins().iadd_imm_u(owner, i64::from(by));
        if !self.is_always_a_part(by) {
            let extent = self.extent(part);
            self.fail_if(IntCC::NotEqual, extent, self.part_extent().into());
        }
        let stat_block = if let Detail::StatBlock(block) = inst.detail { Some(block) } else { None };
        let (checked, of) = (Some(Checked::Part), is_tracked(unit).then_some(unit));
        self.hold(part, Held { at: to, checked, by: Some(by), of, stat_block, ..Held::default() });
    }

    /// That of a unit which is not `nobody`.
    pub(super) fn hull(&mut self, to: Addr, unit: Addr) {
        let (owner, blocks) = (self.somebody(unit), &self.program.values.stat_blocks);
        let by = blocks.first().map(|block| block.hull).filter(|&by| {
            blocks.iter().all(|block| block.hull == by && by < cell::END + block.cells.len() as u32)
                && self.is_always_a_part(by)
        });
        let hull = match by {
            Some(by) => self.code.ins().iadd_imm_u(owner, i64::from(by)),
            None => self.field(owner, unit::HULL, I64),
        };
        let checked = by.map(|_| Checked::Part);
        self.hold(hull, Held { at: to, checked, by, of: Some(unit), is_hull: true, ..Held::default() });
    }

    /// Whether a part lies at this offset in every stat block that reaches so far.
    fn is_always_a_part(&self, by: u32) -> bool {
        self.program.values.stat_blocks.iter().all(|block| {
            let end = cell::END + block.cells.len() as u32;
            by >= end || block.has_part_at(by, self.program.memory.part_size) && by + self.part_extent() <= end
        })
    }

    /// A field that holds a name, a handle or a count.
    pub(super) fn index_field(&mut self, handle: Value, field: u32) -> Value {
        let (base, offset) = self.address(handle, field);
        self.code.ins().uload32(TRUSTED, base, offset)
    }

    /// A cell that holds one.
    pub(super) fn index(&mut self, at: Addr) -> Value {
        let bits = self.get(at, I64);
        self.low_half(bits)
    }

    pub(super) fn low_half(&mut self, bits: Value) -> Value {
        let low = self.code.ins().ireduce(I32, bits);
        self.code.ins().uextend(I64, low)
    }

    pub(super) fn require_set(&mut self, handle: Value, field: u32, no: Block) {
        let bits = self.field(handle, field, I64);
        let is_set = self.is_set(bits);
        self.branch_on(is_set.reversed(), no);
    }

    /// The two numbers of the answer for a unit's stat block. Both are 0 for `nobody`.
    fn answer(&mut self, owner: Value, is_somebody: bool, question: Question) -> [Value; 2] {
        let with_nobody = || [[0, 0]].into_iter().chain(question.answers(self.program)).collect();
        let answers = self.inputs.answers.entry(question).or_insert_with(with_nobody);
        let (start, count, first) = (answers.as_ptr(), answers.len(), answers.get(1).copied().unwrap_or_default());
        if answers[1..].iter().all(|&answer| answer == first) {
            let zero = self.literal(0);
            return first.map(|number| {
                let number = self.literal(number.into());
                if is_somebody { number } else { self.code.ins().select(owner, number, zero) }
            });
        }
        let stat_block = self.index_field(owner, unit::STAT_BLOCK);
        let is_somebody = self.code.ins().icmp_imm_u(IntCC::NotEqual, owner, 0);
        let is_somebody = self.code.ins().uextend(I64, is_somebody);
        let index = self.code.ins().iadd(stat_block, is_somebody);
        self.fail_if(IntCC::UnsignedGreaterThanOrEqual, index, count as i64);
        let (start, bytes) = (self.literal(start as u64), self.code.ins().ishl_imm_u(index, 3));
        let address = self.code.ins().iadd(start, bytes);
        [0, 4].map(|offset| self.code.ins().uload32(TRUSTED, address, offset))
    }

    pub(super) fn look_up(&mut self, op: Op, question: Question) {
        let (Op::PartNamed { unit, .. } | Op::Bonus { unit, .. } | Op::Parts { unit, .. }) = op else { return };
        let owner = self.handle(unit, Checked::Unit);
        let mut answers = question.answers(self.program);
        if let (Op::Bonus { to, .. }, Some(answer @ [by, _])) = (op, answers.next())
            && by != 0
            && answers.all(|other| other == answer)
            && self.known.get(unit).is_somebody
            && !self.vacates
        {
            self.handle_with(unit, by);
            let bonus = self.field(owner, by, self.type_for(to));
            return self.put(to, bonus);
        }
        let [first, second] = self.answer(owner, self.known.get(unit).is_somebody, question);
        let place = self.code.ins().iadd(owner, first);
        match op {
            Op::PartNamed { to, .. } => {
                let part = self.code.ins().select(first, place, first);
                self.put(to, part);
            }
            Op::Parts { item, end, .. } => {
                let last = self.code.ins().iadd(owner, second);
                self.put(item, place);
                self.put(end, last);
            }
            Op::Bonus { to, .. } => {
                let count = self.machine_field(field_of!(addresses.cell_count), I64);
                self.branch_on(Condition::Whole(IntCC::UnsignedGreaterThanOrEqual, place, count), self.fail);
                let (bonus, failure) = (self.field(place, 0, I64), self.literal(AUTOMATIC_FAILURE.to_bits()));
                let mut bonus = self.code.ins().select(first, bonus, failure);
                if self.vacates {
                    let off_duty = self.field(owner, unit::OFF_DUTY, I64);
                    let shifted = self.code.ins().ushr(off_duty, second);
                    let is_off_duty = self.code.ins().band_imm_u(shifted, 1);
                    bonus = self.code.ins().select(is_off_duty, failure, bonus);
                }
                self.put(to, bonus);
            }
            _ => {}
        }
    }
}
