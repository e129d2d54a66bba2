//! The grammar of statements.

use super::ast::{Block, Change, Duration, Expr, ExprKind, Operator, Stmt, StmtKind, TimeUnit};
use super::error::{Result, SyntaxError};
use super::parser::Parser;
use super::token::Kind;

impl Parser<'_> {
    pub fn script(&mut self) -> Result<Block> {
        let block = self.statements()?;
        match self.peek() {
            Kind::End => Ok(block),
            _ => Err(SyntaxError::new(self.ahead(0).span, "this `}` has no `{` before it")),
        }
    }

    pub fn lone_duration(&mut self) -> Result<Duration> {
        self.skip_newlines();
        let duration = self.duration()?;
        if self.peek() == Kind::End { Ok(duration) } else { Err(self.expected("nothing after the unit of time")) }
    }

    /// Reads up to a `}` or the end.
    fn statements(&mut self) -> Result<Block> {
        let mut block = Block::new();
        loop {
            let ended_in_value = !block.is_empty() && self.previous().kind != Kind::CloseBlock;
            self.skip_newlines();
            if ended_in_value {
                self.refuse_run_on()?;
            }
            while self.eat(Kind::Newline) || self.eat(Kind::Semicolon) {}
            if matches!(self.peek(), Kind::CloseBlock | Kind::End) {
                return Ok(block);
            }
            // Most blocks are one statement, and a list would start with room for four.
            block.reserve_exact(usize::from(block.is_empty()));
            block.push(self.statement()?);
            if !self.at_statement_end() {
                return Err(self.expected("a new line or `;`"));
            }
        }
    }

    fn at_statement_end(&self) -> bool {
        matches!(self.peek(), Kind::Newline | Kind::Semicolon | Kind::CloseBlock | Kind::End)
    }

    /// A line that starts `- 2` would be a statement of its own, though it looks like the rest of a sum.
    fn refuse_run_on(&self) -> Result<()> {
        let sign = self.ahead(0);
        if matches!(sign.kind, Kind::Operator(Operator::Add | Operator::Subtract)) {
            return Err(SyntaxError::new(sign.span, "this sign could carry on the line above, or start a new value")
                .help("move it to the end of the line above, or start this line with `return`"));
        }
        Ok(())
    }

    fn statement(&mut self) -> Result<Stmt> {
        let first = self.ahead(0).span;
        let kind = if self.eat(Kind::Let) {
            let name = self.name()?;
            if !self.eat(Kind::Assign(Change::Set)) {
                return Err(self.expected("`=`"));
            }
            self.skip_newlines();
            StmtKind::Let { name, value: self.expression()? }
        } else if self.peek() == Kind::If {
            let (conditional, height) = self.measured(Self::conditional)?;
            if !matches!(self.peek(), Kind::Operator(_)) {
                return Ok(conditional);
            }
            StmtKind::Expr(self.formula_from(conditional, height)?)
        } else if self.eat(Kind::Repeat) {
            StmtKind::Repeat { times: self.expression()?, body: self.block()? }
        } else if self.eat(Kind::While) {
            StmtKind::While { condition: self.expression()?, body: self.block()? }
        } else if self.eat(Kind::For) {
            StmtKind::For { query: self.query()?.0.into(), body: self.block()? }
        } else if self.eat(Kind::Break) {
            StmtKind::Break
        } else if self.eat(Kind::Return) {
            StmtKind::Return(if self.at_statement_end() { None } else { Some(self.expression()?) })
        } else if self.at_with() {
            self.advance();
            StmtKind::With { unit: self.expression()?, body: self.block()? }
        } else {
            self.change_or_value()?
        };
        Ok(Stmt { kind, span: self.since(first) })
    }

    /// Apart from `statement`, whose large frame an `else if` chain would otherwise stack up.
    pub fn conditional(&mut self) -> Result<Stmt> {
        let first = self.advance().span;
        let kind = StmtKind::If { condition: self.expression()?, then: self.block()?, otherwise: self.otherwise()? };
        Ok(Stmt { kind, span: self.since(first) })
    }

    /// `with` is also a legal name, so `with = 1` and `with(1)` are not this statement.
    fn at_with(&self) -> bool {
        let next = self.ahead(1);
        self.at_word("with")
            && (next.kind == Kind::Word || next.kind == Kind::Open && next.span.start > self.ahead(0).span.end)
    }

    fn block(&mut self) -> Result<Block> {
        if !self.eat_past_newlines(Kind::OpenBlock) {
            return Err(self.expected("`{`"));
        }
        let opening = self.previous().span;
        let block = self.nested(opening, |parser| parser.deeper(opening, Self::statements))?;
        if self.eat(Kind::CloseBlock) { Ok(block) } else { Err(SyntaxError::new(opening, "this `{` is never closed")) }
    }

    fn otherwise(&mut self) -> Result<Block> {
        if !self.eat_past_newlines(Kind::Else) {
            Ok(Block::new())
        } else if self.peek() == Kind::If {
            Ok(vec![self.deeper(self.previous().span, Self::conditional)?])
        } else {
            self.block()
        }
    }

    fn change_or_value(&mut self) -> Result<StmtKind> {
        let first = self.expression()?;
        if let Kind::Assign(change) = self.peek() {
            return self.assignment(first, change);
        }
        if matches!(first.kind, ExprKind::Call { .. }) && self.eat(Kind::For) {
            return Ok(StmtKind::Timed { call: first, lasting: self.duration()? });
        }
        Ok(StmtKind::Expr(first))
    }

    fn assignment(&mut self, target: Expr, change: Change) -> Result<StmtKind> {
        if !matches!(target.without_index().kind, ExprKind::Word(_) | ExprKind::Field { .. }) {
            let error = SyntaxError::new(target.span, "only a name or a field can be changed");
            return Err(if change == Change::Set { error.help("to compare two values, write `==`") } else { error });
        }
        self.advance();
        self.skip_newlines();
        let value = self.expression()?;
        let lasting = if self.eat(Kind::For) { Some(self.duration()?.into()) } else { None };
        if change == Change::Set && lasting.is_some() {
            return Err(SyntaxError::new(self.since(target.span), "`=` cannot last for a time")
                .help("use `+=`, `-=` or `*=`, which can lapse: `x *= 0 for 2 days` holds x at 0"));
        }
        Ok(StmtKind::Assign { target, change, value, lasting })
    }

    fn duration(&mut self) -> Result<Duration> {
        let count = self.expression()?;
        let word = self.text(self.ahead(0).span);
        let unit = match word.strip_suffix('s').unwrap_or(word) {
            "turn" => TimeUnit::Turn,
            "round" => TimeUnit::Round,
            "minute" => TimeUnit::Minute,
            "hour" => TimeUnit::Hour,
            "day" => TimeUnit::Day,
            _ => {
                return Err(self
                    .expected("a unit of time")
                    .help("write a count, then `turns`, `rounds`, `minutes`, `hours` or `days`"));
            }
        };
        self.advance();
        Ok(Duration { count, unit })
    }
}
