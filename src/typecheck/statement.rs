//! Checks statements, and works out what a script gives.

use super::calls::Written;
use super::checker::Checker;
use super::constant::Operation;
use super::signatures::{Function, Gives};
use super::trace::Known;
use super::tree::{Block, Expr, ExprKind, Local, Stmt, StmtKind};
use super::types::Type;
use crate::fault::Result;
use crate::script::ast::{self, Change, Operator};
use crate::script::walk;

/// Whether the last statement of a block gives a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// The block is a whole script.
    Whole,
    /// It is a branch of an `if`, or the block of a `with`, that ends a script.
    Last,
    Inner,
}

impl<'d> Checker<'_, 'd> {
    /// A whole script, or a branch of an `if` inside a formula.
    pub fn body(&mut self, block: &'d [ast::Stmt]) -> Result<Block> {
        let outer = (std::mem::replace(&mut self.scope.block, block), std::mem::take(&mut self.scope.is_in_loop));
        let body = self.nested(|checker| checker.block(block, Position::Whole));
        (self.scope.block, self.scope.is_in_loop) = outer;
        body
    }

    pub fn if_value(
        &mut self,
        condition: &'d ast::Expr,
        then: &'d [ast::Stmt],
        otherwise: &'d [ast::Stmt],
    ) -> Result<(ExprKind, Type)> {
        let condition = self.usable(condition)?;
        let mut then = self.assuming(&condition, true, |checker| checker.body(then))?;
        let mut otherwise = self.assuming(&condition, false, |checker| checker.body(otherwise))?;
        let ty = joined_type([&mut then, &mut otherwise], true).unwrap_or(Type::Number);
        Ok((ExprKind::If { condition: condition.into(), then, otherwise }, ty))
    }

    fn block(&mut self, block: &'d [ast::Stmt], position: Position) -> Result<Block> {
        let visible = self.scope.bindings.len();
        let mut checked = Vec::with_capacity(block.len());
        for (at, statement) in block.iter().enumerate() {
            let kind = self.statement(statement, if at + 1 == block.len() { position } else { Position::Inner })?;
            checked.push(Stmt { kind, span: statement.span });
        }
        self.scope.bindings.truncate(visible);
        Ok(checked)
    }

    fn statement(&mut self, statement: &'d ast::Stmt, position: Position) -> Result<StmtKind> {
        let inside = if position == Position::Inner { Position::Inner } else { Position::Last };
        match &statement.kind {
            ast::StmtKind::If { condition, then, otherwise } => self.conditional(condition, then, otherwise, inside),
            ast::StmtKind::With { unit, body } => {
                Ok(StmtKind::With { thing: self.thing(unit)?, body: self.block(body, inside)? })
            }
            ast::StmtKind::Expr(expr) => self.expression_statement(expr, position),
            _ => self.valueless_statement(statement),
        }
    }

    fn valueless_statement(&mut self, statement: &'d ast::Stmt) -> Result<StmtKind> {
        Ok(match &statement.kind {
            ast::StmtKind::Let { name, value } => {
                let value = self.usable(value)?;
                StmtKind::Let { local: self.bind(&name.text, value.ty, value.known, &[self.scope.block]), value }
            }
            ast::StmtKind::Assign { target, change, value, lasting } => {
                self.assignment(target, *change, value, lasting.as_deref())?
            }
            ast::StmtKind::Repeat { times, body } => {
                StmtKind::Repeat { times: self.number(times)?, body: self.loop_body(body)? }
            }
            ast::StmtKind::While { condition, body } => {
                let condition = self.usable(condition)?;
                StmtKind::While { body: self.assuming(&condition, true, |checker| checker.loop_body(body))?, condition }
            }
            ast::StmtKind::For { query, body } => self.nested(|checker| -> Result<_> {
                Ok(StmtKind::For { list: checker.query(query)?, body: checker.loop_body(body)? })
            })?,
            ast::StmtKind::Break if !self.scope.is_in_loop => {
                return Err(self.fault(statement.span, "`break` is not inside a loop"));
            }
            ast::StmtKind::Break => {
                self.is_reachable = false;
                StmtKind::Break
            }
            ast::StmtKind::Return(value) => {
                let value = value.as_ref().map(|value| self.expression(value)).transpose()?;
                self.is_reachable = false;
                StmtKind::Return(value)
            }
            ast::StmtKind::Timed { call, lasting } => self.timed_call(call, lasting)?,
            ast::StmtKind::If { .. } | ast::StmtKind::With { .. } | ast::StmtKind::Expr(_) => {
                return self.statement(statement, Position::Inner);
            }
        })
    }

    fn conditional(
        &mut self,
        condition: &'d ast::Expr,
        then: &'d [ast::Stmt],
        otherwise: &'d [ast::Stmt],
        position: Position,
    ) -> Result<StmtKind> {
        // `if lost { x == 2 }` is far likelier to be a slip than a value.
        if let (Some(ast::Stmt { kind: ast::StmtKind::Expr(expr), .. }), []) = (then.last(), otherwise)
            && let ast::ExprKind::Binary { op: Operator::Equal, left, .. } = &expr.kind
            && matches!(left.kind, ast::ExprKind::Word(_) | ast::ExprKind::Field { .. })
        {
            return self.refuse_idle_comparison(expr);
        }
        let (condition, mut runs_on) = (self.usable(condition)?, false);
        let mut branch = |holds, block| {
            self.assuming(&condition, holds, |checker| {
                let block = checker.block(block, position);
                runs_on |= checker.is_reachable;
                block
            })
        };
        let (then, otherwise) = (branch(true, then)?, branch(false, otherwise)?);
        self.is_reachable = runs_on;
        Ok(StmtKind::If { condition, then, otherwise })
    }

    fn expression_statement(&mut self, expr: &'d ast::Expr, position: Position) -> Result<StmtKind> {
        let is_comparison = matches!(expr.kind, ast::ExprKind::Binary { op: Operator::Equal, .. });
        let has_value = match (position, &expr.kind) {
            (Position::Whole, _) => true,
            (Position::Inner, _) => false,
            (Position::Last, ast::ExprKind::Call { callee, .. }) => {
                self.signature(&callee.text).is_none_or(|signature| signature.gives != Gives::Nothing)
            }
            // Nothing uses the value of a listener or an effect.
            (Position::Last, _) => !is_comparison || self.scope.event.is_none() && self.scope.bearer.is_none(),
        };
        match has_value {
            true => self.expression(expr).map(StmtKind::Value),
            false if is_comparison => self.refuse_idle_comparison(expr),
            false => self.call(expr, false).map(StmtKind::Discard),
        }
    }

    fn refuse_idle_comparison(&self, expr: &ast::Expr) -> Result<StmtKind> {
        self.refuse(expr.span, "this compares, and nothing uses the answer", "write `=` to set a value")
    }

    fn loop_body(&mut self, body: &'d [ast::Stmt]) -> Result<Block> {
        let outer = std::mem::replace(&mut self.scope.is_in_loop, true);
        let body = self.nested(|checker| checker.block(body, Position::Inner));
        self.scope.is_in_loop = outer;
        body
    }

    fn timed_call(&mut self, expr: &'d ast::Expr, lasting: &'d ast::Duration) -> Result<StmtKind> {
        if let ast::ExprKind::Call { callee, args, named } = &expr.kind
            && let Some(apply) = self.signature(&callee.text).filter(|signature| signature.function == Function::Apply)
        {
            let call = self.built_in_call(apply, Written { args, named, span: expr.span })?;
            return Ok(StmtKind::ApplyFor { call, lasting: self.timer(lasting)? });
        }
        Err(self.fault(expr.span, "only `apply`, and a change to a var or a field, can last for a while"))
    }

    /// Declares a `let` or an argument. It is mutable if one of `scripts` assigns to its name.
    pub fn bind(&mut self, name: &'d str, ty: Type, known: Option<Known>, scripts: &[&'d [ast::Stmt]]) -> Local {
        let (mut is_mutable, mut stays_truth) = (false, true);
        for statement in scripts.iter().flat_map(|script| walk::outside_formulas(script)) {
            if let ast::StmtKind::Assign { target, change, value, .. } = &statement.kind
                && matches!(&target.without_index().kind, ast::ExprKind::Word(word) if word == name)
            {
                is_mutable = true;
                stays_truth &= *change == Change::Set && is_plainly_truth(value);
            }
        }
        self.declare(name, if ty == Type::Truth && !stays_truth { Type::Number } else { ty }, is_mutable, known)
    }
}

fn is_plainly_truth(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ast::ExprKind::Truth(_) | ast::ExprKind::Not(_) => true,
        ast::ExprKind::Binary { op, .. } => !matches!(Operation::from(*op), Operation::Math(_)),
        _ => false,
    }
}

/// The type of a definition whose value comes from any one of these scripts.
///
/// A branch may end in a call that is made only for what it does: `if foe { return foe } else { damage(…) }`. So where
/// a type is stated outright, a branch's last value of another type is thrown away.
pub fn settle_type(bodies: &mut [Block]) -> Type {
    if let Some(stated) = joined_type(bodies.iter_mut(), false).filter(|&ty| ty != Type::Mixed) {
        let mut discard_misfit = |kind: &mut StmtKind, _| {
            *kind = match std::mem::replace(kind, StmtKind::Break) {
                StmtKind::Value(value) if !value.ty.fits(stated) => StmtKind::Discard(value),
                kind => kind,
            };
        };
        bodies.iter_mut().for_each(|body| visit_leaves(body, false, &mut discard_misfit));
    }
    joined_type(bodies.iter_mut(), true).unwrap_or(Type::Number)
}

/// `None` if they give only the empty value, which suits any type.
fn joined_type<'t>(bodies: impl IntoIterator<Item = &'t mut Block>, counts_branches: bool) -> Option<Type> {
    let mut joined: Option<Type> = None;
    let mut join = |kind: &mut StmtKind, is_nested: bool| {
        let value: &Expr = match kind {
            StmtKind::Return(Some(value)) => value,
            StmtKind::Value(value) if counts_branches || !is_nested => value,
            _ => return,
        };
        joined = Some(joined.map_or(value.ty, |so_far| so_far.join(value.ty)));
    };
    bodies.into_iter().for_each(|body| visit_leaves(body, false, &mut join));
    joined
}

/// Visits each statement that holds no others, and says whether it lies inside one that does.
fn visit_leaves(block: &mut Block, is_nested: bool, visit: &mut impl FnMut(&mut StmtKind, bool)) {
    for statement in block {
        match &mut statement.kind {
            StmtKind::If { then, otherwise, .. } => {
                visit_leaves(then, true, visit);
                visit_leaves(otherwise, true, visit);
            }
            StmtKind::Repeat { body, .. }
            | StmtKind::While { body, .. }
            | StmtKind::For { body, .. }
            | StmtKind::With { body, .. } => visit_leaves(body, true, visit),
            leaf => visit(leaf, is_nested),
        }
    }
}
