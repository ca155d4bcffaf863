import { counted, listOf } from "../../support/words.ts";
import { isJson, minify } from "../json-scanner.ts";
import { type Frame, Recording } from "../recording.ts";
import { linesOf } from "./faults.ts";
import { BadLine, type Line, splitLine } from "./line.ts";
import { findDirection } from "./prefix.ts";
import type { Source } from "./reader.ts";
import { unwrapRecords } from "./records/index.ts";
import { findTimes, MAX_PREFIX_LENGTH } from "./time.ts";

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are in real logs
/** Spaces include the BOM of a joined file, and U+001E separates records. */
const LINE_START = /[^\s\x1e]/g;
const TERMINAL_CODE = /\x1b(\[[\d;?]*[A-Za-z]|[78])/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are in real logs

/** Comments, Markdown fences, and all but the data of server-sent events. */
const REMARK = /(#+[ \r\n]|\/\/|```|(event|id|retry)?:(?![^\r\n]*[[{])|data: ?\[DONE\])[^\r\n]*/y;
/** The columns that a browser's table of frames has after the data. */
const LENGTH_AND_TIME = /\t[\d.,]+( ?\w?B)?(\t[\d:.]*)?\s*$/;
/** As Python's websockets logs a frame. It shortens none to more than a few thousand characters. */
const WEBSOCKETS_FRAME = /[<>] TEXT (.{1,10000}) \[(\d+) bytes/g;
const MAX_HEADING_LINES = 5;
const PROSE = /^(?=.*\p{L})[^[{"]+\s[^[{"]+$/u;
const MAX_HEADING_BYTES = 160;
const BYTES_PER_UNIT: Record<string, number> = { k: 1e3, K: 1e3, M: 1e6 };

/** Reads NDJSON, JSON documents one after another, and logs with text around each message. */
export async function readLines(source: Source): Promise<Recording[]> {
  const { label, pacer, quota, isEnveloped } = source;
  const text = source.text.includes("\x1b") ? source.text.replace(TERMINAL_CODE, "") : source.text;
  const log = new Log(new Recording(label, "one after another", linesOf(text)));
  refuseShortened(text, log.recording);
  const starts = new RegExp(LINE_START);
  for (let found = starts.exec(text); found && !quota.isExceeded; found = starts.exec(text)) {
    await pacer.tick(found.index / text.length);
    REMARK.lastIndex = found.index;
    if (REMARK.test(text)) {
      starts.lastIndex = REMARK.lastIndex;
      log.recording.skip("other line");
      continue;
    }
    try {
      const line = splitLine(text, found.index, isEnveloped);
      starts.lastIndex = line.end;
      for (const frame of log.framesOn(line, found.index)) {
        if (quota.admit()) log.recording.frames.push(frame);
      }
    } catch (error) {
      if (!(error instanceof BadLine)) throw error;
      log.stopAt(error);
      break;
    }
  }
  return unwrapRecords(log.finish(), source);
}

/** What is left of a shortened frame may still be JSON, so only its stated size gives it away. */
function refuseShortened(text: string, recording: Recording): void {
  if (!text.includes(" TEXT ")) return;
  for (const { 1: quoted = "", 2: size, index } of text.matchAll(WEBSOCKETS_FRAME)) {
    if (!quoted.includes("...") || Buffer.byteLength(quoted) - 2 >= Number(size)) continue;
    throw recording.errorAt(
      index,
      "the logger shortened this frame, as Python's websockets does past 75 characters. Set WEBSOCKETS_MAX_LOG_SIZE=1000000 in its environment and log again, or use wirebench record.",
    );
  }
}

class Log {
  private readonly stripped = new Set<string>();
  private strippedLines = 0;
  private hasJson = false;

  constructor(readonly recording: Recording) {}

  framesOn(line: Line, position: number): Frame[] {
    const { before, payloads, after, mistake } = line;
    this.recording.remedy ??= mistake && `On ${this.recording.place(position)}, ${mistake}`;
    if (payloads.length === 0) return this.framesInText(before.trimEnd(), position);
    this.hasJson = true;
    // biome-ignore lint/suspicious/noControlCharactersInRegex: U+001E is the record separator
    const hasSuffix = /[^\s,\x1e]/.test(after);
    const direction = before ? findDirection(before)?.direction : undefined;
    const label = hasSuffix ? `${before} ${after}` : before;
    if (before || hasSuffix) this.strippedLines++;
    if (payloads.length > 1 && /\p{L}{2}/u.test(before)) {
      this.recording.warnings.add(
        "some lines have several JSON values, and each was read as a message. If one is the logger's own context, log without it.",
      );
    }
    if (before) this.stripped.add("before");
    if (hasSuffix) this.stripped.add("after");
    return payloads.map((json) => {
      // A line with a direction logs a frame. Any other spelling may be an editor's or a script's.
      const isFrame = direction && !/[\r\n]/.test(json);
      const payload = isFrame || !/^[[{]/.test(json) ? json : minify(json);
      return {
        payload,
        bytes: Buffer.byteLength(payload),
        direction,
        timeMs: undefined,
        label,
        position,
      };
    });
  }

  /** A line with no object or array may still be a frame, such as a ping. */
  private framesInText(text: string, position: number): Frame[] {
    const whole = { payload: text, bytes: Buffer.byteLength(text), position };
    if (isJson(text)) return [whole];
    const [time, marker] = [findTimes(text)[0], findDirection(text)];
    const previous = this.recording.frames.at(-1);
    // A browser's table of frames is pasted with each time on a line of its own.
    if (time?.end === text.length && !/\p{L}{3}/u.test(text)) {
      if (previous) previous.timeMs ??= time.timeMs;
      return [];
    }
    const data = text.replace(LENGTH_AND_TIME, "");
    const prefixEnd = marker?.end ?? (time && time.end < data.length ? time.end : 0);
    const rest = prefixEnd ? data.slice(prefixEnd).replace(/^[\s:\]|-]+/, "") : data;
    // An interactive client prints its prompt between messages.
    if (rest === "") return [];
    // "bytes sent: 512" is no message.
    const payload = /^[\d.]{3,}$/.test(rest) && prefixEnd ? text : rest;
    const [, size, unit = ""] =
      /binary.*?([\d.]+) ?([kKM]?)(?:B|bytes)\b/i.exec(text.slice(-MAX_PREFIX_LENGTH)) ?? [];
    const bytes = Number(size) * (BYTES_PER_UNIT[unit] ?? 1) || Buffer.byteLength(payload);
    return [{ payload, bytes, direction: marker?.direction, label: text, position }];
  }

  /** Only a last message that was cut off is forgiven. */
  stopAt({ offset, problem, isCutOff }: BadLine): void {
    const { recording } = this;
    if (!isCutOff || recording.frames.length === 0) throw recording.errorAt(offset, problem);
    recording.skip("incomplete message");
    recording.warnings.add(
      `the last message (${recording.place(offset)}) is incomplete and was skipped.`,
    );
  }

  finish(): Recording {
    const { recording, stripped, strippedLines } = this;
    const { frames } = recording;
    if (strippedLines > 0) {
      const sides = listOf(["before", "after"].filter((side) => stripped.has(side)));
      recording.notes.add(
        `Stripped the text ${sides} the message on ${counted(strippedLines, "line")}.`,
      );
    }
    // A title or a closing "Connection closed" is no traffic, but prose in between may be.
    const isProse = (frame?: Frame): boolean =>
      frame !== undefined && frame.bytes <= MAX_HEADING_BYTES && PROSE.test(String(frame.payload));
    for (let left = this.hasJson ? MAX_HEADING_LINES : 0; left > 0; left--) {
      if (isProse(frames[0]) && frames.shift()) recording.skip("other line");
      if (isProse(frames.at(-1)) && frames.pop()) recording.skip("other line");
    }
    return recording;
  }
}
