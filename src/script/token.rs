//! The pieces that a script is cut into.

use super::ast::{Change, Operator, Span};
use crate::dice::Die;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Number(f64),
    Truth(bool),
    Dice {
        count: Option<u32>,
        die: Die,
    },
    /// The `kh1` of `2d(n)kh1` or `{d6, d8}kh1`. The die's sides mean nothing.
    Modifiers(Die),
    /// The `x` of `1d10x100`, written against its dice.
    Times,
    Word,
    Quoted,
    Operator(Operator),
    Assign(Change),
    Not,
    Let,
    If,
    Else,
    Repeat,
    While,
    For,
    In,
    Return,
    Break,
    Open,
    Close,
    OpenBlock,
    CloseBlock,
    OpenList,
    CloseList,
    Comma,
    Colon,
    Dot,
    Semicolon,
    Newline,
    End,
}

pub fn keyword(word: &str) -> Option<Kind> {
    Some(match word {
        "true" => Kind::Truth(true),
        "false" => Kind::Truth(false),
        "and" => Kind::Operator(Operator::And),
        "or" => Kind::Operator(Operator::Or),
        "not" => Kind::Not,
        "let" => Kind::Let,
        "if" => Kind::If,
        "else" => Kind::Else,
        "repeat" => Kind::Repeat,
        "while" => Kind::While,
        "for" => Kind::For,
        "in" => Kind::In,
        "return" => Kind::Return,
        "break" => Kind::Break,
        _ => return None,
    })
}

/// The hyphen, and the minus signs and dashes that books and word processors put in its place.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' | '\u{ff0d}')
}

/// White space, and the zero-width marks that come along with pasted text.
#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Letters of any alphabet, with their accents even where those are stored apart.
#[inline]
pub fn is_word_part(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || matches!(c, '_' | '\u{300}'..='\u{36f}')
}

/// Splits `text` after its leading characters of one kind.
#[inline]
pub fn split_run(text: &str, kind: impl Fn(char) -> bool) -> (&str, &str) {
    // Nearly all text is ASCII, which needs no decoding.
    let ascii = text.bytes().take_while(|&byte| byte.is_ascii() && kind(byte.into())).count();
    let rest = &text[ascii..];
    let is_over = rest.as_bytes().first().is_none_or(u8::is_ascii);
    text.split_at(if is_over { ascii } else { ascii + rest.find(|c| !kind(c)).unwrap_or(rest.len()) })
}

pub fn split_digits(text: &str) -> (&str, &str) {
    split_run(text, |c| c.is_ascii_digit())
}
