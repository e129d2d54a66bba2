//! Lays a graph's blocks out so that few jumps are made, gives its registers cells, and adds it to the listing.

use super::Optimiser;
use super::graph::{Block, Detail, Graph, Inst, register};
use super::live::Live;
use super::shape::Shape;
use crate::program::layout::{ABSENT, Addr};
use crate::program::op::{Op, Pc};
use crate::program::tables::Function;
use crate::program::trace::{Blame, Spot};

impl Optimiser<'_> {
    pub(super) fn write(&mut self, mut graph: Graph) -> Function {
        let shape = Shape::of(&graph).expect("it has been rewritten");
        let entering = Live::entering(&mut graph, &shape, false);
        let kept = shape.order.iter().flat_map(|&at| Live::across_calls(&mut graph, &entering, at).0);
        let mut registers: Vec<Addr> = kept.collect();
        registers.sort_unstable();
        registers.dedup();

        // Cells are given out in the order of the code, so that those of busy blocks share lines of the cache.
        let (order, mut cells) = (layout(&graph, &shape), vec![ABSENT; graph.homes.len()]);
        let mut place = |at: &mut Addr| {
            let Some(cell) = register(*at).map(|index| &mut cells[index]) else { return };
            if *cell == ABSENT {
                *cell = self.listing.cell_count(self.program) as Addr;
                self.listing.cells.push(None);
            }
            *at = *cell;
        };
        for &at in &order {
            graph.blocks[at].insts().for_each(|inst| inst.operands(|at, _| place(at)));
        }
        graph.args.iter_mut().chain(&mut registers).for_each(place);

        let (entry, first_table) = (self.code.len(), self.tables.tables.len());
        let mut starts = vec![0; graph.blocks.len()];
        for (place, &at) in order.iter().enumerate() {
            starts[at] = self.code.len() as Pc;
            self.write_block(std::mem::take(&mut graph.blocks[at]), order.get(place + 1).copied());
        }
        let rows = self.tables.tables[first_table..].iter_mut().flat_map(|it| it.rows.iter_mut().chain(&mut it.dense));
        let jumps = self.code[entry..].iter_mut().filter_map(Op::go_mut).chain(rows.map(|row| &mut row.go));
        jumps.for_each(|go| *go = starts[*go as usize]);
        Function { entry: entry as Pc, args: graph.args, registers, inlined_depth: graph.inlined_depth }
    }

    /// Until the function is whole, a jump names a block.
    fn write_block(&mut self, Block { body, exit, mut edges, runs, .. }: Block, following: Option<usize>) {
        body.into_iter().for_each(|inst| self.write_inst(inst, runs, 0.0));
        if let Some(mut exit) = exit {
            if let Some(reversed) = exit.op.reversed(0)
                && Some(edges[0].to) != following
                && (Some(edges[1].to) == following || edges[0].share > edges[1].share)
            {
                exit.op = reversed;
                edges.swap(0, 1);
            }
            if let Detail::Table(table) = &mut exit.detail {
                table.rows.iter_mut().chain(&mut table.dense).for_each(|row| row.go = edges[row.go as usize].to as Pc);
            }
            let mut jumps = 0.0;
            if let (Some(go), Some(edge)) = (exit.op.go_mut(), edges.last()) {
                (*go, jumps) = (edge.to as Pc, runs * edge.share);
            }
            let falls_through = exit.op.falls_through();
            self.write_inst(exit, runs, jumps);
            if !falls_through {
                return;
            }
        }
        if Some(edges[0].to) != following {
            let op = Op::Jump { go: edges[0].to as Pc };
            // Native code goes on through it, if it has the block that it leads to.
            let runs = runs * edges[0].share.max(1e-9);
            self.write_inst(Inst { op, pc: 0, blame: Blame::NONE, detail: Detail::None, owed: ABSENT }, runs, runs);
        }
    }

    fn write_inst(&mut self, Inst { mut op, pc, blame, detail, owed }: Inst, runs: f64, mut jumps: f64) {
        fn add<T>(table: &mut Vec<T>, entry: T) -> u32 {
            table.push(entry);
            table.len() as u32 - 1
        }
        match (&mut op, detail) {
            (Op::Call { call }, Detail::Call(entry)) => *call = add(&mut self.tables.calls, *entry),
            (Op::Shoot { shot, .. }, Detail::Shot(entry)) => *shot = add(&mut self.tables.shots, *entry),
            (Op::Row { table, .. }, Detail::Table(entry)) => *table = add(&mut self.tables.tables, *entry),
            (_, Detail::StatBlock(block)) => _ = self.listing.stat_blocks.insert(self.code.len() as Pc, block),
            _ => {}
        }
        if op.arithmetic_result().is_some() {
            jumps = runs * self.profile.jumps[pc as usize] / self.profile.runs[pc as usize].max(1.0);
        }
        self.code.push(op);
        self.spots.push(Spot { blame, ..self.program.spots[pc as usize] });
        self.listing.owed.push(owed);
        self.listing.profile.runs.push(runs);
        self.listing.profile.jumps.push(jumps);
    }
}

/// Chains blocks along the edges where a jump would cost most. The entry comes first, and what never runs last.
fn layout(graph: &Graph, shape: &Shape) -> Vec<usize> {
    let mut links: Vec<(f64, usize, usize)> = Vec::new();
    for &at in &shape.order {
        let Block { edges, runs, .. } = &graph.blocks[at];
        match graph.blocks[at].exit_op() {
            // A test needs a jump only if neither of its blocks follows, and then on its rarer side.
            Some(op) if op.reversed(0).is_some() => {
                let rarer = edges[0].share.min(edges[1].share);
                links.extend(edges.iter().map(|edge| (runs * (rarer + edge.share / 100.0), at, edge.to)));
            }
            Some(op) if !op.falls_through() => {}
            _ => links.push((runs * edges[0].share, at, edges[0].to)),
        }
    }
    links.sort_by(|a, b| b.0.total_cmp(&a.0));
    let count = graph.blocks.len();
    // For the block at either end of a chain, the one at its other end.
    let (mut next, mut is_first, mut other_end) = (vec![None; count], vec![true; count], Vec::from_iter(0..count));
    for (_, from, to) in links {
        let are_alike = (graph.blocks[from].runs > 0.0) == (graph.blocks[to].runs > 0.0);
        if are_alike && next[from].is_none() && is_first[to] && other_end[from] != to {
            let (first, last) = (other_end[from], other_end[to]);
            (next[from], is_first[to], other_end[first], other_end[last]) = (Some(to), false, last, first);
        }
    }
    let mut firsts: Vec<usize> = shape.order.iter().copied().filter(|&at| is_first[at]).collect();
    firsts[1..].sort_by_key(|&at| graph.blocks[at].runs == 0.0);
    firsts.into_iter().flat_map(|first| std::iter::successors(Some(first), |&at| next[at])).collect()
}
