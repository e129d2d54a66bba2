//! The script that is being lowered: its locals, its random stream, and its place in the source.

use super::dice::DiceMode;
use crate::compile::code::Label;
use crate::compile::pass::Pass;
use crate::compile::value::{At, Value};
use crate::dice::{key, name_key};
use crate::document::locate;
use crate::document::model::Code;
use crate::fault::{Fault, Place};
use crate::program::layout::{ABSENT, cell};
use crate::program::op::Op;
use crate::program::trace::{Blame, Spot};
use crate::script::ast::Span;
use crate::typecheck::tree::{Definition, LocalId};
use crate::typecheck::{Type, address};

/// What tells one copy of a function from another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Context {
    /// The event rule that began the call, and the innermost listener since, as hashes; 0 for none.
    origin: u64,
    listener: u64,
    /// Whether `ship` is known to be the voyaging ship, so that its fields are at fixed places.
    pub ship_is_voyager: bool,
    /// Whether `ship` may be `nobody`, as it is before a battle scenario has made its units.
    pub may_lack_ship: bool,
    /// Whether this runs in a simultaneous phase, so that what is done to others waits.
    pub is_simultaneous: bool,
}

impl Context {
    pub fn for_listener(self, listener: u64) -> Self {
        if self.origin == 0 { Self { origin: listener, ..self } } else { Self { listener, ..self } }
    }
}

/// A script's text, and what it belongs to.
#[derive(Clone, Copy)]
pub struct Source<'d> {
    pub text: &'d std::sync::Arc<str>,
    pub place: &'d Place,
    pub definition: Definition<'d>,
}

/// What must be undone on the way out of a block.
#[derive(Clone, Copy)]
pub enum Enclosure {
    /// A loop, and where `break` goes.
    Loop(Label),
    Cleanup(Op),
}

#[derive(Clone)]
pub struct Frame<'d> {
    pub definition: Definition<'d>,
    pub source: Option<(u32, Source<'d>)>,
    pub span: Span,
    pub context: Context,
    /// What `callee` gives, once it has been worked out.
    pub callee: Option<u64>,
    pub blame: Blame,
    pub dice_mode: DiceMode,
    /// Whether dice that are no part of a weapon's damage are rolled, whatever the mode.
    pub mode_is_for_damage_only: bool,
    /// By their ids.
    pub locals: Vec<Value>,
    /// In a table's row, the number rolled; and what that is worth as the damage of a critical hit.
    pub rolled: Option<Value>,
    pub rolled_twice: Option<Value>,
    pub enclosures: Vec<Enclosure>,
    /// Where `return` goes, in `Pass::exits`.
    pub exit: usize,
    /// What `it` is, in `Pass::payloads`.
    pub payload: Option<usize>,
    pub bearer: Option<Value>,
}

impl Default for Frame<'_> {
    fn default() -> Self {
        Self {
            definition: Definition::default(),
            source: None,
            span: Span::default(),
            context: Context::default(),
            callee: Some(0),
            blame: Blame::NONE,
            dice_mode: DiceMode::Rolled,
            mode_is_for_damage_only: false,
            locals: Vec::new(),
            rolled: None,
            rolled_twice: None,
            enclosures: Vec::new(),
            exit: 0,
            payload: None,
            bearer: None,
        }
    }
}

impl Frame<'_> {
    /// The hash of the definition, which gives it a random stream of its own.
    fn callee(&mut self) -> u64 {
        let Definition { noun, name } = self.definition;
        // Rules, tables and checks share one namespace, in the keys of streams too.
        let namespace = || if matches!(noun, "table" | "check") { "rule" } else { noun };
        *self.callee.get_or_insert_with(|| key(name_key(namespace()), name_key(name)))
    }

    /// Makes the definition the listener that leads to whatever it calls.
    pub fn begin_listening(&mut self) {
        self.context = self.context.for_listener(self.callee());
    }
}

impl<'d> Pass<'d> {
    /// Lowers the scripts of a rule, a param or the like. They see none of the caller's names.
    pub fn in_definition<T>(&mut self, noun: &'static str, name: &'d str, lower: impl FnOnce(&mut Self) -> T) -> T {
        let Frame { context, blame, source, span, .. } = self.frame;
        let frame = Frame {
            definition: Definition { noun, name },
            context,
            blame,
            callee: None,
            source,
            span,
            ..Frame::default()
        };
        self.in_frame(frame, lower)
    }

    pub fn in_frame<T>(&mut self, frame: Frame<'d>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = lower(self);
        self.frame = outer;
        result
    }

    /// Lowers code into a function of its own, which is dropped unless `lower` calls `finish`.
    pub fn in_new_body<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.body, self.spare_bodies.pop().unwrap_or_default());
        let result = lower(self);
        self.body.clear();
        self.spare_bodies.push(std::mem::replace(&mut self.body, outer));
        result
    }

    /// Makes `code` the script that spans refer to.
    pub fn open<T>(&mut self, code: &'d Code<T>) {
        let source = Source { text: &code.text, place: &code.place, definition: self.frame.definition };
        let entry = self.interned.sources.entry(address(code));
        self.frame.source = Some((entry.index() as u32, *entry.or_insert(source)));
        self.frame.span = Span { start: 0, end: code.text.len() };
    }

    pub fn spot(&self) -> Spot {
        let Frame { source, span, blame, .. } = self.frame;
        let script = source.map_or(ABSENT, |(index, _)| index);
        Spot { script, start: span.start as u32, end: span.end as u32, blame, label: ABSENT }
    }

    pub fn fault(&self, span: Span, message: impl Into<String>) -> Box<Fault> {
        let Some((_, source)) = self.frame.source else { return Fault::new(message) };
        source.definition.fault(&locate(source.place, source.text, span), message)
    }

    pub fn stream(&mut self) -> u32 {
        let (context, callee) = (self.frame.context, self.frame.callee());
        self.interned.streams.insert_full(key(key(context.origin, context.listener), callee)).0 as u32
    }

    pub fn local(&self, id: LocalId) -> Value {
        self.frame.locals[id.0]
    }

    pub fn set_local(&mut self, id: LocalId, value: Value) {
        let locals = &mut self.frame.locals;
        locals.resize(locals.len().max(id.0 + 1), Value::ZERO);
        locals[id.0] = value;
    }

    pub fn ship(&self) -> Value {
        if self.frame.context.ship_is_voyager {
            self.voyager()
        } else {
            Value::new(Type::Unit, At::Volatile(cell::SHIP)).never_empty(!self.frame.context.may_lack_ship)
        }
    }

    pub fn voyager(&self) -> Value {
        Value::index(Type::Unit, self.layout.voyager)
    }

    /// Lowers code with `ship` standing for a unit that is known not to be `nobody`.
    pub fn with_ship<T>(&mut self, unit: Value, lower: impl FnOnce(&mut Self) -> T) -> T {
        let ship = self.ship();
        if unit.at == ship.at {
            return lower(self);
        }
        let unit_cell = self.cell(unit);
        let before = self.keep_across_calls(ship);
        let before = self.cell(before);
        self.emit(Op::Enter { unit: unit_cell });
        let is_voyager = unit.constant().is_some();
        let outer = self.frame.context;
        self.frame.context = Context { ship_is_voyager: is_voyager, may_lack_ship: false, ..outer };
        let result = self.with_cleanup(Op::Enter { unit: before }, lower);
        self.frame.context = outer;
        result
    }

    /// Lowers code that always runs with a unit as `ship`.
    pub fn with_ship_present<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.context.may_lack_ship, false);
        let result = lower(self);
        self.frame.context.may_lack_ship = outer;
        result
    }

    /// Lowers code with harm blamed on a part.
    pub fn with_blame<T>(&mut self, part: Value, lower: impl FnOnce(&mut Self) -> T) -> T {
        let from = self.cell(part);
        let before = self.register();
        self.emit(Op::Copy { to: before, from: cell::BLAME });
        self.emit(Op::Copy { to: cell::BLAME, from });
        self.with_cleanup(Op::Copy { to: cell::BLAME, from: before }, lower)
    }

    /// Lowers code that is followed by `cleanup`, however it is left.
    pub fn with_cleanup<T>(&mut self, cleanup: Op, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.enclosures.push(Enclosure::Cleanup(cleanup));
        let result = lower(self);
        self.frame.enclosures.pop();
        self.emit(cleanup);
        result
    }
}
