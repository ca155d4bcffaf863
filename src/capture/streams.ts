import { InputError } from "../support/errors.ts";
import { MIB } from "../support/limits.ts";
import { sum } from "../support/statistics.ts";
import { counted, listOf } from "../support/words.ts";
import type { Decoder } from "./decoders/decoder.ts";
import { isEnveloped } from "./envelopes/index.ts";
import { type Message, readMessages } from "./messages.ts";
import type { FileOptions } from "./options.ts";
import type { Pacer } from "./pacer.ts";
import { MAX_MESSAGES, MAX_TRAFFIC_BYTES, Quota } from "./quota.ts";
import { readRecordings } from "./readers/index.ts";
import { type Connection, groupReconnections } from "./reconnections.ts";
import { Recording } from "./recording.ts";

/** The messages that become one workload: a log's, or those of a socket and its reconnections. */
export interface Stream {
  /** The number of its first socket. */
  socket?: number;
  messages: Message[];
  summary: string[];
  warnings: string[];
  skippedShare: number;
}

/** Past this share of skipped bytes, the figures may describe only a remnant of the traffic. */
const MAX_QUIET_SKIPPED_SHARE = 0.05;

/** Takes one file through the readers, the envelopes and the decoders. */
export async function readStreams(
  path: string,
  options: FileOptions,
  pacer: Pacer,
  declared?: Decoder,
): Promise<Stream[]> {
  const { recordings, isPart } = await readRecordings(path, {
    options,
    pacer: pacer.part(0, 2),
    isEnveloped,
  });
  const quota = new Quota();
  const connections: Connection[] = [];
  // What the sockets with no messages have to say is gathered here.
  const leftOut = new Recording(recordings[0]?.file ?? path, "", String);
  for (const [index, recording] of recordings.entries()) {
    const decoding = {
      direction: options.direction,
      declared,
      quota,
      pacer: pacer.part(1, 2).part(index, recordings.length),
    };
    const messages = await readMessages(recording, decoding);
    if (messages.length > 0) connections.push({ recording, messages });
    else leftOut.inherit(recording);
  }
  const skipped = listSkipped(leftOut);
  if (connections.length === 0) {
    const usual = recordings[0]?.socket
      ? "Capture a socket that carries JSON, MessagePack, CBOR or protobuf"
      : "Give JSON messages, one per line";
    const remedy =
      leftOut.remedy ?? `${usual}${options.direction ? ", or leave out --direction" : ""}.`;
    throw new InputError(
      `${leftOut.file} holds no messages${skipped && `, only ${skipped}`}. ${remedy}`,
    );
  }

  // A socket of which nothing could be read may be most of the traffic, so it counts against all.
  const leftOutShare =
    leftOut.lostBytes / (leftOut.lostBytes + sum(connections.map(capturedBytes)));
  const streams = groupReconnections(connections).map((group) =>
    toStream(group, leftOutShare, leftOut.remedy),
  );
  if (connections.length < recordings.length) {
    const sockets = counted(recordings.length - connections.length, "other socket");
    streams[0]?.summary.push(
      `Left out ${sockets} with no messages${skipped && ` (only ${skipped})`}.`,
    );
  }
  if (isPart || quota.isExceeded) {
    const used = counted(sum(connections.map(({ messages }) => messages.length)), "message");
    const limits = `${counted(MAX_MESSAGES, "message")} or ${MAX_TRAFFIC_BYTES / MIB} MiB`;
    for (const { warnings } of streams) {
      warnings.push(
        `only the file's first ${used} were used, since reading stops at ${limits}. To measure another part, cut it out first.`,
      );
    }
  }
  return streams;
}

function toStream(group: Connection[], leftOutShare: number, leftOutRemedy?: string): Stream {
  const { file, form, place, socket } = (group[0] as Connection).recording;
  const all = new Recording(file, form, place);
  for (const { recording } of group) all.inherit(recording);
  const messages = group.flatMap((connection) => connection.messages);
  const skipped = listSkipped(all);
  const skippedShare =
    leftOutShare + ((1 - leftOutShare) * all.lostBytes) / sum(group.map(capturedBytes));
  if (skippedShare > MAX_QUIET_SKIPPED_SHARE) {
    const remedy =
      all.remedy ?? leftOutRemedy ?? "If what was skipped is not traffic, take it out of the file.";
    all.warnings.add(
      `${Math.round(skippedShare * 100)}% of the captured bytes were skipped, and the figures describe only the rest. ${remedy}`,
    );
  }
  const sockets =
    group.length > 1
      ? `${group.length} sockets to one address in `
      : socket?.number
        ? `socket ${socket.number} of `
        : "";
  const summary = [
    `Read ${counted(messages.length, "message")} (${sockets}${form}).`,
    ...all.notes,
    ...(skipped ? [`Skipped ${skipped}.`] : []),
  ];
  return { socket: socket?.number, messages, summary, warnings: [...all.warnings], skippedShare };
}

/** The bytes that were read as messages or lost. */
function capturedBytes({ recording, messages }: Connection): number {
  return recording.lostBytes + sum(messages.map(({ frameBytes }) => frameBytes));
}

/** Empty if nothing was skipped. */
function listSkipped({ skipped }: Recording): string {
  return listOf([...skipped].map(([what, count]) => counted(count, what)));
}
