//! Picks trials worth replaying.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::block::TrialBlock;
use crate::program::outline::{MetricKind, Outline, Role};
use crate::stats::Sample;

/// Trial numbers, as seen from the voyaging ship or the first side. Of equal trials the first is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notable {
    pub worst: u64,
    /// The middle one of the trials that the timeline follows.
    pub median: u64,
    pub best: u64,
}

/// The metrics that say how well a trial went, the most important first, each with +1 if more is better and −1 if not.
pub struct TrialOrder(Vec<(usize, f64)>);

impl TrialOrder {
    /// The outcome decides, then hull left, then the other metrics in their order.
    pub fn of(outline: &Outline) -> Self {
        let counted = outline.metrics.iter().enumerate().filter(|(_, metric)| !metric.conditional);
        let mut keys: Vec<_> = counted
            .filter_map(|(index, metric)| Some((index, if metric.more_is_better? { 1.0 } else { -1.0 })))
            .collect();
        keys.sort_by_key(|&(index, _)| {
            let metric = &outline.metrics[index];
            (metric.kind != MetricKind::Outcome, metric.role != Role::Hull)
        });
        Self(keys)
    }

    pub fn score(&self, trial: u64, metric: impl Fn(usize) -> f64) -> TrialScore {
        TrialScore { keys: self.0.iter().map(|&(index, sign)| sign * metric(index) + 0.0).collect(), trial }
    }

    /// `samples` are those of the block's metrics.
    pub fn extremes(&self, block: &TrialBlock, samples: &[Sample]) -> Extremes {
        let [worst, best] = [-1.0, 1.0].map(|way| {
            // Each metric in turn narrows down the rows that are still level.
            let mut rows: Vec<usize> = (0..block.rows()).collect();
            for &(index, sign) in self.0.iter().filter(|&&(index, _)| samples[index].histogram().bins().len() > 1) {
                let (column, factor) = (block.column(index), way * sign);
                let (mut most, mut kept) = (f64::NEG_INFINITY, 0);
                for at in 0..rows.len() {
                    let (row, merit) = (rows[at], factor * column[rows[at]]);
                    if merit > most {
                        (most, kept) = (merit, 0);
                    }
                    rows[kept] = row;
                    kept += usize::from(merit == most);
                }
                rows.truncate(kept);
            }
            self.score(block.trials.start + rows[0] as u64, |metric| block.column(metric)[rows[0]])
        });
        Extremes { worst, best }
    }
}

/// How well one trial went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrialScore {
    #[serde(rename = "merits")]
    keys: Vec<f64>,
    pub trial: u64,
}

impl TrialScore {
    pub fn compare(&self, other: &Self) -> Ordering {
        self.keys.partial_cmp(&other.keys).unwrap_or(Ordering::Equal)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Extremes {
    pub worst: TrialScore,
    pub best: TrialScore,
}

impl Extremes {
    pub fn merge(&mut self, other: &Self) {
        if other.worst.compare(&self.worst).then(other.worst.trial.cmp(&self.worst.trial)).is_lt() {
            self.worst = other.worst.clone();
        }
        if self.best.compare(&other.best).then(other.best.trial.cmp(&self.best.trial)).is_lt() {
            self.best = other.best.clone();
        }
    }
}
