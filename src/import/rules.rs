//! The rules that an import is fitted to. The result must load under any rule set, so it brings in the part of `core`
//! that it uses, and declares any other field or skill itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, OnceLock};

use crate::document::model::{Document, Field};
use crate::document::{Scenario, built_in, quote};

/// Whose ships lend their crews when the user names no rule set.
fn usual_rule_set() -> &'static str {
    static NAME: LazyLock<Option<String>> = LazyLock::new(|| built_in::setting("import/defaults.toml", "ruleset"));
    NAME.as_deref().expect("the defaults are built in")
}

/// A topic of `core`. Each holds those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    #[default]
    Basics,
    Crew,
    Creatures,
    Traits,
    Encounters,
}

impl Topic {
    const ALL: [Self; 5] = [Self::Basics, Self::Crew, Self::Creatures, Self::Traits, Self::Encounters];

    pub fn name(self) -> &'static str {
        ["core", "core/crew", "core/creature-tactics", "core/creature-traits", "core/encounters"][self as usize]
    }

    pub fn document(self) -> &'static Document {
        static LOADED: [OnceLock<Document>; 5] = [const { OnceLock::new() }; 5];
        LOADED[self as usize].get_or_init(|| load(self.name()))
    }

    /// The smallest that `has` something.
    fn with(has: impl Fn(&Document) -> bool) -> Option<Self> {
        has(shared()).then(|| Self::ALL.into_iter().find(|topic| has(topic.document())))?
    }
}

/// All of `core` that an import may bring in.
pub fn shared() -> &'static Document {
    Topic::Encounters.document()
}

fn load(name: &str) -> Document {
    Scenario::rules_from_text(&format!("ruleset = {}", quote(name))).expect("built-in rules load")
}

/// The built-in rule sets that are `wanted`, each loaded when first reached.
fn rule_sets(wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &'static Document> {
    static LOADED: LazyLock<Vec<(String, OnceLock<Document>)>> =
        LazyLock::new(|| built_in::rule_sets().into_iter().map(|name| (name, OnceLock::new())).collect());
    LOADED.iter().filter(move |(name, _)| wanted(name)).map(|(name, document)| document.get_or_init(|| load(name)))
}

/// What the top of the file must say for an entry to load.
#[derive(Default)]
pub struct Needs {
    pub topic: Topic,
    /// Other topics of `core`, all of which `Topic::Encounters` holds.
    side_topics: BTreeSet<String>,
    /// Each one's table and key, and its value in TOML.
    declarations: BTreeMap<(&'static str, String), String>,
}

impl Needs {
    pub fn bring(&mut self, topic: Topic) {
        self.topic = self.topic.max(topic);
    }

    pub fn declare(&mut self, table: &'static str, key: &str, value: &str) {
        self.declarations.insert((table, key.into()), value.into());
    }

    pub fn add(&mut self, other: Self) {
        self.side_topics.extend(other.side_topics);
        self.bring(other.topic);
        self.declarations.extend(other.declarations);
    }

    pub fn toml(&self) -> String {
        let sides = self.side_topics.iter().map(String::as_str).filter(|_| self.topic != Topic::Encounters);
        let own = Some(self.topic.name()).filter(|_| self.topic != Topic::Basics);
        let mut toml = match &own.into_iter().chain(sides).map(quote).collect::<Vec<_>>()[..] {
            [] => String::new(),
            [only] => format!("extends = {only}\n"),
            several => format!("extends = [{}]\n", several.join(", ")),
        };
        let all: Vec<_> = self.declarations.iter().collect();
        for alike in all.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            let ((table, _), _) = alike[0];
            let keys = alike.iter().map(|((_, key), value)| format!("{key} = {value}"));
            toml += &match *table {
                "damage_types" | "vars" => keys.map(|key| format!("{table}.{key}\n")).collect(),
                _ => format!("{table} = {{ {} }}\n", keys.collect::<Vec<_>>().join(", ")),
            };
        }
        toml
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Unit,
    Part,
}

impl Owner {
    fn field<'a>(self, document: &'a Document, key: &str) -> Option<&'a Field> {
        if self == Self::Unit { document.unit_fields.get(key) } else { document.part_fields.get(key) }
    }
}

/// A rule set that the user has named.
#[derive(Clone, Copy)]
pub struct RuleSet<'a> {
    /// As a scenario's `ruleset` would spell it.
    pub name: &'a str,
    pub document: &'a Document,
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub named: Option<RuleSet<'a>>,
}

impl<'a> Rules<'a> {
    pub fn name(self) -> &'a str {
        self.named.map_or(usual_rule_set(), |named| named.name)
    }

    pub fn document(self) -> &'a Document {
        match self.named {
            Some(named) => named.document,
            None => rule_sets(|name| name == usual_rule_set()).next().expect("the usual rule set is built in"),
        }
    }

    /// The first answer of this rule set, or else of another built-in one, which may be where the block was exported from.
    fn search<T>(self, ask: impl Fn(&'a Document) -> Option<T>) -> Option<T> {
        let others = rule_sets(|_| self.named.is_none()).map(|document| -> &'a Document { document });
        std::iter::once(self.document()).chain(others).find_map(ask)
    }

    /// Whether the result may use what `has` looks for, which cannot be declared in a line.
    pub fn offers(self, needs: &mut Needs, has: impl Fn(&Document) -> bool) -> bool {
        let topic = Topic::with(&has).inspect(|topic| needs.bring(*topic));
        topic.is_some() || self.named.is_some_and(|named| has(named.document))
    }

    pub fn field(self, owner: Owner, key: &str) -> Option<&'a Field> {
        owner.field(shared(), key).or_else(|| self.search(|document| owner.field(document, key)))
    }

    pub fn need_field(self, needs: &mut Needs, owner: Owner, key: &str, field: &Field) {
        match Topic::with(|document| owner.field(document, key).is_some()) {
            // One field is no reason to bring in the party and every creature.
            Some(Topic::Encounters) if let Some(own) = Self::topic_of(owner, key) => {
                needs.side_topics.insert(own);
                return;
            }
            Some(topic) => return needs.bring(topic),
            None => {}
        }
        let text = &*field.default.text;
        let is_plain = text.parse::<bool>().is_ok() || text.parse::<f64>().is_ok();
        let default = if is_plain { text.to_owned() } else { quote(text) };
        needs.declare(if owner == Owner::Unit { "fields.unit" } else { "fields.part" }, key, &default);
    }

    /// The topic of `core` that declares a field.
    fn topic_of(owner: Owner, key: &str) -> Option<String> {
        let file = &owner.field(shared(), key)?.place.source.name;
        Some(format!("core/{}", file.rsplit_once("core/")?.1.trim_end_matches(".toml")))
    }

    pub fn is_post(self, name: &str) -> bool {
        shared().posts.contains_key(name) || self.document().posts.contains_key(name)
    }
}
