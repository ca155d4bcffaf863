/**
 * The hand-written functions of a mapping, as source text: a mapping is also written out as a
 * module that imports nothing, and it takes only those that it calls.
 */
const CONVERSIONS: Record<string, string> = {
  setOwn: `function setOwn(object, key, value) {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}`,

  mapValues: `function mapValues(map, convert) {
  const result = {};
  for (const key of Object.keys(map)) setOwn(result, key, convert(map[key]));
  return result;
}`,

  fromBytes: `function fromBytes(bytes) {
  return bytes.length > 0 ? bytes : new Uint8Array(0);
}`,

  noCase: `function noCase(oneof) {
  throw new Error("No field of the oneof " + oneof + " is set");
}`,

  int64Bits: "const int64Bits = new DataView(new ArrayBuffer(8));",

  Int64: `// protobufjs writes a BigInt as 0; it reads the halves of anything shaped like a Long.
class Int64 {
  constructor(value) {
    int64Bits.setBigUint64(0, value);
    this.high = int64Bits.getInt32(0);
    this.low = int64Bits.getInt32(4);
    this.value = value;
  }
  toString() {
    return String(this.value);
  }
}`,

  toInt64: `function toInt64(value) {
  return typeof value === "bigint" ? new Int64(value) : value;
}`,

  toInt64s: `function toInt64s(values) {
  for (let i = 0; i < values.length; i++) {
    if (typeof values[i] === "bigint") return values.map((value) => toInt64(value));
  }
  return values;
}`,

  fromInt64: `function fromInt64(long) {
  if (typeof long === "number") return long;
  const { low, high, unsigned } = long;
  if (high === 0) return low >>> 0;
  const value = (unsigned ? high >>> 0 : high) * 4294967296 + (low >>> 0);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  int64Bits.setInt32(0, high);
  int64Bits.setInt32(4, low);
  return unsigned ? int64Bits.getBigUint64(0) : int64Bits.getBigInt64(0);
}`,

  fromInt64Keys: `// protobufjs decodes a 64-bit key as eight characters, one a byte, lowest first.
function fromInt64Keys(map, unsigned) {
  const result = {};
  for (const key of Object.keys(map)) {
    if (/^-?\\d+$/.test(key)) {
      result[key] = map[key];
      continue;
    }
    for (let i = 0; i < 8; i++) int64Bits.setUint8(7 - i, key.charCodeAt(i));
    result[unsigned ? int64Bits.getBigUint64(0) : int64Bits.getBigInt64(0)] = map[key];
  }
  return result;
}`,

  digitsAt: `function digitsAt(text, start, end) {
  let value = 0;
  for (let i = start; i < end; i++) value = value * 10 + text.charCodeAt(i) - 48;
  return value;
}`,

  nanosAt: `function nanosAt(text, start, end) {
  let nanos = digitsAt(text, start, end);
  for (let i = end - start; i < 9; i++) nanos *= 10;
  return nanos;
}`,

  fractionLength: `// Nothing, or a point and 3, 6 or 9 digits.
function fractionLength(nanos) {
  return nanos === 0 ? 0 : nanos % 1e6 === 0 ? 4 : nanos % 1e3 === 0 ? 7 : 10;
}`,

  toTimestamp: `// Years are counted from March, so that a leap day is the last of its year.
function toTimestamp(text) {
  const zoneStart = text.length - (text.endsWith("Z") ? 1 : 6);
  const nanos = nanosAt(text, 20, zoneStart);
  if (zoneStart !== text.length - 1) return { seconds: Math.floor(Date.parse(text) / 1000), nanos };
  const month = (digitsAt(text, 5, 7) + 9) % 12;
  const year = digitsAt(text, 0, 4) - (month >= 10 ? 1 : 0);
  const leapDays = (year >> 2) - ((year / 100) | 0) + ((year / 400) | 0);
  const days = year * 365 + leapDays + (((153 * month + 2) / 5) | 0) + digitsAt(text, 8, 10) - 719469;
  const time = digitsAt(text, 11, 13) * 3600 + digitsAt(text, 14, 16) * 60 + digitsAt(text, 17, 19);
  return { seconds: days * 86400 + time, nanos };
}`,

  fromTimestamp: `// Date's toISOString has no nanoseconds, and on V8 it costs several times all of this.
function fromTimestamp(message) {
  const seconds = fromInt64(message.seconds ?? 0);
  const days = Math.floor(seconds / 86400);
  const time = (seconds - days * 86400) | 0;
  const quarterDays = 4 * (days + 719468) + 3;
  const century = (quarterDays / 146097) | 0;
  const inCentury = (quarterDays % 146097) | 3;
  const dayOfYear = (inCentury % 1461) >> 2;
  const fromMarch = ((5 * dayOfYear + 2) / 153) | 0;
  const year = century * 100 + ((inCentury / 1461) | 0) + (fromMarch >= 10 ? 1 : 0);
  const month = ((fromMarch + 2) % 12) + 1;
  const day = dayOfYear - (((153 * fromMarch + 2) / 5) | 0) + 1;
  const nanos = message.nanos ?? 0;
  const text = String.fromCharCode(
    digit(year / 1000), digit(year / 100), digit(year / 10), digit(year), 45,
    digit(month / 10), digit(month), 45, digit(day / 10), digit(day), 84,
    digit(time / 36000), digit(time / 3600), 58,
    digit((time % 3600) / 600), digit((time % 3600) / 60), 58, digit((time % 60) / 10), digit(time), 46,
    digit(nanos / 1e8), digit(nanos / 1e7), digit(nanos / 1e6), digit(nanos / 1e5), digit(nanos / 1e4),
    digit(nanos / 1e3), digit(nanos / 100), digit(nanos / 10), digit(nanos), 90,
  );
  return nanos % 1000 !== 0 ? text : text.slice(0, 19 + fractionLength(nanos)) + "Z";
}`,

  digit: `function digit(number) {
  return 48 + ((number | 0) % 10);
}`,

  toDuration: `function toDuration(text) {
  const point = text.indexOf(".");
  const nanos = point < 0 ? 0 : nanosAt(text, point + 1, text.length - 1);
  return { seconds: Number.parseInt(text, 10), nanos: text[0] === "-" ? 0 - nanos : nanos };
}`,

  fromDuration: `function fromDuration(message) {
  const seconds = fromInt64(message.seconds ?? 0);
  const nanos = message.nanos ?? 0;
  const sign = seconds < 0 || nanos < 0 ? "-" : "";
  const fraction = "." + String(Math.abs(nanos)).padStart(9, "0");
  return sign + Math.abs(seconds) + fraction.slice(0, fractionLength(nanos)) + "s";
}`,

  toFieldMask: `function toFieldMask(text) {
  const paths = text.replace(/[A-Z]/g, (letter) => "_" + letter.toLowerCase());
  return { paths: paths === "" ? [] : paths.split(",") };
}`,

  fromFieldMask: `function fromFieldMask(message) {
  return message.paths.join(",").replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
}`,

  toValue: `function toValue(value) {
  if (value === null) return { nullValue: 0 };
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value !== "object") return { numberValue: Number(value) };
  return Array.isArray(value) ? { listValue: toListValue(value) } : { structValue: toStruct(value) };
}`,

  fromValue: `function fromValue(message) {
  if (message.structValue) return fromStruct(message.structValue);
  if (message.listValue) return fromListValue(message.listValue);
  if (Object.hasOwn(message, "stringValue")) return message.stringValue;
  if (Object.hasOwn(message, "numberValue")) return message.numberValue;
  return Object.hasOwn(message, "boolValue") ? message.boolValue : null;
}`,

  toStruct: "const toStruct = (object) => ({ fields: mapValues(object, toValue) });",
  fromStruct: "const fromStruct = (message) => mapValues(message.fields, fromValue);",
  toListValue: "const toListValue = (list) => ({ values: list.map(toValue) });",
  fromListValue: "const fromListValue = (message) => message.values.map(fromValue);",

  toJsonValue: `function toJsonValue(value) {
  if (typeof value === "string") return { text: value };
  if (typeof value === "boolean") return { flag: value };
  if (typeof value === "number") {
    return Number.isSafeInteger(value) && !Object.is(value, -0) ? { integer: value } : { number: value };
  }
  if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) === value) return { integer: toInt64(value) };
    return BigInt.asUintN(64, value) === value ? { unsigned: toInt64(value) } : { digits: String(value) };
  }
  if (value === null) return {};
  if (value instanceof Uint8Array) return { data: value };
  if (Array.isArray(value)) return { list: { items: value.map(toJsonValue) } };
  return { object: { entries: mapValues(value, toJsonValue) } };
}`,

  fromJsonValue: `function fromJsonValue(message) {
  if (message.object) return mapValues(message.object.entries ?? {}, fromJsonValue);
  if (message.list) return (message.list.items ?? []).map(fromJsonValue);
  if (Object.hasOwn(message, "text")) return message.text;
  if (Object.hasOwn(message, "integer")) return fromInt64(message.integer);
  if (Object.hasOwn(message, "number")) return message.number;
  if (Object.hasOwn(message, "flag")) return message.flag;
  if (Object.hasOwn(message, "unsigned")) return fromInt64(message.unsigned);
  if (Object.hasOwn(message, "digits")) return BigInt(message.digits);
  return Object.hasOwn(message, "data") ? message.data : null;
}`,
};

/** The conversions that `source` calls, and those that they call. */
export function conversionsFor(source: string): string[] {
  const namesIn = (text: string) =>
    (text.match(/\w+/g) ?? []).filter((word) => Object.hasOwn(CONVERSIONS, word));
  const needed = new Set(namesIn(source));
  for (const name of needed) {
    for (const called of namesIn(CONVERSIONS[name] as string)) needed.add(called);
  }
  return Object.entries(CONVERSIONS).flatMap(([name, text]) => (needed.has(name) ? [text] : []));
}
