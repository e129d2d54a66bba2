// The part of a file that a form edits: its top, or one variant. Paths are those of the merged document.

import { shapesAt } from "../engine/built-in";
import type { Description } from "../engine/types";
import { textOf, write } from "../store/files";
import { longhand, writeOut } from "../toml/book";
import { remove, rename, set } from "../toml/edit";
import { parse } from "../toml/parse";
import { at, entriesAt, isTable, names, type Path, spellPath, type Table, type Value } from "../toml/value";

/** What a scenario sets up. Its top says all of that, where the description is of one variant. */
const SET_UP = ["voyage", "battle", "party"];

/** The key that a plain value at this path stands for. */
function shortKey(path: Path): string | undefined {
  if (path.length === 2 && path[0] === "params") return "value";
  return path.at(-2) === "officers" ? "bonus" : undefined;
}

/** A creature may write `hp` for `components.hull.hp`, and `attacks` for `aboard`. */
function creatureShorthand(path: Path): Path | undefined {
  const [section, name = "", group, part, key = ""] = path;
  if (section !== "creatures") return undefined;
  if (group === "aboard") return [section, name, "attacks", ...path.slice(3)];
  const isToughness = group === "components" && part === "hull" && ["ac", "hp", "threshold"].includes(key);
  return isToughness ? [section, name, key] : undefined;
}

function isBlockKey(section: string, key: string): boolean {
  return shapesAt([section, ""]).some(({ properties }) => properties && Object.hasOwn(properties, key));
}

export class Layer {
  private readonly prefix: Path;

  constructor(
    readonly file: string,
    readonly variant: string | null,
    readonly description: Description,
  ) {
    this.prefix = variant === null ? [] : ["variants", variant];
  }

  private get top(): Table | undefined {
    return parse(textOf(this.file) ?? "")?.root;
  }

  /** What the file says in this layer, with any rows that are written as a book prints them spelt out. */
  get written(): Value | undefined {
    return longhand(at(this.top, this.prefix), isBlockKey);
  }

  /** How this layer spells a path, or would. */
  private spelling(path: Path): Path {
    const [parent, short] = [path.slice(0, -1), creatureShorthand(path)];
    if (shortKey(parent) === path.at(-1) && !isTable(at(this.written, parent))) return parent;
    return short && at(this.written, short.slice(0, 4)) !== undefined ? short : path;
  }

  own(path: Path): Value | undefined {
    const list = at(this.written, path.slice(0, -1));
    if (Array.isArray(list)) return list.includes(path.at(-1) ?? "") || undefined;
    return at(this.written, this.spelling(path));
  }

  private merged(path: Path): Value | undefined {
    const isAllHere = this.variant === null && SET_UP.includes(path[0] ?? "") && at(this.top, path.slice(0, 1));
    return isAllHere ? undefined : at(this.description.document, path);
  }

  /** The layer's own value comes first, since the description follows an edit a moment later. */
  get(path: Path): Value | undefined {
    return this.own(path) ?? this.merged(path) ?? (path.length === 1 ? at(this.top, path) : undefined);
  }

  keys(path: Path): string[] {
    const keysOf = (value: Value | undefined): string[] => (isTable(value) ? Object.keys(value) : names(value));
    const all = new Set([...keysOf(this.merged(path)), ...keysOf(at(this.written, path))]);
    return [...all].filter((key) => key !== "replace" && this.own([...path, key]) !== false);
  }

  /** The merged entries of a section, such as `ships`. */
  section(name: string): [string, Value][] {
    return entriesAt(this.description.document, [name]);
  }

  /** Applies a change at a path to the file's text. `whole` gives a path from the top of the file. */
  edit(change: (text: string, whole: (path: Path) => Path) => string, changed: Path = [], field?: Path): void {
    const whole = (path: Path): Path => [...this.prefix, ...path];
    let text = change(writeOut(textOf(this.file) ?? "", this.prefix, changed, isBlockKey), whole);
    // A variant that was written with dotted keys would go with the last of them.
    if (this.written !== undefined && at(parse(text)?.root, this.prefix) === undefined)
      text = set(text, this.prefix, {});
    write(this.file, text, field && spellPath(whole(field)));
  }

  /** Writes out the shorthand that stands above a path, if there is one. */
  private expanded(text: string, path: Path): string {
    const parent = path.slice(0, -1);
    const [old, short] = [at(this.written, parent), shortKey(parent)];
    if (old === undefined || isTable(old)) return text;
    const table = short ? { [short]: old } : Object.fromEntries(names(old).map((name) => [name, true]));
    return set(text, [...this.prefix, ...parent], table);
  }

  set(path: Path, value: Value): void {
    const spelt = this.spelling(path);
    this.edit((text, whole) => set(this.expanded(text, spelt), whole(spelt), value), path, path);
  }

  /** Takes back what this layer says, so that what lies beneath shows. */
  reset(path: Path): void {
    const spelt = this.spelling(path);
    this.edit((text, whole) => remove(this.expanded(text, spelt), whole(spelt)), path);
  }

  private isOnlyHere(path: Path): boolean {
    const isBeneath = this.variant !== null && new Layer(this.file, null, this.description).own(path) !== undefined;
    return this.own(path) !== undefined && !isBeneath;
  }

  /** Takes an entry out, even one that a lower layer gives. */
  drop(path: Path): void {
    if (this.isOnlyHere(path)) this.reset(path);
    else this.set(path, false);
  }

  /** Gives an entry's value to another name, in its place. */
  swap(path: Path, name: string): void {
    const [other, value, isOnlyHere] = [[...path.slice(0, -1), name], this.get(path) ?? 1, this.isOnlyHere(path)];
    this.edit(
      (text, whole) =>
        isOnlyHere
          ? rename(remove(text, whole(other)), whole(path), name)
          : set(set(text, whole(path), false), whole(other), value),
      path,
    );
  }

  /** Puts an entry in, or back. */
  add(path: Path, value: Value): void {
    if (this.own(path) === false && value === true) this.reset(path);
    else this.set(path, value);
  }
}
