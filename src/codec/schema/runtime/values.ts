// Linked into generated code, which must check values without importing anything.
import { MAX_NESTING_DEPTH } from "../../../support/limits.ts";

/** A value that the code around it checks in ways that tsc cannot follow. */
// biome-ignore lint/suspicious/noExplicitAny: the one place where it is allowed
export type Unchecked = any;

export function isPlainObject(value: unknown): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function fitsAny(value: unknown, depth: number): boolean {
  if (value === null || value instanceof Uint8Array) return true;
  if (typeof value !== "object") {
    return ["string", "number", "boolean", "bigint"].includes(typeof value);
  }
  if (depth >= MAX_NESTING_DEPTH || !(Array.isArray(value) || isPlainObject(value))) return false;
  return Object.values(value).every((item) => fitsAny(item, depth + 1));
}
