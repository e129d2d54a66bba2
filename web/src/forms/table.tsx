// A roll table. A row's numbers are moved against the row above it, so the table never has a gap or an overlap.
import type { JSX } from "preact";
import type { Row } from "../engine/types";
import type { Layer } from "../session/layer";
import { notify } from "../store/notices";
import { remove, rename, set } from "../toml/edit";
import { at, isTable, type Path, type Table } from "../toml/value";
import { TextInput } from "../widgets/inputs";
import { shown } from "../widgets/words";
import { Field, typedValue } from "./field";

function rowKey(low: number | null, high: number | null): string {
  if (low === null) return `${high}-`;
  if (high === null) return `${low}+`;
  return low === high ? `${low}` : `${low}-${high}`;
}

/** A chart's row has a cell for each column, which a script writes in brackets. */
function resultOf({ do: result }: Table): string {
  return Array.isArray(result) ? `[${shown(result)}]` : shown(result);
}

export function TableForm({ layer, name }: { layer: Layer; name: string }): JSX.Element {
  const path = ["tables", name, "rows"];
  const rows = Object.hasOwn(layer.description.rows, name) ? (layer.description.rows[name] ?? []) : [];
  const columns = shown(layer.get(["tables", name, "columns"]));
  const content = (row: Row): Table => {
    const own = layer.own([...path, row.key]);
    const merged = Object.entries({ name: row.name, do: row.do }).filter(([, value]) => value !== null);
    const all = { ...Object.fromEntries(merged), ...(isTable(own) ? own : own === undefined ? {} : { do: own }) };
    return all as Table;
  };
  const change = (row: Row, key: "name" | "do", typed: string): void => {
    const [rowPath, value] = [[...path, row.key], key === "do" ? typedValue(typed.trim() || "0") : typed];
    // A new row must say all of itself, since it may cover only some numbers of the row beneath.
    if (isTable(layer.own(rowPath))) layer.set([...rowPath, key], value);
    else layer.set(rowPath, { ...content(row), [key]: value });
  };
  /** Gives rows other numbers, or with none takes them out. */
  const renumber = (changes: [Row, string | undefined][]): void =>
    layer.edit(
      (text, whole) =>
        changes.reduce((it, [row, key]) => {
          const old: Path = whole([...path, row.key]);
          if (key === undefined) return remove(it, old);
          const moved = at(layer.written, [...path, row.key]) === undefined ? it : rename(it, old, key);
          return set(moved, whole([...path, key]), content(row));
        }, text),
      path,
    );
  const moveStart = (above: Row, row: Row, typed: string): void => {
    const low = Number(typed);
    if (low === row.low) return;
    if (!/^\s*-?\d+\s*$/.test(typed) || low < (above.low ?? -Infinity) || low > (row.high ?? Infinity) + 1) {
      notify(`Row ${row.key} can take numbers only from the row above it, ${above.key}, or give them to it.`);
      return;
    }
    const [aboveIsGone, rowIsGone] = [low === above.low, low - 1 === row.high];
    renumber([
      [above, aboveIsGone ? undefined : rowKey(above.low, low - 1)],
      [row, rowIsGone ? undefined : rowKey(low, row.high)],
    ]);
  };
  return (
    <>
      <div class="fields">
        <Field layer={layer} path={["tables", name, "roll"]} />
      </div>
      {rows.map((row, place) => {
        const above = rows[place - 1];
        const isChanged = layer.own([...path, row.key]) !== undefined;
        return (
          <fieldset key={place} class={`fields table-row ${isChanged ? "changed" : ""}`}>
            <legend>Row {row.key}</legend>
            {above ? (
              <TextInput label="Starts at" value={String(row.low)} onCommit={(typed) => moveStart(above, row, typed)} />
            ) : null}
            <TextInput
              label="Name"
              class={above ? "" : "wide"}
              value={shown(content(row).name)}
              onInput={(typed) => change(row, "name", typed)}
            />
            <TextInput
              label="Result"
              class="wide"
              isMultiline={shown(row.do ?? "").includes("\n")}
              hint={columns && `For the columns ${columns}`}
              value={resultOf(content(row))}
              onInput={(typed) => change(row, "do", typed)}
            />
          </fieldset>
        );
      })}
    </>
  );
}
