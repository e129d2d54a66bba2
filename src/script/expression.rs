//! The grammar of expressions.

use foldhash::HashSet;

use super::ast::{Change, Expr, ExprKind, Operator, Query, Span, Stmt, StmtKind};
use super::average::{StatedAverage, mean_of};
use super::error::{Result, SyntaxError, excerpt};
use super::notation::check_kept;
use super::parser::Parser;
use super::token::{Kind, Token};

/// An expression and how many levels its tree has.
pub(super) struct Node {
    pub expr: Expr,
    pub height: usize,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Anything,
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

fn precedence(op: Operator) -> Precedence {
    match op {
        Operator::Or => Precedence::Or,
        Operator::And => Precedence::And,
        Operator::Add | Operator::Subtract => Precedence::Sum,
        Operator::Multiply | Operator::Divide => Precedence::Product,
        _ => Precedence::Comparison,
    }
}

/// An `if` inside a formula may not leave the formula half worked out, or change what the rest of it reads.
fn refuse_escapes<'a>(block: &'a [Stmt], own: &mut Vec<&'a str>, in_loop: bool) -> Result<()> {
    let visible = own.len();
    for statement in block {
        let refuse = |what: &str| {
            Err(SyntaxError::new(statement.span, format!("an `if` inside a formula cannot {what}"))
                .help("end each branch with its value, or put the `if` on a line of its own"))
        };
        match &statement.kind {
            StmtKind::Let { name, .. } => own.push(&name.text),
            StmtKind::Assign { target, .. }
                if let ExprKind::Word(name) = &target.without_index().kind
                    && !own.contains(&&**name) =>
            {
                return refuse(&format!("change `{}`", excerpt(name)));
            }
            StmtKind::Return(_) => return refuse("`return`"),
            StmtKind::Break if !in_loop => return refuse("`break`"),
            StmtKind::If { then, otherwise, .. } => {
                refuse_escapes(then, own, in_loop)?;
                refuse_escapes(otherwise, own, in_loop)?;
            }
            StmtKind::With { body, .. } => refuse_escapes(body, own, in_loop)?,
            StmtKind::Repeat { body, .. } | StmtKind::While { body, .. } | StmtKind::For { body, .. } => {
                refuse_escapes(body, own, true)?;
            }
            _ => {}
        }
    }
    own.truncate(visible);
    Ok(())
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        Ok(self.formula()?.expr)
    }

    pub(super) fn formula(&mut self) -> Result<Node> {
        self.tighter_than(Precedence::Anything)
    }

    /// `u in enemies where u.crew > 0`, and its height.
    pub fn query(&mut self) -> Result<(Query, usize)> {
        let item = self.name()?;
        if !self.eat(Kind::In) {
            return Err(self.expected("`in`"));
        }
        let Node { expr: list, mut height } = self.tighter_than(Precedence::Anything)?;
        let mut filter = None;
        if self.at_word("where") {
            self.advance();
            self.skip_newlines();
            let condition = self.tighter_than(Precedence::Anything)?;
            height = height.max(condition.height);
            filter = Some(condition.expr);
        }
        Ok((Query { item, list, filter }, height))
    }

    /// A node from `first` to the last token read, over children that are `below` levels tall.
    pub(super) fn node(&mut self, kind: ExprKind, first: Span, below: usize) -> Result<Node> {
        self.check_depth(below + 1, self.previous().span)?;
        Ok(Node { expr: Expr { kind, span: self.since(first) }, height: below + 1 })
    }

    fn binary(&mut self, op: Operator, left: Node, right: Node) -> Result<Node> {
        let (first, below) = (left.expr.span, left.height.max(right.height));
        self.node(ExprKind::Binary { op, left: Box::new(left.expr), right: Box::new(right.expr) }, first, below)
    }

    fn tighter_than(&mut self, floor: Precedence) -> Result<Node> {
        let left = self.prefixed(floor)?;
        self.operators_after(left, floor)
    }

    /// The rest of `if a { 1 } else { 2 } + 3`, which began like a statement.
    pub fn formula_from(&mut self, conditional: Stmt, height: usize) -> Result<Expr> {
        let first = self.if_value(conditional, height)?;
        Ok(self.operators_after(first, Precedence::Anything)?.expr)
    }

    fn if_value(&mut self, conditional: Stmt, height: usize) -> Result<Node> {
        refuse_escapes(std::slice::from_ref(&conditional), &mut Vec::new(), false)?;
        let StmtKind::If { condition, then, otherwise } = conditional.kind else { unreachable!("it starts with `if`") };
        self.node(ExprKind::If { condition: Box::new(condition), then, otherwise }, conditional.span, height)
    }

    fn operators_after(&mut self, mut left: Node, floor: Precedence) -> Result<Node> {
        let mut compared = false;
        while let Kind::Operator(op) = self.peek()
            && precedence(op) > floor
        {
            let sign = self.advance().span;
            if precedence(op) == Precedence::Comparison && std::mem::replace(&mut compared, true) {
                return Err(SyntaxError::new(sign, "comparisons cannot be chained").help("write `a < b and b < c`"));
            }
            self.skip_newlines();
            let right = self.tighter_than(precedence(op))?;
            left = self.binary(op, left, right)?;
        }
        Ok(left)
    }

    fn prefixed(&mut self, floor: Precedence) -> Result<Node> {
        let Token { kind, span } = self.ahead(0);
        let (reach, wrap): (_, fn(Box<Expr>) -> ExprKind) = match kind {
            Kind::Not if floor > Precedence::And => {
                return Err(SyntaxError::new(span, "`not` needs parentheses here").help("write `(not x)`"));
            }
            Kind::Not => (Precedence::And, ExprKind::Not),
            Kind::Operator(Operator::Subtract) => (Precedence::Product, ExprKind::Negate),
            // Stat blocks write a bonus as `+6`.
            Kind::Operator(Operator::Add) => (Precedence::Product, |operand| operand.kind),
            _ => return self.suffixed(),
        };
        self.advance();
        let operand = self.nested(span, |parser| parser.tighter_than(reach))?;
        self.node(wrap(Box::new(operand.expr)), span, operand.height)
    }

    fn suffixed(&mut self) -> Result<Node> {
        let mut node = self.primary()?;
        loop {
            let first = node.expr.span;
            node = match self.peek() {
                Kind::Dot => {
                    self.advance();
                    let field = self.name()?;
                    self.node(ExprKind::Field { owner: Box::new(node.expr), field }, first, node.height)?
                }
                Kind::Dice { count: None, die } if self.previous().kind == Kind::Close && self.touching() => {
                    self.advance();
                    self.node(ExprKind::Dice { count: Box::new(node.expr), die }, first, node.height)?
                }
                Kind::OpenList => self.index(node)?,
                Kind::Word if self.at_sized_die() && self.follows_count() => self.sized_dice(node)?,
                Kind::Times => {
                    self.advance();
                    let Kind::Number(factor) = self.peek() else { return Err(self.expected("a plain number")) };
                    let span = self.advance().span;
                    let factor = self.node(ExprKind::Number(factor), span, 0)?;
                    self.binary(Operator::Multiply, node, factor)?
                }
                _ => return Ok(node),
            };
        }
    }

    fn primary(&mut self) -> Result<Node> {
        let Token { kind, span } = self.ahead(0);
        let text = self.text(span);
        let opens = self.ahead(1).kind == Kind::Open;
        let kind = match kind {
            Kind::Open => return self.group(),
            Kind::If => {
                let (conditional, height) = self.nested(span, |parser| parser.measured(Self::conditional))?;
                return self.if_value(conditional, height);
            }
            Kind::OpenList => return self.list(),
            Kind::OpenBlock => return self.mixed_dice(),
            Kind::Word if self.at_sized_die() => return self.sized_die_or_call(),
            Kind::Word if opens => return self.call(),
            Kind::Number(stated) if opens => return self.stated_average(stated),
            Kind::Number(value) => ExprKind::Number(value),
            Kind::Truth(truth) => ExprKind::Truth(truth),
            Kind::Quoted => ExprKind::Quoted(text[1..text.len() - 1].into()),
            Kind::Word => ExprKind::Word(text.into()),
            Kind::Dice { count, die } => {
                let count = count.unwrap_or(1);
                check_kept(count, die.keep, text, span)?;
                ExprKind::Dice { count: Box::new(Expr { kind: ExprKind::Number(count.into()), span }), die }
            }
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        self.node(kind, span, 0)
    }

    fn group(&mut self) -> Result<Node> {
        let opening = self.advance().span;
        let mut inner = self.nested(opening, |parser| parser.tighter_than(Precedence::Anything))?;
        self.close(opening, "`)`")?;
        inner.expr.span = self.since(opening);
        Ok(inner)
    }

    fn close(&mut self, opening: Span, wanted: &str) -> Result<()> {
        match self.peek() {
            Kind::Close => {
                self.advance();
                Ok(())
            }
            Kind::End | Kind::CloseBlock | Kind::Semicolon => {
                Err(SyntaxError::new(opening, "this `(` is never closed"))
            }
            _ => Err(self.expected(wanted)),
        }
    }

    /// `16 (3d10)`
    fn stated_average(&mut self, stated: f64) -> Result<Node> {
        let first = self.advance().span;
        let spaced = !self.touching();
        let mut node = self.group()?;
        let span = self.since(first);
        let average = mean_of(&node.expr).map(|actual| StatedAverage { stated, actual, span });
        // With no space, `2(1d6)` is likelier to be a product than a wrong average.
        let Some(average) = average.filter(|average| spaced || average.agrees()) else {
            return Err(SyntaxError::new(span, format!("cannot read `{}`", excerpt(self.text(span))))
                .help("multiply with `*`; an average stands before plain dice, as in `16 (3d10)`"));
        };
        self.averages.push(average);
        node.expr.span = span;
        Ok(node)
    }

    pub(super) fn call(&mut self) -> Result<Node> {
        let callee = self.name()?;
        let opening = self.advance().span;
        let (mut args, mut named, mut below) = (Vec::new(), Vec::new(), 0);
        let mut labels = HashSet::default();
        while !matches!(self.peek(), Kind::Close | Kind::End) {
            let mut label = None;
            if self.peek() == Kind::Word && self.ahead(1).kind == Kind::Assign(Change::Set) {
                label = Some(self.name()?);
                self.advance();
            }
            let value = self.nested(opening, Self::argument)?;
            if self.peek() == Kind::Colon && callee.text == "chart" && label.is_none() {
                for list in self.steps(value)? {
                    below = below.max(list.height);
                    args.push(list.expr);
                }
                break;
            }
            below = below.max(value.height);
            match label {
                Some(label) if !labels.insert(label.text.clone()) => {
                    return Err(SyntaxError::new(label.span, format!("`{}` is given twice", excerpt(&label.text))));
                }
                Some(label) => named.push((label, value.expr)),
                None if named.is_empty() => args.push(value.expr),
                None => {
                    return Err(SyntaxError::new(value.expr.span, "this argument follows a named one")
                        .help("put named arguments last; to compare two values, write `==`"));
                }
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.close(opening, "`,` or `)`")?;
        let first = callee.span;
        self.node(ExprKind::Call { callee, args, named }, first, below)
    }

    fn argument(&mut self) -> Result<Node> {
        if self.ahead(1).kind != Kind::In {
            return self.tighter_than(Precedence::Anything);
        }
        let first = self.ahead(0).span;
        let (query, below) = self.query()?;
        self.node(ExprKind::Query(Box::new(query)), first, below)
    }
}
