import { basename } from "node:path";
import { InputError, unknownName } from "../errors.ts";
import type { Control } from "../progress.ts";
import { counted } from "../words.ts";
import { STANDARD_INPUT } from "./file.ts";
import { findKinds, type Kind, poolMinorKinds } from "./kinds.ts";
import { type Message, readMessages } from "./messages.ts";
import type { FileOptions } from "./options.ts";
import { readRecordings } from "./readers/index.ts";
import type { Recording } from "./recording.ts";
import { describeReading, listSkipped } from "./summary.ts";
import { loadTyping, type Typing } from "./typing.ts";
import type { Workload } from "./workload.ts";

/** The messages that one workload will have. */
interface Selection {
  name: string;
  recording: Recording;
  messages: Message[];
  kinds: Kind[];
}

/** One workload per file, or for a HAR one per socket that carried messages. */
export async function loadFileWorkloads(
  files: string[],
  options: FileOptions & Control,
): Promise<Workload[]> {
  if (files.filter((file) => file === STANDARD_INPUT).length > 1) {
    throw new InputError('Standard input can be read only once. Give "-" a single time.');
  }
  const typing = await loadTyping(options);
  const fileNames = new Set<string>();
  const selections: Selection[] = [];
  for (const file of files) {
    const fileName = claimName(file === STANDARD_INPUT ? "stdin" : basename(file), fileNames);
    const read = (await readRecordings(file, options)).map((recording) => {
      const messages = readMessages(recording, options.direction);
      const name = recording.socket ? `${fileName}#${recording.socket}` : fileName;
      return { name, recording, messages, kinds: findKinds(messages) };
    });
    selections.push(...withMessages(read, options));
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

function withMessages(read: Selection[], { direction }: FileOptions): Selection[] {
  const filled = read.filter(({ messages }) => messages.length > 0);
  const empty = read.flatMap(({ messages, recording }) => (messages.length ? [] : recording));
  const skipped = listSkipped(empty);
  if (!filled[0]) {
    const { file, socket } = empty[0] as Recording;
    const remedy = socket
      ? `Export a socket that carries JSON${direction ? ", or leave out --direction" : ""}.`
      : "Give JSON messages, one per line.";
    throw new InputError(`${file} holds no messages${skipped && `, only ${skipped}`}. ${remedy}`);
  }
  if (empty.length > 0) {
    const sockets = counted(empty.length, "other socket");
    filled[0].recording.notes.push(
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
    const place = recording.place((messages[first.index] as Message).frame.position);
    throw new InputError(
      `${recording.label}: ${misfits.length} of ${counted(messages.length, "message")} ${misfits.length === 1 ? "does" : "do"} not fit the schema. The first is ${place}, at ${first.path}: ${first.problem}.\n` +
        "Change the schema, pick the messages that it describes with --kind, or leave out --schema to infer one.",
    );
  }
  const capture = {
    summary: describeReading(recording, messages),
    warnings: recording.warnings.map((warning) => `${name}: ${warning}`),
    kinds: poolMinorKinds(kinds, messages),
    holdout,
    messagesPerSecond: rateOf(messages),
  };
  return { name, schema, samples, schemaSource: typing.source, capture };
}

function rateOf(messages: readonly Message[]): number | undefined {
  const times = messages.flatMap(({ frame }) => frame.timeMs ?? []).sort((a, b) => a - b);
  const seconds = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / 1000;
  return seconds > 0 ? (times.length - 1) / seconds : undefined;
}
