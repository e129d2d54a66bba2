//! Reads and layers TOML, keeping each value's file and span, and gives typed data. It does not know how trials run.
//!
//! Text is `read` into nodes and checked by `validate` against the `keys` of the format. The `library` finds each file, `stack`
//! orders a variant's layers, `names` keeps the user's names apart from newer built-in ones, `flatten`
//! merges them, and `typed` gives the `model`.

mod annotated;
mod book;
pub mod built_in;
mod code;
pub mod decisions;
mod edits;
mod expectations;
mod flatten;
mod in_play;
mod inherit;
mod keys;
pub mod knobs;
mod labels;
mod library;
pub mod limits;
mod merge;
pub mod model;
mod names;
mod node;
mod overrides;
mod party;
mod path;
mod phase;
mod read;
mod readings;
mod resolved;
mod rows;
mod scenario;
mod schema;
mod shape;
mod stack;
#[cfg(test)]
mod tests;
mod typed;
mod validate;
mod variant;
mod warnings;
mod wildcards;

pub use code::locate;
pub use edits::Edit;
pub use expectations::{Entrants, Expect};
pub use library::{decode, is_top_level_key, top_level_keys};
pub use node::{Item, Node};
pub use overrides::{Override, OverrideValue};
pub use path::{KeyPath, quote, spell};
pub use readings::{Reading, ReadingName};
pub use rows::shown_rows;
pub use scenario::Scenario;
pub use schema::json_schema;
pub use stack::{Role, StackedLayer};
pub use variant::Variant;
