import { unknownName } from "../errors.ts";
import { counted } from "../words.ts";
import { type Kind, poolMinorKinds } from "./kinds.ts";
import type { Message } from "./messages.ts";
import type { Stream } from "./streams.ts";

/** The messages of a stream that one workload will have. */
export interface Selection {
  name: string;
  file: string;
  stream: Stream;
  messages: Message[];
  kinds: Kind[];
}

/** Version 0.1 cut names to this length and pooled all but this many kinds, and scripts use those names. */
const SHORT_NAME_LENGTH = 40;
const SHORT_LIST_LENGTH = 16;

/** Applies --kind. A kind need only occur in one of the workloads; those with none of them drop out. */
export function keepKinds(selections: Selection[], wanted: string[]): Selection[] {
  const found = new Set<string>();
  const narrowed = selections.map((selection) => {
    const { kinds, messages } = selection;
    const choices = [
      kinds,
      poolMinorKinds(kinds, messages),
      poolMinorKinds(kinds, messages, SHORT_LIST_LENGTH),
    ];
    const chosen = wanted.flatMap((name) => {
      const isNamed = (kind: Kind): boolean =>
        kind.name === name || kind.name.slice(0, SHORT_NAME_LENGTH) === name;
      const matches = choices.find((list) => list.some(isNamed))?.filter(isNamed) ?? [];
      if (matches.length > 0) found.add(name);
      return matches;
    });
    return narrow(selection, chosen);
  });
  const unknown = wanted.find((name) => !found.has(name));
  if (unknown !== undefined) {
    const shown = selections.flatMap(({ kinds, messages }) => poolMinorKinds(kinds, messages));
    throw unknownName("kind", unknown, new Set(shown.map((kind) => kind.name)));
  }
  const kept = narrowed.filter(({ messages }) => messages.length > 0);
  for (const { name, stream, messages } of narrowed) {
    if (messages.length > 0)
      stream.summary.push(`Kept ${counted(messages.length, "message")} for --kind.`);
    else kept[0]?.stream.summary.push(`Left out ${name}, which has no message of that kind.`);
  }
  return kept;
}

function narrow(selection: Selection, chosen: Kind[]): Selection {
  const indexes = [...new Set(chosen.flatMap((kind) => kind.sampleIndexes))].sort((a, b) => a - b);
  const newIndexes = new Map(indexes.map((old, index) => [old, index]));
  const kinds = selection.kinds
    .map(({ name, sampleIndexes }) => ({
      name,
      sampleIndexes: sampleIndexes.flatMap((old) => newIndexes.get(old) ?? []),
    }))
    .filter((kind) => kind.sampleIndexes.length > 0);
  return {
    ...selection,
    kinds,
    messages: indexes.map((old) => selection.messages[old] as Message),
  };
}
