import { basename } from "node:path";
import type { Schema } from "../../codec/schema/tree.ts";
import { builtInFolders, findFolder } from "../../stacks/folders.ts";
import { type Command, expand, MANIFEST_FILE, readManifest } from "../../stacks/manifest.ts";
import { InputError } from "../../support/errors.ts";
import type { Control } from "../../support/progress.ts";
import type { SchemaFiles } from "../protocol/server.ts";
import { buildServer } from "./build.ts";
import { formsOf, schemaFilesIn } from "./schema-files.ts";
import { setUp } from "./set-up.ts";

/** A server in another language, with its dependencies installed. */
export interface ServerProgram {
  name: string;
  /** Builds it for frames of this schema. The caller removes `scratchDir`. */
  prepare(schema: Schema, scratchDir: string, control: Control): Promise<PreparedServer>;
}

export interface PreparedServer extends Command {
  schemaFiles: SchemaFiles;
}

export async function findServer(nameOrPath: string, control: Control): Promise<ServerProgram> {
  const dir = findFolder(nameOrPath);
  if (!dir) {
    throw new InputError(
      `Unknown server "${nameOrPath}". Choose a JavaScript runtime, ${builtInFolders().join(", ")}, ` +
        `or the path of a folder that holds a ${MANIFEST_FILE}.`,
    );
  }
  const server = { name: basename(dir), dir, manifest: await readManifest(dir) };
  const cache = await setUp(server, control);
  return {
    name: server.name,
    async prepare(schema, scratchDir, control) {
      const forms = formsOf(schema);
      const build = await buildServer({ ...server, cache }, forms, scratchDir, control);
      const values = { cache, build, messageType: forms.messageType };
      const schemaFiles = schemaFilesIn(build, forms);
      return { ...expand(server, server.manifest.start, values), schemaFiles };
    },
  };
}
