import { join } from "node:path";
import { protobufFiles, readRecord, recordOf } from "../../codec/formats/protobuf/files.ts";
import { Renumbered, withEdits } from "../../codec/formats/protobuf/schema/edits.ts";
import { Breaking, extendLayout } from "../../codec/formats/protobuf/schema/extend.ts";
import { layoutOf, parseLayout } from "../../codec/formats/protobuf/schema/layout.ts";
import { fieldsOf, type Layout, messagesOf } from "../../codec/formats/protobuf/schema/model.ts";
import { fingerprint } from "../../codec/schema/fingerprint.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import type { Files } from "../draft.ts";
import type { Folder } from "../migrate.ts";

export const MAPPING_FILES = ["mapping.js", "mapping.d.ts"];
const NOTHING = { files: {}, changes: [] };

/** The first major version is in the folder itself, and the later ones in `v2`, `v3` and so on. */
export const nameIn = (major: number, name: string): string =>
  major > 1 ? `v${major}/${name}` : name;

/** `source` says whether the schema is a `.proto`: this version's own file, or another. */
export function draftUpdate(
  folder: Pick<Folder, "path" | "read">,
  major: number,
  schema: Schema,
  source: "own" | "other" | false,
): { files: Files; changes: string[] } {
  const name = nameIn(major, "schema.proto");
  const path = join(folder.path, name);
  const text = folder.read(name);
  if (text === undefined) return NOTHING;
  const record = readRecord(folder.read(nameIn(major, "mapping.js")));
  const isSameSchema = record?.fingerprint === fingerprint(schema);
  if (!record || !(isSameSchema || folder.read("codec.ts")?.includes(record.fingerprint))) {
    throw new InputError(
      `The mapping.js beside ${path} is missing, or older than codec.ts, so the deployed field numbers are unknown.\n` +
        `Nothing was written. Restore that file or the folder v${major + 1}, or delete schema.proto if no one uses it.`,
    );
  }

  const deployed = parseLayout(record.proto).layout;
  const written = recordOf(deployed);
  const edited = parseEdited(path, text, deployed);
  const given = source ? layoutOf(schema) : edited;
  // A user's own file may still have the package of an earlier version.
  const isNewPackage = source === "other" && isLater(given.package, edited.package);
  const { package: scope, options } = isNewPackage ? given : edited;

  let layout: Layout | undefined;
  try {
    layout = withEdits(deployed, { ...given, package: scope, options });
    if (isSameSchema && recordOf(layout) === written) return NOTHING;
    const extended = extendLayout(layout, schema, Boolean(source));
    const changes = retiredFields(layout, extended).map(
      (field) => `${name}: ${field} is not in the schema, so its number is now reserved`,
    );
    if (isSameSchema) changes.unshift(`your edits to ${name}`);
    return { files: filesIn(major, schema, extended), changes };
  } catch (error) {
    if (!(error instanceof Breaking)) throw error;
    // Older peers must keep a schema.proto that is true, and no number moves within a package.
    const isSpoilt = source === "own" || (!source && !layout);
    if (isSpoilt || (error instanceof Renumbered && !isNewPackage)) {
      throw new InputError(
        `Deployed protobuf peers would misread ${isSpoilt ? path : "the new schema"}: ${error.message}.\n` +
          "Nothing was written. Undo that edit. To change a type, edit schema.zod.ts, or give --schema a copy with a new package.",
      );
    }
    const next = isNewPackage ? given : { ...layoutOf(schema), ...nextPackage(edited) };
    const files = filesIn(major + 1, schema, next);
    // They differ from those on disk only if the folder was migrated as it was opened.
    for (const file of MAPPING_FILES.map((file) => nameIn(major, file))) {
      const kept = folder.read(file);
      if (kept !== undefined) files[file] = kept;
    }
    const news = `protobuf starts version ${major + 1}, in v${major + 1}/ with the package ${next.package}`;
    return { files, changes: [`${news}, since ${error.message}. ${name} stays, for older peers`] };
  }
}

export function filesIn(major: number, schema: Schema, layout: Layout): Files {
  const files = Object.entries(protobufFiles(schema, layout));
  return Object.fromEntries(files.map(([name, text]) => [nameIn(major, name), text]));
}

function parseEdited(path: string, text: string, deployed: Layout): Layout {
  try {
    return parseLayout(text, deployed.root.name).layout;
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}. Restore the deployed file.`);
  }
}

function retiredFields(before: Layout, after: Layout): string[] {
  return messagesOf(before).flatMap((type) => {
    const now = messagesOf(after).find(({ name }) => name === type.name);
    const numbers = new Set(fieldsOf(now ?? type).map(({ number }) => number));
    return fieldsOf(type).flatMap(({ name, number }) =>
      numbers.has(number) ? [] : `${type.name}.${name}`,
    );
  });
}

/** `shop.v2` gives `["shop", 2]`, and `shop` is version 1. */
function splitVersion(name: string): [stem: string, version: number] {
  const [, stem = "", version = 1] = /^(.*?)(?:(?:^|[./])v(\d+))?$/.exec(name) ?? [];
  return [stem, Number(version)];
}

function isLater(name: string, deployed: string): boolean {
  const [[stem, version], [oldStem, oldVersion]] = [splitVersion(name), splitVersion(deployed)];
  return stem !== oldStem || version > oldVersion;
}

/** One program may hold both versions, so Go's and Java's packages differ too. */
function nextPackage(layout: Layout): Pick<Layout, "package" | "options"> {
  const raise = (name: string, separator: string) => {
    const [stem, version] = splitVersion(name);
    return `${stem && stem + separator}v${version + 1}`;
  };
  const { go_package = ".", java_package } = layout.options as Record<string, string | undefined>;
  const options = {
    go_package: raise(go_package.replace(/;.*/, ""), "/"),
    ...(java_package && { java_package: raise(java_package, ".") }),
  };
  return { package: raise(layout.package, "."), options };
}
