import { basename } from "node:path";
import type { Inference } from "../codec/schema/infer/index.ts";
import { InputError } from "../support/errors.ts";
import type { Control } from "../support/progress.ts";
import { median } from "../support/statistics.ts";
import { counted } from "../support/words.ts";
import { STANDARD_INPUT } from "./file.ts";
import { findKinds, poolMinorKinds } from "./kinds.ts";
import type { Message } from "./messages.ts";
import type { FileOptions } from "./options.ts";
import { Pacer } from "./pacer.ts";
import { keepKinds, type Selection } from "./selection.ts";
import { readStreams } from "./streams.ts";
import { describeTraffic } from "./traffic.ts";
import { loadTyping, type Typing } from "./typing.ts";
import type { Workload } from "./workload.ts";

/** One workload per file, or where a file has several kinds of socket, one for each. */
export async function loadFileWorkloads(
  files: string[],
  options: FileOptions & Control,
): Promise<Workload[]> {
  checkFiles(files);
  const typing = await loadTyping(options);
  const pacer = new Pacer(options);
  const fileNames = new Set<string>();
  const selections: Selection[] = [];
  for (const [index, file] of files.entries()) {
    const fileName = claimName(file === STANDARD_INPUT ? "stdin" : basename(file), fileNames);
    const reading = pacer.part(0, 2).part(index, files.length, `Reading ${fileName}`);
    for (const stream of await readStreams(file, options, reading, typing.decoder)) {
      const { socket, messages } = stream;
      await reading.tick(1);
      const name = socket ? `${fileName}#${socket}` : fileName;
      selections.push({ name, file, stream, messages, kinds: findKinds(messages) });
    }
  }
  const kept = options.kind?.length ? keepKinds(selections, options.kind) : selections;
  const workloads: Workload[] = [];
  for (const [index, selection] of kept.entries()) {
    const step = `${typing.source === "inferred" ? "Inferring" : "Checking"} the schema of ${selection.name}`;
    workloads.push(
      await toWorkload(selection, typing, pacer.part(1, 2).part(index, kept.length, step)),
    );
  }
  return workloads;
}

function checkFiles(files: string[]): void {
  if (files.filter((file) => file === STANDARD_INPUT).length > 1) {
    throw new InputError('Standard input can be read only once. Give "-" a single time.');
  }
  // The address is not repeated, since it may hold a token.
  if (files.some((file) => /^(ws|http)s?:\/\//i.test(file))) {
    throw new InputError(
      "That is an address, and messages are read from files. Record the socket first, and then give the file:\n" +
        "  wirebench record URL --out capture.har",
    );
  }
}

function claimName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${wanted} (${copy})`;
  taken.add(name);
  return name;
}

async function toWorkload(
  { name, file, stream, messages, kinds }: Selection,
  typing: Typing,
  pacer: Pacer,
): Promise<Workload> {
  await pacer.tick(0);
  const {
    schema,
    samples,
    misfits,
    holdout,
    warnings = [],
  } = await typing.apply(
    messages.map(({ value }) => value),
    pacer,
  );
  const [first] = misfits;
  if (first) {
    const { recording, frames } = messages[first.index] as Message;
    throw new InputError(
      `${recording.label}: ${misfits.length} of ${counted(messages.length, "message")} ${misfits.length === 1 ? "does" : "do"} not fit the schema. The first is ${recording.place(frames[0].position)}, where ${first.path} ${first.problem}.\n` +
        "Change the schema, pick the messages that it describes with --kind, or leave out --schema to infer one.",
    );
  }
  await pacer.tick(1);
  const traffic = describeTraffic(messages);
  await pacer.tick(1);
  const capture = {
    file,
    summary: [
      ...stream.summary,
      ...describeBatches(traffic.receivedFrames),
      ...describeMisfit(holdout),
    ],
    warnings: [...stream.warnings, ...warnings].map((warning) => `${name}: ${warning}`),
    kinds: poolMinorKinds(kinds, messages),
    holdout: holdout && { tested: holdout.tested, fitted: holdout.fitted },
    skippedShare: stream.skippedShare,
    ...traffic,
  };
  return { name, schema, samples, schemaSource: typing.source, capture };
}

function describeBatches(receivedFrames: number[][]): string[] {
  const usual =
    receivedFrames.length > 0 ? Math.round(median(receivedFrames.map(({ length }) => length))) : 0;
  return usual > 1 ? [`A frame holds about ${usual} messages, and pays for its headers once.`] : [];
}

function describeMisfit(holdout: Inference["holdout"]): string[] {
  if (!holdout?.misfit) return [];
  const { path, problem } = holdout.misfit;
  return [`Some of the last messages do not fit a schema made from the rest: ${path} ${problem}.`];
}
