/** Stands for a map's key, which is data and so is never shown. */
export const MAP_KEY = Symbol("map key");

/** Stands for every item of an array. */
export const ANY_INDEX = Symbol("any index");

export type PathStep = string | number | typeof MAP_KEY | typeof ANY_INDEX;

/** Writes a place in a message as `posts[0].labels.*`; the message itself is `(message)`. */
export function formatPath(steps: readonly PathStep[]): string {
  const text = steps.map((step) => {
    if (step === MAP_KEY) return ".*";
    if (step === ANY_INDEX) return "[]";
    if (typeof step === "number") return `[${step}]`;
    return /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return text.join("").replace(/^\./, "") || "(message)";
}
