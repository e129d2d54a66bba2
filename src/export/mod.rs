//! Tables and stat blocks as Homebrewery's Markdown, so that tuned numbers go back into the book.

mod stat_block;
mod table;

use std::collections::BTreeMap;

use crate::document::model::{Code, Document, RoutineKind};
use crate::fault::{Fault, Result};
use crate::script::ast::{ExprKind, Stmt, StmtKind};
use crate::script::walk;
use crate::words::text;

/// In the order of `ABILITIES`.
pub const ABILITY_NAMES: [&str; 6] = ["Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"];
/// Of params that name other params.
const DEEPEST: usize = 4;
/// A param that is longer than this is a rule, and keeps its name.
const LONGEST_PARAM: usize = 60;

/// `wanted` is a name, or a path such as `tables.weather`.
pub fn markdown(document: &Document, wanted: &str) -> Result<String> {
    let tables = document.routines.iter().filter_map(|(name, routine)| match &routine.kind {
        RoutineKind::Table(table) => Some(("tables", name, Ok((routine, table)))),
        _ => None,
    });
    let blocks = document.stat_blocks.iter();
    let all: Vec<_> = tables
        .chain(blocks.map(|(name, block)| (if block.creature { "creatures" } else { "ships" }, name, Err(block))))
        .collect();
    let path = |(kind, name, _): &(&str, &String, _)| format!("{kind}.{name}");
    match all.iter().filter(|thing| thing.1 == wanted || path(thing) == wanted).collect::<Vec<_>>()[..] {
        [(_, name, Ok((routine, table)))] => Ok(table::markdown(document, name, routine, table)),
        [(_, name, Err(block))] => Ok(stat_block::markdown(document, name, block)),
        [] => Err(Fault::new(format!("there is no table, ship or creature `{wanted}`"))
            .help("`evenkeel show` prints all that a scenario holds")
            .suggest(wanted, all.iter().flat_map(|thing| [thing.1.clone(), path(thing)]))),
        [first, ref others @ ..] => Err(Fault::new(format!("more than one thing is called `{wanted}`")).help(format!(
            "write `{}` or `{}`",
            path(first),
            others.first().map(|other| path(other)).unwrap_or_default()
        ))),
    }
}

/// `sailing_ship` as `Sailing Ship`.
fn title(name: &str) -> String {
    let word = |word: &str| match word {
        "dc" | "ac" | "hp" => word.to_uppercase(),
        _ => word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect(),
    };
    text::markdown(&name.split('_').map(word).collect::<Vec<_>>().join(" "))
}

/// A script on one line, with each param's value in place of its name. `own` names are not params there.
pub fn spelled_out(document: &Document, code: &Code, own: &[&str], depth: usize) -> String {
    let (statements, expressions) = (walk::statements(&code.tree), walk::expressions(&code.tree));
    let mut locals = own.to_vec();
    locals.extend(statements.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Let { name, .. } => Some(name.text.as_str()),
        StmtKind::For { query, .. } => Some(query.item.text.as_str()),
        _ => None,
    }));
    let mut words = BTreeMap::new();
    for expr in expressions {
        match &expr.kind {
            ExprKind::Query(query) => locals.push(&query.item.text),
            // Its span takes in any parentheses around it.
            ExprKind::Word(word) => words.extend(code.text[..expr.span.end].rfind(word).map(|at| (at, word))),
            _ => {}
        }
    }
    let mut text = code.text.to_string();
    for (at, word) in words.into_iter().rev().filter(|(_, word)| depth < DEEPEST && !locals.contains(&word.as_str())) {
        if let Some(value) = document.params.get(word).map(|param| &param.code)
            && let [Stmt { kind: StmtKind::Expr(only), .. }] = &value.tree[..]
            && value.text.len() <= LONGEST_PARAM
        {
            let spelled = spelled_out(document, value, &[], depth + 1);
            let is_part = matches!(only.kind, ExprKind::Binary { .. } | ExprKind::Not(_)) && code.text.trim() != word;
            text.replace_range(at..at + word.len(), &if is_part { format!("({spelled})") } else { spelled });
        }
    }
    one_line(&text)
}

fn one_line(script: &str) -> String {
    // A `#` between quotes starts no comment.
    let bare = script.lines().map(|line| {
        let comment = line.match_indices('#').find(|(at, _)| line[..*at].matches('\'').count() % 2 == 0);
        line[..comment.map_or(line.len(), |(at, _)| at)].trim()
    });
    let mut line = String::new();
    for piece in bare.filter(|piece| !piece.is_empty()) {
        let runs_on =
            line.ends_with(['{', '(', ',', '+', '-', '*', '/', ';']) || line.ends_with(" and") || line.ends_with(" or");
        if !line.is_empty() {
            line += if runs_on || piece.starts_with(['}', ')']) || piece.starts_with("else") { " " } else { "; " };
        }
        line += piece;
    }
    line
}
