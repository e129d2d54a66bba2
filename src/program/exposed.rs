//! Lists that native code can read, since that cannot look inside a `Vec`.

use std::ops::{Deref, DerefMut};

/// Its first two fields lie at the same places whatever the items are.
#[derive(Debug)]
#[repr(C)]
pub struct Exposed<T> {
    pub start: usize,
    pub length: usize,
    items: Vec<T>,
}

impl<T> Exposed<T> {
    /// The only way to change its length.
    #[inline(always)]
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        // If the change panics, native code must not be left with the old place.
        self.length = 0;
        let result = change(&mut self.items);
        (self.start, self.length) = (self.items.as_mut_ptr().expose_provenance(), self.items.len());
        result
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.edit(|items| items.push(item));
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
        self.items.clear();
    }
}

impl<T> Default for Exposed<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Clone> Clone for Exposed<T> {
    fn clone(&self) -> Self {
        self.items.clone().into()
    }
}

impl<T> From<Vec<T>> for Exposed<T> {
    fn from(mut items: Vec<T>) -> Self {
        Self { start: items.as_mut_ptr().expose_provenance(), length: items.len(), items }
    }
}

impl<T> Deref for Exposed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Exposed<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// A stack that native code can add to, since its room never shrinks.
#[repr(C)]
pub struct Pile<T> {
    pub room: Exposed<T>,
    pub height: usize,
}

impl<T> Default for Pile<T> {
    fn default() -> Self {
        Self { room: Exposed::default(), height: 0 }
    }
}

impl<T: Copy> Pile<T> {
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        match self.room.get_mut(self.height) {
            Some(free) => *free = item,
            None => self.grow(item),
        }
        self.height += 1;
    }

    #[cold]
    fn grow(&mut self, item: T) {
        self.room.push(item);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let top = *self.room.get(self.height.wrapping_sub(1))?;
        self.height -= 1;
        Some(top)
    }

    #[inline(always)]
    pub fn truncate(&mut self, height: usize) {
        self.height = self.height.min(height);
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        &self.room[..self.height]
    }
}
