import { type IntNode, intRange, type SchemaNode } from "../tree.ts";
import { type Column, spread } from "./column.ts";
import { areNumbered, isName, isShortId } from "./names.ts";

/** A field gets 32 bits only if its values could grow this many times over and still fit. */
const HEADROOM = 16;
const MAX_DECIMAL_DIGITS = 12;
const DECIMALS_EXAMINED = 1000;

const MAX_ENUM_MEMBERS = 32;
const MIN_ENUM_MESSAGES = 20;
const MIN_MESSAGES_PER_MEMBER = 10;
/** A constant becomes an enum only if it is a single word. */
const ONE_WORD = /^[\w.:/-]+$/;

const INT64: IntNode = { kind: "int", signed: true, bits: 64 };
const UINT64: IntNode = { kind: "int", signed: false, bits: 64 };

/** Returns several nodes where no single type holds every value exactly. */
export function inferNumbers(values: readonly (number | bigint)[]): SchemaNode[] {
  const floats = values.filter((value) => typeof value === "number");
  if (floats.every(isInteger)) return inferIntegers(values);
  if (floats.length === values.length) return [inferFloat(floats)];
  const integers = values.filter((value) => typeof value === "bigint" || isInteger(value));
  return [...inferIntegers(integers), inferFloat(floats)];
}

function isInteger(value: number): boolean {
  return Number.isSafeInteger(value) && !Object.is(value, -0);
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

function isShortDecimal(value: number): boolean {
  const digits = Math.abs(value).toFixed(MAX_DECIMAL_DIGITS);
  const shortest = Number(value.toPrecision(MAX_DECIMAL_DIGITS));
  return (
    Math.abs(value) < 10 ** MAX_DECIMAL_DIGITS &&
    shortest === value &&
    Number(digits) === Math.abs(value)
  );
}

/** An enum needs a few names, each used often, across many messages. It is always open. */
export function inferString(column: Column<string>): SchemaNode {
  const messages = new Set(column.messageIndexes).size;
  const distinct = new Set<string>();
  const maxMembers = Math.min(MAX_ENUM_MEMBERS, messages / MIN_MESSAGES_PER_MEMBER);
  for (const value of column.values) {
    if (distinct.add(value).size > maxMembers) return { kind: "string" };
  }
  const members = [...distinct].sort();
  const isEnum =
    messages >= MIN_ENUM_MESSAGES &&
    (members.length > 1 || ONE_WORD.test(members[0] ?? "")) &&
    members.every(isName) &&
    !areNumbered(members) &&
    members.filter(isShortId).length <= members.length / 2;
  return isEnum ? { kind: "enum", members, open: true } : { kind: "string" };
}
