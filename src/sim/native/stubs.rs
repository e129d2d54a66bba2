//! Small functions that spoil no register, for what native code seldom needs. Each leaves its result in the machine.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Type, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::Module;

use super::arithmetic::constant_in;
use super::calls::signature;
use super::lists::{LENGTH, START};
use super::translate::{TRUSTED, field_of};
use crate::dice::stream::{LAST_SHIFT, MIXES, PARENT_WEIGHT, STEP};
use crate::program::decimal::{DENOMINATORS, ROUNDER, ROUNDING_ERROR};
use crate::sim::luck::Slot;
use crate::sim::units::Unit;

/// Their addresses. Each takes the machine first.
#[derive(Clone, Copy)]
pub struct Stubs {
    /// Takes a helper and its arguments.
    pub helper: usize,
    /// Takes a slot, a unit's ordinal, and the weighed key of the place that rolls.
    pub seed: usize,
    /// Each takes a result and its two operands, as in `decimal`.
    pub correct_sum: usize,
    pub correct_product: usize,
}

impl Stubs {
    pub fn define(module: &mut JITModule) -> Option<Self> {
        let convention = module.isa().default_call_conv();
        let helper = define(module, &[I64; 3], |code, machine, args| {
            let signature = code.import_signature(signature([I64; 3].into_iter(), Some(I64), convention));
            let call = code.ins().call_indirect(signature, args[0], &[machine, args[1], args[2]]);
            code.inst_results(call)[0]
        })?;
        let [correct_sum, correct_product] = [true, false].map(|is_sum| {
            define(module, &[F64; 3], |code, _, args| {
                let [far, done] = [(); 2].map(|()| code.create_block());
                let corrected = code.append_block_param(done, F64);
                correct(code, [args[0], args[1], args[2]], is_sum, far, done);
                code.switch_to_block(far);
                code.ins().jump(done, &[args[0].into()]);
                code.switch_to_block(done);
                corrected
            })
        });
        let seed = define(module, &[I64; 3], seed)?;
        Some(Self { helper, seed, correct_sum: correct_sum?, correct_product: correct_product? })
    }
}

fn define(
    module: &mut JITModule,
    params: &[Type],
    body: impl FnOnce(&mut FunctionBuilder, Value, &[Value]) -> Value,
) -> Option<usize> {
    let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
    context.func.signature = signature([I64].iter().chain(params).copied(), None, CallConv::PreserveAll);
    let mut code = FunctionBuilder::new(&mut context.func, &mut scratch);
    let start = code.create_block();
    code.append_block_params_for_function_params(start);
    code.switch_to_block(start);
    let args = code.block_params(start).to_vec();
    let (result, machine) = (body(&mut code, args[0], &args[1..]), args[0]);
    code.ins().store(TRUSTED, result, machine, field_of!(addresses.result));
    code.ins().return_(&[]);
    code.seal_all_blocks();
    code.finalize(module.target_config());
    let id = module.declare_anonymous_function(&context.func.signature).ok()?;
    module.define_function(id, &mut context).ok()?;
    module.finalize_definitions().ok()?;
    Some(module.get_finalized_function(id).addr())
}

/// As `Machine::seed`.
fn seed(code: &mut FunctionBuilder, machine: Value, args: &[Value]) -> Value {
    let slot = args[0];
    let [first, count, serial] = [field_of!(units.all) + START, field_of!(units.all) + LENGTH, field_of!(luck.serial)]
        .map(|offset| code.ins().load(I64, TRUSTED, machine, offset));
    // A trial always has a first unit.
    let last = code.ins().iadd_imm_s(count, -1);
    let ordinal = code.ins().umin(args[1], last);
    let bytes = code.ins().imul_imm_u(ordinal, size_of::<Unit>() as i64);
    let unit = code.ins().iadd(first, bytes);
    let key = code.ins().load(I64, TRUSTED, unit, offset_of!(Unit, key) as i32);
    let weighed = code.ins().imul_imm_s(key, PARENT_WEIGHT as i64);
    let start = code.ins().iadd(weighed, args[2]);
    code.ins().store(TRUSTED, serial, slot, offset_of!(Slot, serial) as i32);
    for (place, steps) in [(0, 2), (8, 3)] {
        let fold = |code: &mut FunctionBuilder, bits: Value, shift: u32| {
            let shifted = code.ins().ushr_imm_u(bits, i64::from(shift));
            code.ins().bxor(bits, shifted)
        };
        let mut bits = code.ins().iadd_imm_s(start, STEP.wrapping_mul(steps) as i64);
        for (shift, factor) in MIXES {
            let folded = fold(code, bits, shift);
            bits = code.ins().imul_imm_s(folded, factor as i64);
        }
        let word = fold(code, bits, LAST_SHIFT);
        let word = if place == 0 { code.ins().bor_imm_u(word, 1) } else { word };
        code.ins().store(TRUSTED, word, slot, offset_of!(Slot, stream) as i32 + place);
    }
    slot
}

/// As `decimal::correct_sum` or `decimal::correct_product`, for a result and its operands. It goes to `far` if the result
/// is near no short decimal, and otherwise hands the right one to `done`.
pub fn correct(code: &mut FunctionBuilder, args: [Value; 3], is_sum: bool, far: Block, done: Block) {
    let (result, mask) = (args[0], code.ins().f64const(Ieee64::with_bits(i64::MAX as u64)));
    let [own, a, b] = args.map(|number| match constant_in(code, number) {
        Some(constant) => code.ins().f64const(constant.abs()),
        None => code.ins().band(number, mask),
    });
    let is_a = code.ins().fcmp(FloatCC::LessThan, b, a);
    let size = if is_sum { code.ins().select(is_a, a, b) } else { own };
    let bits = code.ins().bitcast(I64, MemFlagsData::new(), size);
    let exponent = code.ins().ushr_imm_u(bits, 52);
    let (table, bytes) = (code.ins().iconst(I64, DENOMINATORS.as_ptr() as i64), code.ins().ishl_imm_u(exponent, 3));
    let address = code.ins().iadd(table, bytes);
    let denominator = code.ins().load(F64, TRUSTED, address, 0);

    let [rounder, share] = [ROUNDER, ROUNDING_ERROR].map(|number| code.ins().f64const(number));
    let scaled = code.ins().fmul(result, denominator);
    let raised = code.ins().fadd(scaled, rounder);
    let numerator = code.ins().fsub(raised, rounder);
    let gap = code.ins().fsub(scaled, numerator);
    let (gap, scaled_size) = (code.ins().band(gap, mask), code.ins().fmul(size, denominator));
    let error = code.ins().fmul(scaled_size, share);
    let (is_far, near) = (code.ins().fcmp(FloatCC::UnorderedOrLessThan, error, gap), code.create_block());
    code.ins().brif(is_far, far, &[], near, &[]);
    code.switch_to_block(near);
    for operand in [a, b] {
        let (is_operand, otherwise) = (code.ins().fcmp(FloatCC::UnorderedOrEqual, own, operand), code.create_block());
        code.ins().brif(is_operand, done, &[result.into()], otherwise, &[]);
        code.switch_to_block(otherwise);
    }
    let short = code.ins().fdiv(numerator, denominator);
    code.ins().jump(done, &[short.into()]);
}
