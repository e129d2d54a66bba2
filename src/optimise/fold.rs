//! Rewrites one instruction in the light of what is known before it.

use super::Optimiser;
use super::facts::{Claim, Claims, Facts, without_result};
use super::graph::{Detail, Inst};
use crate::program::layout::{ABSENT, AUTOMATIC_FAILURE, Addr, cell, from_index, part, to_index, unit};
use crate::program::math::{Math, Test};
use crate::program::op::Op;
use crate::program::operands::Access;

pub struct Folder<'a, 'p> {
    pub optimiser: &'a mut Optimiser<'p>,
    pub claims: Claims,
    /// Whether to read a part's fields straight from its unit. Less is known of such a read, so it is done last.
    pub skips_parts: bool,
}

impl Folder<'_, '_> {
    /// Gives whether the instruction is still needed, and moves the facts past it.
    pub fn instruction(&mut self, inst: &mut Inst, facts: &mut Facts) -> bool {
        self.read_sources(inst, facts);
        if let Some(op) = self.simpler(inst.op, facts) {
            (inst.op, inst.detail) = (op, Detail::None);
        }
        match inst.op {
            Op::Copy { to, from } if from == to || from == self.claims.source(facts, to) => return false,
            Op::Enter { unit } if unit == cell::SHIP || unit == self.claims.source(facts, cell::SHIP) => return false,
            _ => {}
        }
        self.forget(facts, inst);
        if let Some(claim) = Claim::after(inst, &self.optimiser.effects) {
            self.learn(facts, claim);
        }
        // What is stored for `nobody` is lost.
        if let Op::Store { thing, field, from } = inst.op
            && self.is_set(thing, facts)
        {
            self.learn(facts, Claim::Gives(Op::Load { to: ABSENT, thing, field }, from));
        }
        if let (Op::PartAt { to, by, .. }, &Detail::StatBlock(stat_block)) = (inst.op, &inst.detail) {
            self.learn(facts, Claim::Part { at: to, stat_block, by });
        }
        true
    }

    /// Rewrites a block's exit, and gives whether it jumps, if that is known.
    pub fn exit(&mut self, inst: &mut Inst, facts: &Facts) -> Option<bool> {
        self.read_sources(inst, facts);
        let zero = self.optimiser.constant(0.0);
        if let Op::JumpField { thing, field, set, go } = inst.op {
            if let Some(jumps) = self.outcome(inst.op, facts) {
                return Some(jumps);
            }
            if let Some(a) = self.value_of(Op::Load { to: ABSENT, thing, field }, facts) {
                inst.op = jump(if set { Test::Unequal } else { Test::Equal }, a, zero);
            } else if let Some((thing, field)) = self.through_unit(thing, field, facts) {
                inst.op = Op::JumpField { thing, field, set, go };
            }
        }
        if let Op::JumpEqual { a, b, .. } | Op::JumpUnequal { a, b, .. } = inst.op
            && b == zero
            && self.optimiser.constant_at(a).is_none()
            && let Some(Op::Compare { test, a, b, .. }) = self.claims.origin(facts, a)
        {
            let when_true = jump(test, a, b);
            inst.op = if matches!(inst.op, Op::JumpUnequal { .. }) { when_true } else { when_true.reversed(0)? };
        }
        self.outcome(inst.op, facts)
    }

    /// What an `Aim` comes to, if it is at the hull of a unit that the weapon has been found able to attack.
    pub fn sure_aim(&mut self, op: Op, facts: &Facts) -> Option<Op> {
        let Op::Aim { far, weapon, part, .. } = op else { return None };
        let Op::Load { thing: unit, field: unit::HULL, .. } = self.claims.origin(facts, part)? else { return None };
        let can_attack = self.claims.holder(facts, Op::CanAttack { to: ABSENT, weapon, unit })?;
        self.is_set(can_attack, facts).then_some(Op::Expend { far, weapon, unit })
    }

    /// Whether a cell is known not to hold 0.
    fn is_set(&mut self, at: Addr, facts: &Facts) -> bool {
        let zero = self.optimiser.constant(0.0);
        self.outcome(jump(Test::Equal, at, zero), facts) == Some(false)
    }

    /// Learns what it shows that a test did or did not jump.
    pub fn learn_outcome(&mut self, facts: &mut Facts, op: Op, jumps: bool) {
        let zero = self.optimiser.constant(0.0);
        let (op, jumps) = match op {
            Op::NextTurn { .. } if !jumps => (jump(Test::Equal, cell::SHIP, zero), false),
            Op::NextUnit { item, .. } if jumps => (jump(Test::Equal, item, zero), false),
            _ => (op, jumps),
        };
        let Some((test, is_reversed)) = self.normal_form(op) else { return };
        let holds = jumps != is_reversed;
        match test {
            Op::JumpField { thing, field, .. } if !holds => {
                let load = Op::Load { to: ABSENT, thing, field };
                self.learn(facts, Claim::Gives(load, zero));
            }
            Op::JumpEqual { a, b, .. } if self.optimiser.constant_at(b).is_some() => {
                let origin = self.claims.origin(facts, a);
                if holds {
                    // No script can tell 0 from −0.
                    self.learn(facts, Claim::Same(a, b));
                    origin.into_iter().for_each(|op| self.learn(facts, Claim::Gives(op, b)));
                } else {
                    self.learn(facts, Claim::Jumps(test, false));
                    if let Some(Op::Load { thing, field, .. }) = origin.filter(|_| b == zero) {
                        self.learn(facts, Claim::Jumps(Op::JumpField { thing, field, set: true, go: 0 }, true));
                    }
                }
            }
            _ => self.learn(facts, Claim::Jumps(test, holds)),
        }
    }

    pub fn forget(&self, facts: &mut Facts, inst: &mut Inst) {
        self.claims.forget(facts, inst, &self.optimiser.effects);
    }

    fn learn(&mut self, facts: &mut Facts, claim: Claim) {
        self.claims.learn(facts, claim, &self.optimiser.effects);
    }

    fn read_sources(&self, inst: &mut Inst, facts: &Facts) {
        inst.operands(|at, access| {
            if access == Access::Read && self.optimiser.constant_at(*at).is_none() {
                *at = self.claims.source(facts, *at);
            }
        });
    }

    /// A test as a `Claim::Jumps` has it, and whether that is its reverse.
    fn normal_form(&self, op: Op) -> Option<(Op, bool)> {
        let equal = |a, b| match self.optimiser.constant_at(a) {
            Some(_) => jump(Test::Equal, b, a),
            None => jump(Test::Equal, a, b),
        };
        Some(match op {
            Op::JumpLess { a, b, .. } => (jump(Test::Less, a, b), false),
            Op::JumpAtMost { a, b, .. } => (jump(Test::Less, b, a), true),
            Op::JumpEqual { a, b, .. } => (equal(a, b), false),
            Op::JumpUnequal { a, b, .. } => (equal(a, b), true),
            Op::JumpField { thing, field, set, .. } => (Op::JumpField { thing, field, set: true, go: 0 }, !set),
            _ => return None,
        })
    }

    /// Whether a test jumps, if that is known.
    fn outcome(&self, op: Op, facts: &Facts) -> Option<bool> {
        let (test, is_reversed) = self.normal_form(op)?;
        let constant = |at| self.optimiser.constant_at(at);
        let recalled = |test: Op| {
            self.claims.find(facts, |claim| {
                if let Claim::Jumps(op, holds) = *claim
                    && op == test
                {
                    Some(holds)
                } else {
                    None
                }
            })
        };
        let holds = match test {
            Op::JumpLess { a, b, .. } if let (Some(a), Some(b)) = (constant(a), constant(b)) => Some(a < b),
            Op::JumpEqual { a, b, .. } if let (Some(a), Some(b)) = (constant(a), constant(b)) => Some(a == b),
            Op::JumpEqual { a, b, .. } if constant(b) == Some(0.0) => match self.claims.origin(facts, a) {
                Some(Op::PartAt { .. }) => Some(false),
                Some(Op::Load { thing, field, .. }) => {
                    recalled(Op::JumpField { thing, field, set: true, go: 0 }).map(|is_set| !is_set)
                }
                _ => None,
            },
            _ => None,
        };
        Some(holds.or_else(|| recalled(test))? != is_reversed)
    }

    fn simpler(&mut self, op: Op, facts: &Facts) -> Option<Op> {
        if let Op::Store { thing, field, from } = op {
            return Some(Op::Copy { to: self.fixed_place(thing, field)?, from });
        }
        let (key, to) = without_result(op)?;
        if let Some(from) = self.value_of(key, facts) {
            return Some(Op::Copy { to, from });
        }
        let Op::Load { thing, field, .. } = op else { return None };
        let (thing, field) = self.through_unit(thing, field, facts)?;
        Some(Op::Load { to, thing, field })
    }

    fn through_unit(&self, thing: Addr, field: u32, facts: &Facts) -> Option<(Addr, u32)> {
        match self.claims.origin(facts, thing) {
            Some(Op::PartAt { unit, by, .. }) if self.skips_parts => Some((unit, by + field)),
            _ => None,
        }
    }

    /// A cell that holds what an instruction would give.
    fn value_of(&mut self, op: Op, facts: &Facts) -> Option<Addr> {
        self.optimiser.effects.read_by(op)?;
        let folded = match op {
            Op::Add { a, b, .. } => self.arithmetic(Math::Add, a, b),
            Op::Subtract { a, b, .. } => self.arithmetic(Math::Subtract, a, b),
            Op::Multiply { a, b, .. } => self.arithmetic(Math::Multiply, a, b),
            Op::Divide { a, b, .. } => self.arithmetic(Math::Divide, a, b),
            Op::Min { a, b, .. } => self.arithmetic(Math::Min, a, b),
            Op::Max { a, b, .. } => self.arithmetic(Math::Max, a, b),
            Op::Math { math, a, b, .. } => self.arithmetic(math, a, b),
            Op::Compare { test, a, b, .. } => {
                self.outcome(jump(test, a, b), facts).map(|holds| self.optimiser.constant(holds.into()))
            }
            Op::Load { thing, field, .. } => self.field(thing, field, facts),
            _ => self.of_known_unit(op).map(|value| self.optimiser.constant(value)),
        };
        folded.or_else(|| self.claims.holder(facts, op))
    }

    fn arithmetic(&mut self, math: Math, a: Addr, b: Addr) -> Option<Addr> {
        match (math, self.optimiser.constant_at(a), self.optimiser.constant_at(b)) {
            (_, Some(a), Some(b)) => {
                Some(math.of(a, b)).filter(|result| result.is_finite()).map(|result| self.optimiser.constant(result))
            }
            (Math::Add | Math::Subtract, _, Some(0.0)) | (Math::Multiply | Math::Divide, _, Some(1.0)) => Some(a),
            (Math::Add, Some(0.0), _) | (Math::Multiply, Some(1.0), _) | (Math::Multiply, _, Some(0.0)) => Some(b),
            (Math::Multiply, Some(0.0), _) => Some(a),
            _ => None,
        }
    }

    /// How far a cell's handle lies from the voyaging ship's, if it is known to be that ship or one of its parts.
    fn in_voyager(&self, at: Addr) -> Option<u32> {
        self.optimiser.program.in_voyager(self.optimiser.constant_at(at)?)
    }

    fn fixed_place(&self, thing: Addr, field: u32) -> Option<Addr> {
        let program = self.optimiser.program;
        let at = self.in_voyager(thing)? + program.voyage?.ship + field;
        ((at as usize) < program.memory.state.end).then_some(at)
    }

    fn field(&mut self, thing: Addr, field: u32, facts: &Facts) -> Option<Addr> {
        if self.optimiser.constant_at(thing).is_some_and(|handle| handle.to_bits() == 0) {
            return Some(self.optimiser.constant(0.0));
        }
        let known_part = match self.in_voyager(thing) {
            Some(0) if field == unit::STAT_BLOCK => return Some(self.optimiser.constant(0.0)),
            Some(by) => (by != 0).then_some((0, by)),
            None => self.claims.find(facts, |claim| match *claim {
                Claim::Part { at, stat_block, by } if at == thing => Some((stat_block, by)),
                _ => None,
            }),
        };
        if let Some(value) = known_part.and_then(|(stat_block, by)| self.settled(stat_block, by, field)) {
            return Some(self.optimiser.constant(value));
        }
        match self.claims.origin(facts, thing) {
            Some(Op::PartAt { unit, .. }) if field == part::UNIT => Some(unit),
            _ => self.fixed_place(thing, field).map(|at| self.claims.source(facts, at)),
        }
    }

    fn settled(&mut self, stat_block: usize, by: u32, field: u32) -> Option<f64> {
        let program = self.optimiser.program;
        let index = program.settled_cell(stat_block, by, field)?;
        self.optimiser.listing.folded.push((stat_block, index));
        Some(program.values.stat_blocks[stat_block].cells[index])
    }

    /// What an instruction gives for `nobody` or for the voyaging ship.
    fn of_known_unit(&self, op: Op) -> Option<f64> {
        let program = self.optimiser.program;
        let constant = |at| self.optimiser.constant_at(at);
        let voyager = |at| program.voyage.filter(|_| self.in_voyager(at) == Some(0)).map(|voyage| voyage.ship);
        match op {
            Op::PartAt { unit, by, .. } => Some(from_index(voyager(unit)? + by)),
            Op::PartNamed { unit, .. } if constant(unit).is_some_and(|handle| handle.to_bits() == 0) => Some(0.0),
            Op::PartNamed { unit, name, .. } => {
                let (ship, name) = (voyager(unit)?, to_index(constant(name)?));
                Some(from_index(program.values.stat_blocks[0].part_named(name).map_or(0, |by| ship + by)))
            }
            Op::Bonus { unit, post, .. } => {
                let (_, post) = (voyager(unit)?, to_index(constant(post)?));
                let officers = &program.values.stat_blocks[0].officers;
                officers.iter().all(|officer| officer.post != post).then_some(AUTOMATIC_FAILURE)
            }
            _ => None,
        }
    }
}

fn jump(test: Test, a: Addr, b: Addr) -> Op {
    match test {
        Test::Less => Op::JumpLess { a, b, go: 0 },
        Test::AtMost => Op::JumpAtMost { a, b, go: 0 },
        Test::Equal => Op::JumpEqual { a, b, go: 0 },
        Test::Unequal => Op::JumpUnequal { a, b, go: 0 },
    }
}
