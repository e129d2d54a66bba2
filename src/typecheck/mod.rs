//! Resolves the names in a document's scripts, works out their types, and finds their errors.
//!
//! It gives a typed [`tree`] for each script. That is the one reading of the language: `compile` lowers it, and `odds`
//! and `lint` walk it. Both ways of every condition are read, so neither a type nor an outcome depends on a param's value.

mod assign;
mod battles;
mod calls;
mod charts;
mod checker;
mod constant;
mod events;
mod expression;
mod facts;
mod lists;
mod metrics;
mod nesting;
mod reach;
mod routines;
mod scripts;
pub mod signatures;
mod stat_blocks;
mod statement;
pub mod symbols;
#[cfg(test)]
mod tests;
pub mod trace;
pub mod tree;
mod types;
mod upgrades;
pub mod walk;
mod words;

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use crate::document::knobs::Knobs;
use crate::document::model::{Code, Document};
use crate::fault::{Fault, Result};
use checker::Checker;
use symbols::{EventId, FieldId, Home, PayloadField, Symbols};
use trace::Trace;
use tree::{Duration, Local, Script};

pub use battles::{check_distance, check_unit_count, tactic_of};
pub use constant::{Operation, math_of};
pub use facts::{Act, Fact, Facts};
pub use metrics::{Availability, BuiltInMetric};
pub use nesting::Nesting;
pub use stat_blocks::{Initial, Part, StatBlock, stated};
pub use types::{Item, Type};
pub use upgrades::Upgrade;
pub use words::must_be_constant;

/// Ordered maps and sets with a quick hash: looking names up is much of what checking takes.
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
pub type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

pub static NO_KNOBS: Knobs = Knobs { literals: Vec::new(), miles: None, choices: Vec::new(), may_change_draws: false };

/// A document in which no error was found.
pub struct Checked<'d> {
    pub symbols: Symbols<'d>,
    found: Findings<'d>,
}

#[derive(Default)]
struct Findings<'d> {
    /// By the address of the code.
    scripts: IndexMap<usize, Script<'d>>,
    routines: HashMap<usize, Routine>,
    /// By the field's id.
    field_types: Vec<Option<Type>>,
    /// What a field that is worked out at each use can hold. Its cell says which, counting from 1.
    formulas: HashMap<FieldId, Vec<&'d Code>>,
    /// By a table and the place of one of the values that it `gives`.
    row_types: HashMap<(usize, usize), Type>,
    /// The voyaging ship's has no index.
    stat_blocks: HashMap<Option<usize>, StatBlock<'d>>,
    possible: Possible,
}

/// What a rule, a table or a check has besides its scripts.
pub struct Routine {
    pub args: Vec<Local>,
    pub ty: Type,
    pub recharge: Option<Duration>,
    /// In a table with columns, the local that holds what picks one.
    pub across: Option<Local>,
    /// The length of its scripts' text.
    pub size: usize,
}

/// What can happen in a trial, whatever the params say.
#[derive(Clone, Default)]
pub struct Possible {
    pub facts: Facts,
    /// The outcomes that may end the trial, and those with which a unit may leave a battle.
    pub endings: BTreeSet<usize>,
    pub departures: BTreeSet<usize>,
    /// Whether each metric that might be is always 0 or 1.
    pub rates: HashMap<String, bool>,
}

/// Checks variants that will be compared, each with its name: all that a trial can reach, and all that the user wrote.
/// An outcome of one is a metric of all.
///
/// Each variant has a trace of its own, so the caller must be on [`with_deep_stack`] already.
pub fn check<'d>(variants: &[(&str, &'d Document)], traces: &[Trace<'d>]) -> Result<Vec<Checked<'d>>> {
    let outcomes = symbols::outcomes_in(variants.iter().map(|&(_, document)| document));
    let mut all = Vec::with_capacity(variants.len());
    for (index, (&(_, document), trace)) in variants.iter().zip(traces).enumerate() {
        let checked = run(Symbols::new(document, outcomes.clone()), trace, |checker| checker.document(false));
        all.push(checked.map_err(in_variant(variants, index))?);
    }
    agree(&mut all);
    for (index, checked) in all.iter().enumerate() {
        checked.check_metric_names().map_err(in_variant(variants, index))?;
    }
    Ok(all)
}

/// Checks every script and stat block of a document, used or not, built in or not. It needs no voyage or battle.
pub fn check_all(document: &Document) -> Result<Checked<'_>> {
    let symbols = Symbols::new(document, symbols::outcomes_in([document]));
    let checked = with_deep_stack(|| run(symbols, &Trace::new(&NO_KNOBS), |checker| checker.document(true)))?;
    checked.check_metric_names().map(|()| checked)
}

/// Checks a script from outside the document, with whatever it calls, and the stat block of the unit that it is about.
/// It may use quoted names that nothing declares.
pub fn check_question<'d>(
    document: &'d Document,
    question: &'d Code,
    ship: Option<Option<usize>>,
) -> Result<Checked<'d>> {
    let mut symbols = Symbols::new(document, symbols::outcomes_in([document]));
    symbols.declare_names_in(question);
    with_deep_stack(|| {
        run(symbols, &Trace::new(&NO_KNOBS), |checker| {
            checker.scope.is_question = true;
            checker.script(question)?;
            ship.into_iter().try_for_each(|index| checker.stat_block(index))?;
            checker.called_routines()
        })
    })
}

/// Says which variant a fault lies in, if there are several.
pub fn in_variant(variants: &[(&str, &Document)], index: usize) -> impl Fn(Box<Fault>) -> Box<Fault> {
    move |fault| match variants {
        [_] => fault,
        _ => fault.note(format!("in the variant `{}`", variants[index].0)),
    }
}

fn run<'d>(
    symbols: Symbols<'d>,
    trace: &Trace<'d>,
    check: impl Fn(&mut Checker<'_, 'd>) -> Result<()>,
) -> Result<Checked<'d>> {
    // A var that starts as true or false is taken to stay so. If it turns out not to, types may change, so start again.
    let mut not_truths = HashSet::default();
    loop {
        let mut checker = Checker::new(&symbols, trace, not_truths.clone());
        check(&mut checker)?;
        if checker.not_truths.len() == not_truths.len() {
            let found = checker.found;
            return Ok(Checked { symbols, found });
        }
        not_truths = checker.not_truths;
    }
}

/// Gives variants the same outcomes, and each metric the same kind in all.
fn agree(variants: &mut [Checked]) {
    let mut all = Possible::default();
    for possible in variants.iter().map(Checked::possible) {
        all.endings.extend(&possible.endings);
        all.departures.extend(&possible.departures);
        for (name, &is_rate) in &possible.rates {
            *all.rates.entry(name.clone()).or_insert(true) &= is_rate;
        }
    }
    for Checked { found, .. } in variants {
        found.possible = Possible { facts: std::mem::take(&mut found.possible.facts), ..all.clone() };
    }
}

/// Scripts nest, and so does the code that reads them. A WebAssembly module's stack is sized when it is linked.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(not(target_family = "wasm"))]
    return stacker::grow(256 << 20, work);
    #[cfg(target_family = "wasm")]
    work()
}

/// An item of a list that serves as a map from small numbers. The list grows to hold it.
#[inline]
pub fn slot<T: Clone + Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize(index + 1, T::default());
    }
    &mut list[index]
}

/// Tells one script from another. A document cannot move while it is borrowed.
pub fn address<T>(code: &Code<T>) -> usize {
    std::ptr::from_ref(code).addr()
}

/// Whatever a checked script refers to has been checked too, so those look-ups cannot fail.
impl<'d> Checked<'d> {
    pub fn possible(&self) -> &Possible {
        &self.found.possible
    }

    /// The tree of a script of this very document, unless it was passed over.
    pub fn find(&self, code: &Code) -> Option<&Script<'d>> {
        self.found.scripts.get(&address(code))
    }

    pub fn script(&self, code: &Code) -> &Script<'d> {
        self.find(code).expect("a script that can be reached has been checked")
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script<'d>> {
        self.found.scripts.values()
    }

    pub fn param(&self, index: usize) -> &Script<'d> {
        self.script(self.symbols.param(index).1)
    }

    pub fn routine(&self, index: usize) -> &Routine {
        &self.found.routines[&index]
    }

    /// With no index, the voyaging ship's.
    pub fn stat_block(&self, index: Option<usize>) -> Option<&StatBlock<'d>> {
        self.found.stat_blocks.get(&index)
    }

    pub fn stat_blocks(&self) -> impl Iterator<Item = &StatBlock<'d>> {
        self.found.stat_blocks.values()
    }

    pub fn field_type(&self, id: FieldId) -> Type {
        match (self.found.field_types.get(id.0).copied().flatten(), self.symbols.fields[id].home) {
            (Some(ty), _) | (None, Home::BuiltIn { ty, .. }) => ty,
            (None, Home::Declared(code)) => self.script(code).ty,
        }
    }

    /// Empty unless the field is worked out at each use.
    pub fn formulas(&self, id: FieldId) -> &[&'d Code] {
        self.found.formulas.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn payload(&self, event: EventId) -> Vec<PayloadField<'d>> {
        let event = &self.symbols.events.all[event];
        let declared = event.declared.iter().flat_map(|declared| &declared.it);
        let declared = declared.map(|(name, code)| PayloadField::declared(name, self.script(code).ty));
        event.payload.iter().copied().chain(declared).collect()
    }
}
