//! The items that `pick` is choosing among. It is a stack, since picks nest.

use super::Machine;
use super::exposed::Exposed;
use super::luck::face;
use super::stop::Flow;
use crate::program::layout::Addr;

#[derive(Default)]
pub struct Pile {
    /// It never shrinks, so that native code can add to it.
    pub items: Exposed<u32>,
    pub height: usize,
}

impl Pile {
    #[inline]
    pub fn push(&mut self, item: u32) {
        match self.items.get_mut(self.height) {
            Some(free) => *free = item,
            None => self.items.push(item),
        }
        self.height += 1;
    }

    #[inline]
    pub fn truncate(&mut self, height: usize) {
        self.height = self.height.min(height);
    }
}

impl Machine<'_> {
    pub(super) fn next_pick(&mut self, item: Addr, start: Addr, end: Addr, left: Addr, stream: u32) -> Flow<bool> {
        let (first, last) = (self.memory.index(start), self.memory.index(end));
        if first >= last || self.memory.get(left) < 1.0 {
            return Ok(false);
        }
        let picked = (first + face(self.draw(stream), last - first).0 - 1) as usize;
        self.memory.set_index(item, self.pile.items[picked]);
        self.pile.items[picked] = self.pile.items[last as usize - 1];
        self.memory.set_index(end, last - 1);
        self.memory.add(left, -1.0);
        self.stack.step().map(|()| true)
    }
}
