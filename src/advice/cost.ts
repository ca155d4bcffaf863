import { type Contest, isEligible } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { scenarioNamed } from "../scenarios/index.ts";
import { TRIVIAL_SHARE } from "./choose.ts";

/** TLS 1.3 records, in TCP segments with timestamps, over IPv4 with an MTU of 1,500. */
const TLS_RECORD = { payloadBytes: 16_384, headerBytes: 22 };
const TCP_SEGMENT = { payloadBytes: 1448, headerBytes: 52 };

const SECONDS_A_MONTH = 30 * 24 * 60 * 60;

/** The link speeds worth speaking of, in bits a second. */
const LINK_RANGE = [1e4, 1e11] as const;

/** What it takes to move one message one way. */
export interface Cost {
  measured: Case;
  cpuNs: number;
  networkBytes: number;
}

/** A message's bytes from server to client with every header, each frame sent on its own. */
export function networkBytesOf({ options }: Contest, { wireBytes }: Case): number | undefined {
  if (!wireBytes) return undefined;
  const packed = [TLS_RECORD, TCP_SEGMENT].reduce(
    (bytes, { payloadBytes, headerBytes }) => bytes + Math.ceil(bytes / payloadBytes) * headerBytes,
    wireBytes.received * options.batch,
  );
  return packed / options.batch;
}

/** The CPU of sender and receiver together: one serialize, one deserialize, one crossing. */
export function oneWayCpuNs(contest: Contest, measured: Case): number | undefined {
  // A browser does not tell its CPU time; the elapsed time of a full pipeline stands in.
  const client = measured.cpuNs?.client ?? measured.roundTripNs?.value;
  const server = measured.cpuNs?.server;
  if (client === undefined || !scenarioNamed(contest.scenario).costBasis) return undefined;
  if (scenarioNamed(contest.scenario).fansOut)
    return (client + (server ?? 0)) / contest.connections;
  // Each end sends once and receives once, so either alone is worth one whole crossing.
  const realServer = serverCpuNs(contest, measured);
  return realServer === undefined ? client : (client + realServer) / 2;
}

/** A real server's CPU to take in one message and send one out; in a broadcast, for a delivery. */
export function serverCpuNs(
  { scenario, connections }: Contest,
  measured: Case,
): number | undefined {
  const server = measured.cpuNs?.server;
  const { costBasis, fansOut } = scenarioNamed(scenario);
  if (server === undefined || !costBasis) return undefined;
  if (fansOut) return server / connections;
  if (costBasis.encodes) return server;
  // An echo server never looks inside a message, as a real one must.
  return measured.codecNs && server + measured.codecNs.value;
}

export function costOf(contest: Contest, measured: Case): Cost | undefined {
  const cpuNs = oneWayCpuNs(contest, measured);
  const networkBytes = networkBytesOf(contest, measured);
  return cpuNs === undefined || networkBytes === undefined
    ? undefined
    : { measured, cpuNs, networkBytes };
}

/** The costs of the cases that may be recommended. */
export function eligibleCosts(contest: Contest): Cost[] {
  return contest.measured.filter(isEligible).flatMap((c) => costOf(contest, c) ?? []);
}

function transferNs({ networkBytes }: Cost, bitsPerSecond: number): number {
  return (networkBytes * 8 * 1e9) / bitsPerSecond;
}

export function totalNs(cost: Cost, bitsPerSecond: number): number {
  return cost.cpuNs + transferNs(cost, bitsPerSecond);
}

export function cheapestAt(costs: Cost[], bitsPerSecond: number): Cost[] {
  return costs.toSorted((a, b) => totalNs(a, bitsPerSecond) - totalNs(b, bitsPerSecond));
}

export interface Reign {
  cost: Cost;
  /** The link speed above which it is the cheapest; 0 for the first. */
  fromBitsPerSecond: number;
}

/**
 * The cheapest case at each link speed, slow links first. CPU times have no interval, so a larger
 * format takes over only where it needs clearly less CPU.
 */
export function winnersByLink(costs: Cost[]): Reign[] {
  const [slowest] = cheapestAt(costs, LINK_RANGE[0]);
  const reigns: Reign[] = [];
  let next: Reign | undefined = slowest && { cost: slowest, fromBitsPerSecond: 0 };
  while (next && next.fromBitsPerSecond <= LINK_RANGE[1]) {
    reigns.push(next);
    const { cpuNs, networkBytes }: Cost = next.cost;
    [next] = costs
      .filter((cost) => cost.cpuNs < cpuNs * (1 - TRIVIAL_SHARE))
      .map((cost) => ({
        cost,
        fromBitsPerSecond: ((cost.networkBytes - networkBytes) * 8 * 1e9) / (cpuNs - cost.cpuNs),
      }))
      .sort((a, b) => a.fromBitsPerSecond - b.fromBitsPerSecond);
  }
  return reigns;
}

export interface Fleet {
  clients: number;
  /** Messages a second that the server sends to each client. */
  clientRate: number;
}

export function fleetOf({ options: { deployment }, facts }: Contest): Fleet | undefined {
  const clientRate = deployment?.clientRate ?? facts?.messagesPerSecond;
  return deployment?.clients && clientRate
    ? { clients: deployment.clients, clientRate }
    : undefined;
}

/** What serving the fleet takes. A part that the run did not measure is undefined. */
export function billOf(contest: Contest, measured: Case, { clients, clientRate }: Fleet) {
  const messagesPerSecond = clients * clientRate;
  const times = (each: number | undefined, count: number) =>
    each === undefined ? undefined : each * count;
  return {
    gbAMonth: times(networkBytesOf(contest, measured), (messagesPerSecond * SECONDS_A_MONTH) / 1e9),
    cores: times(serverCpuNs(contest, measured), messagesPerSecond / 1e9),
    memoryBytes: times(measured.serverBytesPerConnection, clients),
  };
}
