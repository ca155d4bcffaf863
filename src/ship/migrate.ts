import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "../support/files.ts";

/** A generated folder, as this release would have written it. */
export interface Folder {
  path: string;
  /** The text of a file, by its path within the folder. Undefined if there is none. */
  read(name: string): string | undefined;
  /** The same, as it is on disk. */
  stored(name: string): string | undefined;
}

const PROTOBUF_FILES = ["schema.proto", "mapping.js", "mapping.d.ts"];

/** The one place that knows what earlier releases wrote. Nothing on disk is changed. */
export async function openFolder(path: string): Promise<Folder> {
  const stored = (name: string) => {
    const file = join(path, name);
    return isFile(file) ? readFileSync(file, "utf8") : undefined;
  };
  // Loaded on use, since it brings a TypeScript parser.
  const migration = stored("schema.proto") && (await import("./migrate/protobuf.ts"));
  let migrated: Record<string, string> | undefined;
  return {
    path,
    stored,
    read(name) {
      // Only when asked for, so that a folder which is about to be replaced need not make sense.
      if (migration && PROTOBUF_FILES.includes(name)) migrated ??= migration.migrate(path, stored);
      return migrated?.[name] ?? stored(name);
    },
  };
}
