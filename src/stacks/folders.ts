import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../support/errors.ts";
import { decodeText } from "../support/text.ts";
import { MANIFEST_FILE } from "./manifest.ts";
import { readRegion } from "./regions.ts";
import { type Stack, stackSchemaWith, undescribed } from "./stack.ts";

const BUILT_IN_DIR = resolve(import.meta.dirname, "../../servers");
export const STACK_FILE = "stack.json";

const isServer = (dir: string): boolean => existsSync(join(dir, MANIFEST_FILE));

export function builtInFolders(): string[] {
  return readdirSync(BUILT_IN_DIR)
    .filter((name) => isServer(join(BUILT_IN_DIR, name)))
    .sort();
}

/** A built-in server's name wins over a folder of that name, which `./` selects. */
export function findFolder(nameOrPath: string): string | undefined {
  const dir = resolve(builtInFolders().includes(nameOrPath) ? BUILT_IN_DIR : ".", nameOrPath);
  return isServer(dir) ? dir : undefined;
}

export function readStack(dir: string): Stack {
  const path = join(dir, STACK_FILE);
  if (!existsSync(path)) return undescribed(basename(dir));
  const code = z.union([
    z.array(z.string()),
    z.string().transform((reference) => readRegion(dir, reference)),
  ]);
  try {
    return stackSchemaWith(code).parse(JSON.parse(decodeText(readFileSync(path))));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(`Cannot read ${path}; docs/servers.md gives its fields.\n${cause}`);
  }
}
