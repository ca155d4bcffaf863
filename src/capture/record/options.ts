import {
  flag,
  headers,
  names,
  number,
  type OptionsIn,
  type OptionsOut,
  text,
  texts,
  toggle,
  wholeNumber,
} from "../../support/options.ts";
import { siteOf } from "./guard.ts";

const MAX_SECONDS = 1_000_000;
const SUBPROTOCOL = /^[!#$%&'*+.^`|~\w-]+$/;

const seconds = number(
  "a number of seconds, above 0 and at most 1,000,000",
  (value) => value > 0 && value <= MAX_SECONDS,
);
const subprotocols = texts
  .transform((lists) => [...new Set(lists.flatMap((list) => list.trim().split(/\s*,\s*/)))])
  .refine((all) => all.every((name) => SUBPROTOCOL.test(name)), "must be a name such as v1.json");
const sites = names
  .refine(
    (all) => all.every((site) => !site.includes("*") && siteOf(site)),
    "must be one origin or host name, such as https://app.example or app.example",
  )
  .transform((all) => all.flatMap((site) => siteOf(site) ?? []));

export const connectionOptions = {
  send: flag(texts, { value: "text", help: "send this once connected", repeatable: true }),
  header: flag(headers, {
    value: "line",
    help: 'send "Name: value" with the handshake',
    repeatable: true,
    secret: true,
  }),
  protocol: flag(subprotocols, {
    value: "name",
    help: "offer this subprotocol",
    repeatable: true,
    secret: true,
  }),
  listen: flag(wholeNumber(0, 65_535), {
    value: "port",
    help: "be a relay for your app on 127.0.0.1 (0 picks a port)",
  }),
  allow: flag(sites, {
    value: "origin",
    help: "let this page or host name use the relay, besides localhost",
    repeatable: true,
  }),
};

export const captureOptions = {
  out: flag(text, { value: "file", help: "the HAR file to write (required)" }),
  force: flag(toggle, { help: "overwrite that file if it exists" }),
  for: flag(seconds, { value: "seconds", help: "stop after this long" }),
  messages: flag(wholeNumber(1, 1e9), {
    value: "n",
    help: "stop after this many messages, besides those of --send",
  }),
};

export const recordOptions = { ...connectionOptions, ...captureOptions };

export type RecordOptions = OptionsIn<typeof recordOptions>;
export type RecordSettings = OptionsOut<typeof recordOptions>;
