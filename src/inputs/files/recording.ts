import { InputError } from "../../errors.ts";
import { MAX_MESSAGE_BYTES, MAX_NESTING_DEPTH, MIB } from "../../limits.ts";
import type { Span } from "./json-scanner.ts";

export interface Message {
  value: unknown;
  /** Its line in a file, or its frame on a socket, from 1. */
  position: number;
  /** Characters of JSON, without padding. */
  length: number;
  timeSeconds?: number;
}

/** Why something in a capture is not a message. Each takes a plural s. */
export type Skipped =
  | "socket.io control packet"
  | "control frame"
  | "connection error"
  | "non-JSON frame"
  | "non-JSON line"
  | "incomplete message";

const INT64_MIN = -(2n ** 63n);
const UINT64_MAX = 2n ** 64n - 1n;
const INTEGER_OF_64_BIT_LENGTH = /^-?\d{1,20}$/;

/** What a reader found in one file, or on one socket of a HAR file. */
export class Recording {
  readonly messages: Message[] = [];
  readonly skipped = new Map<Skipped, number>();
  /** Remarks for the summary. */
  readonly notes: string[] = [];
  /** They quote nothing from the file. */
  readonly warnings: string[] = [];
  /** How the messages were laid out, as in "Read 5 messages (…)". */
  form = "";
  prefixesStripped = 0;
  private hasRounded = false;

  constructor(
    private readonly fileLabel: string,
    /** Counts a HAR's sockets from 1. */
    readonly socket?: number,
  ) {}

  get label(): string {
    return this.socket ? `${this.fileLabel}, socket ${this.socket}` : this.fileLabel;
  }

  place(position: number): string {
    return `${this.socket ? "frame" : "line"} ${position}`;
  }

  skip(what: Skipped): void {
    this.skipped.set(what, (this.skipped.get(what) ?? 0) + 1);
  }

  errorAt(position: number, problem: string): InputError {
    return new InputError(`${this.label}, ${this.place(position)}: ${problem}`);
  }

  tooDeep(position: number): InputError {
    return this.errorAt(
      position,
      `the message is over the limit of ${MAX_NESTING_DEPTH} levels of nesting. Leave it out.`,
    );
  }

  /** Takes a span that the scanner has passed. */
  add(text: string, span: Span, position: number, timeSeconds?: number): void {
    const json = text.slice(span.start, span.end);
    const length = json.length - span.padding;
    // A character takes three bytes at most, so short messages need no counting.
    if (
      3 * length > MAX_MESSAGE_BYTES &&
      Buffer.byteLength(json) - span.padding > MAX_MESSAGE_BYTES
    ) {
      throw this.errorAt(
        position,
        `the message is over the limit of ${MAX_MESSAGE_BYTES / MIB} MiB a message. Split it, or leave it out.`,
      );
    }
    const value = span.hasLongNumber ? this.parseLongNumbers(json, position) : JSON.parse(json);
    this.messages.push({ value, position, length, timeSeconds });
  }

  private parseLongNumbers(json: string, position: number): unknown {
    return JSON.parse(json, (_key, value: unknown, context?: { source?: string }) => {
      if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
      const source = context?.source ?? "";
      if (INTEGER_OF_64_BIT_LENGTH.test(source)) {
        const integer = BigInt(source);
        if (integer >= INT64_MIN && integer <= UINT64_MAX) return integer;
      }
      if (losesDigits(source)) this.warnOfRounding(position);
      return value;
    });
  }

  private warnOfRounding(position: number): void {
    if (this.hasRounded) return;
    this.hasRounded = true;
    this.warnings.push(
      `numbers too large for 64 bits, the first on ${this.place(position)}, were rounded to float64 as JSON.parse rounds them. No format is charged for that loss; send such numbers as strings.`,
    );
  }
}

/** JavaScript writes the float 1e20 as an integer, and reading that back loses nothing. */
export function losesDigits(source: string): boolean {
  const value = Number(source);
  if (!Number.isFinite(value)) return true;
  return /^-?\d+$/.test(source) && source !== String(value) && BigInt(source) !== BigInt(value);
}
