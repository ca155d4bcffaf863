import type { Schema, SchemaNode } from "../schema/tree.ts";
import { fromBase64, toBase64 } from "./base64.ts";
import { compileConversion, withConversions } from "./conversion.ts";
import type { Codec, CodecContext } from "./format.ts";
import { findBigIntNodes, isInt64 } from "./sample-survey.ts";

/** A copy of a value of unknown type, with each BigInt as the nearest number. */
export function roundBigInts(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(roundBigInts);
  const copy: Record<string, unknown> = { ...value };
  for (const key of Object.keys(copy)) copy[key] = roundBigInts(copy[key]);
  return copy;
}

/** The same tree, typed as JSON carries it: bytes as text, and 64-bit integers as any number. */
export function asJsonTypes<Tree extends Schema | SchemaNode>(tree: Tree): Tree {
  return JSON.parse(JSON.stringify(tree), (_, node) => {
    if (node?.kind === "bytes") return { kind: "string" };
    return node && isInt64(node) ? { kind: "float64" } : node;
  });
}

/** `stringify` gets values that JSON can hold, and `JSON.parse` reads what it writes. */
export function jsonCodec(context: CodecContext, stringify: (value: unknown) => string): Codec {
  const holdsBigInt = findBigIntNodes(context);
  const isBytes = ({ kind }: SchemaNode) => kind === "bytes";
  const toJson = compileConversion(context.schema, {
    changes: (node) => isBytes(node) || holdsBigInt(node),
    emit({ kind }) {
      if (kind === "int") return "return Number(value);";
      return kind === "bytes" ? "return toBase64(value);" : "return roundBigInts(value);";
    },
    helpers: { toBase64, roundBigInts },
  });
  const fromJson = compileConversion(context.schema, {
    changes: isBytes,
    // In a union with text, the string may not be base64.
    emit: () => "try { return fromBase64(value); } catch { return value; }",
    helpers: { fromBase64 },
    ownsInput: true,
    inputType: asJsonTypes,
  });
  const decode = (text: string): unknown => JSON.parse(text);
  return withConversions({ encode: stringify, decode }, toJson, fromJson);
}

export function create(context: CodecContext): Codec {
  return jsonCodec(context, (value) => JSON.stringify(value));
}

export const pageSource = (): string => "";
