//! Draws and dice in native code.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::arithmetic::SMALL_BITS;
use super::branches::Condition;
use super::helpers;
use super::known::{Checked, Held};
use super::translate::{TRUSTED, Translator, field_of};
use crate::dice::sampler::{BUCKET_SHIFT, Bucket};
use crate::dice::stream::PART_WEIGHT;
use crate::dice::{Dice, Stream};
use crate::program::layout::{Addr, cell, unit};
use crate::program::math::Math;
use crate::program::op::Op;
use crate::sim::luck::Slot;

/// The constants of xoroshiro128++: the turns of its result, and the turns and the shift of its step.
const RESULT_TURNS: u32 = 17;
const FIRST_TURNS: u32 = 49;
const SHIFT: u32 = 21;
const SECOND_TURNS: u32 = 28;

/// Native code steps the generator's private state itself. This shows that `rand_xoshiro` would have done the same.
pub fn stream_is_as_expected() -> bool {
    // SAFETY: the two have one size, and the generator's state has no padding.
    let state = |stream: &Stream| unsafe { std::mem::transmute::<Stream, [u64; 2]>(stream.clone()) };
    let mut stream = Stream::new(1, 2);
    let [first, second] = state(&stream);
    let mixed = first ^ second;
    stream.draw() == first.wrapping_add(second).rotate_left(RESULT_TURNS).wrapping_add(first)
        && state(&stream)
            == [first.rotate_left(FIRST_TURNS) ^ mixed ^ (mixed << SHIFT), mixed.rotate_left(SECOND_TURNS)]
}

/// A roll's total, and the same as an integer if it is sure to be a small one.
type Total = (Value, Option<Value>);

impl Translator<'_, '_> {
    /// Gives whether it knows the instruction.
    pub(super) fn dice(&mut self, op: Op) -> bool {
        let (to, (total, whole)) = match op {
            Op::Die { to, sides, plus, stream } => (to, self.die(sides, plus, stream)),
            Op::Roll { to, dice, plus, stream } => {
                let bits = self.draw(stream);
                let rolled = self.roll(dice, bits);
                (to, self.add_to_roll(rolled, plus))
            }
            Op::RollWithEdge { to, dice, stream, advantage, disadvantage, result, plus } => {
                (to, self.roll_with_edge(dice, stream, [advantage, disadvantage], result, plus))
            }
            Op::DiePass { passes, sides, plus, dc, stream } => {
                let total = self.die(sides, plus, stream);
                (passes, self.pass(passes, total, dc))
            }
            Op::Pass { passes, roll, dc } => {
                let total = (self.get(roll, F64), self.whole(roll));
                (passes, self.pass(passes, total, dc))
            }
            Op::Chance { to, odds, stream } => {
                let happens = self.chance(odds, stream);
                self.put_truth(to, happens);
                return true;
            }
            _ => return false,
        };
        self.hold(total, Held { at: to, whole, ..Held::default() });
        true
    }

    /// Where a stream of `ship` lies, once it is seeded.
    fn slot(&mut self, stream: u32) -> Value {
        let is_fixed = self.is_voyager && (stream as usize) < self.program.tables.streams.len();
        let bytes = if is_fixed {
            self.literal(u64::from(stream) * size_of::<Slot>() as u64)
        } else {
            let ship = self.handle(cell::SHIP, Checked::Unit);
            let first = self.index_field(ship, unit::STREAMS);
            let index = self.code.ins().iadd_imm_u(first, i64::from(stream));
            let count = self.machine_field(field_of!(addresses.stream_count), I64);
            self.branch_on(Condition::Whole(IntCC::UnsignedGreaterThanOrEqual, index, count), self.fail);
            self.code.ins().imul_imm_u(index, size_of::<Slot>() as i64)
        };
        let streams = self.machine_field(field_of!(addresses.streams), I64);
        let slot = self.code.ins().iadd(streams, bytes);
        let [of_first, of_others] = self.listing.seeded.each_ref().map(|seeded| seeded.contains(&stream));
        let is_spawned = self.program.voyage.is_none() && self.known.get(cell::SHIP).is_somebody;
        if (of_first || is_spawned) && (of_others || is_fixed) {
            return slot;
        }
        let seeded_in = self.code.ins().load(I64, TRUSTED, slot, offset_of!(Slot, serial) as i32);
        let serial = self.machine_field(field_of!(luck.serial), I64);
        let (is_stale, stale, seeded) =
            (self.code.ins().icmp(IntCC::NotEqual, seeded_in, serial), self.cold_block(), self.new_block());
        self.code.ins().brif(is_stale, stale, &[], seeded, &[]);
        self.code.switch_to_block(stale);
        let site = self.program.tables.streams.get(stream as usize).map_or(0, |site| site.wrapping_mul(PART_WEIGHT));
        let (ship, site) = (self.get(cell::SHIP, I64), self.literal(site));
        let ordinal = if is_fixed { self.literal(0) } else { self.index_field(ship, unit::ORDINAL) };
        self.call_stub(self.stubs.seed, &[slot, ordinal, site], I64);
        self.code.ins().jump(seeded, &[]);
        self.code.switch_to_block(seeded);
        slot
    }

    /// As `Machine::draw`.
    pub(super) fn draw(&mut self, stream: u32) -> Value {
        let slot = self.slot(stream);
        let places = [0, 8].map(|word| offset_of!(Slot, stream) as i32 + word);
        let [first, second] = places.map(|place| self.code.ins().load(I64, TRUSTED, slot, place));
        let (sum, mixed) = (self.code.ins().iadd(first, second), self.code.ins().bxor(first, second));
        let [sum, turned, next_second] = [(sum, RESULT_TURNS), (first, FIRST_TURNS), (mixed, SECOND_TURNS)]
            .map(|(bits, turns)| self.code.ins().rotl_imm_u(bits, i64::from(turns)));
        let (turned, shifted) =
            (self.code.ins().bxor(turned, mixed), self.code.ins().ishl_imm_u(mixed, i64::from(SHIFT)));
        let next_first = self.code.ins().bxor(turned, shifted);
        self.code.ins().store(TRUSTED, next_first, slot, places[0]);
        self.code.ins().store(TRUSTED, next_second, slot, places[1]);
        if !self.program.values.battles.is_empty() {
            let yes = self.code.ins().iconst(I8, 1);
            self.set_machine_field(field_of!(luck.drew), yes);
        }
        self.code.ins().iadd(sum, first)
    }

    fn face(&mut self, bits: Value, sides: u32) -> Value {
        let most = self.literal(sides.into());
        let below = self.code.ins().umulhi(bits, most);
        let face = self.code.ins().iadd_imm_s(below, 1);
        self.bits.insert(face, u32::BITS - sides.leading_zeros());
        face
    }

    fn roll(&mut self, dice: u32, bits: Value) -> Value {
        let term = self.literal(dice.into());
        self.fail_unless_below(term, self.program.values.dice.len());
        let address = self.item::<usize>(field_of!(clone_tables.guides), term);
        let guide = self.code.ins().load(I64, TRUSTED, address, 0);
        self.sample(guide, bits, None, |this| this.call_helper_rarely(helpers::sample, term, bits))
    }

    /// As `Sampler::sample`, with something added. `search` gives the whole total where the guide does not.
    pub(super) fn sample(
        &mut self,
        guide: Value,
        bits: Value,
        plus: Option<Value>,
        search: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let index = self.code.ins().ushr_imm_u(bits, i64::from(BUCKET_SHIFT));
        let bytes = self.times(index, size_of::<Bucket>());
        let (bucket, within) =
            (self.code.ins().iadd(guide, bytes), self.code.ins().ushr_imm_u(bits, i64::from(BUCKET_SHIFT - 32)));
        let least = self.code.ins().sload32(TRUSTED, bucket, offset_of!(Bucket, total) as i32);
        let cut = self.code.ins().load(I32, TRUSTED, bucket, offset_of!(Bucket, cut) as i32);
        let (within, unsure, done) = (self.code.ins().ireduce(I32, within), self.cold_block(), self.new_block());
        let (total, zero, known) = (self.code.append_block_param(done, I64), self.literal(0), self.known.clone());
        self.branch_on(Condition::Whole(IntCC::SignedLessThan, least, zero), unsure);
        self.branch_on(Condition::Whole(IntCC::Equal, within, cut), unsure);
        let is_above = self.code.ins().icmp(IntCC::UnsignedGreaterThan, within, cut);
        let more = self.code.ins().uextend(I64, is_above);
        let guided = [Some(more), plus].into_iter().flatten().fold(least, |sum, more| self.code.ins().iadd(sum, more));
        self.code.ins().jump(done, &[guided.into()]);
        self.rarely(unsure, |this| {
            let found = search(this);
            this.code.ins().jump(done, &[found.into()]);
        });
        self.known = known;
        self.code.switch_to_block(done);
        total
    }

    fn die(&mut self, sides: u32, plus: Addr, stream: u32) -> Total {
        let bits = self.draw(stream);
        let face = self.face(bits, sides);
        self.add_to_roll(face, plus)
    }

    fn add_to_roll(&mut self, rolled: Value, plus: Addr) -> Total {
        if self.constant(plus) == Some(0.0) {
            return (self.code.ins().fcvt_from_sint(F64, rolled), Some(rolled));
        }
        if let Some(plus) = self.whole(plus).filter(|&plus| self.bits_of(plus) <= SMALL_BITS) {
            let total = self.code.ins().iadd(rolled, plus);
            self.bits.insert(total, 1 + self.bits_of(rolled).max(self.bits_of(plus)));
            return (self.code.ins().fcvt_from_sint(F64, total), Some(total));
        }
        let (rolled, plus) = (self.code.ins().fcvt_from_sint(F64, rolled), self.get(plus, F64));
        (self.arithmetic(Math::Add, rolled, plus), None)
    }

    fn roll_with_edge(&mut self, dice: u32, stream: u32, edges: [Addr; 2], result: Addr, plus: Addr) -> Total {
        let mut bits = self.draw(stream);
        if edges.iter().any(|&edge| self.constant(edge) != Some(0.0)) {
            let [advantage, disadvantage] = edges.map(|at| {
                let edge = self.get(at, I64);
                let is_set = self.is_set(edge);
                self.truth(is_set)
            });
            let other = self.code.ins().rotl_imm_u(bits, 32);
            let (better, worse) = (self.code.ins().umax(bits, other), self.code.ins().umin(bits, other));
            let (kept, differ) =
                (self.code.ins().select(advantage, better, worse), self.code.ins().bxor(advantage, disadvantage));
            bits = self.code.ins().select(differ, kept, bits);
        }
        // No study changes the dice of such a roll.
        let rolled = if self.program.values.dice.get(dice as usize).is_some_and(|term| term.dice == Dice::D20) {
            self.face(bits, 20)
        } else {
            self.roll(dice, bits)
        };
        if self.constant(result).is_some_and(f64::is_nan) {
            return self.add_to_roll(rolled, plus);
        }
        let (rolled, forced) = (self.code.ins().fcvt_from_sint(F64, rolled), self.get(result, F64));
        let is_unset = self.code.ins().fcmp(FloatCC::Unordered, forced, forced);
        let (kept, plus) = (self.code.ins().select(is_unset, rolled, forced), self.get(plus, F64));
        (self.arithmetic(Math::Add, kept, plus), None)
    }

    fn chance(&mut self, odds: Addr, stream: u32) -> Value {
        const DRAWS: f64 = (1u64 << 53) as f64;
        let bits = self.draw(stream);
        let drawn = self.code.ins().ushr_imm_u(bits, 11);
        if let Some(odds) = self.constant(odds) {
            return self.code.ins().icmp_imm_s(IntCC::SignedLessThan, drawn, (odds * DRAWS).ceil() as i64);
        }
        let (drawn, odds, draws) =
            (self.code.ins().fcvt_from_sint(F64, drawn), self.get(odds, F64), self.code.ins().f64const(DRAWS));
        let cut = self.code.ins().fmul(odds, draws);
        self.code.ins().fcmp(FloatCC::LessThan, drawn, cut)
    }

    fn pass(&mut self, passes: Addr, (total, whole): Total, dc: Addr) -> Total {
        let so_far = self.whole(passes).unwrap_or_else(|| {
            let so_far = self.get(passes, F64);
            self.code.ins().fcvt_to_sint_sat(I64, so_far)
        });
        let condition = match (self.whole(dc), whole) {
            (Some(dc), Some(total)) => Condition::Whole(IntCC::SignedLessThanOrEqual, dc, total),
            _ => Condition::Number(FloatCC::LessThanOrEqual, self.get(dc, F64), total),
        };
        let passed = self.truth(condition);
        let passed = self.code.ins().uextend(I64, passed);
        let sum = self.code.ins().iadd(so_far, passed);
        (self.code.ins().fcvt_from_sint(F64, sum), Some(sum))
    }
}
