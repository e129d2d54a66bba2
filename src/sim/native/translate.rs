//! Translates each instruction, or calls its handler.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData, StackSlot, Value};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::branches::Condition;
use super::calls::Otherwise;
use super::flow::Target;
use super::known::{Checked, Held, Known};
use super::stubs::Stubs;
use super::{Entry, Inputs};
use crate::optimise::Effects;
use crate::optimise::graph::{Detail, Edge, Graph, Inst};
use crate::optimise::live::Live;
use crate::program::Program;
use crate::program::layout::{ABSENT, Addr, cell, unit};
use crate::program::listing::Listing;
use crate::program::math::{Math, Test};
use crate::program::op::{How, Op, Period, UnitList};
use crate::program::tables::Role;
use crate::sim::counts::Counter;
use crate::sim::lookups::Question;

pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// How many bytes into a `Machine` a field lies.
macro_rules! field_of {
    ($($field:tt)*) => {
        std::mem::offset_of!($crate::sim::Machine, $($field)*) as i32
    };
}
pub(super) use field_of;

pub struct Translator<'a, 'f> {
    pub program: &'a Program,
    pub listing: &'a Listing,
    pub effects: Effects<'a>,
    pub graph: Graph,
    pub code: &'a mut FunctionBuilder<'f>,
    pub inputs: &'a mut Inputs,
    pub stubs: Stubs,
    /// Where `Native::entries` lie.
    pub entries: *const Option<Entry>,
    /// Where the address of the machine is kept through a call.
    pub home: StackSlot,
    /// The addresses of the machine and of its cells.
    pub machine: Variable,
    pub cells: Variable,
    /// The first stops the trial. The second takes a `Pc`, and returns it.
    pub fail: Block,
    pub exit: Block,
    /// By block.
    pub targets: Vec<Target>,
    pub live: Vec<Live>,
    /// By register.
    pub is_number: Vec<bool>,
    pub is_read_from_memory: Vec<bool>,
    /// Each store to a register's cell.
    pub stores: Vec<(ir::Inst, usize)>,
    pub known: Known,
    /// How many bits each integer sum may take.
    pub bits: foldhash::HashMap<Value, u32>,
    /// Whether `ship` is sure to be the voyaging ship.
    pub is_voyager: bool,
    pub is_function: bool,
    pub is_main: bool,
    pub is_cold: bool,
    /// Whether the block in hand runs often enough to repay long code in place of a call.
    pub is_busy: bool,
    /// Of the instruction in hand: whether nothing reads its result, whether that need not reach its cell, and whether
    /// it is often not whole.
    pub is_result_unused: bool,
    pub skips_store: bool,
    pub gives_fractions: bool,
    /// Whether any officer can be off duty.
    pub vacates: bool,
}

impl Translator<'_, '_> {
    /// One that always goes on to the next.
    pub(super) fn instruction(&mut self, inst: Inst) {
        match inst.op {
            Op::Copy { to, from } => {
                let value = self.get(from, self.type_held(from).unwrap_or(self.type_for(to)));
                let whole = self.whole(from);
                self.hold(value, Held { at: to, whole, ..self.known.get(from) });
            }
            Op::Add { to, a, b } => self.math(Math::Add, to, a, b),
            Op::Subtract { to, a, b } => self.math(Math::Subtract, to, a, b),
            Op::Multiply { to, a, b } => self.math(Math::Multiply, to, a, b),
            Op::Divide { to, a, b } => self.math(Math::Divide, to, a, b),
            Op::Min { to, a, b } => self.math(Math::Min, to, a, b),
            Op::Max { to, a, b } => self.math(Math::Max, to, a, b),
            Op::Math { math, to, a, b } => self.math(math, to, a, b),
            Op::Compare { test, to, a, b } => {
                let condition = self.test(test, a, b);
                let holds = self.truth(condition);
                self.put_truth(to, holds);
            }
            Op::Count { event } => self.count(event),
            Op::Load { to, thing, field: unit::HULL } if self.known.get(thing).is_somebody => self.hull(to, thing),
            Op::Load { to, thing, field } => {
                let handle = self.handle_with(thing, field);
                let value = self.field(handle, field, self.type_for(to));
                self.put(to, value);
            }
            Op::Store { thing, field, from } if field >= cell::END => {
                let (handle, value) = (self.handle_with(thing, field), self.get_any(from));
                if self.known.get(thing).is_somebody {
                    return self.set_field(handle, field, value);
                }
                let (is_nobody, done) = (self.code.ins().icmp_imm_u(IntCC::Equal, handle, 0), self.new_block());
                self.branch_if(is_nobody, done);
                self.set_field(handle, field, value);
                self.code.ins().jump(done, &[]);
                self.code.switch_to_block(done);
            }
            Op::Change { thing, stat, how, by } => self.change(inst, thing, stat, how, by),
            Op::Enter { unit } => {
                let handle = self.handle(unit, Checked::Unit);
                self.hold(handle, Held { at: cell::SHIP, ..self.known.get(unit) });
            }
            Op::Damage { .. } if self.is_busy => self.damage(inst),
            Op::Heal { to, part, amount } if let (true, Some(by @ 1..)) = (self.is_busy, self.in_voyager(part)) => {
                self.heal_voyager(to, part, by, amount);
            }
            Op::Call { .. } if self.is_busy => self.call_function(inst),
            Op::List { function, to, a, b, .. } if self.is_busy && function.reads_an_item() => {
                self.usually(inst, Otherwise::Rare, |this, unusual| this.list_item(to, a, b, unusual));
            }
            Op::Deadline { to, count, period: period @ (Period::Turn | Period::Round | Period::Day) } => {
                self.deadline(to, count, period)
            }
            Op::PartAt { to, unit, by } => self.part_at(to, unit, by, &inst),
            Op::EnterHost if self.is_main => self.enter_host(),
            Op::SailDay if self.program.voyage.is_some() => {
                self.usually(inst, Otherwise::Sometimes, |this, unusual| this.sail_day(unusual));
            }
            op if let Some(question) = Question::of(op, self.program, self.listing) => self.look_up(op, question),
            op if self.dice(op)
                || self.of_the_plane(op)
                || self.of_weapons(op)
                || self.is_busy && self.of_the_piles(&inst) => {}
            _ => self.call_and_go_on(inst),
        }
    }

    /// A block's last instruction and its exit together, if the exit only tests whether a weapon can fire.
    pub(super) fn fused_test(&mut self, last: Op, exit: Op, edges: &[Edge]) -> bool {
        let (Op::Ready { to, .. } | Op::CanAttack { to, .. }) = last else { return false };
        let (Op::JumpEqual { a, b, .. } | Op::JumpUnequal { a, b, .. }) = exit else { return false };
        if a != to || self.constant(b) != Some(0.0) {
            return false;
        }
        let no_edge = usize::from(matches!(exit, Op::JumpEqual { .. }));
        let (no, known) = self.require_able(last);
        if edges[no_edge].share < 0.5 {
            self.code.set_cold_block(no);
        }
        let leave = |this: &mut Self, truth: f64, edge: usize| {
            let truth = this.code.ins().f64const(truth);
            this.put(to, truth);
            this.jump_to(edges[edge].to);
        };
        leave(self, 1.0, 1 - no_edge);
        self.code.switch_to_block(no);
        self.known = known;
        leave(self, 0.0, no_edge);
        true
    }

    /// One that ends a block.
    pub(super) fn exit(&mut self, inst: Inst, edges: &[Edge]) {
        let condition = match inst.op {
            Op::JumpLess { a, b, .. } => self.test(Test::Less, a, b),
            Op::JumpAtMost { a, b, .. } => self.test(Test::AtMost, a, b),
            Op::JumpEqual { a, b, .. } => self.test(Test::Equal, a, b),
            Op::JumpUnequal { a, b, .. } => self.test(Test::Unequal, a, b),
            Op::JumpField { thing, field, set, .. } => {
                let handle = self.handle_with(thing, field);
                let bits = self.field(handle, field, I64);
                if set { self.is_set(bits) } else { self.is_set(bits).reversed() }
            }
            Op::JumpRoll { bits, reaches, stream, .. } => {
                let test = if reaches { IntCC::UnsignedGreaterThanOrEqual } else { IntCC::UnsignedLessThan };
                Condition::Whole(test, self.draw(stream), self.literal(bits))
            }
            Op::Loop { .. } => {
                self.spend_step();
                return self.jump_to(edges[0].to);
            }
            Op::NextPart { item, end, .. } => return self.next_part(item, end, false, edges),
            Op::NextWeapon { item, end, .. } => return self.next_part(item, end, true, edges),
            Op::NextUnit { item, cursor, list, .. }
                if list != UnitList::Enemies || self.program.values.battles.iter().all(|it| it.sides.len() <= 2) =>
            {
                return self.next_unit(item, cursor, list, edges);
            }
            Op::NextPick { .. } if self.is_busy => return self.next_pick(inst.op, edges),
            Op::Return { value } if self.is_function => return self.return_from_function(value),
            Op::Repeat { left, .. } => return self.repeat(left, edges),
            Op::Shoot { stream, .. }
                if let Detail::Shot(shot) = &inst.detail
                    && self.constant(shot.result).is_some_and(f64::is_nan) =>
            {
                return self.shoot(shot, stream, edges);
            }
            Op::Aim { far, weapon, part, .. } => return self.aim(far, weapon, part, edges),
            Op::Row { .. } | Op::EndDay { .. } | Op::NextHour { .. } | Op::NextTurn { .. } | Op::EndRound { .. } => {
                let (unusual, known) = (self.cold_block(), self.known.clone());
                match inst.op {
                    Op::Row { rolled, table } => self.row(rolled, table, &inst, edges, unusual),
                    Op::NextHour { hourly, .. } => self.next_hour(hourly, edges[1].to, unusual),
                    Op::NextTurn { .. } => self.next_turn(edges, unusual),
                    Op::EndRound { .. } => self.end_round(edges[0].to, unusual),
                    _ => self.end_day(edges[0].to, unusual),
                }
                self.known = known;
                return self.rarely(unusual, |this| this.call_and_branch(inst, edges));
            }
            _ => return self.call_and_branch(inst, edges),
        };
        // Cranelift lays out the second of the two blocks next.
        let (condition, [likely, unlikely]) =
            if edges[1].share > edges[0].share { (condition.reversed(), [1, 0]) } else { (condition, [0, 1]) };
        let (holds, [likely, unlikely]) =
            (self.truth(condition), [likely, unlikely].map(|at| self.target(edges[at].to)));
        self.code.ins().brif(holds, unlikely, &[], likely, &[]);
    }

    fn change(&mut self, inst: Inst, thing: Addr, stat: u32, how: How, by: Addr) {
        let stat = self.program.tables.stats.get(stat as usize);
        let Some(stat) = stat.filter(|stat| [Role::Plain, Role::Position].contains(&stat.role)) else {
            return self.call_and_go_on(inst);
        };
        let is_var = thing == ABSENT;
        if is_var && stat.at as usize >= self.program.memory.state.end || stat.at < cell::END {
            return self.call_and_go_on(inst);
        }
        let handle = if is_var { self.literal(0) } else { self.handle_with(thing, stat.at) };
        self.usually(inst, Otherwise::Sometimes, |this, unusual| {
            if !is_var && !this.known.get(thing).is_somebody && this.in_voyager(thing).is_none() {
                let is_nobody = this.code.ins().icmp_imm_u(IntCC::Equal, handle, 0);
                this.branch_if(is_nobody, unusual);
            }
            if stat.timed {
                let (next, never) =
                    (this.machine_field(field_of!(timers.next), F64), this.code.ins().f64const(f64::INFINITY));
                this.branch_on(Condition::Number(FloatCC::LessThan, next, never), unusual);
            }
            let (before, by) = (this.field(handle, stat.at, F64), this.get(by, F64));
            let after = match how {
                How::Set => by,
                How::Add => this.arithmetic(Math::Add, before, by),
                How::Multiply => this.arithmetic(Math::Multiply, before, by),
            };
            let [low, high] = [stat.min, stat.max].map(|bound| this.code.ins().f64const(bound));
            let capped = if stat.max == f64::INFINITY { after } else { this.least(high, after) };
            let bounded = if stat.min == f64::NEG_INFINITY { capped } else { this.most(low, capped) };
            this.set_field(handle, stat.at, bounded);
            if stat.role == Role::Position {
                this.note_move(handle);
            }
        });
    }

    pub(super) fn count(&mut self, counter: u32) {
        let counters = self.machine_field(field_of!(addresses.counters), I64);
        self.count_at(counters, counter as i32 * size_of::<Counter>() as i32);
        if let Some(&steps) = self.listing.steps.get(counter as usize).filter(|&&steps| steps > 0) {
            self.add_to_steps(-i64::from(steps));
        }
    }

    pub(super) fn count_at(&mut self, base: Value, offset: i32) {
        let (times, trials) =
            (std::mem::offset_of!(Counter, times) as i32, std::mem::offset_of!(Counter, trials) as i32);
        let one = self.literal(1);
        self.add_at(base, offset + times, one);
        let bit = self.machine_field(field_of!(counts.trial_bit), I64);
        let bits = self.code.ins().load(I64, TRUSTED, base, offset + trials);
        let bits = self.code.ins().bor(bits, bit);
        self.code.ins().store(TRUSTED, bits, base, offset + trials);
    }
}
