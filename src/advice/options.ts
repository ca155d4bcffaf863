import { z } from "zod";
import type { Deployment, Result } from "../result/result.ts";
import { InputError, unknownName } from "../support/errors.ts";
import {
  flag,
  names,
  number,
  type OptionsOut,
  positiveNumber,
  text,
  wholeNumber,
} from "../support/options.ts";

/** In dollars: one GB sent, one core for a month, and one GB of memory for a month. */
export const DEFAULT_PRICES = { egress: 0.05, core: 30, memory: 4 };
export const DEFAULT_WORTH = 200;

export type Prices = typeof DEFAULT_PRICES;

const LINK_SPEED = /^(\d+(?:\.\d+)?)\s*([kKmMgG]?)(?:([bB]it(?:\/s)?|BIT|bps|b\/s)|Bps|B\/s)$/;

function bitsPerSecond(given: string): number {
  const [, amount, prefix = "", inBits] = LINK_SPEED.exec(given) ?? [];
  return (
    Number(amount) * 1000 ** ["", "k", "m", "g"].indexOf(prefix.toLowerCase()) * (inBits ? 1 : 8)
  );
}

const SPEED = "must be a speed such as 500kbit, 10Mbps (bits) or 10MBps (bytes)";
const linkSpeed = z
  .union([z.string(), z.number()], SPEED)
  .transform((given) => (typeof given === "number" ? given : bitsPerSecond(given)))
  .refine((bits) => bits > 0, SPEED);

const PRICES = "like egress=0.05,core=30,memory=4, with any of the three";
const price = number(`${PRICES}, and no price below 0`, (value) => value >= 0).optional();

function pricePairs(given: unknown): unknown {
  if (typeof given !== "string" && !Array.isArray(given)) return given;
  // A comma before a digit is part of a number.
  const pairs = String(given).split(/,(?!\d)/);
  return Object.fromEntries(
    pairs.map((pair) => /^\s*(\w*)\s*=?\s*\$?(.*)/s.exec(pair)?.slice(1) ?? []),
  );
}

const prices: z.ZodType<Partial<Prices>, Partial<Prices> | string> = z.preprocess(
  pricePairs,
  z.strictObject({ egress: price, core: price, memory: price }, `must be ${PRICES}`),
) as never;

/** The deployment that the advice is for. */
export const deploymentOptions = {
  today: flag(text, {
    value: "format",
    help: "what is deployed now (default: what the capture shows, or json)",
  }),
  clients: flag(wholeNumber(1, 1e10), { value: "n", help: "how many are connected at once" }),
  clientRate: flag(positiveNumber, {
    value: "n",
    help: "messages per second that each receives (default: the capture's)",
  }),
  price: flag(prices, {
    value: "list",
    repeatable: true,
    help: `dollars per GB sent, and per core and GB of memory per month (default: egress=${DEFAULT_PRICES.egress},core=${DEFAULT_PRICES.core},memory=${DEFAULT_PRICES.memory})`,
  }),
  worth: flag(
    number("a number of dollars, 0 or more", (value) => value >= 0),
    {
      value: "dollars",
      help: `the monthly saving that pays for new code; a setting needs a tenth (default: ${DEFAULT_WORTH})`,
    },
  ),
  link: flag(linkSpeed, {
    value: "speed",
    help: "say what a user would feel on this link, such as 1mbit",
  }),
};

const SERVERS = ["bun", "node", "deno", "go", "python", "ruby", "other"];

/** For a saved result, where `--server` starts nothing. */
export const adviceOptions = {
  ...deploymentOptions,
  server: flag(
    z
      .union([text.transform((name) => [name]), z.array(text)], "must name a server")
      .pipe(names)
      .refine((all) => all.length === 1, "must name one server")
      .transform(([name]) => name),
    { value: "name", help: `what your server runs on: ${SERVERS.join(", ")}` },
  ),
};

/** Options override what a result was saved with. */
export function deploymentOf(
  options: OptionsOut<typeof deploymentOptions>,
  saved: Deployment = {},
): Deployment {
  return {
    ...saved,
    today: options.today ?? saved.today,
    clients: options.clients ?? saved.clients,
    clientRate: options.clientRate ?? saved.clientRate,
    price: options.price ? { ...saved.price, ...options.price } : saved.price,
    worth: options.worth ?? saved.worth,
    linkBitsPerSecond: options.link ?? saved.linkBitsPerSecond,
  };
}

/** The same measurements, for the deployment that the options describe. */
export function withDeployment(result: Result, options: OptionsOut<typeof adviceOptions>): Result {
  const { today, server } = options;
  const formats = new Set(result.cases.map(({ format }) => format));
  if (today !== undefined && !formats.has(today)) {
    throw new InputError(
      `This result did not measure "${today}". Measure again with --today, or choose from: ${[...formats].join(", ")}.`,
    );
  }
  const servers = new Set([...SERVERS, ...result.cases.map((c) => c.server?.name ?? c.runtime)]);
  servers.delete("chromium");
  if (server !== undefined && !servers.has(server)) throw unknownName("server", server, servers);

  const saved = result.options.deployment;
  const deployment = { ...deploymentOf(options, saved), server: server ?? saved?.server };
  return { ...result, options: { ...result.options, deployment } };
}
