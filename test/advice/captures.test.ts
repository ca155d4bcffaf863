import { beforeAll, describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { renderKinds } from "../../src/cli/kinds.ts";
import { advise, generate, render, sizes } from "../../src/index.ts";
import { ROOT, useFolders } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();
const own = (name) => join(ROOT, "test/fixtures/advice", name);
const capture = (name) => join(ROOT, "test/fixtures/inputs/captures", `${name}.har`);
const FILES = [
  ...["game", "uvicorn-feed", "already-deflated", "chatty-client"].map((name) =>
    own(`${name}.har`),
  ),
  ...["one-big-id", "base64-chunks", "float32-values"].map((name) => own(`${name}.ndjson`)),
  ...["pusher", "sockjs", "socket-io-attachments"].map(capture),
];
const MANY = { clients: 20_000 };

let result = null;
const events = [];

beforeAll(async () => {
  const format = ["binary", "json+ws-deflate", "binary+ws-deflate"];
  result = await sizes({ files: FILES, format, onProgress: (event) => events.push(event) });
});

const adviceOn = (file, options) =>
  advise(result, options).find(({ workload }) => workload.startsWith(file));
const optionOf = ({ options }, name) => options.find(({ format }) => format === name);
const said = ({ notes }) => notes.join("\n");

describe("a socket.io game", () => {
  test("stays with JSON at 5 clients", () => {
    expect(adviceOn("game.har", { clients: 5 })).toMatchObject({
      use: "json",
      headline: expect.stringMatching(/^Stay with JSON/),
    });
  });

  test("is priced on socket.io, and shown that stack's setting alone", () => {
    const advice = adviceOn("game.har", MANY);
    expect(advice.use).toBe("json+ws-deflate");
    expect(said(advice)).toContain(
      "new Server(httpServer, { perMessageDeflate: { threshold: 0 } })",
    );
    expect(said(advice)).toContain("CPU and memory are typical of socket.io");
    expect(said(advice)).not.toMatch(/Bun|dedicated|WebSocketServer/);
  });

  test("is told of the parser that binary needs", () => {
    const advice = adviceOn("game.har", { clients: 1e6 });
    expect(advice.use).toBe("binary+ws-deflate");
    expect(said(advice)).toContain('import { attach, parser } from "./wire/parser.server.ts"');
    expect(advice.notes.at(-1)).toEndWith("--schema wire/schema.zod.ts");
  });

  test("gets a standard for a server outside JavaScript", () => {
    expect(adviceOn("game.har", { clients: 1e6, server: "other" }).use).toBe("json+ws-deflate");
  });
});

test("SockJS is offered no binary frames", () => {
  const { options } = adviceOn("sockjs.har", { clients: 1e6, clientRate: 10 });
  const open = new Set(options.filter(({ ruledOut }) => !ruledOut).map(({ format }) => format));
  expect(open).toEqual(new Set(["json", "json+ws-deflate"]));
});

test("a uvicorn feed has its window and its spaces, and a tick that saves about half", () => {
  const advice = adviceOn("uvicorn-feed.har", { clients: 2000, server: "python" });
  expect(advice).toMatchObject({ today: "json+ws-deflate", use: "json+ws-deflate" });
  expect(said(advice)).toContain("12-bit window");
  expect(advice.notes[0]).toMatch(/^A 100 ms tick would save \$[\d,]+ per month \(4\d%\)/);
  const minified = adviceOn("uvicorn-feed.har", {
    clients: 1e6,
    server: "python",
    today: "json",
    worth: 0,
    price: "memory=1e6",
  });
  expect(minified.options[1]).toMatchObject({ format: "json", minified: true });
  expect(minified.options[1].networkBytes).toBeLessThan(minified.options[0].networkBytes - 10);
  const small = adviceOn("uvicorn-feed.har", {
    clients: 100,
    server: "python",
    today: "json",
    price: "egress=1,memory=1e6",
    worth: 1000,
  });
  expect(small).toMatchObject({ use: "json", minified: true });
  expect(said(small)).toMatch(/separators=.*ensure_ascii=False/);
});

describe("a capture that is already compressed", () => {
  test("saves nothing with plain binary", () => {
    const advice = adviceOn("already-deflated.har", { ...MANY, clientRate: 10 });
    expect(advice.today).toBe("json+ws-deflate");
    expect(optionOf(advice, "binary").monthlyCost).toBeGreaterThan(
      optionOf(advice, advice.today).monthlyCost,
    );
    expect(advice.use).toEndWith("+ws-deflate");
  });

  test("gets one codec for its two sockets, which are a reconnection", async () => {
    const out = folder({});
    await generate({ files: [capture("already-deflated")], out });
    expect(readdirSync(out)).toContain("codec.ts");
  });
});

test("egress is priced at what a chatty client receives, and not at what it sends", () => {
  const { gbAMonth, networkBytes } = optionOf(
    adviceOn("chatty-client.har", { clients: 1 }),
    "json",
  );
  const messagesPerSecond = (gbAMonth * 1e9) / networkBytes / (30 * 24 * 3600);
  expect(messagesPerSecond).toBeWithin(0.9, 1.2);
});

test("a chatty client's uploads cost acknowledgements", () => {
  const { workload, options } = adviceOn("chatty-client.har", MANY);
  const { wireBytes } = result.cases.find((one) => one.workload === workload).flows.plain;
  const { received, sent } = result.workloads.find(({ name }) => name === workload).traffic;
  const acks = (options[0].networkBytes - wireBytes - 74) / 52;
  expect(acks / (sent.messages / received.messages)).toBeWithin(0.6, 1.1);
});

test("one rounded integer is a note with its count and kind, and JSON stays an option", () => {
  const advice = adviceOn("one-big-id", { clients: 5, clientRate: 1 });
  expect(advice.use).toBe("json");
  expect(advice.options.filter(({ ruledOut }) => ruledOut)).toEqual([]);
  expect(said(advice)).toContain(
    "1 of 201 messages at connection: an integer past 2^53 is rounded",
  );
  const kinds = events.find(
    ({ type, workload }) => type === "kinds" && workload === advice.workload,
  );
  expect(renderKinds(kinds, result, { color: false })).toBe(
    "Kinds of message that json changes: hello (1).\n",
  );
});

test("JSON that spells 64-bit integers as strings is exact, at its captured size", async () => {
  const files = [own("protojson-orders.ndjson")];
  const { cases } = await sizes({ files, schema: own("protojson-orders.proto"), format: ["json"] });
  expect(cases).toMatchObject([{ fidelity: { level: "exact" }, bytes: { mean: 71 } }]);
});

test.each([
  ["base64-chunks", /Where the bytes go: chunk \(\d\d%, base64: outside JSON, declare it as bytes/],
  [
    "float32-values",
    /Where the bytes go: p\S* \(\d\d%, float32 values: outside JSON, declare it as float32/,
  ],
  ["pusher", /data \(\d+%, JSON as text, which no format can look into/],
])("the advice on %s says what is plain in its messages", (file, note) => {
  expect(said(adviceOn(file))).toMatch(note);
});

test("attachments are priced as they were sent, so no format saves on their base64", () => {
  const advice = adviceOn("socket-io-attachments", { clients: 1e6, clientRate: 5 });
  const { received } = result.workloads.find(({ name }) => name === advice.workload).traffic;
  const headers = optionOf(advice, "json").networkBytes - received.bytes / received.messages;
  expect(headers).toBeWithin(2 * 74, 6 * 74);
  expect(
    optionOf(advice, "binary").networkBytes / optionOf(advice, "json").networkBytes,
  ).toBeGreaterThan(0.95);
});

test("each capture's report fits 80 columns, and leaves room on one screen for the default formats", () => {
  for (const { name } of result.workloads) {
    const alone = { ...result, cases: result.cases.filter(({ workload }) => workload === name) };
    const lines = render(alone, MANY).trimEnd().split("\n");
    expect(lines.filter((line) => Bun.stringWidth(line) > 80)).toEqual([]);
    expect(lines.length).toBeLessThanOrEqual(34);
  }
});
