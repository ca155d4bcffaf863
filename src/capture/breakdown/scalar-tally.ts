import { isShortDecimal } from "../../codec/schema/infer/numbers.ts";
import type { Leaf } from "../../codec/schema/tree.ts";
import { sum } from "../../support/statistics.ts";
import { type Hint, hintForTexts, type TextUse } from "./text-hints.ts";

/** A float32 has 7 digits of its own; printed as a double it has about 16. */
const MIN_WIDENED_FLOAT_LENGTH = 12;

/** Counts the JSON bytes of the scalars at one path, and finds why they are larger than need be. */
export class ScalarTally {
  bytes = 0;
  decimalBytes = 0;
  #float32Bytes = 0;
  /** Declaring float32 would round any other number. */
  #areAllFloat32 = true;
  readonly #texts = new Map<string, TextUse>();

  /** Returns the value's size as JSON, which has bytes as base64. */
  add(value: unknown): number {
    const bytes =
      value instanceof Uint8Array
        ? 2 + 4 * Math.ceil(value.length / 3)
        : Buffer.byteLength(typeof value === "string" ? JSON.stringify(value) : String(value));
    this.bytes += bytes;
    if (typeof value === "string") {
      const uses = 1 + (this.#texts.get(value)?.uses ?? 0);
      this.#texts.set(value, { text: value, uses, bytes: uses * bytes });
    }
    if (typeof value !== "number") return bytes;
    const isFloat32 = Object.is(Math.fround(value), value);
    this.#areAllFloat32 &&= isFloat32;
    if (!Number.isInteger(value)) {
      if (bytes >= MIN_WIDENED_FLOAT_LENGTH && isFloat32) this.#float32Bytes += bytes;
      else if (isShortDecimal(value)) this.decimalBytes += bytes;
    }
    return bytes;
  }

  /** The hint that covers most of the bytes, unless the declared `types` already follow it. */
  hint(types: Leaf[]): Hint | undefined {
    if (this.#areAllFloat32 && this.#float32Bytes > this.bytes / 2) {
      return types.some(({ kind }) => kind === "float32") ? undefined : "float32";
    }
    const declared = new Set(
      types.flatMap((type) =>
        type.kind === "enum" ? type.members : type.kind === "literal" ? [type.value] : [],
      ),
    );
    const texts = [...this.#texts.values()].filter(({ text }) => !declared.has(text));
    return hintForTexts(texts, (some) => sum(some.map(({ bytes }) => bytes)) > this.bytes / 2);
  }
}
