import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./support/programs.ts";

/** The folders that each may import. The files directly in src/ are for all. */
const ALLOWED = {
  schema: [],
  stats: [],
  result: [],
  codecs: ["schema", "result"],
  workloads: ["schema", "result"],
  report: ["result", "stats"],
  transport: ["codecs", "stats"],
  worker: ["codecs", "schema", "stats", "transport", "result"],
  runner: ["codecs", "stats", "transport", "result", "worker", "workloads"],
};

const sourcesIn = (folder) =>
  [...new Bun.Glob(`${folder}/**/*.ts`).scanSync(join(ROOT, "src"))].map((path) => ({
    path,
    text: readFileSync(join(ROOT, "src", path), "utf8"),
  }));

test.each(Object.entries(ALLOWED))("%s imports only %j, and never prints", (folder, allowed) => {
  const sources = sourcesIn(folder);
  const crossings = sources.flatMap(({ path, text }) =>
    [...text.matchAll(/(?:from |import\()"(\.\.\/[^"]+)"/g)]
      .map(([, target]) => join(dirname(path), target).split("/"))
      .filter(([top, ...rest]) => rest.length > 0 && top !== folder && !allowed.includes(top))
      .map((target) => `${path} imports ${target.join("/")}`),
  );
  const printers = sources.filter(({ text }) =>
    /^\s*(console\.|process\.std(out|err))/m.test(text),
  );
  expect(sources).not.toBeEmpty();
  expect(crossings).toEqual([]);
  expect(printers.map(({ path }) => path)).toEqual([]);
});
