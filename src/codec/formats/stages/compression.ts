import type * as Zlib from "node:zlib";
import { MAX_MESSAGE_BYTES } from "../../../support/limits.ts";
import { RUNTIME } from "../runtime.ts";
import { deflateOptions } from "./shipped/deflate-options.ts";

export interface Compressor {
  compress(bytes: Uint8Array): Uint8Array;
  decompress(bytes: Uint8Array): Uint8Array;
}

export type Algorithm = "gzip" | "deflate" | "brotli" | "zstd";
export type DictionaryAlgorithm = "deflate" | "zstd";

export const DEFLATE_LEVEL = 6;
/** The default, 11, is for files that are compressed once, ahead of time. */
export const BROTLI_QUALITY = 4;
export const ZSTD_LEVEL = 3;

/** A result keeps its whole chunk alive, which by default is 16 KiB for the smallest message. */
const chunkSize = 2048;
/** Room for the largest message in the largest format, and a bound on a hostile frame. */
export const MAX_DECOMPRESSED_BYTES = 16 * MAX_MESSAGE_BYTES;

type Transform = (bytes: Uint8Array, options: object) => Uint8Array;

function compressor(pack: Transform, unpack: Transform, options: object, dictionary?: Uint8Array) {
  const shared = dictionary?.length ? { dictionary } : {};
  const packing = { chunkSize, ...options, ...shared };
  const unpacking = { maxOutputLength: MAX_DECOMPRESSED_BYTES, ...shared };
  return {
    compress: (bytes: Uint8Array) => pack(bytes, packing),
    decompress: (bytes: Uint8Array) => unpack(bytes, unpacking),
  };
}

async function importZlib(stage: string): Promise<typeof Zlib> {
  if (RUNTIME === "browser") {
    throw new Error(`+${stage} needs node:zlib; a browser has no synchronous compression`);
  }
  // Hidden from the bundler, which would put a JavaScript imitation in a browser's bundle.
  return import(["node", "zlib"].join(":"));
}

function zlibCompressor(
  zlib: typeof Zlib,
  algorithm: Algorithm,
  dictionary?: Uint8Array,
): Compressor {
  const level = DEFLATE_LEVEL;
  switch (algorithm) {
    case "gzip":
      return compressor(zlib.gzipSync, zlib.gunzipSync, { level });
    case "deflate": {
      const usual = compressor(zlib.deflateRawSync, zlib.inflateRawSync, { level }, dictionary);
      if (!dictionary) return usual;
      const compress = (bytes: Uint8Array) =>
        zlib.deflateRawSync(bytes, deflateOptions(dictionary, bytes.length));
      return { ...usual, compress };
    }
    case "brotli": {
      const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY };
      return compressor(zlib.brotliCompressSync, zlib.brotliDecompressSync, { params });
    }
    case "zstd": {
      if (!zlib.zstdCompressSync) {
        throw new Error("+zstd needs a node:zlib that has zstd, as in Bun or Node 22.15 and newer");
      }
      const params = { [zlib.constants.ZSTD_c_compressionLevel]: ZSTD_LEVEL };
      return compressor(zlib.zstdCompressSync, zlib.zstdDecompressSync, { params }, dictionary);
    }
  }
}

export async function loadCompressor(algorithm: Algorithm): Promise<Compressor> {
  return zlibCompressor(await importZlib(algorithm), algorithm);
}

/** Gives a function from a preset dictionary to its compressor. */
export async function loadDictionaryCompressor(
  algorithm: DictionaryAlgorithm,
): Promise<(dictionary: Uint8Array) => Compressor> {
  if (RUNTIME === "browser" && algorithm === "deflate") {
    const { deflateSync, inflateSync } = await import("fflate");
    return (dictionary) =>
      compressor(deflateSync, inflateSync, { level: DEFLATE_LEVEL }, dictionary);
  }
  const zlib = await importZlib(`${algorithm}-dict`);
  if (algorithm === "zstd" && !takesZstdDictionary(zlib)) {
    throw new Error("+zstd-dict needs Bun, or Node 22.19, 24.6 or newer");
  }
  return (dictionary) => zlibCompressor(zlib, algorithm, dictionary);
}

/** The first versions of Node with zstd ignore the option, and would report the size without it. */
function takesZstdDictionary(zlib: typeof Zlib): boolean {
  if (!zlib.zstdCompressSync) return false;
  const bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
  return zlibCompressor(zlib, "zstd", bytes).compress(bytes).length < bytes.length;
}
