// Says what the privacy gate kept out of a schema at a cost, and what it came too late for.
import { join } from "node:path";
import type { Workload } from "../capture/workload.ts";
import { literalSource } from "../codec/codegen/source-text.ts";
import { spread } from "../codec/schema/infer/column.ts";
import { mayJoinList } from "../codec/schema/infer/gate.ts";
import { Place as MessagePlace } from "../codec/schema/infer/place.ts";
import { isFreeTextKey } from "../codec/schema/infer/vocabulary.ts";
import type { Leaf } from "../codec/schema/tree.ts";
import { sum } from "../support/statistics.ts";
import type { GenerateSettings } from "./options.ts";
import { describePlace, type Place, routeMessages } from "./update/places.ts";

const MESSAGES_EXAMINED = 2000;
const MAX_HINTS = 5;
const MAX_MEMBERS = 40;
const MAX_MEMBER_LENGTH = 40;
/** Strings are a list's members if the average one comes this often. */
const MIN_MEAN_USES = 4;
const MIN_TEXT_BYTES_PER_MESSAGE = 0.25;

interface Hint {
  place: Place;
  /** Those that the schema has already, and then the new ones. */
  members: string[];
  textBytes: number;
}

export async function notePrivacy(
  folder: string,
  { schema, schemaSource, samples }: Workload,
  settings: GenerateSettings,
): Promise<void> {
  const { onProgress, update } = settings;
  // A schema of the user's own is as they want it.
  if (!onProgress || schemaSource !== "inferred") return;
  const file = join(folder, "schema.zod.ts");
  const messages = [...spread(samples, MESSAGES_EXAMINED)];
  const root = await MessagePlace.startPausing(messages, settings);
  const places = await routeMessages(schema, messages, root, settings);

  const late = update && places.find(holdsExcluded);
  if (late) {
    onProgress({
      type: "warning",
      text: `${describePlace(late)} is private, but ${file} already names values or keys of it, and an update removes nothing. To remove them, generate afresh.`,
    });
  }

  const hints = places
    .flatMap((place) =>
      [...place.routed].flatMap(([leaf, values]) => hintFor(place, leaf, values) ?? []),
    )
    .filter(({ textBytes }) => textBytes >= MIN_TEXT_BYTES_PER_MESSAGE * messages.length)
    .sort((a, b) => b.textBytes - a.textBytes)
    .slice(0, MAX_HINTS);
  if (hints.length === 0) return;
  const lines = hints.map(({ place, members, textBytes }) => {
    const type = `z.string().meta({ members: [${members.map(literalSource).join(", ")}] })`;
    const mean = (textBytes / messages.length).toFixed(1);
    return `  ${describePlace(place)}: ${type} // ${mean} bytes of text per message`;
  });
  const heading = `These fields repeat a few strings, and send them as text. If every client may read them, give each this type in ${file}, and run generate with --update:`;
  for (const text of [heading, ...lines]) onProgress({ type: "note", text });
}

function holdsExcluded({ at, routed }: Place): boolean {
  const isNaming = ({ kind }: Leaf): boolean => ["enum", "literal", "object"].includes(kind);
  return at.privacy === "excluded" && routed.keys().some(isNaming);
}

function hintFor(place: Place, leaf: Leaf, values: unknown[]): Hint | undefined {
  const isText = leaf.kind === "string" || (leaf.kind === "enum" && leaf.open);
  if (!isText || isFreeTextKey(place.at.key)) return undefined;
  const uses = [...Map.groupBy(values as string[], (text) => text)];
  if (values.length < MIN_MEAN_USES * uses.length) return undefined;
  const known = leaf.kind === "enum" ? leaf.members : [];
  // The user judges these, so a phrase is offered too; an id, a secret or a person's name is not.
  const isOffered = (text: string): boolean =>
    text.length <= MAX_MEMBER_LENGTH &&
    !place.at.context.survey.identities.has(text) &&
    mayJoinList(text.replaceAll(" ", "_"), place.at);
  const added = uses
    .filter(([text, all]) => all.length > 1 && !known.includes(text) && isOffered(text))
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_MEMBERS);
  const members = [...known, ...added.map(([text]) => text)];
  const textBytes = sum(added.map(([text, all]) => Buffer.byteLength(text) * all.length));
  return { place, members, textBytes };
}
