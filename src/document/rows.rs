//! A table's rows. While layers merge they are kept in the order written, and a later row overrides an earlier one.

use std::collections::{BTreeMap, HashSet};

use super::node::{Entries, Node};
use crate::fault::{Fault, Result};
use crate::script;

/// The lowest and the highest number that a row's key names.
pub fn numbers(key: &str, row: &Node) -> Result<(i64, i64)> {
    script::parse_row_key(key).map_err(|error| super::code::syntax_fault(error, &row.key))
}

/// The key of a row for these numbers.
pub fn key(low: i64, high: i64) -> String {
    match (low, high) {
        (i64::MIN, _) => format!("{high}-"),
        (_, i64::MAX) => format!("{low}+"),
        _ if low == high => low.to_string(),
        _ => format!("{low}-{high}"),
    }
}

/// Checks the keys of one layer's rows.
pub fn refuse_overlaps(rows: &Entries) -> Result<()> {
    let mut painted = Vec::new();
    for (key, row) in rows {
        let numbers = numbers(key, row)?;
        if !row.is_false() {
            painted.push((numbers, key, row));
        }
    }
    painted.sort_by_key(|(numbers, ..)| *numbers);
    match painted.array_windows().find(|[((_, high), ..), ((low, _), ..)]| low <= high) {
        Some([(_, first, _), (_, second, row)]) => {
            Err(Fault::at(&row.key, format!("rows `{first}` and `{second}` overlap"))
                .help("in one layer, each number has one row"))
        }
        None => Ok(()),
    }
}

/// A range of numbers that one row covers, once later rows have overridden it.
pub struct Piece {
    pub low: i64,
    pub high: i64,
    /// An index into the rows.
    pub row: usize,
}

/// What is left of each row, ascending.
pub fn visible(rows: &Entries) -> Result<Vec<Piece>> {
    let mut pieces = BTreeMap::<i64, Piece>::new();
    for (row, (key, node)) in rows.iter().enumerate() {
        let (low, high) = numbers(key, node)?;
        while let Some((&start, _)) = pieces.range(..=high).next_back().filter(|(_, piece)| piece.high >= low) {
            let under = pieces.remove(&start).expect("it was just found");
            if under.low < low {
                pieces.insert(under.low, Piece { high: low - 1, ..under });
            }
            if under.high > high {
                pieces.insert(high + 1, Piece { low: high + 1, ..under });
            }
        }
        pieces.insert(low, Piece { low, high, row });
    }
    Ok(pieces.into_values().collect())
}

/// Each row that shows, ascending: its key, its numbers, and the row that it is a piece of.
pub fn shown_rows(rows: &Node) -> Result<Vec<(String, [i64; 2], &Node)>> {
    let Some(rows) = rows.as_table() else { return Ok(Vec::new()) };
    let shown = |Piece { low, high, row }: Piece| {
        let (written, row) = rows.get_index(row).expect("a piece is of one of the rows");
        let is_whole = numbers(written, row)? == (low, high);
        Ok((if is_whole { written.to_string() } else { key(low, high) }, [low, high], row))
    };
    visible(rows)?.into_iter().map(shown).collect()
}

/// Prepares for a layer's rows: a lower row for the same numbers takes the layer's spelling of the key and moves last.
pub fn align_keys(beneath: &mut Entries, layer: &Entries) -> Result<()> {
    let named = layer.iter().map(|(key, row)| Ok((numbers(key, row)?, key))).collect::<Result<BTreeMap<_, _>>>()?;
    let mut lifted = Entries::default();
    for (key, row) in std::mem::take(beneath) {
        match named.get(&numbers(&key, &row)?) {
            Some(&key) => lifted.insert(key.clone(), row),
            None => beneath.insert(key, row),
        };
    }
    beneath.extend(lifted);
    Ok(())
}

/// Removes the rows that later ones override completely.
pub fn drop_hidden(rows: &mut Entries) -> Result<()> {
    let shown: HashSet<usize> = visible(rows)?.iter().map(|piece| piece.row).collect();
    let mut indexes = 0..;
    rows.retain(|_, _| indexes.next().is_some_and(|row| shown.contains(&row)));
    Ok(())
}
