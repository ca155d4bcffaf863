import { basename } from "node:path";
import type { Inference } from "../codec/schema/infer/index.ts";
import { InputError } from "../support/errors.ts";
import type { Control } from "../support/progress.ts";
import { median } from "../support/statistics.ts";
import { counted } from "../support/words.ts";
import { declaredDecoders, OWN_FORMAT } from "./decoders/codec.ts";
import { type Decoder, OWN_PROTOCOL } from "./decoders/decoder.ts";
import { STANDARD_INPUT } from "./file.ts";
import { findKinds, poolMinorKinds } from "./kinds.ts";
import type { Message } from "./messages.ts";
import type { FileOptions } from "./options.ts";
import { Pacer } from "./pacer.ts";
import { addressOf } from "./reconnections.ts";
import { keepKinds, type Selection } from "./selection.ts";
import { readStreams } from "./streams.ts";
import { buildTimeline } from "./timeline/build.ts";
import { describeTimeline } from "./timeline/summary.ts";
import type { Timeline } from "./timeline/timeline.ts";
import { describeTraffic } from "./traffic.ts";
import { inferredTyping, loadTyping, type Typing } from "./typing.ts";
import type { Workload } from "./workload.ts";

const UNCONFIRMED =
  "The capture does not name its codec, so make sure that the one given is the version that wrote it.";

/**
 * One workload per file, or where a file has several kinds of socket, one for each. `decoder` is
 * one more way to read binary frames.
 */
export async function loadFileWorkloads(
  files: string[],
  options: FileOptions & Control & { codec?: string[] },
  decoder?: Decoder,
): Promise<Workload[]> {
  checkFiles(files);
  const typing = await loadTyping(options);
  const declared = declaredDecoders(typing, options.codec, decoder);
  const pacer = new Pacer(options);
  const fileNames = new Set<string>();
  const selections: Selection[] = [];
  for (const [index, file] of files.entries()) {
    const fileName = claimName(file === STANDARD_INPUT ? "stdin" : basename(file), fileNames);
    const reading = pacer.part(0, 2).part(index, files.length, `Reading ${fileName}`);
    for (const stream of await readStreams(file, options, reading, declared)) {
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
      await toWorkload(selection, typing, options, pacer.part(1, 2).part(index, kept.length, step)),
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
  selection: Selection,
  typing: Typing,
  options: FileOptions,
  pacer: Pacer,
): Promise<Workload> {
  const { name, file, stream, messages, kinds } = selection;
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
  const isOwn = ({ format }: Message): boolean => format.split("+")[0] === OWN_FORMAT;
  // A codec's peers send as JSON text what its schema cannot hold, and that is traffic too.
  if (
    first &&
    messages.some(isOwn) &&
    !misfits.some(({ index }) => isOwn(messages[index] as Message))
  ) {
    stream.summary.push(
      `The schema read the binary frames, but does not hold ${counted(misfits.length, "message")} sent as JSON text, so one was inferred from them all.`,
    );
    return toWorkload(selection, inferredTyping(options), options, pacer);
  }
  if (first) {
    const { recording, frames } = messages[first.index] as Message;
    throw new InputError(
      `${recording.label}: ${misfits.length} of ${counted(messages.length, "message")} ${misfits.length === 1 ? "does" : "do"} not fit the schema. The first is ${recording.place(frames[0].position)}, where ${first.path} ${first.problem}.\n` +
        "Change the schema, pick the messages that it describes with --kind, or leave out --schema to infer one.",
    );
  }
  await pacer.tick(1);
  const { timeline, span } = buildTimeline(stream.connections, messages);
  await pacer.tick(1);
  const traffic = describeTraffic(messages, timeline);
  await pacer.tick(1);
  const isUnconfirmed = messages.some(
    (message) => isOwn(message) && !OWN_PROTOCOL.test(message.recording.socket?.protocol ?? ""),
  );
  const capture = {
    file,
    address: addressOf((messages[0] as Message).recording) || undefined,
    summary: [
      ...stream.summary.toSpliced(1, 0, ...describeTimeline(timeline, span)),
      ...describeBatches(timeline),
      ...(isUnconfirmed ? [UNCONFIRMED] : []),
      ...describeMisfit(holdout),
    ],
    warnings: [...stream.warnings, ...warnings].map((warning) => `${name}: ${warning}`),
    kinds: poolMinorKinds(kinds, messages),
    holdout: holdout && { tested: holdout.tested, fitted: holdout.fitted },
    skippedShare: stream.skippedShare,
    skippedFrames: stream.skippedFrames,
    timeline,
    ...traffic,
  };
  return { name, schema, samples, schemaSource: typing.source, capture };
}

function describeBatches({ frames }: Timeline): string[] {
  const counts = frames
    .filter(({ direction, samples }) => direction === "receive" && samples.length > 0)
    .map(({ samples }) => samples.length);
  const usual = counts.length > 0 ? Math.round(median(counts)) : 0;
  return usual > 1 ? [`A frame holds about ${usual} messages, and pays for its headers once.`] : [];
}

function describeMisfit(holdout: Inference["holdout"]): string[] {
  if (!holdout?.misfit) return [];
  const { path, problem } = holdout.misfit;
  return [`Some of the last messages do not fit a schema made from the rest: ${path} ${problem}.`];
}
