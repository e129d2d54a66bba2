//! The report of one run, in all its forms.

mod answer;
mod assumptions;
mod by;
mod causes;
mod change;
mod charts;
mod figures;
mod findings;
mod grades;
mod json;
mod metrics;
mod page;
mod phrases;
mod setup;
mod survivors;
mod terminal;
#[cfg(test)]
mod tests;
mod victories;
mod view;
mod warnings;

use std::sync::OnceLock;

use super::commands::Invocation;
use super::labels::Labels;
use super::numbers::counted;
use crate::document::Scenario;
use crate::frames::by::Breakdown;
use crate::harness::{Run, VariantResult};
use crate::program::outline::{Metric, PlayKind};
use assumptions::Touched;
use change::Changes;
pub use charts::BY_CHART;
pub use phrases::{clause, trial_noun};

pub const HTML: &str = "report.html";
const MARKDOWN: &str = "report.md";
const JSON: &str = "run.json";

/// A run, and the scenario whose variants it played, in the same order.
pub struct Report<'a> {
    scenario: &'a Scenario,
    run: &'a Run,
    changes: Changes<'a>,
    metrics: Vec<&'a Metric>,
    breakdowns: &'a [Breakdown],
    /// Each variant's plans in words, under best play.
    best_plans: &'a [String],
    /// Worked out when first needed, since that reads every script.
    assumptions: OnceLock<Vec<Touched<'a>>>,
}

impl<'a> Report<'a> {
    pub fn new(scenario: &'a Scenario, run: &'a Run) -> Self {
        Self {
            scenario,
            run,
            changes: Changes::of(run),
            metrics: metrics::all_of(run),
            breakdowns: &[],
            best_plans: &[],
            assumptions: OnceLock::new(),
        }
    }

    /// Also tells of the trials grouped by some metrics, and draws them in `BY_CHART`.
    pub fn grouped(self, breakdowns: &'a [Breakdown]) -> Self {
        Self { breakdowns, ..self }
    }

    /// For a run in which each variant's players followed these plans. With none, they kept to the stock ones.
    pub fn under_best_play(self, best_plans: &'a [String]) -> Self {
        Self { best_plans, ..self }
    }

    /// Every file that `files` may give, but for `BY_CHART`.
    pub fn file_names(with_charts: bool) -> Vec<&'static str> {
        let charts = charts::CHARTS.iter().map(|(name, _)| *name).filter(|_| with_charts);
        charts.chain([HTML, MARKDOWN, JSON]).collect()
    }

    /// Each file's name and bytes. A chart with nothing to show is left out.
    pub fn files(&self, invocation: &Invocation, with_charts: bool) -> Vec<(&'static str, Vec<u8>)> {
        let pictures = if with_charts { self.pictures() } else { Vec::new() };
        let page = self.page(invocation, &pictures);
        let texts = [(HTML, page.html()), (MARKDOWN, page.markdown()), (JSON, self.json())];
        let pictures = pictures.into_iter().map(|picture| (picture.file, picture.png));
        pictures.chain(texts.map(|(name, text)| (name, text.into_bytes()))).collect()
    }

    fn title(&self) -> &str {
        self.scenario.heading()
    }

    /// `1,000,000 voyages for each of 4 variants, seed 7`
    fn subtitle(&self) -> String {
        let each =
            if self.is_alone() { String::new() } else { format!(" for each of {} variants", self.run.variants.len()) };
        let play = if self.best_plans.is_empty() { "" } else { ", under best play" };
        format!("{}{each}{play}, seed {}", counted(self.run.trials, self.trial_noun()), self.run.seed)
    }

    fn baseline(&self) -> &'a VariantResult {
        &self.run.variants[self.run.baseline]
    }

    fn name(&self, variant: usize) -> &'a str {
        &self.run.variants[variant].name
    }

    fn labels(&self) -> Labels<'a> {
        Labels(self.scenario)
    }

    /// What tables and charts call a variant.
    fn label(&self, variant: usize) -> String {
        self.labels().variant(variant)
    }

    /// What they call a metric.
    fn called(&self, metric: &Metric) -> String {
        self.labels().metric(metric)
    }

    /// Whether there is one variant, and so nothing to compare.
    fn is_alone(&self) -> bool {
        self.run.variants.len() == 1
    }

    /// Every variant but the baseline.
    fn others(&self) -> impl Iterator<Item = usize> + use<> {
        let baseline = self.run.baseline;
        (0..self.run.variants.len()).filter(move |&variant| variant != baseline)
    }

    /// The baseline, then the others.
    fn in_order(&self) -> Vec<usize> {
        [self.run.baseline].into_iter().chain(self.others()).collect()
    }

    fn is_voyage(&self) -> bool {
        self.baseline().outline.kind == PlayKind::Voyage
    }

    fn trial_noun(&self) -> &'static str {
        phrases::trial_noun(self.baseline().outline.kind)
    }
}
