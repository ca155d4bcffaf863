export const WRITER = `
const NodeBuffer = «(»globalThis« as any)».Buffer;

const IS_BUN = "Bun" in globalThis;

const SLAB_BYTES = 65536;

/** Messages are written into it one after another, and no part that was given out is used again. */
let slab = newSlab(0);

/** Its margin is the room that the largest recent message needed; with less left, it is full. */
function newSlab(margin«: number») {
  const size = Math.max(SLAB_BYTES, margin + Math.min(margin * 7, 4 << 20));
  const buffer = new ArrayBuffer(size);
  const prefixes«: (Uint8Array | undefined)[]» = new Array(IS_BUN ? 1024 : 0).fill(undefined);
  return { buffer, bytes: new Uint8Array(buffer), view: new DataView(buffer), used: 0, margin, prefixes };
}

/** Moves with every message, which shows when one was begun in the middle of another. */
let turn = 0;

const REENTERED = "A getter in the message called encode";

/** A typed array ignores writes past its end, so room is checked once, after the last field. */
function encodeInNewSlab(message«: unknown», room«: number»)«: Bytes | Misfit» {
  slab = newSlab(room);
  return tryEncode(message);
}

/** Bun makes a small array sooner than a view, so there a slab of the usual size is only a scratch. */
function takeMessage(end«: number», room«: number»)«: Bytes» {
  const { bytes, prefixes } = slab;
  if (!IS_BUN || bytes.length !== SLAB_BYTES) return takeView(end, room);
  const copy = new Uint8Array(end);
  copy.set(end < 1024 ? (prefixes[end] ??= bytes.subarray(0, end)) : bytes.subarray(0, end));
  return copy;
}

function takeView(end«: number», room«: number»)«: Bytes» {
  const { buffer, bytes, used, margin } = slab;
  slab.used = end;
  if (room > margin || end + margin > bytes.length) keepMargin(room);
  return new Uint8Array(buffer, used, end - used);
}

function keepMargin(room«: number»)«: void» {
  // One huge message must not make every later slab huge.
  slab.margin = Math.max(Math.min(slab.margin, SLAB_BYTES / 8), room);
  if (slab.used + slab.margin > slab.bytes.length) slab = newSlab(slab.margin);
}

function putBytes(bytes«: Uint8Array», at«: number», value«: Uint8Array»)«: number» {
  if (at + value.length <= bytes.length) bytes.set(value, at);
  return at + value.length;
}

function indexesOf(members«: string[]»)«: Map<unknown, number>» {
  return new Map(members.map((member, index) => [member, index]));
}
`;
