//! What reports call variants, sides and metrics: the file's labels, or else their names as words.

use crate::document::model::Play;
use crate::document::{Node, Scenario};
use crate::program::outline::{Fate, Metric, MetricKind, Role};
use crate::words::english::{is_plural, spaced};

/// A variant's label that starts with one of these can stand in a sentence as it is.
const PREPOSITIONS: [&str; 20] = [
    "with", "under", "when", "if", "without", "in", "as", "on", "at", "by", "after", "before", "from", "against",
    "along", "across", "among", "through", "during", "for",
];
/// Those that a table does better without.
const DROPPED: [&str; 4] = ["with", "under", "when", "if"];

#[derive(Clone, Copy)]
pub struct Labels<'a>(pub &'a Scenario);

impl<'a> Labels<'a> {
    /// `explosive rounds`, for a table or a chart.
    pub fn variant(self, variant: usize) -> String {
        let variant = &self.0.variants[variant];
        let Some(label) = &variant.label else { return spaced(&variant.name) };
        let short = label.split_once(' ').filter(|(first, _)| DROPPED.contains(&first.to_lowercase().as_str()));
        short.map_or(&**label, |(_, rest)| rest).to_owned()
    }

    /// `with explosive rounds`, `under harsh` or `as written`, for a sentence.
    pub fn under(self, variant: usize) -> String {
        let variant = &self.0.variants[variant];
        let words = variant.label.clone().unwrap_or_else(|| spaced(&variant.name));
        match words.split_once(' ') {
            Some((first, rest)) if PREPOSITIONS.contains(&first.to_lowercase().as_str()) => {
                format!("{} {rest}", first.to_lowercase())
            }
            _ if variant.label.is_some() || words != variant.name => format!("with {words}"),
            _ => format!("under {words}"),
        }
    }

    /// The same as a table has it, in quotes if it is several words, to stand as a noun in a sentence.
    pub fn named(self, variant: usize) -> String {
        as_noun(self.variant(variant))
    }

    /// The same for a metric: `sunk`, or `“hands lost”`.
    pub fn named_metric(self, metric: &Metric) -> String {
        as_noun(self.metric(metric))
    }

    /// `the navy`
    pub fn side(self, side: &str) -> String {
        self.first(|variant| variant.side_label(side)).map_or_else(|| spaced(side), String::from)
    }

    /// `the navy wins` or `the raiders win`, given the verb's form for each.
    pub fn side_does(self, side: &str, one: &str, many: &str) -> String {
        let side = self.side(side);
        format!("{side} {}", if is_plural(&side) { many } else { one })
    }

    /// The label that a file gives a metric.
    pub fn given(self, metric: &Metric) -> Option<&'a str> {
        self.first(|variant| variant.metric_label(&metric.name))
    }

    /// `hands lost`, for a table or a chart.
    pub fn metric(self, metric: &Metric) -> String {
        if let Some(label) = self.given(metric) {
            return label.to_owned();
        }
        let what = match (metric.role, metric.side.as_deref()) {
            (Role::Victory, Some(side)) => return self.side_does(side, "wins", "win"),
            (Role::Departures(fate), Some(side)) => {
                let way = spaced(metric.name.strip_prefix(side).unwrap_or(&metric.name));
                return format!(
                    "{} {}",
                    self.side(side),
                    if fate == Fate::Other { &way } else { self.fate(&[side], fate) }
                );
            }
            (Role::Timeout, _) => "out of time".to_owned(),
            (Role::Hull, Some(side)) if self.is_all_creatures(side) => "hit points left".to_owned(),
            (Role::Hull, _) => "hull left".to_owned(),
            (Role::Crew, _) => "hands left".to_owned(),
            (Role::Quality, _) => "crew quality".to_owned(),
            (Role::CrewLost, _) => "hands lost".to_owned(),
            (_, Some(side)) => spaced(metric.name.strip_prefix(side).unwrap_or(&metric.name)),
            (_, None) => spaced(&metric.name),
        };
        let Some(side) = metric.side.as_ref().map(|side| self.side(side)) else { return what };
        format!("{side}{} {what}", if side.ends_with('s') { "'" } else { "'s" })
    }

    /// `hull left (hit points)`, or the label alone if it says as much.
    pub fn with_unit(self, metric: &Metric) -> String {
        let label = self.metric(metric);
        match metric.unit.as_deref().filter(|unit| !label.contains(unit) && metric.kind == MetricKind::Amount) {
            Some(unit) => format!("{label} ({unit})"),
            None => label,
        }
    }

    /// `driven off`
    pub fn fate(self, sides: &[&str], fate: Fate) -> &'static str {
        match fate {
            Fate::Sunk if sides.iter().all(|side| self.is_all_creatures(side)) => "slain",
            Fate::Sunk => "sunk",
            Fate::Crippled => "crippled",
            Fate::Taken => "taken",
            Fate::Other => "otherwise beaten",
            // A side with a goal of its own may have meant to get away.
            Fate::DrivenOff if sides.iter().all(|side| self.has_goal(side)) => "safely away",
            Fate::DrivenOff => "driven off",
        }
    }

    fn has_goal(self, side: &str) -> bool {
        let goal = |merged: &Node| merged.get("battle")?.get("sides")?.get(side)?.get("goal").map(drop);
        self.0.variants.iter().all(|it| goal(&it.merged).is_some() && !it.document.unit_fields.contains_key("goal"))
    }

    pub fn is_all_creatures(self, side: &str) -> bool {
        self.0.variants.iter().map(|variant| &variant.document).all(|document| {
            let Some(Play::Battle(battle)) = &document.play else { return false };
            let mut units = battle.sides.get(side).into_iter().flat_map(|side| side.units.keys());
            units.all(|unit| document.stat_blocks.get(unit).is_some_and(|block| block.creature))
        })
    }

    /// What the baseline says, or else the first variant that says anything.
    fn first(self, said: impl Fn(&'a crate::document::Variant) -> Option<&'a str>) -> Option<&'a str> {
        [&self.0.variants[self.0.baseline]].into_iter().chain(&self.0.variants).find_map(said)
    }
}

fn as_noun(label: String) -> String {
    if label.contains(' ') { format!("“{label}”") } else { label }
}
