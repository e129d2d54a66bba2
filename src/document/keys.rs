//! Every key of the file format.

use super::limits;
use super::shape::Naming::{Label, Row, Word};
use super::shape::Shape::{
    Added, Amount, Declared, Layer, Layers, List, Map, Number, OneOf, Present, Script, Stat, Text, Truth, Value,
};
use super::shape::{Bounds, Key, Record, Shape};

/// The version of the format that this program reads.
pub const FORMAT: u64 = 1;

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

const fn record(noun: &'static str, groups: &'static [&'static [Key]]) -> Record {
    Record { noun, groups, others: None, short: None }
}

const ANY: Shape = Stat(Bounds::ANY);
const SIZE: Shape = Stat(Bounds::NOT_NEGATIVE);
const COUNT: Shape = Stat(Bounds::whole(0, limits::COUNT));
const STEPS: Shape = Number(Bounds::whole(1, limits::STEPS));
const WORDS: Shape = Map(Word, &Present);

const ABOUT: Key = key("about", Text, "One line that says what this is.");
const VARIANT_LABEL: Key = key("label", Text, "What reports call it, such as \"with a double hull\".");
const CAUSE_LABEL: Key = key("label", Text, "What reports call it as a cause of harm, such as \"hunger\".");
const REPLACE: Key = key("replace", Truth, "Discard what lower layers said of this.");
const UPGRADES: Key = key("upgrades", Map(Label, &Present), "The effects fitted to it.");

pub const FILE: Shape = Shape::Record(&record("file", &[STACKING, RUNNING, ASKING, CONTENT]));
pub const VARIANT: Shape = Shape::Record(&record("variant", &[&[VARIANT_LABEL], STACKING, CONTENT]));

const STACKING: &[Key] = &[
    key("title", Text, "The question that the scenario asks."),
    ABOUT,
    key("ruleset", Layers, "The rules to play by: a built-in name, a path ending in .toml, or a list."),
    key("extends", Layers, "The files that lie under this one: a built-in name, a path ending in .toml, or a list."),
    key("own", List(&Text), "Paths, such as \"params.luck\", whose entries here are apart from the built-in ones."),
    key("built_in", List(&Text), "Paths, such as \"params.luck\", whose entries here change the built-in ones."),
];

/// Inherited, but the same for all variants.
#[rustfmt::skip]
pub const RUNNING: &[Key] = &[
    key("trials", Number(Bounds::whole(1, limits::TRIALS)), "How many times each variant is played. 100,000 if left out."),
    key("seed", Number(Bounds::whole(0, u64::MAX)), "The same seed gives the same results. 1 if left out."),
    key("answer", Text, "The metric that answers the title, which findings lead with."),
    key("tolerances", Map(Label, &Amount), "How far each metric may drift from a saved baseline."),
    key("matchup", Shape::Record(&MATCHUP), "Who meets whom in `evenkeel matchup`."),
];

/// Never inherited.
pub const ASKING: &[Key] = &[
    key("format", Number(Bounds::whole(1, FORMAT)), "The version of the file format."),
    key("variants", Map(Label, &VARIANT), "The versions of the rules to compare, each a layer over the scenario."),
    key("baseline", Text, "The variant that the others are compared with. The first if left out."),
    key("expect", List(&Shape::Record(&EXPECT)), "Bounds that `evenkeel check` holds the results to."),
    key("internal", Truth, "Whether its params only steer the model, so that `evenkeel list` folds them away."),
    key("files", Map(Label, &VARIANT), "Files carried inside this one, by the path that `extends` gives."),
];

/// What a variant's document is made of.
pub const CONTENT: &[Key] = &[
    key("voyage", Shape::Record(&VOYAGE), "The voyage to sail."),
    key("battle", BATTLE, "The battle to fight."),
    key("params", Map(Word, &NAMED_VALUE), "The knobs: a number, true or false, or a script run at each use."),
    key("vars", Map(Word, &NAMED_VALUE), "The state of one trial, with its starting value."),
    key("metrics", Map(Label, &Shape::Record(&METRIC)), "Figures read when a trial ends."),
    key("labels", Map(Label, &Text), "What reports call each outcome, or any other metric."),
    key("grades", Map(Label, &Shape::Record(&GRADE)), "Scales of words for a result, by thresholds on its metrics."),
    key("ships", Map(Label, &SHIP), "Stat blocks of ships."),
    key("creatures", Map(Label, &CREATURE), "Stat blocks of creatures."),
    key("party", Map(Label, &CHARACTER), "The party's characters, by name."),
    key("roles", Map(Label, &ROLE), "The figures that a character starts from, by role."),
    key("defaults", Shape::Record(&DEFAULTS), "Partial stat blocks that lie under the others."),
    key("rules", Map(Word, &Shape::Record(&RULE)), "Scripts that run on an event or when called."),
    key("tables", Map(Word, &Shape::Record(&TABLE)), "Roll tables."),
    key("checks", Map(Word, &Shape::Record(&CHECK)), "Group checks."),
    key("phases", Map(Word, &Shape::Record(&PHASE)), "Named places in the order of an event's rules."),
    key("effects", Map(Label, &Shape::Record(&EFFECT)), "Upgrades, conditions and countdowns."),
    key("slots", Map(Label, &Number(Bounds::whole(0, limits::COUNT))), "How many upgrades of each kind fit."),
    key("events", Map(Word, &Shape::Record(&EVENT)), "Events that scripts raise."),
    key("battles", Map(Label, &BATTLE), "Battles that scripts call."),
    key("fields", Shape::Record(&FIELDS), "More keys for stat blocks, which scripts read and write."),
    key("posts", WORDS, "The posts that officers may hold."),
    key("skills", WORDS, "The skills that officers may have."),
    key("damage_types", WORDS, "The types of damage."),
    key("choices", Map(Word, &WORDS), "Groups of names that scripts may use as values."),
    key("decisions", Map(Word, &Shape::Record(&DECISION)), "What the players choose, for `evenkeel best-play`."),
    key("assumptions", Map(Label, &Shape::Record(&ASSUMPTION)), "Choices made where a rule text is silent or unclear."),
];

#[rustfmt::skip]
const EXPECT: Record = record("expectation", &[&[
    key("metric", Text, "The metric to bound."),
    key("below", Amount, "The most that it may be."),
    key("above", Amount, "The least that it may be."),
    key("between", List(&Amount), "The least and the most that it may be."),
    key("variant", Text, "The variant to hold to the bound. Each, if left out."),
    key("vs", Text, "Bound the difference from this variant."),
    ABOUT,
]]);

#[rustfmt::skip]
const MATCHUP: Record = record("matchup", &[&[
    key("entrants", List(&Text), "The ships or creatures that meet."),
    key("tactics", List(&Text), "The tactics that meet."),
]]);

#[rustfmt::skip]
const VOYAGE: Record = record("voyage", &[&[
    key("ship", Text, "The ship that sails."),
    key("miles", Number(Bounds::NOT_NEGATIVE), "How far it has to go."),
    key("convoy", Map(Label, &Number(Bounds::whole(0, limits::CONVOY))), "How many of each other ship sail with it."),
    key("max_days", STEPS, "The day on which it times out. 365 if left out."),
    key("decides", List(&Text), "The decisions that best play may change. All, if left out."),
    key("goal", Script, "What best play makes as large as it can. `arrived` if left out."),
    UPGRADES,
]]);

#[rustfmt::skip]
const BATTLE: Shape = Shape::Record(&record("battle", &[&[
    key("distance", SIZE, "Feet between the sides at the start. 100 if left out."),
    key("spacing", SIZE, "Feet between neighbours on one side. 0 if left out."),
    key("wind", ANY, "The heading that the wind blows towards, in degrees. Random if left out."),
    key("max_rounds", STEPS, "The round after which it is a draw. 100 if left out."),
    key("sides", Map(Word, &SIDE), "Two or more sides."),
    ABOUT,
    REPLACE,
]]));

#[rustfmt::skip]
pub const SIDE: Shape = Shape::Record(&Record { others: Some(&Declared), ..record("side", &[UNIT_NUMBERS, &[
    key("units", Map(Label, &COUNT), "How many of each ship or creature."),
    key("tactic", Text, "The rule that each unit follows on its turn. \"hold\" if left out."),
    key("decides", Added(&List(&Text)), "The decisions that best play may change. All, if left out."),
    key("goal", Added(&Script), "What best play makes as large as it can, in place of the usual score."),
    key("label", Added(&Text), "What reports call it, such as \"the navy\"."),
    key("voyager", Truth, "Whether the voyaging ship fights on this side."),
    key("party", Added(&Truth), "Whether the party is aboard this side's first ship."),
    key("x", ANY, "Where each unit starts, in feet."),
    key("y", ANY, "Where each unit starts, in feet."),
    key("heading", ANY, "The way that each unit starts facing, in degrees."),
    UPGRADES,
    REPLACE,
]]) });

#[rustfmt::skip]
const NAMED_VALUE: Shape = Shape::Record(&Record { short: Some("value"), ..record("value", &[&[
    key("value", Value, "A number, true or false, or a script."),
    key("internal", Truth, "Whether it only steers the model, so that `evenkeel list` folds it away."),
    ABOUT,
]]) });

#[rustfmt::skip]
const METRIC: Record = Record { short: Some("value"), ..record("metric", &[&[
    key("value", Script, "What to measure."),
    key("when", Script, "Count only the trials in which this holds."),
    key("label", Text, "What reports call it: \"guards lost\" for an amount, or \"the cargo is saved\" for a rate."),
    key("unit", Text, "What it counts, such as \"gp\"."),
    key("better", OneOf(&["more", "less"]), "Which way is good."),
    ABOUT,
]]) };

#[rustfmt::skip]
const GRADE: Record = record("grade", &[&[
    key("says", Text, "The start of the sentence that the word ends, such as \"The fight is\"."),
    key("bands", Map(Label, &Map(Label, &Amount)), "Each word, worst first, with the least mean of any metric that earns it."),
    key("otherwise", Text, "The word for a result that reaches no band."),
    ABOUT,
    REPLACE,
]]);

const UNIT_NUMBERS: &[Key] = &[
    key("pace", SIZE, "Miles a day."),
    key("crew", SIZE, "How many crew are aboard."),
    key("quality", ANY, "The crew's quality, from -10 to 10."),
    key("speed", SIZE, "Feet a round."),
    key("price", SIZE, "In gold pieces."),
];

const DEFENCES: &[Key] = &[
    key("immune", List(&Text), "Damage types that do no harm, such as \"poison\" or \"nonmagical slashing\"."),
    key("resistant", List(&Text), "Damage types that do half damage."),
    key("vulnerable", List(&Text), "Damage types that do double damage."),
];

/// A part's, which a creature may give for its hull.
pub const TOUGHNESS: &[Key] = &[
    key("ac", ANY, "Armour class."),
    key("hp", SIZE, "Hit points."),
    key("threshold", SIZE, "The least damage that does any harm. 0 if left out."),
];

const UNIT: &[Key] = &[
    key("abilities", Shape::Record(&ABILITIES), "Ability scores. Each is 10 if left out."),
    key("officers", Map(Word, &OFFICER), "The bonus of whoever holds each post."),
    key("components", Map(Word, &PART), "The parts of the vessel. One is the hull."),
    key("aboard", Map(Word, &PART), "Parts that are not the vessel itself, such as people."),
    UPGRADES,
    REPLACE,
];

const INHERITING: &[Key] = &[key("extends", Text, "The ship or creature that this one starts from."), ABOUT];
const ATTACKS: &[Key] = &[key("attacks", Map(Word, &PART), "Its attacks, which need no `ac` or `hp`.")];

const fn stat_block(noun: &'static str, groups: &'static [&'static [Key]]) -> Record {
    Record { others: Some(&Declared), ..record(noun, groups) }
}

pub const SHIP: Shape = Shape::Record(&stat_block("ship", &[INHERITING, UNIT_NUMBERS, UNIT, DEFENCES]));
pub const CREATURE: Shape =
    Shape::Record(&stat_block("creature", &[INHERITING, UNIT_NUMBERS, UNIT, DEFENCES, TOUGHNESS, ATTACKS]));
const ANY_SHIP: Shape = Shape::Record(&stat_block("ship default", &[UNIT_NUMBERS, UNIT, DEFENCES]));
const ANY_CREATURE: Shape =
    Shape::Record(&stat_block("creature default", &[UNIT_NUMBERS, UNIT, DEFENCES, TOUGHNESS, ATTACKS]));

#[rustfmt::skip]
const DEFAULTS: Record = record("defaults table", &[&[
    key("ship", ANY_SHIP, "Lies under every ship."),
    key("creature", ANY_CREATURE, "Lies under every creature."),
    key("voyager", ANY_SHIP, "Lies under the voyaging ship, and over the other defaults."),
    key("party", Shape::Record(&PARTY_DEFAULTS), "How the party is put aboard."),
]]);

#[rustfmt::skip]
const PARTY_DEFAULTS: Record = record("party default", &[&[
    key("ship", Shape::Record(&stat_block("party's ship", &[])), "Unit fields of the ship that carries the party."),
    key("characters", Map(Label, &CHARACTER), "The party, where none is listed."),
    key("if_set", Map(Word, &ROLE), "By param: the figures that replace every role's if a user's file sets it."),
]]);

#[rustfmt::skip]
const ABILITIES: Record = record("set of abilities", &[&[
    key("str", SIZE, "Strength."),
    key("dex", SIZE, "Dexterity."),
    key("con", SIZE, "Constitution."),
    key("int", SIZE, "Intelligence."),
    key("wis", SIZE, "Wisdom."),
    key("cha", SIZE, "Charisma."),
]]);

const OFFICER: Shape = Shape::Record(&Record {
    noun: "officer",
    groups: &[&[key("bonus", ANY, "Added to checks for which the officer has no skill.")]],
    others: Some(&ANY),
    short: Some("bonus"),
});

pub const PART: Shape = Shape::Record(&stat_block("part", &[TOUGHNESS, DEFENCES, PART_KEYS]));
const ROLE: Shape = Shape::Record(&stat_block("role", &[&[ABOUT], TOUGHNESS, DEFENCES, PART_KEYS]));
pub const CHARACTER: Shape =
    Shape::Record(&stat_block("character", &[ROLE_AND_LEVEL, &[ABOUT], TOUGHNESS, DEFENCES, PART_KEYS]));

const ROLE_AND_LEVEL: &[Key] = &[
    key("role", Text, "The role whose figures it starts from, such as \"fighter\"."),
    key("level", Stat(Bounds::whole(1, limits::LEVEL)), "Its level. `party_level` if left out."),
];

const PART_KEYS: &[Key] = &[
    key("count", COUNT, "How many separate parts this is. 1 if left out."),
    key("speed", SIZE, "Feet a round that it gives."),
    key("damage", SIZE, "Its damage, which makes it a weapon."),
    key("type", Text, "The type of its damage."),
    key("to_hit", ANY, "Added to its attack rolls."),
    key("range", SIZE, "In feet: one number, or normal and long as in \"120/480\"."),
    key("long_range", SIZE, "In feet, in place of the second number of `range`."),
    key("min_range", SIZE, "In feet. It cannot fire at anything nearer."),
    key("reload", SIZE, "The turns that it sits out after firing. 0 if left out."),
    key("magical", Value, "Whether its damage is magical."),
    UPGRADES,
    REPLACE,
];

const ROUTINE: &[Key] = &[key("args", List(&Text), "Its arguments, such as \"dc\" or \"foe: unit\"."), ABOUT, REPLACE];

#[rustfmt::skip]
const RULE: Record = record("rule", &[ROUTINE, &[
    key("do", Script, "What it does."),
    key("on", Text, "The event that runs it."),
    key("phase", Text, "The phase that it runs in, which may give it its event too."),
    key("order", Number(Bounds::ANY), "Rules on one event run from the lowest order up. Its phase's, or 0, if left out."),
    key("when", Value, "It is skipped unless this holds."),
    key("recharge", Text, "How long a unit must wait to use it again, such as \"2d6 hours\"."),
    key("cause", Truth, "Whether reports blame it for the harm done while it runs."),
    CAUSE_LABEL,
    key("waits", Truth, "Whether a call of it in a simultaneous phase is put off until the phase ends."),
]]);

#[rustfmt::skip]
const PHASE: Record = record("phase", &[&[
    key("on", Text, "The event that its rules run on. In a battle's round they run for each unit in turn."),
    key("after", Text, "The phase that it follows."),
    key("before", Text, "The phase that it comes before."),
    key("order", Number(Bounds::ANY), "Its place among the event's rules, from the lowest order up. 0 if left out."),
    key("once", Truth, "Whether its rules run once for the whole battle, and not for each unit."),
    key("simultaneous", Truth, "Whether what each unit does to the others waits until all have acted."),
    ABOUT,
    REPLACE,
]]);

#[rustfmt::skip]
const TABLE: Record = record("table", &[ROUTINE, &[
    key("roll", Script, "What to roll, or to look up. Its first argument if left out."),
    key("columns", List(&Script), "The numbers at the head of each column, written as a row's key is."),
    key("across", Script, "What picks the column. Its last argument if left out."),
    key("gives", List(&Text), "The names of the values that each row, or each cell, lists."),
    key("rows", Map(Row, &Shape::Record(&ROW)), "What each number gives, under keys such as 7, 1-9, 76-00, \"20+\", 1- or \"6: Reef\"."),
]]);

#[rustfmt::skip]
const ROW: Record = Record { short: Some("do"), ..record("row", &[&[
    key("name", Text, "What reports call it."),
    key("do", Script, "A number, or a script in which `rolled` is the number rolled."),
    REPLACE,
]]) };

#[rustfmt::skip]
const CHECK: Record = record("check", &[ROUTINE, &[
    key("dc", Script, "What each roll must reach."),
    key("rolls", List(&Script), "The rolls of the group."),
    key("total_success", Script, "Runs if all pass. If it is left out, `success` runs."),
    key("success", Script, "Runs if at least half pass."),
    key("failure", Script, "Runs if fewer than half pass."),
    key("total_failure", Script, "Runs if none pass. If it is left out, `failure` runs."),
    CAUSE_LABEL,
]]);

#[rustfmt::skip]
const EFFECT: Record = record("effect", &[&[
    key("on", Map(Word, &Script), "What it does on each event of its bearer."),
    key("price", Number(Bounds::NOT_NEGATIVE), "In gold pieces. An effect with a price is an upgrade."),
    key("slot", Text, "The slot that it fills."),
    key("fits", Text, "What bears it: \"part\", \"weapon\" or a component's name. A unit, if left out."),
    CAUSE_LABEL,
    ABOUT,
    REPLACE,
]]);

#[rustfmt::skip]
const EVENT: Record = record("event", &[&[
    key("it", Map(Word, &Value), "The fields of its payload, with their defaults."),
    ABOUT,
]]);

#[rustfmt::skip]
const FIELDS: Record = record("fields table", &[&[
    key("unit", Map(Word, &FIELD), "Fields of ships and creatures."),
    key("part", Map(Word, &FIELD), "Fields of their parts."),
]]);

#[rustfmt::skip]
const FIELD: Shape = Shape::Record(&Record { short: Some("value"), ..record("field", &[&[
    key("value", Value, "Its value where a stat block leaves it out."),
    key("each_use", Truth, "Whether its dice are rolled at each use, and not once when the unit is made."),
    key("min", Number(Bounds::ANY), "The least that it can be."),
    key("max", Number(Bounds::ANY), "The most that it can be."),
    ABOUT,
]]) });

#[rustfmt::skip]
const ASSUMPTION: Record = record("assumption", &[&[
    key("reason", Text, "What was chosen and why, in one line."),
    key("paths", List(&Text), "The dotted paths that embody it. With none, it bears on every run."),
    key("caveat", Truth, "Whether findings must lead with it."),
    key("readings", Map(Label, &Layer), "The other ways that a fair game master might rule, for `evenkeel audit`."),
    key("only_reading", Text, "Why it has no other reading."),
]]);

/// What a `Shape::Layer` holds.
pub const READING: Shape = Shape::Record(&record("reading", &[&[ABOUT], CONTENT]));

#[rustfmt::skip]
const DECISION: Record = record("decision", &[&[
    key("options", List(&Value), "The values that the tactic, the unit field or the param of this name may be given."),
    key("words", Map(Label, &Text), "By option, what a side that takes it does, such as \"shoots at the sails\"."),
    key("default", Text, "The tactic of a side that names none."),
    ABOUT,
    REPLACE,
]]);
