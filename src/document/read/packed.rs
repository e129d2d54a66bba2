//! The built-in rule sets as `build.rs` parsed them, which gives their nodes in a fraction of the time.

use std::ops::Range;
use std::sync::Arc;

use crate::document::node::{Entries, Item, Node};
use crate::fault::{Place, Source};

struct Packed {
    /// How much of `strings` is the file's text.
    length: usize,
    /// That text, and then each string that is not spelt in it as it is.
    strings: &'static str,
    /// Little-endian `u32`s. A value is its range in the text, a letter for its kind, and then what it holds.
    words: &'static [u8],
}

static ALL: &[Packed] = include!(concat!(env!("OUT_DIR"), "/packed.rs"));

/// The nodes of a file, if one with this very text was packed.
pub fn document(source: &Arc<Source>) -> Option<Node> {
    let packed =
        ALL.iter().find(|packed| packed.length == source.text.len() && packed.strings.starts_with(&source.text))?;
    Some(Unpacker { source, strings: packed.strings, words: packed.words.as_chunks().0.iter() }.node(None))
}

struct Unpacker<'a> {
    source: &'a Arc<Source>,
    strings: &'static str,
    words: std::slice::Iter<'static, [u8; 4]>,
}

impl Unpacker<'_> {
    fn word(&mut self) -> u32 {
        u32::from_le_bytes(*self.words.next().expect("a packed value is whole"))
    }

    fn bits(&mut self) -> u64 {
        u64::from(self.word()) | u64::from(self.word()) << 32
    }

    fn range(&mut self) -> Range<usize> {
        self.word() as usize..self.word() as usize
    }

    fn string(&mut self) -> &'static str {
        &self.strings[self.range()]
    }

    fn node(&mut self, key: Option<Range<usize>>) -> Node {
        let mut range = self.range();
        let key = key.unwrap_or(range.clone());
        let item = match self.word() as u8 {
            b's' => Item::text(self.string()),
            b'b' => Item::Truth(self.word() != 0),
            b'i' => Item::Integer(self.bits().cast_signed().into()),
            b'f' => Item::Float(f64::from_bits(self.bits())),
            b'l' => Item::List((0..self.word()).map(|_| self.node(None)).collect()),
            _ => {
                range = key.clone();
                let count = self.word() as usize;
                let mut entries = Entries::with_capacity_and_hasher(count, Default::default());
                for _ in 0..count {
                    let (name, key) = (self.string(), self.range());
                    entries.insert(name.into(), self.node(Some(key)));
                }
                super::table(entries)
            }
        };
        let place = |range| Place { source: self.source.clone(), range };
        Node { item, place: place(range), key: place(key) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::read;

    fn places(node: &Node) -> Vec<[Range<usize>; 2]> {
        let items = if let Item::List(items) = &node.item { &items[..] } else { &[] };
        let inner = node.entries().map(|(_, node)| node).chain(items).flat_map(places);
        [[node.key.range.clone(), node.place.range.clone()]].into_iter().chain(inner).collect()
    }

    #[test]
    fn each_packed_file_gives_the_nodes_that_its_text_does() {
        assert!(ALL.len() > 100);
        for packed in ALL {
            let source = read::source("rules", &packed.strings[..packed.length], true);
            let (unpacked, parsed) = (document(&source).unwrap(), read::parse(&source).unwrap());
            assert_eq!(unpacked.to_string(), parsed.to_string());
            assert_eq!(places(&unpacked), places(&parsed));
        }
    }

    #[test]
    fn a_file_that_has_changed_is_not_taken_for_the_packed_one() {
        let text = ALL[0].strings[..ALL[0].length].replacen('a', "b", 1);
        assert!(document(&read::source("rules", &text, true)).is_none());
    }
}
