//! Putting effects on, taking them off, and asking what a thing has.

use crate::compile::code::Counted;
use crate::compile::pass::Pass;
use crate::compile::play::FunctionKind;
use crate::compile::value::Value;
use crate::fault::Result;
use crate::program::layout::ABSENT;
use crate::program::math::{Math, Test};
use crate::program::op::Op;
use crate::typecheck::symbols::{Hook, group};
use crate::typecheck::tree::{Call, Duration};
use crate::typecheck::{Act, Fact, Type};

impl<'d> Pass<'d> {
    pub fn bears(&mut self, thing: Value, effect: usize) -> Value {
        if !self.may(Fact::Applied(effect)) {
            return Value::FALSE;
        }
        self.load(thing, self.layout.place_of(Fact::Applied(effect)), Type::Truth)
    }

    fn bearer_and_effect(&mut self, call: &'d Call) -> Result<(Value, usize)> {
        let thing = self.value(&call.args[0])?;
        let thing = self.keep_unless_ship(thing);
        let name = self.constant_name(call, 1, group::EFFECT)?;
        let effect = self.document.effects.get_index_of(name).expect("the checker found the effect");
        self.frame.span = call.span;
        Ok((thing, effect))
    }

    pub fn apply(&mut self, call: &'d Call, lasting: Option<&'d Duration>) -> Result<Value> {
        let (thing, effect) = self.bearer_and_effect(call)?;
        let until = lasting.map(|lasting| self.timer_end(lasting)).transpose()?;
        let values = Vec::from_iter([thing].into_iter().chain(until));
        self.unless_deferred(Act::Apply { effect, is_timed: until.is_some() }, &values, |pass, values| {
            pass.apply_effect(values[0], effect, values.get(1).copied());
        });
        Ok(Value::ZERO)
    }

    pub fn apply_effect(&mut self, thing: Value, effect: usize, until: Option<Value>) {
        self.found.insert(Fact::Applied(effect));
        let (until, already_applied) = (until.map_or(ABSENT, |until| self.cell(until)), self.label());
        let op = Op::Apply { thing: self.cell(thing), effect: self.effect_entry(effect), until, go: already_applied };
        self.emit(op);
        self.count(Counted::Effect(effect));
        self.hook(thing, effect, Hook::Apply);
        self.place_label(already_applied);
    }

    pub(super) fn remove(&mut self, call: &'d Call) -> Result<Value> {
        let (thing, effect) = self.bearer_and_effect(call)?;
        if self.may(Fact::Applied(effect)) {
            let absent = self.label();
            let op = Op::Remove { thing: self.cell(thing), effect: self.effect_entry(effect), go: absent };
            self.emit(op);
            self.hook(thing, effect, Hook::Remove);
            self.place_label(absent);
        }
        Ok(Value::ZERO)
    }

    fn hook(&mut self, thing: Value, effect: usize, hook: Hook) {
        if self.symbols.effect(effect).1.on.contains_key(hook.name()) {
            self.call_function(FunctionKind::Hook(effect, hook), &[thing], Type::Number, Vec::new());
        }
    }

    pub(super) fn has(&mut self, call: &'d Call) -> Result<Value> {
        let thing = self.value(&call.args[0])?;
        let thing = self.keep_unless_ship(thing);
        let (name, names) = (self.value(&call.args[1])?, &self.symbols.names);
        // A name held in a value may be that of a post, a part or an effect.
        let known = name.constant_index().map(|index| names.text(index));
        let (name, mut has) = (self.keep_across_calls(name), Value::ZERO);
        let effects = &self.document.effects;
        let may_be_named = match known.map(|known| effects.get_index_of(known)) {
            Some(found) => found.map_or(0..0, |effect| effect..effect + 1),
            None => 0..effects.len(),
        };
        for effect in may_be_named {
            let text = self.symbols.effect(effect).0;
            if thing.ty == self.symbols.bearer_type(effect) && self.may(Fact::Applied(effect)) {
                let is_named = self.compare(Test::Equal, name, Value::index(Type::Name, names.index(text)));
                let bears = self.bears(thing, effect);
                let counts = self.math(Math::Multiply, is_named, bears);
                has = self.either(has, counts);
            }
        }
        let may_be = |group| thing.ty == Type::Unit && known.is_none_or(|known| names.find(group, known).is_some());
        if may_be(group::POST) {
            let is_filled = self.is_filled(thing, name)?;
            has = self.either(has, is_filled);
        }
        if may_be(group::PART) {
            let part = self.part_named(thing, name);
            let is_there = if part.is_never_empty { Value::truth(true) } else { self.truth_of(part) };
            has = self.either(has, is_there);
        }
        Ok(has.typed(Type::Truth))
    }

    fn either(&mut self, a: Value, b: Value) -> Value {
        if a.is(0.0) { b } else { self.math(Math::Max, a, b) }
    }
}
