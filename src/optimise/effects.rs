//! What of a trial's state each instruction reads and writes, apart from the cells that it names.

use crate::program::Program;
use crate::program::layout::{Addr, cell, part, unit};
use crate::program::op::Op;
#[cfg(feature = "native")]
use crate::program::operands::Access;
use crate::program::tables::{Owner, Role};

/// A set of kinds of place: a bit for each of the engine's cells, and one for each offset of a field.
pub type Places = u128;

const FIELD_BITS: u32 = 126;
const VARS: Places = 1 << FIELD_BITS;
const LEDGERS: Places = 1 << (FIELD_BITS + 1);
const FIELDS: Places = VARS - (1 << cell::END);

const fn bit(at: u32) -> Places {
    1 << if at < FIELD_BITS { at } else { unit::END + at % (FIELD_BITS - unit::END) }
}

const POSITION: Places = bit(unit::X) | bit(unit::Y);
const READINESS: Places =
    bit(part::WEAPON) | bit(part::READY_AT) | bit(part::HP) | bit(part::MAX_HP) | bit(cell::CLOCK);

pub struct Effects<'p> {
    program: &'p Program,
    /// Just past a unit's own fields. A larger offset may reach its parts.
    unit_end: u32,
}

impl<'p> Effects<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, unit_end: cell::END + program.values.stat_blocks.first().map_or(0, |block| block.first_part) }
    }

    pub fn of_field(&self, field: u32) -> Places {
        if field < self.unit_end { bit(field) } else { FIELDS }
    }

    /// Empty for a register or a constant.
    pub fn of_cell(&self, at: Addr) -> Places {
        let image = &self.program.memory;
        match self.program.voyage {
            _ if at as usize >= image.state.end => 0,
            _ if at < cell::END => bit(at),
            _ if at < image.ledger(image.ledger_count) => LEDGERS,
            Some(voyage) if at >= voyage.ship + cell::END => match at - voyage.ship {
                field if field < self.unit_end => bit(field),
                field if field >= cell::END + self.program.values.stat_blocks[0].parts_end => FIELDS,
                field => self.of_field(cell::END + (field - self.unit_end) % image.part_size),
            },
            _ => VARS,
        }
    }

    /// What may also change when a cell is written by name. A var can be reached in no other way.
    pub fn aliases_of(&self, at: Addr) -> Places {
        self.of_cell(at) & !VARS
    }

    /// `None` unless the instruction gives the same value again, while its operands and these places stay as they are.
    pub fn read_by(&self, op: Op) -> Option<Places> {
        Some(match op {
            Op::Add { .. }
            | Op::Subtract { .. }
            | Op::Multiply { .. }
            | Op::Divide { .. }
            | Op::Min { .. }
            | Op::Max { .. }
            | Op::Math { .. }
            | Op::Compare { .. }
            | Op::List { .. }
            | Op::PartNamed { .. }
            | Op::PartAt { .. } => 0,
            Op::Load { field, .. } | Op::JumpField { field, .. } => self.of_field(field),
            Op::Bonus { .. } => bit(unit::QUALITY) | bit(unit::OFF_DUTY),
            Op::Dealer { .. } => bit(cell::SHIP) | bit(cell::BLAME),
            Op::Distance { .. } => POSITION,
            Op::Bearing { .. } => POSITION | bit(unit::HEADING),
            Op::NearestEnemy { .. } => POSITION | bit(cell::SHIP) | bit(unit::PRESENT) | bit(unit::SIDE),
            Op::Ready { .. } => READINESS,
            Op::CanAttack { .. } => {
                READINESS | POSITION | bit(unit::PRESENT) | bit(part::LONG_RANGE) | bit(part::MIN_RANGE)
            }
            _ => return None,
        })
    }

    pub fn written_by(&self, op: Op) -> Places {
        let (tables, health) = (&self.program.tables, bit(part::HP) | bit(unit::DAMAGED));
        match op {
            _ if self.read_by(op).is_some() || op.only_tests() => 0,
            Op::Copy { .. }
            | Op::Loop { .. }
            | Op::Repeat { .. }
            | Op::Count { .. }
            | Op::Row { .. }
            | Op::Pass { .. }
            | Op::Die { .. }
            | Op::Roll { .. }
            | Op::RollMany { .. }
            | Op::RollAny { .. }
            | Op::PickPlace { .. }
            | Op::Seated { .. }
            | Op::Defer { .. }
            | Op::DeferCause
            | Op::TakeDeferred { .. }
            | Op::TakeCause
            | Op::RollWithEdge { .. }
            | Op::JumpRoll { .. }
            | Op::DiePass { .. }
            | Op::Chance { .. }
            | Op::Deadline { .. }
            | Op::Parts { .. }
            | Op::NextPart { .. }
            | Op::NextWeapon { .. }
            | Op::NextUnit { .. }
            | Op::PileHeight { .. }
            | Op::Pile { .. }
            | Op::NextPick { .. }
            | Op::ClearPile { .. }
            | Op::Shoot { .. }
            | Op::DamageDice { .. }
            | Op::ShipAhead { .. } => 0,
            Op::Enter { .. } => bit(cell::SHIP),
            Op::Store { field, .. } => self.of_field(field),
            Op::Change { stat, .. } | Op::ChangeUntil { stat, .. } => {
                let stat = &tables.stats[stat as usize];
                let changed = if stat.owner == Owner::Trial { self.of_cell(stat.at) } else { self.of_field(stat.at) };
                changed | LEDGERS | if stat.role == Role::MaxHp { health } else { 0 }
            }
            Op::Apply { effect, .. } | Op::Remove { effect, .. } => self.of_field(tables.effects[effect as usize].flag),
            Op::SetOnDuty { .. } => bit(unit::OFF_DUTY),
            Op::Heal { .. } => health,
            Op::Aim { .. } | Op::Expend { .. } => bit(part::READY_AT),
            Op::Move { .. } => POSITION,
            Op::Turn { .. } => bit(unit::HEADING),
            Op::SetSail | Op::SailDay | Op::SailHour { .. } | Op::NextHour { .. } | Op::EndDay { .. } => {
                !bit(cell::SHIP)
            }
            // A call puts these two back as it returns.
            _ if op.may_call() => !(bit(cell::SHIP) | bit(cell::BLAME)),
            _ => Places::MAX,
        }
    }

    /// Whether it may change one of the engine's cells, without naming it.
    #[cfg(feature = "native")]
    pub fn may_change(&self, op: Op, at: Addr) -> bool {
        self.written_by(op) & bit(at) != 0
    }

    #[cfg(feature = "native")]
    pub fn may_move_a_unit(&self, mut op: Op) -> bool {
        let mut places = self.written_by(op);
        op.operands(|at, access| {
            if access != Access::Read {
                places |= self.aliases_of(*at);
            }
        });
        places & POSITION != 0
    }
}
