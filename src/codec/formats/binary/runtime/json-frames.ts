import { MAX_NESTING_DEPTH } from "../../../../support/limits.ts";
import { isPlainObject, type Unchecked } from "../../../schema/runtime/values.ts";
import { MISFIT, type Misfit, refuse, stepTo, tooDeep, within } from "./misfits.ts";

/** Longer integers are not read as BigInts, which takes more than linear time. */
const MAX_BIGINT_DIGITS = 100;

/**
 * JSON that fromJson reads back unchanged, or MISFIT if there is none.
 * A BigInt is written as its digits, and so an unsafe number is always given an exponent.
 */
export function toJson(value: Unchecked, depth: number): string | Misfit {
  if (value === null || typeof value === "string" || typeof value === "boolean") {
    return JSON.stringify(value);
  }
  if (typeof value === "bigint" && String(value).length <= MAX_BIGINT_DIGITS) return String(value);
  if (Number.isFinite(value)) {
    if (Object.is(value, -0)) return "-0";
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
  }
  const isArray = Array.isArray(value);
  if (!isArray && !isPlainObject(value)) return refuse("a value that JSON can carry", value);
  if (depth >= MAX_NESTING_DEPTH) return tooDeep();
  const keys: (string | number)[] = isArray ? Array.from(value.keys()) : Object.keys(value);
  const parts: string[] = [];
  for (const key of keys) {
    const item = (value as Unchecked)[key];
    if (item === undefined && !isArray) continue;
    const json = toJson(item, depth + 1);
    if (json === MISFIT) return within(MISFIT, typeof key === "string" ? stepTo(key) : key);
    parts.push(isArray ? json : `${JSON.stringify(key)}:${json}`);
  }
  return isArray ? `[${parts.join(",")}]` : `{${parts.join(",")}}`;
}

/** JSON.parse rounds long integers, so a second parse, with those in quotes, supplies their digits. */
export function fromJson(json: string): unknown {
  const rounded = JSON.parse(json);
  if (!/\d{16}/.test(json)) return rounded;
  const quoted = json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\deE]+/g, (token) => {
    const isUnsafe = /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));
    return isUnsafe && token.length <= MAX_BIGINT_DIGITS ? JSON.stringify(token) : token;
  });
  return withBigInts(rounded, JSON.parse(quoted));
}

function withBigInts(rounded: Unchecked, quoted: Unchecked): unknown {
  if (typeof rounded === "number" && typeof quoted === "string") return BigInt(quoted);
  if (typeof rounded === "object" && rounded !== null) {
    for (const key of Object.keys(rounded)) rounded[key] = withBigInts(rounded[key], quoted[key]);
  }
  return rounded;
}
