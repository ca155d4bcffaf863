import * as fury from "@furyjs/fury";
import type { Codec, Format } from "../../../src/codec/formats/format.ts";
import type { Schema, SchemaNode } from "../../../src/codec/schema/tree.ts";
import { cannotCarry, ifCarried, soleType } from "./carrying.ts";

const { Type } = fury;
/** Runtimes differ on what the default export of a CommonJS package is. */
const Fury = (fury.default as unknown as typeof fury).default ?? fury.default;

const SCALARS: Record<string, () => fury.TypeDescription> = {
  bool: Type.bool,
  float32: Type.float,
  float64: Type.double,
  string: Type.string,
  bytes: Type.binary,
  any: Type.any,
};

function describe(schema: Schema, node: SchemaNode, tag: string): fury.TypeDescription {
  const type = soleType(schema, node);
  const inner = (child: SchemaNode, index: number) => describe(schema, child, `${tag}${index}_`);
  switch (type.kind) {
    case "int":
      // Its 64-bit integers come back as BigInts, and more slowly.
      return type.bits === 64
        ? Type.double()
        : Type[`${type.signed ? "int" : "uint"}${type.bits}`]();
    case "array":
      return Type.array(inner(type.items, 0));
    case "tuple":
      return Type.tuple(type.items.map(inner));
    case "object": {
      const fields = type.fields.map(({ name, type }, index) => [name, inner(type, index)]);
      return Type.object(tag, Object.fromEntries(fields));
    }
    default:
      return SCALARS[type.kind]?.() ?? cannotCarry(type);
  }
}

export default {
  name: "fury",
  create(context) {
    const { schema } = context;
    // Its fast settings, but for the optional native add-on, which needs a compiler and V8.
    const { serialize, deserialize } = new Fury({
      refTracking: false,
      useSliceString: true,
    }).registerSerializer(describe(schema, schema.root, "t"));
    return ifCarried({ encode: serialize, decode: deserialize } as Codec, context);
  },
} satisfies Format;
