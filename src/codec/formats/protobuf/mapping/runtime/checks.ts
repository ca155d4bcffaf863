// Each gives MISFIT for a value that protobuf would change, and notes why.
import { MAX_NESTING_DEPTH } from "../../../../../support/limits.ts";
import { isPlainObject, type Unchecked } from "../../../../schema/runtime/values.ts";
import { MISFIT, refuse, refuseAs, tooDeep, within } from "../../../binary/runtime/misfits.ts";

// The linker takes it from misfits.ts.
declare function noteMisfit(problem: string): number;

export function notText(value: unknown, expected = "a string"): number {
  if (typeof value !== "string") return refuse(expected, value);
  if (value.isWellFormed()) return refuseAs(expected, "another string");
  return noteMisfit("a lone surrogate, which a protobuf string cannot hold");
}

export function isTimestamp(text: string): boolean {
  const form = /^\d{4}-\d\d-\d\dT([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)$/;
  if (!form.test(text) || Number.isNaN(Date.parse(text))) return false;
  // Date.parse takes the 30th of February for a day in March.
  const day = Number(text.slice(8, 10));
  return day <= 28 || new Date(text.slice(0, 10)).getUTCDate() === day;
}

export function isDuration(text: string): boolean {
  return /^-?\d{1,12}(\.\d{1,9})?s$/.test(text);
}

export function isFieldMask(text: string): boolean {
  return /^[A-Za-z\d.,]*$/.test(text);
}

export function isIntegerKey(key: string, min: bigint, max: bigint): boolean {
  return /^(0|-?[1-9]\d*)$/.test(key) && BigInt(key) >= min && BigInt(key) <= max;
}

/** `isJson` is for google.protobuf.Value, which has neither bytes nor big integers. */
export function checkAny(value: Unchecked, isJson: boolean, depth = 0): number {
  if (typeof value === "string") return value.isWellFormed() ? 0 : notText(value);
  if (value === null || typeof value === "number" || typeof value === "boolean") return 0;
  if (!isJson && (typeof value === "bigint" || value instanceof Uint8Array)) return 0;
  if (depth >= MAX_NESTING_DEPTH) return tooDeep();
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      if (checkAny(value[i], isJson, depth + 1)) return within(MISFIT, i);
    }
    return 0;
  }
  if (!isPlainObject(value)) return refuse(isJson ? "a JSON value" : "a plain value", value);
  for (const key of Object.keys(value)) {
    if (checkAny(key, isJson) || checkAny(value[key], isJson, depth + 1)) {
      return within(MISFIT, ".*");
    }
  }
  return 0;
}
