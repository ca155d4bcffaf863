export const READER = `
«interface Reader {
  bytes: Uint8Array;
  /** The same bytes, if the schema has floats. */
  view: DataView;
  /** Where the latest call stopped. */
  at: number;
  /** Where the fields end and the text block starts. */
  end: number;
  text: string;
  textAt: number;
}»

const NO_VIEW = new DataView(new ArrayBuffer(0));

/** Goes by tag, since a buffer from another frame or realm fails instanceof. */
function bytesOf(data«: any»)«: Uint8Array» {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (Object.prototype.toString.call(data).endsWith("ArrayBuffer]")) return new Uint8Array(data);
  throw new TypeError("Expected bytes or a string; is the socket's binaryType arraybuffer?");
}

function corrupt(finding«: string»)«: Error» {
  return new RangeError("Damaged message, or one of another schema: " + finding);
}

const TOO_MANY = "more items than bytes";

/** A read past the end gives undefined and does no harm, so one check, here, finds them all. */
function expectEnd(input«: Reader», at«: number»)«: void» {
  if (at !== input.end || input.textAt !== input.text.length) throw corrupt("a wrong length");
}

function toSize(bits«: number»)«: number» {
  if (bits < 0) throw corrupt("a wrong length");
  return bits;
}

function readSize(input«: Reader», at«: number»)«: number» {
  const first = input.bytes[at]«!»;
  input.at = at + 1;
  return first < 128 ? first : toSize(readLongVarint(input, at + 1));
}

function toBool(byte«: number»)«: boolean» {
  if (byte > 1) throw corrupt("a boolean that is neither 0 nor 1");
  return byte === 1;
}

function readBytes(input«: Reader», at«: number»)«: Uint8Array» {
  return takeBytes(input, readSize(input, at));
}

/** Copies, since the socket may use its buffer again. */
function takeBytes(input«: Reader», count«: number»)«: Uint8Array» {
  if (count > input.end - input.at) throw corrupt(TOO_MANY);
  input.at += count;
  return new Uint8Array(input.bytes.subarray(input.at - count, input.at));
}

/** Plain assignment of __proto__ would set the prototype. */
function setKey(object«: any», key«: string», value«: unknown»)«: void» {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}
`;
