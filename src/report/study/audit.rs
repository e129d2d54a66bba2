//! What an audit found: each leading finding's verdict and what gives it, and a tornado of what moves it.

use indexmap::{IndexMap, IndexSet};

use super::{Findings, change_axis, metric_axis, notation};
use crate::audit::{Audit, Condition, Finding, Measured, Of, Under, Verdict};
use crate::document::{Reading, Scenario};
use crate::report::chart::{Ink, Intervals, Mark, Row};
use crate::report::labels::Labels;
use crate::report::table::Table;
use crate::report::view::{Audited, FigureName};
use crate::stats::Confidence;
use crate::words::english::spaced;
use crate::words::numbers::{Figure, Notation, counted};
use crate::words::text::{capital, list};

const MOST_SENTENCES: usize = 5;
const MOST_ROWS: usize = 24;
const MOST_TORNADOES: usize = 4;
const MOST_BARS: usize = 8;
const MOST_NAMED: usize = 3;

/// An audit, with the words for what it names.
struct Worded<'a> {
    audit: &'a Audit,
    labels: Labels<'a>,
    /// The variant that each entry is, unless they are upgrades or pairings.
    variants: Option<Vec<usize>>,
}

impl std::ops::Deref for Worded<'_> {
    type Target = Audit;

    fn deref(&self) -> &Audit {
        self.audit
    }
}

impl Worded<'_> {
    /// `“dragon sails”`
    fn entry(&self, entry: usize) -> String {
        self.variants.as_ref().map_or_else(|| spaced(&self.entries[entry]), |it| self.labels.named(it[entry]))
    }

    /// `with dragon sails`
    fn under(&self, entry: usize) -> String {
        self.variants.as_ref().map_or_else(|| format!("in {}", self.entry(entry)), |it| self.labels.under(it[entry]))
    }
}

pub fn audit(scenario: &Scenario, audit: &Audit) -> Findings {
    let variants = audit.entries.iter().map(|name| scenario.variant_named(name).ok()).collect();
    let audit = &Worded { audit, labels: Labels(scenario), variants };
    let tried = audit.readings.len() - audit.skipped.len();
    let assumptions = IndexSet::<&String>::from_iter(audit.readings.iter().map(|reading| &reading.name.assumption));
    let scope = format!(
        "{} of {}, and best play",
        counted(tried as u64, "other reading"),
        counted(assumptions.len() as u64, "assumption")
    );
    let mut findings = Findings::new(scenario, scope);
    // A scenario with variants asks what they change, and one without asks what happens.
    let mut leaders = Vec::from_iter(audit.leaders().filter(|finding| !is_trivial(finding)));
    let place = |finding: &Finding| audit.leading.iter().position(|name| *name == finding.metric.name);
    leaders.sort_by_key(|finding| {
        (place(finding), finding.is_within_noise(), finding.of == Of::Mean, std::cmp::Reverse(finding.verdict()))
    });
    findings.sentences = leaders.iter().take(MOST_SENTENCES).map(|finding| sentence(audit, finding)).collect();
    if findings.sentences.is_empty() {
        findings.sentences.push("Nothing that was tried changed the leading figures.".into());
    }
    findings.verdicts = audit.leaders().map(|finding| audited(audit, finding)).collect();
    findings.tables.push(verdicts(audit, &leaders));
    findings.tables.push(meanings(audit, &leaders));

    let count = |verdict: Verdict| audit.findings.iter().filter(|finding| finding.verdict() == verdict).count();
    let counts = [Verdict::Holds, Verdict::Depends, Verdict::Vanishes, Verdict::Reverses, Verdict::Undecided];
    let counts = list(counts.map(|verdict| format!("{} {}", verdict.word(), count(verdict))), 5);
    findings.notes.push(
        "A change reverses if something turns its sign, and vanishes if something leaves under a quarter of it. A mean \
         depends on whatever moves it by more than a fifth. Undecided means that luck leaves it open."
            .into(),
    );
    findings.notes.push(format!("Every metric is in audit.csv ({counts}). Choose those that lead with --metric."));
    let skipped = list(audit.skipped.iter().map(ToString::to_string), 5);
    findings
        .notes
        .extend((!skipped.is_empty()).then(|| format!("Not tried, since they do not fit your own rules: {skipped}.")));
    findings.notes.extend(
        (!audit.unread.is_empty()).then(|| format!("Assumptions with no other reading: {}.", list(&audit.unread, 6))),
    );
    if audit.plans.contains(&None) {
        findings.notes.push("Best play was not tried where there are three sides, or a goal for each of two.".into());
    }

    let note = "How far each assumption's other readings, and best play, move the figure from the line, where it is as stated.";
    let drawn = leaders.iter().filter(|finding| !finding.under.is_empty()).take(MOST_TORNADOES);
    let drawn = Vec::from_iter(drawn.map(|finding| (subject(audit, finding), tornado(audit, finding))));
    if !drawn.is_empty() {
        let chart =
            drawn.into_iter().fold(findings.chart().note(note), |chart, (heading, bars)| chart.panel(heading, bars));
        findings.charts.push(("audit.png", chart));
    }
    findings
}

fn audited(audit: &Worded, finding: &Finding) -> Audited {
    let (variant, metric) = (audit.entries[finding.entry].clone(), finding.metric.name.clone());
    let figure = FigureName { variant, metric, is_change: finding.of == Of::Change };
    Audited { figure, verdict: finding.verdict().word(), sentence: sentence(audit, finding) }
}

/// Whether it is 0 whatever was tried.
fn is_trivial(finding: &Finding) -> bool {
    finding.stated.value == 0.0 && finding.under.iter().all(|under| under.figure.value == 0.0)
}

fn notation_of(finding: &Finding) -> Notation {
    if finding.of == Of::Mean { notation(&finding.metric) } else { notation(&finding.metric).difference() }
}

fn figure(measured: Measured) -> Figure {
    Figure::within(measured.value, Some(measured.interval(Confidence::USUAL.z())))
}

fn short(finding: &Finding, measured: Measured) -> String {
    figure(measured).short(notation_of(finding))
}

/// `sunk under sky`, or `what sky does to sunk`.
fn subject(audit: &Worded, finding: &Finding) -> String {
    let (metric, entry) = (audit.labels.named_metric(&finding.metric), audit.entry(finding.entry));
    match finding.of {
        Of::Mean if audit.entries.len() == 1 => metric,
        Of::Mean => format!("{metric} {}", audit.under(finding.entry)),
        Of::Change => audit.changes[finding.entry].1.clone().unwrap_or(format!("what {entry} does to {metric}")),
    }
}

fn condition(audit: &Worded, under: &Under) -> String {
    match &audit.conditions[under.condition] {
        Condition::Readings(names) if names.len() > MOST_NAMED => format!("{} readings together", names.len()),
        condition => condition.to_string(),
    }
}

fn sentence(audit: &Worded, finding: &Finding) -> String {
    let (metric, entry) = (audit.labels.named_metric(&finding.metric), audit.entry(finding.entry));
    let stated = short(finding, finding.stated);
    let start = match finding.of {
        Of::Mean => format!("{} is {stated}", subject(audit, finding)),
        Of::Change if let Some(change) = &audit.changes[finding.entry].1 => format!("{} is {stated}", capital(change)),
        Of::Change => format!("{entry} changes {metric} by {stated}"),
    };
    let [low, high] = finding.ends().map(|end| short(finding, end.map_or(finding.stated, |under| under.figure)));
    let under = |under: &Under| {
        let is_its =
            |reading: &&Reading| audit.conditions[under.condition] == Condition::Readings(vec![reading.name.clone()]);
        match audit.readings.iter().find(is_its).and_then(|reading| reading.about.as_ref()) {
            Some(about) => format!("{} if {about}", short(finding, under.figure)),
            None => format!("{} under {}", short(finding, under.figure), condition(audit, under)),
        }
    };
    match (finding.verdict(), finding.cause(audit)) {
        (Verdict::Depends, Some(cause)) => {
            format!("{start}, but that depends: it is {}, and from {low} to {high} in all.", under(cause))
        }
        (verdict, Some(cause)) => format!("{start}, but that {}: it is {}.", verdict.word(), under(cause)),
        (Verdict::Holds, _) if low == high => format!("{start}, and that holds: nothing that was tried moves it."),
        (Verdict::Holds, _) => format!("{start}, and that holds: it stays from {low} to {high}."),
        _ if finding.is_within_noise() => {
            format!("{start}, which is within noise. Under the rest it is from {low} to {high}.")
        }
        _ => format!("{start}. Under the rest it is from {low} to {high}, and luck leaves open whether it holds."),
    }
}

fn verdicts(audit: &Worded, leaders: &[&Finding]) -> Table {
    let mut table = Table::new(["finding", "stated", "low", "high", "verdict", "under"]).right(1..4);
    for finding in leaders.iter().take(MOST_ROWS) {
        let [low, high] = finding.ends().map(|end| short(finding, end.map_or(finding.stated, |under| under.figure)));
        let cause = finding.cause(audit).map(|cause| condition(audit, cause)).unwrap_or_default();
        table.row([
            subject(audit, finding),
            short(finding, finding.stated),
            low,
            high,
            finding.verdict().word().into(),
            cause,
        ]);
    }
    table
}

/// What the conditions that the report names stand for.
fn meanings(audit: &Worded, leaders: &[&Finding]) -> Table {
    let mut meanings = IndexMap::new();
    for finding in leaders.iter().take(MOST_ROWS) {
        match finding.cause(audit).map(|cause| &audit.conditions[cause.condition]) {
            Some(Condition::Readings(names)) => {
                let readings = audit.readings.iter().filter(|reading| names.contains(&reading.name));
                meanings.extend(
                    readings.map(|reading| (reading.name.to_string(), reading.about.clone().unwrap_or_default())),
                );
            }
            Some(Condition::BestPlay) => {
                let whose =
                    if audit.entries.len() > 1 { format!(" {}", audit.under(finding.entry)) } else { String::new() };
                meanings.extend(audit.plans[finding.entry].clone().map(|plans| (format!("best play{whose}"), plans)));
            }
            None => {}
        }
    }
    let mut table = Table::new(["under", "which means"]);
    meanings
        .into_iter()
        .filter(|(_, meaning)| !meaning.is_empty())
        .for_each(|(name, meaning)| table.row([name, meaning]));
    table
}

fn tornado(audit: &Worded, finding: &Finding) -> Intervals {
    let mut groups = IndexMap::<&str, Vec<&Under>>::new();
    for under in finding.under.iter().filter(|under| under.shift.value != 0.0) {
        let name = match &audit.conditions[under.condition] {
            Condition::Readings(names) if names.len() == 1 => &names[0].assumption,
            Condition::Readings(_) => "several readings together",
            Condition::BestPlay => "best play",
        };
        groups.entry(name).or_default().push(under);
    }
    let reach = |group: &[&Under]| {
        group.iter().map(|under| (under.figure.value - finding.stated.value).abs()).fold(0.0, f64::max)
    };
    groups.sort_by(|_, a, _, b| reach(b).total_cmp(&reach(a)));
    let row = |(name, group): (&str, Vec<&Under>)| {
        let end = |(way, ink): (f64, usize)| {
            let moved = group.iter().filter(|under| way * (under.figure.value - finding.stated.value) > 0.0);
            let under = moved.max_by(|a, b| (way * a.figure.value).total_cmp(&(way * b.figure.value)))?;
            let text = match &audit.conditions[under.condition] {
                Condition::Readings(names) if names.len() == 1 => {
                    format!("{} ({})", short(finding, under.figure), names[0].reading)
                }
                _ => short(finding, under.figure),
            };
            Some(Mark::new(figure(under.figure), Ink::variant(ink), text).faint(!figure(under.shift).is_clear()))
        };
        Row { label: name.into(), marks: [(-1.0, 1), (1.0, 0)].into_iter().filter_map(end).collect() }
    };
    let axis = if finding.of == Of::Mean {
        metric_axis(audit.labels, &finding.metric)
    } else {
        change_axis("change", audit.labels, &finding.metric).including(0.0)
    };
    let rows = groups.into_iter().map(row).filter(|row| !row.marks.is_empty()).take(MOST_BARS);
    Intervals::bars(axis, rows.collect()).reference(finding.stated.value)
}
