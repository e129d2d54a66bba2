//! What to say of a key that an entry needs and lacks.

use crate::document::node::Node;
use crate::fault::{Fault, Place, Result};

/// A value for each key that an entry may need.
const EXAMPLES: [(&str, &str); 18] = [
    ("across", "\"d6\""),
    ("bands", "{ risky = { sunk = \"1%\" } }"),
    ("columns", "[1, 2, \"3+\"]"),
    ("dc", "15"),
    ("do", "\"ship.crew -= 1\""),
    ("hp", "50"),
    ("metric", "\"sunk\""),
    ("miles", "1000"),
    ("otherwise", "\"safe\""),
    ("range", "120"),
    ("reason", "\"My notes do not say.\""),
    ("roll", "\"d20\""),
    ("rolls", "[\"check(captain)\", \"check(crew)\"]"),
    ("rows", "{ 1-10 = 0, 11-20 = 1 }"),
    ("says", "\"The crossing is\""),
    ("ship", "\"galley\""),
    ("type", "\"piercing\""),
    ("value", "0"),
];

pub fn required<'a>(node: &'a Node, key: &str) -> Result<&'a Node> {
    node.get(key).ok_or_else(|| {
        let defined = definition(node);
        let mut fault = Fault::at(defined, format!("`{key}` is missing"));
        if let Some((_, example)) = EXAMPLES.iter().find(|(known, _)| *known == key) {
            fault = fault.help(format!("add it, as in `{key} = {example}`"));
        }
        if *defined != node.key {
            fault = fault.note(format!("this is also changed at {}:{}", node.key.source.name, node.key.line()));
        }
        fault
    })
}

/// Where the user first wrote an entry. Its own key is the last that speaks of it, which may change only one value.
fn definition(node: &Node) -> &Place {
    let keys = || node.entries().map(|(_, inner)| &inner.key).filter(|key| !key.source.built_in);
    let follows =
        |key: &Place| std::sync::Arc::ptr_eq(&key.source, &node.key.source) && key.range.start >= node.key.range.start;
    // Keys that were all written in one table stand in the order written.
    let first = || keys().next().filter(|_| !keys().is_sorted_by_key(|key| key.range.start));
    keys().find(|key| !follows(key)).or_else(first).unwrap_or(&node.key)
}
