import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./helpers/programs.ts";

const SOURCES = [...new Bun.Glob("**/*.ts").scanSync(join(ROOT, "src"))];
const read = (path) => readFileSync(join(ROOT, "src", path), "utf8");

test("only the command line prints", () => {
  const printers = SOURCES.filter((path) =>
    /(?<!")\bconsole\.\w|process\.std(out|err)/.test(read(path)),
  );
  expect(printers).toContain("cli/print.ts");
  expect(printers.filter((path) => !path.startsWith("cli/"))).toEqual([]);
});

/** Each part may import only from the lines below its own. */
const LAYERS = [
  ["index.ts", "cli"],
  ["library"],
  ["report"],
  ["advice", "ship"],
  ["measure"],
  ["capture"],
  ["result"],
  ["stacks", "codec"],
  ["support"],
];

test("src holds the parts and nothing else", () => {
  expect(readdirSync(join(ROOT, "src")).sort()).toEqual(LAYERS.flat().sort());
});

test("each part imports only from those below it, types included", () => {
  const partOf = (path) => path.split("/")[0];
  const depthOf = (path) => LAYERS.findIndex((parts) => parts.includes(partOf(path)));
  const imports = SOURCES.flatMap((from) =>
    [...read(from).matchAll(/(?:from |import |import\(|require\()"(\.[^"]+)"/g)].map(([, to]) => [
      from,
      join(dirname(from), to),
    ]),
  ).filter(([from, to]) => partOf(from) !== partOf(to) && !to.startsWith(".."));
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(([from, to]) => depthOf(to) <= depthOf(from))).toEqual([]);
});
