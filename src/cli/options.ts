import { z } from "zod";
import { InputError } from "../errors.ts";
import { CLIENTS, type Deployment, SCENARIOS } from "../result/result.ts";

const BIT_RATE = /^(\d+(?:\.\d+)?)\s*([kmg]?)(?:bit(?:\/s)?|bps)$/i;
const HEADER = /^([!#$%&'*+.^`|~\w-]+):[ \t]*([\t\x20-\x7e\x80-\xff]*)$/;

function number(expected: string, accept: (value: number) => boolean) {
  return z
    .string()
    .transform((text) => (text.trim() ? Number(text.replace(/[_,](?=\d{3})/g, "")) : Number.NaN))
    .refine((value) => Number.isFinite(value) && accept(value), `must be ${expected}`);
}

function wholeNumber(min: number, max: number) {
  const expected = `a whole number from ${min} to ${max.toLocaleString("en-US")}`;
  return number(expected, (value) => Number.isInteger(value) && value >= min && value <= max);
}

function oneOf<const Names extends readonly [string, ...string[]]>(names: Names) {
  return z.enum(names, `must be one of: ${names.join(", ")}`);
}

function url(...schemes: string[]) {
  const hasScheme = (text: string): boolean =>
    URL.canParse(text) && schemes.some((scheme) => text.startsWith(`${scheme}://`));
  return z
    .string()
    .refine(hasScheme, `must start with ${schemes.join(":// or ")}://`)
    .refine((text) => !text.includes("#"), "must not hold a #; write it as %23");
}

const positive = number("a number above 0", (value) => value > 0);
const repeated = z.array(z.string());
const names = repeated
  .transform((lists) => lists.flatMap((list) => list.split(",").map((name) => name.trim())))
  .transform((all) => all.filter(Boolean))
  .refine((all) => all.length > 0, "needs at least one name");

const bitsPerSecond = z
  .string()
  .transform((text) => {
    const [, amount, prefix = ""] = BIT_RATE.exec(text) ?? [];
    return Number(amount) * 1000 ** ["", "k", "m", "g"].indexOf(prefix.toLowerCase());
  })
  .refine((bits) => bits > 0, "must be a speed such as 500kbit, 10mbit or 1gbit");

const headers = z
  .array(z.string().regex(HEADER, 'must look like "Name: value"'))
  .transform((lines) => {
    const all: Record<string, string> = {};
    for (const line of lines) {
      const [, written = "", value = ""] = HEADER.exec(line) ?? [];
      const name = written.toLowerCase();
      const separator = name === "cookie" ? "; " : ", ";
      all[name] = Object.hasOwn(all, name) ? all[name] + separator + value : value;
    }
    return all;
  });

/** Every flag of every command, by commander's name for it. */
const flags = z
  .object({
    suite: names,
    workload: names,
    format: names,
    codec: repeated,
    schema: z.string(),
    type: z.string(),
    protoPath: repeated,
    single: z.boolean(),
    direction: oneOf(["send", "receive"]),
    kind: names,
    runtime: names,
    client: oneOf(CLIENTS),
    messages: wholeNumber(1, 1e9),
    runs: wholeNumber(1, 1000),
    window: wholeNumber(1, 1e6),
    quick: z.boolean(),
    scenario: oneOf(SCENARIOS),
    connections: wholeNumber(1, 50_000),
    rate: positive,
    batch: wholeNumber(1, 100_000),
    url: url("ws", "wss"),
    header: headers,
    redis: url("redis", "rediss"),
    link: bitsPerSecond,
    clients: wholeNumber(1, 1e10),
    clientRate: positive,
    out: z.string().min(1, "must name a folder"),
    json: z.boolean(),
    force: z.boolean(),
    host: z.string().min(1, "must name an address"),
    port: wholeNumber(0, 65_535),
    as: oneOf(["terminal", "html", "markdown", "csv"]),
    failAbove: z
      .string()
      .transform((text) => text.replace(/%$/, ""))
      .pipe(number("a percentage, 0 or more", (value) => value >= 0)),
  })
  .partial();

export type Options = z.infer<typeof flags>;

/** These may hold credentials, so an error never repeats them. */
const SECRET = new Set(["url", "header", "redis"]);

export function parseOptions(raw: Record<string, unknown>): Options {
  const parsed = flags.safeParse(raw);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const name = String(issue?.path[0]);
  const given = SECRET.has(name) ? "" : ` (got "${raw[name]}")`;
  throw new InputError(`${flagOf(name)} ${issue?.message}${given}.`);
}

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Flags override what a result was saved with. */
export function deploymentOf(options: Options, saved: Deployment = {}): Deployment {
  return {
    linkBitsPerSecond: options.link ?? saved.linkBitsPerSecond,
    clients: options.clients ?? saved.clients,
    clientRate: options.clientRate ?? saved.clientRate,
  };
}
