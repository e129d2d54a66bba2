//! A sweep: how far a metric moves over the grid, as lines for one knob and heat maps for more.

use indexmap::IndexMap;

use super::{Findings, NO_FIGURE, escape_note, knob_axis, metric_axis, notation};
use crate::document::Scenario;
use crate::program::outline::{Metric, MetricKind, Role};
use crate::report::chart::{Chart, HeatMap, Ink, Lines, Series, Shading, Tile};
use crate::report::labels::Labels;
use crate::report::numbers::{Figure, Notation, counted};
use crate::report::table::Table;
use crate::report::text::{capital, list};
use crate::stats::Matched;
use crate::study::survivors::MatchedExtremes;
use crate::study::sweep::Grid;
use crate::study::{Mean, SweepResults};

/// Of those chosen for the user, along one axis and over a grid.
const MOST_METRICS: [usize; 2] = [4, 2];
/// These mostly repeat the outcome, since a lost ship stops counting.
const CUT_SHORT: [Role; 2] = [Role::Days, Role::Miles];
const MOST_SENTENCES: usize = 6;
const MOST_ROWS: usize = 30;
const MOST_PANELS: usize = 12;

struct Results<'a> {
    scenario: &'a Scenario,
    grid: &'a Grid,
    means: &'a SweepResults,
    matched: &'a [MatchedExtremes],
}

/// The points at which one variant's metric is lowest and highest.
struct Swing {
    low: (usize, Mean),
    high: (usize, Mean),
    /// Whether they differ by more than the extremes of so many points could by luck.
    clear: bool,
}

/// `wanted` names the metrics to show. With none, those that move most are shown.
pub fn sweep(
    scenario: &Scenario,
    grid: &Grid,
    means: &SweepResults,
    matched: &[MatchedExtremes],
    wanted: &[String],
) -> Findings {
    let results = Results { scenario, grid, means, matched };
    let each =
        if grid.variants.len() > 1 { format!(" for each of {} variants", grid.variants.len()) } else { String::new() };
    let scope = format!("{} of {}{each}", counted(grid.size() as u64, "point"), counted(means.trials, "trial"));
    let mut findings = Findings::new(scenario, scope);
    let metrics = results.metrics(wanted);
    let mut variants: Vec<usize> = (0..grid.variants.len()).collect();
    variants.sort_by_key(|&variant| !results.swing(variant, metrics[0]).is_some_and(|swing| swing.clear));
    let lead = variants.iter().map(|&variant| results.sentence(variant, metrics[0]));
    let others = metrics[1..].iter().map(|metric| results.sentence(variants[0], metric));
    findings.sentences = lead.take(MOST_SENTENCES).chain(others).collect();

    let labels = results.labels();
    // Side by side there is room for several variants of one metric, or several metrics of one variant.
    let columns: Vec<_> = match grid.variants.len() {
        1 => metrics.iter().map(|metric| (labels.metric(metric), 0, *metric)).collect(),
        _ => (0..grid.variants.len().min(MOST_SENTENCES))
            .map(|each| {
                (format!("{} {}", labels.metric(metrics[0]), labels.under(results.in_scenario(each))), each, metrics[0])
            })
            .collect(),
    };
    if grid.size() <= MOST_ROWS {
        findings.tables.push(results.table(&columns));
    }
    findings.notes.extend(metrics.iter().flat_map(|metric| results.cautions(metric)));
    if wanted.is_empty() {
        findings.notes.push("Every metric is in sweep.csv; choose those shown here with --metric.".into());
    }
    let chart = findings.chart();
    let chart = if grid.axes.len() == 1 {
        results.lines(chart, &metrics)
    } else {
        results
            .heat_maps(chart, &metrics[..if wanted.is_empty() && grid.variants.len() > 1 { 1 } else { metrics.len() }])
    };
    findings.charts.push(("sweep.png", chart));
    findings
}

impl<'a> Results<'a> {
    fn labels(&self) -> Labels<'a> {
        Labels(self.scenario)
    }

    /// The place of one of the grid's variants among the scenario's.
    fn in_scenario(&self, variant: usize) -> usize {
        self.scenario.variant_named(&self.grid.variants[variant]).unwrap_or(variant)
    }

    /// Never empty.
    fn metrics(&self, wanted: &[String]) -> Vec<&'a Metric> {
        let variants = 0..self.grid.variants.len();
        let all: IndexMap<&String, &Metric> = self.means.cells().map(|cell| (&cell.metric.name, cell.metric)).collect();
        if !wanted.is_empty() {
            return wanted.iter().filter_map(|name| all.get(name).copied()).collect();
        }
        let movement = |metric: &Metric| {
            let swings = variants.clone().filter_map(|variant| self.swing(variant, metric)).filter(|swing| swing.clear);
            swings.map(|swing| swing.size()).fold(0.0, f64::max)
        };
        let mut moving: Vec<(&Metric, f64)> = all.values().map(|metric| (*metric, movement(metric))).collect();
        // One outcome leads, since the others mirror it: the loss of the ship, or else the first, if it moves.
        let outcomes = moving.iter().filter(|(metric, _)| metric.kind == MetricKind::Outcome);
        let outcome = outcomes
            .min_by_key(|(metric, size)| (*size == 0.0, metric.role != Role::Sunk, metric.more_is_better != Some(true)))
            .copied();
        moving.retain(|(metric, size)| {
            *size > 0.0 && metric.kind != MetricKind::Outcome && !CUT_SHORT.contains(&metric.role)
        });
        moving.sort_by(|a, b| b.1.total_cmp(&a.1));
        let outcome = outcome.filter(|(_, size)| *size > 0.0 || moving.is_empty());
        let asked = all.values().copied().find(|metric| self.scenario.is_answer(&metric.name));
        let others = outcome.into_iter().chain(moving).map(|(metric, _)| metric).filter(|it| Some(*it) != asked);
        asked.into_iter().chain(others).take(MOST_METRICS[usize::from(self.grid.axes.len() > 1)]).collect()
    }

    fn figure(&self, point: usize, variant: usize, metric: &Metric) -> Option<Figure> {
        self.means.mean(point, variant, &metric.name).map(figure_of)
    }

    fn swing(&self, variant: usize, metric: &Metric) -> Option<Swing> {
        let [low, high] = self.means.extremes(variant, &metric.name)?;
        Some(Swing { low, high, clear: self.rises(variant, metric, low.0, high.0) })
    }

    /// Whether it is higher at one point than at another, by more than any two of so many could be by luck.
    fn rises(&self, variant: usize, metric: &Metric, from: usize, to: usize) -> bool {
        let interval = |point: usize| self.means.mean(point, variant, &metric.name)?.joint_interval;
        interval(from).zip(interval(to)).is_some_and(|(from, to)| from.high < to.low)
    }

    /// `params.dc = 12 and params.damage = 4d10`, from the axis `first` on.
    fn setting(&self, point: usize, first: usize) -> String {
        let axes = self.grid.axes.iter().enumerate().skip(first);
        list(axes.map(|(axis, (path, _))| format!("{path} = {}", self.grid.value(point, axis))), usize::MAX)
    }

    fn sentence(&self, variant: usize, metric: &Metric) -> String {
        let name = match self.scenario.variants.len() {
            1 => self.labels().named_metric(metric),
            _ => format!(
                "{}, {}",
                capital(&self.labels().under(self.in_scenario(variant))),
                self.labels().named_metric(metric)
            ),
        };
        let Some(swing) = self.swing(variant, metric) else {
            return format!("{name} is measured in no trial.");
        };
        let course = self.course(&name, variant, metric, &swing);
        let (Swing { low, high, clear }, trials) = (swing, self.means.trials);
        if !clear || low.1.trials.min(high.1.trials) == trials {
            return course;
        }
        let found = self.matched.iter().find(|it| it.variant == variant && it.metric == metric.name);
        let Some(Matched { difference, left_out, .. }) = found.map(|found| found.matched) else {
            return format!("{course} Those means are of different trials, so they may not be comparable.");
        };
        let gap = Figure::from(&difference).full(notation(metric).difference());
        let [lower, higher] = [low, high].map(|(point, _)| self.setting(point, 0));
        let looks = format!("{name} looks lower at {lower} than at {higher}");
        match difference.diff / (high.1.value - low.1.value) {
            _ if left_out == 0 => course,
            _ if difference.is_nothing() => {
                format!(
                    "{looks} only because different trials count: among those that count at both, it does not change."
                )
            }
            ..0.5 => format!(
                "{looks} mostly because different trials count: among those that count at both, the gap is {gap}."
            ),
            _ => format!("{course} Among the trials that count at both extremes, the gap is {gap}."),
        }
    }

    /// What could mislead a reader of a metric's figures.
    fn cautions(&self, metric: &Metric) -> impl Iterator<Item = String> {
        let means = || self.means.cells().filter(|cell| cell.metric.name == metric.name).filter_map(|cell| cell.mean);
        let (name, trials) = (self.labels().named_metric(metric), self.means.trials);
        let fewest = means().map(|mean| mean.trials).min().filter(|&fewest| fewest < trials - trials / 50);
        let selected = fewest.map(|fewest| {
            let share = Notation::Percent.plain(fewest as f64 / trials as f64);
            format!("Each figure of {name} is of the trials that count at its point, which are as few as {share}.")
        });
        let thin = means().any(|mean| mean.thin).then(|| {
            format!("Some figures of {name} turn on rare trials, so their intervals may be too narrow. sweep.csv marks them thin.")
        });
        let driven_off = means().map(|mean| mean.driven_off).fold(0.0, f64::max);
        let escapes = escape_note(&name, "up to ", driven_off);
        [selected, thin, escapes].into_iter().flatten()
    }

    /// How each point's own mean runs over the grid.
    fn course(&self, name: &str, variant: usize, metric: &Metric, &Swing { low, high, clear }: &Swing) -> String {
        let [least, most] = [low, high].map(|(_, mean)| figure_of(mean).short(notation(metric)));
        if low.1.value == high.1.value {
            format!("{name} is {least} at every point.")
        } else if !clear {
            format!("{name} shows no clear change: it stays between {least} and {most}.")
        } else if let [(path, values)] = &self.grid.axes[..]
            && values.iter().all(|value| value.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
        {
            let last = values.len() - 1;
            let peaks = [0, last].into_iter().all(|end| self.rises(variant, metric, end, high.0));
            let dips = [0, last].into_iter().all(|end| self.rises(variant, metric, low.0, end));
            let figure =
                |point| self.figure(point, variant, metric).map(|at| at.short(notation(metric))).unwrap_or_default();
            if peaks || dips {
                let (verb, turn) = if peaks { ("peaks at", high.0) } else { ("dips to", low.0) };
                let ends = list([0, last].map(|end| format!("{} at {}", figure(end), values[end])), 2);
                return format!("{name} {verb} {} at {path} = {}, between {ends}.", figure(turn), values[turn]);
            }
            let (verb, from, to) = if low.0 < high.0 { ("rises", low.0, high.0) } else { ("falls", high.0, low.0) };
            let [was, is] = [from, to].map(figure);
            format!("{name} {verb} from {was} to {is} as {path} goes from {} to {}.", values[from], values[to])
        } else {
            format!(
                "{name} runs from {least}, at {}, to {most}, at {}.",
                self.setting(low.0, 0),
                self.setting(high.0, 0)
            )
        }
    }

    fn table(&self, columns: &[(String, usize, &Metric)]) -> Table {
        let axes = self.grid.axes.len();
        let paths = self.grid.axes.iter().map(|(path, _)| path.to_string());
        let mut table =
            Table::new(paths.chain(columns.iter().map(|column| column.0.clone()))).right(axes..axes + columns.len());
        for point in 0..self.grid.size() {
            let figures = columns.iter().map(|(_, variant, metric)| {
                self.figure(point, *variant, metric).map(|figure| figure.full(notation(metric))).unwrap_or_default()
            });
            table.row((0..axes).map(|axis| self.grid.value(point, axis).to_owned()).chain(figures));
        }
        table
    }

    fn lines(&self, chart: Chart, metrics: &[&Metric]) -> Chart {
        let (path, values) = &self.grid.axes[0];
        let (axis, places) = knob_axis(path.to_string(), &values.iter().map(String::as_str).collect::<Vec<_>>());
        let series = |metric, variant: usize| {
            let figures = (0..places.len()).map(|point| self.figure(point, variant, metric).unwrap_or(NO_FIGURE));
            let mut points: Vec<_> = places.iter().copied().zip(figures).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let label = if self.scenario.variants.len() > 1 {
                self.labels().variant(self.in_scenario(variant))
            } else {
                String::new()
            };
            Series { label, ink: Ink::variant(self.in_scenario(variant)), points }
        };
        let chart = chart.note("Bands are 95% intervals.").columns(metrics.len().min(2));
        metrics.iter().fold(chart, |chart, metric| {
            let series = (0..self.grid.variants.len()).map(|variant| series(metric, variant)).collect();
            let lines = Lines::new(axis.clone(), metric_axis(self.labels(), metric), series);
            chart.plot(if places.len() <= MOST_ROWS { lines.dotted() } else { lines })
        })
    }

    /// A map of the first two axes for each metric, variant and setting of the other axes.
    fn heat_maps(&self, mut chart: Chart, metrics: &[&Metric]) -> Chart {
        let [(down, rows), (across, columns), ..] = &self.grid.axes[..] else { return chart };
        let (layers, variants) = (self.grid.size() / (rows.len() * columns.len()), self.grid.variants.len());
        let panels = metrics.len() * variants * layers;
        for panel in 0..panels.min(MOST_PANELS) {
            let (metric, variant, layer) =
                (metrics[panel / (variants * layers)], panel / layers % variants, panel % layers);
            let tile = |row: usize, column: usize| {
                let figure = self.figure((row * columns.len() + column) * layers + layer, variant, metric);
                let text = figure.map(|figure| brief(figure, metric)).unwrap_or_default();
                Tile { value: figure.unwrap_or(NO_FIGURE).value, text }
            };
            // One scale of colour serves all of a metric's maps.
            let swings = (0..variants).filter_map(|variant| self.swing(variant, metric));
            let values = swings.fold(metric_axis(self.labels(), metric), |axis, swing| {
                axis.including(swing.low.1.value).including(swing.high.1.value)
            });
            let name = (self.scenario.variants.len() > 1).then(|| self.labels().variant(self.in_scenario(variant)));
            let heading: Vec<_> = [self.labels().with_unit(metric)]
                .into_iter()
                .chain(name)
                .chain((self.grid.axes.len() > 2).then(|| self.setting(layer, 2)))
                .collect();
            let map = HeatMap {
                x_label: across.to_string(),
                columns: columns.clone(),
                y_label: down.to_string(),
                rows: rows.clone(),
                tiles: (0..rows.len())
                    .map(|row| (0..columns.len()).map(|column| tile(row, column)).collect())
                    .collect(),
                values,
                shading: Shading::Rising,
            };
            chart = chart.panel(heading.join(", "), map);
        }
        if panels > MOST_PANELS { chart.note(format!("The first {MOST_PANELS} of {panels} maps.")) } else { chart }
    }
}

impl Swing {
    /// In standard deviations of one trial, so that metrics can be compared. A constant that moves counts as one.
    fn size(&self) -> f64 {
        let (gap, spread) =
            (self.high.1.value - self.low.1.value, self.low.1.sd.unwrap_or(0.0).max(self.high.1.sd.unwrap_or(0.0)));
        if spread > 0.0 { gap / spread } else { 1.0 }
    }
}

fn figure_of(mean: Mean) -> Figure {
    Figure::within(mean.value, mean.interval)
}

/// Two or three digits, for a small cell.
fn brief(figure: Figure, metric: &Metric) -> String {
    let reach = (0.05 * figure.value.abs()).max(if metric.is_rate() { 0.005 } else { 0.0 });
    Figure::new(figure.value, figure.low.min(figure.value - reach), figure.high.max(figure.value + reach))
        .short(notation(metric))
}
