import { z } from "zod";
import { isRecord } from "../codec/schema/value-type.ts";
import type { ZodSchema } from "../codec/schema/zod/definition.ts";
import { InputError, messageOf, unknownName } from "../support/errors.ts";
import { readTextFile } from "./file.ts";
import { Pacer } from "./pacer.ts";

const KEYWORDS = [
  "$schema",
  "$ref",
  "$defs",
  "definitions",
  "properties",
  "items",
  "anyOf",
  "oneOf",
  "allOf",
];

/** Reads a JSON Schema through zod's converter. `type` names one of its definitions. */
export async function readJsonSchema(file: string, type?: string): Promise<ZodSchema> {
  const { text } = await readTextFile(file, new Pacer({}));
  try {
    const document = JSON.parse(text, closeObject);
    if (!isRecord(document) || !KEYWORDS.some((keyword) => keyword in document)) {
      throw new Error('it has no keyword such as "$schema" or "properties"');
    }
    const section = "definitions" in document ? "definitions" : "$defs";
    const definitions = Object(document[section]);
    if (type !== undefined && !Object.hasOwn(definitions, type)) {
      throw unknownName(`definition in ${file}`, type, Object.keys(definitions));
    }
    const root =
      type === undefined ? document : { $ref: `#/${section}/${type}`, [section]: definitions };
    const defaultTarget = section === "definitions" ? "draft-7" : "draft-2020-12";
    return z.fromJSONSchema(root, { defaultTarget }) as unknown as ZodSchema;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `Cannot read ${file} as JSON Schema: ${messageOf(error)}.\nGive a .proto or a zod module, or leave out --schema to infer one.`,
    );
  }
}

/** JSON Schema allows unlisted keys by default, which would leave every object an untyped map. */
function closeObject(_key: string, node: unknown): unknown {
  const listsKeys = isRecord(node) && node.type === "object" && isRecord(node.properties);
  return listsKeys ? { additionalProperties: false, ...node } : node;
}
