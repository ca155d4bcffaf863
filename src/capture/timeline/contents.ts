import type { Payload } from "../../codec/formats/format.ts";
import { join, spell } from "../envelopes/envelope.ts";
import { isMessage, type Message, type Piece } from "../messages.ts";
import type { Frame } from "../recording.ts";
import type { TimelineFrame } from "./timeline.ts";

type Contents = Pick<
  TimelineFrame,
  "samples" | "payload" | "envelope" | "minified" | "wireBytes" | "attachment"
>;

const NOTHING = new Uint8Array();
const SLAB_BYTES = 256 * 1024;

/** Says what each frame holds. Text is written into shared buffers, and bytes are not copied. */
export class FrameContents {
  /** The pieces that start in each frame. One that only continues a piece has none. */
  private readonly starting = new Map<Frame, Piece[]>();
  private readonly continuing = new Map<Frame, Piece>();
  private readonly sampleIndexes = new Map<Piece, number>();
  private slab = Buffer.alloc(0);
  private used = 0;
  private lastEnvelope: { text: Payload; bytes: Uint8Array } = { text: "", bytes: NOTHING };

  /** Control packets are of no kind, so `--kind` leaves them out. */
  constructor(
    pieces: Piece[],
    samples: Message[],
    private readonly keepsControl: boolean,
  ) {
    for (const message of samples) this.sampleIndexes.set(message, this.sampleIndexes.size);
    for (const piece of pieces) {
      const first = piece.frames[0];
      const earlier = this.starting.get(first);
      if (earlier) earlier.push(piece);
      else this.starting.set(first, [piece]);
      for (const frame of piece.frames) if (frame !== first) this.continuing.set(frame, piece);
    }
  }

  /** False of a frame that was passed over in a large file. */
  wasRead(frame: Frame): boolean {
    return this.starting.has(frame) || this.continuing.has(frame);
  }

  isControl(frame: Frame): boolean {
    return this.holdsOnly(frame, ({ role, noun }) => role !== "unreadable" && noun !== undefined);
  }

  isHandshake(frame: Frame): boolean {
    return this.holdsOnly(frame, ({ isHandshake }) => isHandshake === true);
  }

  /** Undefined for a frame of which nothing is kept. */
  of(frame: Frame): Contents | undefined {
    const { wireBytes } = frame;
    const all = this.starting.get(frame) ?? [];
    const kept = all.filter((piece) => this.keeps(piece));
    if (kept.length === 0) {
      const continued = this.continuing.get(frame);
      if (!continued || !this.keeps(continued)) return undefined;
      const payload = this.toBytes(frame.payload);
      return { samples: [], payload, envelope: NOTHING, wireBytes, attachment: true };
    }
    const isWhole = kept.length === all.length;
    const payload = this.toBytes(isWhole ? frame.payload : rebuild(kept, ({ source }) => source));
    const samples = kept.filter(isMessage).map((piece) => this.sampleIndexes.get(piece) as number);
    const contents: Contents = { samples, payload, envelope: payload };
    if (wireBytes)
      contents.wireBytes = Math.ceil(wireBytes * (isWhole ? 1 : payload.length / frame.bytes));
    if (samples.length === 0) return contents;

    contents.envelope = this.toEnvelope(
      rebuild(kept, (piece) => (isMessage(piece) ? "" : piece.source)),
    );
    // Spaces around a message, such as the line end that Go's encoder adds, are needless too.
    const isLoose = (piece: Piece): boolean =>
      isMessage(piece) &&
      piece.format === "json" &&
      (piece.minified !== undefined || endsInSpace(payload));
    if (kept.some(isLoose)) {
      const minified = rebuild(kept, (piece) => (piece as Message).minified ?? piece.source);
      if (Buffer.byteLength(minified) < payload.length) contents.minified = this.toBytes(minified);
    }
    return contents;
  }

  private keeps(piece: Piece): boolean {
    return piece.role === "control" ? this.keepsControl : this.sampleIndexes.has(piece);
  }

  private holdsOnly(frame: Frame, test: (piece: Piece) => boolean): boolean {
    return !this.continuing.has(frame) && (this.starting.get(frame)?.every(test) ?? false);
  }

  /** Most frames have the same envelope as the one before. */
  private toEnvelope(text: Payload): Uint8Array {
    if (text !== this.lastEnvelope.text) this.lastEnvelope = { text, bytes: this.toBytes(text) };
    return this.lastEnvelope.bytes;
  }

  private toBytes(payload: Payload): Uint8Array {
    if (typeof payload !== "string") return payload;
    const length = Buffer.byteLength(payload);
    if (this.used + length > this.slab.length) {
      // Slabs double, so that a small capture takes little room.
      this.slab = Buffer.alloc(Math.max(length, Math.min(SLAB_BYTES, 2 * this.slab.length)));
      this.used = 0;
    }
    this.used += this.slab.write(payload, this.used);
    return this.slab.subarray(this.used - length, this.used);
  }
}

/** A frame's payload, with `body` in place of what each of its pieces wraps. */
function rebuild(pieces: Piece[], body: (piece: Piece) => Payload): Payload {
  const payloads: Payload[] = [];
  for (const piece of pieces) payloads.push(piece.before, spell(piece, body(piece)), piece.after);
  return join(payloads);
}

function endsInSpace(payload: Uint8Array): boolean {
  return (payload.at(-1) ?? 0) <= 0x20;
}
