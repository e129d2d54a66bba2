//! Calls from native code: of helpers, of handlers, and of stubs.
//!
//! Cranelift keeps a value that lives through a call on the stack, and fetches it for every use. So nothing is held
//! through an ordinary call, and a call that is seldom made goes through a stub, which spoils no register.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, Signature, Type, Value};
use cranelift_codegen::isa::CallConv;

use super::helpers::{self, Helper};
use super::known::ENGINE_CELLS;
use super::translate::{Translator, field_of};
use crate::optimise::graph::{Edge, Inst};
use crate::program::layout::{Addr, cell};
use crate::program::op::{Op, Pc};
use crate::program::operands::Access;
use crate::sim::instructions::handler;

/// How often an instruction's case is not the usual one.
#[derive(Clone, Copy, PartialEq)]
pub enum Otherwise {
    /// Its handler is then called as usual.
    Sometimes,
    /// Its handler is then called through a stub, so that what is at hand stays so.
    Rare,
}

pub fn signature(params: impl Iterator<Item = Type>, result: Option<Type>, call_conv: CallConv) -> Signature {
    Signature {
        params: params.map(AbiParam::new).collect(),
        returns: result.map(AbiParam::new).into_iter().collect(),
        call_conv,
    }
}

fn cells_read(inst: &mut Inst) -> Vec<Addr> {
    let mut cells = Vec::new();
    inst.operands(|at, access| cells.extend((access != Access::Write).then_some(*at)));
    cells
}

impl Translator<'_, '_> {
    fn call_at(
        &mut self,
        function: Value,
        args: &[Value],
        result: Option<Type>,
        convention: CallConv,
    ) -> Option<Value> {
        let wanted = signature(args.iter().map(|&arg| self.code.func.dfg.value_type(arg)), result, convention);
        let known = self.code.func.dfg.signatures.iter().find(|(_, it)| **it == wanted).map(|(known, _)| known);
        let signature = known.unwrap_or_else(|| self.code.import_signature(wanted));
        let call = self.code.ins().call_indirect(signature, function, args);
        self.code.inst_results(call).first().copied()
    }

    /// Calls a function that takes the machine and then these.
    pub(super) fn call(&mut self, function: *const (), args: &[Value], result: Type) -> Value {
        let function = self.literal(function.expose_provenance() as u64);
        self.call_address(function, args, result)
    }

    pub(super) fn call_address(&mut self, function: Value, args: &[Value], result: Type) -> Value {
        self.known.forget_values();
        let args = [&[self.machine()], args].concat();
        let convention = self.code.func.signature.call_conv;
        let result = self.call_at(function, &args, Some(result), convention);
        self.find_addresses();
        result.expect("it has a result")
    }

    pub(super) fn call_stub(&mut self, stub: usize, args: &[Value], result: Type) -> Value {
        let (stub, args) = (self.literal(stub as u64), [&[self.machine()], args].concat());
        self.call_at(stub, &args, None, CallConv::PreserveAll);
        self.machine_field(field_of!(addresses.result), result)
    }

    /// For a helper that moves nothing in memory.
    pub(super) fn call_helper_rarely(&mut self, helper: Helper, a: Value, b: Value) -> Value {
        let helper = self.literal(helper as usize as u64);
        self.call_stub(self.stubs.helper, &[helper, a, b], I64)
    }

    /// Forgets the cells that an instruction may change.
    pub(super) fn forget_results(&mut self, inst: &mut Inst) {
        inst.operands(|at, access| {
            if access != Access::Read {
                self.known.forget(*at);
            }
        });
        for at in ENGINE_CELLS.into_iter().filter(|&at| self.effects.may_change(inst.op, at)) {
            self.known.forget(at);
        }
        if inst.op.may_call() {
            // A register that is no longer read is not put aside if the function is entered again.
            self.known.held.iter_mut().for_each(|held| held.of = held.of.filter(|&of| of == cell::SHIP));
        }
    }

    /// Gives where the handler says to go.
    fn call_handler(&mut self, inst: &mut Inst) -> Value {
        self.keep_in_memory(&cells_read(inst));
        self.forget_results(inst);
        let op = &self.listing.code[inst.pc as usize];
        let (address, pc) =
            (self.literal(std::ptr::from_ref(op) as u64), self.code.ins().iconst(I32, i64::from(inst.pc)));
        self.call(handler(op) as *const (), &[address, pc], I32)
    }

    /// Writes an instruction's usual case. In any other it changes nothing, and jumps to the block that it is given.
    pub(super) fn usually(&mut self, inst: Inst, otherwise: Otherwise, usual: impl FnOnce(&mut Self, Block)) {
        let (unusual, done, known) = (self.cold_block(), self.new_block(), self.known.clone());
        usual(self, unusual);
        self.code.ins().jump(done, &[]);
        self.known = known;
        self.rarely(unusual, |this| {
            if otherwise == Otherwise::Rare {
                this.call_through_stub(inst)
            } else {
                this.call_and_go_on(inst)
            }
            this.code.ins().jump(done, &[]);
        });
        self.code.switch_to_block(done);
    }

    /// If a script that it calls moves a unit, a distance that is at hand is stale, so the interpreter takes over.
    fn call_through_stub(&mut self, mut inst: Inst) {
        self.store_all(&cells_read(&mut inst));
        self.forget_results(&mut inst);
        let watches_moves = inst.op.may_call() && self.known.has_distances();
        let [pc, watches_moves] = [inst.pc.into(), watches_moves.into()].map(|bits| self.literal(bits));
        let (next, done) = (self.call_helper_rarely(helpers::play_instruction, pc, watches_moves), self.new_block());
        let is_elsewhere = self.code.ins().icmp_imm_u(IntCC::NotEqual, next, i64::from(inst.pc + 1));
        let next = self.code.ins().ireduce(I32, next);
        self.find_addresses();
        self.code.ins().brif(is_elsewhere, self.exit, &[next.into()], done, &[]);
        self.code.switch_to_block(done);
    }

    /// Goes to `done` if `next` is the instruction after `pc`, and otherwise leaves native code for `next`.
    pub(super) fn leave_unless_returned(&mut self, next: Value, pc: Pc, done: Block) {
        let is_elsewhere = self.code.ins().icmp_imm_u(IntCC::NotEqual, next, i64::from(pc + 1));
        self.code.ins().brif(is_elsewhere, self.exit, &[next.into()], done, &[]);
    }

    pub(super) fn call_and_go_on(&mut self, mut inst: Inst) {
        let (next, done) = (self.call_handler(&mut inst), self.new_block());
        let finish = |this: &mut Self| {
            let next = this.call(helpers::finish_call as *const (), &[next], I32);
            this.leave_unless_returned(next, inst.pc, done);
        };
        match inst.op {
            Op::Call { .. } | Op::Spawn { .. } => finish(self),
            op if op.may_call() => {
                let (has_called, calls) =
                    (self.code.ins().icmp_imm_u(IntCC::NotEqual, next, i64::from(inst.pc + 1)), self.cold_block());
                self.code.ins().brif(has_called, calls, &[], done, &[]);
                self.rarely(calls, finish);
            }
            _ => self.leave_unless_returned(next, inst.pc, done),
        }
        self.code.switch_to_block(done);
    }

    pub(super) fn call_and_branch(&mut self, mut inst: Inst, edges: &[Edge]) {
        let next = self.call_handler(&mut inst);
        let mut edges = Vec::from_iter(
            edges[..if let Op::BeginBattle { .. } = inst.op { 1 } else { edges.len() }].iter().enumerate(),
        );
        edges.sort_by(|a, b| b.1.share.total_cmp(&a.1.share));
        for (index, edge) in edges {
            let (pc, known) = (i64::from(self.graph.blocks[edge.to].pc), self.known.clone());
            let (is_elsewhere, others) = (self.code.ins().icmp_imm_u(IntCC::NotEqual, next, pc), self.new_block());
            self.branch_if(is_elsewhere, others);
            if let (Op::NextTurn { .. }, 0) = (inst.op, index) {
                self.somebody(cell::SHIP);
            }
            self.jump_to(edge.to);
            self.code.switch_to_block(others);
            self.known = known;
        }
        self.code.ins().jump(self.exit, &[next.into()]);
    }
}
