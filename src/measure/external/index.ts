import { basename, resolve } from "node:path";
import type { Schema } from "../../codec/schema/tree.ts";
import { builtInFolders, findFolder } from "../../stacks/folders.ts";
import { type Command, expand, MANIFEST_FILE, readManifest } from "../../stacks/manifest.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import type { Control } from "../../support/progress.ts";
import { ProcessSupervisor } from "../process/supervisor.ts";
import type { SchemaFiles } from "../protocol/server.ts";
import { runStep } from "./run-step.ts";
import { writeSchemaFiles } from "./schema-files.ts";
import { setUp } from "./set-up.ts";

/** A server in another language, with its dependencies installed. */
export interface ServerProgram {
  name: string;
  /** Builds it for frames of this schema, in a folder that the caller removes. */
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
    async prepare(schema, scratchDir, { signal }) {
      const build = resolve(scratchDir);
      const schemaFiles = await writeSchemaFiles(schema, build);
      const values = { cache, build, messageType: schemaFiles.messageType };
      await using supervisor = new ProcessSupervisor({ out: build, signal });
      for (const step of server.manifest.build) {
        await runStep(supervisor, expand(server, step, values)).catch((error) => {
          signal?.throwIfAborted();
          throw new Error(`the ${server.name} server did not build: ${messageOf(error)}`);
        });
      }
      return { ...expand(server, server.manifest.start, values), schemaFiles };
    },
  };
}
