//! The metrics of a block of trials of one variant.

use std::ops::Range;

/// Stored a metric at a time, since that is how they are tallied.
pub struct TrialBlock {
    pub trials: Range<u64>,
    values: Vec<f64>,
    /// From one column to the next.
    stride: usize,
}

impl TrialBlock {
    pub fn new(trials: Range<u64>, metrics: usize) -> Self {
        // Columns whose length is a power of two would all fall in the same few lines of the cache.
        let stride = (trials.end - trials.start) as usize + 8;
        Self { values: vec![0.0; stride * metrics], stride, trials }
    }

    pub fn rows(&self) -> usize {
        (self.trials.end - self.trials.start) as usize
    }

    /// Where a trial's metrics go: from the start of the slice, so many places apart.
    #[inline]
    pub fn row_mut(&mut self, trial: u64) -> (&mut [f64], usize) {
        (self.values.get_mut((trial - self.trials.start) as usize..).unwrap_or_default(), self.stride)
    }

    /// Copies in a block of some of the same trials.
    pub fn paste(&mut self, piece: &Self) {
        let row = (piece.trials.start - self.trials.start) as usize;
        for (metric, column) in self.values.chunks_mut(self.stride).enumerate() {
            column[row..][..piece.rows()].copy_from_slice(piece.column(metric));
        }
    }

    /// A metric's value in each trial, or NaN where its `when` was not met.
    pub fn column(&self, metric: usize) -> &[f64] {
        &self.values[metric * self.stride..][..self.rows()]
    }
}
