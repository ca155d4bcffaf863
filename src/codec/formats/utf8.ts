// Every codec that returns a string is charged for these two, so each runtime gets its cheapest.
import { RUNTIME } from "./runtime.ts";
import { Slab } from "./slab.ts";

/** Up to this length a loop beats a native call on V8. */
const LOOP_CHARS = 40;
/** Past this length, one exact allocation costs less than room for three bytes per character. */
const SLAB_CHARS = 16 * 1024;

interface NodeText {
  utf8Write(this: Uint8Array, text: string, offset: number, maxBytes: number): number;
  utf8Slice(this: Uint8Array, start: number, end: number): string;
}

/** What Buffer's `write` and `toString` come down to. Both take any Uint8Array. */
const nodeText = RUNTIME === "node" ? (globalThis.Buffer.prototype as NodeText) : undefined;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const slab = new Slab();

function wroteAscii(text: string): boolean {
  const { bytes, used } = slab;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x7f) return false;
    bytes[used + index] = code;
  }
  return true;
}

function encodeToSlab(text: string): Uint8Array {
  if (text.length > SLAB_CHARS) return encoder.encode(text);
  const maxBytes = 3 * text.length;
  slab.reserve(maxBytes);
  if (text.length <= LOOP_CHARS && wroteAscii(text)) return slab.take(text.length);
  return slab.take(
    nodeText
      ? nodeText.utf8Write.call(slab.bytes, text, slab.used, maxBytes)
      : encoder.encodeInto(text, slab.rest()).written,
  );
}

/** The bytes stay valid after later calls. Bun allocates an array faster than it makes a view. */
export const toUtf8: (text: string) => Uint8Array =
  RUNTIME === "bun" ? (text) => encoder.encode(text) : encodeToSlab;

/** Keeps a leading U+FEFF. */
export const fromUtf8: (bytes: Uint8Array) => string = nodeText
  ? (bytes) => nodeText.utf8Slice.call(bytes, 0, bytes.length)
  : (bytes) => decoder.decode(bytes);
