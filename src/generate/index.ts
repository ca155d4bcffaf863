import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { evaluate } from "../codegen/javascript.ts";
import { InputError, messageOf } from "../errors.ts";
import { writeFilesAtomically } from "../files.ts";
import { writeCodecModule } from "../formats/binary/module.ts";
import { judgeFidelity } from "../formats/fidelity.ts";
import type { Codec } from "../formats/format.ts";
import { protobufFiles } from "../formats/protobuf/files.ts";
import { loadFileWorkloads } from "../inputs/index.ts";
import type { Workload } from "../inputs/workload.ts";
import { parseOptions } from "../options.ts";
import { writeZodModule } from "../schema/zod/to-zod.ts";
import { type GenerateOptions, generateOptions } from "./options.ts";

export type { GenerateOptions };

export interface Generated {
  /** The paths of the files that were written. */
  written: string[];
  /** The paths of the files that were left as they were. */
  kept: string[];
}

/** Writes codec.ts, schema.zod.ts and schema.proto. Every check comes before the first write. */
export async function generate(given: GenerateOptions): Promise<Generated> {
  const { files, out, force, ...options } = parseOptions(generateOptions, given);
  if (!out) throw new InputError("generate needs --out, the folder to write to.");
  const warn = (text: string) => options.onProgress?.({ type: "warning", text });
  const workloads = await loadFileWorkloads(files, options);
  const outputs: Record<string, string> = {};
  for (const workload of workloads) {
    const { name, schema, capture } = workload;
    options.onProgress?.({ type: "note", text: `${name}: ${capture?.summary.join(" ")}` });
    capture?.warnings.forEach(warn);
    const folder = workloads.length > 1 ? join(out, `socket-${name.split("#").at(-1)}`) : out;
    const codec = writeCodecModule(schema);
    checkRoundTrip(evaluate<Codec>(codec), workload);
    const texts = { "codec.ts": codec, "schema.zod.ts": writeZodModule(schema) };
    try {
      Object.assign(texts, protobufFiles(schema));
    } catch (error) {
      warn(`No schema.proto is written: ${messageOf(error)}`);
    }
    for (const [file, text] of Object.entries(texts)) outputs[join(folder, file)] = text;
    const mapping = join(folder, "mapping.js");
    if (!outputs[mapping] && existsSync(mapping)) {
      warn(`These messages need no mapping. If ${mapping} was generated, delete it.`);
    }
  }

  // A schema that was edited and given back is the source of the rest, and keeps its edits.
  const source = options.schema && resolve(options.schema);
  const kept = Object.keys(outputs).filter((path) => resolve(path) === source);
  for (const path of kept) delete outputs[path];
  refuseToOverwrite(Object.keys(outputs), force);
  options.signal?.throwIfAborted();
  writeFilesAtomically(outputs);
  return { written: Object.keys(outputs), kept };
}

function checkRoundTrip(codec: Codec, { name, schema, samples }: Workload): void {
  for (const [index, sample] of samples.entries()) {
    try {
      const { level, path, note } = judgeFidelity(
        schema,
        sample,
        codec.decode(codec.encode(sample)),
      );
      if (level === "lossy") throw new Error(`at ${path}, ${note}`);
    } catch (error) {
      throw new InputError(
        `${name}: the codec cannot carry message ${index + 1}: ${messageOf(error)}\n` +
          "Nothing was written. Correct that message, or leave it out.",
      );
    }
  }
}

function refuseToOverwrite(paths: string[], force = false): void {
  const existing = paths.filter((path) => existsSync(path));
  const folder = existing.find((path) => statSync(path).isDirectory());
  if (folder) throw new InputError(`${folder} is a folder. Move it, or choose another --out.`);
  if (existing.length === 0 || force) return;
  throw new InputError(
    `${existing.join(", ")} already ${existing.length === 1 ? "exists" : "exist"}.\n` +
      "Nothing was written. Add --force to overwrite, or choose another --out.",
  );
}
