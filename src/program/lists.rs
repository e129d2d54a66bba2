//! Lists as values, the same at load, in a trial and in `odds`.
//!
//! A list never changes once made, and equal lists are stored once. So a cell holds just its index, as for a name, and
//! is copied and compared like any other. List 0 is the empty one.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashMap;

use super::decimal;
use super::exposed::Exposed;
use super::layout::from_index;

pub const MAX_LENGTH: usize = 1000;
/// The items of all the different lists in one trial.
pub const MAX_ITEMS: usize = 4_000_000;

/// What one instruction does with up to three operands. Places count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ListFunction {
    /// `(list, item)`
    Append,
    Join,
    /// `(list, place)`
    Item,
    /// The same for a table's row, in which the empty list has 0 everywhere.
    Entry,
    /// The same for a deck, so that the error is its own.
    Card,
    /// `(list, place, item)`
    Replace,
    /// `(list, place)`
    Remove,
    /// `(list, item)`: without the first such.
    Without,
    Length,
    Total,
    Highest,
    Lowest,
    /// The most items that are alike.
    Matches,
    /// `(list, item)`
    Count,
    /// `(list, low, high)`
    CountBetween,
    /// Highest first.
    Ranked,
    /// `(list, how many of the first to leave out, how many of the last)`
    Trim,
    /// `(first, last)`
    Numbers,
    /// `(number, limits)`: one more than how many of them it reaches.
    Bracket,
    /// `(number, ends)`: the place of the pair of ends that holds it.
    Column,
}

impl ListFunction {
    pub fn reads_an_item(self) -> bool {
        matches!(self, Self::Item | Self::Entry | Self::Card)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ListError {
    NoItem {
        place: f64,
        length: usize,
    },
    EmptyDeck,
    NoColumn(f64),
    NotWhole(f64),
    NotAscending,
    NegativeWeight(f64),
    NotFinite,
    TooLong,
    TooMany,
    /// Only a fault in the compiler can bring this about.
    NoList,
}

#[derive(Debug, Clone)]
pub struct Lists {
    pub items: Exposed<f64>,
    /// Where each list starts and ends.
    pub spans: Exposed<[u32; 2]>,
    /// Lists with the same hash take the keys that follow it.
    by_hash: HashMap<u64, u32>,
    /// The list being made.
    scratch: Vec<f64>,
}

impl Default for Lists {
    fn default() -> Self {
        Self { items: Exposed::default(), spans: vec![[0, 0]].into(), by_hash: HashMap::default(), scratch: Vec::new() }
    }
}

type Outcome<T = f64> = Result<T, ListError>;

impl Lists {
    /// The items of the list that a cell holds.
    #[inline]
    pub fn get(&self, list: f64) -> Outcome<&[f64]> {
        let span = usize::try_from(list.to_bits()).ok().and_then(|index| self.spans.get(index));
        span.map(|&[start, end]| &self.items[start as usize..end as usize]).ok_or(ListError::NoList)
    }

    /// Forgets the lists that were made since this was a copy of `base`.
    #[inline]
    pub fn reset_to(&mut self, base: &Self) {
        if self.spans.len() > base.spans.len() {
            self.items.edit(|items| items.truncate(base.items.len()));
            self.spans.edit(|spans| spans.truncate(base.spans.len()));
            self.by_hash.retain(|_, index| (*index as usize) < base.spans.len());
        }
    }

    pub fn make(&mut self, items: impl IntoIterator<Item = f64>) -> Outcome {
        self.build(|_, new| {
            new.extend(items.into_iter().take(MAX_LENGTH + 1));
            Ok(())
        })
    }

    fn build(&mut self, fill: impl FnOnce(&Self, &mut Vec<f64>) -> Outcome<()>) -> Outcome {
        let mut new = std::mem::take(&mut self.scratch);
        new.clear();
        let list = fill(self, &mut new).and_then(|()| self.store(&mut new));
        self.scratch = new;
        list
    }

    /// A copy of a list, with a change.
    #[inline(never)]
    fn edited(&mut self, list: f64, change: impl FnOnce(&mut Vec<f64>)) -> Outcome {
        self.build(|lists, new| {
            new.extend(lists.get(list)?);
            change(new);
            Ok(())
        })
    }

    fn store(&mut self, new: &mut [f64]) -> Outcome {
        if new.len() > MAX_LENGTH {
            return Err(ListError::TooLong);
        }
        // Adding 0 turns -0 into 0.
        new.iter_mut().for_each(|item| *item += 0.0);
        let Some((_, all_but_last)) = new.split_last() else { return Ok(0.0) };
        let mut hasher = self.by_hash.hasher().build_hasher();
        new.iter().for_each(|item| hasher.write_u64(item.to_bits()));
        let mut hash = hasher.finish();
        while let Some(&index) = self.by_hash.get(&hash) {
            if self.get(from_index(index))? == new {
                return Ok(from_index(index));
            }
            hash = hash.wrapping_add(1);
        }
        if self.items.len() + new.len() > MAX_ITEMS {
            return Err(ListError::TooMany);
        }
        // A list that grows item by item shares its start with the one before.
        let shared = if self.items.ends_with(all_but_last) { all_but_last.len() } else { 0 };
        self.items.edit(|items| items.extend(&new[shared..]));
        let index = self.spans.len() as u32;
        self.spans.push([(self.items.len() - new.len()) as u32, self.items.len() as u32]);
        self.by_hash.insert(hash, index);
        Ok(from_index(index))
    }

    #[inline]
    fn offset(&self, list: f64, place: f64) -> Outcome<usize> {
        let (length, whole) = (self.get(list)?.len(), place as u32 as usize);
        let is_there = whole as f64 == place && (1..=length).contains(&whole);
        if is_there { Ok(whole - 1) } else { Err(ListError::NoItem { place, length }) }
    }

    /// What `Item`, `Entry` and `Card` all give, if the list has such a place.
    #[inline(always)]
    pub fn item(&self, list: f64, place: f64) -> Option<f64> {
        self.get(list).ok()?.get(self.offset(list, place).ok()?).copied()
    }

    #[inline]
    pub fn apply(&mut self, function: ListFunction, [a, b, c]: [f64; 3]) -> Outcome {
        use ListFunction as F;
        fn count(items: &[f64], holds: impl Fn(f64) -> bool) -> f64 {
            items.iter().map(|&item| u32::from(holds(item))).sum::<u32>().into()
        }
        match function {
            F::Append => self.edited(a, |new| new.push(b)),
            F::Join => self.build(|lists, new| {
                new.extend(lists.get(a)?.iter().chain(lists.get(b)?));
                Ok(())
            }),
            F::Entry if self.get(a)?.is_empty() => Ok(0.0),
            F::Card if self.get(a)?.is_empty() => Err(ListError::EmptyDeck),
            F::Item | F::Entry | F::Card => Ok(self.get(a)?[self.offset(a, b)?]),
            F::Replace => self.offset(a, b).and_then(|at| self.edited(a, |new| new[at] = c)),
            F::Remove => self.offset(a, b).and_then(|at| self.edited(a, |new| _ = new.remove(at))),
            F::Without => match self.get(a)?.iter().position(|&item| item == b) {
                Some(at) => self.edited(a, |new| _ = new.remove(at)),
                None => Ok(a),
            },
            F::Length => Ok(self.get(a)?.len() as f64),
            F::Total => {
                let total = self.get(a)?.iter().fold(0.0, |total, &item| decimal::add(total, item));
                if total.is_finite() { Ok(total) } else { Err(ListError::NotFinite) }
            }
            F::Highest => Ok(self.get(a)?.iter().copied().reduce(f64::max).unwrap_or(0.0)),
            F::Lowest => Ok(self.get(a)?.iter().copied().reduce(f64::min).unwrap_or(0.0)),
            F::Matches => {
                let items = self.get(a)?;
                Ok(items.iter().map(|&item| count(items, |other| other == item)).fold(0.0, f64::max))
            }
            F::Count => Ok(count(self.get(a)?, |item| item == b)),
            F::CountBetween => Ok(count(self.get(a)?, |item| (b <= item) & (item <= c))),
            F::Ranked => self.edited(a, |new| new.sort_unstable_by(|a, b| b.total_cmp(a))),
            F::Trim => self.edited(a, |new| {
                new.truncate(new.len().saturating_sub(c as usize));
                new.drain(..new.len().min(b as usize));
            }),
            F::Numbers => match [a, b].into_iter().find(|end| end.fract() != 0.0) {
                Some(end) => Err(ListError::NotWhole(end)),
                None => self.make((0..).map(|step| a + f64::from(step)).take_while(|&number| number <= b)),
            },
            F::Bracket if !self.get(b)?.is_sorted() => Err(ListError::NotAscending),
            F::Bracket => Ok(1.0 + count(self.get(b)?, |limit| a >= limit)),
            F::Column => {
                let at = self.get(b)?.chunks_exact(2).position(|ends| ends[0] <= a && a <= ends[1]);
                at.map(|at| (at + 1) as f64).ok_or(ListError::NoColumn(a))
            }
        }
    }

    /// The sum of a list of weights.
    pub fn whole_weight(&self, weights: f64) -> Outcome {
        let weights = self.get(weights)?;
        match (weights.iter().find(|&&weight| weight < 0.0), weights.iter().sum::<f64>()) {
            (Some(&weight), _) => Err(ListError::NegativeWeight(weight)),
            (None, whole) if whole.is_finite() => Ok(whole),
            (None, _) => Err(ListError::NotFinite),
        }
    }
}

/// Whether an item is a name. A cell holds one as the bits of its index, far under any number that a game uses.
pub fn is_name(item: f64) -> bool {
    item.is_subnormal()
}

impl ListError {
    /// What went wrong, and the remedy.
    pub fn explain(self) -> (String, &'static str) {
        match self {
            Self::NoItem { place, length } => (
                format!("there is no item {place} in this list, which has {length}"),
                "items count from 1; `clamp(place, 1, count(list))` keeps a whole number inside the list",
            ),
            Self::EmptyDeck => (
                "this draws from an empty deck".into(),
                "to reshuffle, give the full deck too, as in `draw(deck, all_cards)`; or ask `if deck` first",
            ),
            Self::NoColumn(number) => (
                format!("the table has no column for {number}"),
                "add a column, or leave the end open with a key such as \"1-\" or \"10+\"; `floor` makes a number whole",
            ),
            Self::NotWhole(end) => (format!("`numbers` needs whole numbers, and this is {end}"), "use `floor`"),
            Self::NotAscending => {
                ("the limits of a `bracket` or a `chart` are out of order".into(), "put the lowest first")
            }
            Self::NegativeWeight(weight) => (format!("a weight cannot be {weight}"), "use `max(0, weight)`"),
            Self::NotFinite => ("this value is not finite".into(), "keep the items of the list smaller"),
            Self::TooLong => {
                (format!("a list holds at most {MAX_LENGTH} items"), "keep a count or a total in a var instead")
            }
            Self::TooMany => (
                format!("the different lists of one trial hold at most {MAX_ITEMS} items in all"),
                "change long lists less often, or keep a count or a total in a var instead",
            ),
            Self::NoList => (
                "this reads a list that does not exist".into(),
                "that is a fault in evenkeel and not in the scenario, so please report it",
            ),
        }
    }
}
