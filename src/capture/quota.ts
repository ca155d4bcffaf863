import { MIB } from "../support/limits.ts";
import type { Frame } from "./recording.ts";

/** A reader keeps little more than a frame's time and place, so it can list this many. */
export const MAX_FRAMES = 2_000_000;
/** These bound memory: parsed, a message can take some 30 times its size in the file. */
export const MAX_MESSAGES = 250_000;
export const MAX_TRAFFIC_BYTES = 32 * MIB;

/** Long enough for a compressor to warm up. */
const STRETCH_FRAMES = 100;
const STRETCH_BYTES = 64 * 1024;
/** Its multiples' fractions spread evenly, and never keep step with traffic that repeats. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Counts the frames that a reader lists. */
export class Quota {
  /** A frame was refused, so only the start of the file is used. */
  isExceeded = false;
  private count = 0;

  /** Tells whether there is room for one more frame. */
  admit(): boolean {
    this.isExceeded = ++this.count > MAX_FRAMES;
    return !this.isExceeded;
  }
}

export interface Room {
  messages: number;
  bytes: number;
}

interface Stretch<T> extends Room {
  index: number;
  items: T[];
}

/**
 * Keeps evenly spaced stretches of frames: all of them while they fit, then a smaller and
 * smaller share. So the start of a long capture counts for no more than its end.
 */
export class Sampler<T> {
  /** Of the stretches. */
  share = 1;
  readonly used: Room = { messages: 0, bytes: 0 };
  private kept: Stretch<T>[] = [];
  private stretch?: Stretch<T>;
  private last?: Frame;
  private frames = 0;
  private frameBytes = 0;

  constructor(private readonly room: Room) {}

  /** Tells whether what starts in this frame is worth decoding. Frames come in their order. */
  wants(frame: Frame): boolean {
    if (frame !== this.last) {
      if (!this.stretch || this.frames >= STRETCH_FRAMES || this.frameBytes >= STRETCH_BYTES)
        this.startStretch();
      this.last = frame;
      this.frames++;
      this.frameBytes += frame.bytes;
    }
    return this.kept.at(-1) === this.stretch && !this.isFull;
  }

  /** Adds to the stretch of the frame that was last wanted. */
  add(item: T, messages: number, bytes: number): void {
    const stretch = this.stretch as Stretch<T>;
    stretch.items.push(item);
    for (const total of [stretch, this.used]) {
      total.messages += messages;
      total.bytes += bytes;
    }
    while (this.isFull && this.kept.length > 1) this.thin();
  }

  items(): T[] {
    return this.kept.flatMap(({ items }) => items);
  }

  private get isFull(): boolean {
    return this.used.messages > this.room.messages || this.used.bytes > this.room.bytes;
  }

  private startStretch(): void {
    const index = (this.stretch?.index ?? -1) + 1;
    this.stretch = { index, items: [], messages: 0, bytes: 0 };
    this.frames = this.frameBytes = 0;
    if (this.takes(index) && !this.isFull) this.kept.push(this.stretch);
  }

  private takes(index: number): boolean {
    return (index * GOLDEN_RATIO) % 1 < this.share;
  }

  private thin(): void {
    this.share /= 2;
    for (const { index, messages, bytes } of this.kept) {
      if (this.takes(index)) continue;
      this.used.messages -= messages;
      this.used.bytes -= bytes;
    }
    this.kept = this.kept.filter(({ index }) => this.takes(index));
  }
}
