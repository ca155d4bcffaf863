// What of a capture may be shared with every client, and what may not.

import type { Shared } from "../codec/formats/format.ts";
import { keyListsOf } from "../codec/formats/key-lists.ts";
import { spread } from "../codec/schema/infer/column.ts";
import { excerpt } from "../codec/schema/infer/excerpt.ts";
import { isCredential } from "../codec/schema/infer/names.ts";
import { type InferOptions, Place } from "../codec/schema/infer/place.ts";
import { type Privacy, stricter } from "../codec/schema/infer/privacy.ts";
import { hasOnlyFieldWords, isTagKey } from "../codec/schema/infer/vocabulary.ts";
import { isRecord } from "../codec/schema/value-type.ts";
import type { Control } from "../support/progress.ts";
import type { Kept } from "./shareable/blank.ts";
import { chooseExamples } from "./shareable/examples.ts";
import { TypedPlace } from "./shareable/typed-place.ts";
import type { Workload } from "./workload.ts";

const MESSAGES_PER_KIND = 200;
const VALUES_PER_MESSAGE = 2000;

export interface Shareable {
  shared: Shared;
  /** The values from the messages that a dictionary holds. */
  kept: Kept[];
}

/** The indexes of the samples that the client received, for each kind of message. */
function receivedByKind({ samples, capture }: Workload): number[][] {
  const kinds = capture?.kinds?.map(({ sampleIndexes }) => sampleIndexes) ?? [[...samples.keys()]];
  return kinds.map((indexes) => indexes.filter((at) => capture?.origins[at]?.direction !== "send"));
}

/**
 * The workload with what its dictionaries and tables are made from. Sent messages give nothing to a
 * dictionary, but show which strings are secrets.
 */
export async function withShared<W extends Workload>(
  workload: W,
  options: InferOptions & Control = {},
): Promise<W & Shareable> {
  const { schema, samples, capture } = workload;
  const root = new TypedPlace(schema, await Place.startPausing(samples, options));
  const received = samples.filter((_, at) => capture?.origins[at]?.direction !== "send");
  const chosen = await chooseExamples(received, root, options);
  const examples = chosen.map(({ example }) => example);
  const shared = { examples, keyLists: keyListsOf(workload) };
  return { ...workload, shared, kept: chosen.flatMap(({ kept }) => kept) };
}

/**
 * The path of the most secret field that holds something in the received messages, if one is
 * private at all. It has only the schema's names, so it may be saved.
 */
export function receivedPrivatePath(
  workload: Workload,
  privatePaths?: string[],
): string | undefined {
  let found: { path?: string; privacy: Privacy } = { privacy: "public" };

  function visit(value: unknown, at: TypedPlace): void {
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) visit(item, at.atItem(value, index));
    } else if (isRecord(value)) {
      for (const key of Object.keys(value)) visit(value[key], at.atKey(key));
    } else {
      const privacy = privacyOf(value, at.place);
      if (stricter(found.privacy, privacy) !== found.privacy) found = { ...at.place, privacy };
    }
  }

  const root = new TypedPlace(workload.schema, Place.start([], { private: privatePaths }));
  for (const indexes of receivedByKind(workload)) {
    // A secret often comes once, in the first message of its kind.
    for (const index of [...indexes.slice(0, 1), ...spread(indexes, MESSAGES_PER_KIND)]) {
      visit(excerpt(workload.samples[index], VALUES_PER_MESSAGE), root);
    }
  }
  return found.path;
}

function privacyOf(value: unknown, { privacy, key }: Place): Privacy {
  if (value === null || value === "" || typeof value === "boolean") return "public";
  if (privacy === "excluded") return privacy;
  if (typeof value === "string" && isCredential(value)) return "secret";
  if (isTagKey(key)) return "public";
  // Neither `"total_tokens": 512` nor `"keys": ["symbol"]` is a secret.
  const isCount = /tokens$/i.test(key) && /^(\d{1,7}|inf)$/.test(String(value));
  return isCount || (typeof value === "string" && hasOnlyFieldWords(value)) ? "public" : privacy;
}
