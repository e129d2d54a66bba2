//! The d20 and the damage of an attack. One draw settles both, and a higher draw is a better shot.

use super::journal::Edge;
use super::luck::face;
use crate::program::decimal;
use crate::program::math::{max, min};
use crate::program::tables::{PartSpec, WeaponDamage};

/// The ways in which two d20s can fall. A draw picks one, in order from the worst to the best.
pub const WAYS: u32 = 400;
pub const CRITICAL: usize = 20;

/// The ways that hit, but not critically, when some roll is needed. For a 20, those that hit critically.
#[derive(Clone, Copy)]
pub struct Band {
    pub first: u64,
    /// All 64-bit draws, divided by how many ways there are.
    pub share: u64,
}

/// By 1 for advantage plus 2 for disadvantage, and then by the least roll that hits. Each row's length is a power of two, for native code.
pub static BANDS: [[Band; 32]; 4] = {
    let mut bands = [[Band { first: 0, share: 0 }; _]; _];
    let mut at = 0;
    while at < 4 * CRITICAL {
        let (index, needed) = (at / CRITICAL, 1 + at % CRITICAL);
        let edge = Edge::of(index & 1 != 0, index & 2 != 0);
        let first = ways_below(edge, needed as u32);
        let end = if needed == CRITICAL { WAYS } else { ways_below(edge, CRITICAL as u32) };
        bands[index][needed] = Band { first: first as u64, share: u64::MAX / (end - first) as u64 };
        at += 1;
    }
    bands
};

/// How many of the `WAYS` give less than this on the d20.
const fn ways_below(edge: Edge, natural: u32) -> u32 {
    match edge {
        Edge::None => 20 * (natural - 1),
        Edge::Advantage => (natural - 1).pow(2),
        Edge::Disadvantage => WAYS - (21 - natural).pow(2),
    }
}

/// An attack, about to be rolled.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub bits: u64,
    pub bonus: f64,
    pub advantage: bool,
    pub disadvantage: bool,
    /// NaN unless a listener has replaced the d20.
    pub forced: f64,
}

#[derive(Clone, Copy)]
pub struct AttackRoll {
    pub hit: bool,
    pub critical: bool,
    /// 0 on a miss, and for a weapon whose damage is a script.
    pub amount: f64,
}

impl Attempt {
    pub fn edge(&self) -> Edge {
        Edge::of(self.advantage, self.disadvantage)
    }

    /// What the d20 shows.
    pub fn natural(&self) -> f64 {
        let way = face(self.bits, WAYS).0 - 1;
        match self.edge() {
            _ if !self.forced.is_nan() => self.forced,
            Edge::None => f64::from(1 + way / 20),
            Edge::Advantage => f64::from(1 + way.isqrt()),
            Edge::Disadvantage => f64::from(20 - (WAYS - 1 - way).isqrt()),
        }
    }

    #[inline(always)]
    pub fn roll(&self, ac: f64, weapon: &PartSpec) -> AttackRoll {
        let needed = needed(ac, self.bonus);
        if !self.forced.is_nan() {
            let (hit, critical) = (self.forced >= needed as f64, self.forced >= 20.0);
            let amount = if hit { damage_of(weapon, critical, self.bits).max(0) as f64 } else { 0.0 };
            return AttackRoll { hit, critical, amount };
        }
        let bands = &BANDS[usize::from(self.advantage) + 2 * usize::from(self.disadvantage)];
        let (way, rest) = face(self.bits, WAYS);
        let way = u64::from(way - 1);
        if way < bands[needed].first {
            return AttackRoll { hit: false, critical: false, amount: 0.0 };
        }
        // The draws that give a hit, or those that give a critical hit, are stretched to cover the damage dice.
        let critical = way >= bands[CRITICAL].first;
        let Band { first, share } = bands[std::hint::select_unpredictable(critical, CRITICAL, needed)];
        let stretched = (way - first) * share + ((u128::from(rest) * u128::from(share)) >> 64) as u64;
        AttackRoll { hit: true, critical, amount: damage_of(weapon, critical, stretched).max(0) as f64 }
    }
}

/// The least roll of the d20 that hits.
#[inline(always)]
pub fn needed(ac: f64, bonus: f64) -> usize {
    let least = min(max(decimal::subtract(ac, bonus), 2.0), 20.0);
    let nearest = least + decimal::ROUNDER;
    (nearest.to_bits() as usize + usize::from(nearest - decimal::ROUNDER < least)) % BANDS[0].len()
}

/// What a draw gives on a weapon's damage dice; 0 if its damage is a script.
#[inline(always)]
pub fn damage_of(weapon: &PartSpec, critical: bool, bits: u64) -> i64 {
    match &weapon.damage {
        Some(WeaponDamage::Dice { samplers, flat }) => i64::from(samplers[usize::from(critical)].sample(bits)) + flat,
        _ => 0,
    }
}
