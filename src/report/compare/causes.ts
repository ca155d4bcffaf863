// The regressions in what is sent, as against how it is encoded: each cause once.
import { partsOf } from "../../codec/formats/format-name.ts";
import { sum } from "../../support/statistics.ts";
import { formatBytes, formatChange, formatRough, formatSize } from "../../support/units.ts";
import { counted, listOf } from "../../support/words.ts";
import { type BillChange, totalOf } from "./bills.ts";
import { EXPLAINED_SHARE, type FieldChange } from "./growth.ts";
import type { KindChange, Traffic } from "./traffic.ts";

/** A kind is named as a cause of more egress, or a field as one of a kind's growth, from this share. */
const MIN_SHARE = 0.2;
const MAX_NAMED = 3;

export type Findings = Record<"regressions" | "warnings", string[]>;

/** The allowance keeps a growth of exactly the limit from failing on a rounding error. */
export const exceeds = (ratio: number, limit: number): boolean => ratio > limit * (1 + 1e-9);

export function fewOf(items: string[], noun: string): string {
  if (items.length <= MAX_NAMED + 1) return listOf(items);
  return listOf([...items.slice(0, MAX_NAMED), counted(items.length - MAX_NAMED, `other ${noun}`)]);
}

export function mainFieldsOf({ growth }: KindChange): FieldChange[] {
  const fields = growth && growth.ratio > 1 ? growth.fields : [];
  return fields.filter(({ bytes }) => bytes >= MIN_SHARE * (fields[0]?.bytes ?? 0));
}

const sizeRatioOf = ({ before, after }: KindChange): number =>
  before && after ? after.bytes / before.bytes : 1;

function sizesOf(kind: KindChange): string {
  const { label, before: { bytes = 0 } = {}, growth } = kind;
  const seen = sizeRatioOf(kind);
  // Short values can hide a new field's bytes from the mean that was seen.
  const ratio = growth && growth.ratio > seen * 1.02 ? growth.ratio : seen;
  const after = `${ratio === seen ? "" : "about "}${formatSize(bytes * ratio)}`;
  return `${label} from ${formatSize(bytes)} to ${after} bytes (${formatChange(ratio)})`;
}

/** One sentence for each field that grew, however many kinds hold it and wherever they do. */
function sizeCauses(kinds: KindChange[]): string[] {
  const keyOf = (kind: KindChange) => mainFieldsOf(kind)[0]?.path.replace(/.*\./, "");
  return [...Map.groupBy(kinds, keyOf).values()].map((group) => {
    const fields = new Map(group.flatMap(mainFieldsOf).map((field) => [field.path, field]));
    const named = [...fields.values()].map(
      ({ path, isNew }) => `the ${isNew ? "new " : ""}field ${path}`,
    );
    const sizes = fewOf(group.map(sizesOf), "kind");
    return named.length > 0
      ? `${fewOf(named, "field")} took ${sizes}`
      : `a change in no one field took ${sizes}`;
  });
}

function rateCauses(kinds: KindChange[]): string[] {
  const rateOf = (rate = 0): string => formatRough(rate);
  const added = kinds
    .filter(({ before }) => !before)
    .map(
      ({ label, perSecond }) =>
        `the new kind ${label} comes ${rateOf(perSecond?.after)} times a second`,
    );
  const busier = kinds
    .filter(({ before }) => before)
    .map(
      ({ label, perSecond }) =>
        `${label} from ${rateOf(perSecond?.before)} to ${rateOf(perSecond?.after)}`,
    );
  return busier.length > 0
    ? [...added, `messages per second rose: ${fewOf(busier, "kind")}`]
    : added;
}

/** Whether egress is over the limit once all that chance can explain is left out. */
function isRealRise({ before, after }: BillChange, traffic: Traffic, limit: number): boolean {
  const { kinds, mix, perMessage, margin, hasRates } = traffic;
  const byChance = sum(kinds.map((kind) => kind.bySize - realBySize(kind)));
  const realPerMessage = perMessage / (1 + Math.max(0, byChance) / mix);
  if (!hasRates) return exceeds(realPerMessage, limit);
  const byKinds = sum(kinds.map((kind) => (kind.hasNewRate ? kind.byRate : 0)));
  const ratio = mix * realPerMessage;
  const byContent =
    before.format === after.format ? 1 + sum(kinds.map(realBySize)) / mix : realPerMessage;
  return (exceeds(ratio, limit) && ratio - 1 > margin) || exceeds((1 + byKinds) * byContent, limit);
}

function realBySize(kind: KindChange): number {
  const seen = sizeRatioOf(kind) - 1;
  return seen && (kind.bySize * ((kind.growth?.ratio ?? 1) - 1)) / seen;
}

function egressOf({ before, after }: BillChange, { egress, hasRates }: Traffic): string {
  if (!hasRates) return `egress for the same messages rose ${formatChange(egress).slice(1)}`;
  const [was, is] = [before, after].map((bill) => formatBytes(bill.bytesPerClientSecond ?? 0));
  return `egress per client-second rose from ${was} to ${is} (${formatChange(egress)})`;
}

/** What raised egress besides the sizes of kinds. */
function otherCauses({ before, after }: BillChange, traffic: Traffic): string[] {
  const { kinds, egress, mix, perMessage, margin, hasRates } = traffic;
  const causes: string[] = [];
  if (before.format !== after.format && perMessage > 1) {
    causes.push(`today's format went from ${before.format} to ${after.format}`);
  }
  const isBusier = hasRates && mix - 1 >= MIN_SHARE * (egress - 1);
  const risen = kinds.filter(({ byRate }) => byRate > 0).sort((a, b) => b.byRate - a.byRate);
  const certain = risen.filter(({ hasNewRate }) => hasNewRate);
  const main = certain.filter(({ byRate }) => byRate >= MIN_SHARE * (certain[0]?.byRate ?? 0));
  // When all kinds come more often, only the commonest is certain by itself, and it is not the cause.
  const isGeneral =
    mix - 1 > margin && sum(main.map(({ byRate }) => byRate)) < EXPLAINED_SHARE * (mix - 1);
  const named = isGeneral ? main.filter(({ before }) => !before) : main;
  if (isBusier) causes.push(...rateCauses(named));
  if (isBusier && isGeneral) {
    const [was, is] = [before, after].map((bill) => formatRough(bill.messagesPerSecond ?? 0));
    causes.push(`messages per second went from ${was} to ${is}`);
  }
  return causes;
}

/** `isEncodingAtFault` says that today's case has a regression of its own, which raises egress. */
export function judgeTraffic(
  change: BillChange,
  limit: number,
  isEncodingAtFault: boolean,
): Findings {
  const { workload, before, after, traffic } = change;
  if (!traffic) return { regressions: [], warnings: [] };
  const { kinds, egress } = traffic;
  const isOver = exceeds(egress, limit);
  const hasRisen = isOver && isRealRise(change, traffic, limit);
  // Another codec gives every kind another size, and that is one cause.
  const isSameCodec = partsOf(before.format).codec === partsOf(after.format).codec;
  const grown = kinds.filter((kind) => isSameCodec || mainFieldsOf(kind).length > 0);
  const tooLarge = grown.filter(({ growth }) => exceeds(growth?.ratio ?? 1, limit));
  // Under compression, a field of new text costs far more than its share of the payload.
  const costly = grown.filter(
    (kind) =>
      hasRisen &&
      mainFieldsOf(kind).length > 0 &&
      realBySize(kind) >= MIN_SHARE ** 2 * (egress - 1),
  );
  const bySize = sizeCauses(
    [...new Set([...tooLarge, ...costly])].sort((a, b) => b.bySize - a.bySize),
  );
  const causes = [...(hasRisen ? otherCauses(change, traffic) : []), ...bySize];
  if (hasRisen && causes.length === 0 && !isEncodingAtFault) {
    causes.push("the same messages take more packets, or encode or compress less well");
  }
  const regressions = causes.map((cause, index) => {
    const effect = hasRisen && index === 0 ? ` In all, ${egressOf(change, traffic)}.` : "";
    return `${workload} as ${after.format}: ${cause}.${effect}`;
  });

  const unsure = grown.filter(
    (kind) => exceeds(sizeRatioOf(kind), limit) && !tooLarge.includes(kind),
  );
  const doubts = [
    ...(isOver && !hasRisen ? [egressOf(change, traffic)] : []),
    ...(unsure.length > 0 ? [`sizes grew: ${fewOf(unsure.map(sizesOf), "kind")}`] : []),
  ];
  const warnings = doubts.map(
    (doubt) => `${workload}: ${doubt}, which could be chance; longer recordings would tell.`,
  );
  return { regressions, warnings };
}

/** A socket that only the new capture has fails if it takes the whole egress over the limit. */
export function judgeNewSockets(bills: BillChange[], limit: number): string[] {
  const total = totalOf(bills, "bytesPerClientSecond");
  if (!total || !exceeds(total.after / total.before, limit)) return [];
  return bills.flatMap(({ workload, facts, after: { format, bytesPerClientSecond: added = 0 } }) =>
    !facts && exceeds(1 + added / total.before, limit)
      ? `${workload} as ${format}: this new socket adds ${formatBytes(added)} of egress per client-second (${formatChange(1 + added / total.before)}).`
      : [],
  );
}
