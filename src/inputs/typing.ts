import { InputError } from "../errors.ts";
import { inferSchema } from "../schema/infer/index.ts";
import { findMisfit, type Misfit } from "../schema/misfit.ts";
import type { Schema } from "../schema/tree.ts";
import type { FileOptions } from "./options.ts";
import { toPlainValue } from "./plain-value.ts";
import type { Capture, Workload } from "./workload.ts";

const MIN_MESSAGES_FOR_A_HOLDOUT = 5;

/** Gives parsed JSON a schema, and turns it into that schema's plain values. */
export interface Typing {
  source: Workload["schemaSource"];
  apply(messages: unknown[]): TypedMessages;
}

interface TypedMessages {
  schema: Schema;
  samples: unknown[];
  misfits: (Misfit & { index: number })[];
  holdout?: Capture["holdout"];
}

/** The readers of users' schemas load on demand, since each brings a large library. */
export async function loadTyping({ schema, type, protoPath }: FileOptions): Promise<Typing> {
  const isProto = schema?.toLowerCase().endsWith(".proto");
  if (type !== undefined && schema === undefined) {
    throw new InputError("--type names a type in a schema. Add --schema FILE, or leave it out.");
  }
  if (protoPath?.length && !isProto) {
    throw new InputError("--proto-path is for a .proto. Add --schema FILE.proto, or leave it out.");
  }
  if (schema === undefined) return { source: "inferred", apply: infer };
  return isProto ? protoTyping(schema, { type, protoPath }) : zodTyping(schema, type);
}

function infer(samples: unknown[]): TypedMessages {
  return { schema: inferSchema(samples), samples, misfits: [], holdout: measureHoldout(samples) };
}

function measureHoldout(samples: unknown[]): Capture["holdout"] {
  if (samples.length < MIN_MESSAGES_FOR_A_HOLDOUT) return undefined;
  const seen = Math.floor((samples.length * 4) / 5);
  const schema = inferSchema(samples.slice(0, seen));
  const unseen = samples.slice(seen);
  const fitted = unseen.filter((sample) => !findMisfit(schema, sample)).length;
  return { tested: unseen.length, fitted };
}

async function protoTyping(file: string, options: FileOptions): Promise<Typing> {
  const { readProtoSchema } = await import("../formats/protobuf/schema/from-proto.ts");
  const { readProtoMessages } = await import("../formats/protobuf/schema/from-json.ts");
  const schema = readProtoSchema(file, options);
  return { source: "proto", apply: (messages) => readProtoMessages(schema, messages) };
}

async function zodTyping(file: string, exportName?: string): Promise<Typing> {
  const { readZodSchema } = await import("../schema/zod/from-zod.ts");
  const { schema, findBreach } = await readZodSchema(file, exportName);
  const apply = (messages: unknown[]): TypedMessages => {
    const samples = messages.map((json) =>
      findMisfit(schema, json) ? toPlainValue(schema, json) : json,
    );
    // The tree goes first: zod would strip an unknown key, and the payload would shrink unseen.
    const misfits = samples.flatMap((sample, index) => {
      const misfit = findMisfit(schema, sample) ?? findBreach(sample);
      return misfit ? [{ ...misfit, index }] : [];
    });
    return { schema, samples, misfits };
  };
  return { source: "zod", apply };
}
