import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./support/programs.ts";

test("only the command line prints", () => {
  const paths = [...new Bun.Glob("**/*.ts").scanSync(join(ROOT, "src"))];
  const printers = paths.filter((path) =>
    /(?<!")\bconsole\.\w|process\.std(out|err)/.test(readFileSync(join(ROOT, "src", path), "utf8")),
  );
  expect(printers).toContain("cli/print.ts");
  expect(printers.filter((path) => !path.startsWith("cli/"))).toEqual([]);
});
