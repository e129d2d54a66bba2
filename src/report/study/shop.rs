//! A shopping list: upgrades by gain for their price, and the best loadout within a budget.

use super::{Findings, change_axis, effect_notes, gold, notation, rank_text, takes, under};
use crate::report::chart::{Axis, Ink, Scatter, Spot};
use crate::report::labels::Labels;
use crate::report::numbers::{Figure, Notation, counted};
use crate::report::table::Table;
use crate::report::text::list;
use crate::stats::Interval;
use crate::study::Effect;
use crate::study::loadouts::{Loadout, Loadouts};
use crate::study::shop::{Catalogue, Offer, Shop};
use crate::words::english::spaced;

struct ShopReport<'a> {
    shop: &'a Shop<'a>,
    catalogue: &'a Catalogue,
    labels: Labels<'a>,
    /// What sentences call the metric.
    metric: String,
}

pub fn shop(shop: &Shop, catalogue: &Catalogue, loadouts: Option<&Loadouts>) -> Findings {
    let subject = shop.subject;
    let (upgrades, trials) =
        (counted(shop.upgrades.len() as u64, "upgrade"), counted(subject.scenario.trials, "trial"));
    let labels = Labels(subject.scenario);
    let buyer = labels.side(&shop.buyer);
    let mut findings = Findings::of(subject, format!("{upgrades} for {buyer}, with {trials} each"));
    let report = ShopReport { shop, catalogue, labels, metric: labels.named_metric(&shop.metric) };
    findings.sentences = report.sentences();
    findings.tables.push(report.table());
    let note = format!(
        "Each is fitted alone, and gains by {} {}. Hollow: no clear effect, or beaten for the price.",
        if shop.sign > 0.0 { "a rise in" } else { "a fall in" },
        report.metric,
    );
    findings.charts.push(("shop.png", findings.chart().note(note).plot(report.scatter())));
    if let Some(loadouts) = loadouts {
        report.add_loadouts(loadouts, &mut findings);
    }
    findings.notes.extend(shop.best_plans.iter().map(|plans| format!("With nothing bought, {plans}.")));
    findings.notes.extend(effect_notes(&report.metric, &shop.metric, &catalogue.unchanged));
    findings.notes.extend(match shop.ships {
        Some(1.0) => None,
        Some(ships) => Some(format!("Prices are for all {ships} units of {buyer}.")),
        None => Some(format!("Prices are for one unit, though every unit of {buyer} is fitted.")),
    });
    findings
}

impl ShopReport<'_> {
    fn change(&self) -> Notation {
        notation(&self.shop.metric).difference()
    }

    /// The gain, times `factor`.
    fn gain(&self, effect: &Effect, factor: f64) -> Figure {
        let (value, interval) = self.shop.gain_times(effect, factor);
        Figure::within(value, interval)
    }

    fn takes(&self, effect: &Effect) -> String {
        takes(&self.metric, &self.shop.metric, &self.catalogue.unchanged, effect)
    }

    fn sentences(&self) -> Vec<String> {
        let Catalogue { offers, leader, .. } = self.catalogue;
        let names = |test: &dyn Fn(&Offer) -> bool| {
            list(offers.iter().filter(|offer| test(offer)).map(|offer| spaced(&offer.upgrade.name)), 8)
        };
        let mut sentences = Vec::new();
        match leader.and_then(|leader| Some((&offers[leader], offers[leader].effect?))) {
            None => sentences.push(format!("No upgrade clearly improves {}.", self.metric)),
            Some((best, effect)) => {
                let (name, price) = (spaced(&best.upgrade.name), gold(best.upgrade.price));
                let tied = names(&|offer| offer.standing == best.standing && offer.upgrade.name != best.upgrade.name);
                let praise = if tied.is_empty() { "the best buy" } else { "among the best buys" };
                let under = under(self.shop.best_plans.is_some());
                sentences.push(format!("{under}, {name} is {praise}: for {price} it {}.", self.takes(&effect)));
                sentences.extend(
                    (!tied.is_empty()).then(|| format!("For the price, these trials cannot separate it from {tied}.")),
                );
            }
        }
        let groups = [
            ("Beaten by one that costs no more", names(&|offer| offer.beaten_by.is_some())),
            ("Worse than buying nothing", names(&|offer| offer.clear && offer.standing.is_none())),
            (
                "Fewer ships arrive with",
                names(&|offer| offer.effect.is_some_and(|effect| effect.arrivals_lost.is_some())),
            ),
            (
                "Too rare to judge without more --trials",
                names(&|offer| !offer.clear && offer.effect.is_some_and(|it| it.difference.unseen != Interval::ZERO)),
            ),
            ("No effect here, in any trial", names(&|offer| offer.effect.is_some_and(|effect| effect.is_nothing()))),
        ];
        sentences.extend(
            groups.iter().filter(|(_, names)| !names.is_empty()).map(|(what, names)| format!("{what}: {names}.")),
        );
        sentences
    }

    fn table(&self) -> Table {
        let mut table = Table::new(["rank", "upgrade", "price", "gain", "per 1,000 gp", ""]).right([0, 2, 3, 4]);
        for offer in &self.catalogue.offers {
            let effect = offer.effect.filter(|effect| !effect.is_nothing());
            let gain = effect.map(|effect| self.gain(&effect, 1.0).full(self.change()));
            let worth = effect
                .zip(Shop::per_thousand(&offer.upgrade))
                .map(|(effect, factor)| self.gain(&effect, factor).short(self.change()));
            let (name, price) = (spaced(&offer.upgrade.name), gold(offer.upgrade.price));
            table.row([
                rank_text(offer.standing),
                name,
                price,
                gain.unwrap_or_default(),
                worth.unwrap_or_default(),
                offer.remark(spaced),
            ]);
        }
        table
    }

    fn scatter(&self) -> Scatter {
        let spot = |offer: &Offer| {
            let (label, x, faint) =
                (spaced(&offer.upgrade.name), offer.upgrade.price, !offer.clear || offer.beaten_by.is_some());
            Some(Spot { label, x, y: self.gain(&offer.effect?, 1.0), ink: Ink::variant(0), faint })
        };
        Scatter {
            x: Axis::new("price (gp)", Notation::Amount).including(0.0),
            y: change_axis("gain", self.labels, &self.shop.metric).including(0.0),
            spots: self.catalogue.offers.iter().filter_map(spot).collect(),
        }
    }

    fn add_loadouts(&self, Loadouts { budget, best, tried, exhaustive }: &Loadouts, findings: &mut Findings) {
        let names = |loadout: &Loadout| list(self.shop.names(&loadout.upgrades).into_iter().map(spaced), usize::MAX);
        let mut sentences = Vec::new();
        match best.first().filter(|first| self.gain(&first.effect, 1.0).low > 0.0) {
            None => sentences.push(format!("Nothing within {} clearly improves {}.", gold(*budget), self.metric)),
            Some(first) => {
                let (what, price) = (names(first), gold(first.price));
                sentences.push(format!(
                    "{} and with {}, buy {what}: for {price} that {}.",
                    under(self.shop.best_plans.is_some()),
                    gold(*budget),
                    self.takes(&first.effect)
                ));
                let equals =
                    best[1..].iter().filter(|other| other.standing == first.standing && other.price < first.price);
                sentences.extend(equals.min_by(|a, b| a.price.total_cmp(&b.price)).map(|cheaper| {
                    format!("These trials cannot separate that from {}, for {}.", names(cheaper), gold(cheaper.price))
                }));
                let lines =
                    self.shop.fitting(&first.upgrades).into_iter().map(|fit| format!("{} = {}", fit.path, fit.value));
                findings.paste = Some(("Paste this into a variant:".into(), lines.collect()));
            }
        }
        findings.sentences.splice(0..0, sentences);
        let mut table = Table::new(["rank", "loadout", "price", "gain"]).right([0, 2, 3]);
        for loadout in best {
            let gain = self.gain(&loadout.effect, 1.0).full(self.change());
            table.row([rank_text(Some(loadout.standing)), names(loadout), gold(loadout.price), gain]);
        }
        findings.tables.push(table);
        let tried = counted(*tried as u64, "legal loadout");
        findings.notes.push(match exhaustive {
            true => format!("The budget allows {tried}, and each was tried."),
            false if self.shop.best_plans.is_some() => {
                format!(
                    "There were too many loadouts to find best play for all. The most promising {tried} were tried."
                )
            }
            false => format!("There were too many loadouts to try all. {tried} were, by adding to the most promising."),
        });
    }
}
