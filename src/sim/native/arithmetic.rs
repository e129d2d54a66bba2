//! Sums and comparisons in native code. As in `program::decimal`, a whole result stands, and any other is corrected.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, InstructionData, MemFlagsData, Opcode, Value};
use cranelift_frontend::FunctionBuilder;

use super::branches::Condition;
use super::translate::Translator;
use super::{helpers, stubs};
use crate::program::layout::Addr;
use crate::program::math::{CLEARLY_SHORT, Math, Test};

/// The size of a whole constant or of a roll.
pub const SMALL_BITS: u32 = 33;

pub fn constant_in(code: &FunctionBuilder, number: Value) -> Option<f64> {
    match code.func.dfg.insts[code.func.dfg.value_def(number).inst()?] {
        InstructionData::UnaryIeee64 { imm, .. } => Some(f64::from_bits(imm.bits())),
        _ => None,
    }
}

impl Translator<'_, '_> {
    pub(super) fn math(&mut self, math: Math, to: Addr, a: Addr, b: Addr) {
        if let (Some(a), Some(b)) = (self.whole(a), self.whole(b)) {
            // A float must hold the sum exactly.
            let [first, second] = [a, b].map(|whole| self.bits_of(whole));
            let bits = if math == Math::Multiply { first + second } else { 1 + first.max(second) };
            let is_bounded = bits < f64::MANTISSA_DIGITS;
            let whole = match math {
                Math::Add if is_bounded => Some(self.code.ins().iadd(a, b)),
                Math::Subtract if is_bounded => Some(self.code.ins().isub(a, b)),
                Math::Multiply if is_bounded => Some(self.code.ins().imul(a, b)),
                Math::Min => Some(self.code.ins().smin(a, b)),
                Math::Max => Some(self.code.ins().smax(a, b)),
                _ => None,
            };
            if let Some(whole) = whole {
                self.bits.insert(whole, bits);
                return self.put_whole(to, whole);
            }
        }
        let (a, b) = (self.get(a, F64), self.get(b, F64));
        let result = match math {
            Math::Add | Math::Subtract | Math::Multiply | Math::Divide if self.gives_fractions => {
                self.arithmetic_of_fractions(math, a, b)
            }
            Math::Add | Math::Subtract | Math::Multiply | Math::Divide => self.arithmetic(math, a, b),
            Math::Min => self.least(a, b),
            Math::Max => self.most(a, b),
            Math::Abs => self.code.ins().fabs(a),
            Math::Floor | Math::Ceil => {
                let whole = if math == Math::Floor { self.code.ins().floor(a) } else { self.code.ins().ceil(a) };
                self.without_minus_zero(whole)
            }
            Math::Quotient => self.quotient(a, b),
            Math::Mod => {
                let times = self.quotient(a, b);
                let taken = self.arithmetic(Math::Multiply, b, times);
                self.arithmetic(Math::Subtract, a, taken)
            }
            Math::Angle => self.angle(a),
            _ => self.call_math(math, a, b),
        };
        self.put(to, result);
    }

    /// A cell as an integer, if it holds a whole number.
    pub(super) fn as_whole(&mut self, at: Addr, no: Block) -> Value {
        self.whole(at).unwrap_or_else(|| {
            let number = self.get(at, F64);
            let whole = self.code.ins().fcvt_to_sint_sat(I64, number);
            let back = self.code.ins().fcvt_from_sint(F64, whole);
            self.branch_on(Condition::Number(FloatCC::NotEqual, back, number), no);
            whole
        })
    }

    /// How many bits an integer may take, apart from its sign.
    pub(super) fn bits_of(&self, whole: Value) -> u32 {
        let of_literal = self.literal_in(whole).map(|number| u64::BITS - number.unsigned_abs().leading_zeros());
        of_literal.or(self.bits.get(&whole).copied()).unwrap_or(SMALL_BITS)
    }

    fn call_math(&mut self, math: Math, a: Value, b: Value) -> Value {
        let result = self.call(helpers::math(math) as *const (), &[a, b], F64);
        self.check_finite(result);
        result
    }

    /// Gives `usual` if the condition holds.
    fn unless(
        &mut self,
        condition: Condition,
        usual: Value,
        block: Block,
        other: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (fails, done) = (self.truth(condition.complement()), self.new_block());
        let result = self.code.append_block_param(done, F64);
        self.code.ins().brif(fails, block, &[], done, &[usual.into()]);
        self.code.switch_to_block(block);
        let other = other(self);
        self.code.ins().jump(done, &[other.into()]);
        self.code.switch_to_block(done);
        result
    }

    /// As `math::quotient`.
    fn quotient(&mut self, a: Value, b: Value) -> Value {
        let [one, share] = [1.0, CLEARLY_SHORT].map(|number| self.code.ins().f64const(number));
        let exact = self.code.ins().fdiv(a, b);
        let (whole, size) = (self.code.ins().floor(exact), self.code.ins().fabs(exact));
        let next = self.code.ins().fadd(whole, one);
        let (short, margin) = (self.code.ins().fsub(next, exact), self.code.ins().fmul(size, share));
        let (whole, near) = (self.without_minus_zero(whole), self.cold_block());
        self.unless(Condition::Number(FloatCC::LessThan, margin, short), whole, near, |this| {
            let b = this.constant_in(b).map_or(b, |number| this.code.ins().f64const(number));
            let corrected = this.arithmetic(Math::Divide, a, b);
            let whole = this.code.ins().floor(corrected);
            this.without_minus_zero(whole)
        })
    }

    /// As `math::angle`.
    pub(super) fn angle(&mut self, degrees: Value) -> Value {
        let half = self.code.ins().f64const(180.0);
        let rest = self.code.ins().fsub(half, degrees);
        // The bits of a negative number lie above those of every other.
        let (bits, limit) = (self.code.ins().bitcast(I64, MemFlagsData::new(), rest), self.literal(360_f64.to_bits()));
        let outside = self.new_block();
        self.unless(Condition::Whole(IntCC::UnsignedLessThan, bits, limit), degrees, outside, |this| {
            let full = this.code.ins().f64const(360.0);
            let turns = this.code.ins().fdiv(rest, full);
            let turns = this.code.ins().floor(turns);
            let turned = this.code.ins().fmul(turns, full);
            this.arithmetic(Math::Add, degrees, turned)
        })
    }

    fn without_minus_zero(&mut self, number: Value) -> Value {
        let zero = self.code.ins().f64const(0.0);
        self.code.ins().fadd(number, zero)
    }

    pub(super) fn least(&mut self, a: Value, b: Value) -> Value {
        let is_a = self.code.ins().fcmp(FloatCC::LessThan, a, b);
        self.code.ins().select(is_a, a, b)
    }

    pub(super) fn most(&mut self, a: Value, b: Value) -> Value {
        let is_a = self.code.ins().fcmp(FloatCC::LessThan, b, a);
        self.code.ins().select(is_a, a, b)
    }

    fn uncorrected(&mut self, math: Math, a: Value, b: Value) -> Value {
        match math {
            Math::Add => self.code.ins().fadd(a, b),
            Math::Subtract => self.code.ins().fsub(a, b),
            Math::Multiply => self.code.ins().fmul(a, b),
            _ => self.code.ins().fdiv(a, b),
        }
    }

    /// As `arithmetic`, where the result is often not whole.
    pub(super) fn arithmetic_of_fractions(&mut self, math: Math, a: Value, b: Value) -> Value {
        let (result, far, done) = (self.uncorrected(math, a, b), self.new_block(), self.new_block());
        let corrected = self.code.append_block_param(done, F64);
        stubs::correct(self.code, [result, a, b], matches!(math, Math::Add | Math::Subtract), far, done);
        self.code.switch_to_block(far);
        self.check_finite(result);
        self.code.ins().jump(done, &[result.into()]);
        self.code.switch_to_block(done);
        corrected
    }

    /// Adds, subtracts, multiplies or divides. A result that is not finite stops the code.
    pub(super) fn arithmetic(&mut self, math: Math, a: Value, b: Value) -> Value {
        let (result, is_sum) = (self.uncorrected(math, a, b), matches!(math, Math::Add | Math::Subtract));
        let correct = if is_sum { self.stubs.correct_sum } else { self.stubs.correct_product };
        let whole = self.code.ins().trunc(result);
        let is_exact = if is_sum && (self.is_small(a) || self.is_small(b)) {
            Condition::Number(FloatCC::UnorderedOrEqual, whole, result)
        } else {
            // This is NaN for a result that is not finite.
            let fraction = self.code.ins().fsub(whole, result);
            Condition::Whole(IntCC::Equal, self.code.ins().bitcast(I64, MemFlagsData::new(), fraction), self.literal(0))
        };
        let (inexact, was_cold) = (self.cold_block(), self.is_cold);
        self.unless(is_exact, result, inexact, |this| {
            this.is_cold = true;
            this.check_finite(result);
            this.is_cold = was_cold;
            // A constant that is made afresh here takes no register on the usual path.
            let [a, b] = [a, b].map(|it| this.constant_in(it).map_or(it, |number| this.code.ins().f64const(number)));
            this.call_stub(correct, &[result, a, b], F64)
        })
    }

    /// Whether a number is sure to be too small to carry a sum past the largest float.
    fn is_small(&self, number: Value) -> bool {
        let dfg = &self.code.func.dfg;
        dfg.value_def(number).inst().is_some_and(|inst| dfg.insts[inst].opcode() == Opcode::FcvtFromSint)
            || self.constant_in(number).is_some_and(|constant| constant.abs() < 1e9)
    }

    pub(super) fn constant_in(&self, number: Value) -> Option<f64> {
        constant_in(self.code, number)
    }

    pub(super) fn check_finite(&mut self, number: Value) {
        let zero_if_finite = self.code.ins().fsub(number, number);
        self.branch_on(Condition::Number(FloatCC::Unordered, zero_if_finite, zero_if_finite), self.fail);
    }

    /// Whether a cell's bits are those of anything but zero, of either sign.
    pub(super) fn is_set(&mut self, bits: Value) -> Condition {
        Condition::Whole(IntCC::NotEqual, self.code.ins().band_imm_u(bits, i64::MAX), self.literal(0))
    }

    /// Whether a cell is set.
    pub(super) fn holds(&mut self, at: Addr) -> Value {
        self.whole(at).unwrap_or_else(|| {
            let bits = self.get(at, I64);
            self.code.ins().iadd(bits, bits)
        })
    }

    /// The comparison of integers whose truth a cell holds.
    fn condition_in(&self, at: Addr) -> Option<Condition> {
        let dfg = &self.code.func.dfg;
        let made_by = |value: Value| dfg.value_def(value).inst().map(|inst| dfg.insts[inst]);
        let InstructionData::Unary { opcode: Opcode::Uextend, arg } = made_by(self.known.get(at).whole?)? else {
            return None;
        };
        let InstructionData::IntCompare { cond, args: [a, b], .. } = made_by(arg)? else { return None };
        Some(Condition::Whole(cond, a, b))
    }

    pub(super) fn test(&mut self, test: Test, a: Addr, b: Addr) -> Condition {
        let (of_wholes, of_numbers) = match test {
            Test::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Test::AtMost => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Test::Equal => (IntCC::Equal, FloatCC::Equal),
            Test::Unequal => (IntCC::NotEqual, FloatCC::NotEqual),
        };
        if let (Test::Equal | Test::Unequal, Some(0.0), Some(condition)) =
            (test, self.constant(b), self.condition_in(a))
        {
            return if test == Test::Equal { condition.complement() } else { condition };
        }
        if let (Some(a), Some(b)) = (self.whole(a), self.whole(b)) {
            return Condition::Whole(of_wholes, a, b);
        }
        // A number that equals a constant has its bits.
        let (a, b) =
            if self.constant(a).is_some() && matches!(test, Test::Equal | Test::Unequal) { (b, a) } else { (a, b) };
        match self.constant(b).filter(|constant| !constant.is_nan() && self.type_held(a) != Some(F64)) {
            Some(constant) if matches!(test, Test::Equal | Test::Unequal) => {
                let bits = self.get(a, I64);
                let bits = if constant == 0.0 { self.code.ins().band_imm_u(bits, i64::MAX) } else { bits };
                Condition::Whole(of_wholes, bits, self.literal((constant + 0.0).to_bits()))
            }
            _ => Condition::Number(of_numbers, self.get(a, F64), self.get(b, F64)),
        }
    }
}
