//! Damage in its usual case, and repairs of the voyaging ship, in native code.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};

use super::branches::Condition;
use super::calls::Otherwise;
use super::cells::CELL;
use super::helpers;
use super::known::Checked;
use super::parts::PartEntry;
use super::translate::{TRUSTED, Translator, field_of};
use crate::optimise::graph::Inst;
use crate::program::Image;
use crate::program::decimal::ROUNDER;
use crate::program::layout::{ABSENT, Addr, cell, ledger, part, unit};
use crate::program::math::Math;
use crate::program::op::Op;
use crate::program::trace::Blame;
use crate::sim::blame::HarmEntry;
use crate::sim::usual_harm::MOST_USUAL_DAMAGE;

/// The unit whose part is hit.
#[derive(Clone, Copy)]
struct Victim {
    handle: Value,
    is_voyager: bool,
    is_hull: Value,
}

impl Translator<'_, '_> {
    /// As `Machine::usual_damage`.
    pub(super) fn damage(&mut self, inst: Inst) {
        let Op::Damage { to, part: at, amount, kind, magical, threshold } = inst.op else { return };
        let Blame { strong, weak } = inst.blame;
        // A weak cause gives way to a strong one among the callers.
        let cause = Some(if strong == ABSENT && self.is_main { weak } else { strong })
            .filter(|&cause| (cause as usize) < self.program.outline.causes.len());
        if cause.is_none() && self.known.get(cell::BLAME).checked != Some(Checked::Part) {
            return self.call_and_go_on(inst);
        }
        let part = self.handle(at, Checked::Part);
        self.usually(inst, Otherwise::Rare, |this, unusual| {
            let is_unusual = this.machine_field(field_of!(is_harm_unusual), I8);
            this.branch_if(is_unusual, unusual);
            let whole = this.whole(amount);
            let (amount, entry, victim) = (this.usual_amount(amount, unusual), this.entry(at), this.victim(at));
            let is_defended = this.is_defended(entry, kind, magical);
            this.branch_if(is_defended, unusual);
            if !victim.is_voyager {
                this.require_set(victim.handle, unit::PRESENT, unusual);
            }

            let (unharmed, done, known) = (this.new_block(), this.new_block(), this.known.clone());
            let result = this.code.append_block_param(done, F64);
            let threshold =
                if threshold == ABSENT { this.part_field(at, part::THRESHOLD) } else { this.get(threshold, F64) };
            if this.constant_in(threshold) != Some(0.0) {
                this.branch_on(Condition::Number(FloatCC::LessThan, amount, threshold), unharmed);
            }
            let (hp, zero) = (this.field(part, part::HP, F64), this.code.ins().f64const(0.0));
            let is_hull = this.literal_in(victim.is_hull);
            let taken = if is_hull == Some(1) {
                this.branch_on(Condition::Number(FloatCC::LessThanOrEqual, hp, amount), unusual);
                amount
            } else {
                this.least(amount, hp)
            };
            if is_hull != Some(1) || this.constant_in(threshold).is_none_or(|least| least <= 0.0) {
                this.branch_on(Condition::Number(FloatCC::UnorderedOrEqual, taken, zero), unharmed);
            }
            this.require_whole(hp, unusual);
            if is_hull.is_none() {
                let is_destroyed = this.truth(Condition::Number(FloatCC::LessThanOrEqual, hp, amount));
                this.only_if(is_destroyed, true, |this| this.branch_if(victim.is_hull, unusual));
            }
            let whole = whole.filter(|_| is_hull == Some(1));
            let is_component = match this.settled_spec(at) {
                Some(spec) => this.literal(this.program.values.parts[spec].component.into()),
                None => this.code.ins().load(I8, TRUSTED, entry, offset_of!(PartEntry, is_component) as i32),
            };
            this.only_if(is_component, false, |this| {
                let (ledger, cause) = this.dealer_and_cause(cause, unusual);
                this.count_damage(victim, ledger, cause, (taken, whole));
            });
            let left = this.code.ins().fsub(hp, taken);
            this.set_field(part, part::HP, left);
            this.code.ins().jump(done, &[taken.into()]);

            this.code.switch_to_block(unharmed);
            let zero = this.code.ins().f64const(0.0);
            this.code.ins().jump(done, &[zero.into()]);
            this.known = known;
            this.code.switch_to_block(done);
            this.put(to, result);
        });
    }

    fn usual_amount(&mut self, at: Addr, unusual: Block) -> Value {
        let amount = self.get(at, F64);
        let (size, limit) = match self.whole(at) {
            Some(whole) => (whole, MOST_USUAL_DAMAGE as u64),
            None => {
                self.require_whole(amount, unusual);
                (self.code.ins().bitcast(I64, MemFlagsData::new(), amount), MOST_USUAL_DAMAGE.to_bits())
            }
        };
        let is_outside = self.code.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, size, limit as i64);
        self.branch_if(is_outside, unusual);
        amount
    }

    fn require_whole(&mut self, number: Value, no: Block) {
        let whole = self.code.ins().trunc(number);
        self.branch_on(Condition::Number(FloatCC::OrderedNotEqual, whole, number), no);
    }

    fn victim(&mut self, at: Addr) -> Victim {
        let (part, handle) = (self.handle(at, Checked::Part), self.owner(at));
        let is_hull = match self.in_voyager(at) {
            Some(by) => self.literal((by == self.program.values.stat_blocks[0].hull).into()),
            None if self.known.get(at).is_hull => self.literal(1),
            None => {
                let hull = self.index_field(handle, unit::HULL);
                self.code.ins().icmp(IntCC::Equal, hull, part)
            }
        };
        Victim { handle, is_voyager: self.in_voyager(at).is_some(), is_hull }
    }

    fn is_defended(&mut self, entry: Value, kind: Addr, magical: Addr) -> Value {
        let defended = self.code.ins().load(I64, TRUSTED, entry, offset_of!(PartEntry, defended) as i32);
        if let (Some(kind), Some(magical)) = (self.constant(kind), self.constant(magical)) {
            let place = 2 * u64::from(kind.to_bits() as u32) + u64::from(magical != 0.0);
            return self.code.ins().band_imm_u(defended, 1 << place.min(63));
        }
        let (kind, magical, last) = (self.index(kind), self.get(magical, I64), self.literal(63));
        let is_magical = self.is_set(magical);
        let is_magical = self.truth(is_magical);
        let (twice, more) = (self.code.ins().iadd(kind, kind), self.code.ins().uextend(I64, is_magical));
        let place = self.code.ins().iadd(twice, more);
        let place = self.code.ins().umin(place, last);
        let shifted = self.code.ins().ushr(defended, place);
        self.code.ins().band_imm_u(shifted, 1)
    }

    /// How far a unit's ledger lies from the first.
    fn ledger(&mut self, unit: Value) -> Value {
        let (ledger, image) = (self.index_field(unit, unit::LEDGER), &self.program.memory);
        self.fail_unless_below(ledger, ((image.ledger_count - 1) * image.ledger_size + 1) as usize);
        ledger
    }

    /// The dealer's ledger, and the cause. The one given is for harm that no weapon does.
    fn dealer_and_cause(&mut self, cause: Option<u32>, unusual: Block) -> (Value, Value) {
        let weapon = self.get(cell::BLAME, I64);
        let Some(cause) = cause.filter(|_| self.known.get(cell::BLAME).checked != Some(Checked::Part)) else {
            if self.known.get(cell::BLAME).by.is_none() {
                let is_none = self.code.ins().icmp_imm_u(IntCC::Equal, weapon, 0);
                self.branch_if(is_none, unusual);
            }
            let (dealer, entry) = (self.owner(cell::BLAME), self.entry(cell::BLAME));
            let cause = self.code.ins().uload32(TRUSTED, entry, offset_of!(PartEntry, cause) as i32);
            return (self.ledger(dealer), cause);
        };
        self.branch_if(weapon, unusual);
        let ledger = if self.is_voyager {
            self.literal(0)
        } else {
            let ship = self.handle(cell::SHIP, Checked::Unit);
            self.ledger(ship)
        };
        (ledger, self.literal(cause.into()))
    }

    /// What is taken comes with the same as an integer, if that is at hand.
    fn count_damage(&mut self, victim: Victim, ours: Value, cause: Value, (taken, whole): (Value, Option<Value>)) {
        let (image, causes) = (&self.program.memory, self.program.outline.causes.len());
        let theirs = if victim.is_voyager { self.literal(0) } else { self.ledger(victim.handle) };
        let differs = |this: &mut Self, a: Value, b: Value| match (this.literal_in(a), this.literal_in(b)) {
            (Some(a), Some(b)) => this.literal((a != b).into()),
            _ => this.code.ins().icmp(IntCC::NotEqual, a, b),
        };
        let add_to_ledger = |this: &mut Self, ledger: Value, total: u32| {
            let base = this.base(ledger);
            this.add_at(base, (image.ledgers + total) as i32 * CELL, taken);
        };
        let is_dealt = differs(self, ours, theirs);
        self.only_if(is_dealt, false, |this| add_to_ledger(this, ours, ledger::DAMAGE_DEALT));
        let uncounted = self.literal((Image::UNCOUNTED * image.ledger_size).into());
        let is_counted = differs(self, theirs, uncounted);
        self.only_if(is_counted, false, |this| {
            add_to_ledger(this, theirs, ledger::DAMAGE_TAKEN);
            let whole = whole.unwrap_or_else(|| {
                let rounder = this.code.ins().f64const(ROUNDER);
                let raised = this.code.ins().fadd(taken, rounder);
                let bits = this.code.ins().bitcast(I64, MemFlagsData::new(), raised);
                this.low_half(bits)
            });
            let row = this.times(theirs, causes);
            let index = this.plus(row, cause);
            let loss = this.item::<u64>(field_of!(counts.whole_losses), index);
            this.add_at(loss, (ledger::DAMAGE_TAKEN as usize * causes * size_of::<u64>()) as i32, whole);
            this.only_if(victim.is_hull, false, |this| this.add_hull_harm(victim, cause, taken));
        });
        let yes = self.literal(1_f64.to_bits());
        self.set_field(victim.handle, unit::DAMAGED, yes);
    }

    /// As `HullHarm::add`.
    fn add_hull_harm(&mut self, victim: Victim, cause: Value, taken: Value) {
        let entries = field_of!(hull_harm.entries);
        let record = if victim.is_voyager {
            let first = self.literal(0);
            self.item::<HarmEntry>(entries, first)
        } else {
            let ordinal = self.index_field(victim.handle, unit::ORDINAL);
            let first = self.times(ordinal, self.program.outline.causes.len());
            self.checked_item::<HarmEntry>(entries, first)
        };
        let [amount, met, met_count] =
            [offset_of!(HarmEntry, amount), offset_of!(HarmEntry, met), offset_of!(HarmEntry, met_count)]
                .map(|it| it as i32);
        let bytes = self.times(cause, size_of::<HarmEntry>());
        let entry = self.code.ins().iadd(record, bytes);
        let (before, zero) = (self.code.ins().load(F64, TRUSTED, entry, amount), self.code.ins().f64const(0.0));
        let is_new = self.truth(Condition::Number(FloatCC::LessThan, before, zero));
        self.only_if(is_new, true, |this| {
            // A cause is new only once, so the count stays within the record.
            let count = this.code.ins().uload32(TRUSTED, record, met_count);
            let bytes = this.times(count, size_of::<HarmEntry>());
            let (free, one) = (this.code.ins().iadd(record, bytes), this.code.ins().iconst(I32, 1));
            this.code.ins().istore32(TRUSTED, cause, free, met);
            this.add_at(record, met_count, one);
        });
        let before = self.most(before, zero);
        let after = self.code.ins().fadd(before, taken);
        self.code.ins().store(TRUSTED, after, entry, amount);
    }

    /// As `Machine::heal`, for a part that lies so far from the voyaging ship.
    pub(super) fn heal_voyager(&mut self, to: Addr, at: Addr, by: u32, amount: Addr) {
        let (part, ship, block) = (self.handle(at, Checked::Part), self.owner(at), &self.program.values.stat_blocks[0]);
        let (hp, max_hp) = (self.part_field(at, part::HP), self.part_field(at, part::MAX_HP));
        let (amount, zero) = (self.get(amount, F64), self.code.ins().f64const(0.0));
        let amount = self.most(amount, zero);
        let sum = self.arithmetic(Math::Add, hp, amount);
        let healed = self.least(sum, max_hp);
        self.set_field(part, part::HP, healed);
        let is_whole_again = self.truth(Condition::Number(FloatCC::LessThanOrEqual, max_hp, sum));
        self.only_if(is_whole_again, false, |this| {
            let was_harmed = this.truth(Condition::Number(FloatCC::LessThan, hp, max_hp));
            this.only_if(was_harmed, false, |this| this.update_damaged(ship));
        });
        if !self.is_result_unused {
            let gain = self.arithmetic(Math::Subtract, healed, hp);
            self.put(to, gain);
        }
        if by == block.hull {
            let gain = self.code.ins().fsub(healed, hp);
            self.call(helpers::repair_voyager as *const (), &[gain], I64);
        }
    }

    /// As `Machine::update_damaged`, for the voyaging ship.
    fn update_damaged(&mut self, ship: Value) {
        let (block, mut damaged) = (&self.program.values.stat_blocks[0], self.code.ins().iconst(I8, 0));
        for by in (block.first_part..block.components_end).step_by(self.program.memory.part_size as usize) {
            let [hp, max_hp] = [part::HP, part::MAX_HP].map(|field| self.field(ship, by + field, F64));
            let is_harmed = self.code.ins().fcmp(FloatCC::LessThan, hp, max_hp);
            damaged = self.code.ins().bor(damaged, is_harmed);
        }
        let [yes, no] = [1_f64, 0.0].map(|truth| self.literal(truth.to_bits()));
        let damaged = self.code.ins().select(damaged, yes, no);
        self.set_field(ship, unit::DAMAGED, damaged);
    }
}
