import type { KindFacts } from "../result/kinds.ts";
import type { Workload } from "./workload.ts";

/** What a result keeps of a capture's kinds of message. */
export function kindFactsOf({ capture }: Workload): KindFacts[] | undefined {
  return capture?.kinds.map(({ sampleIndexes }) => ({ messages: sampleIndexes.length }));
}
