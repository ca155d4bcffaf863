import { ticksFor } from "../result/deployment.ts";
import { type CaseGroup, labelOf } from "../result/groups.ts";
import { BASELINE, type Case } from "../result/result.ts";
import { type Egress, egressOf } from "./egress.ts";
import type { Pricing } from "./pricing.ts";
import { type Effort, effortOf, type Option, whyRuledOut } from "./rules.ts";
import { type ServerUsage, serverUsageOf } from "./server-usage.ts";

/** An option for one deployment. A case that did not run has no figures. */
export interface Candidate extends Option, Partial<Egress & ServerUsage> {
  /** For a table, and for use in a sentence. */
  label: string;
  name: string;
  effort: Effort;
  /** In multiples of `--worth`. */
  upkeep: number;
  /** The longest that it holds a message back. */
  delayMs: number;
  ruledOut?: string;
}

/** A capture that does not show its handshake, from a stack that compresses unless told not to. */
export function compressesByDefault({ options, facts, stack, cases }: CaseGroup): boolean {
  return (
    !options.deployment?.today &&
    facts?.timeline !== undefined &&
    facts.timeline.compression === undefined &&
    stack.compression?.byDefault === true &&
    cases.some(({ format }) => format === `${facts.capturedFormat}+ws-deflate`)
  );
}

export function todayOf(group: CaseGroup): string {
  const captured = group.facts?.capturedFormat ?? BASELINE;
  return (
    group.options.deployment?.today ??
    (compressesByDefault(group) ? `${captured}+ws-deflate` : captured)
  );
}

export function isPlain({ minified, tickMs, batch }: Option): boolean {
  return !minified && !tickMs && !batch;
}

/** A case's plain option comes first. Ticks need a rate. */
function optionsOf(
  measured: Case,
  { options }: CaseGroup,
  { clientRate, delayMs }: Pricing,
): Option[] {
  const { flows } = measured;
  if (!flows || measured.status !== "ok") return [{ measured }];
  const spellings: Option[] = [
    { measured },
    ...(flows.minified ? [{ measured, minified: true as const }] : []),
  ];
  const ticks = clientRate ? ticksFor(delayMs) : [];
  return [
    ...spellings,
    ...spellings.flatMap((option) => ticks.map((tickMs) => ({ ...option, tickMs }))),
    ...(flows.batched ? [{ measured, batch: options.batch }] : []),
  ];
}

/** Every option of the group, as a change from `today`. */
export function candidatesOf(group: CaseGroup, pricing: Pricing, today: Case): Candidate[] {
  const { clientRate = 0 } = pricing;
  return group.cases
    .flatMap((measured) => optionsOf(measured, group, pricing))
    .map((option) => {
      const { measured, minified, tickMs, batch } = option;
      const { flows } = measured;
      const flow = batch ? flows?.batched : minified ? flows?.minified : flows?.plain;
      const label = [
        labelOf(group, measured),
        minified && "minified",
        tickMs && `${tickMs} ms tick`,
        batch && `${batch} per frame`,
      ]
        .filter(Boolean)
        .join(", ");
      return {
        ...option,
        label,
        name: label.replace(/^json(?=[ ,]|$)/, "JSON"),
        ...effortOf(group, today, option),
        delayMs: batch ? ((batch - 1) * 1000) / clientRate : (tickMs ?? 0),
        ruledOut: whyRuledOut(group, today, option),
        ...(flow &&
          measured.status === "ok" && {
            ...egressOf(group, measured, flow, { tickMs, clientRate }),
            ...serverUsageOf(group, measured, tickMs),
          }),
      };
    });
}
