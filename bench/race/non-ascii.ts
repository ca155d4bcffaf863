import type { Workload } from "../../src/capture/workload.ts";
import { findMisfit } from "../../src/codec/schema/misfit.ts";

const REPLACEMENTS: Record<string, string> = { a: "ä", e: "é", o: "о", t: "语", "!": "🎲" };

/** The workload with its prose in two-, three- and four-byte characters; none if it has no prose. */
export function withNonAsciiText(workload: Workload): Workload[] {
  let hasProse = false;
  const translate = (value: unknown): unknown => {
    // A string without a space may be a tag, an enum member or a time.
    if (typeof value === "string" && value.includes(" ")) {
      hasProse = true;
      return value.replace(/[aeot!]/g, (letter) => REPLACEMENTS[letter] ?? letter);
    }
    if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
    if (Array.isArray(value)) return value.map(translate);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, translate(item)]));
  };
  const samples = workload.samples
    .map(translate)
    .filter((sample) => !findMisfit(workload.schema, sample));
  return hasProse ? [{ ...workload, samples }] : [];
}
