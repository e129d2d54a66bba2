//! Turns one 64-bit draw into the total of a whole dice term.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::{Dice, Die};

/// A few milliseconds' work. It decides which terms are tabulated, so changing it changes `STREAM_VERSION`.
const EFFORT: f64 = 5e6;
const DRAWS: u128 = 1 << 64;
const GUIDE_BITS: u32 = 8;
pub const BUCKET_SHIFT: u32 = 64 - GUIDE_BITS;

/// Samples by inverse CDF: a higher draw never gives a lower total, which keeps variants paired.
/// A term that is too large to tabulate rolls each die instead, from a stream that the draw seeds.
#[derive(Debug, Clone)]
pub struct Sampler(Arc<InverseCdf>);

#[derive(Debug)]
struct InverseCdf {
    guide: Guide,
    /// The least draw that gives more than `min`, than `min + 1`, and so on. `None` if the term is not tabulated.
    steps: Option<Vec<u64>>,
    dice: Dice,
}

/// Indexed by a draw's top bits.
pub type Guide = [Bucket; 1 << GUIDE_BITS];

/// A run of draws that gives `total`, or one more where the draw's next 32 bits are above `cut`.
#[derive(Debug, Clone, Copy)]
pub struct Bucket {
    pub total: i32,
    pub cut: u32,
}

/// A bucket that holds more than two totals. One whose total is under 0 is searched in the same way.
pub const CROWDED: Bucket = Bucket { total: -1, cut: 0 };

impl Sampler {
    /// `dice` must pass [`Dice::check`].
    pub fn new(dice: Dice) -> Self {
        static MADE: LazyLock<Mutex<HashMap<Dice, Sampler>>> = LazyLock::new(Mutex::default);
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        made.entry(dice).or_insert_with(|| Self(Arc::new(InverseCdf::new(dice)))).clone()
    }

    #[inline]
    pub fn sample(&self, bits: u64) -> i32 {
        let bucket = self.guide()[(bits >> BUCKET_SHIFT) as usize];
        let within = within_bucket(bits);
        if bucket.total < 0 || within == bucket.cut {
            return self.0.search(bits);
        }
        bucket.total + i32::from(within > bucket.cut)
    }

    #[inline]
    pub fn guide(&self) -> &Guide {
        &self.0.guide
    }

    pub fn min(&self) -> i32 {
        self.0.dice.min()
    }

    /// The least draw that gives at least `total`, or 2^64 if none does. `None` if the term is not tabulated.
    pub fn first_bits_reaching(&self, total: i32) -> Option<u128> {
        let steps = self.0.steps.as_ref()?;
        if total <= self.min() {
            return Some(0);
        }
        Some(steps.get((total - self.min() - 1) as usize).map_or(DRAWS, |&step| step.into()))
    }
}

impl InverseCdf {
    fn new(dice: Dice) -> Self {
        let steps = if dice.count == 1 && dice.die == Die::plain(dice.die.sides) {
            let sides = u128::from(dice.die.sides);
            Some((1..sides).map(|face| (face * DRAWS).div_ceil(sides) as u64).collect())
        } else {
            dice.chances(EFFORT).map(|chances| steps_of(&chances))
        };
        let guide = std::array::from_fn(|index| match &steps {
            Some(steps) => Bucket::new(index as u64, steps, dice.min()),
            None => CROWDED,
        });
        Self { guide, steps, dice }
    }

    #[cold]
    fn search(&self, bits: u64) -> i32 {
        match &self.steps {
            Some(steps) => self.dice.min() + steps.partition_point(|&step| step <= bits) as i32,
            None => self.dice.roll_total(bits),
        }
    }
}

impl Bucket {
    fn new(index: u64, steps: &[u64], min: i32) -> Self {
        let passed = steps.partition_point(|&step| step <= index << BUCKET_SHIFT);
        let total = min + passed as i32;
        match steps[passed..steps.partition_point(|&step| step >> BUCKET_SHIFT <= index)] {
            [] => Self { total, cut: u32::MAX },
            [step] => Self { total, cut: within_bucket(step) },
            _ => CROWDED,
        }
    }
}

#[inline]
fn within_bucket(bits: u64) -> u32 {
    (bits >> (BUCKET_SHIFT - 32)) as u32
}

/// Shares the draws out among the totals, in whole numbers so that rare totals keep their precision.
fn steps_of(chances: &[f64]) -> Vec<u64> {
    let mut widths: Vec<u128> = chances.iter().map(|chance| (chance * DRAWS as f64 + 0.5) as u128).collect();
    // Rounding leaves the widths a hair off 2^64 in all; the likeliest total takes up the slack.
    let whole: u128 = widths.iter().sum();
    if let Some(widest) = widths.iter_mut().max() {
        *widest = *widest + DRAWS - whole;
    }
    let ends = widths.into_iter().scan(0, |end, width| {
        *end += width;
        Some(*end)
    });
    ends.map_while(|end| u64::try_from(end).ok()).collect()
}
