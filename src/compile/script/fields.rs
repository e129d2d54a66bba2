//! Reading vars and fields. One that never changes, and is the same for everyone, is folded to its value.

use crate::compile::code::Touch;
use crate::compile::pass::{Pass, Purpose};
use crate::compile::value::{At, Value};
use crate::document::model::Play;
use crate::fault::Result;
use crate::program::layout::{part, unit};
use crate::program::op::Op;
use crate::program::tables::Owner;
use crate::typecheck::symbols::{Access, FieldId, Home};
use crate::typecheck::{Fact, Type};

impl Pass<'_> {
    pub fn part_named(&mut self, owner: Value, name: Value) -> Value {
        if name.constant_index() == Some(self.symbols.names.index("hull")) && owner.constant().is_none() {
            return self.load(owner, unit::HULL, Type::Part).never_empty(owner.is_never_empty);
        }
        if let Some(name) = name.constant_index().filter(|_| self.shared_values.is_some()) {
            let offset = |image: &crate::compile::play::UnitImage| image.block.part_named(name);
            let mut offsets = self.unit_images.values().map(offset);
            let first = offsets.next().flatten();
            match owner.constant_index() {
                Some(0) => return Value::empty(Type::Part),
                Some(handle) => return Value::index(Type::Part, first.map_or(0, |by| handle + by)),
                None if !offsets.all(|other| other == first) => {}
                None => match first {
                    None => return Value::empty(Type::Part),
                    Some(by) if owner.is_never_empty => return self.part_at(owner, by),
                    Some(_) => {}
                },
            }
        }
        let (unit, name) = (self.cell(owner), self.cell(name));
        self.produce(Type::Part, |to| Op::PartNamed { to, unit, name })
    }

    /// The part that lies `by` cells after a unit that is known not to be `nobody`.
    pub fn part_at(&mut self, owner: Value, by: u32) -> Value {
        let unit = self.cell(owner);
        self.produce(Type::Part, |to| Op::PartAt { to, unit, by }).never_empty(true)
    }

    /// One of the engine's own fields.
    pub fn engine_field(&mut self, thing: Value, name: &'static str) -> Result<Value> {
        self.read_field(Some(thing), self.symbols.fields.built_in(thing.ty.owner(), name))
    }

    pub fn unit_of(&mut self, part: Value) -> Value {
        match part.constant_index() {
            Some(0) => Value::empty(Type::Unit),
            Some(_) => self.voyager(),
            None => self.load(part, part::UNIT, Type::Unit).never_empty(part.is_never_empty),
        }
    }

    /// A var has no `thing`.
    pub fn read_field(&mut self, thing: Option<Value>, id: FieldId) -> Result<Value> {
        let field = &self.symbols.fields[id];
        let (start, ty) = (self.start(id)?, self.checked.field_type(id));
        self.touch(Touch::Field(id));
        self.layout.reads_ship |= thing.is_some() || start.needs_ship;
        if let Some(Play::Voyage(voyage)) = &self.document.play
            && matches!((field.owner, field.home), (Owner::Unit, Home::BuiltIn { at: unit::KIND, .. }))
        {
            // This may name the voyaging ship's stat block, and so lead to another like it.
            self.found.extend(self.document.stat_blocks.get_index_of(&voyage.ship.text).map(Fact::Fielded));
        }
        if let Some(part) = thing.filter(|_| ty == Type::Unit && field.access == Access::Engine) {
            return Ok(self.unit_of(part));
        }
        let is_fixed = matches!(field.access, Access::Nobody | Access::Scripts) && !self.may(Fact::Written(id));
        let fixed = match thing {
            _ if !is_fixed => None,
            None => start.value,
            Some(thing) => self.initial_value(thing, id),
        };
        if let Some(fixed) = fixed {
            return Ok(Value::of_known(ty, fixed));
        }
        // If nothing wrote this var, the damage could share the attack's draw; and a knob may decide whether anything does.
        if self.purpose == Purpose::ProbingDamage && thing.is_none() && field.access == Access::Scripts {
            self.trace.give_up();
        }
        let at = self.place_of(id);
        Ok(thing.map_or(Value::new(ty, At::Volatile(at)), |thing| self.load(thing, at, ty)))
    }

    /// A var's cell or a field's offset, for an instruction that uses it.
    pub fn place_of(&mut self, id: FieldId) -> u32 {
        self.found.insert(Fact::Kept(id));
        self.layout.place_of(Fact::Kept(id))
    }

    pub fn load(&mut self, thing: Value, field: u32, ty: Type) -> Value {
        match thing.constant_index() {
            Some(0) => Value::empty(ty),
            Some(handle) => Value::new(ty, At::Volatile(handle + field)),
            None => {
                let thing = self.cell(thing);
                self.produce(ty, |to| Op::Load { to, thing, field })
            }
        }
    }

    /// Writes a cell of a thing, with no bounds and no consequences.
    pub fn put(&mut self, thing: Value, field: u32, value: Value) {
        match thing.constant_index() {
            Some(0) => {}
            Some(handle) => self.store(handle + field, value),
            None => {
                let (thing, from) = (self.cell(thing), self.cell(value));
                self.emit(Op::Store { thing, field, from });
            }
        }
    }
}
