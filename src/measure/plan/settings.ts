import { randomInt } from "node:crypto";
import { resolveStack } from "../../stacks/index.ts";
import type { Stack } from "../../stacks/stack.ts";
import { STALL_MS } from "../process/launcher.ts";
import { findRuntimes, type Runtime } from "../process/runtimes.ts";
import { type ChosenServer, findServers } from "./chosen-servers.ts";
import type { Options } from "./options.ts";

const DEFAULTS = {
  client: "ws",
  runs: 5,
  window: 1024,
  batch: 1,
  /** The time that measuring may take, for the workloads that have no count of their own. */
  budgetMs: 16_000,
  stallMs: STALL_MS,
} as const;

const MAX_WINDOW = 65_536;

/** A capture's bill comes from the load, so its echo gets less time, unless the user sets a count. */
const CAPTURE = { runs: 3, budgetMs: 3500, shortEcho: true };

/** In so little time, one run that is warm tells more than several that are not. */
const QUICK = { runs: 1, budgetMs: 3000 };

/** The options, with every default filled in. */
export interface Settings extends Options {
  runtimes: Runtime[];
  servers: ChosenServer[];
  /** The one server that the advice is for, if the user named one. */
  serverName?: string;
  advisedStack?: Stack;
  client: NonNullable<Options["client"]>;
  runs: number;
  /** Five, or as many as `--runs`. */
  loadRounds: number;
  window: number;
  /** How far the window may grow to fill the link to someone else's server. */
  maxWindow: number;
  batch: number;
  budgetMs: number;
  stallMs: number;
  /** Of the order in which cases take turns. */
  seed: number;
  /** The echo is short by design, and only `--details` shows it. */
  shortEcho?: boolean;
  /** Time serialize and deserialize, and no socket. */
  codecOnly?: boolean;
  /** Time without a warm-up. */
  cold?: boolean;
}

export async function settingsOf(options: Options): Promise<Settings> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const runtimes = await findRuntimes(options.runtime ?? ["bun"]);
  const servers = await findServers(options.server ?? [], options);
  const onlyCaptures = options.files?.length && !options.suite && !options.workload;
  const named = options.server?.[0] ?? options.advisedServer;
  const advised = named === undefined ? undefined : resolveStack(named);
  return {
    ...DEFAULTS,
    ...(onlyCaptures && !options.messages && !options.url && CAPTURE),
    ...(options.quick && QUICK),
    ...Object.fromEntries(given),
    loadRounds: options.runs ?? (options.quick ? QUICK : DEFAULTS).runs,
    maxWindow: options.window ?? MAX_WINDOW,
    runtimes,
    servers,
    serverName: servers.length > 1 ? undefined : advised?.name,
    advisedStack: advised?.stack,
    seed: randomInt(2 ** 31),
  };
}
