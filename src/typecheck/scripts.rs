//! Checks whole scripts, and those that stand for one value: params, vars and fields.

use super::checker::Checker;
use super::statement::settle_type;
use super::symbols::{FieldId, Home, group};
use super::trace::Known;
use super::tree::{Block, Script, Stmt, StmtKind};
use super::types::Type;
use super::{address, slot};
use crate::document::model::Code;
use crate::fault::Result;
use crate::script::ast;

/// A script's type, and its value if that is known at load.
pub type Summary = (Type, Option<Known>);

pub fn sole_expression(code: &Code) -> Option<&ast::Expr> {
    if let [ast::Stmt { kind: ast::StmtKind::Expr(expr), .. }] = &code.tree[..] { Some(expr) } else { None }
}

impl<'d> Checker<'_, 'd> {
    /// Checks one script of the definition that is in scope.
    pub fn script(&mut self, code: &'d Code) -> Result<Summary> {
        let mut bodies = [self.script_body(code)?];
        let (ty, [body]) = (settle_type(&mut bodies), bodies);
        Ok(self.store(code, body, ty))
    }

    fn script_body(&mut self, code: &'d Code) -> Result<Block> {
        self.open(code);
        let body = self.body(&code.tree)?;
        if let Some(span) = self.scope.payload_use.take() {
            self.payload_uses.insert(address(code), span);
        }
        Ok(body)
    }

    /// Checks scripts of which any one gives the definition's value, and gives its type.
    pub fn alternatives(&mut self, codes: &[&'d Code]) -> Result<Type> {
        let mut bodies = Vec::with_capacity(codes.len());
        for &code in codes {
            bodies.push(self.script_body(code)?);
        }
        let ty = settle_type(&mut bodies);
        for (&code, body) in codes.iter().zip(bodies) {
            self.store(code, body, ty);
        }
        Ok(ty)
    }

    pub fn store(&mut self, code: &'d Code, body: Block, ty: Type) -> Summary {
        let (definition, known) = (self.scope.definition, self.fold_block(&body));
        self.found.scripts.insert(address(code), Script { code, definition, body, ty, known });
        (ty, known)
    }

    pub fn script_of_type(&mut self, code: &'d Code, wanted: Type) -> Result<Summary> {
        let (ty, known) = self.script(code)?;
        if !ty.fits(wanted) {
            let message = format!("this is {}, but {} is needed", ty.noun(), wanted.noun());
            return Err(self.scope.definition.fault(&code.place, message));
        }
        Ok((ty, known))
    }

    /// Checks a `when`. What follows it in the definition runs only if it holds.
    pub fn condition(&mut self, code: &'d Code) -> Result<()> {
        let (ty, known) = self.script(code)?;
        if ty == Type::Mixed {
            let message = format!("this is {}, so it cannot be a condition", ty.noun());
            return Err(self.scope.definition.fault(&code.place, message));
        }
        self.is_reachable &= self.holds(known) != Some(false);
        Ok(())
    }

    /// Checks the value of a param, a var or a field, unless that has been done. If all of it is a name, that may go
    /// without its quotes; and if there are `choices` called `name`, it must be one of them.
    pub fn named_value(&mut self, name: &'d str, code: &'d Code, wanted: Option<Type>) -> Result<Summary> {
        if let Some(script) = self.found.scripts.get(&address(code)) {
            return Ok((script.ty, script.known));
        }
        self.values_under_way.enter(name, code, self.scope.definition)?;
        self.open(code);
        let may_be_name = wanted.is_none_or(|wanted| wanted == Type::Name);
        let (names, group) = (
            &self.symbols.names,
            if may_be_name && self.document.choices.contains_key(name) { name } else { group::ANY },
        );
        let is_name = |expr: &&'d ast::Expr| match &expr.kind {
            _ if wanted.is_some() => wanted == Some(Type::Name),
            ast::ExprKind::Quoted(_) => true,
            ast::ExprKind::Word(word) if self.meaning(word).is_none() => {
                group != group::ANY || names.all.contains(&**word)
            }
            ast::ExprKind::Word(word) => group != group::ANY && names.find(group, word).is_some(),
            _ => false,
        };
        let summary = match (sole_expression(code).filter(is_name), wanted) {
            (Some(expr), _) => {
                let body = vec![Stmt { kind: StmtKind::Value(self.name(expr, group)?), span: expr.span }];
                self.store(code, body, Type::Name)
            }
            (None, Some(wanted @ Type::List(_))) if let Some(expr) = sole_expression(code) => {
                let body = vec![Stmt { kind: StmtKind::Value(self.typed(expr, wanted)?), span: expr.span }];
                self.store(code, body, wanted)
            }
            (None, Some(wanted)) => self.script_of_type(code, wanted)?,
            (None, None) => self.script(code)?,
        };
        self.values_under_way.leave();
        Ok(summary)
    }

    pub fn param(&mut self, index: usize) -> Result<Summary> {
        let (name, code) = self.symbols.param(index);
        self.in_definition("param", name, |checker| checker.named_value(name, code, None))
    }

    /// A declared var or field has the type of its starting value.
    #[inline]
    pub fn field_type(&mut self, id: FieldId) -> Result<Type> {
        match self.found.field_types.get(id.0) {
            Some(&Some(ty)) => Ok(ty),
            _ => self.check_field(id),
        }
    }

    fn check_field(&mut self, id: FieldId) -> Result<Type> {
        let field = &self.symbols.fields[id];
        let ty = match field.home {
            Home::BuiltIn { ty, .. } => ty,
            Home::Declared(code) => self.in_definition(field.noun(), field.name, |checker| {
                match checker.named_value(field.name, code, None)?.0 {
                    ty @ Type::Mixed => {
                        Err(checker.scope.definition.fault(&code.place, format!("this is {}", ty.noun())))
                    }
                    ty if field.is_formula && !ty.is_number() => {
                        let message = format!("this is {}, but a field with `each_use` is a number", ty.noun());
                        Err(checker.scope.definition.fault(&code.place, message))
                    }
                    _ if field.is_formula => {
                        checker.found.formulas.insert(id, vec![code]);
                        Ok(Type::Number)
                    }
                    ty => Ok(ty),
                }
            })?,
        };
        let ty = if ty == Type::Truth && self.not_truths.contains(&id) { Type::Number } else { ty };
        *slot(&mut self.found.field_types, id.0) = Some(ty);
        Ok(ty)
    }

    /// Checks what a stat block or a side says of a field.
    pub fn field_value(&mut self, id: FieldId, code: &'d Code) -> Result<Option<Known>> {
        let (field, ty) = (&self.symbols.fields[id], self.field_type(id)?);
        let (given, known) = self.named_value(field.name, code, Some(ty))?;
        self.note_given(id, given)?;
        if let Some(formulas) = self.found.formulas.get_mut(&id)
            && formulas.iter().all(|other| !std::ptr::eq(*other, code))
        {
            formulas.push(code);
        }
        Ok(known)
    }
}
