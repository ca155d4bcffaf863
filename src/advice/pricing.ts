import type { CaseGroup } from "../result/groups.ts";
import type { Candidate } from "./candidates.ts";
import { DEFAULT_PRICES, DEFAULT_WORTH, type Prices } from "./options.ts";

const SECONDS_PER_MONTH = 30 * 24 * 60 * 60;

/** How a deployment's costs grow with its scale, which is one number. */
export interface Pricing {
  prices: Prices;
  worth: number;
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

function capturedRate({ facts }: CaseGroup): number | undefined {
  if (!facts?.traffic) return facts?.messagesPerSecond || undefined;
  const { received, sent } = facts.traffic;
  return (received.messages > 0 ? received : sent).perSecond || undefined;
}

/** The scale counts clients if their rate is known, and otherwise messages. */
export function pricingOf(group: CaseGroup): Pricing {
  const {
    clients,
    clientRate = capturedRate(group),
    price,
    worth = DEFAULT_WORTH,
  } = group.options.deployment ?? {};
  const {
    egress = DEFAULT_PRICES.egress,
    core = DEFAULT_PRICES.core,
    memory = DEFAULT_PRICES.memory,
  } = price ?? {};
  const terms = { prices: { egress, core, memory }, worth, clientRate };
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

/** One month at some scale. What was not measured is absent, and costs nothing. */
export interface Bill {
  gigabytes?: number;
  cores?: number;
  memoryBytes?: number;
  dollars: Prices;
  total: number;
}

export function billOf(
  { prices, loadAt }: Pricing,
  candidate: Pick<Candidate, "networkBytes" | "cpuNs" | "memoryBytes">,
  scale: number,
): Bill {
  const { clients, messagesPerSecond } = loadAt(scale);
  const times = (each: number | undefined, count: number | undefined) =>
    each === undefined || count === undefined ? undefined : each * count;
  const gigabytes = times(candidate.networkBytes, (messagesPerSecond * SECONDS_PER_MONTH) / 1e9);
  const cores = times(candidate.cpuNs, messagesPerSecond / 1e9);
  const memoryBytes = times(candidate.memoryBytes, clients);
  const dollars = {
    egress: (gigabytes ?? 0) * prices.egress,
    core: (cores ?? 0) * prices.core,
    memory: ((memoryBytes ?? 0) / 1e9) * prices.memory,
  };
  return {
    gigabytes,
    cores,
    memoryBytes,
    dollars,
    total: dollars.egress + dollars.core + dollars.memory,
  };
}
