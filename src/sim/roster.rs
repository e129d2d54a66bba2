//! The units that are in the battle, or waiting for one.

use std::ops::Deref;

use super::nearest::Foes;
use crate::program::exposed::Exposed;

#[derive(Clone, Copy)]
pub struct Member {
    pub handle: u32,
    pub side: u32,
    /// Once it has left, its unit's `wreck_number`.
    pub wreck_number: u16,
    pub present: bool,
}

impl Member {
    pub fn new(handle: u32, side: u32) -> Self {
        Self { handle, side, wreck_number: 0, present: true }
    }
}

#[derive(Default)]
pub struct Roster {
    pub members: Exposed<Member>,
    /// Those of the two sides that last asked for theirs.
    pub foes: [Foes; 2],
    last_listed: usize,
}

impl Deref for Roster {
    type Target = [Member];

    #[inline(always)]
    fn deref(&self) -> &[Member] {
        &self.members
    }
}

impl Roster {
    #[inline]
    pub fn clear(&mut self) {
        self.edit(Vec::clear);
    }

    #[inline]
    pub fn push(&mut self, handle: u32, side: u32) {
        self.edit(|members| members.push(Member::new(handle, side)));
    }

    #[inline]
    pub fn edit(&mut self, change: impl FnOnce(&mut Vec<Member>)) {
        self.members.edit(change);
        self.foes.iter_mut().for_each(Foes::forget);
    }

    /// Marks a unit as gone, and gives its side.
    pub fn remove(&mut self, handle: u32, wreck_number: u16) -> Option<u32> {
        let member = self.members.iter_mut().find(|member| member.handle == handle)?;
        (member.present, member.wreck_number) = (false, wreck_number);
        self.foes.iter_mut().filter(|foes| !foes.are_of(member.side)).for_each(|foes| foes.remove(handle));
        Some(member.side)
    }

    #[inline(always)]
    pub fn foes_of(&mut self, side: u32) -> &mut Foes {
        let at = usize::from(self.foes[1].are_of(side));
        if self.foes[at].are_of(side) { &mut self.foes[at] } else { self.list_foes(side) }
    }

    #[inline(never)]
    fn list_foes(&mut self, side: u32) -> &mut Foes {
        self.last_listed = self.foes.iter().position(Foes::are_forgotten).unwrap_or(1 - self.last_listed);
        let foes = &mut self.foes[self.last_listed];
        foes.list(side, self.members.iter().filter(|it| it.present && it.side != side).map(|it| it.handle));
        foes
    }
}
