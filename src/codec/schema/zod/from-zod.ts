import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, messageOf, unknownName } from "../../../support/errors.ts";
import { evaluate } from "../../codegen/javascript.ts";
import type { Misfit } from "../misfit.ts";
import { formatPath } from "../path.ts";
import type { Schema, SchemaNode } from "../tree.ts";
import { isZodSchema, type ZodIssue, type ZodSchema } from "./definition.ts";
import { zodToTree } from "./to-tree.ts";

export interface ZodSource {
  schema: Schema;
  /** What the tree cannot hold: a message's first breach of a range, a format or a refinement. */
  findBreach(value: unknown): Misfit | undefined;
}

const ZOD_ENTRIES = ["zod", "zod/v3", "zod/v4", "zod/mini", "zod/v4/mini", "zod/v4/core"];

const NUMERIC_TYPES = /^(bigint|number|int|integer)$/;

function hasOwnZod(folder: string): boolean {
  if (existsSync(join(folder, "node_modules", "zod"))) return true;
  return dirname(folder) !== folder && hasOwnZod(dirname(folder));
}

let isZodSupplied = false;

/** Lets a module in a folder with no node_modules import the zod that came with wirebench. */
function supplyZod(): void {
  if (isZodSupplied) return;
  isZodSupplied = true;
  const entries = ZOD_ENTRIES.map(
    (name) => [name, fileURLToPath(import.meta.resolve(name))] as const,
  );
  Bun.plugin({
    name: "wirebench's zod",
    setup(build) {
      for (const [name, path] of entries) {
        build.module(name, () => ({ loader: "object", exports: { ...import.meta.require(path) } }));
      }
    },
  });
}

type Exports = Record<string, unknown>;

async function load(file: string, run: (path: string) => Exports | Promise<Exports>) {
  const path = resolve(file);
  if (!existsSync(path)) throw new InputError(`Cannot find the schema ${file}. Check the path.`);
  if (!hasOwnZod(dirname(path))) supplyZod();
  try {
    return await run(path);
  } catch (error) {
    const [cause] = messageOf((error as AggregateError)?.errors?.[0] ?? error).split("\n");
    throw new InputError(`Cannot load ${file}: ${cause}\nIt must be a module that Bun can run.`);
  }
}

function pickExport(file: string, exports: Exports, wanted?: string): string {
  const names = Object.keys(exports).filter((name) => isZodSchema(exports[name]));
  if (names[0] === undefined) {
    throw new InputError(`${file} exports no zod schema. Add \`export default z.object({ … })\`.`);
  }
  if (names.includes(wanted ?? "default")) return wanted ?? "default";
  if (wanted !== undefined) throw unknownName(`zod schema in ${file}`, wanted, names);
  if (new Set(names.map((name) => exports[name])).size === 1) return names[0];
  throw new InputError(
    `${file} exports several zod schemas. Pick one with --type: ${names.join(", ")}.`,
  );
}

/**
 * Under a loose object the tree has only a map, so a wrong type must count here. Between numbers
 * it does not, since zod wants a BigInt even for a small `z.int64()`.
 */
function isBreach(issue: ZodIssue, message: unknown): boolean {
  const found = issue.path.reduce((holder, step) => Object(holder)[step], message);
  if (issue.code === "invalid_union") {
    const failsIn = (issues: ZodIssue[], value: unknown) =>
      issues.some((one) => isBreach(one, value));
    // The paths inside a union start at the union in zod 4, and at the message in zod 3.
    if (issue.errors) return issue.errors.every((issues) => failsIn(issues, found));
    return (issue.unionErrors ?? []).every(({ issues }) => failsIn(issues, message));
  }
  if (issue.code !== "invalid_type") return true;
  return !(NUMERIC_TYPES.test(typeof found) && NUMERIC_TYPES.test(issue.expected ?? ""));
}

function findBreach(zod: ZodSchema, value: unknown): Misfit | undefined {
  try {
    const issue = zod.safeParse(value).error?.issues.find((found) => isBreach(found, value));
    return issue && { path: formatPath(issue.path), problem: `fails a check (${issue.message})` };
  } catch {
    // An asynchronous refinement, or a transform that throws, says nothing of the wire's types.
    return undefined;
  }
}

/** `nodes` is as in `zodToTree`. */
export function toZodSource(
  file: string,
  zod: ZodSchema,
  nodes?: Map<ZodSchema, SchemaNode>,
): ZodSource {
  try {
    return { schema: zodToTree(zod, nodes), findBreach: (value) => findBreach(zod, value) };
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}`);
  }
}

/** Runs the module, and reads its default export, its only schema, or the one named. */
export async function readZodSchema(file: string, exportName?: string): Promise<ZodSource> {
  // Bun caches a module by its address, and the file may have been edited since.
  const exports = await load(file, (path) => import(`${path}?${Bun.hash(readFileSync(path))}`));
  return toZodSource(file, exports[pickExport(file, exports, exportName)] as ZodSchema);
}

/** Runs `text` as if it were saved as `file`, and picks a schema as `readZodSchema` does. */
export async function runZodDraft(
  file: string,
  text: string,
  globals: Exports,
  wanted?: string,
): Promise<{ zod: ZodSchema; exportName: string }> {
  const exports = await load(file, (path) => {
    const require = (name: string): unknown => {
      const module = createRequire(path)(name);
      // Early releases of zod 4 throw on an `id` that an earlier draft registered.
      module.globalRegistry?._idmap?.clear();
      return module;
    };
    return evaluate<Exports>(text, { ...globals, require });
  });
  const exportName = pickExport(file, exports, wanted);
  return { zod: exports[exportName] as ZodSchema, exportName };
}
