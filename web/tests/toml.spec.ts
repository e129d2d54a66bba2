// Edits of TOML text. These need no browser.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import fc from "fast-check";
import { addVariant, removeVariant, renameVariant } from "../src/forms/variants";
import { longhand, writeOut } from "../src/toml/book";
import { remove, set } from "../src/toml/edit";
import { parse } from "../src/toml/parse";
import { at, leaves, type Path, spellPath, startsWith } from "../src/toml/value";

const shipped = readdirSync("../scenarios").filter((name) => name.endsWith(".toml"));
const texts = shipped.map((name) => readFileSync(`../scenarios/${name}`, "utf8"));
const ODD = `a.b = { c = 1, d = { e = 2 } } # one\n[f.g.h]\ni = 1\n[f]\nj = {\n  k = 1, # two\n  l = 2,\n}\n["m n"] # three`;

const comments = (text: string) => text.match(/(^| )# .*/gm)?.map((it) => it.trim()) ?? [];
const others = (text: string, path: Path) =>
  leaves(parse(text)?.root ?? {})
    .filter(([own]) => !startsWith(own, path) && !startsWith(path, own))
    .map(([own, value]) => `${spellPath(own)} ${JSON.stringify(value)}`)
    .sort();

const places = fc.constantFrom(...texts, ODD, "").chain((text) => {
  const known = leaves(parse(text)?.root ?? {}).map(([path]) => path);
  const more = fc.array(fc.constantFrom("x", "g", "1-3", "20+", "a b", "é", "__proto__"), { maxLength: 3 });
  const parts = fc.tuple(fc.constantFrom<Path>(["params"], ...known), fc.integer({ min: 1, max: 6 }), more);
  return parts.map(([path, depth, keys]) => ({ text, path: [...path.slice(0, depth), ...keys] }));
});

test("setting a value changes no other, and no comment", () => {
  const values = fc.oneof(
    fc.integer(),
    fc.boolean(),
    fc.string({ unit: "binary" }).filter((it) => !it.includes("#")),
  );
  fc.assert(
    fc.property(places, values, ({ text, path }, value) => {
      fc.pre(!(text === ODD && spellPath(path) === "f.j"));
      const edited = set(text, path, value);
      expect(at(parse(edited)?.root, path)).toBe(value);
      expect(others(edited, path)).toEqual(others(text, path));
      if (!startsWith(["f", "j"], path)) expect(comments(edited)).toEqual(comments(text));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("removing a value removes no other", () => {
  fc.assert(
    fc.property(places, ({ text, path }) => {
      const edited = remove(text, path);
      expect(parse(edited)).toBeDefined();
      expect(at(parse(edited)?.root, path)).toBeUndefined();
      expect(others(edited, path)).toEqual(others(text, path));
      if (!startsWith(["f", "j"], path)) expect(comments(edited)).toEqual(comments(text));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("a new key goes where a person would write it", () => {
  const text = 'title = "x"\n\n[voyage]\nmiles  =  5  # far\n\n# Mine\n[variants.a]\n';
  expect(set(text, ["voyage", "miles"], 6)).toBe(text.replace("5", "6"));
  expect(set(text, ["variants", "a", "params", "dc"], 1)).toBe(`${text}params.dc = 1\n`);
  expect(set(text, ["params", "dc"], 1)).toBe(text.replace("\n# Mine", "\n[params]\ndc = 1\n\n# Mine"));
  expect(addVariant(text)).toEqual([`${text}\n[variants.my_change]\n`, "my_change"]);
});

test("the baseline and the bounds follow a variant", () => {
  const text = 'baseline = "a"\n[variants.a]\n[variants.b]\n[[expect]]\nvs = "a"\n[[expect]]\nvariant = "b"\n';
  expect(renameVariant(text, "a", "Old way")[0]).toBe(
    text.replaceAll('"a"', '"Old way"').replace(".a]", '."Old way"]'),
  );
  expect(removeVariant(text, "a")).toBe('[variants.b]\n\n[[expect]]\nvariant = "b"\n');
});

test("a row as a book prints it is read by its keys, and written out alone before it is changed", () => {
  const text = readFileSync("../scenarios/templates/pool-ruleset.toml", "utf8");
  const isKey = (_: string, key: string) => key === "officers";
  const read = (it: string) => longhand(parse(it)?.root, isKey);
  expect(at(read(text), ["ships", "cutter", "components", "hull"])).toEqual({ hp: 30, armour: 1 });
  expect(at(read(text), ["tables", "lucky_shot", "rows", "1-3"])).toEqual({ name: "Splinters", do: "foe.crew -= 1d4" });
  for (const path of [
    ["ships", "cutter", "crew"],
    ["tables", "lucky_shot", "rows", "4-6"],
    ["tables", "range_dice", "rows", "5+"],
  ]) {
    const written = writeOut(text, [], path, isKey);
    expect(at(parse(written)?.root, path)).toEqual(at(read(text), path));
    expect(read(written)).toEqual(read(text));
    expect(written).toContain("brig = [100,");
  }
});
