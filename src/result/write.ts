import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../support/errors.ts";
import { RESULT_FILE, type Result, resultSchema } from "./result.ts";

/** Exists while a run is using its folder. The run's scratch files are in it. */
const CLAIM = ".wirebench-run";

/**
 * Takes the folder for one run's result before anything is measured, and gives the place for its
 * scratch files. On disposal, a folder that was made here and is still empty is removed.
 */
export function claimOutput(dir: string): Disposable & { scratch: string } {
  const scratch = resolve(dir, CLAIM);
  let firstMade: string | undefined;
  try {
    firstMade = mkdirSync(resolve(dir), { recursive: true });
    mkdirSync(scratch, { mode: 0o700 });
  } catch (error) {
    if (!existsSync(scratch)) throw cannotWrite(dir, error);
    throw new InputError(
      `Another run is using ${dir}. Choose another --out, or if none is, delete ${join(dir, CLAIM)}.`,
    );
  }
  const release = (): void => {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    if (firstMade) removeEmptyFolders(resolve(dir), firstMade);
  };
  if (!existsSync(join(dir, RESULT_FILE))) return { scratch, [Symbol.dispose]: release };
  release();
  throw new InputError(`${join(dir, RESULT_FILE)} holds an earlier result. Choose another --out.`);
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

/** Makes `results/<time>`, under a name that no other run has, even one started in the same second. */
export function newResultFolder(): Disposable & { dir: string } {
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
  for (let copy = 1; ; copy++) {
    const dir = join("results", copy === 1 ? time : `${time}-${copy}`);
    let firstMade: string | undefined;
    try {
      firstMade = mkdirSync(resolve(dir), { recursive: true });
    } catch (error) {
      throw cannotWrite(dir, error);
    }
    if (firstMade)
      return { dir, [Symbol.dispose]: () => removeEmptyFolders(resolve(dir), firstMade) };
  }
}

function cannotWrite(dir: string, error: unknown): InputError {
  const { code } = error as NodeJS.ErrnoException;
  return new InputError(`Cannot write to the folder ${dir} (${code}). Choose another --out.`);
}
