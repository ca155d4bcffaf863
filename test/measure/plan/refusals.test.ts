import { expect, test } from "bun:test";
import { run } from "../../../src/index.ts";
import { obstacleTo } from "../../../src/measure/plan/refusals.ts";
import { scenarioNamed } from "../../../src/measure/scenarios/index.ts";
import { InputError } from "../../../src/support/errors.ts";

const URL = "ws://127.0.0.1:1";

test.each([
  [{ redis: "redis://127.0.0.1:1" }, "--redis is for the store scenario"],
  [{ header: ["a: b"] }, "--header is for someone else's server"],
  [{ scenario: "store", rate: 10 }, "takes neither --url nor --rate"],
  [{ suite: ["store"], url: URL }, "takes neither --url nor --rate"],
  [{ server: ["bun"], url: URL }, "--server starts a server, and --url names one"],
  [{ server: ["bun", "other"] }, "--server other starts no server"],
  [{ server: ["cobol"] }, 'Unknown server "cobol"'],
  [{ protoPath: ["."] }, "--proto-path describes a file of messages"],
  [{ formats: ["json"] }, 'Unknown option "formats"'],
  [{ format: "json" }, "--format must be a list of strings"],
])("a run with %j is refused", async (options, reason) => {
  const error = await run(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(reason);
});

const BROWSER = { runtime: { kind: "chromium" }, client: "native" };
const STORE = { scenario: scenarioNamed("store"), client: "http" };
const DEFLATED = { format: { spec: { compression: "takeover" } } };

test.each([
  [{ ...BROWSER, ...STORE }, {}, "pool of HTTP connections"],
  [{ ...STORE, ...DEFLATED }, {}, "socket compression is for WebSockets"],
  [STORE, { rate: 5 }, "takes neither"],
  [BROWSER, { header: { a: "b" } }, "cannot set headers"],
  [{ ...BROWSER, connections: 256 }, {}, "at most 255"],
  [{ client: "native", ...DEFLATED }, { url: URL }, "compression cannot be verified"],
])("case %# is unsupported, with the reason", (changes, options, reason) => {
  const plan = {
    scenario: scenarioNamed("echo"),
    format: { spec: {} },
    runtime: { kind: "bun" },
    server: { name: "bun" },
    client: "ws",
    connections: 255,
  };
  expect(obstacleTo(plan, options)).toBeUndefined();
  expect(obstacleTo({ ...plan, ...changes }, options)).toContain(reason);
});
