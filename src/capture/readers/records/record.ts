import type { Frame, Socket } from "../../recording.ts";
import type { Source } from "../reader.ts";
import { findTimes, toMilliseconds } from "../time.ts";

export type Fields = Record<string, unknown>;

/** What a record says of a frame. One that is no traffic gives a noun to count it by. */
export type Unwrapped = Omit<Frame, "bytes" | "position"> | string;

/** A way of writing each frame as a JSON value that describes it. */
export interface RecordForm {
  name: string;
  /** Tells from a file's first values whether it has this form. */
  matches(values: { value: unknown; json: string }[], source: Source): boolean;
  unwrap(value: unknown, json: string, source: Source): Unwrapped;
  /** For a form that a browser writes: the socket's id, and what this record tells of it. */
  socketOf?(value: unknown, source: Source): [id: unknown, facts: Socket] | undefined;
}

const BINARY_OPCODE = 2;
const FIRST_CONTROL_OPCODE = 8;

/** A frame as Chrome and Playwright describe it, with a binary payload in base64. */
export function fromBrowser({ type, time, opcode, data, _wireBytes, _crc32 }: Fields): Unwrapped {
  if (type === "error") return "connection error";
  if (Number(opcode) >= FIRST_CONTROL_OPCODE) return "control frame";
  if (typeof data !== "string") return "empty record";
  const isEdited = _crc32 !== undefined && _crc32 !== Bun.hash.crc32(data);
  const isObserved = !isEdited && Number.isSafeInteger(_wireBytes) && Number(_wireBytes) > 0;
  return {
    payload: Number(opcode) === BINARY_OPCODE ? Buffer.from(data, "base64") : data,
    direction: type === "send" || type === "receive" ? type : undefined,
    timeMs: timeOf(time),
    wireBytes: isObserved ? Number(_wireBytes) : undefined,
  };
}

/** Playwright writes -1 for a time that it left out. */
export function timeOf(time: unknown): number | undefined {
  if (typeof time === "string") return findTimes(time)[0]?.timeMs;
  return typeof time === "number" && time >= 0 ? toMilliseconds(time) : undefined;
}

export function holdsForMost<T>(items: T[], test: (item: T) => unknown): boolean {
  return 2 * items.filter(test).length > items.length;
}
