import type { Deployment } from "../result/deployment.ts";

const GB = 1e9;
const GIB = 2 ** 30;

/** A host's prices, in dollars for a month. */
export interface Prices {
  title: string;
  /** The bytes in the host's gigabyte of egress. */
  unitBytes: number;
  /** Each tier's start, in that unit, and its price for one. */
  egress: [from: number, price: number][];
  core: number;
  /** For a GB. */
  memory: number;
}

export const PRICES_DATE = "2026-10-28";

/**
 * List prices in Frankfurt, or for Hetzner in Germany, from github.com/moveinfra/eu-cloud-prices,
 * at $1.1133 to the euro. AWS's core and memory are Fargate's. Each other host's are the price of
 * its server with 2 cores and 8 GB, divided in Fargate's proportion. An allowance for a whole
 * account is left out, and Hetzner's counts for one server.
 */
// biome-ignore format: a table, with one row per host
export const PRICE_LISTS = {
  aws: { title: "AWS", unitBytes: GIB, core: 29, memory: 3.2, egress: [[0, 0.09], [10_240, 0.085], [51_200, 0.07], [153_600, 0.05]] },
  gcp: { title: "GCP", unitBytes: GIB, core: 22, memory: 2.4, egress: [[0, 0.12], [1024, 0.11], [10_240, 0.08]] },
  azure: { title: "Azure", unitBytes: GB, core: 26, memory: 2.85, egress: [[0, 0.087], [10_335, 0.083], [51_295, 0.07], [153_695, 0.05]] },
  hetzner: { title: "Hetzner", unitBytes: GB, core: 16.6, memory: 1.83, egress: [[0, 0], [20_000, 0.0011]] },
} satisfies Record<string, Prices>;

export type PriceListName = keyof typeof PRICE_LISTS;

export function pricesOf({ list = "aws", egress, core, memory }: Deployment["price"] = {}): Prices {
  const listed: Prices = PRICE_LISTS[list as PriceListName] ?? PRICE_LISTS.aws;
  return {
    ...listed,
    ...(egress !== undefined && { unitBytes: GB, egress: [[0, egress]] }),
    core: core ?? listed.core,
    memory: memory ?? listed.memory,
  };
}

export function egressDollars({ unitBytes, egress }: Prices, bytes: number): number {
  const units = bytes / unitBytes;
  return egress.reduce((dollars, [from, price], tier) => {
    const to = Math.min(units, egress[tier + 1]?.[0] ?? Infinity);
    return dollars + Math.max(0, to - from) * price;
  }, 0);
}
