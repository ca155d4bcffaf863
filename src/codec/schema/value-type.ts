export type ValueType =
  "null" | "boolean" | "number" | "string" | "bytes" | "array" | "object" | "other";

/** The type of a plain value. A BigInt counts as a number. */
export function typeOfValue(value: unknown): ValueType {
  const type = typeof value;
  if (type === "string" || type === "number" || type === "boolean") return type;
  if (type === "bigint") return "number";
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (value instanceof Uint8Array) return "bytes";
  return type === "object" ? "object" : "other";
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeOfValue(value) === "object";
}
