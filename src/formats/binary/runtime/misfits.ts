import { MAX_NESTING_DEPTH } from "../../../limits.ts";
import type { Unchecked } from "../../../schema/runtime/values.ts";

/** What a writer gives, in place of a position, for a value that does not fit. */
export const MISFIT = -1;

export type Misfit = typeof MISFIT;

/** Why the latest writer gave MISFIT. The path grows as its callers return. */
const misfit = { path: "", problem: "" };

function noteMisfit(problem: string, steps: (string | number)[]): Misfit {
  misfit.path = "";
  misfit.problem = problem;
  return within(...steps);
}

export function within(...steps: (string | number)[]): Misfit {
  const texts = steps.map((step) => (typeof step === "number" ? `[${step}]` : step));
  misfit.path = texts.join("") + misfit.path;
  return MISFIT;
}

/** Names the type of the value and never the value, which may be private. */
export function refuse(expected: string, value: unknown, ...steps: (string | number)[]): Misfit {
  const type = Object.prototype.toString.call(value).slice(8, -1);
  const found = value === undefined ? "it is missing" : `found ${isMinusZero(value) ? "-0" : type}`;
  return noteMisfit(`expected ${expected}, but ${found}`, steps);
}

export function describeMisfit(): string {
  return `${misfit.path.replace(/^\./, "") || "(message)"}: ${misfit.problem}`;
}

/** As in JSON, a key whose value is undefined counts as absent. */
export function hasOtherKey(
  object: Unchecked,
  names: string[],
  ...steps: (string | number)[]
): boolean {
  const other = Object.keys(object).find(
    (key) => object[key] !== undefined && !names.includes(key),
  );
  if (other !== undefined) noteMisfit("the schema has no such field", [...steps, stepTo(other)]);
  return other !== undefined;
}

export function stepTo(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function isMinusZero(value: unknown): boolean {
  return Object.is(value, -0);
}

export const TOO_DEEP = `nested more than ${MAX_NESTING_DEPTH} deep`;

export function tooDeep(...steps: (string | number)[]): Misfit {
  return noteMisfit(TOO_DEEP, steps);
}
