import type * as Zlib from "node:zlib";
import { MAX_MESSAGE_BYTES } from "../../limits.ts";
import { RUNTIME } from "../runtime.ts";

export interface Compressor {
  compress(bytes: Uint8Array): Uint8Array;
  decompress(bytes: Uint8Array): Uint8Array;
}

export type Algorithm = "gzip" | "deflate" | "brotli" | "zstd";

export const DEFLATE_LEVEL = 6;
/** The default, 11, is for files that are compressed once, ahead of time. */
export const BROTLI_QUALITY = 4;
export const ZSTD_LEVEL = 3;

/** A result keeps its whole chunk alive, which by default is 16 KiB for the smallest message. */
const chunkSize = 2048;
/** Roomy enough for the largest message in the wordiest format, yet a bound on a hostile frame. */
const UNPACKING = { maxOutputLength: 16 * MAX_MESSAGE_BYTES };

type Transform<Options> = (bytes: Uint8Array, options: Options) => Uint8Array;

function compressor<Options>(
  pack: Transform<Options>,
  unpack: Transform<typeof UNPACKING>,
  options: Options,
): Compressor {
  return {
    compress: (bytes) => pack(bytes, options),
    decompress: (bytes) => unpack(bytes, UNPACKING),
  };
}

async function importZlib(algorithm: Algorithm): Promise<typeof Zlib> {
  if (RUNTIME === "browser") {
    throw new Error(`+${algorithm} needs node:zlib; a browser has no synchronous compression`);
  }
  // Hidden from the bundler, which would put a JavaScript imitation in a browser's bundle.
  return import(["node", "zlib"].join(":"));
}

export async function loadCompressor(algorithm: Algorithm): Promise<Compressor> {
  const zlib = await importZlib(algorithm);
  const deflating = { chunkSize, level: DEFLATE_LEVEL };
  switch (algorithm) {
    case "gzip":
      return compressor(zlib.gzipSync, zlib.gunzipSync, deflating);
    case "deflate":
      return compressor(zlib.deflateRawSync, zlib.inflateRawSync, deflating);
    case "brotli": {
      const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY };
      return compressor(zlib.brotliCompressSync, zlib.brotliDecompressSync, { chunkSize, params });
    }
    case "zstd": {
      if (!zlib.zstdCompressSync) {
        throw new Error("+zstd needs a node:zlib that has zstd, as in Bun or Node 22.15 and newer");
      }
      const params = { [zlib.constants.ZSTD_c_compressionLevel]: ZSTD_LEVEL };
      return compressor(zlib.zstdCompressSync, zlib.zstdDecompressSync, { chunkSize, params });
    }
  }
}
