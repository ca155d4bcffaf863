import { expect, test } from "bun:test";
import { BUILT_IN_WORKLOADS } from "../../../../src/capture/built-in/index.ts";
import { create } from "../../../../src/codec/formats/binary/index.ts";
import {
  any,
  array,
  bool,
  bytes,
  codecOf,
  decimal,
  enumOf,
  float32,
  float64,
  fromHex,
  int,
  literal,
  map,
  nothing,
  object,
  string,
  toHex,
  tuple,
  uint,
  union,
} from "./schemas.ts";

const side = enumOf(["buy", "sell"], true);
const tagged = union(
  object({ type: literal("ping") }),
  object({ type: literal("move"), x: uint(8) }),
);

// A change to any of these bytes needs a new LAYOUT_VERSION.
test.each([
  ["null in no bytes", nothing, null, ""],
  ["a boolean", bool, true, "01"],
  ["an int8 as one byte", int(8), -128, "80"],
  ["a uint16 as a varint", uint(16), 300, "ac 02"],
  ["the largest uint32", uint(32), 2 ** 32 - 1, "ff ff ff ff 0f"],
  ["an int32 by zigzag", int(32), -2, "03"],
  ["the smallest int32", int(32), -(2 ** 31), "ff ff ff ff 0f"],
  ["the largest safe uint64", uint(64), 2 ** 53 - 1, "ff ff ff ff ff ff ff 0f"],
  ["the first unsafe uint64", uint(64), 2n ** 53n, "80 80 80 80 80 80 80 10"],
  ["the largest uint64", uint(64), 2n ** 64n - 1n, "ff ff ff ff ff ff ff ff ff 01"],
  ["the smallest safe int64", int(64), 1 - 2 ** 53, "fd ff ff ff ff ff ff 1f"],
  ["the first unsafe negative int64", int(64), -(2n ** 53n), "ff ff ff ff ff ff ff 1f"],
  ["the smallest int64", int(64), -(2n ** 63n), "ff ff ff ff ff ff ff ff ff 01"],
  ["a float32", float32, 1.5, "00 00 c0 3f"],
  ["a float64", float64, -0, "00 00 00 00 00 00 00 80"],
  ["a price as digits and places", decimal, 19.99, "e2 f3 03"],
  ["a decimal's negative zero", decimal, -0, "10"],
  ["a long decimal as a float64", decimal, 0.1 + 0.2, "0f 34 33 33 33 33 33 d3 3f"],
  ["bytes", bytes, Uint8Array.of(7, 8), "02 07 08"],
  ["an enum's member", side, "sell", "01 01"],
  ["another string in an open enum", side, "x", "02 01 78 02"],
  ["a tuple", tuple(uint(8), bool), [9, false], "09 00"],
  ["a padding byte for each empty item", array(nothing), [null, null], "02 00 00"],
  [
    "strings as lengths, one block and a trailer",
    array(string),
    ["é", "ab"],
    "02 01 02 c3 a9 61 62 03",
  ],
  ["a lone surrogate in UTF-16", string, "a\ud800", "02 ff 61 00 00 d8 01"],
  ["a map", map(uint(8)), { k: 5 }, "01 01 05 6b 03"],
  ["a variant's number and not its tag", tagged, { type: "move", x: 4 }, "01 04"],
  [
    "presence and booleans as flags",
    object({ "a?": uint(8), b: bool, "c?": uint(8) }),
    { b: true, c: 3 },
    "06 03",
  ],
  [
    "a flat message without its last length",
    object({ a: string, n: uint(32), b: string }),
    { a: "x", n: 5, b: "yz" },
    "01 05 78 79 7a",
  ],
  [
    "values of no declared type",
    any,
    [null, true, 3, -1, "a", { k: 2n }],
    "36 00 10 19 02 30 0c 0f 01 03 04 61 6b 0b",
  ],
])("writes and reads %s", (_, type, value, hex) => {
  const codec = codecOf(type);
  expect(toHex(codec.encode(value))).toBe(hex);
  expect(codec.decode(fromHex(hex))).toStrictEqual(value);
});

test("a trailer of two bytes is read from the end", () => {
  const encoded = codecOf(array(string)).encode(Array(200).fill(""));
  expect(toHex(encoded.subarray(-2))).toBe("01 ca");
});

test("an absent key whose zero means the same is written as that zero, with no flag", () => {
  const codec = codecOf(object({ "n=": uint(32), "list=": array(bool), "text=": string }));
  expect(toHex(codec.encode({}))).toBe("00 00");
  expect(codec.decode(fromHex("00 00"))).toEqual({ n: 0, list: [], text: "" });
});

test("a wide object spends a bit on each zero", () => {
  const keys = Array.from({ length: 24 }, (_, index) => `f${index}`);
  const codec = codecOf(object(Object.fromEntries(keys.map((key) => [`${key}=`, float64]))));
  const message = { ...Object.fromEntries(keys.map((key) => [key, 0])), f9: -0 };
  expect(toHex(codec.encode(message))).toBe("00 02 00 00 00 00 00 00 00 00 80");
  expect(codec.decode(codec.encode(message))).toEqual(message);
});

test.each([
  ["small", 13],
  ["medium", 70],
  ["large", 220],
])("%s takes the %d bytes of a hand-written layout", (name, size) => {
  const { schema, samples } = BUILT_IN_WORKLOADS.find((workload) => workload.name === name).load();
  expect(create({ schema }).encode(samples[0]).length).toBe(size);
});
