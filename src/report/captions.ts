import { isPlain } from "../advice/candidates.ts";
import { scaleInWords } from "../advice/trade-offs.ts";
import type { Verdict } from "../advice/verdict.ts";
import {
  type CaseGroup,
  labelOf,
  partition,
  placeOf,
  uncompressedDirections,
} from "../result/groups.ts";
import { decidingMeasures } from "../result/measures.ts";
import type { Case, Result } from "../result/result.ts";
import { scenarioFacts } from "../result/scenarios.ts";
import { isJavaScript } from "../stacks/index.ts";
import { formatBytes, formatRough, maybe } from "../support/units.ts";
import { counted, listOf } from "../support/words.ts";
import { pricedOptions, RULED_OUT_MARK, TYPICAL_MARK } from "./summary-table.ts";
import type { Tone } from "./table.ts";

/* The words around the tables. */

export interface Remark {
  text: string;
  tone?: Tone;
}

/** What was run, in a line. */
export function conditionsOf({ scenario, client, facts, options, connections }: CaseGroup): string {
  const batch = options.batch > 1 && `${options.batch} messages per frame`;
  const parts =
    options.command === "sizes"
      ? [facts && counted(facts.samples, "message"), batch]
      : [
          scenario,
          scenarioFacts(scenario).transport === "websocket" && `${client} client`,
          connections > 1 && counted(connections, "connection"),
          maybe(options.rate, (rate) => `paced at ${formatRough(rate)} per second`),
          batch,
          maybe(
            facts?.messages,
            (n) => `${counted(n, "message")} × ${counted(options.runs ?? 1, "run")}`,
          ),
        ];
  return parts.filter(Boolean).join(", ");
}

/** The line above a summary table. */
export function captionOf({ group, costs }: Verdict, hasSiblings: boolean): string {
  const load = costs?.today.isTypical === false ? costs.today.measured.load : undefined;
  if (!costs || group.options.command === "sizes") {
    return [group.title, conditionsOf(group)].filter(Boolean).join(": ");
  }
  const replay = load && `, replayed to ${counted(load.connections, "connection")}`;
  return `${hasSiblings ? group.title : group.workload}: ${counted(group.facts?.samples ?? 0, "message")}${replay ?? ""}`;
}

/** Formats with the same remark share a line. */
function remarksOn(
  group: CaseGroup,
  found: (Remark & { measured: Case; mark?: string })[],
): Remark[] {
  return partition(found, ({ text }) => text).map((same) => {
    const [{ text, tone }] = same;
    const labels = same.map(({ measured, mark = "" }) => labelOf(group, measured) + mark);
    return { text: `${listOf(labels)}: ${text}`, tone };
  });
}

/** Why a format is missing from a table, or marked in it, and which libraries a server used. */
export function tableRemarks({ group, candidates }: Verdict): Remark[] {
  const ruledOut = candidates.filter(isPlain).flatMap(({ measured, ruledOut }) => {
    const { status, server } = measured;
    // One wording for every format that the server lacks, so that they share a line.
    const reason =
      server?.library === "none" ? `the ${server.name} server has no library` : measured.reason;
    if (status === "ok")
      return ruledOut
        ? { measured, mark: RULED_OUT_MARK, text: `ruled out: ${ruledOut}`, tone: "quiet" as const }
        : [];
    return {
      measured,
      text: [status, reason].filter(Boolean).join(": "),
      tone: status === "failed" ? ("bad" as const) : ("quiet" as const),
    };
  });
  const unnamed = group.measured.filter((c) => labelOf(group, c) === c.format);
  const libraries = new Set(
    isJavaScript(group.server) ? [] : unnamed.flatMap((c) => c.server?.library ?? []),
  );
  const others =
    libraries.size > 0
      ? [{ text: `Server libraries: ${listOf(libraries)}.`, tone: "quiet" as const }]
      : [];
  return [...others, ...remarksOn(group, ruledOut)];
}

export function detailRemarks(group: CaseGroup): Remark[] {
  const found = group.measured.flatMap((measured) => {
    const { fidelity, socketCompression } = measured;
    const plain = uncompressedDirections(measured);
    const texts = [
      fidelity?.level === "rounded" &&
        `rounded${placeOf(measured)}${fidelity.note ? ` (${fidelity.note})` : ""}`,
      plain.length > 0 && `not really compressed from ${plain.join(" or from ")}`,
      maybe(socketCompression?.serverSetting, (setting) => `measured with ${setting}`),
    ];
    return texts.flatMap((text) => (text ? { measured, text } : []));
  });
  return remarksOn(group, found);
}

export function pipelineCaveat({ measured, scenario }: CaseGroup): string {
  if (!measured.some((c) => c.roundTripNs)) return "";
  const { decidingMeasure, fansOut } = scenarioFacts(scenario);
  return `The ${decidingMeasure} is a pipelined time per message${fansOut ? " to all subscribers" : ""}, which no user feels.`;
}

/** How to read a summary table. */
export function summaryLegend(verdict: Verdict): string {
  const { group, costs } = verdict;
  const [measure] = decidingMeasures(group);
  const sentences = costs
    ? [
        "Figures are per message, and memory per connection.",
        !costs.today.isTypical &&
          pricedOptions(verdict).some(({ isTypical }) => isTypical) &&
          `${TYPICAL_MARK} is a typical figure, for an option that could not win.`,
        !costs.pricing.scale &&
          `The costs are an example, for ${scaleInWords(costs.pricing, costs.pricing.exampleScale)}.`,
      ]
    : [
        pipelineCaveat(group),
        measure &&
          (group.options.runs === 1
            ? "One run gives no intervals and no ranks."
            : "± is a 95% interval, and = a shared rank."),
      ];
  return sentences.filter(Boolean).join(" ");
}

/** How to read the other tables: only the terms that this result uses. */
export function detailLegend({ cases }: Result): string {
  const any = (has: (c: Case) => unknown) => cases.some(has);
  return [
    "Figures are per message. Wire bytes include frame headers and socket compression.",
    any((c) => c.codecNs) &&
      "Codec time is serialize plus deserialize, without socket compression.",
    any((c) => c.roundTripNs) &&
      "A round trip is a pipelined time, which no user feels. A tie is within the noise or 2%; “unclear” marks a wide interval.",
    any((c) => scenarioFacts(c.scenario).fansOut) && "In a broadcast, CPU covers every subscriber.",
    any((c) => c.floorNs) && "The floor is the round trip of the same bytes with no codec.",
    any((c) => c.paced) &&
      "Latency counts from when a message was due; “sent late” is the sender's own share.",
    any((c) => c.store) &&
      "POST and GET are elapsed time over requests, with every connection busy.",
    any((c) => c.bundleBytes) && "“In the page” is minified and gzipped.",
    any((c) => c.peakRssBytes) && "RSS is peak memory.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function machineOf({ environment: { cpu, cores, memoryBytes, os } }: Result): string {
  return `${cpu}, ${counted(cores, "core")}, ${formatBytes(memoryBytes)}, ${os}`;
}

/** "bun 1.5.0, node 20.20.0". */
export function versionsOf(versions: Record<string, string>): string {
  return Object.entries(versions)
    .map(([name, version]) => (name.includes(version) ? name : `${name} ${version}`))
    .join(", ");
}

/** When, with what and on what a result was measured. */
export function provenanceOf(result: Result): string {
  const { wirebench, startedAt, environment } = result;
  return [
    `wirebench ${wirebench}`,
    startedAt.slice(0, 10),
    versionsOf(environment.runtimes),
    machineOf(result),
  ]
    .filter(Boolean)
    .join("; ");
}
