// Most formats load the compiler, and the larger heap is collected less often. So all of them do.
import "../../codec/codegen/javascript.ts";
import { builtInFormat } from "../../codec/formats/catalog.ts";
import type { Codec, Format } from "../../codec/formats/format.ts";
import { pluginFrom } from "../../codec/formats/plugin.ts";
import { withStages } from "../../codec/formats/stages/index.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import type { FormatSpec } from "../protocol/case.ts";
import { parseSamples, type Samples } from "../protocol/samples.ts";
import type { Host } from "./host.ts";
import { keepPrivate } from "./redact.ts";

export async function loadSamples(host: Host, path: string): Promise<Samples> {
  const input = parseSamples(await host.readFile(path));
  keepPrivate(input);
  return input;
}

export async function loadPlugin(host: Host, path: string): Promise<Format> {
  return pluginFrom(await host.importModule(path));
}

/** With a batch, the codec's message is an array of the workload's messages. */
export function frameSchema(schema: Schema, batch: number): Schema {
  return batch === 1 ? schema : { ...schema, root: { kind: "array", items: schema.root } };
}

export function frameValues(samples: unknown[], batch: number): unknown[] {
  return batch === 1 ? samples : chunked(samples, batch);
}

export async function createCodec(
  host: Host,
  spec: FormatSpec,
  { schema, samples, shared }: Samples,
  batch: number,
): Promise<Codec> {
  const base = spec.pluginPath ? await loadPlugin(host, spec.pluginPath) : builtInFormat(spec.base);
  const codec = await withStages(base, spec.stages).create({
    schema: frameSchema(schema, batch),
    samples: frameValues(samples, batch),
    shared,
    single: batch === 1 ? undefined : { schema, samples },
  });
  if (typeof codec?.encode !== "function" || typeof codec.decode !== "function") {
    throw new Error("create must give an object with `encode` and `decode` functions");
  }
  if (codec.prepare && base.traits?.sameJob !== false) {
    throw new Error("prepare is untimed, so the format must declare `traits: { sameJob: false }`");
  }
  return codec;
}

export function chunked<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, chunk) =>
    items.slice(chunk * size, (chunk + 1) * size),
  );
}
