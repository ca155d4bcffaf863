export const WRITER = `
«/** Gathers every string of a message, so that one native call can write them all. */
interface Writer {
  text: string;
}»

const SLAB_BYTES = 65536;

/** Messages are written into it one after another, and no part is ever used twice. */
let slab = newSlab(0);

function newSlab(messageBytes«: number») {
  const spare = Math.min(messageBytes * 7, 4 << 20);
  const buffer = new ArrayBuffer(Math.max(SLAB_BYTES, messageBytes + spare));
  return { buffer, bytes: new Uint8Array(buffer), view: new DataView(buffer), used: 0 };
}

/** A typed array ignores writes past its end, so room is checked once, after the last field. */
function encodeInNewSlab(message«: unknown», room«: number»)«: Bytes | Misfit» {
  slab = newSlab(room - slab.used);
  return tryEncode(message);
}

function takeFromSlab(end«: number», room«: number»)«: Bytes» {
  const { buffer, bytes, used } = slab;
  slab.used = end;
  // Expect another message of this size, so that writing one twice stays rare.
  if (end + room - used > bytes.length) slab = newSlab(room - used);
  return new Uint8Array(buffer, used, end - used);
}

function putBytes(bytes«: Uint8Array», at«: number», value«: Uint8Array»)«: number» {
  if (at + value.length <= bytes.length) bytes.set(value, at);
  return at + value.length;
}

function indexesOf(members«: string[]»)«: Map<unknown, number>» {
  return new Map(members.map((member, index) => [member, index]));
}
`;
