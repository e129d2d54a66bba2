//! Scripts and their statements.

use super::exit::Goal;
use super::frame::Enclosure;
use crate::compile::code::Label;
use crate::compile::pass::Pass;
use crate::compile::value::{At, Value};
use crate::document::model::Code;
use crate::fault::Result;
use crate::program::op::Op;
use crate::typecheck::Type;
use crate::typecheck::tree::{Expr, Local, Stmt, StmtKind};

impl<'d> Pass<'d> {
    /// Lowers one of the current definition's scripts, which sees its arguments.
    pub fn evaluate(&mut self, code: &'d Code, goal: Goal) -> Result<Value> {
        let script = self.checked.script(code);
        self.open(code);
        match script.sole_expression() {
            Some(expr) => self.expression(expr, goal),
            None => Ok(self.with_exit(goal, |pass, exit| pass.run_block(&script.body, exit))?.typed(script.ty)),
        }
    }

    pub fn value_of(&mut self, code: &'d Code) -> Result<Value> {
        self.evaluate(code, Goal::Value)
    }

    /// Lowers a script that ends by jumping to an exit with its value.
    pub fn run(&mut self, code: &'d Code, exit: usize) -> Result<()> {
        self.open(code);
        self.run_block(&self.checked.script(code).body, exit)
    }

    fn run_block(&mut self, block: &'d [Stmt], exit: usize) -> Result<()> {
        let outer = (std::mem::replace(&mut self.frame.exit, exit), std::mem::take(&mut self.frame.enclosures));
        self.block(block)?;
        self.exit_empty(exit);
        (self.frame.exit, self.frame.enclosures) = outer;
        Ok(())
    }

    /// An `if` inside a formula.
    pub fn if_value(&mut self, condition: &'d Expr, branches: [&'d [Stmt]; 2], goal: Goal) -> Result<Value> {
        self.with_exit(goal, |pass, exit| {
            let otherwise = pass.label();
            pass.require(condition, otherwise)?;
            pass.run_block(branches[0], exit)?;
            pass.place_label(otherwise);
            pass.run_block(branches[1], exit)
        })
    }

    fn block(&mut self, block: &'d [Stmt]) -> Result<()> {
        for statement in block {
            if self.body.is_reachable {
                self.statement(statement)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'d Stmt) -> Result<()> {
        self.frame.span = statement.span;
        match &statement.kind {
            StmtKind::Let { local, value } => {
                let value = self.value(value)?;
                self.bind(*local, value, Self::keep_across_statements);
            }
            StmtKind::Assign { target, change, value, lasting } => {
                self.assign(target, *change, value, lasting.as_deref(), statement.span)?;
            }
            StmtKind::If { condition, then, otherwise } => {
                let (no, done) = (self.label(), self.label());
                self.require(condition, no)?;
                self.block(then)?;
                self.jump(done);
                self.place_label(no);
                self.block(otherwise)?;
                self.place_label(done);
            }
            StmtKind::Repeat { times, body } => {
                let times = self.value(times)?;
                self.frame.span = statement.span;
                self.repeat(times, |pass, done| pass.loop_body(body, done))?;
            }
            StmtKind::While { condition, body } => {
                let was_reachable = self.body.is_reachable;
                let (top, done) = (self.loop_head(was_reachable), self.label());
                self.require(condition, done)?;
                self.loop_body(body, done)?;
                self.frame.span = statement.span;
                self.emit(Op::Loop { go: top });
                self.place_label(done);
                // What follows an endless loop is still lowered, so that its script has a value.
                self.loop_head(was_reachable);
            }
            StmtKind::For { list, body } => self.each(list, &mut |pass, _, done| pass.loop_body(body, done))?,
            StmtKind::With { thing, body } => self.with(thing, body)?,
            StmtKind::Break => self.break_out(),
            StmtKind::ApplyFor { call, lasting } => self.apply(call, Some(lasting)).map(drop)?,
            StmtKind::Discard(expr) => self.discard(expr)?,
            StmtKind::Value(expr) if self.exits[self.frame.exit].goal == Goal::Nothing => self.discard(expr)?,
            StmtKind::Value(expr) => self.return_with(Some(expr))?,
            StmtKind::Return(value) => self.return_with(value.as_ref())?,
        }
        Ok(())
    }

    /// Gives a local its value. Only one that may change needs a register of its own: any other is made safe by `keep`.
    pub fn bind(&mut self, local: Local, value: Value, keep: fn(&mut Self, Value) -> Value) {
        let value = if local.is_mutable {
            let at = self.temporary();
            self.store(at, value);
            Value::new(local.ty, At::Local(at))
        } else {
            keep(self, value).typed(local.ty)
        };
        self.set_local(local.id, value);
    }

    fn loop_body(&mut self, body: &'d [Stmt], done: Label) -> Result<()> {
        self.frame.enclosures.push(Enclosure::Loop(done));
        self.block(body)?;
        self.frame.enclosures.pop();
        Ok(())
    }

    pub fn repeat(&mut self, times: Value, body: impl FnOnce(&mut Self, Label) -> Result<()>) -> Result<()> {
        let done = self.label();
        if times.is(1.0) {
            body(self, done)?;
        } else if times.constant().is_none_or(|times| times >= 1.0) {
            let left = self.register_with(times);
            self.looping(|pass| body(pass, done), |go| Op::Repeat { left, go })?;
        }
        self.place_label(done);
        Ok(())
    }

    /// A loop that starts at `next`, an instruction that jumps back to the body while there is more to do.
    pub fn looping(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<()>,
        next: impl FnOnce(Label) -> Op,
    ) -> Result<()> {
        let (was_reachable, span, test) = (self.body.is_reachable, self.frame.span, self.label());
        self.jump(test);
        let top = self.loop_head(was_reachable);
        body(self)?;
        self.place_label(test);
        self.frame.span = span;
        self.emit(next(top));
        Ok(())
    }

    fn with(&mut self, thing: &'d Expr, body: &'d [Stmt]) -> Result<()> {
        let value = self.value(thing)?;
        let value = self.keep_unless_ship(value);
        if value.ty == Type::Part {
            return self.with_blame(value, |pass| pass.block(body));
        }
        let skip = self.label();
        self.guard(value, skip);
        self.with_ship(value, |pass| pass.block(body))?;
        self.place_label(skip);
        Ok(())
    }

    /// `ship` needs no copy, since whatever changes it restores it; and a copy could not be recognised as `ship`.
    pub fn keep_unless_ship(&mut self, value: Value) -> Value {
        if value.at == self.ship().at { value } else { self.keep_across_statements(value) }
    }

    fn return_with(&mut self, value: Option<&'d Expr>) -> Result<()> {
        let exit = self.frame.exit;
        let needs_cleanup = self.frame.enclosures.iter().any(|enclosure| matches!(enclosure, Enclosure::Cleanup(_)));
        match value {
            Some(expr) if !needs_cleanup => self.exit_with(exit, expr)?,
            Some(expr) => {
                let value = self.value(expr)?;
                let value = self.keep_across_calls(value);
                self.leave_enclosures(0);
                self.exit_with_value(exit, value);
            }
            None => {
                self.leave_enclosures(0);
                self.exit_empty(exit);
            }
        }
        Ok(())
    }

    fn break_out(&mut self) {
        let loops = self.frame.enclosures.iter().enumerate().rev().find_map(|(at, enclosure)| match *enclosure {
            Enclosure::Loop(done) => Some((at, done)),
            Enclosure::Cleanup(_) => None,
        });
        let (at, done) = loops.expect("`break` stands only in a loop");
        self.leave_enclosures(at + 1);
        self.jump(done);
    }

    fn leave_enclosures(&mut self, from: usize) {
        for at in (from..self.frame.enclosures.len()).rev() {
            if let Enclosure::Cleanup(cleanup) = self.frame.enclosures[at] {
                self.emit(cleanup);
            }
        }
    }
}
