import { join } from "node:path";
import { z } from "zod";
import type { Workload } from "../../capture/workload.ts";
import { InputError, messageOf } from "../../support/errors.ts";
import type { Files } from "../draft.ts";
import type { Folder } from "../migrate.ts";
import type { GenerateSettings } from "../options.ts";
import { socketOf } from "./sockets.ts";

export const MANIFEST = "wirebench.json";

// Strict, since a misspelt key would otherwise make private fields public.
const manifestSchema = z.strictObject({
  /** Every path that `--private` has named. */
  private: z.array(z.string()).default([]),
  /** A digest of the address of the folder's socket. */
  socket: z.string().optional(),
});

/** What a folder remembers that its code does not tell. */
type Manifest = z.infer<typeof manifestSchema>;

export function readManifest(folder: Folder): Manifest {
  try {
    // Trimming takes off a byte order mark too.
    return manifestSchema.parse(JSON.parse(folder.read(MANIFEST)?.trim() ?? "{}"));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(
      `Cannot read ${join(folder.path, MANIFEST)}, which lists the private fields: ${cause}\n` +
        "Nothing was written. Correct or restore that file.",
    );
  }
}

/** The file, if it has something new to remember. An address alone is no reason to write. */
export function draftManifest(
  folder: Folder,
  workload: Workload,
  settings: GenerateSettings,
  isChanged: boolean,
): Files {
  const saved = readManifest(folder);
  const paths = [...new Set([...saved.private, ...(settings.private ?? [])])];
  const socket = (settings.update && saved.socket) || socketOf(workload);
  if (paths.length === saved.private.length && (socket === saved.socket || !isChanged)) return {};
  return { [MANIFEST]: `${JSON.stringify({ private: paths, socket }, null, 2)}\n` };
}
