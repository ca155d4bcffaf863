import { expect, test } from "bun:test";
import { evaluate, toJavaScript } from "../../../src/codec/codegen/javascript.ts";
import { link } from "../../../src/codec/codegen/linker.ts";
import { NameScope } from "../../../src/codec/codegen/names.ts";
import { block, list } from "../../../src/codec/codegen/printer.ts";

const HELPERS = `// About the module.
import { other } from "./other.ts";

const LIMIT = 1;

/** Says unused(), in a comment. */
export function clamp(value: number): number {
  const text = "} unused";

  return Math.min(value, LIMIT, text.length);
}
export const unused = () => other;
`;

test("the linker takes what is needed, with its comment and without its export", () => {
  expect(link("clamp(2)", [HELPERS])).toEqual([
    "const LIMIT = 1;",
    HELPERS.slice(HELPERS.indexOf("/**"), HELPERS.indexOf("\nexport const")).replace("export ", ""),
  ]);
});

test("a member, a key, a string or a comment is no use of a helper, and a case label is", () => {
  expect(link('a.clamp({ unused: "clamp" }); // LIMIT', [HELPERS])).toEqual([]);
  expect(link("switch (a) { case LIMIT: }", [HELPERS])).toEqual(["const LIMIT = 1;"]);
});

test("TypeScript runs, and gives JavaScript, without its types", () => {
  const source = "export const scaled = (value: number) => value * factor;";
  expect(evaluate(source, { factor: 3 }).scaled(2)).toBe(6);
  expect(toJavaScript(source)).toBe("export const scaled = (value) => value * factor;");
});

test("a scope numbers a name that is reserved, or taken in any form that clashes", () => {
  const scope = new NameScope({ reserved: ["id"], key: (name) => name.toLowerCase() });
  const names = ["id", "a", "a2", "A", "a"].map((name) => scope.take(name));
  expect(names).toEqual(["id2", "a", "a2", "A3", "a4"]);
});

test("blocks and long lists nest", () => {
  const item = "x".repeat(50);
  expect(block("if (a)", [list("[", [item, item], "]")])).toBe(
    `if (a) {\n  [\n    ${item},\n    ${item},\n  ]\n}`,
  );
});
