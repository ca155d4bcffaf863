import type { Codec } from "../../../codec/formats/format.ts";
import type { SocketCompression } from "../../../codec/formats/format-name.ts";
import type { Scenario } from "../../scenarios/index.ts";
import { ECHO } from "../../transport/route.ts";
import type { RunningServer } from "../../transport/server.ts";
import type { RedisTarget } from "../../transport/store/redis.ts";

/** A format that is ready to be served for one workload. */
export interface Endpoint {
  /** The paths that pick it. Without them it answers on every path. */
  paths?: string[];
  codec: Codec;
  isText: boolean;
  samples: readonly unknown[];
}

export interface ListenOptions {
  host: string;
  port: number;
  scenario: Scenario;
  batch: number;
  endpoints: Endpoint[];
  /** Whether a path that no endpoint has is an echo. */
  echoesOn(path: string): boolean;
  compression?: SocketCompression;
  redis?: RedisTarget;
}

/** Starts the scenario's server on this runtime, for a measured case and for `serve` alike. */
export async function listen(options: ListenOptions): Promise<RunningServer> {
  const { scenario, batch, endpoints, redis } = options;
  const indexFor = (path: string): number =>
    endpoints.findIndex(({ paths }) => paths?.includes(path) ?? true);

  if (scenario.transport === "http") {
    const { openStore } = await import("../../transport/store/service.ts");
    const { serveStore } = await import("../../transport/store/http-server.ts");
    const routes = endpoints.map((endpoint, number) => ({ ...endpoint, number }));
    const store = await openStore(redis as RedisTarget, (path) => routes[indexFor(path)]);
    return serveStore(options.host, options.port, store);
  }

  const routes = endpoints.map(({ codec, samples }) => scenario.route?.(codec, samples, batch));
  const transport = await (process.versions.bun
    ? import("../../transport/bun-server.ts")
    : import("../../transport/ws-server.ts"));
  return transport.listen({
    ...options,
    routeFor: (path) => routes[indexFor(path)] ?? (options.echoesOn(path) ? ECHO : undefined),
  });
}
