import type { EnumNode, Schema, SchemaNode } from "../schema/tree.ts";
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

function parseInteger(json: string | number): number | bigint {
  const number = Number(json);
  return Number.isSafeInteger(number) || typeof json === "number" ? number : BigInt(json);
}

/** Bytes always; a number or an enum where the capture, read by a `.proto`, spells it otherwise. */
function isRespelled({ kind, proto }: SchemaNode): boolean {
  return kind === "bytes" || proto?.quoted !== undefined || proto?.numeric === true;
}

/** The same tree, typed as JSON carries it: bytes as text, and 64-bit integers as any number. */
export function asJsonTypes<Tree extends Schema | SchemaNode>(tree: Tree): Tree {
  return JSON.parse(JSON.stringify(tree), (_, node) => {
    if (typeof node?.kind !== "string") return node;
    if (node.kind === "bytes" || node.proto?.quoted === "always") return { kind: "string" };
    if (node.proto?.quoted) return { kind: "any" };
    return isInt64(node) || node.proto?.numeric ? { kind: "float64" } : node;
  });
}

function numbersOf(node: EnumNode & SchemaNode): [member: string, number: unknown][] {
  return node.members.map((member, index) => [member, node.proto?.numbers?.[index]]);
}

/** `stringify` gets values that JSON can hold, and `JSON.parse` reads what it writes. */
export function jsonCodec(context: CodecContext, stringify: (value: unknown) => string): Codec {
  const holdsBigInt = findBigIntNodes(context);
  const toJson = compileConversion(context.schema, {
    changes: (node) => isRespelled(node) || holdsBigInt(node),
    emit(node, scope) {
      if (node.kind === "bytes") return "return toBase64(value);";
      if (node.kind === "enum")
        return `return ${scope.constant(new Map(numbersOf(node)))}.get(value);`;
      if (node.proto?.quoted === "always") return "return String(value);";
      if (node.proto?.quoted) return "return Number.isFinite(value) ? value : String(value);";
      return node.kind === "int" ? "return Number(value);" : "return roundBigInts(value);";
    },
    helpers: { toBase64, roundBigInts },
  });
  const fromJson = compileConversion(context.schema, {
    changes: isRespelled,
    emit(node, scope) {
      // In a union with text, the string may not be base64.
      if (node.kind === "bytes") return "try { return fromBase64(value); } catch { return value; }";
      if (node.kind === "int") return "return parseInteger(value);";
      if (node.kind !== "enum") return "return Number(value);";
      const members = new Map(numbersOf(node).map(([member, number]) => [number, member]));
      return `return ${scope.constant(members)}.get(value);`;
    },
    helpers: { fromBase64, parseInteger },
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
