//! Lowers the typed trees of a checked document to a program. It knows nothing of threads or files.
//!
//! A document is lowered several times. Each pass writes code from the facts that the one before found (nothing writes
//! this field, nothing applies that effect), and so finds that less can happen. The first starts from the checker's.
//! That is how a rule that is switched off comes to cost nothing.

mod code;
mod critical;
mod knobs;
mod pass;
mod play;
mod primitives;
mod script;
#[cfg(test)]
mod tests;
mod value;

use crate::document::knobs::Knobs;
use crate::document::model::Document;
use crate::fault::Result;
use crate::program::Program;
use crate::typecheck::trace::Trace;
use crate::typecheck::{self, Checked, NO_KNOBS, in_variant, with_deep_stack};
use critical::DamageTerms;
pub use knobs::Template;
use pass::Pass;

/// After two passes each gains little, so there is another only while they have been quick.
const LEAST_PASSES: usize = 2;
const QUICK_WORK: usize = 20_000;

/// Compiles variants that will be compared, each with its name. An outcome of one is a metric of all.
pub fn compile(variants: &[(&str, &Document)]) -> Result<Vec<Program>> {
    compile_with_trees(variants).map(|(programs, _)| programs)
}

/// As `compile`, and gives the typed trees too.
pub fn compile_with_trees<'d>(variants: &[(&str, &'d Document)]) -> Result<(Vec<Program>, Vec<Checked<'d>>)> {
    let (templates, checked) = check_and_lower(variants, &vec![&NO_KNOBS; variants.len()])?;
    let templates = templates.expect("only knobs can be refused");
    Ok((templates.into_iter().map(|template| template.program).collect(), checked))
}

/// Compiles the first variants, one for each of `knobs`; the rest only lend their outcomes. It gives `None` if the
/// knobs cannot be set at run time.
pub fn compile_templates(variants: &[(&str, &Document)], knobs: &[Knobs]) -> Result<Option<Vec<Template>>> {
    check_and_lower(variants, &Vec::from_iter(knobs)).map(|(templates, _)| templates)
}

fn check_and_lower<'d>(
    variants: &[(&str, &'d Document)],
    knobs: &[&'d Knobs],
) -> Result<(Option<Vec<Template>>, Vec<Checked<'d>>)> {
    with_deep_stack(|| {
        let traces: Vec<_> =
            (0..variants.len()).map(|index| Trace::new(knobs.get(index).copied().unwrap_or(&NO_KNOBS))).collect();
        let checked = typecheck::check(variants, &traces)?;
        let templates = (0..knobs.len())
            .map(|index| lower(&checked[index], &traces[index]).map_err(in_variant(variants, index)))
            .collect::<Result<_>>()?;
        Ok((templates, checked))
    })
}

fn lower(checked: &Checked, trace: &Trace) -> Result<Option<Template>> {
    let (damage_terms, mut known) = (DamageTerms::new(checked), checked.possible().facts.clone());
    let (mut passes, mut work) = (0, 0);
    loop {
        passes += 1;
        let mut pass = Pass::new(checked, &damage_terms, trace, &known);
        let entries = pass.lower()?;
        work += pass.work;
        let found = pass.found.clone();
        let is_sound = found.is_subset(&known);
        if is_sound && (known.is_subset(&found) || passes >= LEAST_PASSES && work > QUICK_WORK) {
            let patches = pass.all_patches();
            return Ok(Template::new(pass.link(entries), patches, trace));
        }
        drop(pass);
        if is_sound { known = found } else { known.add_all(&found) }
    }
}
