//! Lowers the built-in functions. What each takes and gives is in `typecheck::signatures`.

mod attack;
mod effects;
mod harm;
mod numbers;
mod officers;
mod rolls;
mod units;

pub use harm::Harm;

use super::pass::Pass;
use super::script::Goal;
use super::value::Value;
use crate::fault::Result;
use crate::typecheck::signatures::{Function, NamedArg};
use crate::typecheck::tree::{Call, Expr, ExprKind, List};
use crate::typecheck::{Type, must_be_constant};

/// The arguments that are worked out after the one at `index`.
fn after(call: &Call, index: usize) -> impl Iterator<Item = &Expr> {
    call.args.iter().chain(call.named.iter().map(|(_, expr)| expr)).skip(index + 1)
}

fn list_of(call: &Call) -> &List {
    let ExprKind::List(list) = &call.args[0].kind else { unreachable!("the signature asks for a list") };
    list
}

impl<'d> Pass<'d> {
    pub fn call(&mut self, call: &'d Call, goal: Goal) -> Result<Value> {
        self.found.extend(call.function.signature().implies);
        let value = match call.function {
            Function::Math(math) => self.math_call(math, call),
            Function::Clamp => self.clamp(call),
            Function::Chance => self.chance(call),
            Function::Choose => return self.choose(call, goal),
            Function::Count | Function::Sum => self.sum(list_of(call), call.args.get(1)),
            Function::First => self.first(list_of(call), false),
            Function::Pick if let [_, weight] = &call.args[..] => self.weighted_pick(list_of(call), weight),
            Function::Pick => self.first(list_of(call), true),
            Function::ListOf => self.list_of(&call.args[0], &call.args[1], call.span),
            Function::Nearest | Function::Best => self.best(list_of(call), call.args.get(1)),
            Function::Check if call.args[0].ty == Type::Unit => self.ability_roll(call, "check"),
            Function::Check => self.officer_check(call),
            Function::Save => self.ability_roll(call, "save"),
            Function::Roll => self.named_roll(call),
            Function::Attack => self.attack(call, true),
            Function::Strike => self.attack(call, false),
            Function::RollDamage => self.roll_damage(call),
            Function::Rearm => self.rearm(call),
            Function::Volley => self.volley(call),
            Function::CanAttack => self.can_attack(call),
            Function::Damage => self.damage(call),
            Function::DamageFactor => self.damage_factor(call),
            Function::Heal => self.heal(call),
            Function::Bonus => self.bonus(call),
            Function::Vacate => self.set_on_duty(call, false),
            Function::Reinstate => self.set_on_duty(call, true),
            Function::Has => self.has(call),
            Function::Apply => self.apply(call, None),
            Function::Remove => self.remove(call),
            Function::Part => self.part(call),
            Function::Distance => self.measure(call, false),
            Function::Bearing => self.measure(call, true),
            Function::ShipAhead => self.ship_ahead(call),
            Function::Move => self.steer(call, false),
            Function::Turn => self.steer(call, true),
            Function::Spawn => self.spawn(call),
            Function::Battle => self.call_battle(call),
            Function::Leave => self.leave(call, false),
            Function::Withdraw => self.leave(call, true),
            Function::Stalemate => self.stalemate(),
            Function::End => self.end(call),
            Function::Note => self.note(call),
            Function::ShowArc => self.show_arc(call),
            Function::Emit | Function::List(_) | Function::Chart | Function::Die | Function::Pool | Function::Draw => {
                unreachable!("it is an expression of its own")
            }
        }?;
        Ok(self.apply_goal(goal, value))
    }

    /// A positional argument, kept safe from those after it. One that is left out is the name `none`.
    fn arg(&mut self, call: &'d Call, index: usize) -> Result<Value> {
        let Some(expr) = call.args.get(index) else { return Ok(Value::empty(Type::Name)) };
        let value = self.value(expr)?;
        self.frame.span = call.span;
        Ok(self.keep_across(value, after(call, index)))
    }

    /// A positional argument that is a name from this group, and that folds to a constant.
    fn constant_name(&mut self, call: &'d Call, index: usize, group: &str) -> Result<&'d str> {
        match self.value(&call.args[index])?.constant_index().map(|name| self.symbols.names.text(name)) {
            Some(name) if self.symbols.names.find(group, name).is_some() => Ok(name),
            _ => Err(self.fault(call.args[index].span, must_be_constant(group))),
        }
    }

    /// The named arguments that are wanted, worked out in the order written.
    fn named_args<const N: usize>(&mut self, call: &'d Call, wanted: [NamedArg; N]) -> Result<[Option<Value>; N]> {
        let mut values = [None; N];
        for (at, (label, expr)) in call.named.iter().enumerate() {
            let value = self.value(expr)?;
            if let Some(slot) = wanted.iter().position(|other| other == label) {
                values[slot] = Some(self.keep_across(value, after(call, call.args.len() + at)));
            }
        }
        self.frame.span = call.span;
        Ok(values)
    }
}
