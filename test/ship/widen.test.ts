import { expect, test } from "bun:test";
import { widenZodFile } from "../../src/ship/update/widen.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import { useWire } from "./folders.ts";

allowSlowTests();

const newWire = useWire();
const HEAD = 'import { z } from "zod/v4";\n';

async function widen(body, messages, options = {}) {
  const wire = newWire({
    "schema.zod.ts": HEAD + body,
    "shared.ts": `${HEAD}export const Point = z.object({ x: z.uint32() });`,
  });
  const { text } = await widenZodFile(wire.path("schema.zod.ts"), HEAD + body, messages, options);
  return text.slice(HEAD.length);
}

test("comments, refinements, constants and functions of the user's own are kept", async () => {
  const before = `
/** Who is playing. */
export const Player = z
  .object({
    name: z.string().max(20).refine((name) => name !== "admin"), // Shown to all.
    score: z.uint32().describe("points") // Never falls.
  })
  .describe("a player");

const WEAPONS = ["knife", "rifle"] as const;
const event = (name: string, payload: z.ZodType) => z.tuple([z.literal(name), payload]);

export default z.union([
  event("join", Player),
  event("hit", z.object({ by: Player, weapon: z.enum(WEAPONS) })),
]);
`;
  const after = await widen(before, [
    ["join", { name: "a", score: 2 ** 40, rank: 1 }],
    ["hit", { by: { name: "b", score: 1, rank: null }, weapon: "bow" }],
    ["leave", "a"],
  ]);
  expect(after).toBe(`
const uint64 = z.union([z.int().min(0), z.uint64()]);
${before
  .replace(
    'z.uint32().describe("points") // Never falls.',
    'uint64.describe("points"), // Never falls.\n    rank: z.uint32().nullable().optional(),',
  )
  .replace('"rifle"]', '"rifle", "bow"]')
  .replace("})),\n]);", '})),\n  z.tuple([z.literal("leave"), z.string()]),\n]);')}`);
});

test.each([
  [
    'export default z.discriminatedUnion("t", [z.object({ t: z.literal(1) })]);',
    [{ t: 2 }],
    'export default z.discriminatedUnion("t", [z.object({ t: z.literal(1) }), z.strictObject({ t: z.literal(2) })]);',
  ],
  [
    'export default z.discriminatedUnion("t", [z.object({ t: z.literal(1) })]);',
    [true],
    'export default z.union([\n  z.discriminatedUnion("t", [z.object({ t: z.literal(1) })]),\n  z.boolean(),\n]);',
  ],
  [
    "const id = z.uuid();\nexport const M = z.object({ id, n: id });",
    [{ n: null }],
    "const id = z.uuid();\nexport const M = z.object({ id: id.optional(), n: id.nullable() });",
  ],
  [
    "const Base = z.object({ a: z.null() });\nexport default z.object({ ...Base.shape }).extend({ b: z.boolean().array() });",
    [{ b: [null] }, { a: null, b: [], c: true }],
    "const Base = z.object({ a: z.null().optional() });\nexport default z.object({ ...Base.shape }).extend({ b: z.boolean().nullable().array(), c: z.boolean().optional() });",
  ],
  [
    "export default z.object({ data: z.instanceof(Uint8Array), at: z.int().min(0) , t: z.uint64() });",
    [{ data: "AQID", at: 1, t: 0.1234567890123456 }],
    "export default z.object({ data: z.instanceof(Uint8Array), at: z.int().min(0) , t: z.union([z.uint64(), z.number()]) });",
  ],
])("only the declaration that must change is edited (%#)", async (before, messages, after) => {
  expect(await widen(before, messages)).toBe(after);
});

test("a recursive type is widened once, for every depth", async () => {
  const before =
    "const Node = z.object({ get children() { return z.array(Node); } });\nexport default Node;";
  const after = await widen(before, [{ children: [{ children: [], n: true }], n: 1 }]);
  expect(after).toContain("n: z.union([z.boolean(), z.uint32()]).optional()");
});

test("an open enum gains members at its end, but only along with a change that is needed", async () => {
  const before = 'export default z.object({ state: z.string().meta({ members: ["run"] }) });';
  const messages = Array.from({ length: 40 }, (_, index) => ({
    state: index % 2 ? "run" : "idle",
  }));
  expect(await widen(before, messages)).toBe(before);
  const withField = [...messages, { state: "run", hp: 1 }];
  expect(await widen(before, withField)).toContain('["run", "idle"]');
  expect(await widen(before, withField, { private: ["state"] })).not.toContain("idle");
});

test("no value under a private key is written", async () => {
  const before = "export default z.object({ auth: z.object({}) });";
  const messages = Array.from({ length: 40 }, (_, index) => ({
    auth: { state: index % 2 ? "open" : "closed" },
  }));
  expect(await widen(before, messages)).toContain("state: z.string().optional()");
});

test.each([
  [
    "z.object({ hp: z.int().min(0).max(255) })",
    { hp: 300 },
    /hp: uint8 is now .*declares a narrower range/,
  ],
  [
    "z.object({ name: z.string().max(2) })",
    { name: "long", age: 1 },
    /Message 1 breaks .*: name fails a check/,
  ],
  [
    "z.object({ at: Point })",
    { at: { x: 1, y: 2 } },
    /at\.y: new optional field.*imported or computed/,
  ],
  [
    "z.object({ a: z.null(), b: z.null() }).pick({ a: true })",
    { a: null, c: 1 },
    /c: new optional field.*no effect/,
  ],
])("what would undo a declaration is refused by its path: %s", async (type, message, error) => {
  const body = `import { Point } from "./shared.ts";\nexport default ${type};`;
  await expect(widen(body, [message])).rejects.toThrow(error);
});
