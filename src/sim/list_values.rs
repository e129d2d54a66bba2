//! Lists as values: working with them, picking from them, and dice that give one.

use super::Machine;
use super::journal::{Edge, Happening};
use super::luck::face;
use super::stop::{Flow, Stop};
use crate::dice::{Dice, Die};
use crate::program::lists::{ListError, ListFunction, Lists};
use crate::program::op::Pc;

pub struct ListState {
    pub all: Lists,
    /// The dice of the last pool.
    pool: Vec<i32>,
    /// What `Stop::Explained` is about, and the remedy.
    pub trouble: (String, &'static str),
}

impl ListState {
    pub fn new(constants: &Lists) -> Self {
        Self { all: constants.clone(), pool: Vec::new(), trouble: Default::default() }
    }

    #[cold]
    fn stop(&mut self, trouble: (String, &'static str)) -> Stop {
        self.trouble = trouble;
        Stop::Explained
    }

    fn checked<T>(&mut self, result: Result<T, ListError>) -> Flow<T> {
        result.map_err(|error| self.stop(error.explain()))
    }

    #[inline(always)]
    pub fn apply(&mut self, function: ListFunction, operands: [f64; 3]) -> Flow<f64> {
        let item = function.reads_an_item().then(|| self.all.item(operands[0], operands[1]));
        item.flatten().map_or_else(|| self.apply_any(function, operands), Ok)
    }

    #[inline(never)]
    fn apply_any(&mut self, function: ListFunction, operands: [f64; 3]) -> Flow<f64> {
        let result = self.all.apply(function, operands);
        self.checked(result)
    }
}

impl Machine<'_> {
    /// The place of a random item, or 0 if there is none. It takes one draw either way.
    pub(super) fn pick_place(&mut self, list: f64, is_weighted: bool, stream: u32) -> Flow<f64> {
        let (bits, lists) = (self.draw(stream), &self.lists.all);
        let place = lists.get(list).and_then(|items| {
            if !is_weighted {
                return Ok(if items.is_empty() { 0 } else { face(bits, items.len() as u32).0 as usize });
            }
            let (drawn, mut so_far) = ((bits >> 11) as f64 / (1u64 << 53) as f64 * lists.whole_weight(list)?, 0.0);
            let passes = |&weight: &f64| {
                so_far += weight;
                so_far > drawn
            };
            let at = items.iter().position(passes).or_else(|| items.iter().rposition(|&weight| weight > 0.0));
            Ok(at.map_or(0, |at| at + 1))
        });
        let place = self.lists.checked(place)?;
        self.log(|_| Happening::Picked { place });
        Ok(place as f64)
    }

    /// Rolls a term whose count and sides are worked out, and gives its total or else its dice.
    pub(super) fn roll_any(
        &mut self,
        [count, sides]: [f64; 2],
        dice: u32,
        stream: u32,
        as_pool: bool,
        pc: Pc,
    ) -> Flow<f64> {
        let term = Dice::sized(count, sides, self.program.values.dice[dice as usize].dice.die);
        let term =
            term.map_err(|why| self.lists.stop((why, "`floor`, `max` and `min` keep a number within bounds")))?;
        let bits = self.draw(stream);
        if !as_pool {
            // There are too many counts and sizes to keep a table for each.
            let is_one_die = term == Dice { count: 1, die: Die::plain(term.die.sides) };
            let rolled =
                if is_one_die { face(bits, term.die.sides).0.into() } else { f64::from(term.roll_total(bits)) };
            self.log(|machine| machine.rolled(pc, term, rolled, 0.0, Edge::None));
            return Ok(rolled);
        }
        term.roll_pool(bits, &mut self.lists.pool);
        self.log(|machine| machine.pool_rolled(pc, term, &machine.lists.pool));
        let pool = self.lists.all.make(self.lists.pool.iter().map(|&value| f64::from(value)));
        self.lists.checked(pool)
    }
}
