//! A ranking of knobs, and its tornado chart.

use super::{Findings, change_axis, effect_notes, notation, rank_text, takes};
use crate::report::chart::{Ink, Intervals, Mark, Row};
use crate::report::labels::Labels;
use crate::report::numbers::{Figure, count, counted};
use crate::report::table::Table;
use crate::report::text::list;
use crate::stats::Interval;
use crate::study::Subject;
use crate::study::knobs::{Kind, Way};
use crate::study::rank::{Ranked, Ranking};

/// Of each kind.
const MOST_SHOWN: usize = 8;
/// Of one knob's choices.
const MOST_BARS: usize = 4;
const WAYS: [(Way, &str); 3] = [(Way::Down, "turned down"), (Way::Up, "turned up"), (Way::Switched, "switched")];

pub fn rank(subject: Subject, ranking: &Ranking) -> Findings {
    let in_play = ranking.knobs.iter().filter(|ranked| !ranked.knob.turns.is_empty()).count();
    let trials = counted(subject.scenario.trials, "trial");
    let mut findings =
        Findings::of(subject, format!("{}, with {trials} for each of the leaders", counted(in_play as u64, "knob")));
    let largest = |test: fn(&Ranked) -> bool| {
        Kind::BOTH.map(|kind| {
            let of_kind = ranking.knobs.iter().filter(|ranked| test(ranked) && ranked.knob.kind() == kind);
            of_kind.take(MOST_SHOWN).collect::<Vec<_>>()
        })
    };
    let kinds = largest(|ranked| ranked.standing.is_some());
    let shown = kinds.concat();
    findings.sentences = sentences(ranking, &shown);
    findings.tables.extend(Kind::BOTH.into_iter().zip(&kinds).map(|(kind, shown)| table(ranking, kind, shown)));
    findings.notes = notes(ranking, shown.len());
    findings.notes.extend(effect_notes(&ranking.metric.name, &ranking.metric, &ranking.unchanged));

    // With no clear effect to show, the chart shows how small the largest are.
    let drawn = if shown.is_empty() { largest(|ranked| ranked.largest().is_some()) } else { kinds };
    let change = notation(&ranking.metric).difference();
    let row = |ranked: &&Ranked| {
        let mut effects: Vec<_> = ranked.effects().collect();
        if effects.len() > MOST_BARS {
            effects.sort_by(|a, b| b.1.difference.diff.abs().total_cmp(&a.1.difference.diff.abs()));
        }
        let marks = effects.into_iter().take(MOST_BARS).map(|(turn, effect)| {
            let figure = Figure::from(&effect.difference);
            Mark::new(figure, ink(turn.way), format!("{}: {}", turn.value, figure.short(change)))
                .faint(!figure.is_clear())
        });
        let guess = if ranked.knob.assumption.is_some() { ", assumed" } else { "" };
        Row { label: format!("{} ({}{guess})", ranked.knob.path, ranked.knob.value), marks: marks.collect() }
    };
    let axis = change_axis("change", Labels(subject.scenario), &ranking.metric);
    let is_used =
        |way: Way| drawn.iter().flatten().flat_map(|ranked| ranked.effects()).any(|(turn, _)| turn.way == way);
    let keyed = WAYS
        .into_iter()
        .filter(|(way, _)| is_used(*way))
        .fold(findings.chart(), |chart, (way, name)| chart.key(name, ink(way)));
    let note = "Each knob is turned alone, from the value in brackets. The whiskers all hold together 19 times in 20.";
    let panels = Kind::BOTH.into_iter().zip(drawn).filter(|(_, knobs)| !knobs.is_empty());
    let chart = panels.fold(keyed.note(note), |chart, (kind, knobs)| {
        chart.panel(plural(kind), Intervals::bars(axis.clone(), knobs.iter().map(row).collect()))
    });
    findings.charts.push(("rank.png", chart));
    findings
}

fn plural(kind: Kind) -> &'static str {
    match kind {
        Kind::Nudge => "numbers",
        Kind::Switch => "switches",
    }
}

fn ink(way: Way) -> Ink {
    Ink::variant(way as usize)
}

fn sentences(ranking: &Ranking, shown: &[&Ranked]) -> Vec<String> {
    let (name, notation) = (&ranking.metric.name, notation(&ranking.metric));
    let unchanged = Figure::from(&ranking.unchanged.estimate);
    let lead = |(kind, leaders): (Kind, &Vec<usize>)| {
        let Ranked { knob, .. } = &ranking.knobs[*leaders.first()?];
        let (turn, effect) = ranking.knobs[leaders[0]].largest()?;
        let change = match turn.value.as_str() {
            "off" if knob.value == "on" => "switching it off".into(),
            value => format!("going from {} to {value}", knob.value),
        };
        let tied = list(leaders[1..].iter().map(|&other| ranking.knobs[other].knob.path.to_string()), 3);
        let place = if tied.is_empty() { "matters most" } else { "is among those that matter most" };
        let takes = takes(&ranking.metric.name, &ranking.metric, &ranking.unchanged, effect);
        let finding = format!("Of the {}, {} {place}: {change} {takes}.", plural(kind), knob.path);
        Some([Some(finding), (!tied.is_empty()).then(|| format!("These trials cannot separate it from {tied}."))])
    };
    let mut sentences: Vec<String> =
        Kind::BOTH.into_iter().zip(&ranking.leaders).filter_map(lead).flatten().flatten().collect();
    if sentences.is_empty() {
        sentences.push(format!("No knob clearly moves {name}, which is {}.", unchanged.full(notation)));
    }
    let is_rare = |each: &&Ranked| each.effects().any(|(_, effect)| effect.difference.unseen != Interval::ZERO);
    let rare = ranking.knobs.iter().filter(|each| !each.clear).filter(is_rare);
    let rare = list(rare.map(|each| each.knob.path.to_string()), 3);
    sentences.extend((!rare.is_empty()).then(|| format!("Too rare to judge without more --trials: {rare}.")));
    let guesses =
        list(shown.iter().filter(|each| each.knob.assumption.is_some()).map(|each| each.knob.path.to_string()), 5);
    sentences.extend(
        (!guesses.is_empty()).then(|| format!("The answer rests on guesses where the rule text is silent: {guesses}.")),
    );
    sentences
}

fn table(ranking: &Ranking, kind: Kind, shown: &[&Ranked]) -> Table {
    let change = notation(&ranking.metric).difference();
    let mut table = Table::new(["rank", plural(kind), "from", "to", &ranking.metric.name, ""]).right([0, 4]);
    for (ranked, (turn, effect)) in shown.iter().filter_map(|ranked| Some((ranked, ranked.largest()?))) {
        let (knob, effect) = (&ranked.knob, Figure::from(&effect.difference).full(change));
        let guess = if knob.assumption.is_some() { "assumed" } else { "" };
        table.row([&rank_text(ranked.standing), &knob.path.to_string(), &knob.value, &turn.value, &effect, guess]);
    }
    table
}

fn notes(ranking: &Ranking, shown: usize) -> Vec<String> {
    let how_many = |test: fn(&Ranked) -> bool| ranking.knobs.iter().filter(|ranked| test(ranked)).count();
    let rest = [
        (how_many(|each| each.standing.is_some()) - shown, "with smaller effects"),
        (
            how_many(|each| each.standing.is_none() && each.effects().any(|(_, effect)| !effect.is_nothing())),
            "within noise",
        ),
        (
            how_many(|each| each.largest().is_some() && each.effects().all(|(_, effect)| effect.is_nothing())),
            "that changed no trial",
        ),
        (
            how_many(|each| each.knob.turns.is_empty() && !each.knob.is_zero()),
            "untouched, since nothing here reads them",
        ),
    ];
    let rest = list(
        rest.iter().filter(|(knobs, _)| *knobs > 0).map(|(knobs, how)| format!("{} {how}", count(*knobs as u64))),
        9,
    );
    let broken = ranking.knobs.iter().flat_map(|each| each.knob.turns.iter().zip(&each.results));
    let broken = list(broken.filter(|(_, result)| result.is_err()).map(|(turn, _)| turn.setting.to_string()), 3);
    let zeros = list(ranking.knobs.iter().filter(|each| each.knob.is_zero()).map(|each| each.knob.path.to_string()), 5);
    let notes = [
        (!zeros.is_empty()).then(|| format!("Left out, since 0 gives no scale for a nudge (try `sweep`): {zeros}.")),
        (!rest.is_empty()).then(|| format!("The other knobs are in rank.csv: {rest}.")),
        (!broken.is_empty()).then(|| format!("Some turns could not be played, and rank.csv says why: {broken}.")),
    ];
    notes.into_iter().flatten().collect()
}
