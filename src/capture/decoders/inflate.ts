import { readFileSync } from "node:fs";
import {
  brotliDecompressSync,
  constants,
  gunzipSync,
  inflateRawSync,
  inflateSync,
  zstdDecompressSync,
} from "node:zlib";
import { InputError } from "../../support/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import { OVER_LIMIT } from "../json-scanner.ts";
import { OverLimit } from "./decoder.ts";

/** A way to compress each payload by itself. */
export interface Packing {
  /** The stage that `--format` has for it. */
  stage: string;
  unpack(bytes: Uint8Array, options: object): Uint8Array;
}

/** A result keeps its whole chunk alive. Some senders flush, and write no last block. */
const OPTIONS = { chunkSize: 1024, maxOutputLength: MAX_MESSAGE_BYTES };
const FLUSHED = { finishFlush: constants.Z_SYNC_FLUSH };

const GZIP: Packing = { stage: "gzip", unpack: gunzipSync };
const ZSTD: Packing = { stage: "zstd", unpack: zstdDecompressSync };
const ZLIB: Packing = {
  stage: "deflate",
  unpack: (bytes, options) => inflateSync(bytes, { ...options, ...FLUSHED }),
};
export const RAW_DEFLATE: Packing = {
  stage: "deflate",
  unpack: (bytes, options) => inflateRawSync(bytes, { ...options, ...FLUSHED }),
};

/** These have no header, so only what comes out of them tells. */
export const UNMARKED_PACKINGS: Packing[] = [
  RAW_DEFLATE,
  { stage: "brotli", unpack: brotliDecompressSync },
];

/** For frames that were compressed with the dictionary in this file. */
export function dictionaryPackings(path: string): Packing[] {
  let dictionary: Uint8Array;
  try {
    dictionary = readFileSync(path);
  } catch (error) {
    throw new InputError(
      `Cannot read the dictionary ${path}: ${(error as NodeJS.ErrnoException).code}.`,
    );
  }
  return [RAW_DEFLATE, ZSTD].map(({ stage, unpack }) => ({
    stage: `${stage}-dict`,
    unpack: (bytes, options) => unpack(bytes, { ...options, dictionary }),
  }));
}

/** The packing whose header starts these bytes. */
export function markedPacking(bytes: Uint8Array): Packing | undefined {
  const [a, b, c, d] = [bytes[0], bytes[1], bytes[2], bytes[3]];
  if (a === 0x1f && b === 0x8b) return GZIP;
  if (a === 0x28 && b === 0xb5 && c === 0x2f && d === 0xfd) return ZSTD;
  return zlibWindowBits(a, b) ? ZLIB : undefined;
}

/** From the two bytes of a zlib header, if they are one. */
export function zlibWindowBits(method = 0, flags = 0): number | undefined {
  const isHeader = (method & 0x8f) === 8 && (method * 256 + flags) % 31 === 0;
  return isHeader ? (method >> 4) + 8 : undefined;
}

/** Undefined for bytes that were not packed so. It stops at the limit on a message, and throws. */
export function unpack(
  packing: Packing,
  bytes: Uint8Array,
  dictionary?: Uint8Array,
): Uint8Array | undefined {
  try {
    const unpacked = packing.unpack(
      bytes,
      dictionary?.length ? { ...OPTIONS, dictionary } : OPTIONS,
    );
    return unpacked.length > 0 ? unpacked : undefined;
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_BUFFER_TOO_LARGE") return undefined;
    throw new OverLimit(`once inflated, ${OVER_LIMIT.size}`);
  }
}
