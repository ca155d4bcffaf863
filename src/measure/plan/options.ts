import { fileOptions } from "../../capture/options.ts";
import { CLIENTS } from "../../result/result.ts";
import { SCENARIO_NAMES } from "../../result/scenarios.ts";
import { stackNames } from "../../stacks/index.ts";
import * as is from "../../support/options.ts";
import { flag, type OptionsOut } from "../../support/options.ts";
import { controlOptions } from "../../support/progress.ts";

const list = (help: string): is.Flag => ({ value: "names", help, repeatable: true });
const count = (help: string): is.Flag => ({ value: "n", help });

/** What to measure. */
export const choiceOptions = {
  suite: flag(is.names, list("websocket (the default), shapes, logs, store, or all")),
  workload: flag(is.names, list("built-in workloads; see `wirebench list`")),
  format: flag(is.names, list("formats, with stages (json+gzip), or all")),
  codec: flag(is.texts, { value: "file", help: "add a plug-in format", repeatable: true }),
  batch: flag(is.wholeNumber(1, 100_000), count("messages per frame (default: 1)")),
};

export const runtimeOptions = {
  runtime: flag(is.names, list("bun (the default), node, deno, chromium, or a path")),
};

export const serverOptions = {
  server: flag(
    is.names,
    list(`${stackNames().join(", ")}, a folder, or other (default: the runtime)`),
  ),
};

export const scenarioOptions = {
  scenario: flag(is.oneOf(SCENARIO_NAMES), {
    value: "name",
    help: `${SCENARIO_NAMES.join(", ")} (default: echo; decode with a server in another language)`,
  }),
  redis: flag(is.url("redis", "rediss"), {
    value: "url",
    help: "for store, use this Redis instead of starting one",
    secret: true,
  }),
};

/** How to load the socket. */
export const loadOptions = {
  client: flag(is.oneOf(CLIENTS), { value: "kind", help: "ws (the default) or native" }),
  messages: flag(
    is.wholeNumber(1, 1e9),
    count("messages per run (default: 100000, or what fits the time budget)"),
  ),
  runs: flag(
    is.wholeNumber(1, 1000),
    count("runs (default: 5; 3 for a capture, without --messages)"),
  ),
  window: flag(is.wholeNumber(1, 1e6), count("messages in flight (default: 1024)")),
  quick: flag(is.toggle, { help: "one short run, of 10 to 25 seconds per runtime" }),
  connections: flag(
    is.wholeNumber(1, 50_000),
    count("sockets, or subscribers (default: 1; 100 for store)"),
  ),
  rate: flag(is.positiveNumber, count("messages per second in all (default: as fast as possible)")),
  url: flag(is.url("ws", "wss"), {
    value: "url",
    help: "measure against this ws:// or wss:// server",
    secret: true,
  }),
  header: flag(is.headers, {
    value: "line",
    help: 'send "Name: value" with the handshake',
    repeatable: true,
    secret: true,
  }),
};

export const outOptions = {
  out: flag(is.text.min(1, "must name a folder"), {
    value: "dir",
    help: "save the result and its reports there",
  }),
};

export const addressOptions = {
  host: flag(is.text.min(1, "must name an address"), {
    value: "address",
    help: "the address to listen on (default: 127.0.0.1)",
  }),
  port: flag(is.wholeNumber(0, 65_535), count("the port (default: 0, which picks one)")),
};

const inputOptions = {
  /** Captures to measure; `-` is standard input. */
  files: is.texts.optional(),
  ...choiceOptions,
  ...fileOptions,
  ...controlOptions,
};

export const serveOptions = { ...inputOptions, ...scenarioOptions, ...addressOptions };
export const sizingOptions = { ...inputOptions, ...runtimeOptions, ...outOptions };
export const timingOptions = { ...serverOptions, ...scenarioOptions, ...loadOptions };

/** Validated. */
export interface Options extends OptionsOut<typeof sizingOptions & typeof timingOptions> {
  /** The format that is deployed now, which is always measured. */
  today?: string;
  /** The stack that the advice is for, where no server is started. */
  advisedServer?: string;
  /** The pace and the delay, in milliseconds, at which ticks are worked out exactly. */
  clientRate?: number;
  delay?: number;
}
