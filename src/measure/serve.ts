import { writesText } from "../codec/formats/format.ts";
import { InputError, messageOf } from "../support/errors.ts";
import { type OptionsIn, parseOptions } from "../support/options.ts";
import { serveOptions } from "./plan/options.ts";
import { refusePlans } from "./plan/refusals.ts";
import { SUITES } from "./plan/suites.ts";
import { scenarioOf } from "./plan/workloads.ts";
import { leaseRedis } from "./process/redis.ts";
import { openSession, type Session } from "./runner/session.ts";
import { routePath } from "./transport/route.ts";
import { createCodec, frameValues } from "./worker/codec.ts";
import { processHost } from "./worker/process-host.ts";
import { type Endpoint, listen } from "./worker/server/listen.ts";

export interface Serving extends AsyncDisposable {
  origin: string;
  /** One line for each route besides the echo. */
  routes: string[];
}

/** Starts a server in this process, for `run --url` or another client. */
export async function serve(given: OptionsIn<typeof serveOptions>): Promise<Serving> {
  const options = parseOptions(serveOptions, given);
  const { host = "127.0.0.1", port = 0, batch = 1 } = options;
  const suite = SUITES.find(({ name }) => name === options.suite?.join());
  const scenario = scenarioOf(options, suite);
  const isHttp = scenario.transport === "http";

  await using cleanUp = new AsyncDisposableStack();
  const session =
    scenario.route || isHttp
      ? await openSession(cleanUp, { ...options, scenario: scenario.name })
      : undefined;
  if (session && isHttp) refusePlans(session.plans, options);
  const endpoints = session ? await endpointsOf(session) : [];
  const redis =
    session && isHttp ? await leaseRedis(session.launcher.supervisor, options.redis) : undefined;
  if (redis) cleanUp.defer(redis.release);

  const server = await listen({
    ...{ host, port, scenario, batch, endpoints, redis },
    echoesOn: (path) => path === "/",
    // A client that offers no compression gets none, and one may ask for no context takeover.
    compression: "takeover",
  }).catch((error) => {
    throw new InputError(`Cannot listen on ${host} port ${port}: ${messageOf(error)}`);
  });
  cleanUp.defer(server.stop);

  const address = `${host.includes(":") ? `[${host}]` : host}:${server.port}`;
  const origin = `${isHttp ? "http" : "ws"}://${address}`;
  const routes = endpoints.map(({ paths: [path] }) =>
    isHttp ? `POST, GET  ${origin}${path}/ID` : `${scenario.name}  ${origin}${path}`,
  );
  return Object.assign(cleanUp.move(), { origin, routes });
}

async function endpointsOf({ plans, settings }: Session): Promise<Required<Endpoint>[]> {
  const { batch, onProgress } = settings;
  const warn = (text: string): void => onProgress?.({ type: "warning", text });
  const endpoints: Required<Endpoint>[] = [];
  for (const [position, { workload, formats }] of plans.entries()) {
    const { samples, capture } = workload;
    capture?.warnings.forEach(warn);
    for (const { name, spec } of formats) {
      const path = routePath(spec, workload.name);
      // Formats that differ only in a socket option share a route.
      if (endpoints.some(({ paths }) => paths[0] === path)) continue;
      try {
        const codec = await createCodec(processHost, spec, workload, batch);
        const isText = writesText(codec, frameValues(samples.slice(0, batch), batch)[0]);
        const paths = position === 0 ? [path, routePath(spec)] : [path];
        endpoints.push({ paths, codec, isText, samples });
      } catch (error) {
        warn(`${name} is not served for ${workload.name}: ${messageOf(error)}`);
      }
    }
  }
  return endpoints;
}
