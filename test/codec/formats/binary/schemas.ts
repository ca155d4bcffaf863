import { create } from "../../../../src/codec/formats/binary/index.ts";

export const [nothing, bool, float32, float64, string, bytes, any] = [
  "null",
  "bool",
  "float32",
  "float64",
  "string",
  "bytes",
  "any",
].map((kind) => ({ kind }));
export const decimal = { kind: "float64", decimal: true };
export const int = (bits) => ({ kind: "int", signed: true, bits });
export const uint = (bits) => ({ kind: "int", signed: false, bits });
export const literal = (value) => ({ kind: "literal", value });
export const enumOf = (members, open = false) => ({ kind: "enum", members, open });
export const array = (items) => ({ kind: "array", items });
export const tuple = (...items) => ({ kind: "tuple", items });
export const map = (values) => ({ kind: "map", values });
export const union = (...variants) => ({ kind: "union", variants });
export const ref = (name) => ({ kind: "ref", name });

/** A key that ends in `?` is optional; in `=`, its zero is the same as absence. */
export const object = (fields) => ({
  kind: "object",
  fields: Object.entries(fields).map(([key, type]) => ({
    name: key.replace(/[?=]$/, ""),
    type,
    optional: key.endsWith("?"),
    zeroIsAbsent: key.endsWith("="),
  })),
});

export const schemaOf = (root, definitions = {}) => ({ root, definitions });
export const codecOf = (root, definitions) => create({ schema: schemaOf(root, definitions) });

export const toHex = (data) =>
  Buffer.from(data)
    .toString("hex")
    .replace(/..(?!$)/g, "$& ");
export const fromHex = (hex) => Buffer.from(hex.replaceAll(" ", ""), "hex");
