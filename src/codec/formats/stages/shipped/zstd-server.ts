import { readFileSync } from "node:fs";
import { zstdCompressSync, zstdDecompressSync } from "node:zlib";

const dictionary = readFileSync(new URL("./dictionary.bin", import.meta.url));
/** Refuses a small frame that would expand to fill the memory. */
const maxOutputLength = 64 * 1024 * 1024;

export function compress(data: string | Uint8Array): Uint8Array {
  return zstdCompressSync(data, { dictionary });
}

export function decompress(frame: Uint8Array): Uint8Array {
  return zstdDecompressSync(frame, { dictionary, maxOutputLength });
}
