//! Writes a function's busy blocks as one Cranelift function: its ways in, its jumps, and its ways out.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, StackSlotData, StackSlotKind, Value};
use cranelift_frontend::FunctionBuilder;

use super::calls::signature;
use super::known::{ENGINE_CELLS, Known};
use super::stubs::Stubs;
use super::translate::Translator;
use super::uses::{Use, result_uses};
use super::{Entry, Inputs};
use crate::optimise::Effects;
use crate::optimise::graph::{Graph, register};
use crate::optimise::live::Live;
use crate::optimise::shape::Shape;
use crate::program::Program;
use crate::program::layout::cell;
use crate::program::listing::Listing;
use crate::program::math::Test;
use crate::program::op::{Op, Pc};
use crate::program::operands::Access;
use crate::sim::instructions::STOPPED;

/// A block that runs less often than this, for each run of its loop or function, is moved out of the way.
const RARE: f64 = 0.1;

/// Long code takes about as long to compile as it saves in so many runs.
const BUSY: f64 = 10_000.0;
/// If a result is not whole in this share of its runs, it is corrected without first being tested.
const OFTEN: f64 = 0.3;

/// Where one of the graph's blocks stands in the translation.
#[derive(Default)]
pub struct Target {
    block: Option<Block>,
    /// What is known on every edge so far that leads to it.
    arriving: Option<Known>,
    /// Whether the interpreter can hand over here.
    is_start: bool,
}

/// A function of a listing, or with no `function`, one of the two scripts that the engine starts.
pub struct Source<'a> {
    pub program: &'a Program,
    pub listing: &'a Listing,
    pub graph: Graph,
    pub function: Option<u32>,
    pub is_main: bool,
}

/// Gives the instructions at which the code can start.
pub fn translate(
    Source { program, listing, mut graph, function, is_main }: Source,
    stubs: Stubs,
    entries: *const Option<Entry>,
    inputs: &mut Inputs,
    code: &mut FunctionBuilder,
) -> Option<Vec<Pc>> {
    code.func.signature = signature([I64, I32].into_iter(), Some(I32), code.func.signature.call_conv);
    let [start, fail, exit] = [(); 3].map(|()| code.create_block());
    code.append_block_params_for_function_params(start);
    let exit_pc = code.append_block_param(exit, I32);
    code.switch_to_block(start);
    let [machine, first] = [0, 1].map(|at| code.block_params(start)[at]);
    let home = code.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3));
    code.ins().stack_store(I64, machine, home, 0);

    let shape = Shape::of(&graph)?;
    let live = Live::entering(&mut graph, &shape, false);
    let mut translator = Translator {
        program,
        listing,
        effects: Effects::new(program),
        home,
        machine: code.declare_var(I64),
        cells: code.declare_var(I64),
        code,
        inputs,
        stubs,
        fail,
        exit,
        targets: graph.blocks.iter().map(|_| Target::default()).collect(),
        is_number: registers_used_as_numbers(&mut graph),
        is_read_from_memory: vec![false; graph.homes.len()],
        stores: Vec::new(),
        known: Known::default(),
        bits: Default::default(),
        is_voyager: false,
        entries,
        is_function: function.is_some(),
        is_main,
        is_cold: false,
        is_busy: false,
        is_result_unused: false,
        skips_store: false,
        gives_fractions: false,
        vacates: program.code.iter().any(|op| matches!(op, Op::SetOnDuty { .. })),
        graph,
        live,
    };
    translator.find_addresses();
    let starts = translator.choose_start(&shape, first);
    let mut context = vec![translator.graph.blocks[0].runs; shape.rank.len()];
    let as_voyager = translator.blocks_played_as_voyager(&shape, is_main);
    for &at in &shape.order {
        translator.is_voyager = as_voyager[at];
        shape.loops[at].iter().for_each(|&inner| context[inner] = translator.graph.blocks[at].runs);
        translator.block(at, &shape.loops[at], context[at]);
    }
    translator.finish(exit_pc);
    Some(starts)
}

/// Those that are better kept where arithmetic can reach them.
fn registers_used_as_numbers(graph: &mut Graph) -> Vec<bool> {
    let mut is_number = vec![false; graph.homes.len()];
    for inst in graph.blocks.iter_mut().flat_map(|block| block.insts()) {
        use Op::*;
        let uses_numbers = match inst.op {
            Add { .. } | Subtract { .. } | Multiply { .. } | Divide { .. } | Min { .. } | Max { .. } | Math { .. } => {
                true
            }
            Compare { test, .. } => matches!(test, Test::Less | Test::AtMost),
            op => matches!(op, JumpLess { .. } | JumpAtMost { .. } | Die { .. } | DiePass { .. } | Pass { .. }),
        };
        inst.operands(|at, _| register(*at).into_iter().for_each(|index| is_number[index] |= uses_numbers));
    }
    is_number
}

impl Translator<'_, '_> {
    /// The code can start at its entry, at the head of a loop of turns or days, and where a battle ends.
    fn choose_start(&mut self, shape: &Shape, wanted: Value) -> Vec<Pc> {
        let blocks = &self.graph.blocks;
        let is_engines = |&at: &usize| matches!(blocks[at].exit_op(), Some(Op::NextTurn { .. } | Op::EndDay { .. }));
        let heads = shape.order.iter().copied().filter(|&at| shape.loops[at].iter().any(is_engines));
        let battle_exits = blocks.iter().filter(|block| block.is_battle_exit(1)).map(|block| block.edges[1].to);
        let starts: Vec<usize> = heads.chain(battle_exits).filter(|&at| blocks[at].runs > 0.0).collect();
        let mut places = vec![blocks[0].pc];
        for at in starts {
            let pc = self.graph.blocks[at].pc;
            let (block, is_there) = (self.target(at), self.code.ins().icmp_imm_u(IntCC::Equal, wanted, i64::from(pc)));
            self.branch_if(is_there, block);
            self.targets[at].is_start = true;
            places.push(pc);
        }
        self.jump_to(0);
        places
    }

    /// For each block, whether `ship` is sure to be the voyaging ship as it starts.
    fn blocks_played_as_voyager(&mut self, shape: &Shape, is_main: bool) -> Vec<bool> {
        let mut is_voyager = vec![is_main && self.program.voyage.is_some(); shape.rank.len()];
        let mut to_visit = if is_voyager[0] { shape.order.clone() } else { Vec::new() };
        while let Some(at) = to_visit.pop() {
            let block = &self.graph.blocks[at];
            let insts = block.body.iter().chain(&block.exit);
            if !insts.fold(is_voyager[at], |before, inst| self.is_voyager_after(inst.op, before)) {
                let edges = block.edges.iter().map(|edge| edge.to);
                to_visit.extend(edges.filter(|&to| std::mem::replace(&mut is_voyager[to], false)));
            }
        }
        is_voyager
    }

    fn is_voyager_after(&self, mut op: Op, before: bool) -> bool {
        if let Op::Enter { unit } = op {
            let voyager = self.program.voyage.map(|voyage| u64::from(voyage.ship));
            return voyager.is_some() && self.constant(unit).map(f64::to_bits) == voyager;
        }
        let mut stays = !self.effects.may_change(op, cell::SHIP);
        op.operands(|at, access| stays &= *at != cell::SHIP || access == Access::Read);
        before && stays
    }

    fn block(&mut self, at: usize, its_loop: &[usize], context: f64) {
        let Target { block: Some(block), arriving: Some(arriving), is_start } = &mut self.targets[at] else { return };
        let (block, mut known) = (*block, if *is_start { Known::default() } else { std::mem::take(arriving) });
        let (runs, pc) = (self.graph.blocks[at].runs, self.graph.blocks[at].pc);
        self.code.switch_to_block(block);
        (self.is_cold, self.is_busy) = (runs < RARE * context, runs >= BUSY);
        if self.is_cold {
            self.code.set_cold_block(block);
        }
        if runs == 0.0 {
            self.known = known;
            self.store_all(&self.live[at].0.clone());
            let pc = self.code.ins().iconst(I32, i64::from(pc));
            self.code.ins().jump(self.exit, &[pc.into()]);
            return;
        }
        known.held.retain(|held| ENGINE_CELLS.contains(&held.at) || self.live[at].contains(held.at));
        if !its_loop.is_empty() {
            known.forget_values();
        }
        self.known = known;
        for &inner in its_loop {
            let mut block = std::mem::take(&mut self.graph.blocks[inner]);
            block.insts().for_each(|inst| self.forget_results(inst));
            self.graph.blocks[inner] = block;
        }
        let kept = Live::across_calls(&mut self.graph, &self.live, at);
        self.keep_in_memory(&kept.0);
        let mut block = self.graph.blocks[at].clone();
        let (last, uses) =
            (block.body.len().wrapping_sub(1), result_uses(&mut block, Live::leaving(&self.graph, &self.live, at)));
        for (index, inst) in std::mem::take(&mut block.body).into_iter().enumerate() {
            if index == last && block.exit.as_ref().is_some_and(|exit| self.fused_test(inst.op, exit.op, &block.edges))
            {
                return;
            }
            let is_voyager = self.is_voyager_after(inst.op, self.is_voyager);
            // Damage looks to its own distances.
            let may_move = self.effects.may_move_a_unit(inst.op) && !matches!(inst.op, Op::Damage { .. });
            let (fractions, pc) = (&self.listing.profile.jumps, inst.pc as usize);
            self.gives_fractions = self.is_busy && fractions[pc] > OFTEN * self.listing.profile.runs[pc];
            (self.is_result_unused, self.skips_store) = (uses[index] == Use::None, uses[index] == Use::AtHand);
            self.instruction(inst);
            (self.is_voyager, self.skips_store) = (is_voyager, false);
            if may_move {
                self.known.forget_distances();
            }
        }
        if block.exit_op().is_some_and(|op| self.effects.may_move_a_unit(op)) {
            self.known.forget_distances();
        }
        match block.exit {
            Some(exit) => self.exit(exit, &block.edges),
            None => self.jump_to(block.edges[0].to),
        }
    }

    fn finish(mut self, exit_pc: Value) {
        self.code.switch_to_block(self.fail);
        let stopped = self.code.ins().iconst(I32, i64::from(STOPPED));
        self.code.ins().jump(self.exit, &[stopped.into()]);
        self.code.switch_to_block(self.exit);
        self.code.ins().return_(&[exit_pc]);
        [self.fail, self.exit].into_iter().for_each(|block| self.code.set_cold_block(block));
        self.code.seal_all_blocks();
        self.keep_in_memory(&self.graph.results.clone());
        for &(store, _) in self.stores.iter().filter(|&&(_, register)| !self.is_read_from_memory[register]) {
            self.code.func.layout.remove_inst(store);
        }
    }

    /// The code for one of the graph's blocks, to which a jump is about to be made from here.
    pub(super) fn target(&mut self, at: usize) -> Block {
        let target = &mut self.targets[at];
        match &mut target.arriving {
            Some(arriving) => arriving.keep_shared(&self.known),
            first => *first = Some(self.known.clone()),
        }
        *target.block.get_or_insert_with(|| self.code.create_block())
    }

    pub(super) fn jump_to(&mut self, at: usize) {
        let block = self.target(at);
        self.code.ins().jump(block, &[]);
    }
}
