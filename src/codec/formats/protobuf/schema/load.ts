import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import protobuf from "protobufjs";
import { InputError, messageOf } from "../../../../support/errors.ts";
import { WITH_NOTES } from "./parse.ts";

export interface LoadedProto {
  /** Every message, with those of the imports. */
  messages: protobuf.Type[];
  /** The messages that the file itself declares. */
  ownMessages: protobuf.Type[];
}

/** Parses a `.proto` file and all that it imports. */
export function loadProto(file: string, protoPath: readonly string[]): LoadedProto {
  const root = new protobuf.Root();
  const loaded = new Set<string>();
  const missing: string[] = [];
  const importRoots = [...protoPath, ...foldersAbove(file), ".", protobufjsFolder()];

  function loadImports(importer: string, names: string[]): void {
    for (const name of names) {
      const bundled = protobuf.common.get(name);
      const path = bundled
        ? name
        : [...importRoots, dirname(importer)]
            .map((folder) => join(folder, name))
            .filter((candidate) => existsSync(candidate))
            .map((candidate) => realpathSync(candidate))
            .find((candidate) => candidate !== importer);
      if (path === undefined) missing.push(name);
      if (path === undefined || loaded.has(path)) continue;
      loaded.add(path);
      if (bundled) root.addJSON(bundled.nested ?? {});
      else loadImports(path, parseInto(root, path));
    }
  }

  const imports = parseInto(root, file);
  const ownMessages = messagesIn(root);
  loaded.add(realpathSync(file));
  loadImports(realpathSync(file), imports);
  try {
    // A missing import matters only if a type comes from it: many carry nothing but options.
    root.resolveAll();
  } catch (error) {
    throw new InputError(
      missing.length > 0
        ? `${file}: cannot find the import "${missing[0]}". Name the folder that it starts from with --proto-path.`
        : `${file}: ${messageOf(error)}. Declare or import it.`,
    );
  }
  return { messages: messagesIn(root), ownMessages };
}

/** Gives the names of the file's imports. */
function parseInto(root: protobuf.Root, path: string): string[] {
  if (!existsSync(path)) throw new InputError(`Cannot find the schema ${path}. Check the path.`);
  try {
    const text = new TextDecoder().decode(readFileSync(path));
    const { imports = [], weakImports = [] } = protobuf.parse(text, root, WITH_NOTES);
    return [...imports, ...weakImports];
  } catch (error) {
    throw new InputError(`${path} is not a valid .proto file: ${messageOf(error)}.`);
  }
}

function foldersAbove(path: string): string[] {
  const folder = dirname(resolve(path));
  return folder === resolve(path) ? [] : [folder, ...foldersAbove(folder)];
}

/** It holds `google/protobuf/descriptor.proto`, which files with custom options import. */
function protobufjsFolder(): string {
  return dirname(createRequire(import.meta.url).resolve("protobufjs"));
}

function messagesIn(namespace: protobuf.NamespaceBase): protobuf.Type[] {
  return namespace.nestedArray.flatMap((nested) => {
    if (nested instanceof protobuf.Type) return [nested, ...messagesIn(nested)];
    return nested instanceof protobuf.Namespace ? messagesIn(nested) : [];
  });
}
