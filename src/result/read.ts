import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../support/errors.ts";
import { decodeText } from "../support/text.ts";
import { migrateResult, savedSchema } from "./migrate.ts";
import { FORMAT_VERSION, RESULT_FILE, type Result } from "./result.ts";

/** Opens a result file, or the one in a folder that a run wrote. */
export function readResult(fileOrFolder: string): Result {
  const isFolder = statSync(fileOrFolder, { throwIfNoEntry: false })?.isDirectory();
  const path = isFolder ? join(fileOrFolder, RESULT_FILE) : fileOrFolder;
  const content = parseJson(path);

  const version = (content as { formatVersion?: unknown } | null)?.formatVersion;
  if (typeof version !== "number") {
    throw new InputError(`${path} is not a wirebench result: it has no formatVersion.`);
  }
  if (version > FORMAT_VERSION) {
    throw new InputError(
      `${path} has format version ${version}, which is newer than this wirebench reads ` +
        `(${FORMAT_VERSION}). Upgrade wirebench.`,
    );
  }
  const parsed = savedSchema.safeParse(content);
  if (parsed.success) return migrateResult(parsed.data as Result);
  const [issue] = parsed.error.issues;
  throw new InputError(`${path} is damaged at ${issue?.path.join(".")}: ${issue?.message}.`);
}

function parseJson(path: string): unknown {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`Cannot read ${path}: ${code === "ENOENT" ? "no such file" : code}.`);
  }
  try {
    return JSON.parse(decodeText(bytes));
  } catch {
    throw new InputError(`${path} is damaged: it is not complete JSON.`);
  }
}
