//! `evenkeel run`.

use std::path::PathBuf;

use super::call::{call, call_last};
use super::flags::{OutFlags, PlansFlag, PlayFlags};
use super::watch::watch;
use crate::core::{Request, Status, run};
use crate::fault::Result;
use crate::shard::Part;

/// Play a scenario many times, and report what each variant changes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evenkeel run storm-season
  evenkeel run voyage.toml --set params.gale_damage=6d10 --trials 1e6
  evenkeel run trade-route --by fights
  evenkeel run voyage.toml --watch")]
pub struct Args {
    /// A scenario's file, or the name of one that comes with evenkeel
    scenario: PathBuf,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    plans: PlansFlag,
    #[command(flatten)]
    out: OutFlags,
    /// Play enough trials for a metric's interval to be this narrow on each side, as in sunk=0.2%; may be repeated
    #[arg(long, value_name = "METRIC=HALF_WIDTH", conflicts_with = "trials")]
    precision: Vec<String>,
    /// Also write raw.csv, with a row for each trial of each variant
    #[arg(long, conflicts_with = "shard")]
    raw: bool,
    /// Also write by.csv and by.png, with the trials grouped by this metric's value; may be repeated
    #[arg(long, value_name = "METRIC", conflicts_with = "shard")]
    by: Vec<String>,
    /// Play only the I-th of N shares of the trials, and write a partial result for `evenkeel merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Part>,
    /// Play again whenever the scenario or a file that it uses is saved, until Ctrl-C
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let request = Request::Run(run::Request {
            scenario: self.scenario.clone(),
            play: self.play.apply(),
            plans: self.plans.into(),
            no_charts: self.out.no_charts,
            precision: self.precision,
            raw: self.raw,
            by: self.by,
            shard: self.shard,
        });
        let destination = || self.out.destination(self.shard);
        match self.watch {
            true => watch(&self.scenario, &self.play.set, || call(&request, &mut *destination())),
            false => call_last(&request, &mut *destination()),
        }
    }
}
