import { intRange } from "../../../schema/tree.ts";

const VARINTS = `
/** Seven bits a byte, lowest first; the top bit says that more follow. Takes 32 bits. */
function putVarint(out«: Writer», bits«: number»)«: void» {
  const bytes = out.bytes;
  let at = out.at;
  let rest = bits | 0;
  while ((rest & ~127) !== 0) {
    bytes[at++] = rest | 128;
    rest >>>= 7;
  }
  bytes[at] = rest;
  out.at = at + 1;
}

function readVarint(input«: Reader»)«: number» {
  const byte = input.bytes[input.at++]«!»;
  return byte < 128 ? byte : readLongVarint(input, byte) >>> 0;
}

function readVarintBits(input«: Reader»)«: number» {
  const byte = input.bytes[input.at++]«!»;
  return byte < 128 ? byte : readLongVarint(input, byte);
}

function readLongVarint(input«: Reader», first«: number»)«: number» {
  const bytes = input.bytes;
  let at = input.at;
  let bits = first & 127;
  for (let shift = 7; shift <= 28; shift += 7) {
    const byte = bytes[at++]«!»;
    bits |= (byte & 127) << shift;
    if (byte < (shift === 28 ? 16 : 128)) {
      input.at = at;
      return bits;
    }
  }
  throw corrupt("a number that is cut off or too long");
}

/** A 64-bit number travels as two 32-bit halves, so that only an unsafe one needs a BigInt. */
function putVarint64(out«: Writer», highHalf«: number», lowHalf«: number»)«: void» {
  const bytes = out.bytes;
  let at = out.at;
  let high = highHalf | 0;
  let low = lowHalf | 0;
  while (((low & ~127) | high) !== 0) {
    bytes[at++] = low | 128;
    low = (low >>> 7) | (high << 25);
    high >>>= 7;
  }
  bytes[at] = low;
  out.at = at + 1;
}

/** Gives the low half, and leaves the high half in the reader. */
function readVarint64(input«: Reader»)«: number» {
  const bytes = input.bytes;
  let at = input.at;
  let low = 0;
  let high = 0;
  for (let shift = 0; shift <= 63; shift += 7) {
    const byte = bytes[at++]«!»;
    if (shift < 32) low |= (byte & 127) << shift;
    if (shift >= 28) high |= shift === 28 ? (byte & 127) >> 4 : (byte & 127) << (shift - 32);
    if (byte < (shift === 63 ? 2 : 128)) {
      input.at = at;
      input.high = high;
      return low;
    }
  }
  throw corrupt("a number that is cut off or too long");
}

const scratch = new DataView(new ArrayBuffer(8));
`;

const INTEGERS_64 = `
function writeUint64(out«: Writer», value«: any»)«: boolean» {
  if (Number.isSafeInteger(value) && (value > 0 || Object.is(value, 0))) {
    putVarint64(out, value / 4294967296, value);
    return true;
  }
  if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) {
    return refuse("an unsigned 64-bit integer (a BigInt above 2^53)", value);
  }
  scratch.setBigUint64(0, value, true);
  putVarint64(out, scratch.getInt32(4, true), scratch.getInt32(0, true));
  return true;
}

function readUint64(input«: Reader»)«: number | bigint» {
  const low = readVarint64(input);
  const high = input.high;
  if (high === 0) return low >>> 0;
  if (high >>> 21 === 0) return high * 4294967296 + (low >>> 0);
  scratch.setInt32(0, low, true);
  scratch.setInt32(4, high, true);
  return scratch.getBigUint64(0, true);
}

function writeInt64(out«: Writer», value«: any»)«: boolean» {
  if (Number.isSafeInteger(value) && !Object.is(value, -0)) {
    putZigzag64(out, Math.floor(value / 4294967296) | 0, value | 0);
    return true;
  }
  if (typeof value !== "bigint" || BigInt.asIntN(64, value) !== value) {
    return refuse("a signed 64-bit integer (a BigInt beyond 2^53)", value);
  }
  scratch.setBigInt64(0, value, true);
  putZigzag64(out, scratch.getInt32(4, true), scratch.getInt32(0, true));
  return true;
}

function putZigzag64(out«: Writer», high«: number», low«: number»)«: void» {
  const sign = high >> 31;
  putVarint64(out, ((high << 1) | (low >>> 31)) ^ sign, (low << 1) ^ sign);
}

function readInt64(input«: Reader»)«: number | bigint» {
  const zigzag = readVarint64(input);
  const sign = 0 - (zigzag & 1);
  const low = ((zigzag >>> 1) | (input.high << 31)) ^ sign;
  const high = (input.high >>> 1) ^ sign;
  if (high === low >> 31) return low;
  const number = high * 4294967296 + (low >>> 0);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
  scratch.setInt32(0, low, true);
  scratch.setInt32(4, high, true);
  return scratch.getBigInt64(0, true);
}
`;

/** The writer and the reader of an integer of up to 32 bits. */
function narrowInteger(signed: boolean, bits: 8 | 16 | 32): string {
  const name = `${signed ? "Int" : "Uint"}${bits}`;
  const { min, max } = intRange({ kind: "int", signed, bits });
  const wrap = (value: string) => {
    if (bits === 32) return signed ? `${value} | 0` : `${value} >>> 0`;
    return signed ? `(${value} << ${32 - bits}) >> ${32 - bits}` : `${value} & ${max}`;
  };
  const put =
    bits === 8
      ? "putByte(out, value)"
      : `putVarint(out, ${signed ? "(value << 1) ^ (value >> 31)" : "value"})`;
  const read =
    bits === 8
      ? [`return ${wrap("input.bytes[input.at++]«!»")};`]
      : [
          "const bits = readVarintBits(input);",
          ...(bits === 16
            ? ['if (bits >>> 16 !== 0) throw corrupt("a number out of range");']
            : []),
          `return ${signed ? "(bits >>> 1) ^ (0 - (bits & 1))" : "bits >>> 0"};`,
        ];
  return `
function write${name}(out«: Writer», value«: unknown»)«: boolean» {
  if (typeof value !== "number" || !Object.is(${wrap("value")}, value)) {
    return refuse("an integer from ${min} to ${max}", value);
  }
  ${put};
  return true;
}

function read${name}(input«: Reader»)«: number» {
  ${read.join("\n  ")}
}
`;
}

export const INTEGERS = [
  VARINTS,
  ...([8, 16, 32] as const).flatMap((bits) => [
    narrowInteger(false, bits),
    narrowInteger(true, bits),
  ]),
  INTEGERS_64,
].join("");
