//! Whether a finding holds under the other readings of the rules, and under best play.
//!
//! Each reading that bears on the run is played on the same luck as the rules as stated, then best play, then the
//! readings that push a leading finding the same way, all together. docs/audit.md gives the method.

#[cfg(test)]
mod built_in_tests;
mod measure;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use crate::best_play::{self, Case, Conflict, Game, Planner};
use crate::document::{self, Override, Reading, ReadingName};
use crate::fault::{Fault, Result};
use crate::harness::{Progress, Variant, pilot_seed};
use crate::program::outline::{Metric, MetricKind, Role};
use crate::typecheck::check_all;
use crate::words::numbers::count;
pub use verdict::{Finding, Measured, Of, Under, Verdict};

/// The most runs in one audit. A run is one entry under one reading.
const MOST_RUNS: usize = 10_000;
/// About how many trials the first look at the readings plays in all, and the bounds for one run.
const SCREENING: u64 = 640_000;
const SCREENING_EACH: [u64; 2] = [1200, 20_000];
/// The same for the second look, at those that decide a leading finding.
const CONFIRMING: u64 = 700_000;
const MOST_CONFIRMED: usize = 24;
const MOST_COMBINED: usize = 6;
const MOST_COMBINATIONS: usize = 24;
const MOST_LEADING: usize = 3;

/// Something whose figures are audited: a variant, an upgrade or a pairing.
#[derive(Clone)]
pub struct Entry<'s> {
    pub name: String,
    pub case: Case<'s>,
    /// The entry that its changes are from.
    pub baseline: Option<usize>,
    /// What a study calls that change, such as "the lead of galley over warship".
    pub change: Option<String>,
}

/// Another way to play the same scenario.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Condition {
    /// One reading, or several together.
    Readings(Vec<ReadingName>),
    BestPlay,
}

pub struct Auditor<'s> {
    entries: Vec<Entry<'s>>,
    stated: Vec<Variant>,
    /// Each reading that bears on the run, with the entries that it bears on.
    readings: IndexMap<ReadingName, (Reading, BTreeSet<usize>)>,
    /// What makes each entry's players play their best.
    best: Vec<Vec<Override>>,
    audit: Audit,
}

#[derive(Default)]
pub struct Audit {
    pub entries: Vec<String>,
    /// For each entry, its baseline and what a study calls its change from that.
    pub changes: Vec<(Option<usize>, Option<String>)>,
    /// By entry, then by metric, with each mean before its change.
    pub findings: Vec<Finding>,
    /// The metrics that the report leads with, for which combinations were searched.
    pub leading: Vec<String>,
    pub conditions: Vec<Condition>,
    pub readings: Vec<Reading>,
    /// The assumptions that bear on the run and have no other reading.
    pub unread: Vec<String>,
    /// Built-in readings that cannot be laid under the user's files.
    pub skipped: Vec<ReadingName>,
    /// For each entry, best play in words, unless no plans are best for all.
    pub plans: Vec<Option<String>>,
}

impl std::fmt::Display for Condition {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Readings(names) => out.write_str(&Vec::from_iter(names.iter().map(ToString::to_string)).join(" + ")),
            Self::BestPlay => out.write_str("best play"),
        }
    }
}

/// Refuses a reading of the user's that does not load. `variant` is the case as stated.
pub fn check_readings(case: &Case, variant: &document::Variant) -> Result<()> {
    for Reading { name, .. } in variant.readings()?.into_iter().filter(|reading| !reading.place.source.built_in) {
        let read = case.scenario.variant_under(case.variant, std::slice::from_ref(&name), &case.overrides);
        let checked = read.and_then(|read| check_all(&read.document).map(drop));
        checked.map_err(|fault| fault.note(format!("in the reading `{name}`")))?;
    }
    Ok(())
}

impl<'s> Auditor<'s> {
    /// Checks the input. With no `metrics` named, all are audited.
    pub fn new(entries: Vec<Entry<'s>>, metrics: &[String]) -> Result<Self> {
        let variants = entries.iter().map(|entry| entry.case.resolve(&[])).collect::<Result<Vec<_>>>()?;
        let named = entries.iter().zip(&variants).map(|(entry, variant)| (entry.name.as_str(), &variant.document));
        let stated = Variant::compile(&Vec::from_iter(named))?;
        let known = || stated.iter().flat_map(|variant| &variant.program.outline.metrics).map(|metric| &metric.name);
        if let Some(name) = metrics.iter().find(|name| known().all(|other| other != *name)) {
            return Err(Fault::new(format!("there is no metric `{name}`")).suggest(name, known()));
        }

        let mut audit = Audit { entries: entries.iter().map(|entry| entry.name.clone()).collect(), ..Audit::default() };
        audit.leading = metrics.to_vec();
        audit.changes = entries.iter().map(|entry| (entry.baseline, entry.change.clone())).collect();
        let mut readings = IndexMap::<ReadingName, (Reading, BTreeSet<usize>)>::new();
        for (index, variant) in variants.iter().enumerate() {
            Game::new(&entries[index].case)?.checked()?;
            check_readings(&entries[index].case, variant)?;
            let (own, touched) = (variant.readings()?, &stated[index].program.outline.touched);
            let bears = |name: &String| variant.document.assumptions[name].bears_on(touched);
            let is_unread = |name: &&String| bears(name) && own.iter().all(|reading| reading.name.assumption != **name);
            audit.unread.extend(variant.document.assumptions.keys().filter(is_unread).cloned());
            for reading in own {
                if bears(&reading.name.assumption) {
                    readings.entry(reading.name.clone()).or_insert_with(|| (reading, BTreeSet::new())).1.insert(index);
                }
            }
        }
        audit.unread.sort();
        audit.unread.dedup();
        let auditor = Self { best: vec![Vec::new(); entries.len()], entries, stated, readings, audit };
        auditor.refuse_too_many().map(|()| auditor)
    }

    fn runs(&self) -> usize {
        self.readings.values().map(|(_, entries)| entries.len()).sum()
    }

    fn refuse_too_many(&self) -> Result<()> {
        let runs = self.runs() as u64;
        if runs > MOST_RUNS as u64 {
            let message =
                format!("that is {} runs, which would take {} trials", count(runs), count(runs * SCREENING_EACH[0]));
            return Err(Fault::new(message).note(format!("an audit may have at most {} runs", count(MOST_RUNS as u64))));
        }
        best_play::refuse_too_many(self.entries.len())
    }

    pub fn audit(mut self) -> Result<Audit> {
        let scenario = self.entries[0].case.scenario;
        let in_play = self.state()?;
        self.drop_idle(&in_play);
        if self.audit.leading.is_empty() {
            self.audit.leading = self.leading();
        }
        let [fewest, most] = SCREENING_EACH;
        let trials = (SCREENING / self.runs().max(1) as u64).clamp(fewest, most).min(scenario.trials);
        let singles = Vec::from_iter(self.readings.keys().map(|name| Condition::Readings(vec![name.clone()])));
        self.play(&singles, pilot_seed(scenario.seed), trials)?;
        self.solve()?;
        let combined = [vec![Condition::BestPlay], self.combinations()].concat();
        self.play(&combined, pilot_seed(scenario.seed), trials)?;

        // Those that look most extreme were partly lucky, so their figures are taken from other luck.
        let deciding = self.deciding();
        let runs = deciding.iter().map(|condition| self.affected(condition).len() as u64).sum::<u64>();
        self.play(&deciding, scenario.seed, (CONFIRMING / runs.max(1)).max(trials).min(scenario.trials))?;
        self.audit.readings = self.readings.into_values().map(|(reading, _)| reading).collect();
        Ok(self.audit)
    }

    /// Leaves out the assumptions that came into play in no trial. It takes those that did, for each entry.
    fn drop_idle(&mut self, in_play: &[Vec<String>]) {
        self.readings.retain(|name, (_, entries)| {
            entries.retain(|&entry| in_play[entry].contains(&name.assumption));
            !entries.is_empty()
        });
        self.audit.unread.retain(|name| in_play.iter().any(|names| names.contains(name)));
    }

    fn solve(&mut self) -> Result<()> {
        let mut planner = Planner::brief();
        for (entry, overrides) in self.entries.iter().zip(&mut self.best) {
            let has_best = Game::new(&entry.case)?.conflict != Conflict::Separate;
            let solved = has_best.then(|| planner.solve(&entry.case)).transpose()?;
            self.audit.plans.push(solved.as_ref().map(|solved| solved.words.clone()));
            *overrides = solved.map(|solved| solved.overrides).unwrap_or_default();
        }
        Ok(())
    }

    /// The entries that play differently under a condition.
    fn affected(&self, condition: &Condition) -> BTreeSet<usize> {
        match condition {
            Condition::Readings(names) => names.iter().flat_map(|name| &self.readings[name].1).copied().collect(),
            Condition::BestPlay => (0..self.entries.len()).filter(|&entry| !self.best[entry].is_empty()).collect(),
        }
    }

    fn progress(&self, trials: u64) -> Progress {
        Progress::new(self.entries[0].case.scenario.host(), trials)
    }

    /// What the scenario has bounds on; how it ends; and how long it takes.
    fn leading(&self) -> Vec<String> {
        let means = || self.audit.findings.iter().filter(|finding| finding.of == Of::Mean);
        let first = |role: Role| means().map(|finding| &finding.metric).find(|metric| metric.role == role);
        let is_loss = |metric: &Metric| metric.kind == MetricKind::Outcome && metric.more_is_better == Some(false);
        let losses = means().filter(|finding| is_loss(&finding.metric) && finding.stated.value > 0.0);
        let loss = losses.max_by(|a, b| a.stated.value.total_cmp(&b.stated.value)).map(|finding| &finding.metric);
        let ending = first(Role::Victory).or(first(Role::Arrived)).or(loss);
        let own = [
            ending,
            loss.filter(|_| first(Role::Victory).is_none()),
            first(Role::Rounds).or(first(Role::DaysToArrive)),
        ]
        .into_iter()
        .flatten()
        .map(|metric| &metric.name);
        let bounded = self.entries[0].case.scenario.expects.iter().map(|expect| &expect.metric.text);
        let asked = means().map(|each| &each.metric.name).find(|name| self.entries[0].case.scenario.is_answer(name));
        let all = asked.into_iter().chain(own.clone().take(1)).chain(bounded).chain(own);
        let all = all.filter(|name| means().any(|each| each.metric.name == **name));
        IndexSet::<&String>::from_iter(all).into_iter().take(MOST_LEADING).cloned().collect()
    }

    /// For each leading finding, up and down: the readings that clearly push it that way, one of each assumption.
    fn combinations(&self) -> Vec<Condition> {
        let mut combinations = IndexSet::new();
        for (finding, way) in self.audit.leaders().flat_map(|finding| [(finding, -1.0), (finding, 1.0)]) {
            let mut pushes =
                Vec::from_iter(finding.under.iter().filter(|under| way * under.shift.value > 2.0 * under.shift.error));
            pushes.sort_by(|a, b| (way * b.shift.value).total_cmp(&(way * a.shift.value)));
            let mut names: Vec<ReadingName> = Vec::new();
            for under in pushes {
                if let Condition::Readings(own) = &self.audit.conditions[under.condition]
                    && names.iter().all(|name| name.assumption != own[0].assumption)
                    && names.len() < MOST_COMBINED
                {
                    names.push(own[0].clone());
                }
            }
            names.sort_by_key(|name| self.readings.get_index_of(name));
            combinations.extend((names.len() > 1).then_some(Condition::Readings(names)));
        }
        combinations.into_iter().take(MOST_COMBINATIONS).collect()
    }

    /// The conditions that give a leading finding its verdict, and then its ends, and then those that leave it open.
    fn deciding(&self) -> Vec<Condition> {
        let audit = &self.audit;
        let causes = audit.leaders().filter_map(|finding| finding.cause(audit));
        let ends = audit.leaders().flat_map(Finding::ends).flatten();
        let open = audit.leaders().flat_map(Finding::left_open_by);
        let all = IndexSet::<usize>::from_iter(causes.chain(ends).chain(open).map(|under| under.condition));
        all.into_iter().take(MOST_CONFIRMED).map(|index| audit.conditions[index].clone()).collect()
    }
}

impl Audit {
    /// The findings of the leading metrics, those of the first one first.
    pub fn leaders(&self) -> impl Iterator<Item = &Finding> {
        let is_study = self.changes.iter().any(|(_, name)| name.is_some());
        let of = |name| self.findings.iter().filter(move |finding| finding.metric.name == name);
        let all = self.leading.iter().map(String::as_str).flat_map(of);
        all.filter(move |finding| !is_study || finding.of == Of::Change)
    }
}
