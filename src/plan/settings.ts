import { randomInt } from "node:crypto";
import { STALL_MS } from "../process/launcher.ts";
import { findRuntimes, type Runtime } from "../process/runtimes.ts";
import type { Options } from "./options.ts";

const DEFAULTS = {
  client: "ws",
  runs: 5,
  window: 1024,
  batch: 1,
  /** The time that measuring may take, for the workloads that have no count of their own. */
  budgetMs: 45_000,
  stallMs: STALL_MS,
} as const;

/** In ten seconds, one run that is warm tells more than several that are not. */
const QUICK = { runs: 1, budgetMs: 5000 };

/** The options, with every default filled in. */
export interface Settings extends Options {
  runtimes: Runtime[];
  client: NonNullable<Options["client"]>;
  runs: number;
  window: number;
  batch: number;
  budgetMs: number;
  stallMs: number;
  /** Of the order in which cases take turns. */
  seed: number;
  /** Time serialize and deserialize, and no socket. */
  codecOnly?: boolean;
}

export async function settingsOf(options: Options): Promise<Settings> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return {
    ...DEFAULTS,
    ...(options.quick && QUICK),
    ...Object.fromEntries(given),
    runtimes: await findRuntimes(options.runtime ?? ["bun"]),
    seed: randomInt(2 ** 31),
  };
}
