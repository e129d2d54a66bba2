//! Dotted paths, such as `tables.hazard.rows."20+"`.

use std::fmt;
use std::str::FromStr;

use super::limits;
use crate::fault::{Fault, Result};

/// The keys that lead from the top of a document to one value. It prints as TOML would have it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Default, serde::Serialize, serde::Deserialize)]
pub struct KeyPath(pub Vec<String>);

impl KeyPath {
    /// The innermost key.
    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    /// Whether it leads to words for a reader, which change no trial.
    pub fn is_wording(&self) -> bool {
        matches!(
            Vec::from_iter(self.0.iter().map(String::as_str))[..],
            [.., "about"]
                | ["labels", ..]
                | ["metrics" | "rules" | "checks" | "effects", _, "label"]
                | [.., "sides", _, "label"]
                | ["params", _, "internal"]
        )
    }

    pub fn child(&self, key: &str) -> Self {
        Self(self.0.iter().cloned().chain([key.to_owned()]).collect())
    }
}

impl FromStr for KeyPath {
    type Err = Box<Fault>;

    fn from_str(text: &str) -> Result<Self> {
        match split(text)? {
            (keys, end) if end == text.len() => Ok(Self(keys.into_iter().map(|(key, _)| key).collect())),
            _ => Err(malformed(text)),
        }
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(|key| spell(key)).collect::<Vec<_>>().join("."))
    }
}

/// A key, in quotes if TOML needs them.
pub fn spell(key: &str) -> String {
    if !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-') {
        key.to_owned()
    } else {
        quote(key)
    }
}

/// A TOML string on one line. JSON's escapes are all TOML's too, but JSON leaves DEL bare.
pub fn quote(text: &str) -> String {
    let json = serde_json::to_string(text).expect("any text can be written as JSON");
    if json.contains('\u{7f}') { json.replace('\u{7f}', "\\u007f") } else { json }
}

/// A key, and the bytes that spell it.
pub type Spelt = (String, std::ops::Range<usize>);

/// Reads the path at the start of `text`, up to an `=` or the end, and says where it stopped.
///
/// A key needs quotes only if it holds a dot or an `=`, since a shell eats the quotes of `rows."20+"`.
pub fn split(text: &str) -> Result<(Vec<Spelt>, usize)> {
    let mut keys = Vec::new();
    let mut at = 0;
    loop {
        let start = text.len() - text[at..].trim_start().len();
        let (key, length) = first_key(&text[start..]).ok_or_else(|| malformed(text))?;
        keys.push((key, start..start + length));
        if keys.len() > limits::NESTING {
            return Err(Fault::new(format!("a path may have at most {} keys", limits::NESTING)));
        }
        at = text.len() - text[start + length..].trim_start().len();
        match text[at..].chars().next() {
            Some('.') => at += 1,
            Some('=') | None => return Ok((keys, at)),
            Some(_) => return Err(malformed(text)),
        }
    }
}

fn first_key(text: &str) -> Option<(String, usize)> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        Some((strings.next()?.ok()?, strings.byte_offset()))
    } else if let Some(rest) = text.strip_prefix('\'') {
        rest.split_once('\'').map(|(key, _)| (key.to_owned(), key.len() + 2))
    } else {
        let key = text.split(['.', '=']).next()?.trim_end();
        (!key.is_empty()).then(|| (key.to_owned(), key.len()))
    }
}

fn malformed(text: &str) -> Box<Fault> {
    Fault::new(format!("`{text}` is not a path")).help("write keys with dots between them, as in `params.storm_damage`")
}
