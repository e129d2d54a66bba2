//! The grammar of `chart(x, 0: 10%, 2: 25%)`.

use super::ast::{Expr, ExprKind};
use super::error::{Result, SyntaxError};
use super::expression::Node;
use super::parser::Parser;
use super::token::Kind;

impl Parser<'_> {
    /// The steps that begin with `first`, as a list of where each starts and a list of what each gives.
    pub(super) fn steps(&mut self, first: Node) -> Result<[Node; 2]> {
        let opening = first.expr.span;
        let (mut starts, mut values, mut below) = (Vec::<Expr>::new(), Vec::new(), 0);
        let mut start = first;
        loop {
            if !self.eat(Kind::Colon) {
                return Err(SyntaxError::new(start.expr.span, "this step of the chart gives no value")
                    .help("write where it starts, a colon and its value, as in `4: 50%`"));
            }
            let value = self.nested(opening, Self::formula)?;
            below = below.max(start.height).max(value.height);
            starts.push(start.expr);
            values.push(value.expr);
            if !self.eat(Kind::Comma) || self.peek() == Kind::Close {
                let starts = self.node(ExprKind::List(starts), opening, below)?;
                return Ok([starts, self.node(ExprKind::List(values), opening, below)?]);
            }
            start = self.nested(opening, Self::formula)?;
        }
    }
}
