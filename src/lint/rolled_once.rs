//! Dice in a field or a var, which are rolled once, where they look meant to be rolled at each use.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::range::Ranges;
use super::{Linter, Own};
use crate::document::model::{Code, Document, Part, Play, StatBlock};
use crate::fault::Fault;
use crate::program::tables::Owner;
use crate::script::ast::Change;
use crate::typecheck::signatures::Function;
use crate::typecheck::symbols::{Field, FieldId, Home};
use crate::typecheck::tree::{Expr, ExprKind, LocalId, StmtKind, Target};
use crate::typecheck::{Checked, stated, walk};

/// A weapon's built-in numbers that a table would roll anew for each shot.
const FOR_EACH_SHOT: [&str; 2] = ["to_hit", "reload"];

pub fn dice(linter: &Linter) -> Vec<Fault> {
    let mut warnings = Vec::new();
    for checked in linter.checked {
        let (uses, mut ranges) = (LazyCell::new(|| Uses::of(checked)), Ranges::new(checked));
        for (id, code) in starting_values(checked, linter.own) {
            let field = &checked.symbols.fields[id];
            let is_reused = || match (field.home, field.owner) {
                _ if field.is_formula => false,
                (Home::BuiltIn { .. }, _) => FOR_EACH_SHOT.contains(&field.name),
                _ if uses.written.contains(&id) => false,
                (_, Owner::Part) => uses.read.contains(&Holder::Field(id)),
                // A unit's or a trial's dice are often a trait, such as a rolled morale, so more evidence is needed.
                _ => uses.as_amount.contains(&Holder::Field(id)),
            };
            if ranges.of_code(code).value().is_none() && ranges.basis.dice && is_reused() {
                warnings.push(warning(field, code));
            }
        }
    }
    warnings
}

fn warning(field: &Field, code: &Code) -> Fault {
    let when = if field.owner == Owner::Trial { "when a trial starts" } else { "when the unit is made" };
    let help = match field.name {
        "to_hit" => "give the bonus alone; to add a die to each attack, add it to `it.bonus` in a rule on `roll`",
        _ if field.owner != Owner::Trial && matches!(field.home, Home::Declared(_)) => {
            "to roll them at each use, declare the field with `each_use = true`; to keep one roll, assign it in a rule"
        }
        _ => {
            "dice in a param, a script or a weapon's `damage` are rolled at each use; to keep one roll, assign it in a rule"
        }
    };
    *Fault::at(&code.place, format!("the dice in `{}` are rolled once, {when}", field.name))
        .note("each use after that reads the same number")
        .help(help)
}

fn stat_blocks(document: &Document) -> impl Iterator<Item = &StatBlock> {
    let voyager = if let Some(Play::Voyage(voyage)) = &document.play { Some(&voyage.stat_block) } else { None };
    document.stat_blocks.values().chain(voyager)
}

fn parts(document: &Document) -> impl Iterator<Item = &Part> {
    stat_blocks(document).flat_map(|block| block.components.values().chain(block.aboard.values()))
}

/// Each script of the user's that gives a var or a field its starting value.
fn starting_values<'d>(checked: &Checked<'d>, own: Own) -> Vec<(FieldId, &'d Code)> {
    let (document, fields) = (checked.symbols.document, &checked.symbols.fields);
    let defaults = fields.all.iter().enumerate().filter_map(|(index, field)| match field.home {
        Home::Declared(code) => Some((FieldId(index), code)),
        Home::BuiltIn { .. } => None,
    });
    let played = if let Some(Play::Battle(battle)) = &document.play { Some(&**battle) } else { None };
    let sides = document.battles.values().chain(played).flat_map(|battle| battle.sides.values());
    let units = stat_blocks(document).map(|block| &block.stats).chain(sides.map(|side| &side.stats));
    let given = units.map(|stats| (Owner::Unit, stats)).chain(parts(document).map(|part| (Owner::Part, &part.stats)));
    let given = given.filter(|(_, stats)| stats.values().any(|stat| own.has(&stat.code.place)));
    let all = defaults.chain(given.flat_map(|(owner, stats)| stated(fields, owner, stats)));
    all.filter(|(_, code)| own.has(&code.place)).collect()
}

/// What holds a number between two scripts or statements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'d> {
    Field(FieldId),
    Param(usize),
    /// With the name of the definition that it belongs to.
    Local(&'d str, LocalId),
}

#[derive(Default)]
struct Uses<'d> {
    read: HashSet<Holder<'d>>,
    written: HashSet<FieldId>,
    /// What is dealt, healed, rolled, or taken from something, directly or through other holders.
    as_amount: HashSet<Holder<'d>>,
}

impl<'d> Uses<'d> {
    fn of(checked: &Checked<'d>) -> Self {
        let (mut uses, document) = (Self::default(), checked.symbols.document);
        // Each local, argument or param, with what it is given.
        let mut passed: Vec<(Holder, Vec<Holder>)> = Vec::new();
        let whole = |code| checked.find(code).and_then(|script| script.sole_expression());
        let damages = parts(document).filter_map(|part| whole(part.damage.as_ref()?));
        uses.as_amount.extend(damages.flat_map(|damage| holders_in(damage, "")));
        for (index, param) in document.params.values().enumerate() {
            passed.extend(whole(&param.code).map(|value| (Holder::Param(index), holders_in(value, ""))));
        }
        for script in checked.scripts() {
            let owner = script.definition.name;
            for statement in walk::statements(&script.body) {
                match &statement.kind {
                    StmtKind::Let { local, value } => {
                        passed.push((Holder::Local(owner, local.id), holders_in(value, owner)))
                    }
                    StmtKind::Assign { target, change, value, .. } => {
                        if let Target::Var(field) | Target::Field { field, .. } = target.without_index() {
                            uses.written.insert(*field);
                        }
                        if *change == Change::Subtract {
                            uses.as_amount.extend(holders_in(value, owner));
                        }
                    }
                    _ => {}
                }
            }
            for expr in walk::expressions(&script.body) {
                uses.read.extend(holder(expr, owner));
                match &expr.kind {
                    ExprKind::Routine { index, args } => {
                        let callee = checked.symbols.routine(*index).0;
                        let given = checked.routine(*index).args.iter().zip(args);
                        passed.extend(
                            given.map(|(arg, value)| (Holder::Local(callee, arg.id), holders_in(value, owner))),
                        );
                    }
                    ExprKind::Call(call) => {
                        if let (Function::Damage | Function::Heal, [_, amount, ..]) | (Function::Roll, [amount, ..]) =
                            (call.function, &call.args[..])
                        {
                            uses.as_amount.extend(holders_in(amount, owner));
                        }
                    }
                    _ => {}
                }
            }
        }
        while let Some(index) = passed.iter().position(|(holder, _)| uses.as_amount.contains(holder)) {
            uses.as_amount.extend(passed.swap_remove(index).1);
        }
        uses
    }
}

fn holder<'d>(expr: &Expr, owner: &'d str) -> Option<Holder<'d>> {
    match expr.kind {
        ExprKind::Var(field) | ExprKind::Field { field, .. } => Some(Holder::Field(field)),
        ExprKind::Param(index) => Some(Holder::Param(index)),
        ExprKind::Local(id) => Some(Holder::Local(owner, id)),
        _ => None,
    }
}

/// What a formula reads, if it has no dice of its own. Beside other dice, a rolled number is a bonus or a count.
fn holders_in<'d>(formula: &Expr, owner: &'d str) -> Vec<Holder<'d>> {
    let has_dice = walk::with_operands([formula]).any(|term| matches!(term.kind, ExprKind::Dice { .. }));
    walk::with_operands([formula]).filter(|_| !has_dice).filter_map(|term| holder(term, owner)).collect()
}
