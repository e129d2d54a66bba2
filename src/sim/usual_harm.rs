//! Damage in its usual case: whole numbers, no journal, and no hull destroyed. A replay leaves all damage to
//! `harm`, and tests hold a run to its replay.

use super::Machine;
use super::harm::IncomingDamage;
use crate::program::Image;
use crate::program::decimal::is_whole;
use crate::program::layout::{ABSENT, cell, ledger, part, to_index, unit};
use crate::program::math::min;
use crate::program::op::Pc;
use crate::program::trace::Blame;

/// Sums of amounts below this cannot overflow.
pub const MOST_USUAL_DAMAGE: f64 = 16_777_216.0;

impl Machine<'_> {
    /// Gives the hit points lost, or else changes nothing. It makes no call, since one costs as much as all its work.
    /// `pc` is blamed if there is no `weapon`.
    #[inline(always)]
    pub(super) fn usual_damage(&mut self, part: u32, damage: IncomingDamage, weapon: u64, pc: Pc) -> Option<f64> {
        let is_known_weapon = self.memory.is_part(weapon);
        let (specs, cells) = (&self.program.values.parts[..], &mut self.memory.cells[..]);
        let fields = |thing: u32| cells.get(thing as usize..thing as usize + part::END as usize);
        let index = |fields: &[f64], field: u32| to_index(fields[field as usize]);
        let hit = fields(part)?;
        let (owner, spec, hp) =
            (index(hit, part::UNIT), specs.get(index(hit, part::SPEC) as usize)?, hit[part::HP as usize]);
        let victim = fields(owner)?;
        let is_present = victim[unit::PRESENT as usize].to_bits() << 1 != 0;
        let is_usual = is_whole(damage.amount) && damage.amount.to_bits() < MOST_USUAL_DAMAGE.to_bits();
        if !is_usual || !is_present || self.is_harm_unusual {
            return None;
        }
        let taken = min(damage.against(&spec.defences), hp);
        if taken == 0.0 {
            return Some(0.0);
        }
        let (left, is_hull) = (hp - taken, index(victim, unit::HULL) == part);
        if left <= 0.0 && is_hull || !is_whole(hp) || !is_known_weapon {
            return None;
        }
        if spec.component {
            let (dealer, cause) = match fields(weapon as u32)? {
                _ if weapon == 0 => {
                    let Blame { strong, weak } = self.tier.listing.spots.get(pc as usize)?.blame;
                    // A weak cause gives way to a strong one among the callers.
                    let cause = if strong == ABSENT && self.stack.height() == 0 { weak } else { strong };
                    (to_index(*cells.get(cell::SHIP as usize)?), cause)
                }
                arm => (index(arm, part::UNIT), specs.get(index(arm, part::SPEC) as usize)?.cause),
            };
            let (theirs, ours, ordinal) =
                (index(victim, unit::LEDGER), index(fields(dealer)?, unit::LEDGER), index(victim, unit::ORDINAL));
            let image = &self.program.memory;
            let [lost, dealt] =
                [theirs + ledger::DAMAGE_TAKEN, ours + ledger::DAMAGE_DEALT].map(|at| (image.ledgers + at) as usize);
            let (all_lost, all_dealt) = (cells.get(lost)? + taken, cells.get(dealt)? + taken);
            if cause == ABSENT {
                return None;
            }
            if ours != theirs {
                cells[dealt] = all_dealt;
            }
            if theirs != Image::UNCOUNTED * image.ledger_size {
                cells[lost] = all_lost;
                self.counts.blame_whole(theirs + ledger::DAMAGE_TAKEN, cause, taken);
                if is_hull {
                    self.hull_harm.add(ordinal, cause, taken);
                }
            }
            cells[owner as usize + unit::DAMAGED as usize] = 1.0;
        }
        cells[part as usize + part::HP as usize] = left;
        Some(taken)
    }
}
