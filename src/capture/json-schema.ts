import { z } from "zod";
import type { Misfit } from "../codec/schema/misfit.ts";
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

const YAML_FILE = /\.ya?ml$/i;
/** Documents that hold schemas, by the key that gives their version. */
const API_DOCUMENTS = { asyncapi: "AsyncAPI", openapi: "OpenAPI", swagger: "OpenAPI" };

export function isJsonSchemaFile(file: string): boolean {
  return /\.json$/i.test(file) || YAML_FILE.test(file);
}

/** Reads a JSON Schema through zod's converter. `type` names one of its definitions. */
export async function readJsonSchema(file: string, type?: string): Promise<ZodSchema> {
  const { text } = await readTextFile(file, new Pacer({}));
  try {
    const json = YAML_FILE.test(file) ? JSON.stringify(Bun.YAML.parse(text)) : text;
    const document = JSON.parse(json, closeObject);
    refuseApiDocument(file, document);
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

function refuseApiDocument(file: string, document: unknown): void {
  for (const [key, name] of Object.entries(API_DOCUMENTS)) {
    if (!isRecord(document) || !(key in document)) continue;
    throw new InputError(
      `${file} is an ${name} document, and --schema takes the schema of the messages alone.\n` +
        'Save a message\'s JSON Schema (in AsyncAPI, its "payload") as a .json or .yaml file, with "oneOf" around several, and give that. Or leave out --schema to infer one.',
    );
  }
}

/** An unlisted key is valid by JSON Schema's own rules, so its refusal needs a reason. */
export function explainMisfit<Found extends Misfit>(misfit: Found): Found {
  if (misfit.problem !== "is not in the schema") return misfit;
  const problem =
    'is not in the schema, and a format that uses a schema sends only listed keys. List it under "properties", or give its object "additionalProperties": true, which sends that object as a map';
  return { ...misfit, problem };
}

/** JSON Schema allows unlisted keys by default, which would leave every object an untyped map. */
function closeObject(_key: string, node: unknown): unknown {
  const listsKeys = isRecord(node) && node.type === "object" && isRecord(node.properties);
  return listsKeys ? { additionalProperties: false, ...node } : node;
}
