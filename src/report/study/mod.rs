//! What a study found: its words for the terminal, and its charts.

mod audit;
mod best_play;
mod combinations;
mod matchup;
mod price;
mod rank;
mod shop;
mod sweep;
mod tune;
mod view;

pub use audit::audit;
pub use best_play::best_play;
pub use combinations::Answers;
pub use matchup::matchup;
pub use price::{price, price_json};
pub use rank::rank;
pub use shop::shop;
pub use sweep::sweep;
pub use tune::{tune, tune_json};

use super::chart::{Axis, Chart};
use super::labels::Labels;
use super::line_up::{from_distance, stock_plans};
use super::numbers::{Figure, Notation, counted};
use super::table::{Table, Tone};
use super::text::{list, paragraph, printable};
use super::view::Audited;
use crate::document::Scenario;
use crate::document::model::Play;
use crate::program::outline::Metric;
use crate::study::{Effect, Standing, Subject, Unchanged, number_in};

/// How many values fit along an axis when each is written out.
const MOST_NAMES: usize = 8;

#[derive(Default)]
pub struct Findings {
    title: String,
    /// What was played.
    scope: String,
    /// The answer first.
    sentences: Vec<String>,
    /// Where some lines of TOML go, and those lines.
    paste: Option<(String, Vec<String>)>,
    tables: Vec<Table>,
    notes: Vec<String>,
    /// Each with its file's name.
    pub charts: Vec<(&'static str, Chart)>,
    /// An audit's verdict on each figure of its leading metrics.
    verdicts: Vec<Audited>,
}

impl Findings {
    fn new(scenario: &Scenario, scope: String) -> Self {
        let title = scenario.heading().to_owned();
        Self { title, scope: format!("{scope}, seed {}", scenario.seed), ..Self::default() }
    }

    /// For a study of one variant, which is named if there are others.
    fn of(subject: Subject, scope: String) -> Self {
        let Subject { scenario, .. } = subject;
        let variant = Some(&subject.variant().name).filter(|_| scenario.variants.len() > 1);
        Self::new(scenario, variant.map_or(scope.clone(), |name| format!("variant {name}: {scope}")))
    }

    /// Says so if best play was found for each thing that it compares.
    pub fn solved(mut self, is_best_play: bool) -> Self {
        let note = "Best play was found again for each, by a search that may leave a few points to be gained.";
        self.notes.extend(is_best_play.then(|| note.into()));
        self
    }

    /// Says what the figures rest on besides luck: the plans, the distance and these assumptions.
    pub fn resting_on(
        mut self,
        subject: Subject,
        is_best_play: bool,
        assumptions: &[String],
        is_audited: bool,
    ) -> Self {
        let (plans, mut facts) = (stock_plans(subject.variant()), Vec::new());
        match &subject.document().play {
            Some(Play::Battle(battle)) => {
                let sides = battle.sides.keys().zip(&plans).map(|(side, plan)| format!("{side}: {plan}"));
                let stock = format!("the stock plans ({})", Vec::from_iter(sides).join("; "));
                facts.push(format!("{}, {}", if is_best_play { "best play" } else { &stock }, from_distance(battle)));
            }
            _ if is_best_play => facts.push("the best plan".into()),
            _ if plans[0].is_empty() => facts.push("the stock plan".into()),
            _ => facts.push(format!("the stock plan ({})", plans[0])),
        }
        if !assumptions.is_empty() {
            facts.push(format!("{}: {}", counted(assumptions.len() as u64, "assumption"), list(assumptions, 4)));
        }
        let remedy = " To see what holds, give the same command with --audit.";
        let remedy = if is_best_play || is_audited { "" } else { remedy };
        self.notes.push(format!("The figures are for {}.{remedy}", facts.join(", and rest on ")));
        self.solved(is_best_play)
    }

    /// An empty chart under the first sentence.
    fn chart(&self) -> Chart {
        Chart::new(self.sentences[0].trim_end_matches('.'), format!("{} · evenkeel", self.scope))
    }

    /// It holds `Tone`'s escapes.
    pub fn terminal(&self) -> String {
        let mut out = Tone::Strong.paragraph("", &self.title) + &Tone::Faint.paragraph("", &self.scope) + "\n";
        for (place, sentence) in self.sentences.iter().enumerate() {
            out += &if place == 0 { Tone::Strong } else { Tone::Plain }.paragraph("• ", sentence);
        }
        if let Some((place, lines)) = &self.paste {
            out += &format!("\n{}", paragraph("", place));
            out.extend(lines.iter().map(|line| format!("    {}\n", printable(line))));
        }
        out.extend(
            self.tables.iter().filter(|table| !table.rows.is_empty()).map(|table| format!("\n{}", table.terminal())),
        );
        out + "\n" + &self.notes.iter().map(|note| Tone::Faint.paragraph("", note)).collect::<String>()
    }
}

/// How a claim that other plans might overturn begins.
fn under(is_best_play: bool) -> &'static str {
    if is_best_play { "Under best play" } else { "Under the stock plans" }
}

fn notation(metric: &Metric) -> Notation {
    Notation::of(metric.is_rate())
}

/// `takes sunk from 9.1% to 4.0%`
fn takes(name: &str, metric: &Metric, unchanged: &Unchanged, effect: &Effect) -> String {
    let reach = effect.level.interval.map_or(0.0, |interval| interval.half_width());
    let matched = effect.matched_means.map(|means| means.map(|mean| Figure::new(mean, mean - reach, mean + reach)));
    let figures = matched.unwrap_or([&unchanged.estimate, &effect.level].map(Figure::from));
    let [from, to] = figures.map(|figure| figure.short(notation(metric)));
    let among = if matched.is_some() { ", in the trials that count either way" } else { "" };
    let lost = effect.arrivals_lost.map(|lost| format!(", though arrivals fall by {}", Notation::Percent.margin(lost)));
    format!("takes {name} from {from} to {to}{among}{}", lost.unwrap_or_default())
}

/// Says so if many of the wins that a metric counts were escapes.
fn escape_note(name: &str, bound: &str, driven_off: f64) -> Option<String> {
    let share = Notation::Percent.plain((driven_off * 100.0).round() / 100.0);
    (driven_off >= 0.01)
        .then(|| format!("In {bound}{share} of the wins that {name} counts, the losers were only driven off."))
}

/// How to read the effects of a study that compares many changes with the unchanged variant.
fn effect_notes(name: &str, metric: &Metric, unchanged: &Unchanged) -> impl Iterator<Item = String> + use<> {
    let together = "The intervals are widened, so that all hold together 19 times in 20.";
    let matched =
        metric.conditional.then_some("Each change is judged over the trials that count both with it and without it.");
    [together].into_iter().chain(matched).map(String::from).chain(escape_note(name, "", unchanged.driven_off))
}

fn metric_axis(labels: Labels, metric: &Metric) -> Axis {
    Axis::new(labels.with_unit(metric), notation(metric))
}

/// An axis for a `what`, such as a gain, in a metric.
fn change_axis(what: &str, labels: Labels, metric: &Metric) -> Axis {
    let unit = if metric.is_rate() { " (percentage points)" } else { "" };
    Axis::new(format!("{what} in {}{unit}", labels.with_unit(metric)), notation(metric).difference())
}

/// An axis for a knob's values, and where each stands on it: by size if all are numbers, and else in order.
fn knob_axis(label: String, values: &[&str]) -> (Axis, Vec<f64>) {
    match values.iter().map(|value| number_in(value)).collect::<Option<Vec<f64>>>() {
        Some(numbers) => {
            let axis = Axis::new(label, Notation::of(values.iter().all(|value| value.contains('%'))));
            let whole = values.iter().all(|value| !value.contains(['.', '%']));
            (if whole { axis.whole() } else { axis }, numbers)
        }
        None if let Some((counts, dice)) = dice_counts(values).filter(|_| values.len() > MOST_NAMES) => {
            (Axis::new(format!("{label} = N{dice}"), Notation::Amount).whole(), counts)
        }
        None => {
            let names = values.iter().map(|value| value.to_string()).collect();
            (Axis::named(label, names), (0..values.len()).map(|place| place as f64).collect())
        }
    }
}

/// For values such as `2d6` and `3d6`, the numbers that they start with and the rest, which they share.
fn dice_counts<'v>(values: &[&'v str]) -> Option<(Vec<f64>, &'v str)> {
    let dice = values.first()?.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((values.iter().map(|value| number_in(value.strip_suffix(dice)?)).collect::<Option<_>>()?, dice))
}

/// `3`, or `=3` for a tie.
fn rank_text(standing: Option<Standing>) -> String {
    standing.map(|Standing { rank, tied, .. }| format!("{}{rank}", if tied { "=" } else { "" })).unwrap_or_default()
}

/// `1,500 gp`
fn gold(price: f64) -> String {
    format!("{} gp", Notation::Amount.plain(price))
}

const NO_FIGURE: Figure = Figure { value: f64::NAN, low: f64::NAN, high: f64::NAN };
