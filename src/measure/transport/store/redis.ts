import type { Redis } from "ioredis";
import { messageOf } from "../../../support/errors.ts";
import { TransportError } from "../socket.ts";

/** Where a store keeps its messages. Only keys that start with `prefix` are ever touched. */
export interface RedisTarget {
  url: string;
  prefix: string;
}

const TIMEOUT_MS = 4000;

/** Never reconnects or queues, so that a command fails at once when Redis is gone. */
export async function connectRedis(url: string): Promise<Redis> {
  const { Redis } = await import("ioredis");
  const redis = new Redis(url, {
    lazyConnect: true,
    retryStrategy: () => null,
    enableOfflineQueue: false,
    enableAutoPipelining: true,
    connectTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  });
  // A prefix from the URL's query would put keys where the clean-up does not look.
  redis.options.keyPrefix = "";
  // `connect` rejects with "Connection is closed"; the cause comes as an event before it.
  let cause: unknown;
  redis.on("error", (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
    await redis.ping();
    return redis;
  } catch (error) {
    redis.disconnect();
    const { host, password } = new URL(url);
    let why = messageOf(cause ?? error);
    for (const secret of [password, redis.options.password]) {
      if (secret) why = why.replaceAll(secret, "…");
    }
    throw new TransportError(`cannot use Redis at ${host}: ${why}`);
  }
}

export async function removeKeys({ url, prefix }: RedisTarget): Promise<void> {
  const redis = await connectRedis(url);
  try {
    for await (const keys of redis.scanStream({ match: `${prefix}*`, count: 1000 })) {
      if (keys.length > 0) await redis.unlink(...keys);
    }
  } finally {
    redis.disconnect();
  }
}
