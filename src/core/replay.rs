//! Tells the story of one trial.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::options::{Play, within};
use super::{Context, Message, Status};
use crate::document::{KeyPath, Override, Scenario, limits};
use crate::fault::{Fault, Place, Result, Source};
use crate::harness::{Variant, first_trial_where};
use crate::report::replay::{Detail, Replay};
use crate::words::numbers::counted;
use crate::words::text::list;

pub const TRIAL_NUMBERS: RangeInclusive<u64> = 0..=limits::TRIALS - 1;
pub const TRACKS_FILE: &str = "tracks.png";
/// The metric that a condition adds.
const SOUGHT: &str = "sought_by_replay";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub scenario: PathBuf,
    /// From 0. With a condition, it is the first one to look at.
    #[serde(default)]
    pub trial: u64,
    /// One, or two to show side by side. With none, it is the baseline.
    #[serde(default)]
    pub variants: Vec<String>,
    /// Find the first trial that ends with this true.
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// Whether to draw the units' tracks.
    #[serde(default)]
    pub tracks: bool,
    #[serde(default)]
    pub verbose: bool,
    #[serde(flatten)]
    pub play: Play,
}

impl Request {
    pub(super) fn execute(&self, context: &mut Context) -> Result<Status> {
        within("trial", Some(self.trial), TRIAL_NUMBERS)?;
        let scenario = self.play.load(context.host, &self.scenario)?;
        let variants = context.compile_and_warn(&scenario).inspect_err(|_| context.warn(&scenario.warnings));
        let (chosen, variants) = (self.chosen(&scenario)?, variants?);
        context.accept_inputs(scenario.files_read())?;
        let found = self.condition.as_deref().map(|it| self.search(it, &scenario, &chosen)).transpose()?;
        let (trial, remark) = found.map_or((self.trial, None), |(trial, remark)| (trial, Some(remark)));

        let play =
            |&it: &usize| (&variants[it], &scenario.variants[it].document, variants[it].record(scenario.seed, trial));
        let replay = Replay::new(chosen.iter().map(play).collect(), scenario.seed, trial);
        if self.tracks {
            let no_battle = || Fault::new(format!("trial {trial} has no battle, so there are no tracks to draw"));
            let chart = replay.tracks().ok_or_else(|| replay.fault().unwrap_or_else(no_battle))?;
            context.add_file(TRACKS_FILE, chart.png());
        }
        let detail = if self.verbose { Detail::Everything } else { Detail::Story };
        context.show(|| replay.view(detail));
        context.conclude(Message::report(replay.terminal(scenario.heading(), remark.as_deref(), detail)));
        // The log and the tracks up to a run error are how a user finds its cause, so they are still given.
        let fault = replay.fault();
        drop(replay);
        context.release((scenario, variants));
        let Some(fault) = fault else { return Ok(Status::Done) };
        context.conclude(Message::error(&fault));
        Ok(Status::BadInput)
    }

    fn chosen(&self, scenario: &Scenario) -> Result<Vec<usize>> {
        match self.variants.len() {
            0 => Ok(vec![scenario.baseline]),
            1 | 2 => self.variants.iter().map(|name| scenario.variant_named(name)).collect(),
            _ => Err(Fault::new("a replay shows one variant, or two side by side")),
        }
    }

    /// The first trial in which the condition holds under any chosen variant, and the words that say so.
    fn search(&self, condition: &str, scenario: &Scenario, chosen: &[usize]) -> Result<(u64, String)> {
        let metric = [Override::written(&KeyPath(["metrics", SOUGHT, "value"].map(String::from).into()), condition)];
        let as_typed = |fault| as_typed(fault, &metric[0]);
        let seeking: Vec<_> =
            chosen.iter().map(|&it| scenario.variant_with(it, &metric).map_err(as_typed)).collect::<Result<_>>()?;
        // The other variants are compiled too, since their outcomes are metrics of these.
        let documents = seeking.iter().map(|variant| (variant.name.as_str(), &variant.document));
        let variants =
            Variant::compile(&documents.chain(scenario.documents()).collect::<Vec<_>>()).map_err(as_typed)?;

        let trials: Range<u64> = self.trial..self.trial + scenario.trials;
        let found = first_trial_where(&variants[..chosen.len()], SOUGHT, scenario.seed, trials, scenario.host())
            .map_err(as_typed)?;
        let from = if self.trial > 0 { format!(" from {}", self.trial) } else { String::new() };
        let Some((trial, holders)) = found else {
            let names = list(seeking.iter().map(|variant| format!("`{}`", variant.name)), 2);
            let message =
                format!("`{condition}` holds in none of {}{from} of {names}", counted(scenario.trials, "trial"));
            return Err(Fault::new(message).help("look further with `--trials`, or in another `--variant`"));
        };
        let under = if holders.len() < chosen.len() { format!(", under {}", holders[0]) } else { String::new() };
        Ok((trial, format!("the first{from} where “{condition}” holds{under}")))
    }
}

/// Shows a fault in the condition against what was typed, and not against the override that carries it.
fn as_typed(mut fault: Box<Fault>, metric: &Override) -> Box<Fault> {
    let whole = metric.to_string();
    if let Some(Place { range, .. }) = fault.place.take_if(|place| place.source.text == whole) {
        let shift = |at: usize| at.saturating_sub(whole.len() - metric.value.to_string().len());
        let source = Arc::new(Source { name: "--where".into(), text: metric.value.to_string(), built_in: false });
        fault.place = Some(Place { source, range: shift(range.start)..shift(range.end) });
        fault.notes.retain(|note| !note.contains(SOUGHT));
    }
    fault
}
