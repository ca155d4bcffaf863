import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A generated folder, as this release would have written it. */
export interface Folder {
  path: string;
  /** The text of a file, by its path within the folder. Undefined if there is none. */
  read(name: string): string | undefined;
}

/** The one place that knows what earlier releases wrote. Nothing on disk is changed. */
export async function openFolder(path: string): Promise<Folder> {
  return {
    path,
    read(name) {
      const file = join(path, name);
      return existsSync(file) ? readFileSync(file, "utf8") : undefined;
    },
  };
}
