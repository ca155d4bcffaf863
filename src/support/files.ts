import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError, messageOf } from "./errors.ts";

/**
 * Writes every file, keyed by its path, or replaces none. All are written in full beside their
 * places before the first is renamed into its own, and a rename needs no free space.
 */
export function writeFilesAtomically(files: Record<string, string | Uint8Array>): void {
  const draftOf = (path: string): string =>
    join(dirname(path), `.${basename(path)}.${process.pid}`);
  const drafted: string[] = [];
  try {
    for (const [path, content] of Object.entries(files)) {
      drafted.push(path);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draftOf(path), content, { flush: true });
    }
  } catch (error) {
    for (const draft of drafted.map(draftOf).filter(existsSync)) rmSync(draft);
    throw new InputError(
      `Cannot write ${drafted.at(-1)}: ${messageOf(error)}\n` +
        "No file was changed. Make room there, or choose another --out.",
    );
  }
  for (const path of drafted) renameSync(draftOf(path), path);
}
