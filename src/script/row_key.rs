//! The keys of a table's rows.

use super::ast::Span;
use super::error::{SyntaxError, excerpt};
use super::token::{is_dash, is_space, split_digits};

/// Any number of so many digits is exact as a float.
const MAX_DIGITS: usize = 15;

/// The lowest and highest roll of `7`, `1-9`, `76-00`, `20+` or `1-`. An open end is `i64::MIN` or `i64::MAX`.
pub fn parse_row_key(key: &str) -> Result<(i64, i64), SyntaxError> {
    let span = Span { start: 0, end: key.len() };
    let Some((low, high)) = ends(key) else {
        return Err(SyntaxError::new(span, format!("cannot read `{}` as a row's numbers", excerpt(key)))
            .help("write `7`, `1-9`, `\"20+\"` for 20 or more, or `1-` for 1 or less; a name follows a colon, as in `\"6: Reef\"`"));
    };
    if low > high {
        let help = if key.trim_start_matches(is_space).starts_with("00") {
            "`00` is 100, as on percentile dice; write `0` for zero"
        } else {
            "put the lower number first"
        };
        return Err(
            SyntaxError::new(span, format!("the row `{}` runs from {low} down to {high}", excerpt(key))).help(help)
        );
    }
    Ok((low, high))
}

fn ends(key: &str) -> Option<(i64, i64)> {
    let (first, rest) = number(key)?;
    match rest {
        "" => Some((first, first)),
        _ if rest.trim_end_matches(is_space) == "+" => Some((first, i64::MAX)),
        _ => match rest.strip_prefix(is_dash)?.trim_matches(is_space) {
            "" => Some((i64::MIN, first)),
            // `1--3` is refused as backwards, so a dash typed as two hyphens is never misread.
            last => number(last).filter(|(_, rest)| rest.is_empty()).map(|(last, _)| (first, last)),
        },
    }
}

fn number(text: &str) -> Option<(i64, &str)> {
    let text = text.trim_start_matches(is_space);
    let unsigned = text.strip_prefix(is_dash);
    let (digits, rest) = split_digits(unsigned.unwrap_or(text));
    let size = match digits {
        "00" => 100,
        "000" => 1000,
        _ if digits.len() > MAX_DIGITS => return None,
        _ => digits.parse().ok()?,
    };
    Some((if unsigned.is_some() { -size } else { size }, rest.trim_start_matches(is_space)))
}
