//! The guesses that a run rests on: choices made where a rule text is silent, unclear or wrong.

use super::Report;
use crate::document::Variant;
use crate::harness::VariantResult;
use crate::report::text::list;

#[derive(Clone, serde::Serialize)]
pub struct Touched<'a> {
    pub name: &'a str,
    pub reason: &'a str,
    pub caveat: bool,
    pub paths: &'a [String],
    /// The names of the variants that touched it.
    pub variants: Vec<&'a str>,
}

impl<'a> Report<'a> {
    /// Those that came into play.
    pub(super) fn assumptions(&self) -> Vec<Touched<'a>> {
        let in_play = |variant: &Variant, result: &VariantResult| {
            variant.assumptions_in_play(&result.outline.touched, |path| result.times(path))
        };
        self.assumptions.get_or_init(|| self.assumptions_among(in_play)).clone()
    }

    /// Those too whose params only a rule that never ran would read, as `run.json` promises.
    pub(super) fn assumptions_touched(&self) -> Vec<Touched<'a>> {
        self.assumptions_among(|variant, result| {
            let is_idle = |path: &str| !path.starts_with("effects.") && result.times(path) == Some(0);
            variant.assumptions_bearing_on(&result.outline.touched, is_idle)
        })
    }

    fn assumptions_among(&self, names: impl Fn(&Variant, &VariantResult) -> Vec<String>) -> Vec<Touched<'a>> {
        let mut touched: Vec<Touched> = Vec::new();
        for (variant, result) in self.scenario.variants.iter().zip(&self.run.variants) {
            let names = names(variant, result);
            for (name, assumption) in variant.document.assumptions.iter().filter(|(name, _)| names.contains(name)) {
                let (reason, paths, caveat) = (assumption.reason.trim(), &assumption.paths[..], assumption.caveat);
                match touched.iter_mut().find(|known| known.name == name && known.reason == reason) {
                    Some(known) => known.variants.push(&result.name),
                    None => touched.push(Touched { name, reason, caveat, paths, variants: vec![&result.name] }),
                }
            }
        }
        // The highest layers are nearest to the question asked.
        touched.reverse();
        touched
    }

    /// The variants that touched an assumption, unless all did.
    pub(super) fn only_under(&self, assumption: &Touched) -> Option<String> {
        let labels = self
            .in_order()
            .into_iter()
            .filter(|&it| assumption.variants.contains(&self.name(it)))
            .map(|it| self.labels().named(it));
        (assumption.variants.len() < self.run.variants.len()).then(|| list(labels, 6))
    }

    pub(super) fn caveat(&self, assumption: &Touched) -> String {
        let scope = self.only_under(assumption).map(|names| format!(" for {names}")).unwrap_or_default();
        format!("Caveat{scope}: {}", assumption.reason)
    }
}
