import type { Unchecked } from "../../../schema/runtime/values.ts";
import { refuse } from "./misfits.ts";

export const NodeBuffer = (globalThis as Unchecked).Buffer;

export const IS_BUN = "Bun" in globalThis;

/** `Uint8Array<ArrayBuffer>`, in a form that older versions of TypeScript take too. */
type OwnBytes = ReturnType<Uint8Array["slice"]>;

const SLAB_BYTES = 65536;

/** Messages are written into it one after another. No part that was given out is used again. */
export let slab = newSlab(0);

/** `margin` is the room that the largest recent message needed. With less left, a slab is full. */
function newSlab(margin: number) {
  const size = Math.max(SLAB_BYTES, margin + Math.min(margin * 7, 4 << 20));
  const buffer = new ArrayBuffer(size);
  const prefixes: (Uint8Array | undefined)[] = new Array(IS_BUN ? 1024 : 0).fill(undefined);
  return {
    buffer,
    bytes: new Uint8Array(buffer),
    view: new DataView(buffer),
    used: 0,
    margin,
    prefixes,
  };
}

/** Counts calls of encode, which shows when one began in the middle of another. */
let turn = 0;

/** The state of one call of encode. Its strings are gathered, and written after its fields. */
export interface Writer {
  bytes: Uint8Array;
  freeValues: number;
  /** How many of the first strings are in `pieces`, and their length. */
  pieceCount: number;
  pieceLength: number;
  /** The other strings, joined. */
  text: string;
}

export function beginMessage(): number {
  turn = (turn + 1) & 0xffffff;
  return turn;
}

const sameWriter = {} as Writer;

export function resetWriter(): Writer {
  sameWriter.bytes = slab.bytes;
  sameWriter.freeValues = 0;
  sameWriter.pieceCount = 0;
  sameWriter.pieceLength = 0;
  sameWriter.text = "";
  return sameWriter;
}

/** A typed array ignores writes past its end, so room is checked once, after the last field. */
export function renewSlab(ownTurn: number, room: number): void {
  if (turn !== ownTurn) throw new Error("A getter in the message called encode");
  slab = newSlab(room);
}

/** Bun copies a small array faster than it makes a view, so there the usual slab is reused. */
export function takeMessage(end: number, room: number): OwnBytes {
  const { bytes, prefixes } = slab;
  if (!IS_BUN || bytes.length !== SLAB_BYTES) return takeView(end, room);
  const copy = new Uint8Array(end);
  if (end < prefixes.length) prefixes[end] ??= bytes.subarray(0, end);
  copy.set(prefixes[end] ?? bytes.subarray(0, end));
  return copy;
}

function takeView(end: number, room: number): OwnBytes {
  const { buffer, bytes, used, margin } = slab;
  slab.used = end;
  if (room > margin || end + margin > bytes.length) keepMargin(room);
  return new Uint8Array(buffer, used, end - used);
}

function keepMargin(room: number): void {
  // One huge message must not make every later slab huge.
  slab.margin = Math.max(Math.min(slab.margin, SLAB_BYTES / 8), room);
  if (slab.used + slab.margin > slab.bytes.length) slab = newSlab(slab.margin);
}

/** Seven bits per byte, lowest first; the top bit says that more follow. Takes 32 bits. */
export function putVarint(bytes: Uint8Array, at: number, bits: number): number {
  let rest = bits | 0;
  for (; (rest & ~127) !== 0; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

export function writeBool(out: Writer, at: number, value: unknown): number {
  if (typeof value !== "boolean") return refuse("a boolean", value);
  out.bytes[at] = value ? 1 : 0;
  return at + 1;
}

export function writeBytes(out: Writer, at: number, value: unknown): number {
  if (!(value instanceof Uint8Array)) return refuse("a Uint8Array", value);
  return putBytes(out.bytes, putVarint(out.bytes, at, value.length), value);
}

export function putBytes(bytes: Uint8Array, at: number, value: Uint8Array): number {
  if (at + value.length <= bytes.length) bytes.set(value, at);
  return at + value.length;
}

export function indexesOf(members: unknown[]): Map<unknown, number> {
  return new Map(members.map((member, index) => [member, index]));
}
