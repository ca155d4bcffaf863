import type { Codec, Payload } from "../../../codec/formats/format.ts";
import { fromUtf8 } from "../../../codec/formats/utf8.ts";
import { sum } from "../../../support/statistics.ts";
import type { Traffic } from "../server.ts";
import { connectRedis, type RedisTarget } from "./redis.ts";

export interface StoreRoute {
  /** Tells this route's keys from those of the others under one prefix. */
  number: number;
  codec: Codec;
  isText: boolean;
}

export interface Reply {
  status: number;
  body: Payload;
}

export interface StoreService {
  traffic: Traffic;
  handle(method: string, path: string, body: Buffer): Promise<Reply>;
  /** Redis's own account of what these ids take, on a route that answers every path. */
  storedBytes(ids: string[]): Promise<number>;
  close(): void;
}

/** Should the clean-up never run, the keys still go. */
const EXPIRY_SECONDS = 3600;

/** `POST route/ID` decodes a body and saves it; `GET route/ID` gives it back. */
export async function openStore(
  { url, prefix }: RedisTarget,
  routeFor: (path: string) => StoreRoute | undefined,
): Promise<StoreService> {
  const redis = await connectRedis(url);
  const traffic = { frames: 0, binaryBytes: 0 };
  // Every part has a fixed width, since the key's length is part of MEMORY USAGE.
  const keyOf = (route: StoreRoute, id: string): string =>
    `${prefix}${String(route.number).padStart(3, "0")}:${id}`;

  async function post(route: StoreRoute, key: string, body: Buffer): Promise<Reply> {
    if (!route.isText) traffic.binaryBytes += body.length;
    try {
      route.codec.decode(route.isText ? fromUtf8(body) : body);
    } catch {
      return { status: 400, body: "The body does not decode in this route's format.\n" };
    }
    await redis.set(key, body, "EX", EXPIRY_SECONDS);
    return { status: 201, body: "" };
  }

  async function get(key: string): Promise<Reply> {
    const body = await redis.getBuffer(key);
    return body ? { status: 200, body } : { status: 404, body: "No message has this id.\n" };
  }

  return {
    traffic,
    async handle(method, path, body) {
      traffic.frames++;
      const [, routePath = "", id = ""] = /^([^?]*)\/([\w-]{1,64})(?:\?|$)/.exec(path) ?? [];
      const route = routeFor(routePath);
      if (!route) return { status: 404, body: "No such route.\n" };
      try {
        if (method === "POST") return await post(route, keyOf(route, id), body);
        if (method === "GET") return await get(keyOf(route, id));
        return { status: 405, body: "Use POST or GET.\n" };
      } catch {
        return { status: 503, body: "Redis is gone, or refused the command.\n" };
      }
    },
    async storedBytes(ids) {
      const route = routeFor("") as StoreRoute;
      const sizes = await Promise.all(ids.map((id) => redis.memory("USAGE", keyOf(route, id))));
      if (sizes.includes(null)) throw new Error("Redis lost a saved message");
      return sum(sizes as number[]);
    },
    close: () => redis.disconnect(),
  };
}
