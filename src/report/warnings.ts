import { partition } from "../result/groups.ts";
import type { Result } from "../result/result.ts";
import { listOf } from "../support/words.ts";

const FIGURE = /(±?>?\d(?:[\d,.]*\d)?%?)/;

/** A warning reads "workload: text" or "workload, cases: text". */
interface Parsed {
  whole: string;
  workload?: string;
  cases?: string;
  /** The text: words at the even places, and figures at the odd ones. */
  parts: string[];
}

function parse(whole: string, workloads: string[]): Parsed {
  for (const workload of workloads.filter((name) => whole.startsWith(name))) {
    const [, cases, text] = /^(?:, (.+?))?: (.*)$/s.exec(whole.slice(workload.length)) ?? [];
    if (text) return { whole, workload, cases, parts: text.split(FIGURE) };
  }
  return { whole, parts: [whole] };
}

function merge(alike: [Parsed, ...Parsed[]]): string[] {
  const [first] = alike;
  if (alike.length === 1) return [first.whole];
  const columns = first.parts.map((_, at) => alike.map(({ parts }) => parts[at] as string));
  const varies = (column: string[]) => new Set(column).size > 1;
  // One list of figures can be matched to the workloads, and several make a riddle.
  if (columns.filter(varies).length > 1) return partition(alike, (one) => one.parts).flatMap(merge);
  const subject = alike.every(({ cases }) => cases === first.cases)
    ? [listOf(alike.map(({ workload = "" }) => workload)), first.cases].filter(Boolean).join(", ")
    : listOf(
        alike.map(({ workload = "", cases }) => (cases ? `${workload} (${cases})` : workload)),
      );
  const text = columns.map((column) => (varies(column) ? listOf(column) : column[0])).join("");
  return [`${subject}: ${text}`];
}

/** The result's warnings, with one for all the workloads that share it. */
export function warningsOf({ warnings, workloads }: Result): string[] {
  const names = workloads.map(({ name }) => name).sort((a, b) => b.length - a.length);
  const parsed = [...new Set(warnings)].map((warning) => parse(warning, names));
  return partition(parsed, ({ workload, parts }) => [
    workload === undefined,
    parts.filter((_, at) => at % 2 === 0),
  ]).flatMap(merge);
}
