import { MAX_NESTING_DEPTH } from "../../../../support/limits.ts";
import type { Unchecked } from "../../../schema/runtime/values.ts";

/** What a writer gives, in place of a position, for a value that does not fit. */
export const MISFIT = -1;

export type Misfit = typeof MISFIT;

/** Why the latest writer gave MISFIT. The path grows as its callers return. */
const misfit = { path: "", problem: "" };

function noteMisfit(problem: string, path = ""): Misfit {
  misfit.path = path;
  misfit.problem = problem;
  return MISFIT;
}

/** Passes on a misfit that was found at these steps from the caller's value. */
export function within(found: Misfit, ...steps: (string | number)[]): Misfit {
  const texts = steps.map((step) => (typeof step === "number" ? `[${step}]` : step));
  misfit.path = texts.join("") + misfit.path;
  return found;
}

/** Names the type of the value and never the value, which may be private. */
export function refuse(expected: string, value: unknown): Misfit {
  const type = Object.prototype.toString.call(value).slice(8, -1);
  const found = value === undefined ? "it is missing" : `found ${type}`;
  return noteMisfit(`expected ${expected}, but ${found}`);
}

/** For a value of the right type, whose name would not say what is wrong. */
export function refuseAs(expected: string, found: string): Misfit {
  return noteMisfit(`expected ${expected}, but found ${found}`);
}

export function notInteger(expected: string, value: unknown): Misfit {
  if (typeof value !== "number") return refuse(expected, value);
  if (isMinusZero(value)) return refuseAs(expected, "-0");
  if (Number.isNaN(value)) return refuseAs(expected, "NaN");
  return refuseAs(expected, Math.floor(value) === value ? "a number out of range" : "a fraction");
}

export function notConstant(value: unknown, constant: unknown): Misfit {
  if (constant === null) return refuse("null", value);
  const expected = "the constant in the schema";
  if (typeof value !== typeof constant) return refuse(expected, value);
  return refuseAs(expected, `another ${typeof value}`);
}

export function notMember(value: unknown): Misfit {
  const expected = "a member of the enum";
  return typeof value === "string" ? refuseAs(expected, "another string") : refuse(expected, value);
}

export function notTuple(value: unknown, length: number): Misfit {
  const expected = `an array of ${length}`;
  return Array.isArray(value)
    ? refuseAs(expected, `one of ${value.length}`)
    : refuse(expected, value);
}

export function notVariant(value: unknown, count: number): Misfit {
  const expected = `a value of one of the ${count} variants`;
  if (typeof value !== "number") return refuse(expected, value);
  return refuseAs(expected, "a number out of range for each");
}

export function describeMisfit(): string {
  return `${misfit.path.replace(/^\./, "") || "(message)"}: ${misfit.problem}`;
}

export function hasOtherKey(object: Unchecked, names: string[]): boolean {
  return Object.keys(object).some((key) => !names.includes(key) && isOtherKey(object, key));
}

/** For a key that the schema lacks. As in JSON, one whose value is undefined counts as absent. */
export function isOtherKey(object: Unchecked, key: string): boolean {
  const isPresent = object[key] !== undefined && Object.keys(object).includes(key);
  if (isPresent) noteMisfit("the schema has no such field", stepTo(key));
  return isPresent;
}

export function stepTo(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function isMinusZero(value: unknown): boolean {
  return Object.is(value, -0);
}

export const TOO_DEEP = `nested more than ${MAX_NESTING_DEPTH} deep`;

export function tooDeep(): Misfit {
  return noteMisfit(TOO_DEEP);
}

/** Nulls, literals and containers that take no bytes. Without a limit, a small frame could fill the heap. */
export const MAX_FREE_VALUES = 2_000_000;

export const TOO_MANY_FREE = `more than ${MAX_FREE_VALUES} values that take no bytes`;

export function tooManyFree(): Misfit {
  return noteMisfit(`the message has ${TOO_MANY_FREE}`);
}
