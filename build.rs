//! Parses the built-in rule sets ahead of time, for `src/document/read/packed.rs`.
//!
//! A release or WebAssembly build embeds `scenarios/`, and must notice a file added to it. Any other build reads the
//! folder as it runs.

use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

fn main() {
    let is_wasm = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    let embeds = env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() || is_wasm;
    println!("cargo::rerun-if-changed={}", if embeds { "scenarios" } else { "build.rs" });

    // The site would rather parse the rules than download them twice.
    let files = if is_wasm { Vec::new() } else { files_under(Path::new("scenarios/rules")) };
    let mut list = String::from("&[\n");
    for Packer { length, strings, words } in files.iter().filter_map(|file| pack(file)) {
        let bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
        writeln!(list, "Packed {{ length: {length}, strings: {strings:?}, words: b\"{}\" }},", bytes.escape_ascii())
            .unwrap();
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("packed.rs"), list + "]").unwrap();
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.into()] };
    let mut files = Vec::from_iter(entries.flat_map(|entry| files_under(&entry.unwrap().path())));
    files.sort();
    files
}

/// A file that has a fault is left out, so that the usual reader reports it.
fn pack(file: &Path) -> Option<Packer> {
    let text = fs::read_to_string(file).ok()?.replace("\r\n", "\n");
    let root = Spanned::new(0..0, DeValue::Table(DeTable::parse(&text).ok()?.into_inner()));
    let mut packer = Packer { length: text.len(), strings: text.clone(), words: Vec::new() };
    packer.value(&root)?;
    Some(packer)
}

struct Packer {
    length: usize,
    strings: String,
    words: Vec<u32>,
}

impl Packer {
    fn range(&mut self, range: Range<usize>) {
        self.words.extend([range.start as u32, range.end as u32]);
    }

    fn string(&mut self, text: &str, spelt: Range<usize>) {
        let start = self.strings[spelt.clone()].find(text).map(|at| spelt.start + at).unwrap_or_else(|| {
            self.strings.push_str(text);
            self.strings.len() - text.len()
        });
        self.range(start..start + text.len());
    }

    fn number(&mut self, kind: u8, bits: u64) {
        self.words.extend([kind.into(), bits as u32, (bits >> 32) as u32]);
    }

    fn value(&mut self, value: &Spanned<DeValue>) -> Option<()> {
        self.range(value.span());
        match value.get_ref() {
            DeValue::String(text) => {
                self.words.push(b's'.into());
                self.string(text, value.span());
            }
            DeValue::Boolean(truth) => self.words.extend([b'b'.into(), u32::from(*truth)]),
            DeValue::Integer(digits) => {
                self.number(b'i', i64::from_str_radix(digits.as_str(), digits.radix()).ok()?.cast_unsigned());
            }
            DeValue::Float(digits) => {
                self.number(b'f', digits.as_str().parse().ok().filter(|it: &f64| it.is_finite())?.to_bits());
            }
            DeValue::Datetime(_) => return None,
            DeValue::Array(items) => {
                self.words.extend([b'l'.into(), items.len() as u32]);
                items.iter().try_for_each(|item| self.value(item))?;
            }
            DeValue::Table(table) => {
                self.words.extend([b't'.into(), table.len() as u32]);
                for (key, value) in table {
                    self.string(key.get_ref(), key.span());
                    self.range(key.span());
                    self.value(value)?;
                }
            }
        }
        Some(())
    }
}
