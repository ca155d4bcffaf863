import { once } from "node:events";
import { InputError, messageOf } from "../errors.ts";
import type { Codec } from "../formats/format.ts";
import type { Workload } from "../inputs/workload.ts";
import { Launcher } from "../process/launcher.ts";
import { Nursery } from "../process/nursery.ts";
import { leaseRedis, NO_REDIS } from "../process/redis.ts";
import { printable } from "../report/text.ts";
import { DEFAULT_SETTINGS } from "../runner/plan.ts";
import { ECHO, routePath } from "../transport/routes.ts";
import { type Route, type RunningServer, startServer } from "../transport/server.ts";
import { serveStore } from "../transport/store/http-server.ts";
import { openStore } from "../transport/store/service.ts";
import { createCodec } from "../worker/load.ts";
import { processHost } from "../worker/process-host.ts";
import { socketRoute, storeRoute } from "../worker/server.ts";
import { claimInterrupt, EXIT } from "./exit.ts";
import type { Options } from "./options.ts";
import { printCapture, printWarning } from "./print.ts";
import { loadWorkloads, planStudies } from "./studies.ts";

/** A format that is ready for one workload, and the paths that pick it. */
interface Offer {
  paths: string[];
  workload: Workload;
  codec: Codec;
}

export async function serve(files: string[], options: Options): Promise<void> {
  const scenario = options.scenario ?? (options.suite?.join() === "store" ? "store" : "echo");
  const { host = "127.0.0.1", port = 0, batch = 1 } = options;
  // Plug-ins load in this process, and the first line of standard output must be the URL.
  console.log = console.info = console.debug = console.error;
  const workloads = scenario === "echo" ? [] : await loadWorkloads(files, options);
  const { offers, refusals } = await prepareOffers(workloads, { ...options, scenario });
  const signal = claimInterrupt();

  await using cleanUp = new AsyncDisposableStack();
  const routesBy = <R>(make: (offer: Offer, number: number) => R): Map<string, R> =>
    new Map(
      offers.flatMap((offer, number) => {
        const route = make(offer, number);
        return offer.paths.map((path) => [path, route] as const);
      }),
    );
  let listen: () => RunningServer | Promise<RunningServer>;
  if (scenario === "store") {
    const redis = await leaseRedis(cleanUp.use(new Nursery(".")), options.redis);
    if (!redis) throw new InputError(`The store scenario needs Redis, but ${NO_REDIS}.`);
    cleanUp.defer(redis.release);
    const routes = routesBy(({ codec, workload }, at) => storeRoute(at, codec, workload, batch));
    const store = await openStore(redis, (path) => routes.get(path));
    cleanUp.defer(store.close);
    listen = () => serveStore(host, port, store);
  } else {
    const routes = routesBy<Route>((one) =>
      socketRoute({ scenario, batch }, one.codec, one.workload),
    );
    routes.set("/", ECHO);
    // A client that offers no compression gets none, and one may ask for no context takeover.
    listen = () =>
      startServer({ host, port, compression: "takeover", routeFor: (path) => routes.get(path) });
  }

  const server = await Promise.try(listen).catch((error) => {
    throw new InputError(`Cannot listen on ${host} port ${port}: ${messageOf(error)}`);
  });
  cleanUp.defer(server.stop);
  announce(scenario, `${host.includes(":") ? `[${host}]` : host}:${server.port}`, offers);
  workloads.forEach(printCapture);
  refusals.forEach(printWarning);

  if (!signal.aborted) await once(signal, "abort");
  process.exitCode = EXIT.interrupted;
}

async function prepareOffers(
  workloads: readonly Workload[],
  options: Options,
): Promise<{ offers: Offer[]; refusals: string[] }> {
  const offers: Offer[] = [];
  const refusals: string[] = [];
  if (workloads.length === 0) return { offers, refusals };
  await using nursery = new Nursery(".");
  const launcher = new Launcher(nursery, DEFAULT_SETTINGS.stallMs);
  for (const { workload, formats } of await planStudies(launcher, workloads, options)) {
    for (const { name, spec } of formats) {
      const path = routePath(spec, workload.name);
      // Formats that differ only in a socket option share a route.
      if (offers.some(({ paths }) => paths[0] === path)) continue;
      try {
        const codec = await createCodec(processHost, spec, workload, options.batch ?? 1);
        const paths = workload === workloads[0] ? [path, routePath(spec)] : [path];
        offers.push({ paths, workload, codec });
      } catch (error) {
        refusals.push(`${name} is not served for ${workload.name}: ${messageOf(error)}`);
      }
    }
  }
  return { offers, refusals };
}

function announce(scenario: string, address: string, offers: readonly Offer[]): void {
  const isStore = scenario === "store";
  const origin = `${isStore ? "http" : "ws"}://${address}`;
  const routes = offers.map(({ paths: [path] }) =>
    isStore ? `POST, GET  ${origin}${path}/ID` : `${scenario}  ${origin}${path}`,
  );
  const lines = [`Listening on ${origin}/`, ...routes.map((route) => `  ${route}`)];
  process.stdout.write(`${lines.map(printable).join("\n")}\n`);
}
