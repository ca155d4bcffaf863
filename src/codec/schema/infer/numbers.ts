import { type IntNode, intRange, type SchemaNode } from "../tree.ts";
import { spread } from "./column.ts";

/** A field gets 32 bits only if its values could grow this many times over and still fit. */
const HEADROOM = 16;
const MAX_DECIMAL_DIGITS = 12;
const DECIMALS_EXAMINED = 1000;

const INT64: IntNode = { kind: "int", signed: true, bits: 64 };
const UINT64: IntNode = { kind: "int", signed: false, bits: 64 };

/** Returns several nodes where no single type holds every value exactly. */
export function inferNumbers(values: readonly (number | bigint)[]): SchemaNode[] {
  if (values.every(isInteger)) return inferIntegers(values);
  const floats = values.filter((value) => typeof value === "number");
  if (floats.length === values.length) return [inferFloat(floats)];
  return [...inferIntegers(values.filter(isInteger)), inferFloat(floats)];
}

function isInteger(value: number | bigint): boolean {
  return typeof value === "bigint" || (Number.isSafeInteger(value) && !Object.is(value, -0));
}

function inferIntegers(values: readonly (number | bigint)[]): SchemaNode[] {
  let min: number | bigint = 0;
  let max: number | bigint = 0;
  for (const value of values) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  if (min < intRange(INT64).min || max > intRange(UINT64).max) return [{ kind: "any" }];
  const signed = min < 0;
  if (signed && max > intRange(INT64).max) return [{ ...INT64 }, { ...UINT64 }];
  const magnitude = Math.max(-Number(min), Number(max)) * HEADROOM;
  return [{ kind: "int", signed, bits: magnitude < 2 ** (signed ? 31 : 32) ? 32 : 64 }];
}

function inferFloat(values: readonly number[]): SchemaNode {
  const examined = spread(values, DECIMALS_EXAMINED);
  const mostAreShort = examined.filter(isShortDecimal).length > examined.length / 2;
  return mostAreShort ? { kind: "float64", decimal: true } : { kind: "float64" };
}

export function isShortDecimal(value: number): boolean {
  const digits = Math.abs(value).toFixed(MAX_DECIMAL_DIGITS);
  const shortest = Number(value.toPrecision(MAX_DECIMAL_DIGITS));
  return (
    Math.abs(value) < 10 ** MAX_DECIMAL_DIGITS &&
    shortest === value &&
    Number(digits) === Math.abs(value)
  );
}
