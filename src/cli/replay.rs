//! `evenkeel replay`.

use std::path::PathBuf;

use super::call::call_last;
use super::destination::{Format, NamedFiles};
use super::flags::{PlayFlags, whole_number};
use super::print;
use crate::core::{Request, Status, replay};
use crate::fault::Result;
use crate::words::text::printable;

/// Print one trial as a ship's log, with its rolls
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evenkeel replay storm-season --trial 12
  evenkeel replay storm-season --where sunk --variant as_written --variant storm_season
  evenkeel replay voyage.toml --where \"arrived and days > 30\"
  evenkeel replay chase --tracks chase.png")]
pub struct Args {
    /// A scenario's file, or the name of one that comes with evenkeel
    scenario: PathBuf,
    /// Which trial, counting from 0; with --where, the first one to look at
    #[arg(long, value_name = "I", default_value = "0", value_parser = whole_number(replay::TRIAL_NUMBERS))]
    trial: u64,
    /// Which variant; give two to see them side by side [default: the baseline]
    #[arg(long, value_name = "V")]
    variant: Vec<String>,
    /// Find the first trial that ends with this true, as in sunk or "days > 30"
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Draw the units' tracks in this PNG file
    #[arg(long, value_name = "FILE")]
    tracks: Option<PathBuf>,
    /// Fold nothing, and show each rule that runs and each var that changes
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    play: PlayFlags,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let request = replay::Request {
            scenario: self.scenario,
            trial: self.trial,
            variants: self.variant,
            condition: self.condition,
            tracks: self.tracks.is_some(),
            verbose: self.verbose,
            play: self.play.apply(),
        };
        let mut files = NamedFiles::new([(replay::TRACKS_FILE, Format::Png, self.tracks)]);
        let status = call_last(&Request::Replay(request), &mut files)?;
        files.written().for_each(|path| print::note(format!("Wrote {}", printable(&path.to_string_lossy()))));
        Ok(status)
    }
}
