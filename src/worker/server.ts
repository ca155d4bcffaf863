import type { Codec } from "../formats/format.ts";
import type { SocketCompression } from "../formats/format-name.ts";
import { broadcastRoute, decodeRoute, ECHO, prepared } from "../transport/routes.ts";
import { type Route, type RunningServer, startServer, type Traffic } from "../transport/server.ts";
import type { RedisTarget } from "../transport/store/redis.ts";
import type { StoreRoute } from "../transport/store/service.ts";
import type { Input } from "./input.ts";
import { createCodec, frameValues, loadInput } from "./load.ts";
import { processHost } from "./process-host.ts";
import { type Job, storeId } from "./protocol.ts";

export interface Listening {
  port: number;
  compressionSetting?: string;
}

export interface Usage extends Traffic {
  cpuNs: number;
}

const LOOPBACK = "127.0.0.1";

/** The calls that the parent makes on a case's server, which answers on every path. */
export class Server {
  #running?: RunningServer;
  #memoryUsage?: (ids: string[]) => Promise<number>;

  echo(compression?: SocketCompression): Promise<Listening> {
    return this.#listen(ECHO, compression);
  }

  async serve(job: Job, redis?: RedisTarget): Promise<Listening> {
    if (job.scenario === "echo") return this.echo(job.format.compression);
    const input = await loadInput(processHost, job.inputPath);
    const codec = await createCodec(processHost, job.format, input, job.batch);
    if (!redis) return this.#listen(socketRoute(job, codec, input), job.format.compression);

    const { openStore } = await import("../transport/store/service.ts");
    const { serveStore } = await import("../transport/store/http-server.ts");
    const route = storeRoute(0, codec, input, job.batch);
    const store = await openStore(redis, () => route);
    this.#memoryUsage = (ids) => store.memoryUsage(route, ids);
    this.#running = await serveStore(LOOPBACK, 0, store);
    return { port: this.#running.port };
  }

  usage(): Usage {
    return { ...(this.#running as RunningServer).traffic, cpuNs: processHost.cpuNs() };
  }

  /** What Redis holds for one pass over the samples. */
  async redisBytes(samples: number, batch: number): Promise<number | undefined> {
    const length = Math.ceil(samples / batch);
    return this.#memoryUsage?.(Array.from({ length }, (_, frame) => storeId(frame * batch)));
  }

  peakRssBytes(): number {
    return processHost.peakRssBytes();
  }

  rssBytesAfterCollection(): number {
    if (process.versions.bun) Bun.gc(true);
    else globalThis.gc?.();
    return process.memoryUsage().rss;
  }

  async #listen(route: Route, compression?: SocketCompression): Promise<Listening> {
    const options = { host: LOOPBACK, port: 0, compression, routeFor: () => route };
    this.#running = await startServer(options);
    return { port: this.#running.port, compressionSetting: this.#running.compressionSetting };
  }
}

export function socketRoute(
  { scenario, batch }: Pick<Job, "scenario" | "batch">,
  codec: Codec,
  { samples }: Input,
): Route {
  return scenario === "broadcast" ? broadcastRoute(codec, samples, batch) : decodeRoute(codec);
}

export function storeRoute(number: number, codec: Codec, input: Input, batch: number): StoreRoute {
  const [first] = frameValues(input.samples.slice(0, batch), batch);
  return { number, codec, isText: typeof codec.encode(prepared(codec, first)) === "string" };
}
