//! The rows of tables in native code.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Switch;

use super::translate::{TRUSTED, Translator, field_of};
use crate::optimise::graph::{Detail, Edge, Inst};
use crate::program::layout::Addr;
use crate::program::tables::Row;
use crate::sim::counts::Counter;

impl Translator<'_, '_> {
    /// Goes to the row of a whole number in the table's span, and otherwise to `other`.
    pub(super) fn row(&mut self, rolled: Addr, index: u32, inst: &Inst, edges: &[Edge], other: Block) {
        let Detail::Table(table) = &inst.detail else { unreachable!("a row has its table") };
        let counters = self.listing.counter_count(self.program);
        if table.dense.is_empty() || table.dense.iter().any(|row| row.event as usize >= counters) {
            self.code.ins().jump(other, &[]);
            return;
        }
        let mut whole = self.as_whole(rolled, other);
        // A row such as `20+` also takes the numbers past the span.
        if table.dense[0].low <= i64::MIN as f64 {
            let first = self.literal(table.first as u64);
            whole = self.code.ins().smax(whole, first);
        }
        if table.dense[table.dense.len() - 1].high >= i64::MAX as f64 {
            let last = self.literal((table.first + table.dense.len() as i64 - 1) as u64);
            whole = self.code.ins().smin(whole, last);
        }
        let place = self.code.ins().iadd_imm_s(whole, -table.first);
        if let [only] = edges {
            self.read_row(place, &self.listing.tables.tables[index as usize].dense, table.to, other);
            return self.jump_to(only.to);
        }
        let rows: Vec<_> = table.rows.iter().map(|row| (row, self.new_block())).collect();
        let mut switch = Switch::new();
        for (place, dense) in (0..).zip(&table.dense) {
            switch.set_entry(place, rows[rows.partition_point(|(row, _)| row.low < dense.low)].1);
        }
        switch.emit(self.code, place, other);
        for (row, block) in rows {
            self.code.switch_to_block(block);
            if (row.event as usize) < counters {
                self.count(row.event);
            }
            let value = self.literal(row.value.to_bits());
            self.put(table.to, value);
            self.jump_to(edges[row.go as usize].to);
        }
    }

    /// Rows that are only numbers are read from the table, which avoids an unpredictable jump.
    fn read_row(&mut self, place: Value, rows: &[Row], to: Addr, other: Block) {
        let is_outside = self.code.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, place, rows.len() as i64);
        self.branch_if(is_outside, other);
        let (rows, bytes) =
            (self.literal(rows.as_ptr() as u64), self.code.ins().imul_imm_s(place, size_of::<Row>() as i64));
        let row = self.code.ins().iadd(rows, bytes);
        let value = self.code.ins().load(F64, TRUSTED, row, offset_of!(Row, value) as i32);
        self.put(to, value);
        let event = self.code.ins().uload32(TRUSTED, row, offset_of!(Row, event) as i32);
        let bytes = self.code.ins().imul_imm_s(event, size_of::<Counter>() as i64);
        let counters = self.machine_field(field_of!(addresses.counters), I64);
        let counter = self.code.ins().iadd(counters, bytes);
        self.count_at(counter, 0);
    }
}
