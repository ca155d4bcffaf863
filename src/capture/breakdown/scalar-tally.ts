import { isId, isShortId } from "../../codec/schema/infer/names.ts";
import { isShortDecimal } from "../../codec/schema/infer/numbers.ts";
import type { Leaf } from "../../codec/schema/tree.ts";
import type { FieldBytes } from "../../result/result.ts";

type Hint = NonNullable<FieldBytes["hint"]>;

const MIN_REPEATS = 4;
/** Replacing a shorter string with a number saves little. */
const MIN_REPEATED_LENGTH = 6;
const MAX_ID_LENGTH = 128;
/** A float32 has 7 digits of its own; printed as a double it has about 16. */
const MIN_WIDENED_FLOAT_LENGTH = 12;

const HEX =
  /^(0x)?(?=\d*[a-f])(?=[a-f]*\d)([\da-f]{2}){8,}$|^[\da-f]{8}(-[\da-f]{4}){4}[\da-f]{8}$/i;
const BASE64 = /^(data:[\w/+.-]+;base64,)?[a-z\d+/]{22,}={0,2}$/i;
const BASE64_URL = /^[\w-]{64,}={0,2}$/;
const NUMBER_OR_TIME = /^-?\d+\.\d+$|^\d{4}-\d\d-\d\d([T ]|$)/;

/** Counts the JSON bytes of the scalars at one path, and finds why they are larger than need be. */
export class ScalarTally {
  bytes = 0;
  decimalBytes = 0;
  #float32Bytes = 0;
  readonly #uses = new Map<string, number>();

  /** Returns the value's size as JSON, which has bytes as base64. */
  add(value: unknown): number {
    const bytes =
      value instanceof Uint8Array
        ? 2 + 4 * Math.ceil(value.length / 3)
        : Buffer.byteLength(typeof value === "string" ? JSON.stringify(value) : String(value));
    this.bytes += bytes;
    if (typeof value === "string") this.#uses.set(value, (this.#uses.get(value) ?? 0) + 1);
    if (typeof value === "number" && !Number.isInteger(value)) {
      if (bytes >= MIN_WIDENED_FLOAT_LENGTH && Math.fround(value) === value)
        this.#float32Bytes += bytes;
      else if (isShortDecimal(value)) this.decimalBytes += bytes;
    }
    return bytes;
  }

  /** The hint that covers most of the bytes, unless the declared `types` already follow it. */
  hint(types: Leaf[]): { hint?: Hint } {
    const has = (kind: Leaf["kind"]): boolean => types.some((type) => type.kind === kind);
    const bytesByHint = new Map<Hint | undefined, number>([
      ["float32", has("float32") ? 0 : this.#float32Bytes],
    ]);
    const declared = new Set(
      types.flatMap((type) =>
        type.kind === "enum" ? type.members : type.kind === "literal" ? [type.value] : [],
      ),
    );
    for (const [text, uses] of this.#uses) {
      const hint = declared.has(text) ? undefined : hintFor(text, uses);
      bytesByHint.set(
        hint,
        (bytesByHint.get(hint) ?? 0) + uses * Buffer.byteLength(JSON.stringify(text)),
      );
    }
    const [hint] = [...bytesByHint].find(([, bytes]) => bytes > this.bytes / 2) ?? [];
    return hint ? { hint } : {};
  }
}

function hintFor(text: string, uses: number): Hint | undefined {
  if (holdsJson(text)) return "json";
  if (NUMBER_OR_TIME.test(text)) return undefined;
  const repeats = uses >= MIN_REPEATS && text.length >= MIN_REPEATED_LENGTH;
  if (repeats && text.length <= MAX_ID_LENGTH && (isId(text) || isShortId(text)))
    return "repeated-id";
  if (HEX.test(text)) return "hex";
  if (isBase64(text)) return "base64";
  return repeats ? "repeated-text" : undefined;
}

/** A long word, a path or a number has the same alphabet. */
function isBase64(text: string): boolean {
  const payload = text.slice(text.indexOf(",") + 1);
  const isPadded = BASE64.test(text) && payload.length % 4 === 0;
  return (
    (isPadded || BASE64_URL.test(text)) &&
    !/^\d+$|^([A-Z]?[a-z]{2,}[/_-]?|\/)+$/.test(payload.slice(0, 24))
  );
}

function holdsJson(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
