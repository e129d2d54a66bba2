//! A function as a graph of blocks, with registers of its own.

use foldhash::HashMap;

use crate::program::Program;
use crate::program::layout::{ABSENT, Addr};
use crate::program::listing::{Listing, Profile};
use crate::program::op::{Op, Pc};
use crate::program::operands::Access;
use crate::program::tables::{Call, Shot, Table};
use crate::program::trace::Blame;

/// Registers are numbered from here, past any real cell, until they are given cells at the end.
pub const FIRST_REGISTER: Addr = 1 << 30;

/// A `Count` of this spends a step, for a call or a turn of a loop that was written out.
pub const STEP: u32 = ABSENT;

/// Which of the graph's registers a cell is.
pub fn register(at: Addr) -> Option<usize> {
    at.checked_sub(FIRST_REGISTER).map(|index| index as usize)
}

#[derive(Clone)]
pub struct Inst {
    /// Its `go` means nothing: the block's edges say where it leads.
    pub op: Op,
    /// Where it came from.
    pub pc: Pc,
    pub blame: Blame,
    pub detail: Detail,
    /// As `Listing::owed`.
    pub owed: u32,
}

/// An instruction's own copy of its entry in a table.
#[derive(Clone)]
pub enum Detail {
    None,
    Call(Box<Call>),
    Shot(Box<Shot>),
    /// Each row's `go` is an index into the block's edges.
    Table(Box<Table>),
    /// For a `PartAt`, the stat block that its unit is known to have.
    StatBlock(usize),
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: usize,
    /// Of the block's runs.
    pub share: f64,
}

#[derive(Clone, Default)]
pub struct Block {
    pub body: Vec<Inst>,
    /// With none, it takes its one edge.
    pub exit: Option<Inst>,
    /// Where the exit falls through to, if it can, and then where it jumps.
    pub edges: Vec<Edge>,
    pub runs: f64,
    /// Where it started in the listing that it was read from.
    pub pc: Pc,
}

/// The first block is the entry, and no edge leads to it.
#[derive(Default)]
pub struct Graph {
    pub blocks: Vec<Block>,
    /// For each register, the cell that it was read from.
    pub homes: Vec<Addr>,
    pub args: Vec<Addr>,
    /// The arguments that a caller reads back.
    pub results: Vec<Addr>,
    pub inlined_depth: u32,
}

impl Inst {
    /// Another instruction from the same place.
    pub fn beside(&self, op: Op) -> Self {
        Self { op, pc: self.pc, blame: self.blame, detail: Detail::None, owed: ABSENT }
    }

    /// As `Op::operands`, with those in its table.
    pub fn operands(&mut self, mut visit: impl FnMut(&mut Addr, Access)) {
        self.op.operands(&mut visit);
        match &mut self.detail {
            Detail::Call(call) => {
                for (index, arg) in call.args.iter_mut().enumerate() {
                    visit(arg, if call.written.contains(&index) { Access::Update } else { Access::Read });
                }
                visit(&mut call.to, Access::Write);
            }
            Detail::Shot(shot) => {
                let Shot { weapon, part, bonus, advantage, disadvantage, result, amount, critical } = &mut **shot;
                for at in [weapon, part, bonus, advantage, disadvantage, result] {
                    visit(at, Access::Read);
                }
                visit(amount, Access::Write);
                visit(critical, Access::Write);
            }
            Detail::Table(table) => visit(&mut table.to, Access::Write),
            Detail::None | Detail::StatBlock(_) => {}
        }
    }
}

impl Block {
    pub fn leading_to(to: usize, body: Vec<Inst>, runs: f64) -> Self {
        Self { body, edges: vec![Edge { to, share: 1.0 }], runs, ..Self::default() }
    }

    pub fn insts(&mut self) -> impl DoubleEndedIterator<Item = &mut Inst> {
        self.body.iter_mut().chain(&mut self.exit)
    }

    pub fn size(&self) -> usize {
        self.body.len() + usize::from(self.exit.is_some())
    }

    pub fn exit_op(&self) -> Option<Op> {
        self.exit.as_ref().map(|exit| exit.op)
    }

    /// Whether an edge stands for the end of a battle, which may come from anywhere.
    pub fn is_battle_exit(&self, edge: usize) -> bool {
        edge == 1 && matches!(self.exit_op(), Some(Op::BeginBattle { .. }))
    }

    /// Drops its exit, for one of its edges.
    pub fn always_take(&mut self, edge: usize) {
        (self.exit, self.edges) = (None, vec![Edge { share: 1.0, ..self.edges[edge] }]);
    }
}

impl Graph {
    /// `None` if it names a cell, a counter or a place that is not there.
    pub fn read(
        program: &Program,
        listing: &Listing,
        profile: &Profile,
        entry: Pc,
        function: Option<u32>,
    ) -> Option<Self> {
        let (starts, end) = block_starts(listing, entry)?;
        let block_at = |pc: Pc| 1 + starts.partition_point(|&start| start < pc);
        let runs = |pc: Pc| profile.runs[pc as usize];
        let mut blocks = vec![Block { pc: entry, ..Block::leading_to(1, Vec::new(), runs(entry)) }];
        for (&start, &end) in starts.iter().zip(starts[1..].iter().chain([&end])) {
            let mut block = Block { pc: start, ..Block::leading_to(block_at(end), Vec::new(), runs(start)) };
            for pc in start..end {
                let mut inst = read_inst(program, listing, pc)?;
                match inst.op {
                    Op::Note { .. } => {}
                    Op::Jump { go } => block.edges[0].to = block_at(go),
                    op if op.falls_through() && op.go().is_none() => block.body.push(inst),
                    op => {
                        let places = successors(listing, pc)?;
                        let jumps = profile.jumps[pc as usize].min(runs(pc));
                        let taken = |(edge, &place): (usize, &Pc)| match op {
                            Op::Row { .. } => runs(place),
                            _ if places.len() == 1 => 1.0,
                            _ if edge == 0 => runs(pc) - jumps,
                            _ => jumps,
                        };
                        let taken: Vec<f64> = places.iter().enumerate().map(taken).collect();
                        let all = taken.iter().sum::<f64>().max(f64::MIN_POSITIVE);
                        let edge = |(&place, taken): (&Pc, f64)| Edge { to: block_at(place), share: taken / all };
                        block.edges = places.iter().zip(taken).map(edge).collect();
                        if let Detail::Table(table) = &mut inst.detail {
                            let rows = table.rows.iter_mut().chain(&mut table.dense);
                            rows.for_each(|row| row.go = places.partition_point(|&place| place < row.go) as Pc);
                        }
                        block.exit = Some(inst);
                    }
                }
            }
            blocks.push(block);
        }
        let mut graph = Self { blocks, ..Self::default() };
        graph.name_registers(program, listing, function).then_some(graph)
    }

    /// Gives whether every operand exists.
    fn name_registers(&mut self, program: &Program, listing: &Listing, function: Option<u32>) -> bool {
        let args = function.map_or(&[][..], |function| &listing.tables.functions[function as usize].args);
        let is_private = |at: Addr| {
            at as usize >= program.memory.state.end
                && program.readings.iter().all(|reading| reading.value != at && reading.when != at)
        };
        let (mut names, homes) = (HashMap::<Addr, Addr>::default(), &mut self.homes);
        let mut name = |at: Addr| {
            *names.entry(at).or_insert_with(|| {
                homes.push(at);
                FIRST_REGISTER + homes.len() as Addr - 1
            })
        };
        self.args = args.iter().map(|&at| name(at)).collect();
        let (cells, mut is_sound) = (listing.cell_count(program), true);
        for inst in self.blocks.iter_mut().flat_map(Block::insts) {
            inst.operands(|at, access| {
                is_sound &= (*at as usize) < cells;
                if access != Access::Read && is_private(*at) {
                    name(*at);
                }
            });
        }
        for inst in self.blocks.iter_mut().flat_map(Block::insts) {
            inst.operands(|at, _| *at = names.get(at).copied().unwrap_or(*at));
        }
        if let Some(call) = listing.tables.calls.iter().find(|call| Some(call.function) == function) {
            self.results = call.written.iter().map(|&arg| self.args[arg]).collect();
        }
        is_sound
    }

    pub fn new_register(&mut self) -> Addr {
        self.homes.push(ABSENT);
        FIRST_REGISTER + self.homes.len() as Addr - 1
    }

    pub fn push(&mut self, block: Block) -> usize {
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    pub fn size(&self) -> usize {
        self.blocks.iter().map(Block::size).sum()
    }
}

fn read_inst(program: &Program, listing: &Listing, pc: Pc) -> Option<Inst> {
    let (op, tables) = (listing.code[pc as usize], &listing.tables);
    let detail = match op {
        Op::Call { call } => Detail::Call(tables.calls.get(call as usize)?.clone().into()),
        Op::Shoot { shot, .. } => Detail::Shot((*tables.shots.get(shot as usize)?).into()),
        Op::Row { table, .. } => Detail::Table(tables.tables.get(table as usize)?.clone().into()),
        Op::PartAt { .. } if let Some(&block) = listing.stat_blocks.get(&pc) => Detail::StatBlock(block),
        Op::Count { event } if event as usize >= listing.counter_count(program) => return None,
        _ => Detail::None,
    };
    Some(Inst { op, pc, blame: listing.spots[pc as usize].blame, detail, owed: ABSENT })
}

/// In the order of a block's edges. Those of a table ascend.
pub fn successors(listing: &Listing, pc: Pc) -> Option<Vec<Pc>> {
    let op = *listing.code.get(pc as usize)?;
    let Op::Row { table, .. } = op else {
        return Some(op.falls_through().then_some(pc + 1).into_iter().chain(op.go()).collect());
    };
    let mut places: Vec<Pc> = listing.tables.tables.get(table as usize)?.rows.iter().map(|row| row.go).collect();
    places.sort_unstable();
    places.dedup();
    Some(places)
}

/// Where each block of a function starts, and where the last ends.
fn block_starts(listing: &Listing, entry: Pc) -> Option<(Vec<Pc>, Pc)> {
    let (mut starts, mut pc, mut furthest) = (vec![entry], entry, entry);
    while pc <= furthest {
        let op = *listing.code.get(pc as usize)?;
        if op.falls_through() && op.go().is_none() {
            furthest = furthest.max(pc + 1);
        } else {
            let places = successors(listing, pc)?;
            furthest = places.iter().copied().fold(furthest, Pc::max);
            starts.extend(places.into_iter().chain([pc + 1]));
        }
        pc += 1;
    }
    starts.sort_unstable();
    starts.dedup();
    starts.retain(|&start| start < pc);
    (starts[0] == entry).then_some((starts, pc))
}
