import { PbfReader, PbfWriter } from "pbf";
import { compile, type ProtoField, type ProtoSchema } from "pbf/compile";
import type { Codec, Format } from "../../../src/codec/formats/format.ts";
import { RUNTIME } from "../../../src/codec/formats/runtime.ts";
import { Slab } from "../../../src/codec/formats/slab.ts";
import type { Schema, SchemaNode } from "../../../src/codec/schema/tree.ts";
import { cannotCarry, ifCarried, soleType } from "./carrying.ts";

const SCALARS: Record<string, string> = {
  bool: "bool",
  float32: "float",
  float64: "double",
  string: "string",
  bytes: "bytes",
};

/** Compiles the schema with pbf's own compiler, and gives the root message's two functions. */
function compileRoot(schema: Schema) {
  const messages: ProtoSchema[] = [];

  function typeName(node: SchemaNode): string {
    const type = soleType(schema, node);
    if (type.kind === "int") return type.signed ? "sint64" : "uint64";
    if (type.kind !== "object") return SCALARS[type.kind] ?? cannotCarry(type);
    const fields = type.fields.map(({ name, type }, index): ProtoField => {
      return { name, tag: index + 1, options: {}, ...fieldType(type) };
    });
    const name = `Message${messages.length}`;
    messages.push({ name, fields });
    return name;
  }

  function fieldType(node: SchemaNode): Pick<ProtoField, "type" | "repeated" | "map"> {
    const type = soleType(schema, node);
    if (type.kind === "array") return { type: typeName(type.items), repeated: true };
    if (type.kind !== "map") return { type: typeName(type) };
    return { type: "map", map: { from: "string", to: typeName(type.values) } };
  }

  const root = typeName(schema.root);
  const compiled = compile({ syntax: 3, messages });
  return { read: compiled[`read${root}`], write: compiled[`write${root}`] };
}

export default {
  name: "pbf",
  create(context) {
    const { read, write } = compileRoot(context.schema);
    // One writer, whose buffer grows once, and each runtime's cheapest copy out of it.
    const writer = new PbfWriter();
    const slab = new Slab();
    const codec: Codec = {
      encode(value) {
        writer.pos = 0;
        write(value, writer);
        const { buf, pos } = writer;
        return RUNTIME === "bun" ? buf.slice(0, pos) : slab.copy(buf.subarray(0, pos));
      },
      decode: (data) => read(new PbfReader(data as Uint8Array)),
    };
    return ifCarried(codec, context);
  },
} satisfies Format;
