import { unknownName } from "../support/errors.ts";
import { counted } from "../support/words.ts";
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

/** Applies --kind. A kind need only occur in one of the workloads; those with none of them drop out. */
export function keepKinds(selections: Selection[], wanted: string[]): Selection[] {
  const found = new Set<string>();
  const narrowed = selections.map((selection) => {
    const { kinds, messages } = selection;
    const choices = [kinds, poolMinorKinds(kinds, messages)];
    const chosen = wanted.flatMap((name) => {
      const isNamed = (kind: Kind): boolean => kind.name === name;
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
