import { fileOptions } from "../../capture/options.ts";
import { OTHER_STACK } from "../../stacks/index.ts";
import { InputError } from "../../support/errors.ts";
import { flagName } from "../../support/options.ts";
import { listOf } from "../../support/words.ts";
import { findRedisServer } from "../process/redis.ts";
import type { Scenario } from "../scenarios/index.ts";
import { hasEcho } from "./chosen-servers.ts";
import type { Options } from "./options.ts";
import type { CasePlan, ServerPlan, WorkloadPlan } from "./plan.ts";

/* Every combination that cannot run. A bad one ends the command, or else makes a case unsupported. */

/** Chromium refuses more WebSockets than this to one host. */
const BROWSER_SOCKET_LIMIT = 255;
/** What a runtime holds open for itself. */
const SPARE_DESCRIPTORS = 64;

/** Refuses what the options alone rule out, before any file is read. */
export function refuseOptions(options: Options): void {
  const given = Object.keys(fileOptions).find((name) => options[name as keyof Options]);
  if (given && !options.files?.length) {
    throw new InputError(`${flagName(given)} describes a file of messages. Name the file too.`);
  }
  if (options.header && !options.url) {
    throw new InputError("--header is for someone else's server. Add --url.");
  }
  const started = options.server?.filter(hasEcho) ?? [];
  const alone = options.server?.find((name) => !hasEcho(name));
  if (alone && new Set(options.server).size > 1) {
    throw new InputError(
      `--server ${alone} starts no server for the echo, so it goes with no other.`,
    );
  }
  if (started.length > 0 && options.url) {
    throw new InputError(
      `--server starts a server, and --url names one. Leave one out, or give --server ${OTHER_STACK}.`,
    );
  }
}

/** Among others, a workload that cannot run is only unsupported; with no others, it is a mistake. */
export function refusePlans(plans: readonly WorkloadPlan[], options: Options): void {
  if (options.redis && !plans.some(({ scenario }) => scenario.transport === "http")) {
    throw new InputError("--redis is for the store scenario. Add --scenario store.");
  }
  const obstacles = plans.map(
    ({ scenario, servers }) =>
      scenarioObstacle(scenario, options) ??
      (servers.some(({ runtime }) => runtime)
        ? undefined
        : portabilityObstacle(scenario, servers[0])),
  );
  if (obstacles.every(Boolean)) throw new InputError(`Cannot run: ${obstacles[0]}.`);
  requireDescriptors(Math.max(...plans.map(({ connections }) => connections)));
}

/** Why a case cannot run, where that is known without trying. */
export function obstacleTo(plan: CasePlan, options: Options): string | undefined {
  const { scenario, format, runtime, client, connections } = plan;
  const isBrowser = runtime.kind === "chromium";
  if (client === "http" && isBrowser) return "a browser cannot hold a pool of HTTP connections";
  if (client === "http" && format.spec.compression) {
    return "socket compression is for WebSockets, and this is HTTP";
  }
  if (isBrowser && options.header) return "a browser cannot set headers on a WebSocket";
  if (isBrowser && connections > BROWSER_SOCKET_LIMIT) {
    return `a browser opens at most ${BROWSER_SOCKET_LIMIT} WebSockets to one host`;
  }
  if (options.url && client === "native" && format.spec.compression) {
    return "a native client hides its bytes, so compression cannot be verified; use --client ws";
  }
  return scenarioObstacle(scenario, options) ?? serverObstacle(plan);
}

function serverObstacle({ server, scenario, format: { spec } }: CasePlan): string | undefined {
  if (!server.external) return undefined;
  const { libraries, stages, compression } = server.external.description;
  const lacks = (what: string): string => `the ${server.name} server has no ${what}`;
  if (spec.pluginPath) return `a plug-in is JavaScript, so ${lacks("way to run it")}`;
  if (!libraries.some(({ format }) => format === spec.base)) {
    const formats = new Set(libraries.map(({ format }) => format));
    return `${lacks(`library for ${spec.base}`)}; it has ${listOf(formats)}`;
  }
  const stage = spec.stages.find((name) => !stages.includes(name));
  if (stage) return lacks(`+${stage}`);
  if (spec.compression && !compression.includes(spec.compression)) {
    return lacks(
      `permessage-deflate${compression.length > 0 ? " of this kind" : " in its WebSocket library"}`,
    );
  }
  return portabilityObstacle(scenario, server);
}

function portabilityObstacle({ name, portable }: Scenario, server: ServerPlan | undefined) {
  if (portable || !server?.external) return undefined;
  return `the ${name} scenario needs a JavaScript server, and ${server.name} is not one`;
}

function scenarioObstacle({ name, refuses, transport }: Scenario, options: Options) {
  if (refuses.some((option) => options[option])) {
    return `the ${name} scenario takes neither ${refuses.map(flagName).join(" nor ")}`;
  }
  if (transport !== "http" || options.redis || findRedisServer()) return undefined;
  return (
    `the ${name} scenario needs redis-server or valkey-server on PATH; install one ` +
    "(apt install redis-server, brew install redis), or give --redis URL"
  );
}

/** Each runtime raises its soft limit to the hard one, so only that can run out. */
function requireDescriptors(connections: number): void {
  const limit = Number(Bun.spawnSync(["/bin/sh", "-c", "ulimit -Hn"]).stdout.toString() || "NaN");
  const needed = connections + SPARE_DESCRIPTORS;
  if (needed > limit) {
    throw new InputError(
      `${connections} connections need about ${needed} file descriptors, but a process may open ` +
        `only ${limit}.\nRaise the limit (ulimit -n ${needed}), or lower --connections.`,
    );
  }
}
