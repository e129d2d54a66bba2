//! The studies' tables. Their columns are promised: more may follow them, but none may move.

use super::CsvTable;
use crate::document::{Edit, Node};
use crate::program::outline::Metric;
use crate::stats::{Estimate, Interval};
use crate::study::combinations::Found;
use crate::study::knobs::Way;
use crate::study::loadouts::Loadouts;
use crate::study::matchup::League;
use crate::study::price::Appraisal;
use crate::study::rank::{Ranked, Ranking};
use crate::study::shop::{Catalogue, Shop};
use crate::study::sweep::Grid;
use crate::study::tune::Tuning;
use crate::study::{Effect, Standing, SweepResults};

/// A figure and its interval, either of which may be undefined.
type Measured = Option<(f64, Option<Interval>)>;

impl CsvTable {
    /// The column `name`, and then `ci_low` and `ci_high`.
    fn measured(self, name: &str, cells: impl IntoIterator<Item = Measured>) -> Self {
        let cells: Vec<_> = cells.into_iter().collect();
        let intervals = || cells.iter().map(|cell| cell.and_then(|(_, interval)| interval));
        self.number(name, cells.iter().map(|cell| cell.map(|(value, _)| value)))
            .number("ci_low", intervals().map(|interval| Some(interval?.low)))
            .number("ci_high", intervals().map(|interval| Some(interval?.high)))
    }

    fn rank(self, cells: impl Iterator<Item = Option<Standing>>) -> Self {
        self.count("rank", cells.map(|standing| Some(standing?.rank as u64)))
    }
}

fn mean(estimate: Option<Estimate>) -> Measured {
    estimate.map(|estimate| (estimate.mean, estimate.interval))
}

pub fn sweep(grid: &Grid, results: &SweepResults) -> CsvTable {
    let axes = grid.axes.iter().enumerate();
    axes.fold(CsvTable::new(), |table, (axis, (path, _))| {
        table.text(&path.to_string(), results.cells().map(|cell| grid.value(cell.point, axis)))
    })
    .text("variant", results.cells().map(|cell| &grid.variants[cell.variant]))
    .text("metric", results.cells().map(|cell| &cell.metric.name))
    .measured("mean", results.cells().map(|cell| cell.mean.map(|mean| (mean.value, mean.interval))))
    .count("trials", results.cells().map(|cell| cell.mean.map_or(0, |mean| mean.trials)))
    .flag("thin", results.cells().map(|cell| Some(cell.mean?.thin)))
}

pub fn tune(Tuning { tried, .. }: &Tuning) -> CsvTable {
    CsvTable::new()
        .text("value", tried.iter().map(|probe| &probe.value))
        .measured("mean", tried.iter().map(|probe| mean(probe.estimate)))
        .count("trials", tried.iter().map(|probe| probe.trials))
}

pub fn combinations(Found { knobs, tried, .. }: &Found) -> CsvTable {
    let knobs = knobs.iter().enumerate();
    knobs
        .fold(CsvTable::new(), |table, (at, knob)| table.text(knob, tried.iter().map(|it| &it.combination.values[at])))
        .measured("mean", tried.iter().map(|played| mean(Some(played.estimate))))
        .count("trials", tried.iter().map(|played| played.estimate.trials))
}

pub fn price(Appraisal { rivals, distances, trials, .. }: &Appraisal) -> CsvTable {
    let duels =
        || rivals.iter().flat_map(|rival| rival.duels.iter().zip(distances).map(move |it| (rival, it.0, *it.1)));
    CsvTable::new()
        .text("against", duels().map(|(rival, ..)| &rival.name))
        .number("price", duels().map(|(rival, ..)| rival.price))
        .count("distance", duels().map(|(.., distance)| u64::from(distance)))
        .measured("score", duels().map(|(_, duel, _)| Some((duel.score.value, Some(duel.score.interval)))))
        .count("trials", duels().map(|_| *trials))
        .text("plan", duels().map(|(_, duel, _)| &duel.plans[0]))
        .text("rival_plan", duels().map(|(_, duel, _)| &duel.plans[1]))
}

/// `effects` has one for each edit, or none.
pub fn edits(edits: &[Edit], metric: Option<&Metric>, effects: &[Option<Effect>]) -> CsvTable {
    let value = |node: &Option<Node>| node.as_ref().map(Node::plain_value).unwrap_or_default();
    let alone = || (0..edits.len()).map(|at| effects.get(at).copied().flatten().map(|effect| effect.difference));
    CsvTable::new()
        .text("path", edits.iter().map(|edit| edit.path.to_string()))
        .text("old", edits.iter().map(|edit| value(&edit.old)))
        .text("new", edits.iter().map(|edit| value(&edit.new)))
        .text("metric", alone().map(|effect| effect.and(metric).map_or("", |metric| &metric.name)))
        .measured("effect", alone().map(|effect| effect.map(|it| (it.diff, it.interval))))
}

pub fn rank(Ranking { knobs, .. }: &Ranking) -> CsvTable {
    let effect = |ranked: &Ranked| match ranked.largest() {
        Some((_, effect)) => Some((effect.difference.diff, effect.difference.interval)),
        None => (ranked.knob.turns.is_empty() && !ranked.knob.is_zero())
            .then_some((0.0, Some(Interval { low: 0.0, high: 0.0 }))),
    };
    let turned = |table: CsvTable, name: &str, way: Way| {
        let turns = || knobs.iter().map(|ranked| ranked.effects().find(|(turn, _)| turn.way == way));
        let table = table.text(name, turns().map(|turn| turn.map_or("", |(turn, _)| &turn.value)));
        table.number(&format!("{name}_effect"), turns().map(|turn| Some(turn?.1.difference.diff)))
    };
    let table = CsvTable::new()
        .text("path", knobs.iter().map(|ranked| ranked.knob.path.to_string()))
        .measured("effect", knobs.iter().map(effect))
        .rank(knobs.iter().map(|ranked| ranked.standing))
        .text("value", knobs.iter().map(|ranked| &ranked.knob.value))
        .text("changed_to", knobs.iter().map(|ranked| ranked.largest().map_or("", |(turn, _)| &turn.value)));
    turned(turned(table, "down", Way::Down), "up", Way::Up)
        .count("trials", knobs.iter().map(|ranked| ranked.largest().map_or(0, |(_, effect)| effect.trials)))
        .text("assumption", knobs.iter().map(|ranked| ranked.knob.assumption.as_deref().unwrap_or_default()))
        .text("note", knobs.iter().map(Ranked::remark))
        .flag("thin", knobs.iter().map(|ranked| Some(ranked.largest()?.1.difference.thin)))
}

pub fn shop(shop: &Shop, Catalogue { offers, .. }: &Catalogue) -> CsvTable {
    let worths = offers.iter().map(|offer| Some(shop.gain(&offer.effect?) * Shop::per_thousand(&offer.upgrade)?));
    CsvTable::new()
        .text("upgrade", offers.iter().map(|offer| &offer.upgrade.name))
        .number("price", offers.iter().map(|offer| offer.upgrade.price))
        .measured("gain", offers.iter().map(|offer| Some(shop.gain_times(&offer.effect?, 1.0))))
        .number("gain_per_1000_gp", worths)
        .rank(offers.iter().map(|offer| offer.standing))
        .number("mean", offers.iter().map(|offer| Some(offer.effect?.level.mean)))
        .text("slot", offers.iter().map(|offer| offer.upgrade.slot.as_deref().unwrap_or_default()))
        .text("beaten_by", offers.iter().map(|offer| offer.beaten_by.as_deref().unwrap_or_default()))
        .text("note", offers.iter().map(|offer| offer.remark(str::to_owned)))
        .flag("thin", offers.iter().map(|offer| Some(offer.effect?.difference.thin)))
}

pub fn loadouts(shop: &Shop, Loadouts { best, .. }: &Loadouts) -> CsvTable {
    CsvTable::new()
        .text("upgrades", best.iter().map(|loadout| shop.names(&loadout.upgrades).join(" + ")))
        .number("price", best.iter().map(|loadout| loadout.price))
        .measured("gain", best.iter().map(|loadout| Some(shop.gain_times(&loadout.effect, 1.0))))
        .rank(best.iter().map(|loadout| Some(loadout.standing)))
        .number("mean", best.iter().map(|loadout| loadout.effect.level.mean))
}

pub fn matchup(League { entrants, pairings, trials, .. }: &League) -> CsvTable {
    let names = |which: usize| pairings.iter().map(move |pairing| &entrants[pairing.entrants[which]].name);
    let from_seat = |seat: usize| pairings.iter().map(move |pairing| pairing.wins[0][seat] as f64 / *trials as f64);
    let wins = pairings.iter().map(|pairing| pairing.win_rate(0));
    CsvTable::new()
        .text("entrant", names(0))
        .text("opponent", names(1))
        .measured("wins", wins.map(|(rate, interval)| Some((rate, Some(interval)))))
        .number("losses", pairings.iter().map(|pairing| pairing.win_rate(1).0))
        .number("draws", pairings.iter().map(|pairing| pairing.draw_rate()))
        .number("wins_in_first_seat", from_seat(0))
        .number("wins_in_second_seat", from_seat(1))
        .text("winner", pairings.iter().map(|pairing| pairing.winner.map_or("", |winner| &entrants[winner].name)))
        .count("trials", pairings.iter().map(|pairing| pairing.battles))
        .number(
            "wins_by_driving_off",
            pairings.iter().map(|pairing| pairing.escapes[0] as f64 / pairing.battles as f64),
        )
}

pub fn strength(League { entrants, strengths, .. }: &League) -> CsvTable {
    CsvTable::new()
        .text("entrant", strengths.iter().map(|strength| &entrants[strength.entrant].name))
        .measured("strength", strengths.iter().map(|strength| Some((strength.share, Some(strength.interval)))))
        .rank(strengths.iter().map(|strength| Some(strength.standing)))
        .number("price", strengths.iter().map(|strength| entrants[strength.entrant].price))
}
