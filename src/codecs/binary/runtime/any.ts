export const ANY = `
/** A value of no declared type starts with a varint: one of these in three bits, and a size above. */
const KIND = { constant: 0, natural: 1, number: 2, bigint: 3, string: 4, bytes: 5, array: 6, object: 7 }« as const»;

const CONSTANTS«: unknown[]» = [null, false, true];

function putHead(out«: Writer», kind«: number», size«: number»)«: true» {
  if (size >= 2 ** 29) throw new RangeError("A value of no declared type is too long");
  putVarint(out, (size << 3) | kind);
  return true;
}

function writeAny(out«: Writer», value«: any»)«: boolean» {
  if (typeof value === "string") {
    out.text += value;
    return putHead(out, KIND.string, value.length);
  }
  if (typeof value === "number") {
    if (Object.is(value & 0x1fffffff, value)) return putHead(out, KIND.natural, value);
    return putHead(out, KIND.number, 0) && writeDecimal(out, value);
  }
  if (typeof value === "boolean") return putHead(out, KIND.constant, value ? 2 : 1);
  if (value === null) return putHead(out, KIND.constant, 0);
  if (typeof value === "bigint") return writeAnyBigInt(out, value);
  if (Array.isArray(value)) return writeAnyArray(out, value);
  if (value?.constructor === Object || isPlainObject(value)) return writeAnyObject(out, value);
  if (!(value instanceof Uint8Array)) return refuse("a plain value", value);
  putHead(out, KIND.bytes, value.length);
  putBytes(out, value);
  return true;
}

function writeAnyBigInt(out«: Writer», value«: bigint»)«: boolean» {
  if (BigInt.asIntN(64, value) === value) return putHead(out, KIND.bigint, 0) && writeInt64(out, value);
  if (BigInt.asUintN(64, value) === value) return putHead(out, KIND.bigint, 1) && writeUint64(out, value);
  const isNegative = value < 0;
  putHead(out, KIND.bigint, isNegative ? 3 : 2);
  return writeString(out, (isNegative ? -value : value).toString(16));
}

function writeAnyArray(out«: Writer», array«: unknown[]»)«: boolean» {
  if (!descend(out)) return false;
  putHead(out, KIND.array, array.length);
  for (let index = 0; index < array.length; index++) {
    if (!writeAny(out, array[index])) return within(index);
  }
  out.depth--;
  return true;
}

function writeAnyObject(out«: Writer», object«: Record<string, unknown>»)«: boolean» {
  if (!descend(out)) return false;
  const keys = Object.keys(object);
  putHead(out, KIND.object, keys.length);
  for (const key of keys) {
    writeString(out, key);
    if (!writeAny(out, object[key])) return within(".*");
  }
  out.depth--;
  return true;
}

function readAny(input«: Reader»)«: unknown» {
  const head = readVarintBits(input);
  const kind = head & 7;
  const size = head >>> 3;
  if (kind === KIND.string) return takeText(input, size);
  if (kind === KIND.natural) return size;
  if (kind === KIND.number) return readDecimal(input);
  if (kind === KIND.bigint) return readAnyBigInt(input, size);
  if (kind === KIND.constant) {
    if (size >= CONSTANTS.length) throw corrupt("an unknown constant");
    return CONSTANTS[size];
  }
  if (size > input.end - input.at) throw corrupt("more items than bytes");
  if (kind === KIND.bytes) return takeBytes(input, size);
  enter(input);
  const value = kind === KIND.array ? readAnyArray(input, size) : readAnyObject(input, size);
  input.depth--;
  return value;
}

function readAnyBigInt(input«: Reader», form«: number»)«: bigint» {
  if (form < 2) return BigInt(form === 0 ? readInt64(input) : readUint64(input));
  const hex = readString(input);
  if (form > 3 || !/^[0-9a-f]+$/.test(hex)) throw corrupt("a malformed BigInt");
  return form === 2 ? BigInt("0x" + hex) : -BigInt("0x" + hex);
}

function readAnyArray(input«: Reader», count«: number»)«: unknown» {
  const array«: unknown[]» = [];
  for (let index = 0; index < count; index++) array.push(readAny(input));
  return array;
}

function readAnyObject(input«: Reader», count«: number»)«: unknown» {
  const object«: Record<string, unknown>» = {};
  for (let index = 0; index < count; index++) setKey(object, readString(input), readAny(input));
  return object;
}
`;
