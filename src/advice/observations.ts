import { type CaseGroup, placeOf } from "../result/groups.ts";
import type { FieldBytes } from "../result/result.ts";
import { formatBandwidth, formatCount, formatNs, formatPercent } from "../support/units.ts";
import { counted, listOf } from "../support/words.ts";
import type { Candidate } from "./candidates.ts";
import { partsOf } from "./format-parts.ts";
import { messagesPerFrame, withNetworkHeaders } from "./network.ts";
import type { MaybeNote } from "./note.ts";

/* What a careful reader of the capture would point out, whichever option is best. */

const MAX_FIELDS = 3;
/** A delay below this goes unnoticed. */
const NOTICEABLE_NS = 50e6;
const BUSY_LINK_SHARE = 0.5;
const MANY_DECIMALS_SHARE = 0.1;
const MIN_FIT_SHARE = 0.9;
const HEAVY_HEADERS_SHARE = 0.5;
const BATCHED_MESSAGES = 1.5;

const HINTS: Record<NonNullable<FieldBytes["hint"]>, string> = {
  base64: "base64: declare it as bytes, a quarter smaller",
  hex: "hex: declare it as bytes, half the size",
  float32: "float32 values in doubles: declare it as float32",
  "repeated-id": "a long id that repeats: send a small integer",
  "repeated-text": "a few repeated strings: declare them as an enum",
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

export function framesNote(
  group: CaseGroup,
  { wireBytes, networkBytes }: Candidate,
  clientRate = 0,
): MaybeNote {
  const perFrame = messagesPerFrame(group);
  if (perFrame >= BATCHED_MESSAGES) {
    const step = perFrame > 7 ? 5 : 1;
    return `A frame holds about ${counted(Math.round(perFrame / step) * step, "message")}, so network headers are priced once per frame.`;
  }
  const share = wireBytes && networkBytes ? 1 - wireBytes / networkBytes : 0;
  if (share < HEAVY_HEADERS_SHARE) return undefined;
  const text = `Two messages per frame would cut egress by ${formatPercent(share / 2)}, in network headers.`;
  // The first of the two waits for the second, which only a busy stream can afford.
  return { text, kind: 1e9 / clientRate <= NOTICEABLE_NS ? undefined : "detail" };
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

/** What a user on the given link would feel. Nothing, if that is too little to notice. */
export function linkNote(
  { options }: CaseGroup,
  today: Candidate,
  pick: Candidate,
  clientRate = 0,
): MaybeNote {
  const link = options.deployment?.linkBitsPerSecond;
  if (!link) return undefined;
  const arrivalNs = ({ measured: { egress, bytes, wireBytes } }: Candidate) => {
    // An older result has the largest payload only, which is taken to compress like the rest.
    const shrinkage = Math.min(1, (wireBytes?.received ?? Infinity) / (bytes?.mean || 1));
    return (withNetworkHeaders(egress?.maxBytes ?? (bytes?.max ?? 0) * shrinkage) * 8e9) / link;
  };
  const load = ({ networkBytes = 0 }: Candidate) => (networkBytes * 8 * clientRate) / link;
  const both = (figure: (of: Candidate) => string) =>
    `${figure(today)}${pick === today ? "" : ` (${figure(pick)} with ${pick.name})`}`;
  const effects = [
    arrivalNs(today) >= NOTICEABLE_NS &&
      `the largest message arrives in ${both((of) => formatNs(arrivalNs(of)))}`,
    load(today) >= BUSY_LINK_SHARE &&
      `the share of the link in use is ${both((of) => formatPercent(load(of)))}`,
  ].filter((effect) => effect !== false);
  return effects.length > 0 && `At ${formatBandwidth(link)}, ${listOf(effects)}.`;
}

/** What a reader should know before trusting wirebench about its own format. */
export function ownFormatNote({ facts, measured }: CaseGroup, named: Candidate[]): MaybeNote {
  const sizeOf = (format: string) => measured.find((c) => c.format === format)?.bytes?.mean ?? 0;
  if (!measured.some((c) => partsOf(c).base === "binary")) return undefined;
  const leadsByDecimals =
    (facts?.decimalShare ?? 0) >= MANY_DECIMALS_SHARE && sizeOf("binary") < sizeOf("protobuf");
  const decimals = leadsByDecimals
    ? " Part of its lead is packed decimals, and protobuf gains most of that from scaled integers."
    : "";
  const isNamed = named.some((candidate) => partsOf(candidate.measured).base === "binary");
  return {
    text: `binary is wirebench's own format, for JavaScript only.${decimals}`,
    kind: isNamed ? undefined : "assumption",
  };
}

export function fitNote({ facts }: CaseGroup, named: Candidate[]): MaybeNote {
  const holdout = facts?.schemaSource === "inferred" ? facts.holdout : undefined;
  if (!holdout || holdout.fitted >= holdout.tested * MIN_FIT_SHARE) return undefined;
  return {
    text: `The inferred schema fitted only ${formatCount(holdout.fitted)} of ${counted(holdout.tested, "unseen message")}: capture more or give --schema before you rely on it.`,
    kind: named.some(({ measured }) => measured.traits.needsSchema) ? undefined : "detail",
  };
}
