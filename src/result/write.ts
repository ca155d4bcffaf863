import {
  accessSync,
  constants,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../errors.ts";
import { RESULT_FILE, type Result, resultSchema } from "./result.ts";

/** Makes the folder for a result before anything is measured, so that no run is wasted. */
export function prepareOutput(chosen: string | undefined): { dir: string; discardIfEmpty(): void } {
  const dir = chosen ?? unusedFolder();
  if (existsSync(join(dir, RESULT_FILE))) {
    throw new InputError(
      `${join(dir, RESULT_FILE)} holds an earlier result. Choose another --out.`,
    );
  }
  let firstMade: string | undefined;
  try {
    firstMade = mkdirSync(resolve(dir), { recursive: true });
    accessSync(dir, constants.W_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot write to the folder ${dir} (${code}). Choose another --out.`);
  }
  return { dir, discardIfEmpty: () => firstMade && removeEmptyFolders(resolve(dir), firstMade) };
}

function removeEmptyFolders(from: string, upTo: string): void {
  for (let dir = from; dir.startsWith(upTo) && readdirSync(dir).length === 0; dir = dirname(dir)) {
    rmdirSync(dir);
  }
}

export function formatResult(result: Result): string {
  const { raw, ...readable } = resultSchema.parse(result);
  const text = JSON.stringify(readable, null, 2);
  // Indented, the slices would take a line each.
  return raw ? `${text.slice(0, -2)},\n  "raw": ${JSON.stringify(raw)}\n}\n` : `${text}\n`;
}

/** Writes the file whole or not at all. If another run took the name meanwhile, picks the next. */
export function writeResult(dir: string, result: Result): string {
  const draft = join(dir, `.${RESULT_FILE}.${process.pid}`);
  writeFileSync(draft, formatResult(result), { flush: true });
  for (let copy = 1; ; copy++) {
    const path = join(dir, copy === 1 ? RESULT_FILE : RESULT_FILE.replace(".", `-${copy}.`));
    if (publish(draft, path)) return path;
  }
}

/** A link fails where a rename would overwrite, but not every file system has links. */
function publish(draft: string, path: string): boolean {
  try {
    linkSync(draft, path);
    rmSync(draft);
  } catch {
    if (existsSync(path)) return false;
    renameSync(draft, path);
  }
  return true;
}

function unusedFolder(): string {
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
  for (let copy = 1; ; copy++) {
    const dir = join("results", copy === 1 ? time : `${time}-${copy}`);
    if (!existsSync(dir)) return dir;
  }
}
