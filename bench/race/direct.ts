import { AvroLayout } from "../../src/codec/formats/avro/layout.ts";
import { compileProtobuf } from "../../src/codec/formats/protobuf/compile.ts";
import { toJsonSchema } from "../../src/codec/schema/to-json-schema.ts";
import type { Format } from "../../src/index.ts";

/** Each library called as its own documentation shows, with no adapter and no conversion. */
export const DIRECT: Record<string, Format["create"]> = {
  json: () => ({ encode: (v) => JSON.stringify(v), decode: (data) => JSON.parse(data as string) }),

  async "fast-json"({ schema }) {
    const { default: build } = await import("fast-json-stringify");
    return { encode: build(toJsonSchema(schema)), decode: (data) => JSON.parse(data as string) };
  },

  "protobuf-unchecked"({ schema }) {
    const { type } = compileProtobuf(schema);
    return {
      encode: (value) => type.encode(value as object).finish(),
      decode: (data) => type.decode(data as Uint8Array),
    };
  },

  async "msgpackr-records"({ samples }) {
    const { Packr } = await import("msgpackr");
    const packr = new Packr({ structures: [] });
    for (const sample of samples) packr.pack(sample);
    return { encode: (v) => packr.pack(v), decode: (data) => packr.unpack(data as Uint8Array) };
  },

  async avro({ schema }) {
    const { default: avsc } = await import("avsc");
    const type = avsc.Type.forSchema(new AvroLayout(schema, () => false).write() as never);
    return { encode: (v) => type.toBuffer(v), decode: (data) => type.fromBuffer(data as Buffer) };
  },
};
