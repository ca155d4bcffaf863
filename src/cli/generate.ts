import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError, messageOf } from "../errors.ts";
import { writeCodecModule } from "../formats/binary/module.ts";
import { judgeFidelity } from "../formats/fidelity.ts";
import type { Codec } from "../formats/format.ts";
import { protobufFiles } from "../formats/protobuf/files.ts";
import { loadFileWorkloads } from "../inputs/files/index.ts";
import type { FileOptions, Workload } from "../inputs/workload.ts";
import type { Schema } from "../schema/tree.ts";
import { writeZodModule } from "../schema/zod/to-zod.ts";
import { printCapture, printWarning } from "./print.ts";

interface Output {
  path: string;
  text: string;
}

/** Writes codec.ts, schema.zod.ts and schema.proto. Every check comes before the first write. */
export async function generate(
  file: string,
  options: FileOptions & { out: string; force?: boolean },
): Promise<void> {
  const workloads = await loadFileWorkloads([file], options);
  const outputs: Output[] = [];
  for (const workload of workloads) {
    printCapture(workload);
    const socket = workload.name.slice(workload.name.lastIndexOf("#") + 1);
    const folder = workloads.length > 1 ? join(options.out, `socket-${socket}`) : options.out;
    const files = await filesFor(workload);
    for (const [name, text] of Object.entries(files)) {
      outputs.push({ path: join(folder, name), text });
    }
    const mapping = join(folder, "mapping.js");
    if (!files["mapping.js"] && existsSync(mapping)) {
      printWarning(`These messages need no mapping. If ${mapping} was generated, delete it.`);
    }
  }

  // A schema that was edited and given back is the source of the rest, and keeps its edits.
  const source = options.schema && resolve(options.schema);
  const toWrite = outputs.filter(({ path }) => resolve(path) !== source);
  refuseToOverwrite(toWrite, options.force);
  for (const output of outputs) {
    if (toWrite.includes(output)) write(output);
    console.log(`${toWrite.includes(output) ? "Wrote" : "Kept"} ${output.path}`);
  }
}

async function filesFor(workload: Workload): Promise<Record<string, string>> {
  const codec = writeCodecModule(workload.schema);
  checkRoundTrip(await runModule(codec), workload);
  return {
    "codec.ts": codec,
    "schema.zod.ts": writeZodModule(workload.schema),
    ...protobufFilesIfAny(workload.schema),
  };
}

function protobufFilesIfAny(schema: Schema): Record<string, string> {
  try {
    return protobufFiles(schema);
  } catch (error) {
    printWarning(`No schema.proto is written: ${messageOf(error)}`);
    return {};
  }
}

async function runModule(typescript: string): Promise<Codec> {
  const javascript = new Bun.Transpiler({ loader: "ts" }).transformSync(typescript);
  const url = URL.createObjectURL(new Blob([javascript], { type: "text/javascript" }));
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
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

function refuseToOverwrite(outputs: Output[], force = false): void {
  const existing = outputs.map(({ path }) => path).filter((path) => existsSync(path));
  const folder = existing.find((path) => statSync(path).isDirectory());
  if (folder) throw new InputError(`${folder} is a folder. Move it, or choose another --out.`);
  if (existing.length === 0 || force) return;
  throw new InputError(
    `${existing.join(", ")} already ${existing.length === 1 ? "exists" : "exist"}.\n` +
      "Nothing was written. Add --force to overwrite, or choose another --out.",
  );
}

function write({ path, text }: Output): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}\nChoose another --out.`);
  }
}
