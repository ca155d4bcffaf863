// @ts-expect-error: the package has no typings
import schemapack from "schemapack";
import type { Format } from "../../../src/codec/formats/format.ts";
import type { Schema, SchemaNode } from "../../../src/codec/schema/tree.ts";
import { cannotCarry, ifCarried, soleType } from "./carrying.ts";

const SCALARS: Record<string, string> = {
  bool: "boolean",
  float32: "float32",
  float64: "float64",
  string: "string",
  bytes: "buffer",
};

function describe(schema: Schema, node: SchemaNode): unknown {
  const type = soleType(schema, node);
  switch (type.kind) {
    case "int":
      return type.bits === 64 ? "float64" : `${type.signed ? "int" : "uint"}${type.bits}`;
    case "array":
      return [describe(schema, type.items)];
    case "tuple":
      return type.items.map((item) => describe(schema, item));
    case "object":
      return Object.fromEntries(
        type.fields.map(({ name, type }) => [name, describe(schema, type)]),
      );
    default:
      return SCALARS[type.kind] ?? cannotCarry(type);
  }
}

export default {
  name: "schemapack",
  create(context) {
    const { schema } = context;
    // Its README offers turning validation off. `binary` keeps all of its own.
    const { encode, decode } = schemapack.build(describe(schema, schema.root), false);
    // It would copy bytes that are not a Buffer.
    const asBuffer = (bytes: Uint8Array) =>
      bytes instanceof Buffer ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    return ifCarried({ encode, decode: (data) => decode(asBuffer(data as Uint8Array)) }, context);
  },
} satisfies Format;
