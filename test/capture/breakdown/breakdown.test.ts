import { describe, expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { breakDown } from "../../../src/capture/breakdown/index.ts";
import { inferSchema } from "../../../src/codec/schema/infer/index.ts";

const many = (make) => Array.from({ length: 40 }, (_, index) => make(index));
const digest = (seed, encoding) => createHash("sha256").update(`${seed}`).digest(encoding);
const id = (seed) => digest(seed % 4, "base64url").slice(0, 20);
const breakDownOf = (samples) => breakDown(inferSchema(samples), samples);

test("a field's share counts its key and its value, as UTF-8", () => {
  // {"text":"héllo","price":1.25} is 30 bytes.
  expect(breakDownOf([{ text: "héllo", price: 1.25 }])).toEqual({
    fields: [
      { path: "text", share: 15 / 30 },
      { path: "price", share: 12 / 30 },
    ],
    decimalShare: 4 / 30,
  });
});

describe("the largest field", () => {
  test.each([
    ["is base64", (n) => ({ n, chunk: digest(n, "base64") }), "chunk", "base64"],
    ["is hex", (n) => ({ n, hash: digest(n, "hex") }), "hash", "hex"],
    [
      "is float32 in doubles",
      (n) => ({ n, p: [n + 0.1, 0.7, 1.3].map(Math.fround) }),
      "p",
      "float32",
    ],
    ["is JSON in a string", (n) => ({ n, data: JSON.stringify({ price: n }) }), "data", "json"],
    ["is a repeated id", (n) => ["state", { units: [{ id: id(n) }] }], "units[].id", "repeated-id"],
    ["is a map's keys", (n) => ({ players: { [id(n)]: n } }), "players (keys)", "repeated-id"],
    ["is repeated text", (n) => ({ n, region: `north-${"ab"[n % 2]}` }), "region", "repeated-text"],
    ["is an enum already", (n) => ({ n, type: `north-${"ab"[n % 2]}` }), "type", undefined],
    ["must not be declared", (n) => ({ n, password: "open-sesame" }), "password", undefined],
    ["is true doubles", (n) => ({ n, angle: Math.PI / (n + 1) }), "angle", undefined],
    ["is a time", (n) => ({ n, at: "2026-01-01T00:00:00Z" }), "at", undefined],
    ["is prose", (n) => ({ n, text: `a sentence with the number ${n}` }), "text", undefined],
    ["lies under a map", (n) => ({ [n]: { text: `a sentence ${n}` } }), "*.text", undefined],
    [
      "lies at every level of a tree",
      (n) => ({ text: `${n} top`, sub: [{ text: `${n} low`, sub: [] }] }),
      "text",
      undefined,
    ],
  ])("%s", (_, make, path, hint) => {
    const [largest] = breakDownOf(many(make)).fields;
    expect([largest.path, largest.hint]).toEqual([path, hint]);
  });
});

test("many small fields count as the object that holds them", () => {
  const stats = Object.fromEntries(many((n) => [`field${n}`, n % 2 ? 1 : true]));
  expect(breakDownOf([{ stats }]).fields.map(({ path }) => path)).toEqual(["stats"]);
});

test("a declared type gets no hint, and a key outside the schema is not named", () => {
  const fieldsOf = (root, sample) => breakDown({ root, definitions: {} }, [sample]).fields;
  expect(fieldsOf({ kind: "float32" }, Math.fround(0.1))).toEqual([
    { path: "(message)", share: 1 },
  ]);
  expect(fieldsOf({ kind: "bytes" }, new Uint8Array(90))).toEqual([
    { path: "(message)", share: 1 },
  ]);
  expect(JSON.stringify(fieldsOf({ kind: "any" }, { zelda: "x".repeat(99) }))).not.toContain(
    "zelda",
  );
});

test("no samples give no fields", () => {
  expect(breakDownOf([])).toEqual({ fields: [], decimalShare: 0 });
});

describe("an event's fields go by its name", () => {
  const pathsOf = (samples) => breakDownOf(samples).fields.map(({ path }) => path);
  const text = (n) => `a sentence that is long enough to matter, ${n} `.repeat(9);

  test.each([
    ["one payload", "cursor", (name, body) => [name, { body }], "cursor.body"],
    ["a list", "rows", (name, body) => [name, [{ body }]], "rows[].body"],
    ["a plain value", "chat", (name, body) => [name, body], "chat"],
    ["several arguments", "chat", (name, body) => [name, 1, body], "chat[2]"],
    ["a payload among arguments", "EVENT", (name, body) => [name, 1, { body }], "EVENT.body"],
    ["a colon in it", "user:move", (name, body) => [name, { "x-y": body }], 'user:move["x-y"]'],
    ["a space in it", "chat message", (name, body) => [name, { body }], '"chat message".body'],
    ["references before it", "diff", (name, body) => [null, 1, name, { body }], "diff.body"],
  ])("with %s", (_, name, make, path) => {
    const samples = [...many((n) => make(name, text(n))), ...many((n) => make("ping", n))];
    expect(pathsOf(samples)[0]).toBe(path);
  });

  test("but positions stay where a message has two payloads", () => {
    expect(pathsOf(many((n) => [{ a: n }, 1, { a: text(n) }]))).toEqual(["[2].a"]);
  });

  test("each event has its own share of a field", () => {
    const { fields } = breakDownOf([
      ...many((n) => ["cursor", { userId: text(n) + text(n), x: n }]),
      ...many((n) => ["stroke", { userId: text(n), width: n }]),
    ]);
    expect(fields).toEqual([
      { path: "cursor.userId", share: expect.closeTo(0.64, 1) },
      { path: "stroke.userId", share: expect.closeTo(0.32, 1) },
    ]);
  });

  test("a field that is large only over many events is still found", () => {
    const names = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `on${letter}`);
    const samples = names.flatMap((name) => many((n) => [name, { userId: id(n), [name]: n }]));
    expect(breakDownOf(samples).fields[0]).toMatchObject({ path: "userId", hint: "repeated-id" });
  });

  test("but never by text that the schema does not hold", () => {
    const payload = { kind: "object", fields: [{ name: "body", type: { kind: "string" } }] };
    const root = { kind: "tuple", items: [{ kind: "string" }, payload] };
    const { fields } = breakDown(
      { root, definitions: {} },
      many((n) => ["zelda", { body: text(n) }]),
    );
    expect(fields.map(({ path }) => path)).toEqual(["body"]);
    expect(
      pathsOf(many((n) => [`ann${n % 2}@example.com`, { body: text(n) }])).join(),
    ).not.toContain("ann");
  });
});
