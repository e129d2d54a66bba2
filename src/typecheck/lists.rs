//! Checks lists that are values, the functions on them, and the dice that give or use them.

use super::calls::Written;
use super::checker::Checker;
use super::signatures::{Function, Signature};
use super::symbols::group;
use super::tree::{Call, Expr, ExprKind, Target};
use super::types::{Item, Type};
use crate::dice::{Dice, Die, FaceRange, Keep};
use crate::fault::Result;
use crate::program::lists::{ListFunction, MAX_LENGTH};
use crate::script::ast::{self, Change, Span};

const NUMBERS: Type = Type::List(Item::Number);

impl<'d> Checker<'_, 'd> {
    pub fn literal(&self, number: f64, span: Span) -> Expr {
        self.node(ExprKind::Number(number), Type::Number, span)
    }

    pub fn list_call(&self, function: ListFunction, args: Vec<Expr>, ty: Type, span: Span) -> Expr {
        self.node(ExprKind::ListCall { function, args }, ty, span)
    }

    /// An item of a list or a cell of a table, where a name may go without its quotes.
    pub fn item(&mut self, expr: &'d ast::Expr) -> Result<Expr> {
        match &expr.kind {
            ast::ExprKind::Word(word) if self.meaning(word).is_none() && self.symbols.names.all.contains(&**word) => {
                self.name(expr, group::ANY)
            }
            _ => self.expression(expr),
        }
    }

    /// The type of a list of such a value.
    pub fn list_type(&self, item: &Expr) -> Result<Type> {
        let message = || format!("this is {}, but a list holds numbers or names", item.ty.noun());
        item.ty.list().ok_or_else(|| self.fault(item.span, message()))
    }

    /// `[1, 2, 3]`
    pub fn list_literal(&mut self, written: &'d [ast::Expr], span: Span) -> Result<Expr> {
        if written.len() > MAX_LENGTH {
            return Err(self.fault(span, format!("a list holds at most {MAX_LENGTH} items")));
        }
        let Some((first, rest)) = written.split_first() else { return Ok(self.node(ExprKind::Empty, NUMBERS, span)) };
        let mut items = vec![self.item(first)?];
        let ty = self.list_type(&items[0])?;
        for expr in rest {
            items.push(self.typed(expr, items[0].ty)?);
        }
        Ok(self.node(ExprKind::Items { items, is_ranked: false }, ty, span))
    }

    /// A list of numbers or of names, and the type of its items.
    pub fn any_list(&mut self, expr: &'d ast::Expr) -> Result<(Expr, Type)> {
        let list = self.expression(expr)?;
        let Some(item) = list.ty.item() else {
            let fault = self.fault(expr.span, format!("this is {}, but a list is needed here", list.ty.noun()));
            return Err(with_pool_hint(fault, expr));
        };
        Ok((list, item))
    }

    /// `guns[2]`
    pub fn index(&mut self, list: &'d ast::Expr, place: &'d ast::Expr, span: Span) -> Result<Expr> {
        let ((list, item), place) = (self.any_list(list)?, self.place(place)?);
        Ok(self.list_call(ListFunction::Item, vec![list, place], item, span))
    }

    pub fn place(&mut self, place: &'d ast::Expr) -> Result<Expr> {
        if matches!(place.kind, ast::ExprKind::Number(0.0)) {
            return self.refuse(place.span, "a list has no item 0", "the first item is `[1]`");
        }
        self.number(place)
    }

    /// `2d(n)`, or the dice of a `pool`.
    pub fn any_dice(&mut self, count: Expr, sides: Expr, die: Die, as_pool: bool, span: Span) -> Result<Expr> {
        if let Some(sides) = sides.known.filter(|_| self.is_reachable) {
            let count = count.constant().unwrap_or(1.0);
            Dice::sized(count, sides.for_now(), die).map_err(|message| self.fault(span, message))?;
        }
        let ty = if as_pool { NUMBERS } else { Type::Number };
        Ok(self.node(ExprKind::AnyDice { count: count.into(), sides: sides.into(), die, as_pool }, ty, span))
    }

    /// The entries of `{d6, d8, d10}kh2` that are kept, highest first.
    fn kept_entries(&mut self, entries: &'d [ast::Expr], keep: Keep, span: Span) -> Result<Expr> {
        let items = entries.iter().map(|entry| self.number(entry)).collect::<Result<_>>()?;
        let all = self.node(ExprKind::Items { items, is_ranked: true }, NUMBERS, span);
        let (highest, lowest) = keep.dropped(entries.len() as u32);
        let args = vec![all, self.literal(highest.into(), span), self.literal(lowest.into(), span)];
        Ok(self.list_call(ListFunction::Trim, args, NUMBERS, span))
    }

    pub fn mixed_dice(
        &mut self,
        entries: &'d [ast::Expr],
        keep: Keep,
        successes: Option<FaceRange>,
        span: Span,
    ) -> Result<Expr> {
        let kept = self.kept_entries(entries, keep, span)?;
        let Some(FaceRange { low, high }) = successes else {
            return Ok(self.list_call(ListFunction::Total, vec![kept], Type::Number, span));
        };
        let [low, high] = [low, high].map(|end| match end {
            i16::MIN => self.literal(f64::MIN, span),
            i16::MAX => self.literal(f64::MAX, span),
            end => self.literal(end.into(), span),
        });
        Ok(self.list_call(ListFunction::CountBetween, vec![kept, low, high], Type::Number, span))
    }

    /// One argument of `pool`.
    fn pool_of(&mut self, dice: &'d ast::Expr) -> Result<Expr> {
        if let ast::ExprKind::MixedDice { entries, keep, successes: None } = &dice.kind {
            return self.kept_entries(entries, *keep, dice.span);
        }
        match self.expression(dice)?.kind {
            ExprKind::Dice { count, die } if die.successes.is_none() => {
                self.any_dice(*count, self.literal(die.sides.into(), dice.span), die, true, dice.span)
            }
            ExprKind::AnyDice { count, sides, die, .. } if die.successes.is_none() => {
                self.any_dice(*count, *sides, die, true, dice.span)
            }
            _ => self.refuse(
                dice.span,
                "a pool is made of dice that are written out, with no sum and no `cs`",
                "write `pool(5d6)`, `pool((n)d6)` or `pool(2d6, 1d8)`; a param may hold the count, or the whole `pool(…)`",
            ),
        }
    }

    /// A call that becomes something other than a [`Call`], if this is one.
    pub fn list_function(&mut self, signature: &'static Signature, written: Written<'d>) -> Result<Option<Expr>> {
        let (args, span) = (written.args, written.span);
        if signature.function == Function::Chart {
            return self.nested(|checker| checker.steps(written)).map(Some);
        } else if signature.takes(args.len()).is_none() || !written.named.is_empty() {
            return Ok(None);
        }
        let is_query = args.first().is_some_and(|first| matches!(first.kind, ast::ExprKind::Query(_)));
        Ok(Some(match (signature.function, args) {
            (Function::Die, [sides]) => {
                let sides = self.number(sides)?;
                self.any_dice(self.literal(1.0, span), sides, Die::plain(crate::dice::MAX_SIDES), false, span)?
            }
            (Function::Pool, [first, rest @ ..]) => {
                let mut pool = self.pool_of(first)?;
                for dice in rest {
                    let both = vec![pool, self.pool_of(dice)?];
                    let joined = self.list_call(ListFunction::Join, both, NUMBERS, span);
                    pool = self.list_call(ListFunction::Ranked, vec![joined], NUMBERS, span);
                }
                pool
            }
            (Function::Draw, [deck, refill @ ..]) => self.draw(deck, refill.first(), span)?,
            (Function::Sum, [list]) if !is_query => {
                let list = self.typed(list, NUMBERS)?;
                self.list_call(ListFunction::Total, vec![list], Type::Number, span)
            }
            (Function::Sum, [_]) => return Err(self.miscounted(written, "sum", "sum(x in list, term)")),
            (Function::Count, [_, _]) if is_query => {
                return Err(self.miscounted(written, "count", "count(x in list where condition)"));
            }
            (Function::Count, [list, wanted]) => {
                let (list, item) = self.any_list(list)?;
                let args = vec![list, self.typed(wanted, item)?];
                self.list_call(ListFunction::Count, args, Type::Number, span)
            }
            (Function::Pick, [_, _]) if !is_query => {
                let fault = self.fault(span, "`pick` cannot take 2 arguments like these");
                let fault = fault.help("call it as `pick(list)`, or with weights as `pick(x in list, weight)`");
                return Err(fault.note("`pick(n, list)` is itself a list, for `for` to go through"));
            }
            (Function::ListOf, [count, item]) if !is_query => {
                let (count, item) = (self.number(count)?, self.item(item)?);
                let ty = self.list_type(&item)?;
                let call = Call { function: Function::ListOf, args: vec![count, item], named: Vec::new(), span };
                self.node(ExprKind::Call(call.into()), ty, span)
            }
            (Function::List(ListFunction::Matches), [list]) => {
                let list = self.any_list(list)?.0;
                self.list_call(ListFunction::Matches, vec![list], Type::Number, span)
            }
            (Function::List(ListFunction::Without), [list, unwanted]) => {
                let (list, item) = self.any_list(list)?;
                let (ty, args) = (list.ty, vec![list, self.typed(unwanted, item)?]);
                self.list_call(ListFunction::Without, args, ty, span)
            }
            (Function::List(function), _) => {
                let call = self.built_in_call(signature, written)?;
                let ty = self.type_of_call(signature, &call)?;
                self.list_call(function, call.args, ty, span)
            }
            _ => return Ok(None),
        }))
    }

    fn draw(&mut self, written: &'d ast::Expr, refill: Option<&'d ast::Expr>, span: Span) -> Result<Expr> {
        let (list, item) = self.any_list(written)?;
        let (deck, id) = match list.kind {
            ExprKind::Var(id) | ExprKind::Field { field: id, .. } => (self.target(written, Change::Add)?.0, id),
            _ => {
                let help = "put the deck in `[vars]` or in a field; `pick(list)` takes a card and leaves it there";
                return self.refuse(written.span, "a deck is a var or a field, since a draw changes it", help);
            }
        };
        self.note_written(id);
        let refill = refill.map(|refill| self.typed(refill, list.ty)).transpose()?;
        let deck: Box<Target> = deck.into();
        Ok(self.node(ExprKind::Draw { deck, refill: refill.map(Box::new) }, item, span))
    }
}

/// Dice are a number, which is the likeliest slip where a list is needed.
pub fn with_pool_hint(fault: Box<crate::fault::Fault>, expr: &ast::Expr) -> Box<crate::fault::Fault> {
    match expr.kind {
        ast::ExprKind::Dice { .. } | ast::ExprKind::SizedDice { .. } | ast::ExprKind::MixedDice { .. } => {
            fault.help("dice give their total; `pool(5d6)` gives each die")
        }
        _ => fault,
    }
}
