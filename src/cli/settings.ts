import { randomInt } from "node:crypto";
import { findRuntimes } from "../process/runtimes.ts";
import { DEFAULT_SETTINGS, type Settings } from "../runner/plan.ts";
import type { Options } from "./options.ts";

/** One fair run tells more in ten seconds than several that are too short to warm up. */
const QUICK = { runs: 1, budgetMs: 5000 };

export async function settingsOf(options: Options): Promise<Settings> {
  const usual = { ...DEFAULT_SETTINGS, ...(options.quick && QUICK) };
  return {
    ...usual,
    runtimes: await findRuntimes(options.runtime ?? ["bun"]),
    client: options.client ?? usual.client,
    messages: options.messages,
    runs: options.runs ?? usual.runs,
    window: options.window ?? usual.window,
    batch: options.batch ?? usual.batch,
    rate: options.rate,
    url: options.url,
    headers: options.header ?? usual.headers,
    redisUrl: options.redis,
    seed: randomInt(2 ** 31),
  };
}
