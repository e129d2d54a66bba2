//! The combinations of several knobs that meet a target, or the fights that are fair.

use serde_json::json;

use super::tune::as_toml;
use super::{Findings, escape_note, notation};
use crate::document::{Override, quote};
use crate::program::outline::PlayKind;
use crate::report::chart::{Axis, Ink, Intervals, Mark, Row};
use crate::report::english::several;
use crate::report::labels::Labels;
use crate::report::numbers::{Figure, Notation, count, counted};
use crate::report::run::{clause, trial_noun};
use crate::report::table::Table;
use crate::report::text::{capital, list};
use crate::study::Subject;
use crate::study::combinations::{Answer, Combination, Found};
use crate::study::foes::Foes;

const FORMAT: u32 = 1;
/// Rarer endings are not worth a mention.
const COMMON: f64 = 0.02;

/// What a search found, and the side that it tuned if it was for a fair fight.
#[derive(Clone, Copy)]
pub struct Answers<'a> {
    pub subject: Subject<'a>,
    pub found: &'a Found,
    pub foes: Option<&'a Foes<'a>>,
}

impl Answers<'_> {
    pub fn findings(self, is_best_play: bool) -> Findings {
        let Found { metric, answers, tried, offered, trials, .. } = self.found;
        let (noun, labels) = (if self.foes.is_some() { "fight" } else { "combination" }, Labels(self.subject.scenario));
        let scope = format!(
            "{} of {} tried, and the best played again in {}",
            count(tried.len() as u64),
            counted(*offered as u64, noun),
            counted(*trials, trial_noun(self.found.kind))
        );
        let mut findings = Findings::of(self.subject, scope);
        findings.sentences = self.sentences(noun);
        let Some(first) = answers.first() else { return findings };
        let lead = if first.is_met { "To play the first" } else { "To play the nearest" };
        findings.paste = Some((format!("{lead}, paste this at the end of the file:"), self.variant(0, first)));
        findings.tables.push(self.table());
        let driven_off = answers.iter().map(|answer| answer.driven_off).fold(0.0, f64::max);
        findings.notes.extend(escape_note(&metric.name, "up to ", driven_off));
        findings
            .notes
            .push("These figures come from fresh trials, and not from those that the search chose by.".into());

        let stock = "They are for the file's own tactics. For sides that play to win, add --play best.";
        findings.notes.extend((!is_best_play).then(|| stock.into()));

        let row = |answer: &Answer| {
            let figure = Figure::from(&answer.played.estimate);
            let mark = Mark::new(figure, Ink::variant(0), figure.full(notation(metric))).faint(!answer.is_met);
            Row::one(self.in_words(&answer.played.combination), mark)
        };
        let axis = Axis::new(labels.with_unit(metric), notation(metric));
        let bars = Intervals::bars(axis, answers.iter().map(row).collect());
        let note = format!("Whiskers are 95% intervals. The target is {}.", notation(metric).plain(self.found.target));
        findings.charts.push(("tune.png", findings.chart().note(note).plot(bars)));
        findings.solved(is_best_play)
    }

    fn is_met(self) -> bool {
        self.found.answers.first().is_some_and(|first| first.is_met)
    }

    /// Whether some answer may be within the tolerance, for all that these trials can tell.
    fn is_open(self) -> bool {
        let Found { answers, target, tolerance, .. } = self.found;
        let mut figures = answers.iter().map(|answer| Figure::from(&answer.played.estimate));
        figures.any(|figure| !(figure.low > target + tolerance || figure.high < target - tolerance))
    }

    fn sentences(self, noun: &str) -> Vec<String> {
        let Found { metric, kind, target, tolerance, answers, tried, .. } = self.found;
        let (labels, notation) = (Labels(self.subject.scenario), notation(metric));
        let aim = format!("{}, give or take {}", clause(labels, *kind, metric, *target), notation.margin(*tolerance));
        let Some(first) = answers.first() else {
            return vec![format!("Not found: no trial met the `when` of {}.", metric.name)];
        };
        let preposition = if self.foes.is_some() { "against" } else { "with" };
        let best = format!("{preposition} {}", self.in_words(&first.played.combination));
        if self.is_met() {
            let more = match answers.len() - 1 {
                0 => None,
                1 => Some("The table has another that does as well.".to_owned()),
                more => Some(format!("The table has {more} more that do as well.")),
            };

            return [format!("{}, {aim}.", capital(&best))].into_iter().chain(more).collect();
        }
        let nearest = format!("The nearest is {}, {best}.", Figure::from(&first.played.estimate).full(notation));
        if self.is_open() {
            let advice = "Try more --trials, or a wider --tolerance.";
            return vec![
                format!("Undecided: no {noun} is sure to be one in which {aim}."),
                format!("{nearest} {advice}"),
            ];
        }
        let means = || tried.iter().map(|played| played.estimate.mean);
        let advice = match (means().any(|mean| mean < *target) && means().any(|mean| mean > *target), self.foes) {
            (true, _) => "Some lie on each side of the target, so try finer steps, or a wider --tolerance.",
            (false, Some(_)) => "All miss on the same side, so try other --foes, or a wider --count or --hp.",
            (false, None) => "All miss on the same side, so try wider ranges, or another knob.",
        };
        vec![format!("Not found: there is no {noun} among those tried in which {aim}."), format!("{nearest} {advice}")]
    }

    /// `3 × merrow with 54 hit points each`, or `params.dc = 12 and params.damage = 4d10`.
    fn in_words(self, combination: &Combination) -> String {
        let (Some(foes), [kind, count, hit_points]) = (self.foes, &combination.values[..]) else {
            let settings = self.found.knobs.iter().zip(&combination.values);
            return list(settings.map(|(knob, value)| format!("{knob} = {value}")), usize::MAX);
        };
        let tougher = match (hit_points.as_str(), count.as_str()) {
            ("", _) => String::new(),
            (_, "1") => format!(" with {hit_points} hit points"),
            _ => format!(" with {hit_points} hit points each"),
        };
        let kept = foes.kept_beside(kind).into_iter().map(|(kind, count)| several(count, kind));
        list(kept.chain([several(count, kind) + &tougher]), usize::MAX)
    }

    fn table(self) -> Table {
        let Found { knobs, metric, kind, answers, .. } = self.found;
        let labels = Labels(self.subject.scenario);
        let knobs = self.foes.map_or_else(|| knobs.clone(), |foes| vec![labels.side(foes.side)]);
        let length = if *kind == PlayKind::Battle { "rounds" } else { "days" };
        let header = knobs.iter().cloned().chain([labels.with_unit(metric), length.into(), "how else it ends".into()]);
        let mut table = Table::new(header).right([knobs.len(), knobs.len() + 1]);
        for Answer { played, other_endings, length, .. } in answers {
            let values = match self.foes {
                Some(_) => vec![self.in_words(&played.combination)],
                None => played.combination.values.clone(),
            };
            let endings = other_endings.iter().filter(|(_, share)| *share >= COMMON);
            let endings = endings.map(|(ending, share)| format!("{} {:.0}%", labels.metric(ending), share * 100.0));
            table.row(values.into_iter().chain([
                Figure::from(&played.estimate).full(notation(metric)),
                length.map(|length| Notation::Amount.digits(length, 0)).unwrap_or_default(),
                Vec::from_iter(endings).join(", "),
            ]));
        }
        table
    }

    /// The lines of a variant that plays an answer. It repeats what the variant that was studied says.
    fn variant(self, index: usize, answer: &Answer) -> Vec<String> {
        let (combination, studied) = (&answer.played.combination, self.subject.variant());
        let taken = |name: &String| self.subject.scenario.variant_named(name).is_ok();
        let name = (1..).map(|number| format!("tuned_{number}")).filter(|name| !taken(name)).nth(index);
        let mut lines = vec![format!("[variants.{}]", name.expect("some name is free"))];
        lines.extend(
            self.foes.map(|_| format!("label = {}", quote(&format!("against {}", self.in_words(combination))))),
        );
        let own = studied.own_settings();
        let is_set = |path: &[String]| {
            combination
                .overrides
                .iter()
                .any(|set| set.expanded_path().0.starts_with(path) || path.starts_with(&set.expanded_path().0))
        };
        lines.extend(own.iter().filter(|(path, _)| !is_set(&path.0)).map(|(path, value)| format!("{path} = {value}")));
        // What only that variant gave is left out above, so there is nothing to remove.
        let is_needed = |set: &&Override| **set != Override::removal(&set.path) || studied.is_given_beneath(&set.path);
        let line = |set: &Override| format!("{} = {}", set.path, as_toml(&set.value.to_string()));
        lines.extend(combination.overrides.iter().filter(is_needed).map(line));
        lines
    }

    /// Each answer as a variant.
    pub fn toml(self) -> String {
        let variants =
            self.found.answers.iter().enumerate().map(|(index, it)| self.variant(index, it).join("\n") + "\n");
        Vec::from_iter(variants).join("\n")
    }

    pub fn json(self) -> String {
        let Found { knobs, metric, target, tolerance, answers, .. } = self.found;
        let answer = |(index, answer): (usize, &Answer)| {
            let (combination, figure) = (&answer.played.combination, Figure::from(&answer.played.estimate));
            json!({
                "words": self.in_words(combination),
                "values": combination.values,
                "set": Vec::from_iter(combination.overrides.iter().map(Override::to_string)),
                "toml": self.variant(index, answer).join("\n"),
                "met": answer.is_met,
                "mean": figure.value,
                "ci_low": figure.low,
                "ci_high": figure.high,
                "trials": answer.played.estimate.trials,
            })
        };
        let report = json!({
            "format": FORMAT,
            "verdict": if self.is_met() { "met" } else if self.is_open() { "undecided" } else { "not found" },
            "knobs": knobs,
            "variant": self.subject.variant().name,
            "metric": metric.name,
            "target": target,
            "tolerance": tolerance,
            "seed": self.subject.scenario.seed,
            "answers": Vec::from_iter(answers.iter().enumerate().map(answer)),
        });
        format!("{report:#}\n")
    }
}
