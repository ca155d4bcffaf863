import { basename } from "node:path";
import { InputError, unknownName } from "../../errors.ts";
import { counted } from "../../words.ts";
import type { FileOptions, Workload } from "../workload.ts";
import { findKinds, type Kind, poolMinorKinds } from "./kinds.ts";
import { readRecordings } from "./read.ts";
import type { Message, Recording } from "./recording.ts";
import { describeReading, listSkipped } from "./summary.ts";
import { labelOf, STANDARD_INPUT } from "./text.ts";
import { loadTyping, type Typing } from "./typing.ts";

/** The messages that one workload will have. */
interface Selection {
  name: string;
  recording: Recording;
  messages: Message[];
  kinds: Kind[];
}

/** One workload a file, or for a HAR one a socket that carried messages. */
export async function loadFileWorkloads(
  files: string[],
  options: FileOptions,
): Promise<Workload[]> {
  if (files.filter((file) => file === STANDARD_INPUT).length > 1) {
    throw new InputError('Standard input can be read only once. Give "-" a single time.');
  }
  const typing = await loadTyping(options);
  const fileNames = new Set<string>();
  const selections: Selection[] = [];
  for (const file of files) {
    const fileName = claimName(file === STANDARD_INPUT ? "stdin" : basename(file), fileNames);
    for (const recording of withMessages(await readRecordings(file, options), file, options)) {
      const { socket, messages } = recording;
      const name = socket ? `${fileName}#${socket}` : fileName;
      selections.push({ name, recording, messages, kinds: findKinds(messages) });
    }
  }
  const kept = options.kind?.length ? keepKinds(selections, options.kind) : selections;
  return kept.map((selection) => toWorkload(selection, typing));
}

function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${wanted} (${copy})`;
  taken.add(name);
  return name;
}

function withMessages(recordings: Recording[], file: string, { direction }: FileOptions) {
  const filled = recordings.filter(({ messages }) => messages.length > 0);
  const empty = recordings.filter(({ messages }) => messages.length === 0);
  const skipped = listSkipped(empty);
  if (filled.length === 0) {
    const isHar = recordings[0]?.socket !== undefined;
    const remedy = isHar
      ? `Export a socket that carries JSON${direction ? ", or leave out --direction" : ""}.`
      : "Give JSON messages, one a line.";
    throw new InputError(
      `${labelOf(file)} holds no messages${skipped && `, only ${skipped}`}. ${remedy}`,
    );
  }
  if (empty.length > 0) {
    const sockets = counted(empty.length, "other socket");
    filled[0]?.notes.push(
      `Left out ${sockets} with no messages${skipped && ` (only ${skipped})`}.`,
    );
  }
  return filled;
}

/** A kind need only occur in one of the workloads; those that have none of them drop out. */
function keepKinds(selections: Selection[], wanted: string[]): Selection[] {
  const shown = selections.map(({ kinds, messages }) => poolMinorKinds(kinds, messages));
  const chosen = selections.map(({ kinds }, index) =>
    [...kinds, ...(shown[index] as Kind[])].filter((kind) => wanted.includes(kind.name)),
  );
  const unknown = wanted.find((name) => !chosen.flat().some((kind) => kind.name === name));
  if (unknown !== undefined) {
    throw unknownName("kind", unknown, new Set(shown.flat().map((kind) => kind.name)));
  }
  const narrowed = selections.map((selection, index) => narrow(selection, chosen[index] as Kind[]));
  const kept = narrowed.filter(({ messages }) => messages.length > 0);
  for (const { name } of narrowed.filter(({ messages }) => messages.length === 0)) {
    kept[0]?.recording.notes.push(`Left out ${name}, which has no message of that kind.`);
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
  selection.recording.notes.push(`Kept ${counted(indexes.length, "message")} for --kind.`);
  return {
    ...selection,
    kinds,
    messages: indexes.map((old) => selection.messages[old] as Message),
  };
}

function toWorkload({ name, recording, messages, kinds }: Selection, typing: Typing): Workload {
  const { schema, samples, misfits, holdout } = typing.apply(messages.map(({ value }) => value));
  const [first] = misfits;
  if (first) {
    const place = recording.place((messages[first.index] as Message).position);
    throw new InputError(
      `${recording.label}: ${misfits.length} of ${counted(messages.length, "message")} ${misfits.length === 1 ? "does" : "do"} not fit the schema. The first is ${place}, at ${first.path}: ${first.problem}.\n` +
        "Change the schema, pick the messages that it describes with --kind, or leave out --schema to infer one.",
    );
  }
  const capture = {
    summary: describeReading(recording),
    warnings: recording.warnings.map((warning) => `${name}: ${warning}`),
    kinds: poolMinorKinds(kinds, messages),
    holdout,
    messagesPerSecond: rateOf(messages),
  };
  return { name, schema, samples, schemaSource: typing.source, capture };
}

function rateOf(messages: readonly Message[]): number | undefined {
  const times = messages.flatMap(({ timeSeconds }) => timeSeconds ?? []).sort((a, b) => a - b);
  const seconds = (times.at(-1) ?? 0) - (times[0] ?? 0);
  return seconds > 0 ? (times.length - 1) / seconds : undefined;
}
