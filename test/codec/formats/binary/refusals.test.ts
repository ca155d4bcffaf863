import { describe, expect, test } from "bun:test";
import {
  any,
  array,
  bool,
  bytes,
  codecOf,
  decimal,
  enumOf,
  float32,
  fromHex,
  int,
  literal,
  map,
  nothing,
  object,
  ref,
  string,
  tuple,
  uint,
  union,
} from "./schemas.ts";

const nested = (depth) => (depth === 1 ? [] : [nested(depth - 1)]);
const TREE = { Tree: array(ref("Tree")) };

describe("encode refuses", () => {
  test.each([
    ["a string for a number", uint(32), "1"],
    ["a fraction", int(32), 1.5],
    ["a wide fraction", int(64), 2 ** 40 + 0.5],
    ["NaN for an integer", uint(64), Number.NaN],
    ["negative zero for an int32", int(32), -0],
    ["negative zero for an int64", int(64), -0],
    ["negative zero for a uint64", uint(64), -0],
    ["256 for a uint8", uint(8), 256],
    ["-32769 for an int16", int(16), -32769],
    ["2^32 for a uint32", uint(32), 2 ** 32],
    ["-1 for a uint64", uint(64), -1],
    ["an unsafe number", uint(64), 2 ** 53],
    ["2^63 for an int64", int(64), 2n ** 63n],
    ["2^64 for a uint64", uint(64), 2n ** 64n],
    ["a BigInt for an int32", int(32), 1n],
    ["a BigInt for a decimal", decimal, 1n],
    ["a number that a float32 would make infinite", float32, 1e39],
    ["0 for a boolean", bool, 0],
    ["another constant", literal("a"), "b"],
    ["a stranger to a closed enum", enumOf(["a", "b", "c", "d", "e"]), "f"],
    ["a number for an open enum", enumOf(["a"], true), 0],
    ["an array for bytes", bytes, [1]],
    ["a tuple that is too long", tuple(bool), [true, true]],
    ["a Date for an object", object({ "a?": bool }), new Date(0)],
    ["an array for an object", object({}), []],
    ["a Map for a map", map(bool), new Map([["a", true]])],
    ["a Date of no declared type", any, new Date(0)],
    ["a function of no declared type", any, () => 1],
    ["a value of no variant", union(nothing, string), 1],
  ])("%s", (_, type, value) => {
    expect(() => codecOf(object({ field: type })).encode({ field: value })).toThrow(
      /^field: expected /,
    );
  });

  test.each([
    [uint(8), 256, "an integer from 0 to 255, but found a number out of range"],
    [uint(32), -1, "an integer from 0 to 4294967295, but found a number out of range"],
    [int(32), 1.5, "to 2147483647, but found a fraction"],
    [int(16), Number.NaN, "to 32767, but found NaN"],
    [int(64), -0, "but found -0"],
    [uint(64), 2 ** 53, "(a BigInt from 2^53), but found a number out of range"],
    [int(64), 2n ** 63n, "but found a BigInt out of range"],
    [float32, 1e39, "a float32, but found a number out of range"],
    [union(nothing, uint(8)), 256, "2 variants, but found a number out of range for each"],
    [enumOf(["a"]), "b", "a member of the enum, but found another string"],
    [literal(1), 2, "the constant in the schema, but found another number"],
    [tuple(bool), [], "an array of 1, but found one of 0"],
  ])("a value of the right type, and says what is wrong with it: %#", (type, value, error) => {
    expect(() => codecOf(type).encode(value)).toThrow(error);
  });

  test("an extra key among many optional fields", () => {
    const codec = codecOf(object({ "a?": bool, "b?": bool, "c?": bool }));
    expect(() => codec.encode({ b: true, d: 1 })).toThrow("d: the schema has no such field");
    expect(codec.decode(codec.encode({ b: true, d: undefined }))).toStrictEqual({ b: true });
  });

  const post = object({ id: uint(8), "a b?": tuple(string), "labels?": map(object({ on: bool })) });
  const feed = codecOf(object({ posts: array(union(nothing, post)) }));
  test.each([
    [{ posts: [null, {}] }, "posts[1].id: expected an integer from 0 to 255, but it is missing"],
    [{ posts: [{ id: 1, "a b": [7] }] }, 'posts[0]["a b"][0]: expected a string, but found Number'],
    [{ posts: [{ id: 1, extra: 1 }] }, "posts[0].extra: the schema has no such field"],
    [
      { posts: [{ id: 1, labels: { secret: { on: "secret" } } }] },
      "posts[0].labels.*.on: expected a boolean, but found String",
    ],
    [{ posts: Array(1) }, "posts[0]: expected a value of one of the 2 variants, but it is missing"],
    [null, "(message): expected a plain object, but found Null"],
  ])("with the path and never the value: %#", (message, error) => {
    expect(() => feed.encode(message)).toThrow(new TypeError(error));
  });

  test("an extra key that takes the place of an absent one", () => {
    const codec = codecOf(object({ "a?": bool, "b=": bool }));
    expect(() => codec.encode({ a: undefined, c: true })).toThrow(
      "c: the schema has no such field",
    );
  });

  test("a missing key whose name every object inherits", () => {
    expect(() => codecOf(object({ ["__proto__"]: object({}) })).encode({})).toThrow("missing");
  });

  test.each([
    ["a recursive type", ref("Tree")],
    ["no declared type", array(any)],
  ])("nesting past 100 in %s", (_, type) => {
    const codec = codecOf(type, TREE);
    expect(codec.decode(codec.encode(nested(100)))).toEqual(nested(100));
    expect(() => codec.encode(nested(101))).toThrow("nested more than 100 deep");
  });

  test("a message whose getter encodes another", () => {
    const codec = codecOf(object({ inner: bytes }));
    const message = {
      get inner() {
        return codec.encode({ inner: new Uint8Array(1) });
      },
    };
    expect(() => codec.encode(message)).toThrow("A getter in the message called encode");
  });
});

describe("decode refuses", () => {
  test.each([
    ["no bytes", uint(8), "", "a wrong length"],
    ["a byte too many", uint(8), "01 00", "a wrong length"],
    ["a float that is cut off", float32, "00 00 00", "a wrong length"],
    ["text that is cut off", array(string), "01 02 61 02", "a wrong length"],
    ["text that no string claims", array(string), "01 01 61 62 02", "a wrong length"],
    ["33 bits", uint(32), "ff ff ff ff 10", "a number out of range"],
    ["17 bits", uint(16), "80 80 04", "a number out of range"],
    ["65 bits", uint(64), "ff ff ff ff ff ff ff ff ff 02", "a number out of range"],
    ["a boolean of 2", bool, "02", "neither 0 nor 1"],
    ["an unknown member", enumOf(["a"]), "01", "an unknown member"],
    ["an unknown variant", union(nothing, bool), "02", "an unknown variant"],
    ["a billion empty items", array(nothing), "80 94 eb dc 03", "more items than bytes"],
    ["a billion bytes", bytes, "80 94 eb dc 03", "more items than bytes"],
    ["nesting past 100", ref("Tree"), `${"01".repeat(100)}00`, "nested more than 100 deep"],
    ["undeclared nesting past 100", any, `${"0e".repeat(100)}06 65`, "nested more than 100 deep"],
  ])("%s", (_, type, hex, finding) => {
    expect(() => codecOf(type, TREE).decode(fromHex(hex))).toThrow(finding);
  });

  test("a Blob, and says what to set", () => {
    expect(() => codecOf(bool).decode(new Blob([]))).toThrow("binaryType");
  });
});

describe("values that take no bytes", () => {
  const nulls = Array(999).fill(null);
  const row = tuple(...nulls.map(() => nothing));
  const limit = "more than 2000000 values that take no bytes";
  /** A count of three bytes, and then a zero for each item. */
  const frameOf = (count) =>
    Uint8Array.from([count | 128, (count >> 7) | 128, count >> 14, ...Array(count).fill(0)]);

  test("are carried up to the limit, and refused past it at both ends", () => {
    const { encode, decode } = codecOf(array(row));
    expect(decode(encode(Array(2000).fill(nulls)))).toHaveLength(2000);
    expect(() => encode(Array(2001).fill(nulls))).toThrow(limit);
    expect(() => decode(frameOf(2001))).toThrow(limit);
  });

  const chain = (depth) => (depth === 0 ? uint(8) : object({ a: chain(depth - 1) }));
  test.each([
    ["beside a field that takes one", tuple(uint(8), ...Array(200).fill(literal("x")))],
    ["in a variant", union(row, bool)],
    ["as a chain of objects", chain(50)],
  ])("cannot make a small frame fill the heap %s", (_, item) => {
    expect(() => codecOf(array(item)).decode(frameOf(262_000))).toThrow(limit);
  });
});
