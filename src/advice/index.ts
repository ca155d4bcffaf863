import { type OptionsIn, parseOptions } from "../options.ts";
import { BASELINE, type Result } from "../result/result.ts";
import { deploymentOptions, withDeployment } from "./options.ts";
import { verdictsOf } from "./verdict.ts";

export type AdviseOptions = OptionsIn<typeof deploymentOptions>;

export interface Advice {
  workload: string;
  today: string;
  headline: string;
  use?: string;
  notes: string[];
}

/** What to use for each workload of a result. The options override those that it was saved with. */
export function advise(result: Result, options: AdviseOptions = {}): Advice[] {
  const verdicts = verdictsOf(withDeployment(result, parseOptions(deploymentOptions, options)));
  return verdicts.map(({ contest: { workload }, headline, use, sentences }) => ({
    workload,
    today: BASELINE,
    headline,
    use: use?.format,
    notes: sentences,
  }));
}
