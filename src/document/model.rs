//! One variant's layers, merged and typed. Scripts are parsed, but the names in them are not yet resolved.

use std::sync::Arc;

use indexmap::IndexMap;

pub use super::phase::Phase;
use crate::fault::Place;
use crate::script::ast::{Block, Duration};

/// The tactic of a side that names none, unless the rules have their own.
pub const DEFAULT_TACTIC: &str = "hold";

/// Entries in the order first defined, lowest layer first.
pub type Named<T> = IndexMap<String, T, foldhash::fast::RandomState>;

/// A piece of script and where it was written. A TOML number or boolean is a script of that one literal.
#[derive(Debug, Clone)]
pub struct Code<T = Block> {
    pub tree: Arc<T>,
    /// The script as the parser saw it, with TOML's quotes and escapes undone.
    pub text: Arc<str>,
    /// The whole TOML value.
    pub place: Place,
}

/// A name and where it was written.
#[derive(Debug, Clone)]
pub struct Name {
    pub text: String,
    pub place: Place,
}

#[derive(Debug, Clone, Default)]
pub struct Document {
    pub title: Option<String>,
    /// `None` in a rule set.
    pub play: Option<Play>,
    pub posts: Named<Place>,
    pub skills: Named<Place>,
    pub damage_types: Named<Place>,
    /// Groups of names that scripts may use as values: `choices.pace = ["careful", "rushed"]`.
    pub choices: Named<Named<Place>>,
    pub params: Named<Value>,
    pub vars: Named<Value>,
    pub unit_fields: Named<Field>,
    pub part_fields: Named<Field>,
    /// Ships, then creatures; they share a namespace. `extends` and `defaults` are already applied.
    pub stat_blocks: Named<StatBlock>,
    /// Rules, tables and checks share a namespace.
    pub routines: Named<Routine>,
    pub phases: Named<Phase>,
    /// Events that scripts raise with `emit`.
    pub events: Named<Event>,
    pub slots: Named<u32>,
    pub effects: Named<Effect>,
    /// Battles that scripts call.
    pub battles: Named<Battle>,
    pub metrics: Named<Metric>,
    /// The rules' own tactic for a side that names none.
    pub default_tactic: Option<Name>,
    pub grades: Named<Grade>,
    pub assumptions: Named<Assumption>,
}

#[derive(Debug, Clone)]
pub enum Play {
    Voyage(Box<Voyage>),
    Battle(Box<Battle>),
}

/// A param or a var.
#[derive(Debug, Clone)]
pub struct Value {
    pub code: Code,
    /// Where its key stands, when a variant or an override made it: then some script must read it.
    pub created_late: Option<Place>,
}

/// `morale = 10`, or `morale = { value = 10, min = 0, max = 20 }`.
#[derive(Debug, Clone)]
pub struct Field {
    pub default: Code,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Whether it holds a formula, which is worked out at each use.
    pub each_use: bool,
    /// Whether nothing but the head of a column declares it.
    pub is_only_named: bool,
    pub place: Place,
}

/// One number or name in a stat block.
#[derive(Debug, Clone)]
pub struct Stat {
    pub code: Code,
    /// Where its key stands.
    pub key: Place,
}

#[derive(Debug, Clone)]
pub struct StatBlock {
    pub creature: bool,
    /// The name that scripts and reports know it by, if it is another stat block with the party put aboard.
    pub kind: Option<String>,
    pub about: Option<String>,
    /// Built-in fields (`UNIT_STATS`, and `ABILITIES` from `abilities`) and declared ones.
    pub stats: Named<Stat>,
    pub officers: Named<Officer>,
    pub defences: Defences,
    /// Always holds `hull`. A creature's `ac`, `hp` and `threshold` are its hull's.
    pub components: Named<Part>,
    /// Parts that are not the vessel itself: people, from `aboard`, and a creature's `attacks`.
    pub aboard: Named<Part>,
    pub upgrades: Vec<Name>,
    pub place: Place,
}

/// The stat-block keys that every unit has.
pub const UNIT_STATS: [&str; 5] = ["pace", "crew", "quality", "speed", "price"];
pub const ABILITIES: [&str; 6] = ["str", "dex", "con", "int", "wis", "cha"];
/// The stat-block keys that every part has. `range = "120/480"` gives `range` and `long_range`; `range = 5` gives both 5.
pub const PART_STATS: [&str; 9] =
    ["ac", "hp", "threshold", "to_hit", "range", "long_range", "min_range", "reload", "speed"];

/// `captain = 5`, or `captain = { bonus = 2, vehicles = 5 }`.
#[derive(Debug, Clone)]
pub struct Officer {
    pub bonus: Option<Code>,
    pub skills: Named<Code>,
}

#[derive(Debug, Clone, Default)]
pub struct Defences {
    pub immune: Vec<Defence>,
    pub resistant: Vec<Defence>,
    pub vulnerable: Vec<Defence>,
}

/// `"fire"`, or `"nonmagical slashing"`.
#[derive(Debug, Clone)]
pub struct Defence {
    pub damage_type: String,
    pub nonmagical_only: bool,
}

#[derive(Debug, Clone)]
pub struct Part {
    /// Left out, it is 1.
    pub count: Option<Code>,
    /// Built-in fields (`PART_STATS`, and the yes/no `magical`) and declared ones.
    pub stats: Named<Stat>,
    /// A part with damage is a weapon, and has a type and a range.
    pub damage: Option<Code>,
    pub damage_type: Option<Name>,
    pub defences: Defences,
    pub upgrades: Vec<Name>,
    pub character: Option<Character>,
    pub place: Place,
}

/// One of the party. All of them are parts of one kind, and each has a name of their own.
#[derive(Debug, Clone)]
pub struct Character {
    pub kind: String,
    pub label: String,
}

#[derive(Debug, Clone)]
pub struct Routine {
    pub args: Vec<Arg>,
    pub kind: RoutineKind,
    /// What reports call it as a cause.
    pub label: Option<String>,
    /// Its key, in the highest layer that says anything of it.
    pub place: Place,
    /// Whether only built-in layers speak of it.
    pub built_in: bool,
}

/// `"dc"`, or `"foe: unit"`.
#[derive(Debug, Clone)]
pub struct Arg {
    pub name: Name,
    pub type_name: Option<String>,
}

#[derive(Debug, Clone)]
pub enum RoutineKind {
    Rule(Rule),
    Table(RollTable),
    Check(Box<Check>),
}

#[derive(Debug, Clone)]
pub struct Rule {
    /// The `do` key.
    pub script: Code,
    pub on: Option<Name>,
    /// Among the rules of its phase, if it has one.
    pub order: f64,
    /// An index into the document's phases.
    pub phase: Option<usize>,
    pub when: Option<Code>,
    pub recharge: Option<Code<Duration>>,
    /// Whether reports blame this rule for the harm done while it runs.
    pub cause: bool,
    /// Whether a call of it in a simultaneous phase is put off until the phase ends.
    pub waits: bool,
}

#[derive(Debug, Clone)]
pub struct RollTable {
    pub roll: Code,
    /// Ascending, with no overlap and no gap. A row whose middle a higher layer overrode appears twice.
    pub rows: Vec<Row>,
    pub columns: Option<Columns>,
    /// The names of the values that each row, or each cell, lists.
    pub gives: Vec<Name>,
}

#[derive(Debug, Clone)]
pub struct Columns {
    /// What picks the column.
    pub across: Code,
    /// The lowest and the highest number of each, as for a row.
    pub ranges: Vec<(i64, i64)>,
}

#[derive(Debug, Clone)]
pub struct Row {
    /// The key as written, which names the row's event. Both pieces of a split row share it.
    pub key: String,
    /// `i64::MIN` for `1-`.
    pub low: i64,
    /// `i64::MAX` for `20+`.
    pub high: i64,
    pub name: Option<String>,
    pub script: Option<Code>,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub dc: Code,
    /// Never empty.
    pub rolls: Vec<Code>,
    pub total_success: Option<Code>,
    pub success: Option<Code>,
    pub failure: Option<Code>,
    pub total_failure: Option<Code>,
}

/// `[events.crew_died] it = { count = 0, type = "'fire'" }`: the payload's fields and their defaults.
#[derive(Debug, Clone)]
pub struct Event {
    pub it: Named<Code>,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Effect {
    /// In gold pieces. An effect with a price is an upgrade.
    pub price: Option<f64>,
    /// One of `slots`.
    pub slot: Option<Name>,
    /// What bears it: left out, a unit; else `"part"` (any), `"weapon"` (any), or a component's name.
    pub fits: Option<Name>,
    /// Scripts by event, with where each event's key stands.
    pub on: Named<(Code, Place)>,
    /// What reports call it as a cause.
    pub label: Option<String>,
    pub built_in: bool,
}

#[derive(Debug, Clone)]
pub struct Voyage {
    /// The ship's name in `stat_blocks`.
    pub ship: Name,
    /// That stat block, over `defaults.voyager` and with `voyage.upgrades` added.
    pub stat_block: StatBlock,
    /// How many of each other ship sail with it. No count is 0.
    pub convoy: Named<u32>,
    pub miles: f64,
    pub max_days: u32,
}

#[derive(Debug, Clone)]
pub struct Battle {
    /// Rolled at the start.
    pub distance: Option<Code>,
    /// Feet between neighbours on one side. Left out, it is 0.
    pub spacing: Option<Code>,
    /// The heading that the wind blows towards, in degrees. Left out, it is random.
    pub wind: Option<Code>,
    pub max_rounds: u32,
    /// At least two.
    pub sides: Named<Side>,
    pub place: Place,
}

impl Battle {
    /// In feet, if it gives no `distance`.
    pub const USUAL_DISTANCE: f64 = 100.0;
}

impl Side {
    pub fn tactic_name(&self) -> &str {
        self.tactic.as_ref().map_or(DEFAULT_TACTIC, |name| &name.text)
    }
}

#[derive(Debug, Clone)]
pub struct Side {
    /// How many of each stat block. A count may be dice.
    pub units: Named<Stat>,
    /// A rule's name. Left out, it is `hold`.
    pub tactic: Option<Name>,
    /// Whether the voyaging ship fights on this side.
    pub voyager: bool,
    /// Whether the party is aboard its first ship, in a battle scenario.
    pub has_party: bool,
    /// Unit fields, set on each of the side's units as it joins: `target = "sails"`, `quality = 2`, `heading = 90`.
    pub stats: Named<Stat>,
    /// Fitted to each of the side's `units`.
    pub upgrades: Vec<Name>,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Metric {
    pub value: Code,
    pub when: Option<Code>,
    /// What an amount counts, for axes: "gp", "days".
    pub unit: Option<String>,
    /// Whether a homebrewer's ship would want more of it, if the metric says so with `better = "more"` or `"less"`.
    pub more_is_better: Option<bool>,
    pub place: Place,
}

/// A scale of words for a result.
#[derive(Debug, Clone)]
pub struct Grade {
    /// The start of the sentence that the word ends.
    pub says: String,
    /// The first with any threshold reached gives the word.
    pub bands: Vec<Band>,
    pub otherwise: String,
}

#[derive(Debug, Clone)]
pub struct Band {
    pub word: String,
    pub thresholds: Vec<Threshold>,
}

#[derive(Debug, Clone)]
pub struct Threshold {
    pub metric: Name,
    /// The metric's own `about`.
    pub about: Option<String>,
    /// The least mean that reaches it.
    pub least: f64,
}

/// A choice made where a rule text is silent, unclear or wrong.
#[derive(Debug, Clone)]
pub struct Assumption {
    pub reason: String,
    /// The dotted paths that embody it, such as `params.forage_dc` or `tables.creature`. Each exists when the
    /// assumption is declared. With none, it holds for every run under its rule set.
    pub paths: Vec<String>,
    /// Whether findings must lead with it, as for a rule set that has no hazards at all.
    pub caveat: bool,
    pub place: Place,
}

impl Metric {
    pub fn plain(value: Code) -> Self {
        Self { place: value.place.clone(), value, when: None, unit: None, more_is_better: None }
    }
}

impl Assumption {
    /// Whether a dotted path is one of its own, lies inside one, or holds one.
    pub fn covers(&self, path: &str) -> bool {
        self.paths.iter().any(|own| meet(own, path))
    }

    /// Whether it holds for a run that touches these paths.
    pub fn bears_on(&self, touched: &[String]) -> bool {
        self.paths.is_empty() || touched.iter().any(|path| self.covers(path))
    }
}

fn meet(a: &str, b: &str) -> bool {
    let (outer, inner) = if a.len() < b.len() { (a, b) } else { (b, a) };
    inner.as_bytes().get(outer.len()).is_none_or(|&next| next == b'.') && inner.starts_with(outer)
}

#[cfg(test)]
mod tests {
    use super::meet;

    #[test]
    fn paths_meet_at_whole_keys_only() {
        assert!(meet("ships.galley", "ships.galley.components.ram") && meet("tables.storm.rows.1", "tables.storm"));
        assert!(meet("params.dc", "params.dc") && !meet("params.dc", "params.dc_bonus"));
    }
}
