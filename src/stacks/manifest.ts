import { access } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../support/errors.ts";

export const MANIFEST_FILE = "server.json";

const command = z.array(z.string()).min(1);

/** Every command runs in the server's folder, which may be read-only. */
const manifestSchema = z.strictObject({
  /** Fails where the toolchain cannot run the server, and otherwise prints its version. */
  check: command.optional(),
  /** What to do when a command of `check` or `install` fails. */
  remedy: z.string().optional(),
  /** Run once, to fill `{cache}`. */
  install: z.array(command).default([]),
  /** The files and folders that decide what `install` installs. It runs again when one changes. */
  pins: z.array(z.string()).default([]),
  /** Run for each workload, whose schema files are in `{build}`. */
  build: z.array(command).default([]),
  /** The files and folders that `build` reads. With them, a schema's build is kept and used again. */
  sources: z.array(z.string()).optional(),
  start: command,
  env: z.record(z.string(), z.string()).default({}),
  /** The user's variables that list folders, which are relative to where the user is. */
  paths: z.array(z.string()).default([]),
});

export type Manifest = z.output<typeof manifestSchema>;

export async function readManifest(dir: string): Promise<Manifest> {
  const path = join(dir, MANIFEST_FILE);
  try {
    const manifest = manifestSchema.parse(await Bun.file(path).json());
    for (const name of [...manifest.pins, ...(manifest.sources ?? [])])
      await access(join(dir, name));
    return manifest;
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(`Cannot read ${path}; docs/servers.md has an example.\n${cause}`);
  }
}

export interface Command {
  command: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface ServerFolder {
  name: string;
  dir: string;
  manifest: Manifest;
}

const PLACEHOLDER = /\{(cache|build|messageType)\}/g;

/**
 * One of the manifest's commands, with each `{name}` replaced by its value. A variable of `env`
 * is left unset until the values that it names exist.
 */
export function expand(
  { dir, manifest }: ServerFolder,
  template: string[],
  values: Record<string, string> = {},
): Command {
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, name: string) => values[name] ?? whole);
  const env = Object.entries(manifest.env)
    .map(([name, value]) => [name, fill(value)] as const)
    .filter(([, value]) => !value.match(PLACEHOLDER));
  const paths = manifest.paths.flatMap((name) => {
    const folders = process.env[name]?.split(delimiter).filter(Boolean);
    return folders ? [[name, folders.map((folder) => resolve(folder)).join(delimiter)]] : [];
  });
  return { command: template.map(fill), cwd: dir, env: Object.fromEntries([...paths, ...env]) };
}
