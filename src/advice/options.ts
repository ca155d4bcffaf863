import { z } from "zod";
import type { Deployment } from "../result/deployment.ts";
import { migrateResult } from "../result/migrate.ts";
import type { Result } from "../result/result.ts";
import { findStack, OTHER_STACK, resolveStack, stackNames } from "../stacks/index.ts";
import { InputError } from "../support/errors.ts";
import {
  flag,
  names,
  number,
  type OptionsOut,
  positiveNumber,
  text,
  wholeNumber,
} from "../support/options.ts";
import { PRICE_LISTS, type PriceListName } from "./prices.ts";

export const DEFAULT_WORTH = 200;
export const DEFAULT_SESSION_MINUTES = 30;
/** Longer than this, holding writes back is no tick but a change of design. */
export const MAX_DELAY_MS = 1000;

const SPEED = "a speed such as 500kbit, 10Mbps (bits) or 10MBps (bytes)";
const LINK_SPEED = /^(.+?)\s*([kKmMgG]?)(?:([bB]it(?:\/s)?|BIT|bps|b\/s)|Bps|B\/s)$/;

function amountAndUnit(given: unknown): unknown {
  if (typeof given === "number") return { amount: given, bits: 1 };
  const [, amount, prefix = "", inBits] = LINK_SPEED.exec(String(given)) ?? [];
  return {
    amount,
    bits: 1000 ** ["", "k", "m", "g"].indexOf(prefix.toLowerCase()) * (inBits ? 1 : 8),
  };
}

const linkSpeed: z.ZodType<number, number | string> = z
  .preprocess(
    amountAndUnit,
    z.object({ amount: number(SPEED, (value) => value > 0), bits: z.number() }),
  )
  .transform(({ amount, bits }) => amount * bits) as never;

const LISTS = Object.keys(PRICE_LISTS) as PriceListName[];
const PRICES = `like aws,core=20: one of ${LISTS.join(", ")}, and any of egress=, core= and memory=`;
const price = number(`${PRICES}, with no price below 0`, (value) => value >= 0).optional();

function priceParts(given: unknown): unknown {
  if (typeof given !== "string" && !Array.isArray(given)) return given;
  // A comma before a digit is part of a number.
  const parts = String(given).split(/,(?!\d)/);
  return Object.fromEntries(
    parts.map(
      (part) => /^\s*(\w*)\s*=(.*)/s.exec(part)?.slice(1) ?? ["list", part.trim().toLowerCase()],
    ),
  );
}

export interface Price {
  list?: PriceListName;
  egress?: number;
  core?: number;
  memory?: number;
}

const list = z.enum(LISTS, `must be ${PRICES}`).optional();
const prices: z.ZodType<Price, Price | string> = z.preprocess(
  priceParts,
  z.strictObject({ list, egress: price, core: price, memory: price }, `must be ${PRICES}`),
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
    help: "messages per second that each receives, or else sends (default: the capture's)",
  }),
  session: flag(positiveNumber, {
    value: "minutes",
    help: `how long a client stays, for what it is sent once (default: ${DEFAULT_SESSION_MINUTES})`,
  }),
  delay: flag(wholeNumber(0, MAX_DELAY_MS), {
    value: "ms",
    help: "the delay that users can bear, which allows a tick that long (default: 0)",
  }),
  price: flag(prices, {
    value: "list",
    repeatable: true,
    help: `${LISTS.join(", ")} (default: aws); egress=, core= and memory= set dollars per GB sent, core-month and GB-month`,
  }),
  worth: flag(
    number("a number of dollars, 0 or more", (value) => value >= 0),
    { value: "dollars", help: `the monthly upkeep of new code (default: ${DEFAULT_WORTH})` },
  ),
  link: flag(linkSpeed, {
    value: "speed",
    help: "say what a user would feel on this link, such as 1mbit",
  }),
};

/** For a saved result, where `--server` starts nothing. */
export const adviceOptions = {
  ...deploymentOptions,
  server: flag(
    z
      .union([text.transform((name) => [name]), z.array(text)], "must name a server")
      .pipe(names)
      .refine((all) => all.length === 1, "must name one server")
      .transform(([name]) => name),
    { value: "name", help: `your stack: ${stackNames().join(", ")}, a folder, or ${OTHER_STACK}` },
  ),
};

/** Options override what a result was saved with. Naming a price list drops the saved prices. */
export function deploymentOf(
  options: OptionsOut<typeof deploymentOptions>,
  saved: Deployment = {},
): Deployment {
  const { price } = options;
  return {
    ...saved,
    today: options.today ?? saved.today,
    clients: options.clients ?? saved.clients,
    clientRate: options.clientRate ?? saved.clientRate,
    sessionMinutes: options.session ?? saved.sessionMinutes,
    delayMs: options.delay ?? saved.delayMs,
    price: price ? { ...(!price.list && saved.price), ...price } : saved.price,
    worth: options.worth ?? saved.worth,
    linkBitsPerSecond: options.link ?? saved.linkBitsPerSecond,
  };
}

/** The same measurements, for the deployment that the options describe. */
export function withDeployment(saved: Result, options: OptionsOut<typeof adviceOptions>): Result {
  const result = migrateResult(saved);
  const { today } = options;
  const formats = new Set(result.cases.map(({ format }) => format));
  if (today !== undefined && !formats.has(today)) {
    throw new InputError(
      `This result did not measure "${today}". Measure again with --today, or choose from: ${[...formats].join(", ")}.`,
    );
  }
  const { server = result.options.deployment?.server, ...own } = chosenStack(
    result,
    options.server,
  );
  const deployment = { ...deploymentOf(options, result.options.deployment), server };
  return { ...result, ...own, options: { ...result.options, deployment } };
}

function chosenStack(
  { cases, stacks }: Result,
  name: string | undefined,
): { server?: string } & Pick<Result, "stacks"> {
  if (name === undefined || cases.some(({ stack }) => stack === name)) return { server: name };
  const { name: server, stack } = resolveStack(name);
  return findStack(server) ? { server } : { server, stacks: { ...stacks, [server]: stack } };
}
