import { type IntNode, intRange, type SchemaNode } from "../tree.ts";
import type { Check, Definition } from "./definition.ts";

const FORMAT_RANGES: Record<string, [min: number, max: number]> = {
  safeint: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
  int64: [-(2 ** 63), 2 ** 63],
  uint64: [0, 2 ** 64],
};

function narrowestInt(min: number, max: number): IntNode {
  const signed = min < 0;
  const holdsRange = (node: IntNode) => intRange(node).min <= min && max <= intRange(node).max;
  const narrow = ([8, 16, 32] as const).map((bits): IntNode => ({ kind: "int", signed, bits }));
  return narrow.find(holdsRange) ?? { kind: "int", signed, bits: 64 };
}

/** The node for a `z.number()` or a `z.bigint()`, from its format and its checks. */
export function readNumber(def: Definition, isDecimal: boolean): SchemaNode {
  const checks: Check[] = [def, ...(def.checks ?? []).map((check) => check._zod.def)];
  const ranges = checks.flatMap(({ format = "" }) =>
    FORMAT_RANGES[format] ? [FORMAT_RANGES[format]] : [],
  );
  if (def.type === "number" && ranges.length === 0) {
    if (checks.some(({ format }) => format === "float32")) return { kind: "float32" };
    const decimal = isDecimal || checks.some(({ check }) => check === "multiple_of");
    return { kind: "float64", ...(decimal && { decimal }) };
  }
  let min = Math.max(...ranges.map(([low]) => low));
  let max = Math.min(...ranges.map(([, high]) => high));
  for (const { check, value, inclusive } of checks) {
    const bound = Number(value);
    if (check === "greater_than") {
      min = Math.max(min, inclusive ? Math.ceil(bound) : Math.floor(bound) + 1);
    } else if (check === "less_than") {
      max = Math.min(max, inclusive ? Math.floor(bound) : Math.ceil(bound) - 1);
    }
  }
  return narrowestInt(min, max);
}
