//! Scripts inside TOML: parsing them, and finding a piece of one in its file.

use std::sync::{Arc, OnceLock};

use super::model::Code;
use super::node::{Item, Node};
use super::read;
use crate::fault::{Fault, Place, Result};
use crate::script;
use crate::script::SyntaxError;
use crate::script::ast::{Block, Expr, ExprKind, Span, Stmt, StmtKind};

/// Stat blocks are mostly small whole numbers, so all that are equal share one tree and one text.
const SHARED_NUMBERS: i128 = 128;
static NUMBERS: [OnceLock<(Arc<Block>, Arc<str>)>; SHARED_NUMBERS as usize] = [const { OnceLock::new() }; _];

impl<T> Code<T> {
    /// Where `span` of the script lies in its file.
    pub fn place_of(&self, span: Span) -> Place {
        locate(&self.place, &self.text, span)
    }

    /// Parses `text`, which is the string that stands at `place`.
    pub(super) fn parse(
        text: &Arc<str>,
        place: &Place,
        parser: impl Fn(&str) -> std::result::Result<T, SyntaxError>,
    ) -> Result<Self> {
        match parser(text) {
            Ok(tree) => Ok(Self { tree: Arc::new(tree), text: text.clone(), place: place.clone() }),
            Err(error) => {
                let place = locate(place, text, error.span);
                Err(syntax_fault(error, &place))
            }
        }
    }
}

impl Code {
    /// Its mean, if it is only numbers, dice and arithmetic.
    pub fn plain_mean(&self) -> Option<f64> {
        script::plain_mean(&self.text)
    }

    /// A script that evenkeel writes for itself.
    pub fn generated(text: &str) -> Result<Self> {
        let place = Place { source: read::source("best play", text, false), range: 0..text.len() };
        Self::parse(&text.into(), &place, script::parse)
    }
}

pub fn syntax_fault(error: SyntaxError, place: &Place) -> Box<Fault> {
    let mut fault = Fault::at(place, error.message);
    fault.help = error.help;
    fault
}

impl Node {
    /// The value as a script, which may be empty.
    pub fn script(&self) -> Result<Code> {
        let kind = match &self.item {
            Item::Text(text) => {
                let tree = match text.script.get() {
                    Some(tree) => tree,
                    None => {
                        let parsed = Code::parse(&text.text, &self.place, script::parse)?;
                        text.script.get_or_init(|| parsed.tree)
                    }
                };
                return Ok(Code { tree: tree.clone(), text: text.text.clone(), place: self.place.clone() });
            }
            Item::Truth(truth) => ExprKind::Truth(*truth),
            _ => ExprKind::Number(self.as_number().ok_or_else(|| Fault::at(&self.place, "this is not a script"))?),
        };
        let make = || {
            let text = self.to_string();
            let span = Span { start: 0, end: text.len() };
            (Arc::new(vec![Stmt { kind: StmtKind::Expr(Expr { kind, span }), span }]), text.into())
        };
        let (tree, text) = match self.item {
            Item::Integer(number @ 0..SHARED_NUMBERS) => NUMBERS[number as usize].get_or_init(make).clone(),
            _ => make(),
        };
        Ok(Code { tree, text, place: self.place.clone() })
    }

    /// The value as a script that has to give a value, and so cannot be empty.
    pub fn formula(&self) -> Result<Code> {
        let code = self.script()?;
        if code.tree.is_empty() {
            return Err(Fault::at(&self.place, "this is empty, but it needs a value"));
        }
        Ok(code)
    }
}

/// Where `span` of `text` lies, given the place of the TOML value that spells `text`.
pub fn locate(place: &Place, text: &str, span: Span) -> Place {
    let written = place.text();
    let offset = |at: usize| if written == text { Some(at.min(text.len())) } else { spelt_at(written, at) };
    match (offset(span.start), offset(span.end)) {
        (Some(start), Some(end)) => place.part(start..end),
        _ => place.clone(),
    }
}

/// Where byte `wanted` of a string's value is spelt in the TOML string `written`; nothing if that is not a string.
fn spelt_at(written: &str, wanted: usize) -> Option<usize> {
    let quotes = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quotes| written.starts_with(quotes))?;
    let body = written.get(..written.len() - quotes.len())?;
    let mut at = quotes.len() + usize::from(body.get(quotes.len()..)?.starts_with('\n'));
    let mut decoded = 0;
    while let Some(next) = body[at..].chars().next() {
        let (spelt, meant) = match next {
            '\\' if quotes.starts_with('"') => escape(&body[at..])?,
            _ => (next.len_utf8(), next.len_utf8()),
        };
        if decoded + meant > wanted {
            break;
        }
        at += spelt;
        decoded += meant;
    }
    Some(at)
}

/// How many bytes the escape at the start of `text` takes up, and how many it stands for.
fn escape(text: &str) -> Option<(usize, usize)> {
    let digits = match text.as_bytes().get(1)? {
        b'x' => 2,
        b'u' => 4,
        b'U' => 8,
        b' ' | b'\t' | b'\n' => return Some((text.len() - text[1..].trim_ascii_start().len(), 0)),
        _ => return Some((2, 1)),
    };
    let letter = char::from_u32(u32::from_str_radix(text.get(2..2 + digits)?, 16).ok()?)?;
    Some((2 + digits, letter.len_utf8()))
}
