import { expect, test } from "bun:test";
import * as zlib from "node:zlib";
import { withStages } from "../../../src/codec/formats/stages/index.ts";
import { map, object, schemaOf, string, uint } from "./binary/schemas.ts";
import { createCodec, formatNamed } from "./formats.ts";

const context = { schema: schemaOf(map(object({ n: uint(8) }))), samples: [{ a: { n: 1 } }] };

test.each([
  ["gzip", zlib.gunzipSync],
  ["deflate", zlib.inflateRawSync],
  ["brotli", zlib.brotliDecompressSync],
  ["zstd", zlib.zstdDecompressSync],
])("+%s writes what the standard decompressor reads", async (stage, decompress) => {
  const codec = await createCodec(`json+${stage}`, context);
  expect(decompress(codec.encode({ é: { n: 1 } })).toString()).toBe('{"é":{"n":1}}');
});

test("stages apply from left to right", async () => {
  const codec = await createCodec("json+gzip+brotli", context);
  expect(zlib.gunzipSync(zlib.brotliDecompressSync(codec.encode({}))).toString()).toBe("{}");
});

test("+zod rejects a decoded misfit by its path, and names no key of a map", async () => {
  const codec = await createCodec("json+zod", context);
  expect(() => codec.decode('{"secret":{"n":256}}')).toThrow(
    /^zod rejects a decoded message: \*\.n is out of range for uint8$/,
  );
});

test("+zod lets JSON's rounded big integers through, for fidelity to report", async () => {
  const codec = await createCodec("json+zod", { schema: schemaOf(uint(64)), samples: [2n ** 60n] });
  expect(codec.decode("1152921504606846976")).toBe(2 ** 60);
  expect(() => codec.decode("1.5")).toThrow("is not an integer");
});

test("a stage keeps its format's traits, and +zod adds the need for a schema", () => {
  expect(formatNamed("msgpackr-records+gzip+zod")).toMatchObject({
    name: "msgpackr-records+gzip+zod",
    traits: { standard: false, sharedState: true, needsSchema: true, sameJob: true },
  });
  expect(formatNamed("json+gzip").traits.needsSchema).toBe(false);
});

test("a plug-in keeps its `this`, its `prepare`, and the count of what it has encoded", async () => {
  class Counting {
    #count = 0;
    #case = "toUpperCase";
    prepare(text) {
      return text[this.#case]();
    }
    encode(text) {
      return `\ufeff${this.#count++}${text}`;
    }
    decode(text) {
      return text;
    }
  }
  const plugin = { name: "counting", traits: { sameJob: false }, create: () => new Counting() };
  const format = withStages(plugin, ["gzip", "zod"]);
  const words = { schema: schemaOf(string), samples: ["a"] };
  const [sender, receiver] = [await format.create(words), await format.create(words)];
  expect(receiver.decode(sender.encode(sender.prepare("b")))).toBe("\ufeff0B");
});

test("a mistyped stage gets the valid ones", () => {
  expect(() => formatNamed("json+gzp")).toThrow(
    "Choose from: gzip, deflate, brotli, zstd, deflate-dict, zstd-dict, zod.",
  );
});
