import { toJsonSchema } from "../schema/to-json-schema.ts";
import { resolve, type SchemaNode } from "../schema/tree.ts";
import { compileConversion, emitChoice } from "./conversion.ts";
import type { Codec, CodecContext } from "./format.ts";
import { asJsonTypes, jsonCodec } from "./json.ts";
import { RUNTIME } from "./runtime.ts";

type Stringify = (value: unknown) => string;

export async function create(context: CodecContext): Promise<Codec> {
  if (RUNTIME === "browser") {
    throw new Error("fast-json-stringify has no browser build: it reads process.versions on load");
  }
  const { default: build } = await import("fast-json-stringify");
  const schema = asJsonTypes(context.schema);
  const serializerFor = (root: SchemaNode): Stringify => build(toJsonSchema({ ...schema, root }));

  const root = resolve(schema, schema.root);
  if (root.kind !== "union") return jsonCodec(context, serializerFor(root));

  // Each kind of message gets a serializer of its own, as each route does in Fastify.
  const stringify = compileConversion(schema, {
    changes: (node) => node === root,
    emit(_, scope) {
      const calls = root.variants.map((kind) => `${scope.constant(serializerFor(kind))}(value)`);
      return emitChoice(scope.variantTests(root), [...calls, "JSON.stringify(value)"]);
    },
  });
  return jsonCodec(context, stringify as Stringify);
}
