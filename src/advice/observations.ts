import { partsOf } from "../codec/formats/format-name.ts";
import { type CaseGroup, placeOf } from "../result/groups.ts";
import type { FieldBytes } from "../result/result.ts";
import { overheadOf } from "../support/network.ts";
import {
  formatBandwidth,
  formatBytes,
  formatCount,
  formatDollars,
  formatNs,
  formatPercent,
} from "../support/units.ts";
import { listOf } from "../support/words.ts";
import type { Candidate } from "./candidates.ts";
import { type Choices, savingOf } from "./choose.ts";
import { heartbeatsPerMessage } from "./egress.ts";
import type { MaybeNote } from "./note.ts";
import { PRICE_LISTS } from "./prices.ts";
import { billOf, bytesPerSecond, type Pricing } from "./pricing.ts";
import { scaleInWords } from "./trade-offs.ts";

/* What a careful reader of the capture would point out, whichever option is best. */

const MAX_FIELDS = 3;
const MANY_DECIMALS_SHARE = 0.1;
/** Of today's egress, from which repeats, heartbeats or acknowledgements get a note. */
const MUCH_REPEATED_SHARE = 0.15;

const HINTS: Record<NonNullable<FieldBytes["hint"]>, string> = {
  base64: "base64: outside JSON, declare it as bytes",
  hex: "hex: outside JSON, have your app convert it to bytes",
  float32: "float32 values: outside JSON, declare it as float32",
  "repeated-id": "a long id that repeats: send a small integer",
  "repeated-text": "a few repeated strings: generate prints their enum",
  json: "JSON as text, which no format can look into: send it as an object",
};

export function fieldsNote({ facts }: CaseGroup): MaybeNote {
  const fields = (facts?.fields ?? [])
    .toSorted((a, b) => b.share - a.share)
    .filter(({ hint }, at) => at < MAX_FIELDS || hint === "json");
  const said = fields.map(({ path, share, hint }, at) => {
    const isNewHint = hint && fields.findIndex((field) => field.hint === hint) === at;
    const remark = isNewHint ? `, ${HINTS[hint]}` : hint ? ", likewise" : "";
    return `${path || "the whole message"} (${formatPercent(share)}${remark})`;
  });
  return said.length > 0 && `Where the bytes go: ${listOf(said)}.`;
}

/** Bytes that say nothing new, which no format saves as well as not sending them. */
export function repeatsNote(group: CaseGroup, { pricing, today }: Choices): MaybeNote {
  const { heartbeatShare = 0, repeatedShare = 0, ackShare = 0 } = group.facts?.timeline ?? {};
  const beats = heartbeatShare * heartbeatsPerMessage(group, pricing.clientRate);
  const whole = 1 - heartbeatShare + beats;
  const scale = pricing.scale ?? pricing.exampleScale;
  const egress = (share: number): number =>
    billOf(pricing, { ...today, networkBytes: (today.networkBytes ?? 0) * share }, scale).dollars
      .egress;
  const where = pricing.scale ? "" : ` at ${scaleInWords(pricing, scale)}`;
  const said = (share: number, subject: string, remedy: string): string | false =>
    share >= MUCH_REPEATED_SHARE &&
    `${subject} ${formatPercent(share)} of today's egress, ${formatDollars(egress(1) - egress(1 - share))} per month${where}: ${remedy}.`;
  return [
    said(
      repeatedShare / whole,
      "One message, repeated unchanged, is",
      "send it only when it changes",
    ),
    said(beats / whole, "Heartbeats are", "send them less often"),
    said(ackShare / whole, "Acknowledgements of uploads are", "upload less often"),
  ]
    .filter(Boolean)
    .join(" ");
}

export function hostNote({ pricing, today, allowed }: Choices): MaybeNote {
  const { scale, worth } = pricing;
  if (!scale) return undefined;
  const [cheapest] = Object.values(PRICE_LISTS)
    .map((prices) => ({ prices, total: billOf({ ...pricing, prices }, today, scale).total }))
    .sort((a, b) => a.total - b.total);
  const byFormat = Math.max(worth, ...allowed.map((to) => savingOf(pricing, today, to, scale)));
  if (!cheapest || cheapest.prices.title === pricing.prices.title) return undefined;
  return (
    billOf(pricing, today, scale).total - cheapest.total > byFormat &&
    `A cheaper host saves more than any format: today is ${formatDollars(cheapest.total)} on ${cheapest.prices.title}.`
  );
}

/** Today's format is never ruled out, so what it loses is said here. */
export function lossNote({ name, measured }: Candidate): MaybeNote {
  const { level, messages, note } = measured.fidelity ?? {};
  if (level !== "lossy") return undefined;
  const count =
    messages === undefined
      ? "some"
      : `${formatCount(messages)} of ${formatCount(measured.samples)}`;
  return `In JavaScript, ${name} changes ${count} messages${placeOf(measured)}${note ? `: ${note}` : ""}.`;
}

/** What a user on the given link would feel. */
export function linkNote(
  { options }: CaseGroup,
  pricing: Pricing,
  today: Candidate,
  pick: Candidate,
): MaybeNote {
  const link = options.deployment?.linkBitsPerSecond;
  if (!link) return undefined;
  const { clientRate } = pricing;
  const arrival = ({ maxBytes = 0 }: Candidate): string =>
    formatNs(((maxBytes + overheadOf(maxBytes).headerBytes) * 8e9) / link);
  const use =
    (rate: number) =>
    (of: Candidate): string => {
      const bytes = bytesPerSecond(pricing, of, rate);
      return `${formatBytes(bytes * 3600)} per user-hour, ${formatPercent((bytes * 8) / link)} of the link`;
    };
  const both = (figure: (of: Candidate) => string): string =>
    `${figure(today)}${pick === today ? "" : ` (with ${pick.name}, ${figure(pick)})`}`;
  const hourly = clientRate
    ? `Today takes ${both(use(clientRate))}.`
    : "--client-rate gives megabytes per user-hour.";
  return `At ${formatBandwidth(link)}, the largest message arrives in ${both(arrival)}. ${hourly}`;
}

/** What a reader should know before trusting wirebench about its own format. */
export function ownFormatNote({ facts, measured }: CaseGroup, named: Candidate[]): MaybeNote {
  if (!named.some((one) => partsOf(one.measured.format).base === "binary")) return undefined;
  const sizeOf = (format: string) => measured.find((c) => c.format === format)?.bytes?.mean ?? 0;
  const leadsByDecimals =
    (facts?.decimalShare ?? 0) >= MANY_DECIMALS_SHARE && sizeOf("binary") < sizeOf("protobuf");
  const decimals = leadsByDecimals
    ? " Part of its lead is packed decimals, and protobuf gains most of that from scaled integers."
    : "";
  return `binary is wirebench's own format, for JavaScript only.${decimals}`;
}
