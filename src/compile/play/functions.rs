//! Functions: one for each kind and each context that it is called in.

use crate::compile::code::Inlined;
use crate::compile::pass::Pass;
use crate::compile::script::{Context, DiceMode, Frame, Goal, Payload};
use crate::compile::value::{At, Value};
use crate::dice::name_key;
use crate::fault::Result;
use crate::program::layout::{ABSENT, cell};
use crate::program::op::Op;
use crate::program::tables::{Call, Effect, Function};
use crate::typecheck::symbols::{EventId, Hook};
use crate::typecheck::{Fact, Type};

/// A stat block is given by its index, or for the voyaging ship's by none; a battle likewise.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FunctionKind {
    Routine(usize, DiceMode),
    Event(EventId),
    Hook(usize, Hook),
    Expire(usize),
    Equip(Option<usize>),
    Damage(Option<usize>, usize, DiceMode),
    Battle(usize),
    Muster(Option<usize>),
}

impl<'d> Pass<'d> {
    fn function(&mut self, kind: FunctionKind, context: Context) -> u32 {
        *self.functions.entry((kind, context)).or_insert_with(|| {
            let function = self.tables.functions.len() as u32;
            self.tables.functions.push(Function::default());
            self.pending_functions.push_back((function, kind, context));
            function
        })
    }

    /// A function that the engine calls.
    pub fn engine_function(&mut self, kind: FunctionKind) -> u32 {
        self.function(kind, Context::default().for_listener(name_key("engine")))
    }

    /// `written` lists the arguments that the callee may change.
    pub fn call_function(&mut self, kind: FunctionKind, args: &[Value], ty: Type, written: Vec<usize>) -> Value {
        if !self.body.is_reachable {
            return Value::empty(ty);
        }
        let (function, to) = (self.function(kind, self.frame.context), self.temporary());
        let args = args.iter().map(|&arg| self.cell(arg)).collect();
        // `inlined` already holds the routine whose function this is.
        let inlined = self.body.inlined.iter().filter(|inlined| matches!(inlined, Inlined::Routine(_)));
        let depth = inlined.count().max(1) as u32;
        self.tables.calls.push(Call { function, args, to, written, depth });
        self.emit(Op::Call { call: self.tables.calls.len() as u32 - 1 });
        Value::new(ty, At::Fixed(to))
    }

    /// Lowers every function that has been asked for, and those that they ask for.
    pub fn lower_pending_functions(&mut self) -> Result<()> {
        while let Some((function, kind, context)) = self.pending_functions.pop_front() {
            self.tables.functions[function as usize] = self.lower_function(kind, context)?;
        }
        Ok(())
    }

    fn lower_function(&mut self, kind: FunctionKind, context: Context) -> Result<Function> {
        let mut args = Vec::new();
        self.in_new_body(|pass| {
            pass.in_frame(Frame { context, ..Frame::default() }, |pass| {
                let value = pass.function_body(kind, &mut args)?;
                let value = pass.cell(value);
                pass.emit(Op::Return { value });
                let registers = std::mem::take(&mut pass.body.registers);
                Ok(Function { entry: pass.finish(), args, registers, inlined_depth: 0 })
            })
        })
    }

    fn argument(&mut self, ty: Type, args: &mut Vec<u32>) -> Value {
        let at = self.register();
        args.push(at);
        Value::new(ty, At::Fixed(at))
    }

    fn function_body(&mut self, kind: FunctionKind, args: &mut Vec<u32>) -> Result<Value> {
        match kind {
            FunctionKind::Routine(index, dice_mode) => return self.routine_function(index, dice_mode, args),
            FunctionKind::Damage(block, part, dice_mode) => return self.scripted_damage(block, part, dice_mode),
            FunctionKind::Battle(index) => return self.battle(Some(index)),
            FunctionKind::Event(event) => {
                let payload = self.received_payload(event, args);
                self.listen(self.ship(), payload)?;
            }
            FunctionKind::Hook(effect, hook) => {
                let bearer = self.argument(self.symbols.bearer_type(effect), args).never_empty(true);
                let unit = if bearer.ty == Type::Unit { bearer } else { self.unit_of(bearer) };
                self.with_ship(unit, |pass| pass.effect_hooks(effect, bearer, &[hook]))?;
            }
            FunctionKind::Expire(effect) => {
                let bearer = self.keep_across_calls(
                    Value::new(self.symbols.bearer_type(effect), At::Volatile(cell::BEARER)).never_empty(true),
                );
                self.effect_hooks(effect, bearer, &[Hook::Expire, Hook::Remove])?;
            }
            FunctionKind::Equip(block) => self.equip(block)?,
            FunctionKind::Muster(battle) => self.muster(battle)?,
        }
        Ok(Value::ZERO)
    }

    /// A payload whose fields are a function's arguments.
    fn received_payload(&mut self, event: EventId, args: &mut Vec<u32>) -> Payload<'d> {
        let mut payload = self.payload(event);
        for field in &mut payload.fields {
            let at = self.register();
            args.push(at);
            field.value = Value::new(field.value.ty, if field.is_writable { At::Local(at) } else { At::Fixed(at) });
        }
        payload
    }

    fn routine_function(&mut self, index: usize, dice_mode: DiceMode, args: &mut Vec<u32>) -> Result<Value> {
        let values: Vec<_> = self.checked.routine(index).args.iter().map(|arg| self.argument(arg.ty, args)).collect();
        self.inline_with_mode(index, &values, Goal::Value, None, dice_mode)
    }

    fn effect_hooks(&mut self, effect: usize, bearer: Value, hooks: &[Hook]) -> Result<()> {
        let scripts =
            hooks.iter().filter_map(|&hook| self.symbols.effect(effect).1.on.get(hook.name())).collect::<Vec<_>>();
        scripts.into_iter().try_for_each(|(code, _)| self.effect_script(effect, code, bearer, None))
    }

    /// An effect's index in the program.
    pub fn effect_entry(&mut self, effect: usize) -> u32 {
        let (entry, is_new) = self.interned.effects.insert_full(effect);
        if is_new {
            let (name, described) = self.symbols.effect(effect);
            let has_script = [Hook::Expire, Hook::Remove].iter().any(|hook| described.on.contains_key(hook.name()));
            let expire = if has_script { self.engine_function(FunctionKind::Expire(effect)) } else { ABSENT };
            let owner = self.symbols.bearer_type(effect).owner();
            let flag = self.layout.place_of(Fact::Applied(effect));
            self.tables.effects.push(Effect { name: name.into(), owner, flag, expire });
        }
        entry as u32
    }
}
