// Chooses the messages of a dictionary, and how many of them pay for their CPU.
import type { Example } from "../../codec/formats/format.ts";
import { loadDictionaryCompressor } from "../../codec/formats/stages/compression.ts";
import {
  heldOutCompressor,
  joinExamples,
  MAX_DICTIONARY_BYTES,
  MAX_EXAMPLE_BYTES,
} from "../../codec/formats/stages/dictionary.ts";
import { toUtf8 } from "../../codec/formats/utf8.ts";
import { spread } from "../../codec/schema/infer/column.ts";
import { type Control, forEachPausing } from "../../support/progress.ts";
import { sum } from "../../support/statistics.ts";
import { type Blanked, blankAll, type Kept } from "./blank.ts";
import type { TypedPlace } from "./typed-place.ts";

const MAX_CANDIDATES = 1000;
const MAX_TRIAL_MESSAGES = 300;
/** A dictionary helps a long message mostly at its start. */
const TRIAL_BYTES = 4 * 1024;
const DICTIONARY_KIB = [0.5, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];

/**
 * zlib reads the whole dictionary again for each message: 1 µs per KiB on Bun, and 2.5 on Node. The
 * figure leans high, since a long dictionary helps later traffic less than it does the capture.
 */
const PRIMING_US_PER_KIB = 2;
/** At $0.09 per GB and $29 per core-month. */
const CPU_US_PER_EGRESS_BYTE = 7;

interface Candidate {
  example: Example;
  kept: Kept[];
  /** As JSON, blanked. */
  text: string;
  blanked: Uint8Array;
  original: Uint8Array;
  /** Its keys with their values, alone and in pairs. */
  phrases: Set<string>;
}

/** The choice is made on JSON, so that every format's dictionary holds the same values. */
export async function chooseExamples(
  received: readonly unknown[],
  root: TypedPlace,
  control: Control,
): Promise<Pick<Candidate, "example" | "kept">[]> {
  const candidates: Candidate[] = [];
  const messages = spread(received, MAX_CANDIDATES);
  await forEachPausing(blankAll(messages, root), control, (blanked, index) => {
    candidates.push(candidateOf(messages[index], blanked));
  });
  const ranked = rank(candidates);
  const trial = spread(candidates, MAX_TRIAL_MESSAGES).map(({ original }) => original);
  const compressorFor = await loadDictionaryCompressor("deflate");

  let best = { chosen: [] as Candidate[], cost: Number.POSITIVE_INFINITY };
  for (const kib of DICTIONARY_KIB) {
    let used = 0;
    const chosen = ranked.filter(({ blanked }, index) => {
      used += blanked.length;
      return index === 0 || used <= kib * 1024;
    });
    const dictionary = joinExamples(
      chosen.map(({ example, blanked, original }) => ({
        blanked,
        original: "original" in example ? original : undefined,
      })),
    );
    const { compress } = heldOutCompressor(dictionary, compressorFor);
    const meanBytes = sum(trial.map((message) => compress(message).length)) / trial.length;
    const primingUs = (PRIMING_US_PER_KIB * dictionary.bytes.length) / 1024;
    const cost = meanBytes + primingUs / CPU_US_PER_EGRESS_BYTE;
    if (cost < best.cost) best = { chosen, cost };
    if (chosen.length === ranked.length) break;
  }
  return best.chosen;
}

function candidateOf(original: unknown, { value: blanked, kept }: Blanked): Candidate {
  const [text, originalText] = [blanked, original].map(toJson) as [string, string];
  const parts = text.slice(0, MAX_EXAMPLE_BYTES).split(/(?<=[,:[])/);
  const phrases = [1, 2, 4].flatMap((count) =>
    parts.map((_, at) => parts.slice(at, at + count).join("")),
  );
  // Such as a heartbeat, which a deployed dictionary holds whole too.
  const isConstant = text === originalText && !/\d/.test(text);
  return {
    example: isConstant ? { blanked } : { blanked, original },
    kept,
    text,
    blanked: toUtf8(text).slice(0, MAX_EXAMPLE_BYTES),
    original: toUtf8(originalText.slice(0, TRIAL_BYTES)),
    phrases: new Set(phrases),
  };
}

function toJson(value: unknown): string {
  return JSON.stringify(value, (_, item) => {
    if (item instanceof Uint8Array) return item.toBase64();
    return typeof item === "bigint" ? Number(item) : item;
  });
}

/** Next is always the one that, for its length, has the most that others have and none before it. */
function rank(candidates: Candidate[]): Candidate[] {
  const uses = new Map<string, number>();
  for (const { phrases } of candidates) {
    for (const phrase of phrases) uses.set(phrase, (uses.get(phrase) ?? 0) + 1);
  }
  const scoreOf = ({ phrases, blanked }: Candidate): number =>
    sum([...phrases].map((phrase) => (uses.get(phrase) as number) - 1)) / blanked.length;

  const ranked: Candidate[] = [];
  const distinct = new Map(candidates.map((one) => [one.text, one]));
  const waiting = [...distinct.values()].map((candidate) => ({
    candidate,
    score: scoreOf(candidate),
  }));
  for (let used = 0; used < MAX_DICTIONARY_BYTES && waiting.length > 0; ) {
    // Scores only fall, so the highest needs working out again only until it holds.
    const top = waiting.reduce((a, b) => (b.score > a.score ? b : a));
    if (top.score === 0) break;
    const before = top.score;
    top.score = scoreOf(top.candidate);
    if (top.score < before) continue;
    ranked.push(top.candidate);
    used += top.candidate.blanked.length;
    // A second example of a phrase is worth a little: it sizes the message that gave the first.
    for (const phrase of top.candidate.phrases)
      uses.set(phrase, (uses.get(phrase) as number) > 2 ? 2 : 1);
    top.score = 0;
  }
  return ranked;
}
