import { readFileSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { deflateOptions } from "./deflate-options.ts";

const dictionary = readFileSync(new URL("./dictionary.bin", import.meta.url));
/** Refuses a small frame that would expand to fill the memory. */
const maxOutputLength = 64 * 1024 * 1024;

export function compress(data: string | Uint8Array): Uint8Array {
  return deflateRawSync(data, deflateOptions(dictionary, Buffer.byteLength(data)));
}

export function decompress(frame: Uint8Array): Uint8Array {
  return inflateRawSync(frame, { dictionary, maxOutputLength });
}
