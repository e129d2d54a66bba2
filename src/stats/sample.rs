//! All that is kept of one metric's values.

use serde::{Deserialize, Serialize};

use super::histogram::USUAL_BINS;
use super::moments::Moments;
use super::thin::is_thin;
use super::{Confidence, Estimate, Histogram, Interval, Scale, ValueCounter};

/// Past this size a value's square, summed over many trials, could overflow. Callers refuse such values.
pub const LARGEST_VALUE: f64 = 1e100;
/// Nearer 0 than this, a value's square could not be held exactly, so it counts as 0.
pub(super) const SMALLEST_VALUE: f64 = 1e-100;

/// The same values give the same sample, however they are split up and merged.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample<const MOST_BINS: usize = USUAL_BINS> {
    pub(super) moments: Moments,
    histogram: Histogram<MOST_BINS>,
    max: Option<f64>,
}

impl Sample {
    /// Tallies values, skipping each NaN: a trial that did not count.
    pub fn of(values: &[f64], counter: &mut ValueCounter) -> Self {
        let mut sample = Self::default();
        for block in values.chunks(ValueCounter::BLOCK) {
            // Many metrics are 0 in every trial, or else 1, which is much quicker to see than to count.
            let all_bits = block.iter().fold(0, |bits, value| bits | value.to_bits());
            let count = |wanted: f64| block.iter().map(|&value| u64::from(value == wanted)).sum::<u64>();
            let ones = if all_bits == 1_f64.to_bits() { count(1.0) } else { 0 };
            let zeros = block.len() as u64 - ones;
            if all_bits == 0 || ones > 0 && count(0.0) == zeros {
                sample.add(&[(0.0, zeros), (1.0, ones)][usize::from(zeros == 0)..=usize::from(ones > 0)]);
            } else {
                sample.add(counter.count(block.iter().copied()));
            }
        }
        sample
    }
}

impl<const MOST_BINS: usize> Sample<MOST_BINS> {
    pub(super) fn add(&mut self, counted: &[(f64, u64)]) {
        self.moments.add(counted);
        self.histogram.add(counted);
        self.raise_max(counted.last().map(|&(value, _)| value));
    }

    pub fn merge(&mut self, other: &Self) {
        self.moments.merge(&other.moments);
        self.histogram.merge(&other.histogram);
        self.raise_max(other.max);
    }

    fn raise_max(&mut self, value: Option<f64>) {
        self.max = self.max.into_iter().chain(value).reduce(f64::max);
    }

    pub fn histogram(&self) -> &Histogram<MOST_BINS> {
        &self.histogram
    }

    /// The greatest distance of a value from 0.
    pub fn magnitude(&self) -> f64 {
        self.range().map_or(0.0, |range| range.reach_from(0.0))
    }

    /// From the least value to the greatest.
    pub(super) fn range(&self) -> Option<Interval> {
        Some(Interval { low: self.histogram.bins().first()?.0, high: self.max? })
    }

    /// That of the longer tail. Values that differ only by rounding have none.
    pub(super) fn skew(&self) -> f64 {
        let mean = self.moments.mean();
        self.moments.sd().filter(|sd| *sd > 1e-9 * mean.abs()).map_or(0.0, |sd| self.histogram.skew(mean, sd))
    }

    /// `None` if no trial counted.
    pub fn estimate(&self, scale: Scale, confidence: Confidence) -> Option<Estimate> {
        let range = self.range()?;
        let (trials, mean, se) = (self.moments.count, self.moments.mean(), self.moments.se());
        let (off_mode, skew) = (self.histogram.off_mode(), self.skew());
        let thin = scale == Scale::Amount && is_thin(off_mode, skew, trials);
        let interval = self.moments.interval(scale, confidence);
        Some(Estimate {
            trials,
            mean,
            se,
            interval,
            sd: self.moments.sd(),
            min: range.low,
            p05: self.histogram.percentile(5)?,
            p50: self.histogram.percentile(50)?,
            p95: self.histogram.percentile(95)?,
            max: range.high,
            off_mode,
            skew,
            thin,
            unseen: Interval::ZERO,
            cautious: interval.map(|usual| if thin { usual.widened(mean, range, trials, confidence) } else { usual }),
        })
    }
}
