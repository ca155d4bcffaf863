/** How a message crossed the socket. */
export interface Crossing {
  /** Of its frames, with their headers. */
  wireBytes: number;
  /** In seconds since 1970: the time of the read that brought its last byte. */
  time: number;
}

const FINAL = 0x80;
const CONTROL = 0x08;
const MASKED = 0x80;
const MASK_BYTES = 4;
const LENGTH_IN_16_BITS = 126;
const LENGTH_IN_64_BITS = 127;

/** Seconds since 1970, to the microsecond, on a clock that is never set back. */
export function now(): number {
  return Math.round((performance.timeOrigin + performance.now()) * 1000) / 1e6;
}

/** The size of the one frame in which a client sends a payload uncompressed. */
export function clientFrameBytes({ length }: Buffer): number {
  return 2 + (length > 0xffff ? 8 : length >= LENGTH_IN_16_BITS ? 2 : 0) + MASK_BYTES + length;
}

/**
 * Follows the frames' headers (RFC 6455, section 5.2) in one direction of a socket. The parser in
 * `ws` gives a message only once it is inflated, and says neither how large it was nor when it came.
 */
export class Meter {
  readonly #crossings: Crossing[] = [];
  #taken = 0;
  readonly #header = Buffer.alloc(14);
  #headerBytes = 0;
  #payloadLeft = 0;
  #messageBytes = 0;

  /** Takes each read as it arrives, before the parser does. */
  readonly read = (chunk: Buffer): void => {
    const time = now();
    for (let at = 0; at < chunk.length; ) {
      if (this.#hasHeader()) {
        const skipped = Math.min(this.#payloadLeft, chunk.length - at);
        this.#payloadLeft -= skipped;
        at += skipped;
      } else {
        this.#header[this.#headerBytes++] = chunk[at++] as number;
        if (!this.#hasHeader()) continue;
        this.#payloadLeft = this.#payloadBytes();
      }
      if (this.#payloadLeft === 0) this.#endFrame(time);
    }
  };

  /** For the message that the parser has just given. */
  take(): Crossing {
    const crossing = this.#crossings[this.#taken++] as Crossing;
    if (2 * this.#taken >= this.#crossings.length) {
      this.#crossings.splice(0, this.#taken);
      this.#taken = 0;
    }
    return crossing;
  }

  #hasHeader(): boolean {
    const second = this.#header.readUInt8(1);
    const length = second & ~MASKED;
    const lengthBytes = length === LENGTH_IN_64_BITS ? 8 : length === LENGTH_IN_16_BITS ? 2 : 0;
    return this.#headerBytes === 2 + lengthBytes + (second & MASKED ? MASK_BYTES : 0);
  }

  #payloadBytes(): number {
    const length = this.#header.readUInt8(1) & ~MASKED;
    if (length === LENGTH_IN_64_BITS) return Number(this.#header.readBigUInt64BE(2));
    return length === LENGTH_IN_16_BITS ? this.#header.readUInt16BE(2) : length;
  }

  #endFrame(time: number): void {
    const first = this.#header.readUInt8(0);
    const frameBytes = this.#headerBytes + this.#payloadBytes();
    this.#headerBytes = 0;
    // A ping may come between a message's fragments, and is no part of it.
    if (first & CONTROL) return;
    this.#messageBytes += frameBytes;
    if (!(first & FINAL)) return;
    this.#crossings.push({ wireBytes: this.#messageBytes, time });
    this.#messageBytes = 0;
  }
}
