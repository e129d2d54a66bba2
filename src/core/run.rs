//! Plays a scenario many times, and reports what each variant changes.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::options::{Play, not_both, parsed};
use super::plans::BestPlans;
use super::{Context, Message, Plans, Status};
use crate::document::Scenario;
use crate::fault::Result;
use crate::frames::by::{BY_FILE, Grouper, by_table};
use crate::frames::{RAW_FILE, RUN_TABLES, raw_csv};
use crate::harness::{Harness, Precision, Progress, Run, TrialBlock, Variant};
use crate::report::run::{BY_CHART, Report};
use crate::shard::{Job, Part, Shard, Task};
use crate::stats::ValueCounter;
use crate::words::commands::Invocation;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub scenario: PathBuf,
    #[serde(flatten)]
    pub play: Play,
    #[serde(default)]
    pub plans: Plans,
    #[serde(default)]
    pub no_charts: bool,
    /// Each is `METRIC=HALF_WIDTH`. They decide the count of trials.
    #[serde(default)]
    pub precision: Vec<String>,
    /// Whether to give a row for each trial too.
    #[serde(default)]
    pub raw: bool,
    /// Metrics to group the trials by, each in turn.
    #[serde(default)]
    pub by: Vec<String>,
    /// Play only this share of the trials, and give a shard.
    pub shard: Option<Part>,
}

impl Request {
    pub(super) fn execute(&self, context: &mut Context) -> Result<Status> {
        not_both([("precision", !self.precision.is_empty()), ("trials", self.play.trials.is_some())])?;
        not_both([("raw", self.raw), ("shard", self.shard.is_some())])?;
        not_both([("by", !self.by.is_empty()), ("shard", self.shard.is_some())])?;
        not_both([("plans", self.plans == Plans::Best), ("shard", self.shard.is_some())])
            .map_err(|fault| fault.help("paste the plans that `evenkeel best-play` finds into the scenario"))?;
        let precisions = self.precision.iter().map(|text| parsed("precision", text));
        let precisions: Vec<Precision> = precisions.collect::<Result<_>>()?;
        let mut scenario = self.play.load(context.host, &self.scenario)?;
        let mut variants = context.compile_and_warn(&scenario)?;
        precisions.iter().try_for_each(|precision| precision.check(&variants))?;
        let mut grouper = Grouper::new(&variants, &self.by)?;
        match self.shard {
            Some(part) => context.accept(&scenario, "run", &[&part.file_name()])?,
            None => accept(context, &scenario, &self.optional_files(), self.no_charts)?,
        }
        let (mut invocation, mut plans) = (self.play.invocation(&self.scenario, &scenario), Vec::new());
        if self.plans == Plans::Best {
            let best = BestPlans::solve(&scenario)?;
            variants = Variant::compile(&best.applied_to(&scenario)?.documents())?;
            grouper = Grouper::new(&variants, &self.by)?;
            invocation = best.noted_in(invocation, &scenario);
            plans = best.0.into_iter().map(|solved| solved.words).collect();
        }
        if !precisions.is_empty() {
            scenario.trials = Precision::trials_for(&precisions, &variants, scenario.seed, context.host)?;
            context.tell(Message::remark(format!("That precision takes --trials {}.", scenario.trials)));
        }
        match self.shard {
            Some(part) => context.add_file(&part.file_name(), self.play_part(part, &scenario, &variants)?.text()),
            None => {
                let run = self.play_whole(context, &scenario, &variants, &grouper)?;
                let breakdowns = grouper.finish();
                if !breakdowns.is_empty() {
                    context.add_file(BY_FILE, by_table(&variants, &breakdowns).csv());
                }
                let report = Report::new(&scenario, &run).grouped(&breakdowns).under_best_play(&plans);
                publish(context, &run, &report, &invocation, self.no_charts);
                let shortfalls = precisions.iter().filter_map(|precision| precision.shortfall(&run));
                shortfalls.for_each(|fault| context.conclude(Message::warning(&fault)));
            }
        }
        context.release((scenario, variants));
        Ok(Status::Done)
    }

    fn optional_files(&self) -> Vec<&'static str> {
        let is_grouped = !self.by.is_empty();
        let files = [(RAW_FILE, self.raw), (BY_FILE, is_grouped), (BY_CHART, is_grouped && !self.no_charts)];
        files.into_iter().filter_map(|(name, wanted)| wanted.then_some(name)).collect()
    }

    fn play_whole(
        &self,
        context: &mut Context,
        scenario: &Scenario,
        variants: &[Variant],
        grouper: &Grouper,
    ) -> Result<Run> {
        let trials = scenario.trials;
        let group = |variant, block: &TrialBlock, counter: &mut ValueCounter| grouper.add(variant, block, counter);
        let harness = harness(scenario, variants, trials);
        let harness = if self.by.is_empty() { harness } else { harness.watched_by(&group) };
        if !self.raw {
            let first_look = context.first_look().filter(|_| self.plans == Plans::Stock);
            let Some(first_look) = first_look else { return harness.run(trials) };
            let invocation = self.play.invocation(&self.scenario, scenario);
            return harness.run_with_looks(trials, first_look, |run| {
                context.show(|| Report::new(scenario, run).view(&invocation));
            });
        }
        harness.finish(&harness.play_raw(trials, |blocks| context.append(RAW_FILE, &raw_csv(variants, blocks)))?)
    }

    fn play_part(&self, part: Part, scenario: &Scenario, variants: &[Variant]) -> Result<Shard> {
        let trials = part.trials(scenario.trials);
        let harness = harness(scenario, variants, trials.end - trials.start);
        let tallies = vec![harness.play(trials)?];
        let timelines = if part.number() == 1 { harness.timelines(scenario.trials)? } else { Vec::new() };
        let job = Job::new(Task::Run, scenario, self.play.invocation(&self.scenario, scenario));
        Ok(Shard { job, part, tallies, timelines })
    }
}

/// Its stage of progress lasts as long as it does.
fn harness<'a>(scenario: &Scenario, variants: &'a [Variant], trials: u64) -> Harness<'a> {
    let progress = Progress::new(scenario.host(), trials * variants.len() as u64);
    Harness::new(variants, scenario.seed).against(scenario.baseline).probing(scenario.trials).showing(&progress)
}

pub(super) fn accept(
    context: &mut Context,
    scenario: &Scenario,
    more_files: &[&'static str],
    no_charts: bool,
) -> Result<()> {
    let tables = RUN_TABLES.iter().map(|&(name, _)| name).chain(more_files.iter().copied());
    let files: Vec<_> = tables.chain(Report::file_names(!no_charts)).collect();
    context.accept(scenario, "run", &files)
}

/// Gives all that a run found.
pub(super) fn publish(context: &mut Context, run: &Run, report: &Report, invocation: &Invocation, no_charts: bool) {
    for (name, table) in RUN_TABLES {
        context.add_file(name, table(run).csv());
    }
    context.show(|| report.view(invocation));
    for (name, bytes) in report.files(invocation, !no_charts) {
        context.add_file(name, bytes);
    }
    context.conclude(Message::report(report.terminal(invocation)));
    report.warnings_as_faults().iter().for_each(|fault| context.conclude(Message::warning(fault)));
}
