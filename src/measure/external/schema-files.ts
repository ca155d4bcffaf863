import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  describeProtobuf,
  type ProtobufDescription,
} from "../../codec/formats/protobuf/descriptor.ts";
import { type JsonSchema, toJsonSchema } from "../../codec/schema/to-json-schema.ts";
import type { Leaf, Schema } from "../../codec/schema/tree.ts";
import type { SchemaFiles } from "../protocol/server.ts";

/** A schema in the forms that other languages read. */
export type SchemaForms = ProtobufDescription & { jsonSchema: string };

export function formsOf(schema: Schema): SchemaForms {
  const jsonSchema = JSON.stringify(toJsonSchema(schema, typingKeywords));
  return { ...describeProtobuf(schema), jsonSchema };
}

/** The names are fixed, since a server's build finds the files by them. */
export function schemaFilesIn(dir: string, { messageType }: SchemaForms): Required<SchemaFiles> {
  return {
    protoPath: join(dir, "schema.proto"),
    descriptorSetPath: join(dir, "schema.binpb"),
    jsonSchemaPath: join(dir, "schema.json"),
    messageType,
  };
}

export async function writeSchemaFiles(forms: SchemaForms, dir: string): Promise<void> {
  const files = schemaFilesIn(dir, forms);
  await writeFile(files.protoPath, forms.proto);
  await writeFile(files.descriptorSetPath, forms.descriptorSet);
  await writeFile(files.jsonSchemaPath, forms.jsonSchema);
}

/** What a typed language must know of the leaves at one place, beyond their JSON type. */
function typingKeywords(merged: Leaf[]): JsonSchema {
  const leaves = merged.filter(({ kind }) => kind !== "null");
  const fields = leaves.flatMap((leaf) => (leaf.kind === "object" ? leaf.fields : []));
  const zeroIsAbsent = fields.filter((field) => field.zeroIsAbsent).map(({ name }) => name);
  if (zeroIsAbsent.length > 0) return { "x-zeroIsAbsent": zeroIsAbsent };
  // JSON spells such a value with one type, and MessagePack and CBOR with the other.
  if (leaves.some(({ proto }) => proto?.quoted || proto?.numeric)) {
    return { type: ["number", "string"] };
  }
  const format = leaves.map(formatOf).find(Boolean);
  if (!format) return {};
  return leaves.every((leaf) => fitsFormat(leaf, format)) ? { format } : { type: undefined };
}

/** OpenAPI's names for the values that a plain string or a 32-bit integer cannot hold. */
function formatOf(leaf: Leaf): string | undefined {
  if (leaf.kind === "int" && leaf.bits === 64) return leaf.signed ? "int64" : "uint64";
  return leaf.kind === "bytes" ? "byte" : undefined;
}

function fitsFormat(leaf: Leaf, format: string): boolean {
  if (leaf.kind !== "int" || leaf.bits === 64) return formatOf(leaf) === format;
  return format === "int64" || (format === "uint64" && !leaf.signed);
}
