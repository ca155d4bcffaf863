import { existsSync, mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../errors.ts";
import { RESULT_FILE, type Result, resultSchema } from "./result.ts";

/** Makes the folder for a result before anything is measured. If it stays empty, it is removed. */
export function prepareOutput(dir: string): Disposable {
  if (existsSync(join(dir, RESULT_FILE))) {
    throw new InputError(
      `${join(dir, RESULT_FILE)} holds an earlier result. Choose another --out.`,
    );
  }
  try {
    const firstMade = mkdirSync(resolve(dir), { recursive: true });
    return { [Symbol.dispose]: () => firstMade && removeEmptyFolders(resolve(dir), firstMade) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot write to the folder ${dir} (${code}). Choose another --out.`);
  }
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

export function unusedResultFolder(): string {
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
  for (let copy = 1; ; copy++) {
    const dir = join("results", copy === 1 ? time : `${time}-${copy}`);
    if (!existsSync(dir)) return dir;
  }
}
