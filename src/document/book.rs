//! Shorthands for what a book prints: stat blocks as the rows of a table, and table rows with their names in their keys.

use super::inherit::KINDS;
use super::model::ABILITIES;
use super::node::{Entries, Item, Node};
use super::path::KeyPath;
use super::shape::Shape;
use super::stack::StackedLayer;
use super::{keys, limits};
use crate::fault::{Fault, Result};
use crate::script;

/// The key under `ships` or `creatures` that lists the heads. A stat block of that name is a table, and not a list.
pub const COLUMNS: &str = "columns";

/// What a book prints in a cell that does not apply.
const BLANKS: [&str; 4] = ["", "-", "–", "—"];

fn is_list(node: &Node) -> bool {
    matches!(node.item, Item::List(_))
}

/// A layer with each row of `ships` and `creatures` written out as a stat block, if it has any such list.
pub fn stat_blocks(layer: &Node) -> Result<Option<Node>> {
    let mut written = None::<Node>;
    for kind in KINDS {
        let Some(blocks) = layer.get(kind) else { continue };
        let Some((name, list)) = blocks.entries().find(|(_, node)| is_list(node)) else { continue };
        if !blocks.get(COLUMNS).is_some_and(is_list) {
            return Err(Fault::at(&list.key, format!("`{name}` is a list, but these {kind} have no `columns`"))
                .help("name what the lists hold, as in `columns = [\"crew\", \"hull.hp\"]`, or give keys in braces")
                .suggest(name, [COLUMNS]));
        }
        let root = written.get_or_insert_with(|| layer.clone());
        let columns = columns(blocks, keys::FILE.under(kind).and_then(|all| all.under("")).expect("it is a map"))?;
        for (path, head) in columns.iter().filter(|column| column.is_field).map(|it| (&it.path, it.head)) {
            let owner = if path.0.len() == 1 { "unit" } else { "part" };
            put(root, &["fields", owner, path.last()], &head.with_entries(Entries::default()));
        }
        let mut entries = Entries::default();
        for (name, node) in blocks.entries().filter(|(name, _)| *name != COLUMNS) {
            let block = if is_list(node) { stat_block(node, blocks.list(name), &columns)? } else { node.clone() };
            entries.insert(name.into(), block);
        }
        root.entries_mut().expect("a layer is a table").insert(kind.into(), blocks.with_entries(entries));
    }
    Ok(written)
}

struct Column<'a> {
    head: &'a Node,
    /// Where its cells go in a stat block.
    path: KeyPath,
    /// Whether that is no key of the format.
    is_field: bool,
}

fn columns<'a>(blocks: &'a Node, block: &'static Shape) -> Result<Vec<Column<'a>>> {
    let mut columns = Vec::<Column>::new();
    for head in blocks.list(COLUMNS) {
        let refuse = |message: String, help: &str| Err(Fault::at(&head.place, message).help(help));
        let example = "write a key of a stat block, such as \"crew\", or a part's, such as \"hull.hp\"";
        let Some(KeyPath(mut path)) = head.as_str().and_then(|text| text.parse().ok()) else {
            return refuse("this is not the head of a column".into(), example);
        };
        let is_other = |key: &str| matches!(block.under(key), Some(Shape::Declared));
        let before: &[&str] = match &path[..] {
            [key] if key == "hull" => return refuse("the hull is a part, with keys of its own".into(), example),
            [key] if ABILITIES.contains(&key.as_str()) => &["abilities"],
            [key] if keys::TOUGHNESS.iter().any(|known| known.name == key) => &["components", "hull"],
            [part, _] if is_other(part) => &["components"],
            _ => &[],
        };
        path.splice(0..0, before.iter().map(|&key| key.into()));
        let path = KeyPath(path);
        let Some(shape) = path.0.iter().try_fold(block, |shape, key| shape.under(key)) else {
            return refuse(format!("a stat block has no `{path}`"), example);
        };
        if columns.iter().any(|it| it.path.0.starts_with(&path.0) || path.0.starts_with(&it.path.0)) {
            return refuse(format!("an earlier column gives `{path}` too"), "take one of them out");
        } else if columns.len() == limits::COLUMNS {
            return refuse(format!("there may be at most {} columns", limits::COLUMNS), "put the rest in `defaults`");
        }
        columns.push(Column { head, path, is_field: matches!(shape, Shape::Declared) });
    }
    Ok(columns)
}

fn stat_block(row: &Node, cells: &[Node], columns: &[Column]) -> Result<Node> {
    if cells.len() != columns.len() {
        let message = format!("`columns` lists {}, and this lists {}", columns.len(), cells.len());
        return Err(Fault::at(&row.place, message).help("give one for each, with \"-\" where the book leaves a blank"));
    }
    let mut block = Node { place: row.key.clone(), ..row.with_entries(Entries::default()) };
    for (cell, column) in cells.iter().zip(columns) {
        if !cell.as_str().is_some_and(|text| BLANKS.contains(&text.trim())) {
            let keys = Vec::from_iter(column.path.0.iter().map(String::as_str));
            put(&mut block, &keys, &Node { key: column.head.place.clone(), ..cell.clone() });
        }
    }
    Ok(block)
}

/// Writes a value, unless something stands at its path or in the way of it.
fn put(node: &mut Node, path: &[&str], value: &Node) {
    let (Some(entries), [key, rest @ ..]) = (node.entries_mut(), path) else { return };
    match entries.get_mut(*key) {
        Some(inner) => put(inner, rest, value),
        None => _ = entries.insert((*key).into(), value.clone().nested(rest)),
    }
}

/// Whether a field has only been named, as a column does, so that it starts at 0.
pub fn is_only_named(field: &Node) -> bool {
    field.entries().next().is_none()
}

/// A field that only a column names must be read somewhere, or a misspelt head would pass for a new field.
pub fn refuse_unread_columns(merged: &Node, stack: &[StackedLayer]) -> Result<()> {
    for (owner, fields) in merged.under("fields") {
        for (name, field) in fields.entries().filter(|(_, field)| is_only_named(field)) {
            let mut own = stack.iter().filter(|placed| placed.layer.built_in_name().is_none());
            if own.any(|placed| reads(&placed.layer.root, &format!(".{name}"))) {
                continue;
            }
            let Shape::Record(block) = (if owner == "unit" { keys::SHIP } else { keys::PART }) else { continue };
            let known = block.keys().map(|key| -> &str { key.name }).chain(fields.entries().map(|(name, _)| name));
            let as_part = if owner == "unit" { format!("for a part, write \"{name}.hp\"; ") } else { String::new() };
            return Err(Fault::at(&field.key, format!("`{name}` is no key of a stat block, and no script reads it"))
                .help(format!("{as_part}to keep it all the same, write `fields.{owner}.{name} = 0`"))
                .suggest(name, known));
        }
    }
    Ok(())
}

fn reads(node: &Node, dotted: &str) -> bool {
    match &node.item {
        Item::Text(text) => text
            .text
            .match_indices(dotted)
            .any(|(at, _)| !text.text[at + dotted.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')),
        Item::List(items) => items.iter().any(|item| reads(item, dotted)),
        _ => node.entries().any(|(key, inner)| key != "about" && reads(inner, dotted)),
    }
}

/// Whether a key of a roll table is one of its rows.
pub fn is_row(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_digit() || script::is_dash(c))
}

/// A roll table with all its rows under `rows`, and their names under `name`, if any is written otherwise.
pub fn rows(table: &Node) -> Result<Option<Node>> {
    let outside = || table.entries().filter(|(key, _)| is_row(key));
    let Some((_, first)) = outside().chain(table.under("rows").filter(|(key, _)| key.contains(':'))).next() else {
        return Ok(None);
    };
    let holder = match table.get("rows") {
        Some(rows) if rows.as_table().is_none() => {
            return Err(Fault::at(&rows.key, "this table's rows are given twice").help("leave out this `rows`"));
        }
        rows => rows.unwrap_or(first),
    };
    let mut rows = Entries::default();
    for (key, row) in table.under("rows").chain(outside()) {
        let (numbers, row) = match key.split_once(':') {
            Some((numbers, name)) => (numbers.trim_end(), named(row, name.trim())?),
            None => (key, row.clone()),
        };
        let place = row.key.clone();
        if rows.insert(numbers.into(), row).is_some() {
            return Err(Fault::at(&place, format!("the row `{numbers}` is given twice"))
                .help("in one layer, each number has one row"));
        }
    }
    let mut entries = table.as_table().cloned().unwrap_or_default();
    entries.retain(|key, _| !is_row(key));
    entries.insert("rows".into(), holder.with_entries(rows));
    Ok(Some(table.with_entries(entries)))
}

fn named(row: &Node, name: &str) -> Result<Node> {
    if name.is_empty() || row.as_table().is_some() {
        return Err(Fault::at(&row.key, "a row with a colon in its key takes a name there, and a number or a script")
            .help("write it as `\"3: Splinters\" = \"ship.crew -= 1d6\"`"));
    } else if row.is_false() {
        return Ok(row.clone());
    }
    let name = Node { place: row.key.clone(), ..row.with(Item::text(name)) };
    let entries = Entries::from_iter([("name".into(), name), ("do".into(), row.clone())]);
    Ok(Node { place: row.key.clone(), ..row.with_entries(entries) })
}

#[cfg(test)]
mod tests {
    use crate::document::Scenario;

    const BATTLE: &str = "battle.sides = { red.units.brig = 1, blue.units.brig = 1 }\n";

    fn load(text: &str, sets: &[&str]) -> Scenario {
        let sets: Vec<_> = sets.iter().map(|set| set.parse().unwrap()).collect();
        Scenario::from_text("test", &format!("{BATTLE}{text}"), &sets).unwrap()
    }

    fn value(scenario: &Scenario, path: &str) -> String {
        let found = scenario.variants.last().unwrap().value_at(&path.parse().unwrap());
        found.map_or("-".into(), ToString::to_string)
    }

    const FLEET: &str = r#"
        metrics.spirit = "ship.luck + ship.hull.oak"
        [ships]
        columns = ["crew", "luck", "dex", "hp", "hull.oak", "sails.hp", "officers.bosun", "target"]
        brig = [20, "1d4", 12, 100, 2, 50, 3, "sails"]
        raft = [2, "-", "", 10, "—", "-", "-", "-"]
        hulk = { extends = "brig", crew = 0 }
    "#;

    #[test]
    fn each_cell_goes_where_its_column_says() {
        let scenario = load(FLEET, &[]);
        let brig = r#"{ crew = 20, luck = "1d4", abilities = { dex = 12 }, components = { hull = { hp = 100, oak = 2 }, sails = { hp = 50 } }, officers = { bosun = { bonus = 3 } }, target = "sails" }"#;
        assert_eq!(value(&scenario, "ships.brig"), brig);
        assert_eq!(value(&scenario, "ships.raft"), "{ crew = 2, components = { hull = { hp = 10 } } }");
        assert_eq!(value(&scenario, "ships.hulk.components.sails.hp"), "50");
        let document = &scenario.variants[0].document;
        let defaults = [&document.unit_fields["luck"], &document.part_fields["oak"], &document.unit_fields["target"]];
        assert_eq!(defaults.map(|field| &*field.default.text), ["0", "0", "'hull'"]);
    }

    #[test]
    fn higher_layers_change_a_row_by_key_or_by_columns_of_their_own() {
        let text = format!("variants.v.ships = {{ columns = ['luck'], brig = [7] }}\n{FLEET}");
        let scenario = load(&text, &["ships.brig.crew=5", "ships.*.components.hull.hp=1"]);
        let values = ["luck", "crew", "components.hull.hp"].map(|key| value(&scenario, &format!("ships.brig.{key}")));
        assert_eq!(values, ["7", "5", "1"]);
        let again = Scenario::from_text("again", &scenario.resolved(), &[]).unwrap();
        assert_eq!(again.fingerprint(), scenario.fingerprint());
    }

    #[test]
    fn a_weapon_needs_a_type_only_where_the_hull_has_an_armour_class() {
        let brig = "ships.brig.components = { hull.hp = 9, gun = { damage = 1, range = 100 } }";
        assert!(load(brig, &[]).variants[0].document.stat_blocks["brig"].components["gun"].damage_type.is_none());
        let fault = load(brig, &[]).with(&["ships.brig.components.hull.ac=9".parse().unwrap()]).unwrap_err();
        assert_eq!(fault.message, "`type` is missing");
    }

    #[test]
    fn a_ship_may_still_be_called_columns() {
        let scenario = load("ships.columns.components.hull.hp = 4\nships.brig.extends = 'columns'", &[]);
        assert_eq!(value(&scenario, "ships.brig.components.hull.hp"), "4");
    }

    #[test]
    fn a_row_needs_no_rows_and_may_be_named_in_its_key() {
        let table = "ships.brig.components.hull.hp = 1\n[tables.t]\nroll = 'd6'\n";
        let long =
            "rows.1-2 = { name = 'Calm: no wind', do = 0 }\nrows.3-5 = 1\nrows.'6+' = { name = 'Gale', do = 'd4' }";
        let short = "rows.'1-2: Calm: no wind' = 0\n3-5 = 1\n'6+ : Gale' = 'd4'";
        let [long, short] = [long, short].map(|rows| format!("{table}{rows}"));
        assert_eq!(value(&load(&short, &[]), "tables.t"), value(&load(&long, &[]), "tables.t"));
        assert_eq!(value(&load(&short, &["tables.t.3-5=9"]), "tables.t.3-5"), "9");
    }
}
