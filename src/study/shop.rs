//! What each upgrade gains for its price.

use serde::{Deserialize, Serialize};

use super::holm::{self, Score, Standing};
use super::number_in;
use super::point::{Subject, metric_named};
use super::race::{Candidates, Effect, Unchanged};
use crate::audit::Entry;
use crate::best_play::Planner;
use crate::document::model::{Play, StatBlock};
use crate::document::{KeyPath, Override, OverrideValue};
use crate::fault::{Fault, Result};
use crate::harness::{Variant, pilot_seed};
use crate::program::outline::Metric;
use crate::stats::Interval;
use crate::typecheck::check_all;
use crate::words::english::spaced;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Upgrade {
    pub name: String,
    /// In gold pieces, for all the buyer's ships.
    pub price: f64,
    pub slot: Option<String>,
    /// Why it cannot be bought, if it cannot.
    pub obstacle: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Offer {
    pub upgrade: Upgrade,
    pub effect: Option<Effect>,
    /// Whether its effect can be told from luck.
    pub clear: bool,
    /// Whether it gains only as a voyage that ends early does, by having less time to run up a total.
    pub cuts_short: bool,
    /// By gain for the price, among those that clearly gain and those whose rare gains might outdo them all.
    pub standing: Option<Standing>,
    /// The best of those that cost no more and clearly gain more, or that cost less and gain the very same.
    pub beaten_by: Option<String>,
}

impl Offer {
    /// What a buyer should know, if anything. `called` spells the name of another upgrade.
    pub fn remark(&self, called: fn(&str) -> String) -> String {
        let loses_ships = self.effect.is_some_and(|effect| effect.arrivals_lost.is_some());
        match self.verdict(called) {
            verdict if !loses_ships => verdict,
            verdict if verdict.is_empty() => "fewer ships arrive".into(),
            verdict => format!("{verdict}; fewer ships arrive"),
        }
    }

    fn verdict(&self, called: fn(&str) -> String) -> String {
        match (&self.upgrade.obstacle, self.effect, &self.beaten_by) {
            (Some(obstacle), ..) => obstacle.clone(),
            (_, None, _) => "no trial counted".into(),
            (_, Some(effect), _) if effect.is_nothing() => "does nothing here".into(),
            (_, Some(effect), _) if effect.only_selects() => "changes only which trials count".into(),
            _ if self.cuts_short => "ends voyages early".into(),
            _ if !self.clear && self.standing.is_some() => "turns on rare trials".into(),
            _ if !self.clear => "within noise".into(),
            _ if self.standing.is_none() => "does harm".into(),
            (.., Some(other)) => format!("beaten by {}", called(other)),
            _ => String::new(),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Catalogue {
    pub unchanged: Unchanged,
    /// Most gain for the price first.
    pub offers: Vec<Offer>,
    /// The offer to lead with: of those ranked first, the one that did best on other luck.
    pub leader: Option<usize>,
}

pub struct Shop<'s> {
    pub subject: Subject<'s>,
    pub metric: Metric,
    /// What turns a change in the metric into a gain: 1 or −1.
    pub sign: f64,
    /// The voyaging ship, or the first side.
    pub buyer: String,
    /// How many ships each upgrade is bought for. `None` if dice decide, and prices are then for one.
    pub ships: Option<f64>,
    pub upgrades: Vec<Upgrade>,
    /// Where upgrades are fitted.
    list: KeyPath,
    /// The unchanged variant, and then each upgrade that can be bought.
    variants: Vec<Variant>,
    /// Under best play, the plans with nothing bought.
    pub best_plans: Option<String>,
}

impl<'s> Shop<'s> {
    /// `more_is_better` overrides what the metric says of itself.
    pub fn new(subject: Subject<'s>, metric: &str, more_is_better: Option<bool>) -> Result<Self> {
        let (document, variants) = (subject.document(), vec![subject.unchanged()?]);
        let metric = metric_named(&variants, metric)?;
        let more_is_better = more_is_better.or(metric.more_is_better).ok_or_else(|| {
            Fault::new(format!("it is not known whether more `{}` is better or worse", metric.name))
                .help("say which with `--better more` or `--better less`")
        })?;
        let (buyer, list, ships, owned): (_, _, _, Vec<&str>) =
            match document.play.as_ref().expect("a scenario has play") {
                Play::Voyage(voyage) => {
                    (&voyage.ship.text, vec!["voyage"], Some(1.0), fitted(&voyage.stat_block).collect())
                }
                Play::Battle(battle) => {
                    let (name, side) = battle.sides.first().expect("a battle has sides");
                    let ships = side.units.values().map(|count| number_in(&count.code.text)).sum();
                    let blocks = side.units.keys().filter_map(|unit| document.stat_blocks.get(unit));
                    let owned = side.upgrades.iter().map(|name| name.text.as_str()).chain(blocks.flat_map(fitted));
                    (name, vec!["battle", "sides", name], ships, owned.collect())
                }
            };
        let upgrades = document.effects.iter().filter_map(|(name, effect)| {
            let (price, slot) =
                (effect.price? * ships.unwrap_or(1.0), effect.slot.as_ref().map(|slot| slot.text.clone()));
            let obstacle = owned.contains(&name.as_str()).then(|| "already fitted".to_owned());
            Some(Upgrade { name: name.clone(), price, slot, obstacle })
        });
        let list = KeyPath(list.into_iter().chain(["upgrades"]).map(String::from).collect());
        let sign = if more_is_better { 1.0 } else { -1.0 };
        let (buyer, upgrades) = (buyer.clone(), upgrades.collect());
        Self { subject, metric, sign, buyer, ships, upgrades, list, variants, best_plans: None }.compile_each()
    }

    fn compile_each(mut self) -> Result<Self> {
        if self.upgrades.is_empty() {
            return Err(
                Fault::new("these rules have no upgrades to shop for").help("an upgrade is an effect with a `price`")
            );
        }
        let for_sale: Vec<usize> = self.for_sale().collect();
        let points: Vec<_> = for_sale.iter().map(|&upgrade| self.fitting(&[upgrade])).collect();
        let compiled = self.subject.each_changed(&points, &self.metric.name);
        if compiled.iter().any(Result::is_err) {
            // A mistake in an upgrade's script must not pass for a bad fit.
            check_all(self.subject.document())?;
        }
        for (upgrade, variant) in for_sale.into_iter().zip(compiled) {
            match variant {
                Ok(variant) => self.variants.push(variant),
                Err(fault) => self.upgrades[upgrade].obstacle = Some(fault.message),
            }
        }
        Ok(self)
    }

    /// How many games best play would have to solve, loadouts aside.
    pub fn games(&self) -> usize {
        self.variants.len()
    }

    /// Has the players play their best, with nothing bought and with each upgrade.
    pub fn solve(&mut self) -> Result<()> {
        let mut planner = Planner::brief();
        let points = [Vec::new()].into_iter().chain(self.for_sale().map(|upgrade| self.fitting(&[upgrade])));
        let solved = points.map(|point| self.subject.solved(&mut planner, &point, &self.metric.name));
        let (variants, plans): (_, Vec<String>) = solved.collect::<Result<_>>()?;
        (self.variants, self.best_plans) = (variants, plans.into_iter().next());
        Ok(())
    }

    /// The program with nothing bought.
    pub(super) fn unchanged(&self) -> Variant {
        Variant { name: self.variants[0].name.clone(), program: self.variants[0].program.clone() }
    }

    pub fn assumptions_in_play(&self) -> Result<Vec<String>> {
        self.subject.assumptions_in_play(&self.variants)
    }

    /// An entry for buying nothing, one for each upgrade, and one for a loadout of several.
    pub fn audit_entries(&self, loadout: Option<&[usize]>) -> Vec<Entry<'s>> {
        let sets =
            self.for_sale().map(|upgrade| vec![upgrade]).chain(loadout.filter(|set| set.len() > 1).map(Vec::from));
        let entry = |set: Vec<usize>| {
            let (name, case) = (self.names(&set).join(" + "), self.subject.case(self.fitting(&set)));
            Entry { name, case, baseline: Some(0), change: None }
        };
        let nothing =
            Entry { name: "nothing".into(), case: self.subject.case(Vec::new()), baseline: None, change: None };
        let named = |entry: Entry<'s>| Entry {
            change: Some(format!("the change in {} from {}", spaced(&self.metric.name), spaced(&entry.name))),
            ..entry
        };
        [nothing].into_iter().chain(sets.map(entry).map(named)).collect()
    }

    /// The upgrades that can be bought, as indexes into `upgrades`.
    pub(super) fn for_sale(&self) -> impl Iterator<Item = usize> {
        (0..self.upgrades.len()).filter(|&upgrade| self.upgrades[upgrade].obstacle.is_none())
    }

    pub fn fitting(&self, upgrades: &[usize]) -> Vec<Override> {
        upgrades
            .iter()
            .map(|&upgrade| Override::new(&self.list.child(&self.upgrades[upgrade].name), OverrideValue::Truth(true)))
            .collect()
    }

    pub fn gain(&self, effect: &Effect) -> f64 {
        self.sign * effect.difference.diff
    }

    /// Less of a running total is no gain if it comes with the loss of ships.
    fn cuts_short(&self, effect: &Effect) -> bool {
        let is_total = !self.metric.conditional && !self.metric.is_rate() && self.sign < 0.0;
        is_total && effect.arrivals_lost.is_some() && self.gain(effect) > 0.0
    }

    /// The gain that a search should go by.
    pub(super) fn merit(&self, effect: &Effect) -> f64 {
        if self.cuts_short(effect) { -self.gain(effect) } else { self.gain(effect) }
    }

    /// The gain and its interval, times `factor`.
    pub fn gain_times(&self, effect: &Effect, factor: f64) -> (f64, Option<Interval>) {
        let scaled = |Interval { low, high }| {
            let [a, b] = [low, high].map(|end| self.sign * factor * end);
            Interval { low: a.min(b), high: a.max(b) }
        };
        (factor * self.gain(effect), effect.difference.interval.map(scaled))
    }

    pub fn names(&self, upgrades: &[usize]) -> Vec<&str> {
        upgrades.iter().map(|&upgrade| self.upgrades[upgrade].name.as_str()).collect()
    }

    /// What a gain is multiplied by to give the gain for 1,000 gp. `None` for what is free.
    pub fn per_thousand(upgrade: &Upgrade) -> Option<f64> {
        (upgrade.price > 0.0).then(|| 1000.0 / upgrade.price)
    }

    /// What is free is ranked as if it cost one gold piece.
    fn worth(&self, upgrade: &Upgrade, effect: &Effect) -> Score {
        effect.score().times(self.sign * Self::per_thousand(upgrade).unwrap_or(1000.0))
    }

    pub fn catalogue(&self) -> Result<Catalogue> {
        let (seed, trials) = (self.subject.scenario.seed, self.subject.scenario.trials);
        let candidates = |seed| Candidates {
            variants: &self.variants,
            metric: &self.metric.name,
            seed,
            host: self.subject.scenario.host(),
        };
        let (unchanged, effects) = candidates(seed).measure(&Vec::from_iter(1..self.variants.len()), trials)?;
        let mut effects = effects.into_iter();
        let offer = |upgrade: &Upgrade| {
            let effect = if upgrade.obstacle.is_none() { effects.next().flatten() } else { None };
            let cuts_short = effect.is_some_and(|effect| self.cuts_short(&effect));
            Offer { upgrade: upgrade.clone(), effect, clear: false, cuts_short, standing: None, beaten_by: None }
        };
        let mut offers: Vec<Offer> = self.upgrades.iter().map(offer).collect();
        self.compare(&mut offers);

        let is_first = |upgrade: usize| {
            offers[upgrade].clear && offers[upgrade].standing.is_some_and(|standing| standing.unbeaten)
        };
        let (entries, firsts): (Vec<_>, Vec<_>) =
            (1..).zip(self.for_sale()).filter(|(_, each)| is_first(*each)).unzip();
        let mut leader = firsts.first().copied();
        if firsts.len() > 1 {
            let effects = candidates(pilot_seed(seed)).measure(&entries, trials)?.1;
            let worths = firsts
                .iter()
                .zip(effects)
                .filter_map(|(&each, effect)| Some((each, self.worth(&self.upgrades[each], &effect?).value)));
            leader = worths.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(upgrade, _)| upgrade).or(leader);
        }
        let worth = |offer: &Offer| {
            offer.effect.map_or(f64::NEG_INFINITY, |effect| self.worth(&offer.upgrade, &effect).value + 0.0)
        };
        offers.sort_by(|a, b| b.standing.is_some().cmp(&a.standing.is_some()).then(worth(b).total_cmp(&worth(a))));
        let leader =
            leader.and_then(|leader| offers.iter().position(|offer| offer.upgrade.name == self.upgrades[leader].name));
        let moved: Vec<_> =
            offers.iter_mut().flat_map(|offer| &mut offer.effect).filter(|it| !it.is_nothing()).collect();
        let count = moved.len();
        moved.into_iter().for_each(|effect| effect.widen_among(count));
        Ok(Catalogue { unchanged, offers, leader })
    }

    fn compare(&self, offers: &mut [Offer]) {
        let moves = |offer: &Offer| offer.effect.filter(|effect| !effect.is_nothing() && !offer.cuts_short);
        let mut moving: Vec<(Effect, &mut Offer)> =
            offers.iter_mut().filter_map(|offer| Some((moves(offer)?, offer))).collect();
        let gains: Vec<Score> = moving.iter().map(|(effect, _)| effect.gain(self.sign)).collect();
        moving.iter_mut().zip(holm::clear(&gains)).for_each(|((_, offer), clear)| offer.clear = clear);

        let ordered = holm::ClearOrder::of(&gains);
        for loser in 0..moving.len() {
            let beats = |&winner: &usize| {
                let [(won, winning), (lost, losing)] = [&moving[winner], &moving[loser]];
                let (price, other_price) = (winning.upgrade.price, losing.upgrade.price);
                let better = ordered.is_above(winner, loser) && price <= other_price;
                winning.clear
                    && gains[winner].value > 0.0
                    && (better || (won.difference == lost.difference && price < other_price))
            };
            let best = (0..moving.len()).filter(beats).max_by(|&a, &b| gains[a].value.total_cmp(&gains[b].value));
            moving[loser].1.beaten_by = best.map(|winner| moving[winner].1.upgrade.name.clone());
        }

        let gains = |(effect, offer): &(Effect, &mut Offer)| offer.clear && self.gain(effect) > 0.0;
        let best = moving
            .iter()
            .filter(|it| gains(it))
            .map(|(effect, offer)| self.worth(&offer.upgrade, effect).value)
            .reduce(f64::max);
        let may_lead = |(effect, offer): &(Effect, &mut Offer)| {
            let most = effect.thin_range().map(|range| f64::max(self.sign * range.low, self.sign * range.high));
            most.zip(best)
                .is_some_and(|(most, best)| most * Self::per_thousand(&offer.upgrade).unwrap_or(1000.0) >= best)
        };
        moving.retain(|each| gains(each) || may_lead(each));
        let worths: Vec<Score> = moving.iter().map(|(effect, offer)| self.worth(&offer.upgrade, effect)).collect();
        moving
            .iter_mut()
            .zip(holm::standings(&worths))
            .for_each(|((_, offer), standing)| offer.standing = Some(standing));
    }
}

fn fitted(block: &StatBlock) -> impl Iterator<Item = &str> {
    let on_parts = block.components.values().flat_map(|part| &part.upgrades);
    block.upgrades.iter().chain(on_parts).map(|name| name.text.as_str())
}
