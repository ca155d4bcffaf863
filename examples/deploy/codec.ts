// Written by `wirebench generate`. To change it, change the schema and generate it again.

export type Message =
  | { type: "subscribe"; symbol: string }
  | { type: "quote"; symbol: string; cents: number };

/**
 * The WebSocket subprotocol, which changes with the schema. Offer it in the client and insist on
 * it in the server, so that a peer with another schema is refused and never misreads.
 */
export const protocol = "wirebench.1.61bf2e982bf515c5";

/** A view of a buffer that other messages share: send the view, never its `.buffer`. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

/** Throws a TypeError, with the field's path, if the message does not fit the schema. */
export function encode(message: Message): Bytes {
  const bytes = tryEncode(message);
  if (bytes === MISFIT) throw new TypeError(describeMisfit());
  return bytes;
}

/**
 * Like encode, but gives JSON, to be sent as a text frame, for a message that does not fit.
 * Throws if JSON would change the message too: for bytes, NaN, a Date or a Map, say.
 */
export function encodeOrJson(message: unknown): Bytes | string {
  const bytes = tryEncode(message);
  const frame = bytes === MISFIT ? toJson(message, 0) : bytes;
  if (frame !== MISFIT) return frame;
  throw new TypeError("The message fits neither the schema nor JSON. " + describeMisfit());
}

/**
 * Takes the bytes of a binary frame or the string of a text frame, and throws if it is damaged.
 * Bytes always give a Message. Text gives whatever the peer sent, unchecked.
 */
export function decode(data: Uint8Array | ArrayBuffer): Message;
export function decode(data: Uint8Array | ArrayBuffer | string): unknown;
export function decode(data: Uint8Array | ArrayBuffer | string): unknown {
  if (data instanceof Uint8Array) return decodeBytes(data);
  return typeof data === "string" ? fromJson(data) : decodeBytes(bytesOf(data));
}

function tryEncode(message: any): Bytes | Misfit {
  const bytes = slab.bytes;
  const out = { pieceCount: 0, pieceLength: 0, text: "" };
  const start = slab.used;
  const ownTurn = beginMessage();
  let at = start;
  if ((message?.constructor === Object || isPlainObject(message)) && message.type === "subscribe") {
    const $Subscribe: any = message;
    bytes[at++] = 0;
    if ((at = write_Subscribe(out, at, $Subscribe)) === MISFIT) return MISFIT;
  } else if ((message?.constructor === Object || isPlainObject(message))) {
    const $Quote: any = message;
    bytes[at++] = 1;
    if ((at = write_Quote(out, at, $Quote)) === MISFIT) return MISFIT;
  } else return refuse("a value of one of the 2 variants", message);
  const room = at - start + maxTextBytes(out);
  if (outgrewSlab(ownTurn, room)) return tryEncode(message);
  return takeMessage(putTrailer(bytes, putText(bytes, at, out), at - start), room);
}

function decodeBytes(bytes: Uint8Array): unknown {
  const view = NO_VIEW;
  const input: Reader = { bytes, view, at: 0, end: bytes.length, text: "", textAt: 0 };
  openTextByTrailer(input);
  let at = 0;
  let $variant = bytes[at++]!;
  if ($variant > 127) { $variant = readVarint(input, at - 1); at = input.at; }
  let $message: unknown;
  switch ($variant) {
    case 0: {
      const $Subscribe = read_Subscribe(input, at);
      at = input.at;
      $message = $Subscribe;
      break;
    }
    case 1: {
      const $Quote = read_Quote(input, at);
      at = input.at;
      $message = $Quote;
      break;
    }
    default: throw corrupt("an unknown variant");
  }
  expectEnd(input, at);
  return $message;
}

function write_Subscribe(out: Writer, at: number, value: any): number {
  const bytes = slab.bytes;
  if (!(value?.constructor === Object || isPlainObject(value))) {
    return refuse("a plain object", value);
  }
  const $type = value.type;
  const $symbol = value.symbol;
  if (Object.keys(value).length !== 2 && hasOtherKey(value, KEYS_Subscribe)) return MISFIT;
  if ($type !== "subscribe") return refuse("the constant in the schema", $type, ".type");
  if (typeof $symbol !== "string") return refuse("a string", $symbol, ".symbol");
  at = putVarint(bytes, at, $symbol.length);
  addText(out, $symbol);
  return at;
}

function read_Subscribe(input: Reader, at: number): unknown {
  const bytes = input.bytes;
  let $symbolLength = bytes[at++]!;
  if ($symbolLength > 127) { $symbolLength = toSize(readVarint(input, at - 1)); at = input.at; }
  const $symbol = takeText(input, $symbolLength);
  input.at = at;
  return { type: "subscribe", symbol: $symbol };
}

function write_Quote(out: Writer, at: number, value: any): number {
  const bytes = slab.bytes;
  if (!(value?.constructor === Object || isPlainObject(value))) {
    return refuse("a plain object", value);
  }
  const $type = value.type;
  const $symbol = value.symbol;
  const $cents = value.cents;
  if (Object.keys(value).length !== 3 && hasOtherKey(value, KEYS_Quote)) return MISFIT;
  if ($type !== "quote") return refuse("the constant in the schema", $type, ".type");
  if (typeof $symbol !== "string") return refuse("a string", $symbol, ".symbol");
  at = putVarint(bytes, at, $symbol.length);
  addText(out, $symbol);
  if (typeof $cents !== "number" || ($cents >>> 0) !== $cents || isMinusZero($cents)) {
    return refuse("an integer from 0 to 4294967295", $cents, ".cents");
  }
  at = putVarint(bytes, at, $cents);
  return at;
}

function read_Quote(input: Reader, at: number): unknown {
  const bytes = input.bytes;
  let $symbolLength = bytes[at++]!;
  if ($symbolLength > 127) { $symbolLength = toSize(readVarint(input, at - 1)); at = input.at; }
  const $symbol = takeText(input, $symbolLength);
  let $cents = bytes[at++]!;
  if ($cents > 127) { $cents = readVarint(input, at - 1); at = input.at; }
  input.at = at;
  return { type: "quote", symbol: $symbol, cents: $cents >>> 0 };
}

const KEYS_Subscribe = ["type", "symbol"] as string[];

const KEYS_Quote = ["type", "symbol", "cents"] as string[];

// What follows does not depend on the fields of the message.

const MAX_NESTING_DEPTH = 100;

/** A value that the code around it checks in ways that tsc cannot follow. */
// biome-ignore lint/suspicious/noExplicitAny: the one place where it is allowed
type Unchecked = any;

function isPlainObject(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

const NodeBuffer = (globalThis as Unchecked).Buffer;

const IS_BUN = "Bun" in globalThis;

/** `Uint8Array<ArrayBuffer>`, in a form that older versions of TypeScript take too. */
type OwnBytes = ReturnType<Uint8Array["slice"]>;

const SLAB_BYTES = 65536;

/** Messages are written into it one after another. No part that was given out is used again. */
let slab = newSlab(0);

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

function beginMessage(): number {
  turn = (turn + 1) & 0xffffff;
  return turn;
}

/**
 * A typed array ignores writes past its end, so room is checked once, after the last field.
 * True if the message did not fit, and must be written again in the new slab.
 */
function outgrewSlab(ownTurn: number, room: number): boolean {
  if (turn !== ownTurn) throw new Error("A getter in the message called encode");
  if (slab.used + room <= slab.bytes.length) return false;
  slab = newSlab(room);
  return true;
}

/** Bun copies a small array faster than it makes a view, so there the usual slab is reused. */
function takeMessage(end: number, room: number): OwnBytes {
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

/** What a writer gives, in place of a position, for a value that does not fit. */
const MISFIT = -1;

type Misfit = typeof MISFIT;

/** Why the latest writer gave MISFIT. The path grows as its callers return. */
const misfit = { path: "", problem: "" };

function noteMisfit(problem: string, steps: (string | number)[]): Misfit {
  misfit.path = "";
  misfit.problem = problem;
  return within(...steps);
}

function within(...steps: (string | number)[]): Misfit {
  const texts = steps.map((step) => (typeof step === "number" ? `[${step}]` : step));
  misfit.path = texts.join("") + misfit.path;
  return MISFIT;
}

/** Names the type of the value and never the value, which may be private. */
function refuse(expected: string, value: unknown, ...steps: (string | number)[]): Misfit {
  const type = Object.prototype.toString.call(value).slice(8, -1);
  const found = value === undefined ? "it is missing" : `found ${isMinusZero(value) ? "-0" : type}`;
  return noteMisfit(`expected ${expected}, but ${found}`, steps);
}

function describeMisfit(): string {
  return `${misfit.path.replace(/^\./, "") || "(message)"}: ${misfit.problem}`;
}

/** As in JSON, a key whose value is undefined counts as absent. */
function hasOtherKey(
  object: Unchecked,
  names: string[],
  ...steps: (string | number)[]
): boolean {
  const other = Object.keys(object).find(
    (key) => object[key] !== undefined && !names.includes(key),
  );
  if (other !== undefined) noteMisfit("the schema has no such field", [...steps, stepTo(other)]);
  return other !== undefined;
}

function stepTo(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

function isMinusZero(value: unknown): boolean {
  return Object.is(value, -0);
}

const TOO_DEEP = `nested more than ${MAX_NESTING_DEPTH} deep`;

function tooDeep(...steps: (string | number)[]): Misfit {
  return noteMisfit(TOO_DEEP, steps);
}

interface Reader {
  bytes: Uint8Array;
  /** The same bytes, if the schema has floats. */
  view: DataView;
  /** Where the latest call stopped. */
  at: number;
  /** Where the fields end and the text block starts. */
  end: number;
  text: string;
  textAt: number;
}

const NO_VIEW = new DataView(new ArrayBuffer(0));

/** Goes by tag, since a buffer from another frame or realm fails instanceof. */
function bytesOf(data: Unchecked): Uint8Array {
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (Object.prototype.toString.call(data).endsWith("ArrayBuffer]")) return new Uint8Array(data);
  throw new TypeError("Expected bytes or a string; is the socket's binaryType arraybuffer?");
}

function corrupt(finding: string): Error {
  return new RangeError(`Damaged message, or one of another schema: ${finding}`);
}

/** A read past the end gives undefined and does no harm, so one check, here, finds them all. */
function expectEnd(input: Reader, at: number): void {
  if (at !== input.end || input.textAt !== input.text.length) throw corrupt("a wrong length");
}

function toSize(bits: number): number {
  if (bits < 0) throw corrupt("a wrong length");
  return bits;
}

/** Set in the result of read28Bits if the varint goes on. */
const MORE = 1 << 28;

/** Reads up to four bytes of a varint. Taking 1 from a byte clears the top bit of the one before. */
function read28Bits(input: Reader, at: number): number {
  const bytes = input.bytes;
  let bits = (bytes[at++] as number) | 0;
  if (bits >= 1 << 7) bits += ((bytes[at++] as number) - 1) << 7;
  if (bits >= 1 << 14) bits += ((bytes[at++] as number) - 1) << 14;
  if (bits >= 1 << 21) bits += ((bytes[at++] as number) - 1) << 21;
  input.at = at;
  return bits;
}

/** A value of 32 bits comes out negative. */
function readVarint(input: Reader, at: number): number {
  const low = read28Bits(input, at);
  if (low < MORE) return low;
  const last = input.bytes[input.at++] as number;
  if (last > 15) throw corrupt("a number out of range");
  return (low - MORE) | (last << 28);
}

/** Seven bits per byte, lowest first; the top bit says that more follow. Takes 32 bits. */
function putVarint(bytes: Uint8Array, at: number, bits: number): number {
  let rest = bits | 0;
  for (; (rest & ~127) !== 0; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

/** Gathers the strings of a message, which are written after its fields. */
interface Writer {
  /** How many of the first strings are in pieces, and their length. */
  pieceCount: number;
  pieceLength: number;
  /** The rest, joined. A longer message is written whole, in one native call. */
  text: string;
}

/** On Bun, a few strings are faster to write one by one than to join. */
const MAX_PIECES = IS_BUN ? 10 : 0;

const pieces = new Array<string>(MAX_PIECES).fill("");

function addText(out: Writer, text: string): void {
  if (out.pieceCount < MAX_PIECES) {
    pieces[out.pieceCount++] = text;
    out.pieceLength += text.length;
  } else out.text += text;
}

/** Three bytes per UTF-16 unit, and six for UTF16_MARK and the trailer. */
function maxTextBytes(out: Writer): number {
  return (out.pieceLength + out.text.length) * 3 + 6;
}

/** Lone surrogates are rare, and may pair up across a join, so they are looked for in the whole. */
function putText(bytes: Uint8Array, start: number, { pieceCount, text }: Writer): number {
  let at = start;
  for (let index = 0; index < pieceCount && at >= 0; index++) {
    at = putUtf8(bytes, at, pieces[index] as string);
  }
  if (text !== "" && at >= 0) at = putUtf8(bytes, at, text);
  if (at >= 0) return at;
  const whole = pieces.slice(0, pieceCount).join("") + text;
  return isWellFormed(whole) ? putUtf8(bytes, start, whole) : putUtf16(bytes, start, whole);
}

/** Gives -1 for text with a lone surrogate. */
function putUtf8(bytes: Uint8Array, at: number, text: string): number {
  const length = text.length;
  if (length <= SHORT_TEXT && copyAscii(bytes, at, text)) return at + length;
  const written: number = utf8Write
    ? utf8Write.call(bytes, text, at, length * 3)
    : textEncoder.encodeInto(text, bytes.subarray(at)).written;
  return written === length || isWellFormed(text) ? at + written : -1;
}

/** False if the text is not ASCII. */
function copyAscii(bytes: Uint8Array, at: number, text: string): boolean {
  let allUnits = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    bytes[at + index] = unit;
    allUnits |= unit;
  }
  return allUnits < 128;
}

/** Where there is a Buffer, its methods are quicker than TextEncoder and TextDecoder. */
const utf8Write = NodeBuffer?.prototype.utf8Write;

const textEncoder = new TextEncoder();

/** Up to this length, JavaScript copies ASCII faster than a native call. */
const SHORT_TEXT = 16;

/** Starts a block that has a lone surrogate, and so is in UTF-16. No UTF-8 has this byte. */
const UTF16_MARK = 255;

function isWellFormed(text: Unchecked): boolean {
  return text.isWellFormed ? text.isWellFormed() : !/\p{Surrogate}/u.test(text);
}

function putUtf16(bytes: Uint8Array, at: number, text: string): number {
  bytes[at++] = UTF16_MARK;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    bytes[at++] = unit;
    bytes[at++] = unit >> 8;
  }
  return at;
}

/** The size of the fields, as a varint that is read from the last byte backwards. */
function putTrailer(bytes: Uint8Array, at: number, fieldBytes: number): number {
  let shift = 0;
  while (fieldBytes >> shift > 127) shift += 7;
  bytes[at++] = fieldBytes >> shift;
  for (shift -= 7; shift >= 0; shift -= 7) bytes[at++] = (fieldBytes >> shift) | 128;
  return at;
}

/** Lengths count UTF-16 units, so that the decoded block is cut without a scan. */
function takeText(input: Reader, length: number): string {
  const start = input.textAt;
  input.textAt = start + length;
  return input.text.substring(start, start + length);
}

function openTextByTrailer(input: Reader): void {
  const bytes = input.bytes;
  let at = bytes.length;
  let fieldBytes = 0;
  for (let shift = 0; ; shift += 7) {
    if (at === 0 || shift > 28) throw corrupt("a wrong length");
    const byte = bytes[--at] as number;
    fieldBytes |= (byte & 127) << shift;
    if (byte < 128) break;
  }
  openText(input, toSize(fieldBytes), at);
}

function openText(input: Reader, start: number, end: number): void {
  if (start > end) throw corrupt("a wrong length");
  input.end = start;
  if (start < end) input.text = getText(input.bytes, start, end);
}

const utf8Slice = NodeBuffer?.prototype.utf8Slice;

const textDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

function getText(bytes: Uint8Array, start: number, end: number): string {
  // Bun's native call costs less, so it wins on shorter text.
  if (end - start <= (IS_BUN ? SHORT_TEXT / 2 : SHORT_TEXT)) {
    let allBytes = 0;
    for (let at = start; at < end; at++) allBytes |= bytes[at] as number;
    if (allBytes < 128) return getShortAscii(bytes, start, end - start);
  }
  if (bytes[start] === UTF16_MARK) return getUtf16(bytes, start + 1, end);
  if (utf8Slice) return utf8Slice.call(bytes, start, end);
  return textDecoder.decode(bytes.subarray(start, end));
}

function getUtf16(bytes: Uint8Array, start: number, end: number): string {
  if ((end - start) % 2 !== 0) throw corrupt("a wrong length");
  const units: string[] = [];
  for (let at = start; at < end; at += 2) {
    units.push(String.fromCharCode((bytes[at] as number) | ((bytes[at + 1] as number) << 8)));
  }
  return units.join("");
}

/** One call with a fixed count of arguments makes a flat string, with no array in between. */
// biome-ignore format: one line for each length
function getShortAscii(b: Unchecked, i: number, length: number): string {
  const text = String.fromCharCode;
  switch (length) {
    case 1: return text(b[i]);
    case 2: return text(b[i], b[i+1]);
    case 3: return text(b[i], b[i+1], b[i+2]);
    case 4: return text(b[i], b[i+1], b[i+2], b[i+3]);
    case 5: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4]);
    case 6: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5]);
    case 7: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6]);
    case 8: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7]);
    case 9: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8]);
    case 10: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9]);
    case 11: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10]);
    case 12: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11]);
    case 13: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11], b[i+12]);
    case 14: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11], b[i+12], b[i+13]);
    case 15: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11], b[i+12], b[i+13], b[i+14]);
    default: return text(b[i], b[i+1], b[i+2], b[i+3], b[i+4], b[i+5], b[i+6], b[i+7], b[i+8], b[i+9], b[i+10], b[i+11], b[i+12], b[i+13], b[i+14], b[i+15]);
  }
}

/** Longer integers are not read as BigInts, which takes more than linear time. */
const MAX_BIGINT_DIGITS = 100;

/**
 * JSON that fromJson reads back unchanged, or MISFIT if there is none.
 * A BigInt is written as its digits, and so an unsafe number is always given an exponent.
 */
function toJson(value: Unchecked, depth: number): string | Misfit {
  if (value === null || typeof value === "string" || typeof value === "boolean") {
    return JSON.stringify(value);
  }
  if (typeof value === "bigint" && String(value).length <= MAX_BIGINT_DIGITS) return String(value);
  if (Number.isFinite(value)) {
    if (Object.is(value, -0)) return "-0";
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
  }
  const isArray = Array.isArray(value);
  if (!isArray && !isPlainObject(value)) return refuse("a value that JSON can carry", value);
  if (depth >= MAX_NESTING_DEPTH) return tooDeep();
  const keys: (string | number)[] = isArray ? Array.from(value.keys()) : Object.keys(value);
  const parts: string[] = [];
  for (const key of keys) {
    const item = (value as Unchecked)[key];
    if (item === undefined && !isArray) continue;
    const json = toJson(item, depth + 1);
    if (json === MISFIT) return within(typeof key === "string" ? stepTo(key) : key);
    parts.push(isArray ? json : `${JSON.stringify(key)}:${json}`);
  }
  return isArray ? `[${parts.join(",")}]` : `{${parts.join(",")}}`;
}

/** JSON.parse rounds long integers, so a second parse, with those in quotes, supplies their digits. */
function fromJson(json: string): unknown {
  const rounded = JSON.parse(json);
  if (!/\d{16}/.test(json)) return rounded;
  const quoted = json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\deE]+/g, (token) => {
    const isUnsafe = /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));
    return isUnsafe && token.length <= MAX_BIGINT_DIGITS ? JSON.stringify(token) : token;
  });
  return withBigInts(rounded, JSON.parse(quoted));
}

function withBigInts(rounded: Unchecked, quoted: Unchecked): unknown {
  if (typeof rounded === "number" && typeof quoted === "string") return BigInt(quoted);
  if (typeof rounded === "object" && rounded !== null) {
    for (const key of Object.keys(rounded)) rounded[key] = withBigInts(rounded[key], quoted[key]);
  }
  return rounded;
}
