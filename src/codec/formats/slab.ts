/** The size of a new slab, so that the end which is too short for a message wastes little. */
export function slabBytesFor(messageBytes: number): number {
  return Math.max(64 * 1024, 4 * messageBytes);
}

/** Hands out successive views of one allocation, and never writes over a view it has given. */
export class Slab {
  bytes = new Uint8Array(0);
  used = 0;
  /** Kept apart, because reading `bytes.buffer` is a native call. */
  private buffer = this.bytes.buffer;

  /** Makes sure that `byteCount` bytes can be written at `used`. */
  reserve(byteCount: number): void {
    if (this.used + byteCount <= this.bytes.length) return;
    this.buffer = new ArrayBuffer(slabBytesFor(byteCount));
    this.bytes = new Uint8Array(this.buffer);
    this.used = 0;
  }

  /** The free space, for a writer that takes no offset. */
  rest(): Uint8Array {
    return new Uint8Array(this.buffer, this.used);
  }

  /** Gives away the `byteCount` bytes that were written at `used`. */
  take(byteCount: number): Uint8Array {
    const view = new Uint8Array(this.buffer, this.used, byteCount);
    this.used += byteCount;
    return view;
  }

  copy(source: Uint8Array): Uint8Array {
    this.reserve(source.length);
    this.bytes.set(source, this.used);
    return this.take(source.length);
  }
}
