//! Raising events. Listeners are inlined where the event is raised, so one that cannot apply there leaves no code.

use super::exit::Goal;
use crate::compile::code::{Cause, Inlined, Label};
use crate::compile::pass::Pass;
use crate::compile::play::FunctionKind;
use crate::compile::value::{At, Value};
use crate::document::model::{Code, RoutineKind};
use crate::fault::Result;
use crate::program::op::{PartList, UnitList};
use crate::script::ast::Span;
use crate::typecheck::symbols::{Audience, EventId, PayloadField};
use crate::typecheck::tree::Expr;
use crate::typecheck::{Fact, Type};

/// What `it` holds.
#[derive(Clone)]
pub struct Payload<'d> {
    pub event: EventId,
    pub fields: Vec<PayloadValue<'d>>,
}

#[derive(Clone, Copy)]
pub struct PayloadValue<'d> {
    pub name: &'d str,
    pub value: Value,
    pub is_writable: bool,
    is_written: bool,
}

impl<'d> Payload<'d> {
    pub fn get(&self, name: &str) -> Value {
        self.fields.iter().find(|field| field.name == name).map_or(Value::ZERO, |field| field.value)
    }

    pub fn with(mut self, values: impl IntoIterator<Item = (&'d str, Value)>) -> Self {
        for (name, value) in values {
            self.fields
                .iter_mut()
                .filter(|field| field.name == name)
                .for_each(|field| field.value = value.typed(field.value.ty));
        }
        self
    }
}

impl<'d> Pass<'d> {
    /// An event's payload, with every field empty.
    pub fn payload(&self, event: EventId) -> Payload<'d> {
        let empty = |PayloadField { name, ty, is_writable }| PayloadValue {
            name,
            value: Value::empty(ty),
            is_writable,
            is_written: false,
        };
        Payload { event, fields: self.checked.payload(event).into_iter().map(empty).collect() }
    }

    /// `emit(event, field = value)`
    pub fn emit_event(&mut self, id: EventId, given: &'d [(usize, Expr)], span: Span) -> Result<Value> {
        let (event, mut payload) = (&self.symbols.events.all[id], self.payload(id));
        for (index, expr) in given {
            let (name, value) = (payload.fields[*index].name, self.value(expr)?);
            payload = payload.with([(name, self.keep_across_calls(value))]);
        }
        for (index, (name, code)) in event.declared.iter().flat_map(|declared| &declared.it).enumerate() {
            if given.iter().all(|(other, _)| *other != index) {
                let value =
                    self.in_definition("event", event.name, |pass| pass.named_value(name, code, Goal::Value))?;
                payload = payload.with([(name.as_str(), self.keep_across_calls(value))]);
            }
        }
        self.frame.span = span;
        self.raise(self.ship(), &mut payload)?;
        Ok(payload.fields.first().map_or(Value::ZERO, |field| field.value))
    }

    /// Raises an event without a payload for `ship`. Like `raise`, it gives whether any listener can run.
    pub fn raise_for_ship(&mut self, event: EventId) -> Result<bool> {
        self.raise(self.ship(), &mut Payload { event, fields: Vec::new() })
    }

    /// Raises an event for a unit that is known not to be `nobody`, and leaves in the payload what the listeners made of it.
    pub fn raise(&mut self, unit: Value, payload: &mut Payload<'d>) -> Result<bool> {
        self.raise_if(|_, _| {}, unit, payload)
    }

    /// The same, unless `guard` jumps to the label that it is given.
    pub fn raise_if(
        &mut self,
        guard: impl FnOnce(&mut Self, Label),
        unit: Value,
        payload: &mut Payload<'d>,
    ) -> Result<bool> {
        if !self.has_listeners(payload.event) || !self.body.is_reachable {
            return Ok(false);
        }
        let before = self.checkpoint();
        let unit = self.keep_unless_ship(unit);
        let (mut given, mut heard) = (payload.clone(), payload.clone());
        for (given, heard) in given.fields.iter_mut().zip(&mut heard.fields) {
            given.value = self.keep_across_calls(given.value);
            heard.value = given.value;
            if heard.is_writable {
                let at = self.temporary();
                self.store(at, given.value);
                (heard.value, heard.is_written) = (Value::new(given.value.ty, At::Local(at)), false);
            }
        }
        let skip = self.label();
        guard(self, skip);
        let (start, unit) = (self.checkpoint(), unit.never_empty(true));
        if self.body.is_reachable && self.can_inline(Inlined::Event(payload.event)) {
            heard = self.listen(unit, heard)?;
        } else {
            let args: Vec<_> = heard.fields.iter().map(|field| field.value).collect();
            let written =
                heard.fields.iter().enumerate().filter(|(_, field)| field.is_writable).map(|(at, _)| at).collect();
            self.with_ship(unit, |pass| {
                pass.call_function(FunctionKind::Event(payload.event), &args, Type::Number, written)
            });
            heard.fields.iter_mut().for_each(|field| field.is_written = field.is_writable);
        }
        if !self.has_emitted_since(start) {
            self.roll_back(before);
            return Ok(false);
        }
        self.place_label(skip);
        for (given, heard) in given.fields.iter_mut().zip(heard.fields) {
            if let (true, At::Local(at)) = (heard.is_written, heard.value.at) {
                given.value = Value::new(heard.value.ty, At::Fixed(at));
            }
        }
        *payload = given;
        Ok(true)
    }

    pub fn has_listeners(&self, event: EventId) -> bool {
        let event = &self.symbols.events.all[event];
        !event.rules.is_empty() || event.effects.iter().any(|&(effect, _)| self.may(Fact::Applied(effect)))
    }

    /// Inlines an event's listeners.
    pub fn listen(&mut self, unit: Value, payload: Payload<'d>) -> Result<Payload<'d>> {
        let (id, symbols) = (payload.event, self.symbols);
        let event = &symbols.events.all[id];
        let (heard, part) = (
            self.payloads.len(),
            if let Audience::Part(name) = event.audience { Some(payload.get(name)) } else { None },
        );
        self.body.inlined.push(Inlined::Event(payload.event));
        self.payloads.push(payload);
        let phase_of = |&rule: &usize| match &symbols.routine(rule).1.kind {
            RoutineKind::Rule(rule) if event.audience == Audience::Everyone => rule.phase,
            _ => None,
        };
        for rules in event.rules.chunk_by(|a, b| phase_of(a) == phase_of(b)) {
            match phase_of(&rules[0]).map(|phase| &symbols.document.phases[phase]) {
                Some(phase) if phase.on.is_some() => self.phase(phase, id, unit, rules, heard)?,
                _ => rules.iter().try_for_each(|&rule| {
                    self.listener_unless_empty(unit, |pass| {
                        pass.inline(rule, &[], Goal::Nothing, Some(heard)).map(drop)
                    })
                })?,
            }
        }
        let effects = |pass: &mut Self, unit: Value| {
            event.effects.iter().try_for_each(|&(effect, code)| pass.effect_listens(unit, part, effect, code, heard))
        };
        if event.audience == Audience::Everyone {
            self.loop_unless_empty(|pass, acts| {
                pass.each_unit(UnitList::All, &mut |pass, unit, _| pass.note_if_emits(acts, |pass| effects(pass, unit)))
            })?;
        } else {
            effects(self, unit)?;
        }
        self.body.inlined.pop();
        Ok(self.payloads.remove(heard))
    }

    fn effect_listens(
        &mut self,
        unit: Value,
        part: Option<Value>,
        effect: usize,
        code: &'d Code,
        heard: usize,
    ) -> Result<()> {
        if !self.may(Fact::Applied(effect)) {
            return Ok(());
        }
        let hear = |pass: &mut Self, bearer: Value| {
            let skip = pass.label();
            let bears = pass.bears(bearer, effect);
            pass.guard(bears, skip);
            if pass.body.is_reachable {
                pass.listener_unless_empty(unit, |pass| {
                    pass.effect_script(effect, code, bearer.never_empty(true), Some(heard))
                })?;
            }
            pass.place_label(skip);
            Ok(())
        };
        match (self.symbols.bearer_type(effect), part) {
            (Type::Unit, _) => hear(self, unit),
            (_, Some(part)) => hear(self, part),
            (_, None) => self.loop_unless_empty(|pass, acts| {
                pass.each_part(unit, PartList::All, false, &mut |pass, part, _| {
                    pass.note_if_emits(acts, |pass| hear(pass, part))
                })
            }),
        }
    }

    pub fn effect_script(&mut self, effect: usize, code: &'d Code, bearer: Value, heard: Option<usize>) -> Result<()> {
        self.in_definition("effect", self.symbols.effect(effect).0, |pass| {
            // `self` must not follow `ship` into a `with`.
            let before = pass.checkpoint();
            pass.frame.bearer = Some(pass.keep_across_calls(bearer));
            pass.frame.payload = heard;
            pass.frame.begin_listening();
            pass.frame.blame.strong = pass.cause(Cause::Effect(effect));
            let start = pass.checkpoint();
            pass.evaluate(code, Goal::Nothing)?;
            if !pass.has_emitted_since(start) {
                pass.roll_back(before);
            }
            Ok(())
        })
    }

    /// Lowers a listener with `ship` as the unit, unless it emits no code.
    fn listener_unless_empty(&mut self, unit: Value, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.checkpoint();
        let acts = self.with_ship(unit, |pass| {
            let start = pass.checkpoint();
            lower(pass).map(|()| pass.has_emitted_since(start))
        })?;
        if !acts {
            self.roll_back(before);
        }
        Ok(())
    }

    /// Lowers a loop, unless nothing inside its calls of `note_if_emits` emits any code.
    pub fn loop_unless_empty(&mut self, lower: impl FnOnce(&mut Self, &mut bool) -> Result<()>) -> Result<()> {
        let (before, mut acts) = (self.checkpoint(), false);
        lower(self, &mut acts)?;
        if !acts {
            self.roll_back(before);
        }
        Ok(())
    }

    /// Lowers something, and sets `acts` if that emits any code.
    pub fn note_if_emits(&mut self, acts: &mut bool, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.checkpoint();
        lower(self)?;
        *acts |= self.has_emitted_since(start);
        Ok(())
    }

    /// What `it` is.
    pub fn current_payload(&mut self) -> &mut Payload<'d> {
        &mut self.payloads[self.frame.payload.expect("only a listener has `it`")]
    }

    /// The register of a field of `it`, which is about to be changed.
    pub fn written_payload_field(&mut self, index: usize) -> Value {
        let field = &mut self.current_payload().fields[index];
        field.is_written = true;
        field.value
    }
}
