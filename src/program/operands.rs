//! The cells that each instruction names, for those who rewrite instructions.

use super::layout::{ABSENT, Addr};
use super::op::Op;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Before anything is written.
    Read,
    /// What the cell held before does not matter.
    Write,
    Update,
}

impl Op {
    /// Visits each cell that the instruction itself names. `Call`, `Row` and `Shoot` name more in their tables.
    #[rustfmt::skip]
    pub fn operands(&mut self, mut visit: impl FnMut(&mut Addr, Access)) {
        macro_rules! list {
            ($([$($name:ident)+] $cells:tt $(read $($read:ident)*,)? $(update $($update:ident)*,)? $(write $($write:ident)*,)?;)*) => {
                match self {
                    $($(Self::$name $cells)|+ => {
                        $($(if *$read != ABSENT { visit($read, Access::Read) })*)?
                        $($(visit($update, Access::Update);)*)?
                        $($(visit($write, Access::Write);)*)?
                    })*
                }
            };
        }
        list! {
            [Copy] { to, from } read from, write to,;
            [Add Subtract Multiply Divide Min Max Math Compare Distance Bearing] { to, a, b, .. }
                read a b, write to,;
            [JumpLess JumpAtMost JumpEqual JumpUnequal] { a, b, .. } read a b,;
            [JumpField Remove] { thing, .. } read thing,;
            [Repeat] { left, .. } update left,;
            [Return] { value } read value,;
            [Enter Join Leave] { unit, .. } read unit,;
            [Row] { rolled, .. } read rolled,;
            [Pass] { passes, roll, dc } read roll dc, update passes,;
            [Die Roll] { to, plus, .. } read plus, write to,;
            [RollMany Deadline] { to, count, .. } read count, write to,;
            [RollAny] { to, count, sides, .. } read count sides, write to,;
            [PickPlace] { to, list, .. } read list, write to,;
            [RollWithEdge] { to, advantage, disadvantage, result, plus, .. }
                read advantage disadvantage result plus, write to,;
            [DiePass] { passes, plus, dc, .. } read plus dc, update passes,;
            [Chance] { to, odds, .. } read odds, write to,;
            [Load] { to, thing, .. } read thing, write to,;
            [Store] { thing, from, .. } read thing from,;
            [Change] { thing, by, .. } read thing by,;
            [ChangeUntil] { thing, by, until, .. } read thing by until,;
            [Apply] { thing, until, .. } read thing until,;
            [Parts] { item, end, unit, .. } read unit, write item end,;
            [NextPart NextWeapon] { item, end, .. } read end, update item,;
            [NextUnit] { item, cursor, .. } update cursor, write item,;
            [PileHeight NearestEnemy Dealer TakeDeferred] { to } write to,;
            [Pile] { item } read item,;
            [NextPick] { item, start, end, left, .. } read start, update end left, write item,;
            [ClearPile] { start } read start,;
            [List] { to, a, b, c, .. } read a b c, write to,;
            [PartNamed] { to, unit, name } read unit name, write to,;
            [PartAt] { to, unit, .. } read unit, write to,;
            [Bonus] { to, unit, post, skill } read unit post skill, write to,;
            [SetOnDuty] { post, .. } read post,;
            [Damage] { to, part, amount, kind, magical, threshold } read part amount kind magical threshold, write to,;
            [Heal] { to, part, amount } read part amount, write to,;
            [Ready] { to, weapon } read weapon, write to,;
            [DamageDice] { to, weapon, critical, .. } read weapon critical, write to,;
            [CanAttack] { to, weapon, unit } read weapon unit, write to,;
            [Aim] { far, weapon, part, .. } read weapon part, write far,;
            [Expend] { far, weapon, unit } read weapon unit, write far,;
            [ScriptedDamage] { to, weapon, critical } read weapon critical, update to,;
            [Attack] { to, weapon, part, .. } read weapon part, write to,;
            [Volley] { to, part, .. } read part, write to,;
            [ShipAhead] { to, feet, clearance } read feet clearance, write to,;
            [Move] { feet } read feet,;
            [Turn] { degrees } read degrees,;
            [Spawn] { to, stat_block, side } read stat_block side, write to,;
            [NextHour] { hourly, .. } read hourly,;
            [BeginBattle] { distance, spacing, .. } read distance spacing,;
            [Seat] { initiative, .. } read initiative,;
            [Seated] { to, place } read place, write to,;
            [Defer] { from } read from,;
            [Jump Loop Call Count End Halt Note JumpRoll Shoot SetSail SailDay SailHour EndDay
                EnterHost FirstRound NextTurn EndRound Decide Stalemate EndBattle DeferCause TakeCause] { .. };
        }
    }

    /// Whether it may call a script that returns to the next instruction.
    pub fn may_call(self) -> bool {
        matches!(
            self,
            Self::Call { .. }
                | Self::Damage { .. }
                | Self::Attack { .. }
                | Self::Volley { .. }
                | Self::ScriptedDamage { .. }
                | Self::Spawn { .. }
                | Self::Join { .. }
        )
    }

    /// Where its result goes, for a sum, a product or a quotient.
    pub fn arithmetic_result(self) -> Option<Addr> {
        match self {
            Self::Add { to, .. } | Self::Subtract { to, .. } | Self::Multiply { to, .. } | Self::Divide { to, .. } => {
                Some(to)
            }
            _ => None,
        }
    }

    /// Whether it may call a script, end a battle or end the trial.
    pub fn may_leave(self) -> bool {
        self.may_call()
            || matches!(
                self,
                Self::End { .. }
                    | Self::Halt
                    | Self::Leave { .. }
                    | Self::NextHour { .. }
                    | Self::EndDay { .. }
                    | Self::NextTurn { .. }
                    | Self::EndRound { .. }
                    | Self::Decide
                    | Self::Stalemate
                    | Self::EndBattle
            )
    }
}
