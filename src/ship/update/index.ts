import { join } from "node:path";
import type { Workload } from "../../capture/workload.ts";
import { writeCodecModule } from "../../codec/formats/binary/module.ts";
import { fingerprint } from "../../codec/schema/fingerprint.ts";
import {
  type CapturedValues,
  listCapturedValues,
} from "../../codec/schema/infer/captured-values.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import { readZodSchema } from "../../codec/schema/zod/from-zod.ts";
import { writeZodModule } from "../../codec/schema/zod/to-zod.ts";
import { InputError } from "../../support/errors.ts";
import { checkedCodec, type Draft, type Files } from "../draft.ts";
import { type Folder, openFolder } from "../migrate.ts";
import type { GenerateSettings } from "../options.ts";
import { draftProtobuf } from "../protobuf/index.ts";
import { type Deployed, readDeployed } from "./deployed.ts";
import { fileOf, readOldVersions, writeVersionsModule } from "./versions.ts";
import { type Widened, widenZodFile } from "./widen.ts";

const ZOD_FILE = "schema.zod.ts";

/** Makes a new version of the folder's codec if its schema must change, or was changed by hand. */
export async function draftUpdate(
  folder: string,
  given: Workload,
  settings: GenerateSettings,
): Promise<Draft> {
  const opened = await openFolder(folder);
  const deployed = readDeployed(join(folder, "codec.ts"), read(opened, "codec.ts"));
  const zodText = read(opened, ZOD_FILE);
  // A schema given with --schema is the user's own source, and is taken as it is.
  const isWidened = given.schemaSource === "inferred";
  const { before, schema, samples, changes, text } = isWidened
    ? await widenZodFile(join(folder, ZOD_FILE), zodText, given.samples, settings)
    : await replaceZodFile(join(folder, ZOD_FILE), given);
  const workload = { ...given, schema, samples };
  const created: Files = {};
  const updated: Files = {};
  const versions = readOldVersions(folder);

  const isNewVersion = !isVersionOf(schema, deployed);
  const number = (versions[0]?.number ?? 0) + 1;
  if (isNewVersion) {
    updated["codec.ts"] = await checkedCodec(workload, settings);
    versions.unshift({ ...deployed, number });
    if (!isWidened) changes.push(`the schema is now that of ${settings.schema}`);
    else if (!isVersionOf(before, deployed)) changes.unshift(`your edits to ${ZOD_FILE}`);
  }
  if (isWidened ? text !== zodText : isNewVersion) {
    const losesEdits = !isWidened && zodText !== writeZodModule(before);
    (losesEdits ? created : updated)[ZOD_FILE] = text;
  }

  // An edit that was undone brings back an old protocol, which the newest codec then serves.
  const kept = versions
    .filter((version) => !isVersionOf(schema, version))
    .slice(0, (settings.keep ?? Infinity) - 1);
  const retired = versions.filter((version) => !kept.includes(version));
  if (kept[0]?.number === number) {
    // Written afresh where its schema is known: the same bytes, with this release's checks.
    const isKnown = isVersionOf(before, deployed);
    updated[fileOf(kept[0])] = isKnown ? writeCodecModule(before) : deployed.text;
  }
  if (isNewVersion || retired.length > 0) {
    updated["versions.ts"] = writeVersionsModule(schema, kept);
  }
  const protobuf = await draftProtobuf(opened, schema, settings);
  return {
    workload,
    created,
    updated: { ...updated, ...protobuf.files },
    removed: [
      ...retired.filter((version) => version.number !== number).map(fileOf),
      ...protobuf.removed,
    ],
    changes: [
      ...changes,
      ...retired.map(({ protocol }) => `retired ${protocol}`),
      ...protobuf.changes,
    ],
    capturedValues: isWidened ? newValues(before, schema) : [],
  };
}

function read(folder: Folder, name: string): string {
  const text = folder.read(name);
  if (text !== undefined) return text;
  throw new InputError(
    `--update needs ${join(folder.path, name)}, which does not exist.\n` +
      "Give --out the folder that generate wrote, or leave out --update to start one.",
  );
}

function isVersionOf(schema: Schema, { protocol }: Deployed): boolean {
  return protocol.endsWith(fingerprint(schema));
}

async function replaceZodFile(path: string, { schema, samples }: Workload): Promise<Widened> {
  const before = (await readZodSchema(path)).schema;
  return { before, schema, samples, changes: [], text: writeZodModule(schema) };
}

function newValues(before: Schema, after: Schema): CapturedValues[] {
  const known = new Map(listCapturedValues(before).map(({ path, values }) => [path, values]));
  return listCapturedValues(after)
    .map(({ path, values }) => ({
      path,
      values: values.filter((value) => !known.get(path)?.includes(value)),
    }))
    .filter(({ values }) => values.length > 0);
}
