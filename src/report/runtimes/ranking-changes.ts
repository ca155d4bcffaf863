import { capitalized } from "../../advice/note.ts";
import { type CaseGroup, labelOf, partition } from "../../result/groups.ts";
import type { Measure } from "../../result/measures.ts";
import { ranksOf } from "../../result/ranks.ts";
import type { Interval } from "../../result/result.ts";
import { quotient } from "../../support/ratios.ts";
import { judgeRatio } from "../../support/statistics.ts";
import { listOf } from "../../support/words.ts";
import { type Heat, isCodecPhase, measuresOf } from "./races.ts";

/** `format` beats `rival` on some runtimes, and `otherwise` on others. */
interface Change {
  measure: Measure;
  workload: string;
  format: string;
  rival: string;
  beatsOn: string[];
  otherwise: "loses" | "level";
  elsewhere: string[];
}

/** How one format stands to another on one runtime. `order` is negative if it ranks ahead. */
interface Standing {
  runtime: string;
  order: number;
  ratio: Interval;
}

export function nameInWords(label: string): string {
  return label.replace(/^json(?=[ ,]|$)/, "JSON");
}

function standingsOn(group: CaseGroup, measure: Measure) {
  const ranked = [...ranksOf(group.measured, measure)].map(([measured, rank]) => {
    const estimate = measure.of(measured);
    const time = measured === group.json ? { value: 1, low: 1, high: 1 } : estimate?.vsJson;
    return { name: nameInWords(labelOf(group, measured)), rank, time, own: estimate as Interval };
  });
  return ranked.flatMap((a) =>
    ranked
      .filter((b) => b !== a)
      .map((b) => ({
        format: a.name,
        rival: b.name,
        runtime: group.runtime,
        order: a.rank - b.rank,
        ratio: a.time && b.time ? quotient(a.time, b.time) : quotient(a.own, b.own),
      })),
  );
}

function changesIn(heat: Heat, measure: Measure): Change[] {
  const standings = heat.groups.flatMap((group) => standingsOn(group, measure));
  const workload = heat.server ? `${heat.name} with ${heat.server}` : heat.name;
  return partition(standings, ({ format, rival }) => [format, rival]).flatMap((pair) => {
    const { format, rival } = pair[0];
    const ahead = pair.filter(({ order }) => order < 0);
    // A lead on one runtime and a tie on another may be one ratio, measured with more noise.
    const differs = ({ ratio }: Standing) =>
      ahead.some((lead) => judgeRatio(quotient(ratio, lead.ratio)) === "slower");
    const behind = pair.filter((one) => one.order > 0 && differs(one));
    const level = pair.filter((one) => one.order === 0 && differs(one));
    // A reversal shows from both sides, and is told from one: against JSON, or in the plan's order.
    const isTold =
      rival === "JSON" || (format !== "JSON" && pair.find(({ order }) => order) === ahead[0]);
    const [otherwise, others] =
      behind.length > 0 ? (["loses", isTold ? behind : []] as const) : (["level", level] as const);
    if (others.length === 0) return [];
    const [beatsOn, elsewhere] = [ahead, others].map((some) =>
      some.map(({ runtime }) => runtime),
    ) as [string[], string[]];
    return { measure, workload, format, rival, beatsOn, otherwise, elsewhere };
  });
}

/**
 * Where formats change places between runtimes by more than the noise: end to end first, and then
 * the reversals in a phase of the codec.
 */
export function rankingChanges(heats: Heat[]): string[] {
  const isCodec = ({ measure }: Change) => isCodecPhase(measure);
  const changes = heats
    .flatMap((heat) => measuresOf([heat]).flatMap((measure) => changesIn(heat, measure)))
    .filter((change) => !isCodec(change) || change.otherwise === "loses")
    .sort(
      (a, b) =>
        Number(isCodec(a)) - Number(isCodec(b)) ||
        Number(b.rival === "JSON") - Number(a.rival === "JSON"),
    );
  const acrossWorkloads = partition(changes, ({ workload, ...rest }) => rest).map((same) => ({
    ...same[0],
    workload: heats.length > 1 ? ` (${listOf(same.map(({ workload }) => workload))})` : "",
  }));
  return partition(acrossWorkloads, ({ format, ...rest }) => rest).map((same) => {
    const { measure, workload, rival, beatsOn, otherwise, elsewhere } = same[0];
    const s = same.length > 1 ? "" : "s";
    const formats = listOf(same.map(({ format }) => format));
    const there = otherwise === "loses" ? `lose${s} to it` : `share${s} its rank`;
    return `${capitalized(measure.name)}${workload}: ${formats} beat${s} ${rival} on ${listOf(beatsOn)}, and ${there} on ${listOf(elsewhere)}.`;
  });
}
