//! Dice as people write them. A form that dice tools read in different ways is refused, with the spelling to use.

use super::ast::Span;
use super::error::{Result, SyntaxError, excerpt};
use super::lexer;
use super::modifiers::{Reader, signed, whole};
use super::token::{Kind, Token, is_word_part, split_digits, split_run};
use crate::dice::{Dice, Die, Keep, MAX_SIDES};

/// What may follow the sides here or in another dice tool, and so in no name. See `newer_die` for the rest.
const MODIFIERS: [&str; 12] = ["kh", "kl", "dh", "dl", "ro", "x", "k", "d", "r", "rr", "xo", "e"];

/// Whether a word such as `d20kh1` is dice. `d20_bonus` is a name.
pub fn is_dice_shaped(word: &str) -> bool {
    let Some(rest) = split_digits(word).1.strip_prefix(['d', 'D']) else { return false };
    let (sides, modifiers) = split_digits(rest);
    let known = |letters: &str| letters.is_empty() || MODIFIERS.iter().any(|m| m.eq_ignore_ascii_case(letters));
    rest == "%" || !sides.is_empty() && modifiers.split(|c: char| c.is_ascii_digit()).all(known)
}

/// The dice that `ld6` or `2d1O` was before a scanner took its digits for letters.
pub fn misscanned(word: &str) -> Option<String> {
    let (term, modifiers) = split_run(word, |c| matches!(c, '0'..='9' | 'd' | 'D' | 'l' | 'I' | 'O'));
    if !term.bytes().any(|byte| byte.is_ascii_digit()) || !term.contains(['l', 'I', 'O']) {
        return None;
    }
    let mended = term.replace(['l', 'I'], "1").replace('O', "0") + modifiers;
    let one_term = term.matches(['d', 'D']).count() == 1;
    (one_term && !mended.starts_with('0') && is_dice_shaped(&mended)).then_some(mended)
}

pub struct Term {
    pub count: Option<u32>,
    pub die: Die,
    /// Where it stops: before the `x` of `1d10x100`.
    pub end: usize,
}

/// Whether what follows a `d` is an `F` and any modifiers.
pub fn is_fudge(sides: &str) -> bool {
    sides.strip_prefix(['F', 'f']).is_some_and(|rest| {
        let letters = split_run(rest, char::is_alphabetic).0;
        letters.is_empty() || letters == "x" || starts_with_modifier(rest)
    })
}

fn starts_with_modifier(text: &str) -> bool {
    let letters = split_run(text, |c| c.is_alphabetic() || c == '_').0;
    ["kh", "kl", "dh", "dl", "ro", "min", "max", "cs"].iter().any(|known| known.eq_ignore_ascii_case(letters))
        || text.starts_with('!') && !text.starts_with("!=")
}

/// The numbers of the `{1, 1, 2, 3}` that starts `text`, and what follows it.
fn faces_in(text: &str) -> Option<(Vec<i64>, &str)> {
    let (inside, after) = split_run(text.strip_prefix('{')?, |c| !"{}\n".contains(c));
    let face = |face: &str| signed(face.trim()).filter(|(_, rest)| rest.is_empty()).map(|(face, _)| face);
    Some((inside.split(',').map(face).collect::<Option<_>>()?, after.strip_prefix('}')?))
}

/// Whether a `d` before this is a die. In `if d{1}` and `if d{1,000}` it is a name, and the braces are a block.
pub fn starts_with_faces(text: &str) -> bool {
    faces_in(text).is_some_and(|(faces, after)| {
        let mut groups = text[1..text.len() - after.len() - 1].split(',');
        let is_thousands = groups.next().is_some_and(|first| !first.starts_with('0'))
            && groups.all(|group| group.len() == 3 && split_digits(group).1.is_empty());
        faces.len() > 1 && !is_thousands
    })
}

/// The die that a word such as `dF` or `d6min2` stands for. The first release let a user define such a name, so it is
/// read as dice only where nobody has.
pub fn newer_die(word: &str) -> Option<Die> {
    let sides = word.strip_prefix(['d', 'D']).filter(|sides| is_fudge(sides) || !split_digits(sides).0.is_empty())?;
    let term = read(word, 0).ok().filter(|term| term.end == word.len() && !sides.starts_with('f'))?;
    check_kept(1, term.die.keep, word, Span::default()).ok().map(|()| term.die)
}

fn reader<'a>(text: &'a str, start: usize, stem: &str, rest: &'a str) -> Reader<'a> {
    let modifiers = split_run(rest, |c| is_word_part(c) || c == '%' || c == '!').0;
    let end = text.len() - rest.len() + modifiers.len();
    Reader { span: Span { start, end }, written: excerpt(&text[start..end]), stem: excerpt(stem), rest }
}

/// Reads the term at `start`, which is a `d` or digits and a `d`.
pub fn read(text: &str, start: usize) -> Result<Term> {
    let (count, rest) = split_digits(&text[start..]);
    let (after_d, faces) = (&rest[1..], faces_in(&rest[1..]));
    let (sides, rest) = match &faces {
        Some((_, after)) => after_d.split_at(after_d.len() - after.len()),
        None if after_d.starts_with('%') || is_fudge(after_d) => after_d.split_at(1),
        None => split_digits(after_d),
    };
    let mut reader = reader(text, start, &format!("{count}d{sides}"), rest);
    let count = (!count.is_empty()).then(|| whole(count));
    let die = match (faces, sides) {
        (Some((faces, _)), _) if faces.len() > MAX_SIDES as usize => Die::plain(u32::MAX),
        (Some((faces, _)), _) => Die::with_faces(faces.into_iter().map(|it| reader.face(it)).collect::<Result<_>>()?),
        (None, "F" | "f") => Die::fudge(),
        (None, "") if rest.starts_with('{') => {
            return Err(reader.unreadable("the faces are whole numbers, as in `2d{1, 1, 2, 3}`"));
        }
        (None, _) => Die::plain(reader.sides(sides)?),
    };
    let die = reader.modifiers(die)?;
    let end = text.len() - reader.rest.len();
    let span = Span { start, end: end.max(reader.span.end) };
    Dice { count: count.unwrap_or(1), die }.check().map_err(|message| SyntaxError::new(span, message))?;
    Ok(Term { count, die, end })
}

/// Reads any modifiers at `start`, where they follow `d(n)` or mixed dice.
pub fn read_modifiers(text: &str, start: usize) -> Result<Option<Term>> {
    if !starts_with_modifier(&text[start..]) {
        return Ok(None);
    }
    let mut reader = reader(text, start, "…", &text[start..]);
    let die = reader.modifiers(Die::plain(MAX_SIDES))?;
    Ok(Some(Term { count: None, die, end: text.len() - reader.rest.len() }))
}

/// Refuses `2d20kh3` and `1d6dl1`. A count that is worked out in play keeps or drops what it can.
pub fn check_kept(count: u32, keep: Keep, written: &str, span: Span) -> Result<()> {
    let refuse = |what: &str| Err(SyntaxError::new(span, format!("`{}` {what}", excerpt(written))));
    match keep {
        Keep::Highest(n) | Keep::Lowest(n) if n > count => refuse("keeps more dice than it rolls"),
        _ if keep != Keep::All && keep.kept(count) == 0 => refuse("drops every die that it rolls"),
        _ => Ok(()),
    }
}

/// Each `1d6x6`: it multiplies here, but Foundry VTT rolls again on that face. A die with no such face is no doubt.
pub fn doubtful_multipliers(text: &str) -> Vec<SyntaxError> {
    let doubt = |tokens: &[Token]| match [tokens[0].kind, tokens[1].kind, tokens[2].kind] {
        [Kind::Dice { die, .. }, Kind::Times, Kind::Number(face)]
            if face <= f64::from(die.sides) && tokens[0].span.end + 1 == tokens[2].span.start =>
        {
            let span = Span { start: tokens[0].span.start, end: tokens[2].span.end };
            let [written, dice] = [span, tokens[0].span].map(|span| excerpt(&text[span.start..span.end]));
            let message = format!("`{written}` is multiplied by {face} here, but in Foundry it explodes on a {face}");
            let help = format!("write `{dice} * {face}` to multiply, or `{dice}!` to explode on the highest face");
            Some(SyntaxError::new(span, message).help(help))
        }
        _ => None,
    };
    lexer::tokens(text).unwrap_or_default().windows(3).filter_map(doubt).collect()
}

impl Reader<'_> {
    fn sides(&self, sides: &str) -> Result<u32> {
        match sides {
            "%" | "00" => Ok(100),
            "000" => Ok(1000),
            "" => Err(self.unreadable("the number of sides follows the `d`, as in `2d6`")),
            "66" => Err(self.disputed(
                "write `d6 * 10 + d6` for a tens die and a units die, or `d11 * 6 - d6 + 1` for 1 to 66 evenly",
            )),
            "666" => Err(self.disputed(
                "write `d6 * 100 + d6 * 10 + d6` for one die a digit, or `d111 * 6 - d6 + 1` for 1 to 666 evenly",
            )),
            _ if sides.starts_with('0') => Err(self.unreadable("write the sides in full, as in `d10` or `d100`")),
            _ => Ok(whole(sides)),
        }
    }
}
