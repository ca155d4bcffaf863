/* Encoded frames travel between processes in a file: each a little-endian uint32 length, then its bytes. */

const LENGTH_BYTES = 4;

export function packFrames(frames: readonly Uint8Array[]): Uint8Array {
  const size = frames.reduce((total, { length }) => total + LENGTH_BYTES + length, 0);
  const packed = new Uint8Array(size);
  const view = new DataView(packed.buffer);
  let offset = 0;
  for (const frame of frames) {
    view.setUint32(offset, frame.length, true);
    packed.set(frame, offset + LENGTH_BYTES);
    offset += LENGTH_BYTES + frame.length;
  }
  return packed;
}

/** Views of the file's bytes. A frame that is cut short is left out. */
export function unpackFrames(packed: Uint8Array): Uint8Array[] {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  const frames: Uint8Array[] = [];
  for (let start = LENGTH_BYTES; start <= packed.length; ) {
    const end = start + view.getUint32(start - LENGTH_BYTES, true);
    if (end <= packed.length) frames.push(packed.subarray(start, end));
    start = end + LENGTH_BYTES;
  }
  return frames;
}

const LINE_FEED = Uint8Array.of(10);

/** Several messages in one frame take a byte each to keep them apart, as a line feed or a length. */
export function joinMessages(messages: readonly Uint8Array[], envelope?: Uint8Array): Uint8Array {
  if (messages.length === 1 && !envelope?.length) return messages[0] as Uint8Array;
  const parts = messages.flatMap((message, at) => (at ? [LINE_FEED, message] : [message]));
  return Buffer.concat(envelope ? [envelope, ...parts] : parts);
}
