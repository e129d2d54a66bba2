//! What a range of trials adds up to.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::block::TrialBlock;
use super::notable::{Extremes, TrialOrder};
use super::victories::{self, WinsByFate};
use super::{CauseShare, EventRate, Loss, Pair, Variant};
use crate::program::outline::{Fate, Metric, MetricKind, Outline, Role};
use crate::sim::{Counts, LOSS_SCALE};
use crate::stats::{Confidence, Difference, Estimate, Jump, Matched, Paired, Sample, Scale, ValueCounter};

/// The same trials give the same tally, however they are split up and merged. Variants are given by their place in
/// the harness's list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// How many trials of each variant were played.
    pub trials: u64,
    pub(super) variants: Vec<VariantTally>,
    /// In order of pair.
    pub(super) pairs: Vec<PairTally>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct VariantTally {
    pub name: String,
    #[serde(deserialize_with = "super::legacy::outline")]
    pub outline: Arc<Outline>,
    pub sums: Sums,
}

/// One variant's trials.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sums {
    pub metrics: Vec<Sample>,
    counts: Counts,
    pub extremes: Option<Extremes>,
    /// For each side of a battle. Older shards have none.
    #[serde(default)]
    wins: Vec<WinsByFate>,
    /// For each metric, if the harness probed and these trials include trial 0.
    #[serde(default)]
    pub jumps: Vec<Vec<Jump>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct PairTally {
    pub pair: Pair,
    /// One for each of the variant's metrics; it stays empty where the baseline has none of that name.
    pub metrics: Vec<Paired>,
}

/// A tally without its names and outlines, for a peer that has those already.
#[derive(Serialize, Deserialize)]
pub(super) struct BareTally {
    trials: u64,
    sums: Vec<Sums>,
    pairs: Vec<PairTally>,
}

impl Tally {
    pub(super) fn bare(self) -> BareTally {
        BareTally {
            trials: self.trials,
            sums: self.variants.into_iter().map(|it| it.sums).collect(),
            pairs: self.pairs,
        }
    }

    pub(super) fn merge_bare(&mut self, other: &BareTally) {
        self.trials += other.trials;
        self.variants.iter_mut().zip(&other.sums).for_each(|(mine, theirs)| mine.sums.merge(theirs));
        self.pairs.iter_mut().zip(&other.pairs).for_each(|(mine, theirs)| mine.merge(&theirs.metrics));
    }

    pub(super) fn empty(variants: &[Variant], pairs: &BTreeSet<Pair>) -> Self {
        let tally = |variant: &Variant| VariantTally {
            name: variant.name.clone(),
            outline: variant.program.outline.clone(),
            sums: Sums::default(),
        };
        let pairs = pairs.iter().map(|&pair| PairTally { pair, metrics: Vec::new() }).collect();
        Self { trials: 0, variants: variants.iter().map(tally).collect(), pairs }
    }

    /// Adds other trials of the same variants and pairs.
    pub fn merge(&mut self, other: &Self) {
        self.trials += other.trials;
        self.variants.iter_mut().zip(&other.variants).for_each(|(mine, theirs)| mine.sums.merge(&theirs.sums));
        self.pairs.iter_mut().zip(&other.pairs).for_each(|(mine, theirs)| mine.merge(&theirs.metrics));
    }

    /// Whether the two are of the same variants and pairs, as `merge` needs.
    pub fn same_shape(&self, other: &Self) -> bool {
        let same = |(a, b): (&VariantTally, &VariantTally)| a.name == b.name && a.outline == b.outline;
        self.variants.len() == other.variants.len()
            && self.variants.iter().zip(&other.variants).all(same)
            && self.pairs.iter().map(|tally| tally.pair).eq(other.pairs.iter().map(|tally| tally.pair))
    }

    pub fn outline(&self, variant: usize) -> &Outline {
        &self.variants[variant].outline
    }

    /// `None` if the variant has no such metric, or no trial counted for it.
    pub fn estimate(&self, variant: usize, metric: &str, confidence: Confidence) -> Option<Estimate> {
        let (index, metric, sample) = self.find(variant, metric)?;
        Some(sample.estimate(scale(metric), confidence)?.allowing_for(self.jumps(variant, index)))
    }

    /// The variant's own mean less the baseline's. `None` if the harness did not compare them, or either has no mean.
    pub fn difference(&self, pair: Pair, metric: &str, confidence: Confidence) -> Option<Difference> {
        let (paired, [variant, baseline], scale) = self.find_pair(pair, metric)?;
        self.allowing_for_jumps(paired.difference(variant, baseline, scale, confidence)?, pair, metric)
    }

    /// The same over the trials that count for both, so that survivors are compared with survivors.
    pub fn matched(&self, pair: Pair, metric: &str, confidence: Confidence) -> Option<Matched> {
        let (paired, [variant, baseline], scale) = self.find_pair(pair, metric)?;
        let matched = paired.matched(variant, baseline, scale, confidence)?;
        Some(Matched { difference: self.allowing_for_jumps(matched.difference, pair, metric)?, ..matched })
    }

    fn allowing_for_jumps(&self, difference: Difference, pair: Pair, metric: &str) -> Option<Difference> {
        let jumps = |variant| Some(self.jumps(variant, self.find(variant, metric)?.0));
        let (ours, theirs) = (jumps(pair.variant)?, jumps(pair.baseline)?);
        if ours == theirs {
            return Some(difference);
        }
        let estimate = |variant| self.estimate(variant, metric, Confidence::USUAL);
        Some(difference.allowing_for([(&estimate(pair.variant)?, ours), (&estimate(pair.baseline)?, theirs)]))
    }

    fn jumps(&self, variant: usize, metric: usize) -> &[Jump] {
        self.variants[variant].sums.jumps.get(metric).map_or(&[], Vec::as_slice)
    }

    fn find_pair(&self, pair: Pair, metric: &str) -> Option<(&Paired, [&Sample; 2], Scale)> {
        let (index, of_variant, variant) = self.find(pair.variant, metric)?;
        let (_, of_baseline, baseline) = self.find(pair.baseline, metric)?;
        let paired = self.pairs[self.pairs.binary_search_by_key(&pair, |tally| tally.pair).ok()?].metrics.get(index)?;
        let scale = if scale(of_baseline) == Scale::Rate { scale(of_variant) } else { Scale::Amount };
        Some((paired, [variant, baseline], scale))
    }

    /// How many of the wins that a metric counts went to each fate of the losers, commonest first. It is empty for any
    /// other metric.
    pub fn wins_by_fate(&self, variant: usize, metric: &str) -> Vec<(Fate, u64)> {
        let VariantTally { outline, sums, .. } = &self.variants[variant];
        let mut victories = outline.metrics.iter().filter(|metric| metric.role == Role::Victory).zip(&sums.wins);
        let wins = victories.find(|(victory, _)| victory.name == metric).map(|(_, wins)| *wins).unwrap_or_default();
        let mut fates: Vec<_> = Fate::ALL.into_iter().zip(wins).filter(|&(_, wins)| wins > 0).collect();
        fates.sort_by_key(|&(_, wins)| std::cmp::Reverse(wins));
        fates
    }

    fn find(&self, variant: usize, name: &str) -> Option<(usize, &Metric, &Sample)> {
        let VariantTally { outline, sums, .. } = &self.variants[variant];
        let index = outline.metrics.iter().position(|metric| metric.name == name)?;
        Some((index, &outline.metrics[index], sums.metrics.get(index)?))
    }

    /// Every event of the outline, in its order, those that never happened included.
    pub fn events(&self, variant: usize) -> Vec<EventRate> {
        let VariantTally { outline, sums, .. } = &self.variants[variant];
        let counts = sums.counts.times.iter().zip(&sums.counts.trials);
        let rates = outline.events.iter().zip(counts).map(|(event, (&times, &trials))| EventRate {
            event: event.clone(),
            times,
            per_trial: times as f64 / self.trials as f64,
            share_of_trials: trials as f64 / self.trials as f64,
        });
        rates.collect()
    }

    /// The names of those that came into play in a variant, which was compiled from `source`.
    pub fn assumptions_in_play(&self, variant: usize, source: &crate::document::Variant) -> Vec<String> {
        let events = self.events(variant);
        source.assumptions_in_play(&self.outline(variant).touched, |path| super::run::times_of(&events, path))
    }

    /// Each of the outline's losses, split by cause.
    pub fn losses(&self, variant: usize) -> Vec<Loss> {
        let VariantTally { outline, sums, .. } = &self.variants[variant];
        let per_trial = |amount: i128| amount as f64 / LOSS_SCALE / self.trials as f64;
        let loss = |(loss, &metric): (usize, &usize)| {
            let of_loss = loss * outline.causes.len()..(loss + 1) * outline.causes.len();
            let amounts = &sums.counts.losses[of_loss.clone()];
            let last_blows = sums.counts.last_blows.get(of_loss);
            let total: i128 = amounts.iter().sum();
            let share = |amount: i128| (total != 0).then(|| amount as f64 / total as f64);
            let blamed = outline.causes.iter().zip(amounts).zip(last_blows.unwrap_or(amounts));
            let mut causes: Vec<_> = blamed
                .filter(|&((_, &amount), &last_blows)| amount != 0 || last_blows != 0)
                .map(|((cause, &amount), &last_blows)| CauseShare {
                    cause: cause.clone(),
                    per_trial: per_trial(amount),
                    share: share(amount),
                    last_blow_share: share(last_blows),
                })
                .collect();
            causes.sort_by(|a, b| b.per_trial.total_cmp(&a.per_trial));
            Loss { metric: outline.metrics[metric].clone(), causes, by_harm: last_blows.is_some() }
        };
        outline.losses.iter().enumerate().map(loss).collect()
    }
}

/// Which method a metric's interval takes.
pub fn scale(metric: &Metric) -> Scale {
    match metric.kind {
        MetricKind::Outcome | MetricKind::Rate => Scale::Rate,
        MetricKind::Amount => Scale::Amount,
    }
}

impl Sums {
    /// With `only` some metrics named, the others' samples are empty and no trial is picked for replay.
    pub fn of(
        outline: &Outline,
        block: &TrialBlock,
        counts: Counts,
        only: Option<&[String]>,
        counter: &mut ValueCounter,
    ) -> Self {
        let sample = |(index, metric): (usize, &Metric)| match only.is_none_or(|only| only.contains(&metric.name)) {
            true => Sample::of(block.column(index), counter),
            false => Sample::default(),
        };
        let metrics: Vec<_> = outline.metrics.iter().enumerate().map(sample).collect();
        let extremes = only.is_none().then(|| TrialOrder::of(outline).extremes(block, &metrics));
        Self { metrics, counts, extremes, wins: victories::count(outline, block), jumps: Vec::new() }
    }

    pub fn merge(&mut self, other: &Self) {
        merge_each(&mut self.metrics, &other.metrics, Sample::merge);
        merge_each(&mut self.counts.times, &other.counts.times, |sum, more| *sum += more);
        merge_each(&mut self.counts.trials, &other.counts.trials, |sum, more| *sum += more);
        merge_each(&mut self.counts.losses, &other.counts.losses, |sum, more| *sum += more);
        merge_each(&mut self.counts.last_blows, &other.counts.last_blows, |sum, more| *sum += more);
        merge_each(&mut self.wins, &other.wins, |sums, more| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more)
        });
        if self.jumps.is_empty() {
            self.jumps.clone_from(&other.jumps);
        }
        if let Some(theirs) = &other.extremes {
            self.extremes.get_or_insert_with(|| theirs.clone()).merge(theirs);
        }
    }
}

impl PairTally {
    pub fn merge(&mut self, metrics: &[Paired]) {
        merge_each(&mut self.metrics, metrics, Paired::merge);
    }
}

/// The lists of a tally of no trials are empty.
fn merge_each<T: Default>(mine: &mut Vec<T>, theirs: &[T], merge: impl Fn(&mut T, &T)) {
    mine.resize_with(mine.len().max(theirs.len()), T::default);
    mine.iter_mut().zip(theirs).for_each(|(mine, theirs)| merge(mine, theirs));
}
