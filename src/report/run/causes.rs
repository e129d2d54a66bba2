//! Which rules and weapons do the harm.

use super::Report;
use super::metrics::{self, is_outcome};
use super::phrases::FEW;
use crate::document::model::Play;
use crate::harness::{CauseShare, Loss};
use crate::program::outline::{Fate, Metric, Role};
use crate::report::numbers::{Figure, Notation};
use crate::report::table::Table;
use crate::report::text::{capital, list};

/// Causes that are named beside the first have at least this share.
const WORTH_NAMING: f64 = 0.1;

/// The causes that added to a loss, largest first, leaving out those that lessened it.
pub fn harms(loss: &Loss) -> impl Iterator<Item = &CauseShare> {
    loss.causes.iter().filter(|cause| cause.per_trial > 0.0)
}

pub fn total_harm(loss: &Loss) -> f64 {
    harms(loss).map(|cause| cause.per_trial).sum()
}

/// The causes of most last blows, as `fire (60%)`, if they differ from the shares of the harm done.
pub fn last_blows(loss: &Loss, most: usize) -> Option<Vec<String>> {
    let mut shares: Vec<_> = loss.causes.iter().filter_map(|it| Some((it, it.share?, it.last_blow_share?))).collect();
    shares.sort_by(|a, b| b.2.total_cmp(&a.2));
    let differs = shares.iter().any(|(_, harm, last_blows)| (harm - last_blows).abs() >= WORTH_NAMING);
    let named = shares.iter().enumerate().filter(|(rank, it)| *rank == 0 || it.2 >= WORTH_NAMING).take(most);
    differs.then(|| named.map(|(_, &(cause, _, share))| labelled(cause, &percent(share))).collect())
}

fn percent(share: f64) -> String {
    Figure::new(share, share - 0.05, share + 0.05).short(Notation::Percent)
}

/// A table row's name may be a whole phrase, and is then quoted.
fn labelled(cause: &CauseShare, share: &str) -> String {
    let label = &cause.cause.label;
    if label.starts_with(char::is_uppercase) {
        format!("“{label}” ({share})")
    } else {
        format!("{label} ({share})")
    }
}

impl<'a> Report<'a> {
    /// A variant's loss, if anything caused it.
    pub(super) fn loss(&self, variant: usize, metric: &str) -> Option<&'a Loss> {
        self.run.variants[variant].losses.iter().find(|loss| loss.metric.name == metric && total_harm(loss) > 0.0)
    }

    /// The losses that some variant suffered: the run's key outcome first, then the other outcomes, then amounts.
    pub(super) fn losses(&self) -> Vec<&'a Metric> {
        let suffered = |metric: &&Metric| self.in_order().into_iter().any(|it| self.loss(it, &metric.name).is_some());
        let mut losses: Vec<_> = self.metrics().into_iter().filter(suffered).collect();
        let key = self.key_outcome().map(|key| &key.name);
        losses.sort_by_key(|metric| Some(&metric.name) != key);
        if !self.is_voyage() {
            // Damage decides most battles, and a few hands lost do not.
            losses
                .sort_by_key(|metric| (metric.role != Role::DamageTaken, metric.role != Role::Departures(Fate::Sunk)));
        }
        // A party can fall on deck with its ship unharmed, so its side's commonest defeat leads.
        if let side @ Some(_) = self.party_side() {
            let times = |metric: &Metric| -> f64 {
                self.in_order().into_iter().filter_map(|variant| self.loss(variant, &metric.name)).map(total_harm).sum()
            };
            let defeats = losses.iter().filter(|it| matches!(it.role, Role::Departures(_)) && it.side.as_ref() == side);
            let commonest = defeats.max_by(|a, b| times(a).total_cmp(&times(b))).map(|metric| &metric.name);
            losses.sort_by_key(|metric| Some(&metric.name) != commonest);
        }
        losses
    }

    /// The side of a battle that has the party, in the baseline or else in the first variant with one.
    fn party_side(&self) -> Option<&'a String> {
        self.in_order().into_iter().find_map(|variant| match &self.scenario.variants[variant].document.play {
            Some(Play::Battle(battle)) => battle.sides.iter().find(|(_, side)| side.has_party).map(|(name, _)| name),
            _ => None,
        })
    }

    /// What causes the main loss, in the variant that differs most and in the baseline.
    pub(super) fn cause_finding(&self) -> Option<String> {
        let (variant, loss) = self.main_loss()?;
        let mut finding = format!("{}.", self.blame(variant, loss, 3));
        if let Some(last_blows) = last_blows(loss, 2) {
            finding += &format!(" That is by harm done; the last blow comes from {}.", list(last_blows, 2));
        }
        if let Some(before) = self.loss(self.run.baseline, &loss.metric.name).filter(|_| variant != self.run.baseline) {
            let (under, shares) = (self.under(self.run.baseline), self.shares(before, 3));
            finding += &match shares == self.shares(loss, 3) {
                true => format!(" It is the same {under}."),
                false => format!(" {}: {}.", capital(&under), list(shares, 3)),
            };
        }
        Some(finding)
    }

    pub(super) fn main_loss(&self) -> Option<(usize, &'a Loss)> {
        let reported = self.variant_findings().first().map(|finding| finding.main.metric);
        let losses = self.losses();
        let metric = reported
            .filter(|reported| is_outcome(reported) && losses.contains(reported))
            .or(losses.first().copied())?;
        let variants = self.lead().into_iter().chain([self.run.baseline, self.highest(&metric.name)]);
        variants.filter_map(|variant| Some((variant, self.loss(variant, &metric.name)?))).next()
    }

    /// `Under harsh, sinkings come from storm (71%) and fire (20%)`
    pub(super) fn blame(&self, variant: usize, loss: &Loss, most: usize) -> String {
        let (name, side) =
            (self.called(&loss.metric), loss.metric.side.as_deref().map(|side| self.labels().side(side)));
        let is_labelled = self.labels().given(&loss.metric).is_some();
        let what = match loss.metric.role {
            Role::Sunk | Role::Departures(_) if !loss.by_harm => format!("the last blow in “{name}” comes"),
            Role::Sunk if self.is_voyage() => "sinkings come".to_owned(),
            _ if is_outcome(&loss.metric) && is_labelled => format!("{name} comes"),
            Role::Departures(_) if let Some(side) = side.as_ref().filter(|_| !is_labelled) => {
                format!("the loss of {side} comes")
            }
            Role::DamageTaken => side.map_or("the damage comes".into(), |side| format!("the damage to {side} comes")),
            Role::CrewLost => side.map_or("deaths come".into(), |side| format!("deaths among {side} come")),
            Role::DaysLost => "the delay comes".to_owned(),
            _ if is_outcome(&loss.metric) => format!("{}s that end as “{name}” come", self.trial_noun()),
            _ => format!("“{name}” comes"),
        };
        let sentence = self.about(variant, &format!("{what} from {}", list(self.shares(loss, most), most)));
        capital(&sentence)
    }

    /// `storm (71%)`, or `storm (5 of 7)` where there were few.
    fn shares(&self, loss: &Loss, most: usize) -> Vec<String> {
        let total = total_harm(loss);
        let times = |per_trial: f64| (per_trial * self.run.trials as f64).round() as u64;
        let named =
            harms(loss).enumerate().filter(|(rank, cause)| *rank == 0 || cause.per_trial >= total * WORTH_NAMING);
        // A share of the harm is not a count.
        let is_whole = loss
            .causes
            .iter()
            .all(|it| (it.per_trial * self.run.trials as f64 - times(it.per_trial) as f64).abs() < 1e-9);
        let share = |cause: &CauseShare| match is_outcome(&loss.metric) && is_whole && times(total) < 3 * FEW {
            true => format!("{} of {}", times(cause.per_trial), times(total)),
            false => percent(cause.per_trial / total),
        };
        named.take(most).map(|(_, cause)| labelled(cause, &share(cause))).collect()
    }

    /// Each loss of each variant, with its chief causes.
    pub(super) fn cause_table(&self) -> Table {
        let mut table = Table::new(["loss", "variant", "per trial", "chief causes"]).right([2]);
        for metric in self.losses() {
            for variant in self.in_order() {
                if let Some(loss) = self.loss(variant, &metric.name) {
                    let total = self.figure(variant, &metric.name).short(metrics::notation(metric));
                    let last = last_blows(loss, 2).map(|last| format!("; last blows: {}", last.join(", ")));
                    let causes = self.shares(loss, 4).join(", ") + &last.unwrap_or_default();
                    table.row([self.called(metric), self.label(variant), total, causes]);
                }
            }
        }
        table
    }
}
