import { join } from "node:path";
import { protobufFiles, readRecord } from "../../codec/formats/protobuf/files.ts";
import { Renumbered, withEdits } from "../../codec/formats/protobuf/schema/edits.ts";
import { Breaking, extendLayout } from "../../codec/formats/protobuf/schema/extend.ts";
import { layoutOf, parseLayout } from "../../codec/formats/protobuf/schema/layout.ts";
import { fieldsOf, type Layout, messagesOf } from "../../codec/formats/protobuf/schema/model.ts";
import { printLayout } from "../../codec/formats/protobuf/schema/to-proto.ts";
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

  let layout = parseLayout(record.proto).layout;
  const written = printLayout(layout);
  const wanted = source ? layoutOf(schema) : parseEdited(path, text, layout);
  let isEditAtFault = true;
  try {
    layout = withEdits(layout, wanted);
    if (isSameSchema && printLayout(layout) === written) return NOTHING;
    isEditAtFault = false;
    const extended = extendLayout(layout, schema, Boolean(source));
    const changes = retiredFields(layout, extended).map(
      (field) => `${name}: ${field} is not in the schema, so its number is now reserved`,
    );
    if (isSameSchema) changes.unshift(`your edits to ${name}`);
    return { files: filesIn(major, schema, extended), changes };
  } catch (error) {
    if (!(error instanceof Breaking)) throw error;
    const isRenumbered = error instanceof Renumbered && wanted.package === layout.package;
    if (source === "other" ? isRenumbered : source === "own" || isEditAtFault) {
      throw new InputError(
        `Deployed protobuf peers would misread ${source === "other" ? "the new schema" : path}: ${error.message}.\n` +
          "Nothing was written. Undo that edit. To change a type, edit schema.zod.ts, or give --schema a copy with a new package.",
      );
    }
    const next =
      source && wanted.package !== layout.package
        ? wanted
        : successor(layout, layoutOf(schema), major + 1);
    const kept = MAPPING_FILES.map((file) => nameIn(major, file)).flatMap((file) => {
      const text = folder.read(file);
      return text === undefined ? [] : [[file, text]];
    });
    return {
      files: { ...Object.fromEntries(kept), ...filesIn(major + 1, schema, next) },
      changes: [
        `protobuf starts version ${major + 1}, in v${major + 1}/ with the package ${next.package}, since ${error.message}. ${name} stays as it is, for older peers`,
      ],
    };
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

/** `next` in a package of its own, so that one program can hold both versions. */
function successor(deployed: Layout, next: Layout, major: number): Layout {
  const raise = (name: string, separator: string) => {
    const [, stem, number] = /^(.*?)(?:(?:^|[./])v(\d+))?$/.exec(name) as string[];
    return `${stem ? stem + separator : ""}v${number ? Number(number) + 1 : major}`;
  };
  const { go_package, java_package } = deployed.options as Record<string, string | undefined>;
  const options = {
    go_package: raise(go_package?.split(";")[0] ?? ".", "/"),
    ...(java_package && { java_package: raise(java_package, ".") }),
  };
  return { ...next, package: raise(deployed.package, "."), options };
}
