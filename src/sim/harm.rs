//! Damage, healing, and who is to blame.

use super::Machine;
use super::memory::Memory;
use super::stop::Flow;
use crate::program::Image;
use crate::program::decimal;
use crate::program::layout::{ABSENT, Addr, cell, ledger, part, unit};
use crate::program::math::{floor, max, min, truncate};
use crate::program::op::Pc;
use crate::program::tables::{Defence, PartSpec};

/// Damage on its way to a part.
#[derive(Clone, Copy)]
pub struct IncomingDamage {
    pub amount: f64,
    pub kind: u32,
    pub magical: bool,
    pub threshold: f64,
}

impl IncomingDamage {
    /// From a weapon's hit.
    #[inline(always)]
    pub fn of(memory: &Memory, weapon: u32, part: u32, amount: f64) -> Self {
        let (kind, magical) = (memory.index_field(weapon, part::TYPE), memory.is_field_set(weapon, part::MAGICAL));
        Self { amount, kind, magical, threshold: memory.field(part, part::THRESHOLD) }
    }

    /// What gets through a part's defences and threshold.
    #[inline(always)]
    pub fn against(&self, defences: &[Defence]) -> f64 {
        let amount = match defences.get(2 * self.kind as usize + usize::from(self.magical)) {
            Some(defence) if defence.immune => 0.0,
            Some(defence) => {
                let amount = if defence.resistant { floor(self.amount / 2.0) } else { self.amount };
                if defence.vulnerable { 2.0 * amount } else { amount }
            }
            None => self.amount,
        };
        if amount >= self.threshold { amount } else { 0.0 }
    }
}

impl<'p> Machine<'p> {
    #[inline(always)]
    pub(super) fn spec(&self, part: u32) -> &'p PartSpec {
        &self.program.values.parts[self.memory.index_field(part, part::SPEC) as usize]
    }

    /// Whether a part belongs to a unit that can still be harmed or healed.
    #[inline(always)]
    fn is_in_play(&self, part: u32) -> bool {
        let owner = self.memory.index_field(part, part::UNIT);
        self.memory.is_field_set(owner, unit::PRESENT) || self.is_voyager(owner)
    }

    /// Deals damage, and gives where to go on: to `wrecked`, if that was the last of a hull.
    #[inline(never)]
    pub(super) fn damage(&mut self, to: Addr, part: u32, mut damage: IncomingDamage, pc: Pc) -> Flow<Pc> {
        if !self.is_in_play(part) {
            self.memory.set(to, 0.0);
            return Ok(pc + 1);
        }
        damage.amount = truncate(max(damage.amount, 0.0)) as f64;
        let taken = self.take_damage(part, damage);
        self.memory.set(to, taken);
        if taken == 0.0 {
            return Ok(pc + 1);
        }
        let weapon = self.memory.part(cell::BLAME)?;
        if self.spec(part).component {
            self.count_damage(part, self.dealer(), taken, |machine| machine.cause(pc));
        }
        self.wreck_if_destroyed(part, weapon, pc)
    }

    /// Applies defences and the threshold, and gives the hit points lost.
    #[inline(always)]
    pub(super) fn take_damage(&mut self, part: u32, damage: IncomingDamage) -> f64 {
        let hp = self.memory.field(part, part::HP);
        let taken = min(damage.against(&self.spec(part).defences), hp);
        self.memory.set_field(part, part::HP, decimal::subtract(hp, taken));
        self.log(move |machine| machine.harmed(part, &damage, taken));
        taken
    }

    /// The unit that harm done now comes from.
    #[inline(always)]
    pub(super) fn dealer(&self) -> u32 {
        let weapon = self.memory.index(cell::BLAME);
        if weapon == 0 { self.ship() } else { self.memory.index_field(weapon, part::UNIT) }
    }

    /// Counts what a component has lost.
    #[inline(always)]
    pub(super) fn count_damage(&mut self, part: u32, dealer: u32, taken: f64, cause: impl FnOnce(&Self) -> u32) {
        let victim = self.memory.index_field(part, part::UNIT);
        let cell = self.ledger(victim) + ledger::DAMAGE_TAKEN;
        self.is_harm_unusual |= !decimal::is_whole(taken);
        if self.is_counted(cell) {
            let cause = cause(self);
            self.count_loss(cell, cause, taken);
            self.record_harm(part, cause, taken);
        }
        self.memory.set_field(victim, unit::DAMAGED, 1.0);
        let ledger = self.ledger(dealer);
        if ledger != self.ledger(victim) {
            let dealt = ledger + ledger::DAMAGE_DEALT;
            self.memory.set(dealt, decimal::add(self.memory.get(dealt), taken));
        }
    }

    /// Calls `wrecked` if a hull has just lost its last hit point.
    #[inline(always)]
    pub(super) fn wreck_if_destroyed(&mut self, part: u32, weapon: u32, pc: Pc) -> Flow<Pc> {
        let victim = self.memory.index_field(part, part::UNIT);
        if self.memory.is_field_set(part, part::HP) || self.memory.index_field(victim, unit::HULL) != part {
            return Ok(pc + 1);
        }
        let next = self.call_for(self.program.wrecked, victim, ABSENT, pc, pc + 1)?;
        if next != pc + 1 {
            self.memory.set_index(cell::BLAME, weapon);
        }
        Ok(next)
    }

    #[inline]
    pub(super) fn heal(&mut self, part: u32, amount: f64) -> f64 {
        let (hp, max_hp) = (self.memory.field(part, part::HP), self.memory.field(part, part::MAX_HP));
        if !self.is_in_play(part) {
            return 0.0;
        }
        let healed = min(decimal::add(hp, max(amount, 0.0)), max_hp);
        self.memory.set_field(part, part::HP, healed);
        if healed == max_hp && hp < max_hp {
            self.update_damaged(self.memory.index_field(part, part::UNIT));
        }
        if healed > hp {
            self.record_repair(part, healed - hp);
            self.log(|machine| machine.healed(part, decimal::subtract(healed, hp)));
        }
        decimal::subtract(healed, hp)
    }

    /// Works out the unit's `damaged` field again.
    #[inline]
    pub(super) fn update_damaged(&mut self, owner: u32) {
        let block = self.stat_block(owner);
        let (mut part, mut damaged) = (owner + block.first_part, false);
        while part < owner + block.components_end && !damaged {
            damaged = self.memory.field(part, part::HP) < self.memory.field(part, part::MAX_HP);
            part += self.program.memory.part_size;
        }
        self.memory.put(owner + unit::DAMAGED, damaged);
    }

    /// Adds to a ledger's cell, and to its cause.
    #[inline]
    pub(super) fn count_loss(&mut self, cell: Addr, cause: u32, amount: f64) {
        self.counts.blame(cell, cause, amount);
        self.memory.set(cell, decimal::add(self.memory.get(cell), amount));
    }

    #[inline(always)]
    fn is_counted(&self, cell: Addr) -> bool {
        let image = &self.program.memory;
        !(image.ledger(Image::UNCOUNTED)..image.ledger(Image::FIRST_SIDE)).contains(&cell)
    }

    /// What harm done at `pc` is blamed on. It is worked out only when there is harm, so that calls pay nothing for it.
    #[inline(always)]
    pub(super) fn cause(&self, pc: Pc) -> u32 {
        let weapon = self.memory.index(cell::BLAME);
        if weapon != 0 {
            return self.spec(weapon).cause;
        }
        match self.listing().spots[pc as usize].blame.strong {
            ABSENT => self.outer_cause(pc),
            strong => strong,
        }
    }

    #[inline(never)]
    fn outer_cause(&self, pc: Pc) -> u32 {
        let mut weak = ABSENT;
        for pc in self.call_chain(pc) {
            let blame = self.listing().spots[pc as usize].blame;
            if blame.strong != ABSENT {
                return blame.strong;
            }
            if weak == ABSENT {
                weak = blame.weak;
            }
        }
        if weak == ABSENT { self.deferred.cause } else { weak }
    }
}
