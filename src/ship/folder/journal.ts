// Several files cannot be replaced in one step. So all that is to be done is saved first, and
// whatever a kill leaves undone, the next generate does.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../support/errors.ts";
import { isFile, writeFilesAtomically } from "../../support/files.ts";
import type { Control } from "../../support/progress.ts";
import type { Files } from "../draft.ts";

/** All that one generate does to the disk, by path, and how it puts that in words. */
export interface Commit {
  files: Files;
  removed: string[];
  changes: string[];
}

const JOURNAL = ".wirebench.journal";
const DRAFT_SUFFIX = "draft";
/** A file comes after those that it imports, so a server starts on any half-written folder. */
const WRITTEN_LAST = ["versions.ts", "parser.server.ts", "codec.ts"];

const journalSchema = z.object({
  changes: z.array(z.string()),
  steps: z.array(
    z.object({
      name: z.string().refine((name) => !name.split(/[\\/]/).includes("..")),
      /** The digest of the file that is replaced, if there is one. */
      before: z.string().optional(),
      /** Absent for a removal. */
      base64: z.base64().optional(),
    }),
  ),
});

const digest = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

export const digestAt = (path: string): string | undefined =>
  isFile(path) ? digest(readFileSync(path)) : undefined;

export const isAt = (path: string, content: string | Uint8Array): boolean =>
  digestAt(path) === digest(content);

/** The caller holds the lock of `root`, and every path is within it. */
export function commit(root: string, { files, removed, changes }: Commit): void {
  const rank = (path: string): number => WRITTEN_LAST.indexOf(basename(path));
  const ordered = Object.entries(files).sort(([a], [b]) => rank(a) - rank(b));
  const stepAt = (path: string) => ({ name: relative(root, path), before: digestAt(path) });
  const steps = [
    ...ordered.map(([path, content]) => ({
      ...stepAt(path),
      base64: Buffer.from(content).toString("base64"),
    })),
    ...removed.map(stepAt),
  ];
  if (steps.length === 0) return;
  // The journal is renamed first, once every draft is on the disk.
  const journal = { [join(root, JOURNAL)]: JSON.stringify({ changes, steps }) };
  apply(root, { ...journal, ...Object.fromEntries(ordered) }, removed);
}

function apply(root: string, files: Files, removed: string[]): void {
  writeFilesAtomically(files, DRAFT_SUFFIX);
  for (const path of removed) rmSync(path, { force: true });
  rmSync(join(root, JOURNAL));
}

/** Completes a commit that was cut short, and gives it. A file that was edited since stays. */
export function finishCommit(root: string, { onProgress }: Control): Commit {
  const journal = join(root, JOURNAL);
  const finished: Commit = { files: {}, removed: [], changes: [] };
  if (!existsSync(journal)) return finished;
  const { changes, steps } = readJournal(journal);
  onProgress?.({ type: "note", text: `Finishing a generate in ${root} that was interrupted.` });
  for (const { name, before, base64 } of steps) {
    const path = join(root, name);
    const content = base64 === undefined ? undefined : Buffer.from(base64, "base64");
    if (![before, content && digest(content)].includes(digestAt(path))) {
      onProgress?.({ type: "warning", text: `${path} has changed since, and is left as it is.` });
    } else if (content) finished.files[path] = content;
    else finished.removed.push(path);
  }
  apply(root, finished.files, finished.removed);
  return { ...finished, changes };
}

function readJournal(path: string): z.infer<typeof journalSchema> {
  try {
    return journalSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    throw new InputError(
      `${path} is left from an interrupted generate, and is damaged: ${messageOf(error)}\n` +
        "Restore the folder from version control, and delete that file.",
    );
  }
}
