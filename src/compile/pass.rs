//! The state of one lowering pass over a checked document.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::code::{Body, Cells, Interned};
use super::critical::DamageTerms;
use super::knobs::Patch;
use super::play::{Defaults, FunctionKind, Layout, Measured, Starts, UnitImage};
use super::script::{Context, Exit, Frame, Payload};
use crate::document::model::Document;
use crate::program::op::Op;
use crate::program::tables::Owner;
use crate::program::trace::Spot;
use crate::program::{Tables, Values};
use crate::typecheck::symbols::{FieldId, Symbols};
use crate::typecheck::trace::{Known, Trace};
use crate::typecheck::{Act, Checked, Fact, Facts, IndexMap, Nesting};

pub struct Pass<'d> {
    pub checked: &'d Checked<'d>,
    pub symbols: &'d Symbols<'d>,
    pub document: &'d Document,
    pub damage_terms: &'d DamageTerms,
    /// What may happen, as far as the last pass could tell; and what this one has found.
    known: &'d Facts,
    pub found: Facts,
    pub trace: &'d Trace<'d>,
    pub patches: Vec<Patch>,
    pub purpose: Purpose,

    pub cells: Cells,
    pub layout: Layout,
    pub starts: Starts,
    pub defaults: HashMap<Owner, Defaults>,
    /// By stat block; the voyaging ship's own has no index.
    pub unit_images: IndexMap<Option<usize>, UnitImage<'d>>,
    /// For each field, the value that every unit image gives it, if they agree. `None` until they are all built.
    pub shared_values: Option<HashMap<FieldId, Option<Known>>>,
    pub measured: IndexMap<String, Measured>,

    /// The finished functions. Only the last pass goes on to tidy them into `code`.
    pub bodies: Vec<Body>,
    pub code: Vec<Op>,
    pub spots: Vec<Spot>,
    pub tables: Tables,
    pub values: Values,
    pub interned: Interned<'d>,
    pub functions: HashMap<(FunctionKind, Context), u32>,
    pub pending_functions: VecDeque<(u32, FunctionKind, Context)>,

    pub body: Body,
    /// Empty ones, kept for the room that they have.
    pub spare_bodies: Vec<Body>,
    pub frame: Frame<'d>,
    pub exits: Vec<Exit>,
    pub payloads: Vec<Payload<'d>>,
    pub values_under_way: Nesting,
    /// How many expressions have been lowered, which bounds the time that a document can take.
    pub work: usize,
}

/// Why code is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Running,
    /// To see whether a value is known at load.
    Probing,
    /// To see whether a weapon's damage is plain dice.
    ProbingDamage,
}

impl<'d> Pass<'d> {
    pub fn new(
        checked: &'d Checked<'d>,
        damage_terms: &'d DamageTerms,
        trace: &'d Trace<'d>,
        known: &'d Facts,
    ) -> Self {
        let layout = Layout::new(checked, known);
        Self {
            checked,
            symbols: &checked.symbols,
            document: checked.symbols.document,
            damage_terms,
            known,
            found: Facts::default(),
            trace,
            patches: Vec::new(),
            purpose: Purpose::Running,
            cells: Cells::new(layout.state.end),
            layout,
            starts: Starts::default(),
            defaults: HashMap::default(),
            unit_images: IndexMap::default(),
            shared_values: None,
            measured: IndexMap::default(),
            bodies: Vec::new(),
            code: Vec::new(),
            spots: Vec::new(),
            tables: Tables::default(),
            values: Values::default(),
            interned: Interned::default(),
            functions: HashMap::default(),
            pending_functions: VecDeque::new(),
            body: Body::default(),
            spare_bodies: Vec::new(),
            frame: Frame::default(),
            exits: Vec::new(),
            payloads: Vec::new(),
            values_under_way: Nesting::default(),
            work: 0,
        }
    }

    pub fn with_purpose<T>(&mut self, purpose: Purpose, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.purpose, purpose);
        let result = lower(self);
        self.purpose = outer;
        result
    }

    /// In an order that is the same wherever it is asked for.
    pub fn deferred_acts(&self) -> Vec<Act> {
        self.known.deferred().collect()
    }

    #[inline]
    pub fn may(&self, fact: Fact) -> bool {
        self.known.contains(&fact)
    }
}
