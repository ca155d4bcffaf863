import type { Control } from "../progress.ts";
import { loadFileWorkloads as load } from "./files/index.ts";
import type { FileOptions } from "./options.ts";
import type { Workload } from "./workload.ts";

export const loadFileWorkloads: (
  files: string[],
  options: FileOptions & Control,
) => Promise<Workload[]> = load;
