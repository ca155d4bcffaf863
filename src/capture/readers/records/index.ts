import { sum } from "../../../support/statistics.ts";
import { parseJson } from "../../json-scanner.ts";
import { type Frame, Recording } from "../../recording.ts";
import { settleClock } from "../clock.ts";
import type { Source } from "../reader.ts";
import { settleLog } from "../settle.ts";
import { devtoolsEvents } from "./devtools.ts";
import { frameRecords } from "./frames.ts";
import { isLogRecord, loggerRecords } from "./logger.ts";
import { quotedFrames } from "./quoted.ts";
import { holdsForMost, type RecordForm } from "./record.ts";

const FORMS: RecordForm[] = [devtoolsEvents, frameRecords, loggerRecords, quotedFrames];

const VALUES_EXAMINED = 1000;
const MAX_EXAMINED_LENGTH = 1_000_000;

/** Where a file's values are records about frames, gives the frames in them, by socket. */
export async function unwrapRecords(log: Recording, source: Source): Promise<Recording[]> {
  let length = 0;
  const values = log.frames.slice(0, VALUES_EXAMINED).flatMap(({ payload }) => {
    const json = String(payload);
    const value = length < MAX_EXAMINED_LENGTH ? parseJson(json) : undefined;
    length += json.length;
    return value === undefined ? [] : { value, json };
  });
  const form = FORMS.find(({ matches }) => matches(values, source));
  if (!form) {
    if (holdsForMost(values, ({ value }) => isLogRecord(value))) {
      log.warnings.add(
        "these look like a logger's records, and each was measured whole. If the messages are in one of their fields, take that out first, as with jq -c .payload.",
      );
    }
    return [settleLog(log, source)];
  }

  const rest = new Recording(log.file, form.name, log.place);
  const sockets = new Map<unknown, Recording>();
  for (const frame of log.frames) {
    await source.pacer.tick(1);
    const json = String(frame.payload);
    const value = parseJson(json);
    const [id, facts] = form.socketOf?.(value, source) ?? [];
    if (facts && !sockets.has(id))
      sockets.set(id, new Recording(log.file, form.name, log.place, {}));
    const recording = (facts && sockets.get(id)) || rest;
    Object.assign(recording.socket ?? {}, facts);
    const inner = value === undefined ? "other line" : form.unwrap(value, json, source);
    if (typeof inner === "string") recording.skip(inner);
    else recording.frames.push(merge(frame, inner));
  }

  const frameCount = sum([rest, ...sockets.values()].map(({ frames }) => frames.length));
  if (2 * frameCount < log.frames.length) {
    log.warnings.add(
      `most of the file is ${form.name} that hold no frame, and only the frames were measured.`,
    );
  }
  // A container's log holds a logger's records, which may hold quoted frames.
  const recordings = sockets.size > 0 ? [...sockets.values()] : await unwrapRecords(rest, source);
  for (const { frames } of sockets.values()) settleClock(frames);
  if (sockets.size > 0 && rest.frames.length > 0) recordings.push(rest);
  for (const [index, { socket }] of recordings.entries()) {
    if (socket && recordings.length > 1) socket.number = index + 1;
  }
  for (const outer of [log, rest]) if (!recordings.includes(outer)) recordings[0]?.inherit(outer);
  return recordings;
}

function merge(
  record: Frame,
  { payload, direction, timeMs, wireBytes, label }: Omit<Frame, "bytes" | "position">,
): Frame {
  return {
    payload,
    bytes: Buffer.byteLength(payload),
    direction: direction ?? record.direction,
    timeMs: timeMs ?? record.timeMs,
    wireBytes,
    label: [record.label, label].filter(Boolean).join(" "),
    position: record.position,
  };
}
