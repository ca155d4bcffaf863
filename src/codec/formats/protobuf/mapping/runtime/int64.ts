import type { Entries } from "./values.ts";

export type Long = number | { low: number; high: number; unsigned?: boolean };

const int64Bits = new DataView(new ArrayBuffer(8));

// protobufjs writes a BigInt as 0; it reads the halves of anything shaped like a Long.
export function toInt64(value: number | bigint): Long {
  if (typeof value !== "bigint") return value;
  int64Bits.setBigUint64(0, value);
  const [high, low] = [int64Bits.getInt32(0), int64Bits.getInt32(4)];
  return { high, low, toString: () => String(value) } as Long;
}

export function toInt64s(values: (number | bigint)[]): Long[] {
  for (let i = 0; i < values.length; i++) {
    if (typeof values[i] === "bigint") return values.map(toInt64);
  }
  return values as number[];
}

export function fromInt64(long: Long): number | bigint {
  if (typeof long === "number") return long;
  const { low, high, unsigned } = long;
  if (high === 0) return low >>> 0;
  const value = (unsigned ? high >>> 0 : high) * 4294967296 + (low >>> 0);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  int64Bits.setInt32(0, high);
  int64Bits.setInt32(4, low);
  return unsigned ? int64Bits.getBigUint64(0) : int64Bits.getBigInt64(0);
}

// protobufjs decodes a 64-bit key as eight characters, one per byte, lowest first.
export function fromInt64Keys(map: Entries<unknown>, unsigned: boolean): Entries<unknown> {
  const digitsOf = (key: string) => {
    if (/^-?\d+$/.test(key)) return key;
    for (let i = 0; i < 8; i++) int64Bits.setUint8(7 - i, key.charCodeAt(i));
    return String(unsigned ? int64Bits.getBigUint64(0) : int64Bits.getBigInt64(0));
  };
  const result: Entries<unknown> = {};
  for (const key of Object.keys(map)) result[digitsOf(key)] = map[key];
  return result;
}
