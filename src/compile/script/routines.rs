//! Calling rules, tables and checks: inline if they are small, and otherwise as functions.

use super::dice::DiceMode;
use super::exit::Goal;
use crate::compile::code::{Cause, Counted, Inlined, Touch};
use crate::compile::pass::Pass;
use crate::compile::play::FunctionKind;
use crate::compile::value::{At, Value};
use crate::document::model::{RoutineKind, Rule};
use crate::fault::Result;
use crate::program::layout::cell;
use crate::program::math::Test;
use crate::typecheck::symbols::noun_of;
use crate::typecheck::tree::Expr;
use crate::typecheck::{Act, Fact, Type};

/// A routine with no more text than this is inlined where it is called, so that its arguments fold.
const SMALL_ROUTINE: usize = 260;
const MOST_INLINED: usize = 12;
/// A function that has this many instructions inlines no more routines.
const LARGE_FUNCTION: usize = 4000;

impl<'d> Pass<'d> {
    pub fn routine_call(&mut self, index: usize, args: &'d [Expr], call: &Expr, goal: Goal) -> Result<Value> {
        let mut values = Vec::with_capacity(args.len());
        for (at, arg) in args.iter().enumerate() {
            let value = self.value(arg)?;
            values.push(self.keep_across(value, &args[at + 1..]));
        }
        self.frame.span = call.span;
        let dice_mode = if self.damage_terms.contains(call) { self.frame.dice_mode } else { DiceMode::Rolled };
        self.call_routine(index, &values, goal, dice_mode)
    }

    pub fn call_routine(&mut self, index: usize, args: &[Value], goal: Goal, dice_mode: DiceMode) -> Result<Value> {
        self.layout.reads_ship = true;
        if self.frame.context.is_simultaneous
            && matches!(&self.symbols.routine(index).1.kind, RoutineKind::Rule(rule) if rule.waits)
        {
            self.defer(Act::Call(index), args);
            return Ok(self.apply_goal(goal, Value::empty(self.checked.routine(index).ty)));
        }
        let routine = self.checked.routine(index);
        if routine.size <= SMALL_ROUTINE && self.can_inline(Inlined::Routine(index)) {
            return self.inline_with_mode(index, args, goal, None, dice_mode);
        }
        let value = self.call_function(FunctionKind::Routine(index, dice_mode), args, routine.ty, Vec::new());
        Ok(self.apply_goal(goal, value))
    }

    pub fn can_inline(&self, inlined: Inlined) -> bool {
        let body = &self.body;
        body.inlined.len() < MOST_INLINED && body.code.len() < LARGE_FUNCTION && !body.inlined.contains(&inlined)
    }

    /// Inlines a routine. A listener is given its event's payload.
    pub fn inline(&mut self, index: usize, args: &[Value], goal: Goal, heard: Option<usize>) -> Result<Value> {
        self.inline_with_mode(index, args, goal, heard, DiceMode::Rolled)
    }

    pub fn inline_with_mode(
        &mut self,
        index: usize,
        args: &[Value],
        goal: Goal,
        heard: Option<usize>,
        dice_mode: DiceMode,
    ) -> Result<Value> {
        let (name, routine) = self.symbols.routine(index);
        self.touch(Touch::Routine(index));
        self.body.inlined.push(Inlined::Routine(index));
        let value = self.in_definition(noun_of(routine), name, |pass| {
            (pass.frame.dice_mode, pass.frame.mode_is_for_damage_only) = (dice_mode, true);
            if heard.is_some() {
                pass.frame.payload = heard;
                pass.frame.begin_listening();
            }
            for (&arg, &value) in pass.checked.routine(index).args.iter().zip(args) {
                pass.bind(arg, value, Self::keep_across_calls);
            }
            pass.with_exit(goal, |pass, exit| match &routine.kind {
                RoutineKind::Rule(rule) => pass.rule(index, rule, exit),
                RoutineKind::Table(table) => pass.table(index, table, exit),
                RoutineKind::Check(check) => pass.group_check(index, check, exit),
            })
        });
        self.body.inlined.pop();
        Ok(value?.typed(self.checked.routine(index).ty))
    }

    fn rule(&mut self, index: usize, rule: &'d Rule, exit: usize) -> Result<()> {
        let (name, routine) = self.symbols.routine(index);
        let skipped = self.label();
        if let Some(when) = &rule.when {
            let holds = self.label();
            self.evaluate(when, Goal::Branch(holds, skipped))?;
            self.place_label(holds);
        }
        if self.body.is_reachable {
            // `wrecked` only carries out what something else has caused.
            if rule.cause {
                self.frame.blame.strong = self.cause(Cause::Routine(index));
            } else if routine.args.is_empty() && name != "wrecked" {
                self.frame.blame.weak = self.cause(Cause::Routine(index));
            }
            if let (Some(code), Some(recharge)) = (&rule.recharge, &self.checked.routine(index).recharge) {
                self.open(code);
                self.found.insert(Fact::Recharges(index));
                let (ship, at) = (self.ship(), self.layout.place_of(Fact::Recharges(index)));
                let ready_at = self.load(ship, at, Type::Number);
                self.guard_on(Test::AtMost, ready_at, Value::new(Type::Number, At::Volatile(cell::CLOCK)), skipped);
                let ready_at = self.deadline(recharge)?;
                self.put(ship, at, ready_at);
            }
            self.count(Counted::Routine(index, 0));
            self.run(&rule.script, exit)?;
        }
        self.place_label(skipped);
        self.exit_empty(exit);
        Ok(())
    }
}
