//! A list that native code can read, since that cannot look inside a `Vec`.

use std::ops::{Deref, DerefMut};

/// Its first two fields lie at the same places whatever the items are.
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
