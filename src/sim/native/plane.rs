//! Distances, the nearest enemy and steering in native code.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::branches::Condition;
use super::helpers;
use super::known::{Checked, Held};
use super::lists::{LENGTH, START};
use super::translate::{TRUSTED, Translator, field_of};
use crate::program::decimal::ROUNDER;
use crate::program::layout::{Addr, cell, unit};
use crate::program::math::Math;
use crate::program::op::Op;
use crate::sim::nearest::{CLOSE_CALL, Foes, MOST_UNGROUPED, MOVERS_KEPT};

impl Translator<'_, '_> {
    /// Gives whether it knows the instruction.
    pub(super) fn of_the_plane(&mut self, op: Op) -> bool {
        match op {
            Op::NearestEnemy { to } => self.nearest_enemy(to),
            Op::Distance { to, a, b } => {
                let distance = self.distance_between([a, b]);
                self.check_finite(distance);
                self.put(to, distance);
            }
            Op::Bearing { to, a, b } => {
                let units = [a, b].map(|at| self.handle(at, Checked::Unit));
                let bearing = self.call(helpers::bearing as *const (), &units, F64);
                self.check_finite(bearing);
                self.put(to, bearing);
            }
            Op::Move { feet } => {
                let feet = self.get(feet, F64);
                let has_failed = self.call(helpers::advance as *const (), &[feet], I64);
                self.branch_if(has_failed, self.fail);
            }
            Op::Turn { degrees } if self.is_busy => self.turn(degrees),
            _ => return false,
        }
        true
    }

    /// As `Machine::turn`.
    fn turn(&mut self, degrees: Addr) {
        let (ship, degrees) = (self.handle(cell::SHIP, Checked::Unit), self.get(degrees, F64));
        let present = self.field(ship, unit::PRESENT, I64);
        let is_present = self.is_set(present);
        let is_present = self.truth(is_present);
        self.only_if(is_present, false, |this| {
            let before = this.field(ship, unit::HEADING, F64);
            let turned = this.arithmetic_of_fractions(Math::Add, before, degrees);
            let after = this.angle(turned);
            this.set_field(ship, unit::HEADING, after);
        });
    }

    /// As `Moves::note`.
    pub(super) fn note_move(&mut self, mover: Value) {
        let count = self.machine_field(field_of!(units.moves.count), I32);
        let (after, place) = (self.code.ins().iadd_imm_u(count, 1), self.code.ins().uextend(I64, count));
        self.set_machine_field(field_of!(units.moves.count), after);
        let place = self.code.ins().band_imm_u(place, MOVERS_KEPT as i64 - 1);
        let (machine, bytes) = (self.machine(), self.times(place, size_of::<u32>()));
        let address = self.code.ins().iadd(machine, bytes);
        self.code.ins().istore32(TRUSTED, mover, address, field_of!(units.moves.movers));
    }

    /// Between the units in two cells. It is worked out again only if somebody may have moved.
    pub(super) fn distance_between(&mut self, cells: [Addr; 2]) -> Value {
        self.known.distance(cells).unwrap_or_else(|| {
            let [a, b] = cells.map(|at| self.handle(at, Checked::Unit));
            let distance = self.distance(a, b);
            self.known.keep_distance(cells, distance);
            distance
        })
    }

    /// As `Machine::distance`.
    pub(super) fn distance(&mut self, a: Value, b: Value) -> Value {
        let from = self.place(a);
        let squared = self.distance_squared(from, b);
        let length = self.code.ins().sqrt(squared);
        let [million, rounder] = [1e6, ROUNDER].map(|number| self.code.ins().f64const(number));
        let scaled = self.code.ins().fmul(length, million);
        let raised = self.code.ins().fadd(scaled, rounder);
        let rounded = self.code.ins().fsub(raised, rounder);
        self.code.ins().fdiv(rounded, million)
    }

    fn place(&mut self, unit: Value) -> [Value; 2] {
        [unit::X, unit::Y].map(|field| self.field(unit, field, F64))
    }

    fn distance_squared(&mut self, from: [Value; 2], to: Value) -> Value {
        let [x, y] = [(from[0], unit::X), (from[1], unit::Y)].map(|(from, field)| {
            let to = self.field(to, field, F64);
            let offset = self.code.ins().fsub(from, to);
            self.code.ins().fmul(offset, offset)
        });
        self.code.ins().fadd(x, y)
    }

    /// As `Machine::nearest_enemy`.
    fn nearest_enemy(&mut self, to: Addr) {
        let (ship, stale, done) = (self.handle(cell::SHIP, Checked::Unit), self.new_block(), self.new_block());
        let nearest = self.code.append_block_param(done, I64);
        let (as_of, moves) =
            (self.field(ship, unit::NEAREST_AS_OF, I32), self.machine_field(field_of!(units.moves.count), I32));
        self.branch_on(Condition::Whole(IntCC::NotEqual, as_of, moves), stale);
        let known = self.index_field(ship, unit::NEAREST);
        self.check(known, Checked::Unit);
        self.require_set(known, unit::PRESENT, stale);
        self.code.ins().jump(done, &[known.into()]);

        self.code.switch_to_block(stale);
        let found = if self.is_busy {
            let unusual = self.cold_block();
            let found = self.search(ship, unusual);
            let moves = self.code.ins().uextend(I64, moves);
            self.set_field(ship, unit::NEAREST, found);
            self.set_field(ship, unit::NEAREST_AS_OF, moves);
            self.code.ins().jump(done, &[found.into()]);
            self.code.switch_to_block(unusual);
            self.call_helper_rarely(helpers::find_nearest_enemy, ship, ship)
        } else {
            self.call(helpers::find_nearest_enemy as *const (), &[ship, ship], I64)
        };
        self.code.ins().jump(done, &[found.into()]);
        self.code.switch_to_block(done);
        // What was found comes from the roster, which no script can write to.
        self.hold(nearest, Held { at: to, checked: Some(Checked::Unit), ..Held::default() });
    }

    /// As `Foes::search`, where there are a few, they are listed already, and one is clearly nearest.
    fn search(&mut self, ship: Value, unusual: Block) -> Value {
        if !self.known.get(cell::SHIP).is_somebody {
            let is_nobody = self.code.ins().icmp_imm_u(IntCC::Equal, ship, 0);
            self.branch_if(is_nobody, unusual);
        }
        let (lists, size) = (field_of!(units.roster.foes), size_of::<Foes>() as i32);
        let (key, handles) = (lists + offset_of!(Foes, key) as i32, lists + offset_of!(Foes, handles) as i32);
        let (side, second_key) = (self.index_field(ship, unit::SIDE), self.machine_field(key + size, I64));
        let (wanted, machine) = (self.code.ins().iadd_imm_u(side, 1), self.machine());
        let is_second = self.code.ins().icmp(IntCC::Equal, wanted, second_key);
        let further = self.code.ins().iadd_imm_u(machine, i64::from(size));
        let base = self.code.ins().select(is_second, further, machine);
        let [listed, start, length] =
            [key, handles + START, handles + LENGTH].map(|offset| self.code.ins().load(I64, TRUSTED, base, offset));
        self.branch_on(Condition::Whole(IntCC::NotEqual, wanted, listed), unusual);
        let last = self.code.ins().iadd_imm_s(length, -1);
        let is_outside = self.code.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, last, MOST_UNGROUPED as i64);
        self.branch_if(is_outside, unusual);

        let (from, again) = (self.place(ship), self.new_block());
        let [place, nearest, least, second] = [I64, I64, F64, F64].map(|ty| self.code.append_block_param(again, ty));
        let far = self.code.ins().f64const(f64::INFINITY);
        self.code.ins().jump(again, &[last, ship, far, far].map(Into::into));
        self.code.switch_to_block(again);
        let bytes = self.times(place, size_of::<u32>());
        let address = self.code.ins().iadd(start, bytes);
        let foe = self.code.ins().uload32(TRUSTED, address, 0);
        let squared = self.distance_squared(from, foe);
        let is_nearer = self.code.ins().fcmp(FloatCC::LessThan, squared, least);
        let (nearest, further) = (self.code.ins().select(is_nearer, foe, nearest), self.most(squared, least));
        let (least, second) = (self.least(least, squared), self.least(second, further));
        let (place, found) = (self.code.ins().iadd_imm_s(place, -1), self.new_block());
        let has_more = self.code.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, place, 0);
        self.code.ins().brif(has_more, again, &[place, nearest, least, second].map(Into::into), found, &[]);

        self.code.switch_to_block(found);
        let [share, margin] = [1.0 - CLOSE_CALL, CLOSE_CALL].map(|number| self.code.ins().f64const(number));
        let shrunk = self.code.ins().fmul(second, share);
        let clear = self.code.ins().fsub(shrunk, margin);
        self.branch_on(Condition::Number(FloatCC::LessThanOrEqual, clear, least), unusual);
        nearest
    }
}
