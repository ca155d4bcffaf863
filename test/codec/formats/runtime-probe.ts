// Runs the code that differs by runtime. It is bundled, so it cannot use bun:test.

import * as json from "../../../src/codec/formats/json.ts";
import * as msgpack from "../../../src/codec/formats/msgpack.ts";
import {
  loadCompressor,
  loadDictionaryCompressor,
} from "../../../src/codec/formats/stages/compression.ts";
import { fromUtf8, toUtf8 } from "../../../src/codec/formats/utf8.ts";

const TEXTS = [0, 1, 39, 40, 41, 5000, 16_384, 16_385, 70_000].flatMap((length) =>
  ["", "\ufeff", "é🎲"].flatMap((start) => ["a", "日"].map((fill) => start.padEnd(length, fill))),
);

function keepsAll(values, encode, decode) {
  const payloads = values.map(encode);
  return payloads.every((payload, index) => String(decode(payload)) === String(values[index]));
}

function keepsBytes(adapter) {
  const samples = [0, 1, 2, 30_000, 40_000].map((length) =>
    new Uint8Array(length).fill(length + 251),
  );
  const codec = adapter.create({ schema: { root: { kind: "bytes" }, definitions: {} }, samples });
  return keepsAll(samples, codec.encode, (payload) => [...codec.decode(payload)]);
}

async function compresses(algorithm) {
  const { compress, decompress } = await loadCompressor(algorithm);
  return fromUtf8(decompress(compress(toUtf8("é")))) === "é";
}

async function usesDictionary(algorithm) {
  const text = "a sentence that only the dictionary could shorten";
  const { compress, decompress } = (await loadDictionaryCompressor(algorithm))(toUtf8(text));
  const bytes = compress(toUtf8(text));
  return bytes.length < text.length / 2 && fromUtf8(decompress(bytes)) === text;
}

const CHECKS = {
  utf8: () => String([...toUtf8("aé")]) === "97,195,169" && keepsAll(TEXTS, toUtf8, fromUtf8),
  json: () => keepsBytes(json),
  msgpack: () => keepsBytes(msgpack),
  gzip: () => compresses("gzip"),
  zstd: () => compresses("zstd"),
  deflateDict: () => usesDictionary("deflate"),
  zstdDict: () => usesDictionary("zstd"),
};

export async function probe() {
  const outcomes = {};
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      outcomes[name] = (await check()) ? "ok" : "wrong";
    } catch (error) {
      outcomes[name] = error.message;
    }
  }
  return outcomes;
}
