//! Checks changes to locals, vars, fields and payloads.

use super::checker::{Binding, Checker};
use super::facts::Fact;
use super::symbols::{Access, FieldId};
use super::tree::{Duration, StmtKind, Target};
use super::types::Type;
use super::words::Meaning;
use crate::fault::Result;
use crate::script::ast::{self, Change, TimeUnit};

impl<'d> Checker<'_, 'd> {
    pub fn assignment(
        &mut self,
        written: &'d ast::Expr,
        change: Change,
        value: &'d ast::Expr,
        lasting: Option<&'d ast::Duration>,
    ) -> Result<StmtKind> {
        let (target, ty) = self.target(written, change)?;
        let is_join = change == Change::Add && ty.item().is_some();
        if lasting.is_some() && (is_join || matches!(target, Target::Item { .. })) {
            return Err(self.fault(written.span, "a list cannot be changed for a while"));
        }
        if change != Change::Set && !is_join && ty.item().is_some() {
            return self.refuse(
                written.span,
                "a list can only be set or added to",
                "`without(list, item)` leaves an item out",
            );
        }
        if change != Change::Set && !ty.is_number() && !is_join {
            return Err(self.fault(written.span, format!("this is {}, so it can only be set, with `=`", ty.noun())));
        }
        let id = target.field();
        let field = id.map(|id| &self.symbols.fields[id]);
        let value = match field.filter(|field| ty == Type::Name && self.document.choices.contains_key(field.name)) {
            Some(field) => self.name(value, field.name)?,
            None => self.typed(value, ty)?,
        };
        let lasting = lasting.map(|lasting| self.timer(lasting)).transpose()?;
        match (field, &lasting) {
            (None, Some(_)) => return Err(self.fault(written.span, "only a var or a field can be changed for a while")),
            (Some(field), Some(_)) if field.access == Access::Both => {
                let message = format!("`{}` changes by itself, so it cannot be changed for a while", field.name);
                return Err(self.fault(written.span, message));
            }
            _ => {}
        }
        if let Some(id) = id {
            self.note_written(id);
            self.note_given(id, if change == Change::Set { value.ty } else { Type::Number })?;
            lasting.iter().for_each(|_| self.note(Fact::Timed(id)));
        }
        Ok(StmtKind::Assign { target, change, value, lasting: lasting.map(Box::new) })
    }

    pub fn target(&mut self, target: &'d ast::Expr, change: Change) -> Result<(Target, Type)> {
        let fixed = |checker: &Self, what: &str| checker.fault(target.span, format!("{what} cannot be changed"));
        let (checked, id) = match &target.kind {
            ast::ExprKind::Index { list, place } => {
                let item = self.any_list(list)?.1;
                let (list, place) = (self.target(list, Change::Add)?.0.into(), self.place(place)?);
                return Ok((Target::Item { list, place }, item));
            }
            ast::ExprKind::Word(word) => match self.meaning(word) {
                Some(Meaning::Binding(Binding { local: Some(local), .. })) if local.is_mutable => {
                    return Ok((Target::Local(local.id), local.ty));
                }
                Some(Meaning::Var(id)) => (Target::Var(id), id),
                Some(Meaning::Param(_)) => {
                    let fault = fixed(self, &format!("the param `{word}`"));
                    return Err(fault.help("what changes in a trial belongs in `[vars]`"));
                }
                Some(_) => return Err(fixed(self, &format!("`{word}`"))),
                None => {
                    let mut fault = self.unknown_word(word, target.span);
                    fault.help.get_or_insert_with(|| format!("declare it with `let {word} = …`, or in `[vars]`"));
                    return Err(fault);
                }
            },
            ast::ExprKind::Field { owner, field } if self.is_payload(owner) => {
                let (index, datum) = self.payload_field(owner, field, change != Change::Set)?;
                if !datum.is_writable {
                    return Err(self.fault(field.span, format!("`it.{}` can be read, but not changed", field.text)));
                }
                return Ok((Target::Payload(index), datum.ty));
            }
            ast::ExprKind::Field { owner, field } if !self.is_word(owner, "voyage") => {
                let thing = self.thing(owner)?;
                let Some(id) = self.find_field(thing.ty, &field.text) else {
                    self.field(owner, field, target.span)?;
                    return Err(fixed(self, &format!("`{}`", field.text)));
                };
                (Target::Field { thing, field: id }, id)
            }
            _ => return Err(fixed(self, "this")),
        };
        let field = &self.symbols.fields[id];
        match (field.access, field.name) {
            (_, name) if field.is_formula => Err(fixed(self, &format!("`{name}`"))
                .help("it is worked out at each use; keep a bonus to it in another field")),
            (Access::Scripts | Access::Both, _) => Ok((checked, self.field_type(id)?)),
            (_, "hp") => Err(fixed(self, "`hp`").help("use `damage(part, amount, type)` or `heal(part, amount)`")),
            (_, name) => Err(fixed(self, &format!("`{name}`"))),
        }
    }

    pub fn note_written(&mut self, id: FieldId) {
        self.note(Fact::Kept(id));
        self.note(Fact::Written(id));
    }

    /// Notes the type of a value that a var or a field is given.
    pub fn note_given(&mut self, id: FieldId, given: Type) -> Result<()> {
        if given != Type::Truth && self.field_type(id)? == Type::Truth {
            self.not_truths.insert(id);
        }
        Ok(())
    }

    /// How long a change or an effect lasts.
    pub fn timer(&mut self, lasting: &'d ast::Duration) -> Result<Duration> {
        if lasting.unit != TimeUnit::Day {
            self.note(Fact::ShortTimers);
        }
        self.duration(lasting)
    }

    pub fn duration(&mut self, lasting: &'d ast::Duration) -> Result<Duration> {
        Ok(Duration { count: self.number(&lasting.count)?, unit: lasting.unit })
    }
}
