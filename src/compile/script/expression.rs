//! Expressions, as values and as conditions.

use super::exit::Goal;
use crate::compile::code::{Label, Touch};
use crate::compile::pass::Pass;
use crate::compile::value::{At, Value};
use crate::document::model::Code;
use crate::fault::Result;
use crate::program::math::{Math, Test};
use crate::program::op::Op;
use crate::typecheck::tree::{Expr, ExprKind, Script};
use crate::typecheck::{Fact, Operation, Type, walk};

/// Many times what the largest rule set takes, and a second or two of work.
const MOST_WORK: usize = 3_000_000;
/// How far to look through params for a call.
const PARAM_DEPTH: u32 = 2;

impl<'d> Pass<'d> {
    /// Lowers an expression. Its value means something only if that is the goal.
    pub fn expression(&mut self, expr: &'d Expr, goal: Goal) -> Result<Value> {
        if let ExprKind::Name(index) = expr.kind {
            let name = self.name_literal(index);
            return Ok(self.apply_goal(goal, name));
        }
        self.work += 1;
        if self.work > MOST_WORK {
            let fault =
                self.fault(expr.span, format!("the scripts come to more than {MOST_WORK} terms, which is the limit"));
            return Err(
                fault.help("a param is written out at each use, and a rule once for each event rule that leads to it")
            );
        }
        self.frame.span = expr.span;
        // These can go straight to the goal, with no value in between.
        let value = match (&expr.kind, goal) {
            (ExprKind::Param(index), _) => {
                self.with_dice_mode(self.dice_mode_for(expr), |pass| pass.param(*index, goal))?
            }
            (ExprKind::Routine { index, args }, _) => self.routine_call(*index, args, expr, goal)?,
            (ExprKind::Call(call), _) => self.call(call, goal)?,
            (ExprKind::If { condition, then, otherwise }, _) => self.if_value(condition, [then, otherwise], goal)?,
            (ExprKind::Not(operand), Goal::Branch(yes, no)) => self.expression(operand, Goal::Branch(no, yes))?,
            (ExprKind::Binary { op, left, right }, _) => self.binary(Operation::from(*op), left, right, expr, goal)?,
            _ => {
                let value = self.plain_value(expr)?.typed(expr.ty);
                self.apply_goal(goal, value)
            }
        };
        Ok(value.typed(expr.ty))
    }

    fn plain_value(&mut self, expr: &'d Expr) -> Result<Value> {
        Ok(match &expr.kind {
            ExprKind::Number(number) => Value::number(*number),
            ExprKind::Knob(slot) => Value::of_known(Type::Number, self.trace.slot(*slot)),
            ExprKind::Empty => Value::ZERO,
            ExprKind::Local(id) => self.local(*id),
            ExprKind::Rolled => self.rolled(expr),
            ExprKind::Var(id) => self.read_field(None, *id)?,
            ExprKind::Metric(name) => self.measured[name].value,
            ExprKind::Ship => self.ship(),
            ExprKind::Voyager => self.voyager(),
            ExprKind::Bearer => self.frame.bearer.expect("only an effect has `self`"),
            ExprKind::Payload(index) => self.current_payload().fields[*index].value,
            ExprKind::Voyage(field) => Value::of_known(Type::Number, field.value(self.document, self.trace)),
            ExprKind::Field { thing, field } => {
                let thing = self.value(thing)?;
                match self.symbols.fields[*field].is_formula {
                    true => self.use_formula(thing, *field, expr)?,
                    false => self.read_field(Some(thing), *field)?,
                }
            }
            ExprKind::Part { unit, name } => {
                let unit = self.value(unit)?;
                self.part_named(unit, Value::index(Type::Name, *name))
            }
            ExprKind::Ready(weapon) => {
                let weapon = self.value(weapon)?;
                let weapon = self.cell(weapon);
                self.produce(Type::Truth, |to| Op::Ready { to, weapon })
            }
            ExprKind::Dice { count, die } => self.dice(count, *die, expr)?,
            ExprKind::AnyDice { count, sides, die, as_pool } => self.any_dice([count, sides], *die, *as_pool, expr)?,
            ExprKind::Items { items, is_ranked } => self.items(items, *is_ranked)?,
            ExprKind::ListCall { function, args } => self.list_call(*function, args, expr)?,
            ExprKind::Draw { deck, refill } => self.draw(deck, refill.as_deref(), expr)?,
            ExprKind::Negate(operand) => {
                let operand = self.value(operand)?;
                self.math(Math::Subtract, Value::ZERO, operand)
            }
            ExprKind::Not(operand) => {
                let operand = self.value(operand)?;
                self.compare(Test::Equal, operand, Value::ZERO)
            }
            ExprKind::Emit { event, fields } => self.emit_event(*event, fields, expr.span)?,
            other => unreachable!("{other:?} is lowered by whatever holds it"),
        })
    }

    pub fn value(&mut self, expr: &'d Expr) -> Result<Value> {
        self.expression(expr, Goal::Value)
    }

    pub fn discard(&mut self, expr: &'d Expr) -> Result<()> {
        self.expression(expr, Goal::Nothing).map(drop)
    }

    pub fn condition(&mut self, expr: &'d Expr, yes: Label, no: Label) -> Result<()> {
        if self.body.is_reachable { self.expression(expr, Goal::Branch(yes, no)).map(drop) } else { Ok(()) }
    }

    /// Goes on if the condition holds, and otherwise to `otherwise`.
    pub fn require(&mut self, condition: &'d Expr, otherwise: Label) -> Result<()> {
        let yes = self.label();
        self.condition(condition, yes, otherwise)?;
        self.place_label(yes);
        Ok(())
    }

    fn name_literal(&mut self, index: u32) -> Value {
        // Whatever stat block is named may be spawned.
        self.found.extend(self.document.stat_blocks.get_index_of(self.symbols.names.text(index)).map(Fact::Fielded));
        Value::index(Type::Name, index)
    }

    fn param(&mut self, index: usize, goal: Goal) -> Result<Value> {
        let ((name, code), dice_mode) = (self.symbols.param(index), self.frame.dice_mode);
        self.touch(Touch::Param(index));
        if let Some(number) = self.checked.script(code).plain_number() {
            return Ok(self.apply_goal(goal, Value::number(number)));
        }
        self.in_definition("param", name, |pass| {
            pass.frame.dice_mode = dice_mode;
            pass.named_value(name, code, goal)
        })
    }

    /// Lowers a param, or the value of a var or a field.
    pub fn named_value(&mut self, name: &str, code: &'d Code, goal: Goal) -> Result<Value> {
        if let Some(number) = self.checked.script(code).plain_number() {
            return Ok(self.apply_goal(goal, Value::number(number)));
        }
        // The checker takes each rule once. Inlining can still lead a value back to itself.
        self.values_under_way.enter(name, code, self.frame.definition)?;
        let value = self.evaluate(code, goal);
        self.values_under_way.leave();
        value
    }

    /// Keeps an operand as it is now, if working out the later ones could change it.
    pub fn keep_across(&mut self, value: Value, later: impl IntoIterator<Item = &'d Expr>) -> Value {
        let is_at_risk = matches!(value.at, At::Volatile(_)) && value.at != self.ship().at;
        if is_at_risk && self.may_write(later, PARAM_DEPTH) { self.keep_across_calls(value) } else { value }
    }

    /// Whether working a script out again changes nothing.
    pub fn is_repeatable(&self, script: &Script) -> bool {
        script.sole_expression().is_some_and(|expr| !self.may_write([expr], PARAM_DEPTH))
    }

    fn may_write<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>, depth: u32) -> bool {
        walk::with_operands(exprs).any(|expr| match &expr.kind {
            ExprKind::Call(call) => {
                let signature = call.function.signature();
                !signature.is_pure || signature.raises.iter().any(|&event| self.has_listeners(event))
            }
            ExprKind::Field { field, .. } => self.symbols.fields[*field].is_formula,
            ExprKind::Draw { .. } | ExprKind::Routine { .. } | ExprKind::Emit { .. } | ExprKind::If { .. } => true,
            ExprKind::Param(index) => {
                depth == 0
                    || self.checked.param(*index).sole_expression().is_none_or(|it| self.may_write([it], depth - 1))
            }
            _ => false,
        })
    }

    fn binary(
        &mut self,
        operation: Operation,
        left: &'d Expr,
        right: &'d Expr,
        whole: &Expr,
        goal: Goal,
    ) -> Result<Value> {
        match operation {
            Operation::Logic { settled_by } => self.logic(settled_by, left, right, goal),
            Operation::Math(math) => {
                let (a, b) = self.operands(left, right)?;
                self.frame.span = whole.span;
                let value = self.math(math, a, b);
                Ok(self.apply_goal(goal, value))
            }
            Operation::Compare { test, is_swapped } => {
                let (a, b) = self.operands(left, right)?;
                let (a, b) = if is_swapped { (b, a) } else { (a, b) };
                let Goal::Branch(yes, no) = goal else { return Ok(self.compare(test, a, b)) };
                self.branch_on(test, a, b, yes, no);
                Ok(Value::FALSE)
            }
        }
    }

    fn operands(&mut self, left: &'d Expr, right: &'d Expr) -> Result<(Value, Value)> {
        let a = self.value(left)?;
        Ok((self.keep_across(a, [right]), self.value(right)?))
    }

    fn logic(&mut self, settled_by: bool, left: &'d Expr, right: &'d Expr, goal: Goal) -> Result<Value> {
        self.with_exit(goal, |pass, exit| {
            let (settled, open) = (pass.label(), pass.label());
            match goal {
                Goal::Branch(yes, _) if settled_by => pass.condition(left, yes, open)?,
                Goal::Branch(_, no) => pass.condition(left, open, no)?,
                _ if settled_by => pass.condition(left, settled, open)?,
                _ => pass.condition(left, open, settled)?,
            }
            pass.place_label(open);
            if let Goal::Branch(yes, no) = goal {
                return pass.condition(right, yes, no);
            }
            if pass.body.is_reachable {
                let right = pass.value(right)?;
                let right = pass.truth_of(right);
                pass.exit_with_value(exit, right);
            }
            pass.place_label(settled);
            pass.exit_with_value(exit, Value::truth(settled_by));
            Ok(())
        })
    }
}
