//! The starting value of each var and field.

use crate::compile::knobs::Patch;
use crate::compile::pass::{Pass, Purpose};
use crate::compile::script::Goal;
use crate::compile::value::Value;
use crate::document::model::Code;
use crate::fault::Result;
use crate::program::math::Math;
use crate::program::tables::Owner;
use crate::typecheck::symbols::{Field, FieldId, Home};
use crate::typecheck::trace::Known;
use crate::typecheck::{Fact, slot};

#[derive(Clone, Copy)]
pub struct Start {
    /// `None` if it is worked out anew in each trial.
    pub value: Option<Known>,
    /// Whether working it out looks at a unit.
    pub needs_ship: bool,
}

/// Those that have been worked out.
#[derive(Default)]
pub struct Starts {
    by_id: Vec<Option<Start>>,
    /// A var comes after all those that it is worked out from.
    order: Vec<FieldId>,
}

impl Starts {
    #[inline]
    pub fn get(&self, id: FieldId) -> Option<Start> {
        *self.by_id.get(id.0)?
    }
}

impl<'d> Pass<'d> {
    #[inline]
    pub fn start(&mut self, id: FieldId) -> Result<Start> {
        self.starts.get(id).map_or_else(|| self.work_out_start(id), Ok)
    }

    fn work_out_start(&mut self, id: FieldId) -> Result<Start> {
        let field = &self.symbols.fields[id];
        let start = match field.home {
            Home::BuiltIn { default, .. } => Start { value: Some(Known::plain(default)), needs_ship: false },
            // The default is the first of its formulas.
            Home::Declared(_) if field.is_formula => Start { value: Some(Known::plain(1.0)), needs_ship: false },
            Home::Declared(code) => {
                let outer = std::mem::take(&mut self.layout.reads_ship);
                let value = self.probe(|pass| pass.default_of(field, code))?;
                Start { value, needs_ship: std::mem::replace(&mut self.layout.reads_ship, outer) }
            }
        };
        if slot(&mut self.starts.by_id, id.0).replace(start).is_none() {
            self.starts.order.push(id);
        }
        Ok(start)
    }

    /// The value that `lower` gives, if that takes no work in a trial.
    pub fn probe(&mut self, lower: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Option<Known>> {
        self.in_new_body(|pass| {
            let value = pass.with_purpose(Purpose::Probing, |pass| pass.in_frame(Default::default(), lower))?;
            let is_idle = pass.body.code.iter().all(|op| op.idle_result().is_some_and(|to| pass.cells.is_unread(to)));
            Ok(value.known().filter(|_| is_idle))
        })
    }

    pub fn default_of(&mut self, field: &Field<'d>, code: &'d Code) -> Result<Value> {
        self.in_definition(field.noun(), field.name, |pass| {
            pass.frame.context.may_lack_ship |= field.owner == Owner::Trial && pass.layout.voyager == 0;
            let value = pass.named_value(field.name, code, Goal::Value)?;
            Ok(pass.bounded(field, value))
        })
    }

    pub fn bounded(&mut self, field: &Field, value: Value) -> Value {
        match value.known() {
            _ if !field.is_bounded() || !value.ty.is_number() => value,
            Some(number) => {
                let capped = self.trace.math(Math::Min, Known::plain(field.max), number);
                Value::of_known(value.ty, self.trace.math(Math::Max, Known::plain(field.min), capped))
            }
            None => {
                let capped = self.math(Math::Min, value, Value::number(field.max));
                self.math(Math::Max, capped, Value::number(field.min)).typed(value.ty)
            }
        }
    }

    /// Gives the vars their starting values: those that look at the voyaging ship, or else the others.
    pub fn start_vars(&mut self, after_ship: bool) -> Result<()> {
        for (id, _) in self.symbols.fields.of(Owner::Trial) {
            self.start(id)?;
        }
        for id in self.starts.order.clone() {
            let (field, start) = (&self.symbols.fields[id], self.start(id)?);
            let (Owner::Trial, Home::Declared(code)) = (field.owner, field.home) else { continue };
            match (start.value, self.layout.place(Fact::Kept(id))) {
                (Some(value), Some(at)) => {
                    self.cells.image[at as usize] = value.for_now();
                    self.patches.extend(value.constant().is_none().then_some(Patch::Cell(at, value)));
                }
                (None, _) if start.needs_ship == after_ship => {
                    let (value, at) = (self.default_of(field, code)?, self.place_of(id));
                    self.store(at, value);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
