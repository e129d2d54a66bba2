// Ships in a table, and roll-table rows that stand outside `rows` or have a name in their key. The forms read them with
// plain keys, and write one out so before changing it. The engine's reading of them is src/document/book.rs.
import { remove, set } from "./edit";
import { parse } from "./parse";
import { at, entriesAt, isTable, names, type Path, type Table, type Value } from "./value";

/** Whether the file format gives the stat blocks of a section this key. */
export type IsBlockKey = (section: string, key: string) => boolean;

const BLOCKS = ["ships", "creatures"];
const BLANKS = ["", "-", "–", "—"];

function columnPath(head: string, isKey: (key: string) => boolean): Path {
  const path = head.split(".").map((key) => key.trim());
  if (/^(str|dex|con|int|wis|cha)$/.test(head)) return ["abilities", head];
  if (/^(ac|hp|threshold)$/.test(head)) return ["components", "hull", head];
  return path.length === 2 && !isKey(path[0] ?? "") ? ["components", ...path] : path;
}

function withValue(table: Value | undefined, [key, ...rest]: Path, value: Value): Value {
  if (key === undefined) return value;
  return { ...(isTable(table) ? table : {}), [key]: withValue(at(table, [key]), rest, value) };
}

function statBlocks(blocks: Table, isKey: (key: string) => boolean): Table {
  if (!Array.isArray(blocks.columns)) return blocks;
  const paths = names(blocks.columns).map((head) => columnPath(head, isKey));
  const block = (cells: Value[]): Value =>
    paths.reduce((it: Value, path, place) => {
      const cell = cells[place] ?? "";
      return typeof cell === "string" && BLANKS.includes(cell.trim()) ? it : withValue(it, path, cell);
    }, {});
  const rows = Object.entries(blocks).filter(([name]) => name !== "columns");
  return Object.fromEntries(rows.map(([name, row]) => [name, Array.isArray(row) ? block(row) : row]));
}

/** Each row of a roll table that is written in short: where it stands, its numbers, and what they give. */
function shortRows(table: Value | undefined): [Path, string, Value][] {
  const outside = entriesAt(table, []).filter(([key]) => /^[\d\p{Dash}]/u.test(key));
  const named = entriesAt(table, ["rows"]).filter(([key]) => key.includes(":"));
  const row = (above: Path, [key, value]: [string, Value]): [Path, string, Value] => {
    const [numbers = "", ...name] = key.split(":");
    const isNamed = name.length > 0 && value !== false;
    return [[...above, key], numbers.trim(), isNamed ? { name: name.join(":").trim(), do: value } : value];
  };
  return [...outside.map((it) => row([], it)), ...named.map((it) => row(["rows"], it))];
}

function rollTable(table: Value): Value {
  const rows = shortRows(table);
  if (rows.length === 0) return table;
  const plain = (above: Path): Table =>
    Object.fromEntries(entriesAt(table, above).filter(([key]) => !rows.some(([path]) => path.at(-1) === key)));
  return { ...plain([]), rows: { ...plain(["rows"]), ...Object.fromEntries(rows.map(([, key, row]) => [key, row])) } };
}

/** A layer with all of them spelt out. */
export function longhand(layer: Value | undefined, isKey: IsBlockKey): Value | undefined {
  if (!isTable(layer)) return layer;
  const spelt = (section: string, all: Table): Table => {
    if (BLOCKS.includes(section)) return statBlocks(all, (key) => isKey(section, key));
    if (section !== "tables") return all;
    return Object.fromEntries(Object.entries(all).map(([name, table]) => [name, rollTable(table)]));
  };
  return Object.fromEntries(Object.entries(layer).map(([key, all]) => [key, isTable(all) ? spelt(key, all) : all]));
}

/** The text with just the stat block, or the table's rows, that `path` leads into spelt out in the layer at `prefix`. */
export function writeOut(text: string, prefix: Path, path: Path, isKey: IsBlockKey): string {
  const [layer, entry] = [at(parse(text)?.root, prefix), path.slice(0, 2)];
  const [written, whole] = [at(layer, entry), [...prefix, ...entry]];
  if (path[0] === "tables" && path[2] === "rows") {
    return shortRows(written).reduce(
      (it, [old, key, row]) => remove(set(it, [...whole, "rows", key], row), [...whole, ...old]),
      text,
    );
  }
  const block = Array.isArray(written) ? at(longhand(layer, isKey), entry) : undefined;
  return isTable(block) ? set(text, whole, block) : text;
}
