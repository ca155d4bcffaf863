import { InputError } from "../support/errors.ts";
import { MIB } from "../support/limits.ts";
import { sum } from "../support/statistics.ts";
import { formatPercent } from "../support/units.ts";
import { counted, listOf } from "../support/words.ts";
import type { Declared } from "./decoders/index.ts";
import { dictionaryPackings } from "./decoders/inflate.ts";
import { inflateStreams } from "./deflate-stream.ts";
import { isEnveloped } from "./envelopes/index.ts";
import { type Connection, type Decoding, type Message, readConnections } from "./messages.ts";
import type { FileOptions } from "./options.ts";
import type { Pacer } from "./pacer.ts";
import { MAX_FRAMES, MAX_MESSAGES, MAX_TRAFFIC_BYTES } from "./quota.ts";
import { readRecordings } from "./readers/index.ts";
import { deploymentOf, groupReconnections } from "./reconnections.ts";
import { Recording } from "./recording.ts";

/** The messages that become one workload: a log's, or those of a socket and its reconnections. */
export interface Stream {
  /** The number of its first socket. */
  socket?: number;
  connections: Connection[];
  messages: Message[];
  summary: string[];
  warnings: string[];
  skippedShare: number;
  skippedFrames: number;
}

/** Past this share of skipped bytes, the figures may describe only a small part of the traffic. */
const MAX_QUIET_SKIPPED_SHARE = 0.05;
const MAX_SOCKETS_NAMED = 10;

/** Takes one file through the readers, the envelopes and the decoders. */
export async function readStreams(
  path: string,
  options: FileOptions,
  pacer: Pacer,
  declared: Declared,
): Promise<Stream[]> {
  const { recordings, isPart } = await readRecordings(path, {
    options,
    pacer: pacer.part(0, 2),
    isEnveloped,
  });
  await inflateStreams(recordings, pacer.part(2, 4));
  const packings = options.dictionary ? dictionaryPackings(options.dictionary) : [];
  const decoding = { direction: options.direction, declared, packings, pacer: pacer.part(1, 2) };
  const all = await shareRoom(recordings, decoding);
  // One that was passed over in a large file still tells when its client was connected.
  const holdsNone = ({ messages, pieces, isSampled, recording }: Connection): boolean =>
    messages.length === 0 && !(isSampled && pieces.length === 0 && recording.frames.length > 0);
  const groups = groupReconnections(all.filter((connection) => !holdsNone(connection))).filter(
    (group) => group.some(({ messages }) => messages.length > 0),
  );
  const connections = new Set(groups.flat());
  const others = all.filter((connection) => !connections.has(connection));
  // What the sockets with no messages have to say is gathered here.
  const leftOut = new Recording(recordings[0]?.file ?? path, "", String);
  for (const { recording } of others) leftOut.inherit(recording);
  const skipped = listSkipped(leftOut);
  if (connections.size === 0) {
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
    leftOut.lostBytes / (leftOut.lostBytes + sum([...connections].map(capturedBytes)));
  const streams = groups.map((group) => toStream(group, leftOutShare, leftOut.remedy));
  if (others.length > 0) {
    streams[0]?.summary.push(
      `Left out ${nameSockets(others)}, with no messages${skipped && ` (only ${skipped})`}.`,
    );
  }
  for (const { warnings } of isPart ? streams : []) {
    warnings.push(
      `only the file's first ${counted(MAX_FRAMES, "frame")} were read, which is the limit. To measure another part, cut it out first.`,
    );
  }
  return streams;
}

/** Reads the smallest address first, so that a busy socket never crowds out a quiet one. */
async function shareRoom(recordings: Recording[], decoding: Decoding): Promise<Connection[]> {
  const groups = [...Map.groupBy(recordings, (one) => deploymentOf(one) || one).values()]
    .map((group) => ({
      group,
      bytes: sum(group.flatMap(({ frames }) => frames.map(({ bytes }) => bytes))),
    }))
    .sort((a, b) => a.bytes - b.bytes);
  const left = { messages: MAX_MESSAGES, bytes: MAX_TRAFFIC_BYTES };
  const all = new Map<Recording, Connection>();
  for (const [index, { group }] of groups.entries()) {
    const shareOf = (amount: number): number => Math.max(0, amount) / (groups.length - index);
    const room = { messages: shareOf(left.messages), bytes: shareOf(left.bytes) };
    const pacer = decoding.pacer.part(index, groups.length);
    const { connections, used } = await readConnections(group, room, { ...decoding, pacer });
    left.messages -= used.messages;
    left.bytes -= used.bytes;
    for (const connection of connections) all.set(connection.recording, connection);
  }
  return recordings.map((recording) => all.get(recording) as Connection);
}

function nameSockets(connections: Connection[]): string {
  const numbers = connections.flatMap(({ recording }) => recording.socket?.number ?? []);
  if (numbers.length < connections.length) return counted(connections.length, "other socket");
  const names = numbers.slice(0, MAX_SOCKETS_NAMED).map(String);
  if (numbers.length > names.length) names.push(`${numbers.length - names.length} more`);
  return `socket${numbers.length > 1 ? "s" : ""} ${listOf(names)}`;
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
  if (group.some(({ isSampled }) => isSampled)) {
    const read = new Set(group.flatMap(({ pieces }) => pieces.flatMap(({ frames }) => frames)));
    const share = read.size / sum(group.map(({ recording }) => recording.frames.length));
    all.warnings.add(
      `the file is over the limit of ${counted(MAX_MESSAGES, "message")} or ${MAX_TRAFFIC_BYTES / MIB} MiB, so ${formatPercent(share)} of the frames were measured, in stretches from start to end. The rate is that of them all.`,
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
  const warnings = [...all.warnings];
  return {
    socket: socket?.number,
    connections: group,
    messages,
    summary,
    warnings,
    skippedShare,
    skippedFrames: all.lostFrames,
  };
}

/** The bytes that were read as messages or lost. */
function capturedBytes({ recording, messages }: Connection): number {
  return recording.lostBytes + sum(messages.map(({ frameBytes }) => frameBytes));
}

/** Empty if nothing was skipped. */
function listSkipped({ skipped }: Recording): string {
  return listOf([...skipped].map(([what, count]) => counted(count, what)));
}
