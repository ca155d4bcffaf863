export const WRITER = `
«interface Writer {
  bytes: Uint8Array;
  at: number;
  /** Every string of the message, joined, to be written in one call. */
  text: string;
  depth: number;
}»

const SLAB_BYTES = 32768;

/** Messages are written one after another, and no part is ever used twice. */
let slab = new Uint8Array(SLAB_BYTES);

let slabBuffer = slab.buffer;

let slabView = new DataView(slabBuffer);

let slabUsed = 0;

function renewSlab(messageBytes«: number»)«: void» {
  const spare = Math.min(messageBytes * 7, 4 << 20);
  slab = new Uint8Array(Math.max(SLAB_BYTES, messageBytes + spare));
  slabBuffer = slab.buffer;
  slabView = new DataView(slabBuffer);
  slabUsed = 0;
}

function newWriter()«: Writer» {
  return { bytes: slab, at: slabUsed, text: "", depth: 0 };
}

/**
 * A typed array ignores writes past its end, so room is checked once, after the fields are
 * written. If there was too little, the message is written again, into a slab that holds it.
 */
function hadRoom(out«: Writer»)«: boolean» {
  const end = out.at + out.text.length * 3 + 6;
  if (end <= out.bytes.length) return true;
  renewSlab(end - slabUsed);
  return false;
}

function finish(out«: Writer»)«: Bytes» {
  const size = out.at - slabUsed;
  const bytes = new Uint8Array(slabBuffer, slabUsed, size);
  slabUsed = out.at;
  // Expect another of about this size, so that writing twice stays rare.
  const expected = size + out.text.length * 2 + 64;
  if (out.at + expected > out.bytes.length) renewSlab(expected);
  return bytes;
}

function putByte(out«: Writer», byte«: number»)«: void» {
  out.bytes[out.at++] = byte;
}

function writeBool(out«: Writer», value«: unknown»)«: boolean» {
  putByte(out, value === true ? 1 : 0);
  return isBool(value);
}

function writeBytes(out«: Writer», value«: unknown»)«: boolean» {
  if (!(value instanceof Uint8Array)) return refuse("a Uint8Array", value);
  putVarint(out, value.length);
  putBytes(out, value);
  return true;
}

function putBytes(out«: Writer», bytes«: Uint8Array»)«: void» {
  if (out.at + bytes.length <= out.bytes.length) out.bytes.set(bytes, out.at);
  out.at += bytes.length;
}
`;
