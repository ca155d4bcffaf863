/** Lines that add the second, third and fourth byte of a varint to `target`. */
const readThreeMore = (target: string) =>
  [7, 14, 21]
    .map((shift) => `if (byte > 127) ${target} |= ((byte = bytes[at++]«!») & 127) << ${shift};`)
    .join("\n  ");

/** Lines that read up to 28 bits of a varint into a new variable. */
const read28Bits = (target: string) =>
  `let ${target} = (byte = bytes[at++]«!») & 127;\n  ${readThreeMore(target)}`;

/** Lines that read a varint of up to 56 bits into `low` and `high`, or return `ifShort`. */
export const readWideVarint = (ifShort: string) => `const bytes = input.bytes;
  let byte«: number»;
  ${read28Bits("low")}
  input.at = at;
  if (!(byte > 127)) return ${ifShort};
  ${read28Bits("high")}
  input.at = at;`;

export const INTEGERS = `
/** Seven bits a byte, lowest first; the top bit says that more follow. Takes 32 bits. */
function putVarint(bytes«: Uint8Array», at«: number», bits«: number»)«: number» {
  let rest = bits | 0;
  for (; (rest & ~127) !== 0; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

/** Goes on from a first byte, the one before at, that has its top bit set. */
function readLongVarint(input«: Reader», at«: number»)«: number» {
  const bytes = input.bytes;
  let byte = bytes[at - 1]«!»;
  let bits = byte & 127;
  ${readThreeMore("bits")}
  if (byte > 127) {
    if ((byte = bytes[at++]«!») > 15) throw corrupt("a number out of range");
    bits |= byte << 28;
  }
  input.at = at;
  return bits;
}

/** A wide varint is handled as its low 28 bits and the rest, so that a safe one needs no BigInt. */
function putWideVarint(bytes«: Uint8Array», at«: number», high«: number», low«: number»)«: number» {
  if (high === 0) return putVarint(bytes, at, low);
  bytes[at] = low | 128;
  bytes[at + 1] = (low >> 7) | 128;
  bytes[at + 2] = (low >> 14) | 128;
  bytes[at + 3] = (low >> 21) | 128;
  for (at += 4; high > 127; high >>= 7) bytes[at++] = high | 128;
  bytes[at] = high;
  return at + 1;
}

function putVarint64(bytes«: Uint8Array», at«: number», upper«: number», lower«: number»)«: number» {
  const low = lower & 0xfffffff;
  const high = ((upper << 4) | (lower >>> 28)) & 0xfffffff;
  if (upper >>> 24 === 0) return putWideVarint(bytes, at, high, low);
  // A bit above the high part makes it four whole bytes, and its own byte is then written over.
  return putVarint(bytes, putWideVarint(bytes, at, high | 0x10000000, low) - 1, upper >>> 24);
}

/** Turns a BigInt into two 32-bit halves and back. */
const scratch = new DataView(new ArrayBuffer(8));

/** Reads the last bits of a 64-bit varint, if it has more than 56, and leaves it all in scratch. */
function finishVarint64(input«: Reader», hasMore«: boolean», high«: number», low«: number»)«: void» {
  const top = hasMore ? readSize(input, input.at) : 0;
  if (top > 255) throw corrupt("a number out of range");
  scratch.setInt32(0, low | (high << 28), true);
  scratch.setInt32(4, (high >> 4) | (top << 24), true);
}

/** A number if it is safe, and else a BigInt. */
function plainInteger(upper«: number», isSigned«: boolean»)«: number | bigint» {
  const number = upper * 2 ** 32 + scratch.getUint32(0, true);
  if (Math.abs(number) < 2 ** 53) return number;
  return isSigned ? scratch.getBigInt64(0, true) : scratch.getBigUint64(0, true);
}

function writeUint64(bytes«: Uint8Array», at«: number», value«: unknown»)«: number» {
  const isNarrow = typeof value === "number" && (value | 0) === value && value > 0;
  return isNarrow ? putVarint(bytes, at, value) : writeWideUint64(bytes, at, value);
}

function writeWideUint64(bytes«: Uint8Array», at«: number», value«: any»)«: number» {
  if (!Number.isSafeInteger(value) || value < 0 || isMinusZero(value)) {
    return writeBigUint64(bytes, at, value);
  }
  const high = Math.floor(value * 2 ** -28);
  return putWideVarint(bytes, at, high | 0, (value - high * 2 ** 28) | 0);
}

function writeBigUint64(bytes«: Uint8Array», at«: number», value«: unknown»)«: number» {
  if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) {
    return refuse("an unsigned 64-bit integer (a BigInt from 2^53)", value);
  }
  scratch.setBigUint64(0, value, true);
  return putVarint64(bytes, at, scratch.getInt32(4, true), scratch.getInt32(0, true));
}

function readUint64(input«: Reader», at«: number»)«: number | bigint» {
  ${readWideVarint("low")}
  if (byte < 128 && high < 2 ** 25) return high * 2 ** 28 + low;
  finishVarint64(input, byte > 127, high, low);
  return plainInteger(scratch.getUint32(4, true), false);
}

/** Zigzag: 0, -1, 1, -2 are written as 0, 1, 2, 3. */
function writeInt64(bytes«: Uint8Array», at«: number», value«: unknown»)«: number» {
  const isNarrow = typeof value === "number" && (value | 0) === value && value !== 0;
  return isNarrow ? putVarint(bytes, at, (value << 1) ^ (value >> 31)) : writeWideInt64(bytes, at, value);
}

function writeWideInt64(bytes«: Uint8Array», at«: number», value«: any»)«: number» {
  if (!Number.isSafeInteger(value) || isMinusZero(value)) return writeBigInt64(bytes, at, value);
  const sign = value < 0 ? -1 : 0;
  const high = Math.floor(value * 2 ** -27);
  const low = (value - high * 2 ** 27) << 1;
  return putWideVarint(bytes, at, high ^ sign, (low ^ sign) & 0xfffffff);
}

function writeBigInt64(bytes«: Uint8Array», at«: number», value«: unknown»)«: number» {
  if (typeof value !== "bigint" || BigInt.asIntN(64, value) !== value) {
    return refuse("a signed 64-bit integer (a BigInt from 2^53)", value);
  }
  scratch.setBigInt64(0, value, true);
  const lower = scratch.getInt32(0, true);
  const upper = scratch.getInt32(4, true);
  const sign = upper >> 31;
  return putVarint64(bytes, at, ((upper << 1) | (lower >>> 31)) ^ sign, (lower << 1) ^ sign);
}

function readInt64(input«: Reader», at«: number»)«: number | bigint» {
  ${readWideVarint("(low >> 1) ^ (0 - (low & 1))")}
  if (byte < 128 && high < 2 ** 25) {
    const size = high * 2 ** 27 + (low >> 1);
    return (low & 1) === 0 ? size : -1 - size;
  }
  finishVarint64(input, byte > 127, high, low);
  const sign = 0 - (low & 1);
  const upper = scratch.getInt32(4, true);
  scratch.setInt32(0, ((scratch.getInt32(0, true) >>> 1) | (upper << 31)) ^ sign, true);
  scratch.setInt32(4, (upper >>> 1) ^ sign, true);
  return plainInteger(scratch.getInt32(4, true), true);
}
`;
