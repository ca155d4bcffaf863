import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError, messageOf } from "./errors.ts";

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/**
 * Writes every file, keyed by its path, or replaces none. All are written in full beside their
 * places before the first is renamed into its own, and a rename needs no free space.
 * A caller that holds a lock gives a fixed `suffix`, and so reuses the drafts that a kill left.
 */
export function writeFilesAtomically(
  files: Record<string, string | Uint8Array>,
  suffix = String(process.pid),
): void {
  const draftOf = (path: string): string => join(dirname(path), `.${basename(path)}.${suffix}`);
  const drafted: string[] = [];
  try {
    for (const [path, content] of Object.entries(files)) {
      drafted.push(path);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draftOf(path), content, { flush: true });
    }
  } catch (error) {
    for (const draft of drafted.map(draftOf).filter(existsSync)) rmSync(draft);
    throw cannotWrite(drafted.at(-1) as string, error);
  }
  for (const path of drafted) renameSync(draftOf(path), path);
}

export function cannotWrite(path: string, cause: unknown): InputError {
  return new InputError(
    `Cannot write ${path}: ${messageOf(cause)}\n` +
      "No file was changed. Make room there, or choose another --out.",
  );
}
