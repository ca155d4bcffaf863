import { findMisfit } from "../codec/schema/misfit.ts";
import { resolve, type Schema, type SchemaNode } from "../codec/schema/tree.ts";
import { isRecord } from "../codec/schema/value-type.ts";
import { losesDigits } from "./decoders/json.ts";

const BASE64 = /^[\w+/-]*={0,2}$/;

/**
 * Reads what JSON spells otherwise than a plain value does: bytes as base64, a large float as an
 * integer, a zero with a sign. Whatever does not fit is left as it is, for `findMisfit` to name.
 */
export function toPlainValue(schema: Schema, json: unknown, type = schema.root): unknown {
  const node = resolve(schema, type);
  const convert = (value: unknown, child: SchemaNode | undefined) =>
    child ? toPlainValue(schema, value, child) : value;
  switch (node.kind) {
    case "bytes":
      return isBase64(json) ? new Uint8Array(Buffer.from(json, "base64")) : json;
    case "int":
      return json === 0 ? 0 : json;
    case "float32":
    case "float64":
      return typeof json === "bigint" && !losesDigits(String(json)) ? Number(json) : json;
    case "array":
      return Array.isArray(json) ? json.map((item) => convert(item, node.items)) : json;
    case "tuple":
      return Array.isArray(json) ? json.map((item, at) => convert(item, node.items[at])) : json;
    case "map":
      return mapValues(json, (value) => convert(value, node.values));
    case "object":
      return mapValues(json, (value, key) =>
        convert(value, node.fields.find((field) => field.name === key)?.type),
      );
    case "union":
      return toVariant(schema, json, node.variants);
    default:
      return json;
  }
}

/** The other way, for a message that was captured in a binary format. A BigInt stays one. */
export function toJsonValue(value: unknown): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  return Array.isArray(value) ? value.map(toJsonValue) : mapValues(value, toJsonValue);
}

function toVariant(schema: Schema, json: unknown, variants: SchemaNode[]): unknown {
  const fits = (value: unknown, root: SchemaNode) => !findMisfit({ ...schema, root }, value);
  if (variants.some((variant) => fits(json, variant))) return json;
  for (const variant of variants) {
    const value = toPlainValue(schema, json, variant);
    if (fits(value, variant)) return value;
  }
  return json;
}

function isBase64(json: unknown): json is string {
  return typeof json === "string" && BASE64.test(json) && json.replace(/=+$/, "").length % 4 !== 1;
}

function mapValues(json: unknown, convert: (value: unknown, key: string) => unknown): unknown {
  if (!isRecord(json)) return json;
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, convert(value, key)]));
}
