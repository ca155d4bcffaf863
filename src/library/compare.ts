import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { adviceOptions } from "../advice/options.ts";
import { fileOptions } from "../capture/options.ts";
import { isBuiltIn } from "../report/compare/changes.ts";
import { compareInFull, compareOptions, type FullComparison } from "../report/compare/index.ts";
import { readResult } from "../result/read.ts";
import { BASELINE, type Result } from "../result/result.ts";
import { InputError } from "../support/errors.ts";
import { MAX_FILE_BYTES, MIB } from "../support/limits.ts";
import { flagName, type OptionGroup, type OptionsIn, parseOptions } from "../support/options.ts";
import { controlOptions } from "../support/progress.ts";
import { decodeText } from "../support/text.ts";
import { sizes } from "./measure.ts";

const MAX_RESULT_BYTES = 64 * MIB;

const allOptions = { ...compareOptions, ...fileOptions, ...controlOptions };

/** Compares two results, two captures, or one of each. A capture is sized first. */
export async function compareFiles(
  given: [string, string],
  options: OptionsIn<typeof allOptions> = {},
): Promise<FullComparison & { hasCapture: boolean }> {
  parseOptions(allOptions, options);
  if (given.every((path) => path === "-")) {
    throw new InputError('Standard input can be read only once. Give "-" a single time.');
  }
  using cleanUp = new DisposableStack();
  const paths: [string, string] = [
    await asFile(given[0], "old", cleanUp, options.signal),
    await asFile(given[1], "new", cleanUp, options.signal),
  ];
  const only = (group: OptionGroup) =>
    Object.fromEntries(Object.entries(options).filter(([name]) => name in group));
  const saved = paths.map((path) => (isResult(path) ? readResult(path) : undefined));
  const hasCapture = saved.includes(undefined);
  const [unused] = Object.keys(only(fileOptions));
  if (unused && !hasCapture) {
    throw new InputError(
      `${flagName(unused)} is for reading a capture, and these are both results. Give it to sizes.`,
    );
  }

  const sized = async (path: string, other?: Result): Promise<Result> =>
    sizes({
      files: [path],
      // The two are compared in every format that they share.
      format: [BASELINE, ...(other?.cases.map(({ format }) => format).filter(isBuiltIn) ?? [])],
      server: other?.options.deployment?.server,
      ...only({ ...adviceOptions, ...fileOptions, ...controlOptions }),
    });
  const old = saved[0] ?? (await sized(paths[0], saved[1]));
  const next = saved[1] ?? (await sized(paths[1], old));
  const full = compareInFull(old, next, only(compareOptions));
  // What was skipped in a capture is missing from its bill.
  full.comparison.warnings.unshift(
    ...new Set([old, next].flatMap(({ warnings }, side) => (saved[side] ? [] : warnings))),
  );
  return { ...full, hasCapture };
}

/** A pipe, such as `<(git show main:feed.har)`, can be read only once, so it is copied. */
async function asFile(
  path: string,
  name: string,
  cleanUp: DisposableStack,
  signal?: AbortSignal,
): Promise<string> {
  if (!existsSync(path) || !statSync(path).isFIFO()) return path;
  const folder = mkdtempSync(join(tmpdir(), "wirebench-"));
  cleanUp.defer(() => rmSync(folder, { recursive: true, force: true }));
  const copy = join(folder, name);
  await pipeline(createReadStream(path, { end: MAX_FILE_BYTES }), createWriteStream(copy), {
    signal,
  });
  return copy;
}

/** By its content, since a capture may be called `.json` too. */
function isResult(path: string): boolean {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return true;
    if (!stats.isFile() || stats.size > MAX_RESULT_BYTES) return false;
    const text = decodeText(readFileSync(path));
    // A result that was cut short still begins as one.
    if (/^\s*\{\s*"formatVersion":\s*\d+,\s*"wirebench"/.test(text)) return true;
    return text.includes('"formatVersion"') && "formatVersion" in JSON.parse(text);
  } catch {
    // The reader of captures says what is wrong with it.
    return false;
  }
}
