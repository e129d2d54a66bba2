//! Which metrics matter most in a run, and which have nothing to say.

use indexmap::IndexMap;

use super::Report;
use crate::harness::Run;
use crate::program::outline::{Metric, MetricKind, Role};
use crate::report::numbers::{Figure, Notation};
use crate::stats::{Estimate, Interval};

pub fn notation(metric: &Metric) -> Notation {
    Notation::of(metric.kind != MetricKind::Amount)
}

pub fn is_outcome(metric: &Metric) -> bool {
    metric.kind == MetricKind::Outcome
}

/// Every variant's metrics, each once: outcomes first, and otherwise the baseline's first.
pub fn all_of(run: &Run) -> Vec<&Metric> {
    let mut by_name = IndexMap::new();
    for metric in [&run.variants[run.baseline]].into_iter().chain(&run.variants).flat_map(|it| &it.outline.metrics) {
        by_name.entry(&metric.name).or_insert(metric);
    }
    let mut metrics: Vec<_> = by_name.into_values().collect();
    metrics.sort_by_key(|metric| !is_outcome(metric));
    metrics
}

impl<'a> Report<'a> {
    pub(super) fn metrics(&self) -> Vec<&'a Metric> {
        self.metrics.clone()
    }

    pub(super) fn estimate(&self, variant: usize, metric: &str) -> Option<&'a Estimate> {
        self.run.variants[variant].estimate(metric)
    }

    pub(super) fn estimates(&self, metric: &str) -> impl Iterator<Item = &'a Estimate> {
        self.run.variants.iter().filter_map(move |variant| variant.estimate(metric))
    }

    /// 0 where there is none.
    pub(super) fn mean(&self, variant: usize, metric: &str) -> f64 {
        self.estimate(variant, metric).map_or(0.0, |estimate| estimate.mean)
    }

    /// The share of a variant's trials that have the outcome with this role.
    pub(super) fn share_ending(&self, variant: usize, role: Role) -> f64 {
        self.run.variants[variant].outline.with_role(role).map_or(0.0, |outcome| self.mean(variant, &outcome.name))
    }

    /// NaN where there is none.
    pub(super) fn figure(&self, variant: usize, metric: &str) -> Figure {
        self.estimate(variant, metric).map_or(Figure::exact(f64::NAN), Figure::from)
    }

    /// The variant in which a metric is highest; the first, in a tie.
    pub(super) fn highest(&self, metric: &str) -> usize {
        let by_mean = |a: &usize, b: &usize| self.mean(*b, metric).total_cmp(&self.mean(*a, metric));
        self.in_order().into_iter().min_by(by_mean).unwrap_or(self.run.baseline)
    }

    /// The one value that a metric took in every trial of every variant, if it did. At 0, some variants may lack it.
    pub(super) fn constant(&self, metric: &Metric) -> Option<f64> {
        let value = self.estimates(&metric.name).next()?.min;
        let steady = self
            .estimates(&metric.name)
            .filter(|estimate| estimate.min == value && estimate.max == value && estimate.unseen == Interval::ZERO);
        let wanted = if value == 0.0 { self.estimates(&metric.name).count() } else { self.run.variants.len() };
        (steady.count() == wanted).then_some(value)
    }

    /// The outcomes that happened at all, in any variant.
    pub(super) fn outcomes(&self) -> Vec<&'a Metric> {
        let happened = |metric: &&Metric| self.estimates(&metric.name).any(|estimate| estimate.mean > 0.0);
        self.metrics().into_iter().filter(|metric| is_outcome(metric)).filter(happened).collect()
    }

    /// Whether an outcome is so rare beside the run's key outcome that a chart has better things to show.
    pub(super) fn is_minor(&self, metric: &Metric) -> bool {
        let peak = |metric: &Metric| self.mean(self.highest(&metric.name), &metric.name);
        is_outcome(metric) && self.key_outcome().is_some_and(|key| peak(metric) < peak(key) / 20.0)
    }

    /// Whether the scenario's author wrote a metric.
    pub(super) fn is_own(&self, metric: &Metric) -> bool {
        let documents = self.scenario.variants.iter().map(|variant| &variant.document);
        let mut declared = documents.filter_map(|document| document.metrics.get(&metric.name));
        declared.any(|metric| !metric.place.source.built_in)
    }

    /// Whether they wrote it, or an expectation of it.
    pub(super) fn is_asked_for(&self, metric: &Metric) -> bool {
        Some(metric) == self.asked()
            || self.is_own(metric)
            || self.scenario.expects.iter().any(|expect| expect.metric.text == metric.name)
    }

    /// How much a change of a metric other than an outcome is worth, beside the same change of another.
    pub(super) fn weight(&self, metric: &Metric) -> f64 {
        match metric.role {
            _ if self.is_own(metric) || Some(metric) == self.asked() => 32.0,
            _ if self.is_asked_for(metric) => 8.0,
            Role::DaysToArrive | Role::Rounds => 4.0,
            // These mostly restate how many voyages ended early.
            Role::Days | Role::Miles => 0.0,
            // A variant with a bigger hull or crew ends with more of it, which is no news.
            Role::Hull | Role::Crew => 0.1,
            // Nor are a rule set's own accounts, such as stores, unless they were asked for.
            Role::Declared if !metric.is_rate() => 0.25,
            _ => 1.0,
        }
    }

    /// The metrics that vary, the most important first: the run's key outcome, other outcomes that matter, and then the
    /// rest by how far the variants move them.
    pub(super) fn by_importance(&self) -> Vec<&'a Metric> {
        let key = self.key_outcome().map(|metric| &metric.name);
        let score = |metric: &Metric| {
            let clear = self.changes.all().filter(|change| change.is_clear() && change.metric.name == metric.name);
            let moved = clear.map(|change| change.size.min(3.0)).fold(0.02, f64::max);
            match is_outcome(metric) {
                true if key == Some(&metric.name) => f64::INFINITY,
                // With two outcomes, one is the mirror of the other.
                true if self.outcomes().len() == 2 => 0.0,
                true => moved * 4.0,
                false if self.is_own(metric) => (1.0 + moved) * self.weight(metric),
                false => moved * self.weight(metric),
            }
        };
        let varies = |metric: &&Metric| self.constant(metric).is_none() && self.estimates(&metric.name).count() > 0;
        let mut scored: Vec<_> =
            self.metrics().into_iter().filter(varies).map(|metric| (score(metric), metric)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, metric)| metric).collect()
    }

    /// `by_importance`, without those that only restate an earlier one, as one side's damage dealt is the other's taken.
    pub(super) fn distinct(&self) -> Vec<&'a Metric> {
        let are_duplicates = |a: &Metric, b: &Metric| {
            self.in_order().into_iter().all(|variant| {
                let spread = |metric: &Metric| self.estimate(variant, &metric.name)?.sd;
                spread(a).zip(spread(b)).is_some_and(|(a, b)| (a - b).abs() <= a * 1e-9)
            })
        };
        let mut kept: Vec<&Metric> = Vec::new();
        for metric in self.by_importance() {
            let spreads = self.estimates(&metric.name).any(|estimate| estimate.min < estimate.max);
            let wanted = is_outcome(metric) || self.is_asked_for(metric) || !spreads;
            if wanted || !kept.iter().any(|earlier| are_duplicates(earlier, metric)) {
                kept.push(metric);
            }
        }
        kept
    }

    /// The outcome that the run is most about: the first side's victory, or the commonest way not to arrive.
    pub(super) fn key_outcome(&self) -> Option<&'a Metric> {
        if !self.is_voyage() {
            return self.metrics().into_iter().find(|metric| metric.role == Role::Victory);
        }
        let peak = |metric: &Metric| self.mean(self.highest(&metric.name), &metric.name) * self.outcome_weight(metric);
        self.outcomes().into_iter().min_by(|a, b| peak(b).total_cmp(&peak(a)))
    }

    /// A finding tells of what went wrong before what went right, and of the first side before the others.
    pub(super) fn outcome_weight(&self, outcome: &Metric) -> f64 {
        match outcome.role {
            Role::Arrived if self.is_voyage() => 1e-12,
            Role::Sunk => 3.0,
            _ if self.is_asked_for(outcome) => 1.5,
            _ if !self.is_voyage() && outcome.more_is_better == Some(true) => 3.0,
            _ => 1.0,
        }
    }
}
