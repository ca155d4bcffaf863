import { type Inference, infer } from "../codec/schema/infer/index.ts";
import { describeWarning } from "../codec/schema/infer/warnings.ts";
import { findMisfit, type Misfit } from "../codec/schema/misfit.ts";
import { isDesigned } from "../codec/schema/proto-hints.ts";
import type { Schema } from "../codec/schema/tree.ts";
import { InputError } from "../support/errors.ts";
import { forEachPausing } from "../support/progress.ts";
import { explainMisfit, isJsonSchemaFile, readJsonSchema } from "./json-schema.ts";
import type { FileOptions } from "./options.ts";
import type { Pacer } from "./pacer.ts";
import { toJsonValue, toPlainValue } from "./plain-value.ts";
import type { Workload } from "./workload.ts";

/** Gives decoded messages a schema, and turns them into that schema's plain values. */
export interface Typing {
  source: Workload["schemaSource"];
  /** The user's own, by which binary frames can be read. */
  schema?: Schema;
  apply(messages: unknown[], pacer: Pacer): Promise<TypedMessages>;
}

interface TypedMessages {
  schema: Schema;
  samples: unknown[];
  misfits: (Misfit & { index: number })[];
  holdout?: Inference["holdout"];
  warnings?: string[];
}

/** The readers of users' schemas load on demand, since each brings a large library. */
export async function loadTyping(options: FileOptions): Promise<Typing> {
  const { schema, type, protoPath } = options;
  const isProto = schema?.toLowerCase().endsWith(".proto");
  if (type !== undefined && schema === undefined) {
    throw new InputError("--type names a type in a schema. Add --schema FILE, or leave it out.");
  }
  if (protoPath?.length && !isProto) {
    throw new InputError("--proto-path is for a .proto. Add --schema FILE.proto, or leave it out.");
  }
  if (schema === undefined) return inferredTyping(options);
  return isProto ? protoTyping(schema, { type, protoPath }) : zodTyping(schema, type);
}

export function inferredTyping({ private: paths }: FileOptions): Typing {
  const apply: Typing["apply"] = async (samples, { control: { signal } }) => {
    const { warnings, ...inferred } = await infer(samples, { private: paths, signal });
    return { ...inferred, samples, misfits: [], warnings: warnings.map(describeWarning) };
  };
  return { source: "inferred", apply };
}

async function protoTyping(file: string, options: FileOptions): Promise<Typing> {
  const { readProtoSchema } = await import("../codec/formats/protobuf/schema/from-proto.ts");
  const { readProtoMessagesInSteps } = await import(
    "../codec/formats/protobuf/schema/from-json.ts"
  );
  const schema = readProtoSchema(file, options);
  const byProtoJson: Typing["apply"] = async (messages, pacer) => {
    const json: unknown[] = [];
    await forEachPausing(messages, pacer.control, (message) => json.push(toJsonValue(message)));
    const steps = readProtoMessagesInSteps(schema, json);
    for (let count = 0; ; count++) {
      const step = steps.next();
      if (step.done) return step.value;
      await pacer.tick(Math.min(1, count / messages.length));
    }
  };
  // A .proto that `generate` wrote describes the plain messages, and not protobuf's JSON.
  const apply = isDesigned(schema) ? checkAgainst(schema) : byProtoJson;
  return { source: "proto", schema, apply };
}

async function zodTyping(file: string, type?: string): Promise<Typing> {
  const { readZodSchema, toZodSource } = await import("../codec/schema/zod/from-zod.ts");
  const isJsonSchema = isJsonSchemaFile(file);
  const { schema, findBreach } = isJsonSchema
    ? toZodSource(file, await readJsonSchema(file, type))
    : await readZodSchema(file, type);
  const apply = checkAgainst(schema, findBreach, isJsonSchema ? explainMisfit : undefined);
  return { source: "zod", schema, apply };
}

/** `findBreach` checks what the tree cannot hold, such as a range. */
function checkAgainst(
  schema: Schema,
  findBreach?: (value: unknown) => Misfit | undefined,
  explain = (misfit: Misfit): Misfit => misfit,
): Typing["apply"] {
  return async (messages, pacer) => {
    const typed: TypedMessages = { schema, samples: [], misfits: [] };
    for (const [index, message] of messages.entries()) {
      await pacer.tick(index / messages.length);
      const sample = findMisfit(schema, message) ? toPlainValue(schema, message) : message;
      // The tree goes first: zod would strip an unknown key, and the payload would shrink unseen.
      const misfit = findMisfit(schema, sample) ?? findBreach?.(sample);
      typed.samples.push(sample);
      if (misfit) typed.misfits.push({ ...explain(misfit), index });
    }
    return typed;
  };
}
