import { randomBytes } from "node:crypto";
import { InputError, messageOf } from "../../support/errors.ts";
import { connectRedis, type RedisTarget, removeKeys } from "../transport/store/redis.ts";
import { type ProcessSupervisor, readLines } from "./supervisor.ts";

export interface RedisLease extends RedisTarget {
  /** Leaves a user's Redis as it was found. Our own ends with the supervisor. */
  release(): Promise<void>;
}

const START_TIMEOUT_MS = 15_000;
const START_ATTEMPTS = 3;

export function findRedisServer(): string | undefined {
  return Bun.which("redis-server") ?? Bun.which("valkey-server") ?? undefined;
}

/** The user's Redis if there is a URL, and otherwise one started for this command, if any can be. */
export async function leaseRedis(
  supervisor: ProcessSupervisor,
  url?: string,
): Promise<RedisLease | undefined> {
  const prefix = `wirebench:${randomBytes(6).toString("hex")}:`;
  if (url) {
    const redis = await connectRedis(url).catch((error) => {
      throw new InputError(`${messageOf(error)}. Check --redis.`);
    });
    redis.disconnect();
    return { url, prefix, release: () => removeKeys({ url, prefix }) };
  }
  const command = findRedisServer();
  if (!command) return undefined;
  // Redis cannot pick a port, and another process may take a free one before Redis binds it.
  for (let attempt = 0; attempt < START_ATTEMPTS; attempt++) {
    const port = freePort();
    if (await startRedis(supervisor, command, port)) {
      return { url: `redis://127.0.0.1:${port}`, prefix, release: async () => {} };
    }
  }
  throw new InputError(`${command} would not start. Start a Redis yourself and give --redis URL.`);
}

async function startRedis(
  supervisor: ProcessSupervisor,
  command: string,
  port: number,
): Promise<boolean> {
  const settings = { bind: "127.0.0.1", port, save: "", appendonly: "no", dir: supervisor.dir };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = supervisor.spawn([command, ...flags]);
  const timeout = setTimeout(() => supervisor.stop(child), START_TIMEOUT_MS);
  return new Promise<boolean>((resolve) => {
    void readLines(child.stdout, (line) => {
      if (/ready to accept connections/i.test(line)) resolve(true);
    }).then(() => resolve(false));
  }).finally(() => clearTimeout(timeout));
}

function freePort(): number {
  const listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = listener;
  listener.stop(true);
  return port;
}
