//! What waits for the end of a simultaneous phase. The compiler knows what the cells mean: here they only queue.

use crate::program::exposed::Pile;
use crate::program::trace::UNKNOWN_CAUSE;

pub struct Deferred {
    pub cells: Pile<f64>,
    /// How many of those have been taken. Once all have, the queue starts afresh.
    pub taken: usize,
    /// What harm is blamed on where no rule is: the cause that the act in hand had when it was put off.
    pub cause: u32,
}

impl Default for Deferred {
    fn default() -> Self {
        Self { cells: Pile::default(), taken: 0, cause: UNKNOWN_CAUSE }
    }
}

impl Deferred {
    #[inline]
    pub fn clear(&mut self) {
        (self.cells.height, self.taken, self.cause) = (0, 0, UNKNOWN_CAUSE);
    }

    #[inline]
    pub fn take(&mut self) -> Option<f64> {
        let first = *self.cells.items().get(self.taken)?;
        self.taken += 1;
        if self.taken == self.cells.height {
            (self.cells.height, self.taken) = (0, 0);
        }
        Some(first)
    }
}
