//! The busy blocks of an optimised listing as native code, by Cranelift.
//!
//! The common instructions become machine instructions, and the rest become direct calls of their handlers. A block that
//! the sample never reached is left to the interpreter, which hands back at the next call, turn or day. On a run error
//! native code simply stops, since the trial is then played again. A test holds it to the interpreter's bits.

mod arithmetic;
mod attacks;
mod branches;
mod calls;
mod cells;
mod day;
mod dice;
mod flow;
mod functions;
mod harm;
mod helpers;
mod known;
mod lists;
mod loops;
mod parts;
mod piles;
mod plane;
mod rows;
mod stubs;
mod translate;
mod turns;
mod units;
mod uses;

use std::collections::BTreeSet;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use foldhash::HashMap;

use super::Machine;
use super::instructions::STOPPED;
use super::lookups::Question;
use crate::optimise::graph::Graph;
use crate::program::Program;
use crate::program::layout::cell;
use crate::program::listing::Listing;
use crate::program::op::Pc;
pub use parts::CloneTables;

/// Takes where to start, and gives where to go on.
pub type Entry = unsafe extern "C" fn(*mut Machine, Pc) -> Pc;

/// In place of where to go on: a function has returned, and its frame is still there.
const RETURNED: Pc = STOPPED - 1;

/// What the code takes from the program that it was compiled for.
#[derive(Default)]
pub struct Inputs {
    /// Those that it reads, for each stat block.
    answers: HashMap<Question, Box<[[u32; 2]]>>,
    /// As `Listing::folded`.
    pub folded: BTreeSet<(usize, usize)>,
}

/// It points into the listing that it was compiled from, which must be kept with it.
pub struct Native {
    /// For each instruction, the code that can start there.
    entries: Vec<Option<Entry>>,
    /// Owns the code.
    module: Option<JITModule>,
    pub inputs: Inputs,
}

// SAFETY: the module is not touched again until it is dropped, and the code is only read.
unsafe impl Send for Native {}
// SAFETY: as above.
unsafe impl Sync for Native {}

/// Where a machine's lists lie, and how long they are, since native code cannot look inside a `Vec`.
#[derive(Default)]
pub struct Addresses {
    cells: usize,
    extents: usize,
    cell_count: usize,
    counters: usize,
    streams: usize,
    stream_count: usize,
    /// What a stub or a script's function has just given.
    result: u64,
}

impl Native {
    /// `None` on a processor other than x86-64 or AArch64, or the system allows no new code.
    pub fn compile(program: &Program, listing: &Listing) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        is_x86_feature_detected!("sse4.1").then_some(())?;
        // A handle that passes as a unit's must reach every field of one.
        let reaches = |cells: usize| cell::END as usize + cells >= program.memory.ledgers as usize;
        if !dice::stream_is_as_expected() || !program.values.stat_blocks.iter().all(|it| reaches(it.cells.len())) {
            return None;
        }
        let mut flags = settings::builder();
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        flags.set("unwind_info", "false").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        if !["x64", "aarch64"].contains(&isa.name()) || cfg!(any(target_endian = "big", target_pointer_width = "32")) {
            return None;
        }
        let module = Some(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())));
        let mut native = Self { entries: vec![None; listing.code.len()], module, inputs: Inputs::default() };
        let module = native.module.as_mut()?;
        let stubs = stubs::Stubs::define(module)?;
        let (mut context, mut scratch, mut compiled) =
            (module.make_context(), FunctionBuilderContext::new(), Vec::new());
        let functions = (0..).zip(&listing.tables.functions).map(|(index, function)| (function.entry, Some(index)));
        for (entry, function) in functions.chain([listing.main].into_iter().chain(listing.measure).map(|pc| (pc, None)))
        {
            if listing.profile.runs[entry as usize] == 0.0 {
                continue;
            }
            let graph = Graph::read(program, listing, &listing.profile, entry, function)?;
            let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            let source = flow::Source { program, listing, graph, function, is_main: entry == listing.main };
            let starts = flow::translate(source, stubs, native.entries.as_ptr(), &mut native.inputs, &mut builder)?;
            builder.finalize(module.target_config());
            let id = module.declare_anonymous_function(&context.func.signature).ok()?;
            module.define_function(id, &mut context).ok()?;
            module.clear_context(&mut context);
            compiled.push((id, starts));
        }
        module.finalize_definitions().ok()?;
        for (id, starts) in compiled {
            // SAFETY: `translate` gave the function this signature. Rust has no other way to call code at an address.
            let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
            starts.into_iter().for_each(|pc| native.entries[pc as usize] = Some(entry));
        }
        Some(native)
    }

    #[inline]
    pub fn entry(&self, pc: Pc) -> Option<Entry> {
        *self.entries.get(pc as usize)?
    }
}

impl Machine<'_> {
    /// Runs until the function returns, the trial stops, or an instruction is left to the interpreter.
    #[inline]
    pub(super) fn run_native(&mut self, entry: Entry, pc: Pc) -> Pc {
        // SAFETY: the code fits this machine's program. Its fixed places were checked against that program as it was
        // read, and it checks each handle against the extents. The addresses are noted whenever a list may have moved, and
        // the code reads them again after every call that may have done that.
        match unsafe { entry(self, pc) } {
            RETURNED => {
                let value = f64::from_bits(self.addresses.result);
                self.catching(|machine| machine.return_from_call(value)).unwrap_or(STOPPED)
            }
            next => next,
        }
    }

    /// For whenever a unit is added, which a trial starts by doing.
    #[inline]
    pub(super) fn note_addresses(&mut self) {
        self.addresses = Addresses {
            cells: self.memory.cells.as_mut_ptr().expose_provenance(),
            extents: self.memory.extents.as_ptr().expose_provenance(),
            cell_count: self.memory.extents.len(),
            counters: self.counts.counters.as_mut_ptr().expose_provenance(),
            streams: self.luck.streams.as_mut_ptr().expose_provenance(),
            stream_count: self.luck.streams.len(),
            result: 0,
        };
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: a machine borrows its program, which holds the code, so none is running it.
            unsafe { module.free_memory() }
        }
    }
}
