import { expect, test } from "bun:test";
import {
  any,
  array,
  bool,
  bytes,
  codecOf,
  decimal,
  enumOf,
  float64,
  int,
  literal,
  map,
  object,
  string,
  uint,
  union,
} from "./schemas.ts";

function roundTrip(type, value) {
  return codecOf(type).decode(codecOf(type).encode(value));
}

const range = (length) => Array.from({ length }, (_, index) => index);

test("strings survive at every length, alone and beside others", () => {
  const texts = ["a", "\ufeff", "é", "😀", "\ud83d", "\ude00", "\ufffd", "\0"].flatMap((start) =>
    range(40).map((length) => start + "x".repeat(length)),
  );
  const flat = codecOf(object({ text: string }));
  expect(texts.map((text) => flat.decode(flat.encode({ text })).text)).toEqual(texts);
  expect(roundTrip(array(string), texts)).toEqual(texts);
});

test("the halves of a pair in neighbouring strings come back apart", () => {
  const halves = ["a\ud83d", "\ude00b"];
  expect(roundTrip(array(string), halves)).toEqual(halves);
});

test("64-bit integers survive on each side of every power of two", () => {
  const plain = (big) => (Number.isSafeInteger(Number(big)) ? Number(big) : big);
  const edges = range(63).flatMap((bits) => [-1n, 0n, 1n].map((step) => 2n ** BigInt(bits) + step));
  const signed = edges.flatMap((edge) => [edge, -edge]).map(plain);
  expect(roundTrip(array(uint(64)), edges.map(plain))).toEqual(edges.map(plain));
  expect(roundTrip(array(int(64)), signed)).toEqual(signed);
});

test("a small BigInt is taken for a 64-bit integer, and comes back as the equal number", () => {
  expect(roundTrip(int(64), -5n)).toBe(-5);
});

test("a decimal field carries every float64", () => {
  const numbers = [
    0,
    -0,
    0.0010222,
    -19.99,
    1e-14,
    1e-15,
    2 ** 51 - 1,
    2 ** 51,
    1e21,
    5e-324,
    Number.NaN,
    -Infinity,
  ];
  expect(roundTrip(array(decimal), numbers)).toEqual(numbers);
});

test("a value of no declared type keeps BigInts, bytes and the sign of zero", () => {
  const value = {
    big: [1n, 2n ** 63n, 2n ** 64n, -(2n ** 90n)],
    bytes: Uint8Array.of(1),
    zero: -0,
  };
  expect(roundTrip(any, value)).toStrictEqual(value);
});

test.each([
  ["fields", object({ ["__proto__"]: any, constructor: string, "toString?": bool })],
  ["optional fields", object({ "__proto__?": any, "constructor?": string })],
  ["a map", map(any)],
  ["no declared type", any],
])("__proto__ and constructor are ordinary keys in %s", (_, type) => {
  const json = '{"__proto__":{"x":1},"constructor":"c"}';
  const decoded = roundTrip(type, JSON.parse(json));
  expect(JSON.stringify(decoded)).toBe(json);
  expect(Object.getPrototypeOf(decoded)).toBe(Object.prototype);
});

test("an undefined key is absent, and an object may have no prototype", () => {
  const message = Object.assign(Object.create(null), { a: undefined, b: true, c: undefined });
  expect(roundTrip(object({ "a?": bool, b: bool }), message)).toStrictEqual({ b: true });
});

test("hundreds of fields, members and variants work", () => {
  const names = range(300).map((index) => `k${index}`);
  const wide = object(Object.fromEntries(names.map((name) => [`${name}?`, string])));
  const sparse = { k0: "a", k150: "", k299: "z" };
  expect(roundTrip(wide, sparse)).toStrictEqual(sparse);
  expect(roundTrip(array(enumOf(names, true)), [...names, "new"])).toEqual([...names, "new"]);
  expect(roundTrip(array(union(...names.map(literal))), names)).toEqual(names);
});

test("bytes stay valid while later messages of any size fill slab after slab", () => {
  const codec = codecOf(object({ text: string, numbers: array(float64), blob: bytes }));
  const messages = range(120).map((index) => {
    const size = index % 40 === 39 ? 30_000 : (index * 37) % 700;
    return { text: "€".repeat(size), numbers: range(size), blob: new Uint8Array(size).fill(index) };
  });
  expect(messages.map(codec.encode).map(codec.decode)).toEqual(messages);
});

test("decoded bytes do not change with the frame", () => {
  const frame = Buffer.of(1, 7);
  const decoded = codecOf(bytes).decode(frame);
  frame.fill(0);
  expect(decoded).toStrictEqual(Uint8Array.of(7));
});

test("encoding goes on after a slab is transferred away", () => {
  const codec = codecOf(bytes);
  const { buffer } = codec.encode(new Uint8Array(100_000));
  structuredClone(buffer, { transfer: [buffer] });
  expect(codec.decode(codec.encode(Uint8Array.of(2)))).toEqual(Uint8Array.of(2));
});
