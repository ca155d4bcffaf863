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
import type { Folder } from "../migrate.ts";
import type { GenerateSettings } from "../options.ts";
import { draftProtobuf } from "../protobuf/index.ts";
import { type Deployed, readDeployed } from "./deployed.ts";
import {
  fileOf,
  listOldVersions,
  type OldVersion,
  readOldVersion,
  writeVersionsModule,
} from "./versions.ts";
import { type Widened, widenZodFile } from "./widen.ts";

const ZOD_FILE = "schema.zod.ts";

/** Makes a new version of the folder's codec if its schema must change, or was changed by hand. */
export async function draftUpdate(
  folder: Folder,
  given: Workload,
  settings: GenerateSettings,
): Promise<Draft> {
  const deployed = readDeployed(join(folder.path, "codec.ts"), read(folder, "codec.ts"));
  const zodText = read(folder, ZOD_FILE);
  // A schema given with --schema is the user's own source, and is taken as it is.
  const isWidened = given.schemaSource === "inferred";
  const { before, schema, samples, changes, text } = isWidened
    ? await widenZodFile(join(folder.path, ZOD_FILE), zodText, given.samples, settings)
    : await replaceZodFile(join(folder.path, ZOD_FILE), given);
  const workload = { ...given, schema, samples };
  const created: Files = {};
  const updated: Files = {};

  const isNewVersion = !isVersionOf(schema, deployed);
  if (isNewVersion) {
    updated["codec.ts"] = await checkedCodec(workload, settings);
    if (!isWidened) changes.push(`the schema is now that of ${settings.schema}`);
    else if (!isVersionOf(before, deployed)) changes.unshift(`your edits to ${ZOD_FILE}`);
  }
  if (isWidened ? text !== zodText : isNewVersion) {
    const losesEdits = !isWidened && zodText !== writeZodModule(before);
    (losesEdits ? created : updated)[ZOD_FILE] = text;
  }

  // Written afresh where its schema is known: the same bytes, with this release's checks.
  const isKnown = isNewVersion && isVersionOf(before, deployed);
  const replaced = { ...deployed, text: isKnown ? writeCodecModule(before) : deployed.text };
  const versions = draftVersions(folder, schema, isNewVersion && replaced, settings.keep);
  const protobuf = await draftProtobuf(folder, schema, settings);
  return {
    workload,
    created,
    updated: { ...updated, ...versions.files, ...protobuf.files },
    removed: [...versions.removed, ...protobuf.removed],
    changes: [...changes, ...versions.changes, ...protobuf.changes],
    capturedValues: isWidened ? newValues(before, schema) : [],
  };
}

/** What is to become of versions.ts and the old codecs, which `replaced` joins. */
function draftVersions(
  folder: Folder,
  schema: Schema,
  replaced: Deployed | false,
  keep = Infinity,
): { files: Files; removed: string[]; changes: string[] } {
  const numbers = listOldVersions(folder);
  const added = replaced && { ...replaced, number: (numbers[0] ?? 0) + 1 };
  const kept: OldVersion[] = [];
  const [removed, changes]: [string[], string[]] = [[], []];
  for (const number of added ? [added.number, ...numbers] : numbers) {
    const isAdded = added && added.number === number;
    const version = isAdded ? added : readOldVersion(folder, number);
    const name = fileOf({ number });
    // An edit that was undone brings back an old protocol, which the newest codec then serves.
    const isRetired = kept.length + 1 >= keep || (version && isVersionOf(schema, version));
    if (isRetired) {
      changes.push(`retired ${version?.protocol ?? name}`);
      if (version && !isAdded) removed.push(name);
    } else if (version) kept.push(version);
    else {
      throw new InputError(
        `${join(folder.path, name)} is missing, and versions.ts serves clients with it.\n` +
          `Nothing was written. Restore that file, or retire those clients with --keep ${kept.length + 1}.`,
      );
    }
  }
  const files: Files = added && kept[0] === added ? { [fileOf(added)]: added.text } : {};
  const isLost = kept.length > 0 && folder.read("versions.ts") === undefined;
  if (added || changes.length > 0 || isLost) {
    files["versions.ts"] = writeVersionsModule(schema, kept);
  }
  return { files, removed, changes };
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
