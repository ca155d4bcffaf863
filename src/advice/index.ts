import type { Result } from "../result/result.ts";
import { type OptionsIn, parseOptions } from "../support/options.ts";
import { type Candidate, isPlain, todayOf } from "./candidates.ts";
import { adviceOptions, withDeployment } from "./options.ts";
import { billOf } from "./pricing.ts";
import type { Effort } from "./rules.ts";
import { allNotesOf, type Verdict, type Verdicts, verdictsOf } from "./verdict.ts";

export type AdviseOptions = OptionsIn<typeof adviceOptions>;

/** What to do about one workload. */
export interface Advice {
  workload: string;
  /** The format that is deployed now. */
  today: string;
  headline: string;
  /** The format to use. Absent without a scale, or where no advice can be given. */
  use?: string;
  /** With `use`: how long the server holds its writes, and whether its JSON is minified. */
  tickMs?: number;
  minified?: true;
  /** A format's plain option comes first. A figure that needs a scale is absent without one. */
  options: {
    format: string;
    /** The server's library, when the result has one. A format may have several. */
    library?: string;
    tickMs?: number;
    minified?: true;
    /** Messages in each frame, with `batch`. */
    batch?: number;
    effort: Effort;
    /** Why it cannot be recommended. */
    ruledOut?: string;
    /** Per message that a client receives, with every network header. */
    networkBytes?: number;
    gbAMonth?: number;
    cores?: number;
    /** For each connection. */
    memoryBytes?: number;
    /** In dollars: egress, server CPU and server memory. */
    monthlyCost?: number;
  }[];
  notes: string[];
}

function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Fields;
}

function optionOf({ costs }: Verdict, candidate: Candidate): Advice["options"][number] {
  const { measured, tickMs, minified, batch, effort, ruledOut, networkBytes, memoryBytes } =
    candidate;
  const scale = networkBytes === undefined ? undefined : costs?.pricing.scale;
  const bill = costs && scale ? billOf(costs.pricing, candidate, scale) : undefined;
  return withoutUndefined({
    format: measured.format,
    library: measured.server?.library,
    tickMs,
    minified,
    batch,
    effort,
    ruledOut,
    networkBytes,
    gbAMonth: bill?.gigabytes,
    cores: bill?.cores,
    memoryBytes: costs && memoryBytes,
    monthlyCost: bill?.total,
  });
}

function adviceOf(verdicts: Verdicts): Advice {
  const [verdict] = verdicts;
  const { group, headline, use, candidates, costs } = verdict;
  return withoutUndefined({
    workload: group.workload,
    today: todayOf(group),
    headline,
    use: use?.measured.format,
    tickMs: use?.tickMs,
    minified: use?.minified,
    options: candidates
      .filter((one) => costs || isPlain(one))
      .map((candidate) => optionOf(verdict, candidate)),
    notes: allNotesOf(verdicts).map(({ text, code = [] }) => [text, ...code].join("\n")),
  });
}

/** The advice for each workload of a result. The options override those that it was saved with. */
export function advise(result: Result, options: AdviseOptions = {}): Advice[] {
  return verdictsOf(withDeployment(result, parseOptions(adviceOptions, options))).map(adviceOf);
}
