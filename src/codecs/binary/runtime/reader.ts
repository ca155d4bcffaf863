export const READER = `
«interface Reader {
  bytes: Uint8Array;
  at: number;
  /** Where the fields end and the text block starts. */
  end: number;
  text: string;
  textAt: number;
  depth: number;
  /** The upper half of the latest 64-bit number. */
  high: number;
}»

function newReader(bytes«: Uint8Array»)«: Reader» {
  return { bytes, at: 0, end: bytes.length, text: "", textAt: 0, depth: 0, high: 0 };
}

/** Goes by tag, since a buffer from another frame or realm fails instanceof. */
function bytesOf(data«: any»)«: Uint8Array» {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (Object.prototype.toString.call(data).endsWith("ArrayBuffer]")) return new Uint8Array(data);
  throw new TypeError("Expected bytes or a string; is the socket's binaryType arraybuffer?");
}

function corrupt(finding«: string»)«: Error» {
  return new RangeError("Damaged message, or one of another schema: " + finding);
}

/** A read past the end gives undefined and does no harm, so one check, here, finds them all. */
function expectEnd(input«: Reader»)«: void» {
  if (input.at !== input.end || input.textAt !== input.text.length) throw corrupt("a wrong length");
}

/** Every item takes at least a byte, which bounds both the loop and what it allocates. */
function readCount(input«: Reader»)«: number» {
  const count = readVarint(input);
  if (count > input.end - input.at) throw corrupt("more items than bytes");
  return count;
}

function enter(input«: Reader»)«: void» {
  if (++input.depth > MAX_DEPTH) throw corrupt("nested more than " + MAX_DEPTH + " deep");
}

function readBool(input«: Reader»)«: boolean» {
  const byte = readUint8(input);
  if (byte > 1) throw corrupt("a boolean that is neither 0 nor 1");
  return byte === 1;
}

function readBytes(input«: Reader»)«: Uint8Array» {
  return takeBytes(input, readCount(input));
}

/** Copies, since the socket may use its buffer again. */
function takeBytes(input«: Reader», count«: number»)«: Uint8Array» {
  input.at += count;
  return new Uint8Array(input.bytes.subarray(input.at - count, input.at));
}

function readMember(input«: Reader», members«: string[]»)«: string» {
  const member = members[readVarint(input)];
  if (member === undefined) throw corrupt("an unknown member of an enum");
  return member;
}

/** Plain assignment of __proto__ would set the prototype. */
function setKey(object«: Record<string, unknown>», key«: string», value«: unknown»)«: void» {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}
`;
