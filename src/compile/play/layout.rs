//! Gives a place in memory to each var, field, effect and recharge time that may be used.

use std::ops::Range;

use crate::document::model::Play;
use crate::program::Image;
use crate::program::layout::{Addr, cell, ledger, part, unit};
use crate::program::tables::Owner;
use crate::typecheck::symbols::Home;
use crate::typecheck::{Checked, Fact, Facts, slot};

pub struct Layout {
    /// By the index of the fact that calls for it.
    places: Vec<Option<u32>>,
    /// The cells of a unit without its parts, and of a part.
    pub unit_size: u32,
    pub part_size: u32,
    pub ledgers: Addr,
    pub ledger_size: u32,
    pub ledger_count: u32,
    /// The voyaging ship's handle, or 0.
    pub voyager: u32,
    pub state: Range<Addr>,
    /// Whether what is being lowered may have looked at a unit, which must then be made first.
    pub reads_ship: bool,
}

impl Layout {
    pub fn new(checked: &Checked, known: &Facts) -> Self {
        let (document, fields) = (checked.symbols.document, &checked.symbols.fields);
        let mut places = Vec::new();
        let mut put = |fact: Fact, at| fact.index().into_iter().for_each(|index| *slot(&mut places, index) = Some(at));
        let mut place = |owner: Owner, mut next: u32| {
            let declared = fields.of(owner).filter_map(|(id, field)| match field.home {
                Home::BuiltIn { at, .. } => {
                    put(Fact::Kept(id), at);
                    None
                }
                Home::Declared(_) => Some(Fact::Kept(id)),
            });
            let mut wanted: Vec<Fact> = declared.collect();
            let bearer = |fits: bool| if fits { Owner::Part } else { Owner::Unit };
            let effects =
                document.effects.values().enumerate().filter(|(_, effect)| bearer(effect.fits.is_some()) == owner);
            wanted.extend(effects.map(|(index, _)| Fact::Applied(index)));
            if owner == Owner::Unit {
                wanted.extend((0..document.routines.len()).map(Fact::Recharges));
            }
            for fact in wanted.into_iter().filter(|fact| known.contains(fact)) {
                put(fact, next);
                next += 1;
            }
            next
        };
        let (unit_end, part_end) = (place(Owner::Unit, unit::END), place(Owner::Part, part::END));
        let (unit_size, part_size) = (unit_end - cell::END, part_end - cell::END);
        let sides = if let Some(Play::Battle(battle)) = &document.play { battle.sides.len() as u32 } else { 0 };
        let (ledgers, ledger_count) = (unit_end.max(part_end), Image::FIRST_SIDE + sides);
        let ledger_size = ledger::END + checked.symbols.outcomes.len() as u32;
        let vars_end = place(Owner::Trial, ledgers + ledger_count * ledger_size);
        let (voyager, end) = checked.stat_block(None).map_or((0, vars_end), |ship| {
            let bonuses: usize = ship.source.officers.values().map(|officer| 1 + officer.skills.len()).sum();
            (vars_end - cell::END, vars_end + unit_size + ship.parts.len() as u32 * part_size + bonuses as u32)
        });
        Self {
            places,
            unit_size,
            part_size,
            ledgers,
            ledger_size,
            ledger_count,
            voyager,
            state: ledgers..end,
            reads_ship: false,
        }
    }

    /// A pass that needs a place which it does not have is done again, so any place will do for that.
    #[inline]
    pub fn place_of(&self, fact: Fact) -> u32 {
        self.place(fact).unwrap_or(cell::END)
    }

    #[inline]
    pub fn place(&self, fact: Fact) -> Option<u32> {
        *self.places.get(fact.index()?)?
    }

    /// How far a unit's part lies from its handle.
    pub fn part_offset(&self, index: usize) -> u32 {
        self.unit_size + index as u32 * self.part_size
    }

    pub fn ledger(&self, index: u32) -> Addr {
        self.ledgers + index * self.ledger_size
    }
}
