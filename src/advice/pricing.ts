import type { CaseGroup } from "../result/groups.ts";
import { DEFAULT_SESSION_MINUTES, DEFAULT_WORTH } from "./options.ts";
import { egressDollars, type Prices, pricesOf } from "./prices.ts";

const SECONDS_PER_MONTH = 30 * 24 * 60 * 60;

/** How a deployment's costs grow with its scale, which is one number. */
export interface Pricing {
  prices: Prices;
  worth: number;
  delayMs: number;
  sessionSeconds: number;
  /** That each client has open. */
  connections: number;
  /** Messages per second for one client, if that is known. */
  clientRate: number | undefined;
  /** Absent unless both the clients and their rate are known. */
  scale: number | undefined;
  /** What the scale counts, in the singular, and what follows that. */
  unit: { noun: string; suffix: string };
  /** The least scale worth speaking of. */
  minScale: number;
  /** A round scale for showing costs when there is no other. */
  exampleScale: number;
  loadAt(scale: number): { clients?: number; messagesPerSecond: number };
}

/** Of the messages that a client receives, or where it receives none, of those that it sends. */
export function capturedRate({ facts }: CaseGroup): number | undefined {
  return facts?.traffic?.received.perSecond || facts?.traffic?.sent.perSecond || undefined;
}

/** The scale counts clients if their rate is known, and otherwise messages. */
export function pricingOf(group: CaseGroup): Pricing {
  const {
    clients,
    clientRate = capturedRate(group),
    price,
    worth = DEFAULT_WORTH,
    delayMs = 0,
    sessionMinutes = DEFAULT_SESSION_MINUTES,
  } = group.options.deployment ?? {};
  const terms = {
    prices: pricesOf(price),
    worth,
    delayMs,
    sessionSeconds: sessionMinutes * 60,
    connections: group.facts?.timeline?.connections ?? 1,
    clientRate,
  };
  if (clientRate) {
    return {
      ...terms,
      scale: clients,
      unit: { noun: "client", suffix: "" },
      minScale: 1,
      exampleScale: 1000,
      loadAt: (scale) => ({ clients: scale, messagesPerSecond: scale * clientRate }),
    };
  }
  return {
    ...terms,
    scale: undefined,
    unit: { noun: "message", suffix: ` per second ${clients ? "per client" : "in all"}` },
    minScale: clients ? 0.001 : 1,
    exampleScale: clients ? 1 : 10_000,
    loadAt: (scale) => ({ clients, messagesPerSecond: scale * (clients ?? 1) }),
  };
}

/** What one client takes. Bytes and CPU are per message of its rate. */
export interface Usage {
  /** With every network header, and the acknowledgements. */
  networkBytes?: number;
  /** Once in a session. */
  openingBytes?: number;
  cpuNs?: number;
  /** For each connection. */
  memoryBytes?: number;
}

/** One month at some scale. A part that is left out for every option is absent. */
export interface Bill {
  gigabytes?: number;
  cores?: number;
  memoryBytes?: number;
  dollars: { egress: number; core: number; memory: number };
  total: number;
}

/** One client's egress, with its share of the openings. */
export function bytesPerSecond({ sessionSeconds }: Pricing, usage: Usage, rate: number): number {
  return (usage.networkBytes ?? 0) * rate + (usage.openingBytes ?? 0) / sessionSeconds;
}

export function billOf(pricing: Pricing, usage: Usage, scale: number): Bill {
  const { prices, loadAt, sessionSeconds } = pricing;
  const { clients, messagesPerSecond } = loadAt(scale);
  const times = (each: number | undefined, count: number | undefined) =>
    each === undefined || count === undefined ? undefined : each * count;
  const steady = times(usage.networkBytes, messagesPerSecond);
  const opening = times(usage.openingBytes, times(clients, 1 / sessionSeconds)) ?? 0;
  const bytes = times(steady === undefined ? undefined : steady + opening, SECONDS_PER_MONTH);
  const cores = times(usage.cpuNs, messagesPerSecond / 1e9);
  const memoryBytes = times(usage.memoryBytes, times(clients, pricing.connections));
  const dollars = {
    egress: egressDollars(prices, bytes ?? 0),
    core: (cores ?? 0) * prices.core,
    memory: ((memoryBytes ?? 0) / 1e9) * prices.memory,
  };
  return {
    gigabytes: bytes === undefined ? undefined : bytes / 1e9,
    cores,
    memoryBytes,
    dollars,
    total: dollars.egress + dollars.core + dollars.memory,
  };
}
