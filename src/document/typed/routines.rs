//! Rules, tables and checks.

use super::exists;
use super::{each, formula, label, name, only_built_in, required};
use crate::document::code::syntax_fault;
use crate::document::limits;
use crate::document::model::{Arg, Check, Code, Name, Named, RollTable, Routine, RoutineKind, Row, Rule};
use crate::document::model::{Columns, Phase};
use crate::document::node::Item;
use crate::document::node::Node;
use crate::document::rows;
use crate::document::shape::Naming;
use crate::document::validate::check_name;
use crate::fault::{Fault, Result};
use crate::script;

pub fn all(root: &Node, phases: &Named<Phase>) -> Result<Named<Routine>> {
    let mut routines = each(root, "rules", "rule", |_, node| routine(node, RoutineKind::Rule(rule(node, phases)?)))?;
    routines.extend(each(root, "tables", "table", |_, node| routine(node, RoutineKind::Table(table(node)?)))?);
    routines.extend(each(root, "checks", "check", |_, node| routine(node, RoutineKind::Check(check(node)?.into())))?);
    Ok(routines)
}

fn routine(node: &Node, kind: RoutineKind) -> Result<Routine> {
    let mut args: Vec<Arg> = Vec::new();
    for Name { text, place } in node.list("args").iter().map(name) {
        let (text, type_name) =
            text.split_once(':').map_or((text.trim(), None), |(name, of)| (name.trim(), Some(of.trim())));
        check_name(text, &place, Naming::Word)?;
        if args.iter().any(|arg| arg.name.text == text) {
            return Err(Fault::at(&place, format!("two arguments are named `{text}`")));
        }
        args.push(Arg { name: Name { text: text.into(), place }, type_name: type_name.map(String::from) });
    }
    Ok(Routine { args, kind, label: label(node), place: node.key.clone(), built_in: only_built_in(node) })
}

/// The index of a rule's phase, and the event that the rule runs on.
fn phase_and_event(node: &Node, phases: &Named<Phase>) -> Result<(Option<usize>, Option<Name>)> {
    let own = node.get("on").map(name);
    let Some(named) = node.get("phase") else { return Ok((None, own)) };
    let named = exists(name(named), "phase", phases)?;
    let (index, _, phase) = phases.get_full(&named.text).expect("it exists");
    match (own, &phase.on) {
        (Some(own), Some(on)) if own.text != on.text => {
            let message = format!("the phase `{}` is on `{}`, so its rules are too", named.text, on.text);
            Err(Fault::at(&own.place, message).help("leave out `on`, or write `phase = false`"))
        }
        (_, Some(on)) => Ok((Some(index), Some(on.clone()))),
        (None, None) if !named.place.source.built_in => {
            let message = format!("the phase `{}` has no event, so this rule would never run", named.text);
            Err(Fault::at(&named.place, message).help("give the rule, or the phase, an `on`"))
        }
        // Such a phase is only a name for an order, so the rule's own takes its place.
        (own, None) => Ok((node.get("order").is_none().then_some(index), own)),
    }
}

fn rule(node: &Node, phases: &Named<Phase>) -> Result<Rule> {
    let (phase, on) = phase_and_event(node, phases)?;
    let recharge = |node: &Node| Code::parse(&name(node).text.into(), &node.place, script::parse_duration);
    Ok(Rule {
        script: required(node, "do")?.script()?,
        on,
        phase,
        waits: node.says("waits"),
        order: node.number("order").unwrap_or(0.0),
        when: formula(node, "when")?,
        recharge: node.get("recharge").map(recharge).transpose()?,
        cause: node.says("cause"),
    })
}

/// The formula under `key`, or else the name of an argument.
fn formula_or_arg(node: &Node, key: &str, arg: Option<&Node>) -> Result<Code> {
    match arg.filter(|_| node.get(key).is_none()) {
        Some(arg) => arg.with(Item::text(name(arg).text.split(':').next().unwrap_or_default())).formula(),
        None => required(node, key)?.formula(),
    }
}

fn columns(node: &Node) -> Result<Option<Columns>> {
    let Some(listed) = node.get("columns") else {
        return node.get("across").map_or(Ok(None), |_| required(node, "columns").map(|_| None));
    };
    if !(1..=limits::COLUMNS).contains(&node.list("columns").len()) {
        return Err(Fault::at(&listed.place, format!("a table has from 1 to {} `columns`", limits::COLUMNS)));
    }
    let mut ranges: Vec<(i64, i64)> = Vec::new();
    for head in node.list("columns") {
        let key = head.as_str().map_or_else(|| head.to_string(), String::from);
        let (low, high) = script::parse_row_key(&key).map_err(|error| syntax_fault(error, &head.place))?;
        if ranges.last().is_some_and(|&(_, before)| before.checked_add(1) != Some(low)) {
            return Err(Fault::at(&head.place, format!("the column `{key}` does not start where the one before ends"))
                .help("list the columns from the lowest up, with no gap and no overlap"));
        }
        ranges.push((low, high));
    }
    // The first argument picks the row, unless the table has a `roll`.
    let free = node.list("args").get(usize::from(node.get("roll").is_none())..).unwrap_or_default();
    Ok(Some(Columns { across: formula_or_arg(node, "across", free.last())?, ranges }))
}

fn gives(node: &Node) -> Result<Vec<Name>> {
    let mut names: Vec<Name> = Vec::new();
    for value in node.list("gives").iter().map(name) {
        check_name(&value.text, &value.place, Naming::Word)?;
        if names.len() == limits::COLUMNS {
            return Err(Fault::at(&value.place, format!("a table gives at most {} values", limits::COLUMNS)));
        } else if names.iter().any(|other| other.text == value.text) {
            return Err(Fault::at(&value.place, format!("`{}` is listed twice", value.text)));
        }
        names.push(value);
    }
    Ok(names)
}

fn table(node: &Node) -> Result<RollTable> {
    let roll = formula_or_arg(node, "roll", node.list("args").first())?;
    let written = required(node, "rows")?;
    let Some(entries) = written.as_table().filter(|entries| !entries.is_empty()) else {
        return Err(Fault::at(&written.key, "a table needs at least one row"));
    };
    let mut rows: Vec<Row> = Vec::new();
    for piece in rows::visible(entries)? {
        let (key, row) = entries.get_index(piece.row).expect("a piece is of one of the rows");
        if let Some(before) = rows.last().filter(|before| before.high + 1 < piece.low) {
            let gap = rows::key(before.high + 1, piece.low - 1);
            return Err(Fault::at(&row.key, format!("no row covers {gap}, between `{}` and `{key}`", before.key))
                .help(format!("if nothing happens then, add the row `{gap} = 0`")));
        }
        rows.push(Row {
            key: key.to_string(),
            low: piece.low,
            high: piece.high,
            name: row.text("name"),
            script: row.get("do").map(Node::script).transpose()?,
            place: row.key.clone(),
        });
    }
    Ok(RollTable { roll, rows, columns: columns(node)?, gives: gives(node)? })
}

fn check(node: &Node) -> Result<Check> {
    let dc = required(node, "dc")?.formula()?;
    if node.list("rolls").is_empty() {
        return Err(Fault::at(&required(node, "rolls")?.place, "a check needs at least one roll"));
    }
    let script = |key| node.get(key).map(Node::script).transpose();
    Ok(Check {
        dc,
        rolls: node.list("rolls").iter().map(Node::formula).collect::<Result<_>>()?,
        total_success: script("total_success")?,
        success: script("success")?,
        failure: script("failure")?,
        total_failure: script("total_failure")?,
    })
}
