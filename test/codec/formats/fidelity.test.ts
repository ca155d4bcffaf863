import { expect, test } from "bun:test";
import { judgeFidelity, worseFidelity } from "../../../src/codec/formats/fidelity.ts";
import {
  any,
  array,
  bytes,
  enumOf,
  float32,
  float64,
  int,
  literal,
  map,
  nothing,
  object,
  schemaOf,
  string,
  tuple,
  union,
} from "./binary/schemas.ts";

const judge = (root, original, decoded) => judgeFidelity(schemaOf(root), original, decoded);
const PAIR = object({ a: int(8), "b?": union(nothing, string) });
const PROTO3 = object({ "n=": float64, "side=": enumOf(["NONE", "BUY"]), "list=": array(string) });
const TAGGED = union(
  object({ t: literal("narrow"), x: float32 }),
  object({ t: literal("wide"), x: float64 }),
);

test.each([
  ["another key order", PAIR, { a: 1, b: "x" }, { b: "x", a: 1 }],
  ["a Buffer for a Uint8Array", bytes, Uint8Array.of(1), Buffer.of(1)],
  ["NaN for NaN", float64, Number.NaN, Number.NaN],
  ["undefined for an absent key", PAIR, { a: 1 }, { a: 1, b: undefined }],
  ["an object with no prototype", PAIR, { a: 1 }, Object.assign(Object.create(null), { a: 1 })],
  ["zeros for absent keys without presence", PROTO3, {}, { n: 0, side: "NONE", list: [] }],
  ["absent keys for zeros without presence", PROTO3, { n: 0, side: "NONE", list: [] }, {}],
])("%s is exact", (_, root, original, decoded) => {
  expect(judge(root, original, decoded)).toEqual({ level: "exact" });
});

test.each([
  [
    "a narrowed float32",
    TAGGED,
    { t: "narrow", x: 0.1 },
    { t: "narrow", x: Math.fround(0.1) },
    "x",
  ],
  ["the sign of zero", tuple(string, any), ["", { k: -0 }], ["", { k: 0 }], "[1].*"],
  ["an absent key for negative zero", PROTO3, { n: -0 }, {}, "n"],
])("%s is rounded", (_, root, original, decoded, path) => {
  expect(judge(root, original, decoded)).toMatchObject({ level: "rounded", path });
});

test.each([
  ["the number changes", TAGGED, { t: "wide", x: 0.1 }, { t: "wide", x: Math.fround(0.1) }, "x"],
  ["the number changes", float32, 0.1, 0.11, "(message)"],
  ["an integer past 2^53 is rounded", array(int(64)), [1, 2n ** 60n], [1, 2 ** 60], "[1]"],
  ["the type changes from number to bigint", PAIR, { a: 1 }, { a: 1n }, "a"],
  ["the type changes from object to Map", map(string), {}, new Map(), "(message)"],
  ["the type changes from bytes to array", bytes, Uint8Array.of(1), [1], "(message)"],
  ["the type changes from number to null", PROTO3, { n: 0 }, { n: null }, "n"],
  ["the value is missing", PAIR, { a: 1, b: null }, { a: 1 }, "b"],
  ["the value is missing", PAIR, { a: 1 }, Object.create({ a: 1 }), "a"],
  ["the string changes", PROTO3, { side: "BUY" }, { side: undefined, list: [] }, "side"],
  ["an absent key comes back with a value", PAIR, { a: 1 }, { a: 1, b: "" }, "b"],
  ["the object gains a key", PAIR, { a: 1 }, { a: 1, secret: 2 }, "(message)"],
  ["the array's length changes", array(string), ["a"], ["a", "b"], "(message)"],
  [
    "the string changes",
    map(PAIR),
    { secret: { a: 1, b: "x" } },
    { secret: { a: 1, b: "y" } },
    "*.b",
  ],
  ["the bytes change", any, { secret: Uint8Array.of(1) }, { secret: Uint8Array.of(2) }, "*"],
  ["a lone surrogate is not kept", string, "\ud83c", "\ufffd", "(message)"],
  ["a leading U+FEFF is dropped", string, "\ufeffa", "a", "(message)"],
  ["NaN or an infinity is not kept", tuple(float64, float64), [-0, 1 / 0], [0, null], "[1]"],
])("it is lossy when %s", (note, root, original, decoded, path) => {
  expect(judge(root, original, decoded)).toEqual({ level: "lossy", path, note });
});

test("the worse of two findings wins, and on a tie the first", () => {
  const [first, second] = ["a", "b"].map((path) => ({ level: "rounded", path }));
  expect(worseFidelity(first, second)).toBe(first);
  expect(worseFidelity({ level: "exact" }, second)).toBe(second);
  expect(worseFidelity(first, { level: "lossy" })).toEqual({ level: "lossy" });
});
