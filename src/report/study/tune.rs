//! A tuning: the value that meets the target, or why there is none.

use std::path::Path;

use serde_json::{Value, json};

use super::{Findings, NO_FIGURE, knob_axis, metric_axis, notation};
use crate::document::model::Play;
use crate::document::quote;
use crate::program::outline::PlayKind;
use crate::report::chart::{Ink, Lines, Series};
use crate::report::labels::Labels;
use crate::report::numbers::{Figure, Notation, count, counted};
use crate::report::run::clause;
use crate::report::text::list;
use crate::study::tune::{Probe, Tuning, Verdict};
use crate::study::{Subject, number_in};

const FORMAT: u32 = 1;

pub fn tune(subject: Subject, tuning: &Tuning) -> Findings {
    let Tuning { path, metric, tried, offered, .. } = tuning;
    let trials = counted(subject.scenario.trials, "trial");
    let scope = format!(
        "{} of {} tried, with up to {trials} each",
        count(tried.len() as u64),
        counted(*offered as u64, "value")
    );
    let mut findings = Findings::of(subject, scope);
    findings.sentences = sentences(subject, tuning);
    if let Some(answer) = answer(tuning).filter(|_| tuning.verdict != Verdict::Undecided) {
        let own = subject
            .variant()
            .value_at(path)
            .map(|node| &node.place)
            .filter(|place| subject.scenario.host().is_file(Path::new(&place.source.name)));
        let or_edit = own.map(|place| format!(", or change the value at {}:{}", place.source.name, place.line()));
        let lead = if tuning.verdict == Verdict::Met { "Paste this" } else { "For the nearer, paste this" };
        let line = format!("{path} = {}", as_toml(&answer.value));
        findings.paste = Some((format!("{lead} into a variant{}:", or_edit.unwrap_or_default()), vec![line]));
    }
    if let Some((counted, played)) = answer(tuning).and_then(|probe| Some((probe.estimate?.trials, probe.trials)))
        && counted < played - played / 50
    {
        let share = Notation::Percent.plain(counted as f64 / played as f64);
        findings.sentences.push(format!("At that value {} is of only the {share} of trials that count.", metric.name));
    }
    findings.notes.push("These figures come from fresh trials, and not from those that the search chose by.".into());

    let (axis, places) =
        knob_axis(path.to_string(), &tried.iter().map(|probe| probe.value.as_str()).collect::<Vec<_>>());
    let points = places.into_iter().zip(tried.iter().map(figure)).collect();
    let series = vec![Series { label: String::new(), ink: Ink::variant(0), points }];
    let lines =
        Lines::new(axis, metric_axis(Labels(subject.scenario), metric), series).dotted().reference(tuning.target);
    let note = "The search, with its 95% interval. The dashed line is the target.";
    findings.charts.push(("tune.png", findings.chart().note(note).plot(lines)));
    findings
}

fn answer(tuning: &Tuning) -> Option<&Probe> {
    tuning.answers.first().filter(|_| tuning.verdict != Verdict::NotFound)
}

fn figure(probe: &Probe) -> Figure {
    probe.estimate.as_ref().map_or(NO_FIGURE, Figure::from)
}

fn sentences(subject: Subject, tuning: &Tuning) -> Vec<String> {
    let Tuning { path, metric, answers, tried, .. } = tuning;
    let (name, notation) = (&metric.name, notation(metric));
    let target = notation.plain(tuning.target);
    let Some(best) = answers.first() else {
        return vec![format!("Not found: no trial met the `when` of {name}, at any value of {path}.")];
    };
    let gives = |probe: &Probe| format!("{} gives {}", probe.value, figure(probe).full(notation));
    let tolerance = notation.margin(best.tolerance);
    let means: Vec<f64> = tried.iter().map(|probe| figure(probe).value).filter(|mean| !mean.is_nan()).collect();
    let is_flat = tried.len() > 1 && {
        let reach = |pick: fn(f64, f64) -> f64, end: fn(Figure) -> f64| tried.iter().map(figure).map(end).reduce(pick);
        reach(f64::max, |figure| figure.low) <= reach(f64::min, |figure| figure.high)
    };
    let mut sentences = match tuning.verdict {
        Verdict::Met => {
            let found = figure(best).full(notation);
            let is_voyage = matches!(subject.document().play, Some(Play::Voyage(_)));
            let kind = if is_voyage { PlayKind::Voyage } else { PlayKind::Battle };
            let aim = clause(Labels(subject.scenario), kind, metric, tuning.target);
            let met =
                format!("Met: with {path} = {}, {aim}, give or take {tolerance}. It measured {found}.", best.value);
            let others = (answers.len() > 1)
                .then(|| format!("It is met elsewhere too: {}.", list(answers[1..].iter().map(gives), 9)));
            [met].into_iter().chain(others).collect()
        }
        Verdict::StepsOver => {
            let neighbours = tried.iter().filter_map(|probe| answers.iter().find(|answer| answer.value == probe.value));
            vec![
                format!("{name} steps over {target}: {path} = {}.", list(neighbours.map(gives), 2)),
                format!("Neither is within {tolerance} of it. Try finer values, or another knob beside this one."),
            ]
        }
        Verdict::NotFound => {
            let [least, most] =
                [f64::min, f64::max].map(|pick| notation.plain(means.iter().copied().fold(f64::NAN, pick)));
            vec![
                format!("Not found: no value of {path} that was tried brings {name} within {tolerance} of {target}."),
                format!("It runs from about {least} to {most}. The nearest: {}.", gives(best)),
            ]
        }
        Verdict::Undecided => vec![
            format!(
                "Undecided: {path} = {}, which may or may not bring {name} within {tolerance} of {target}.",
                gives(best)
            ),
            match best.trials_needed {
                Some(trials) => format!("About {} should decide it: --trials {trials}.", counted(trials, "trial")),
                None => "Try more --trials, or a wider --tolerance.".into(),
            },
        ],
    };
    sentences.extend(is_flat.then(|| format!("{name} shows no clear response to this knob at all.")));
    sentences
}

/// A value as `--set` takes it, with the quotes that a file needs.
pub(super) fn as_toml(value: &str) -> String {
    if value.parse::<toml::Value>().is_ok() { value.to_owned() } else { quote(value) }
}

pub fn tune_json(subject: Subject, tuning: &Tuning) -> String {
    let value = |probe: &Probe| match number_in(&probe.value) {
        Some(number) if number.fract() == 0.0 => json!(number as i64),
        Some(number) => json!(number),
        None => json!(probe.value),
    };
    let played = |probe: &Probe| {
        let Figure { value: mean, low, high } = figure(probe);
        json!({ "value": value(probe), "mean": mean, "ci_low": low, "ci_high": high, "trials": probe.trials })
    };
    let verdict = match tuning.verdict {
        Verdict::Met => "met",
        Verdict::StepsOver => "steps over",
        Verdict::NotFound => "not found",
        Verdict::Undecided => "undecided",
    };
    let report = json!({
        "format": FORMAT,
        "verdict": verdict,
        "value": answer(tuning).map_or(Value::Null, value),
        "path": tuning.path.to_string(),
        "variant": subject.variant().name,
        "metric": tuning.metric.name,
        "target": tuning.target,
        "tolerance": tuning.answers.first().map(|probe| probe.tolerance),
        "seed": subject.scenario.seed,
        "confirmed": tuning.answers.iter().map(played).collect::<Vec<_>>(),
    });
    format!("{report:#}\n")
}
