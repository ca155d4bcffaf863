import { beforeAll, describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { renderKinds } from "../../src/cli/kinds.ts";
import { advise, generate, render, run, sizes } from "../../src/index.ts";
import { ROOT, useFolders } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();
const own = (name) => join(ROOT, "test/fixtures/advice", name);
const capture = (name) => join(ROOT, "test/fixtures/inputs/captures", `${name}.har`);
const FILES = [
  ...["game.har", "one-big-id.ndjson", "base64-chunks.ndjson", "float32-values.ndjson"].map(own),
  ...["already-deflated", "chatty-client", "pusher", "centrifugo", "socket-io-attachments"].map(
    capture,
  ),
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

  test("compresses at 20,000, and sizes says what it did not price", () => {
    const advice = adviceOn("game.har", MANY);
    expect(advice.use).toEndWith("+ws-deflate");
    expect(said(advice)).toContain(
      "typically 300 kB of server memory per connection (6 GB in all) and more server CPU",
    );
    expect(said(advice)).toContain("sizes prices egress alone");
  });

  test("gets a standard for a server outside JavaScript", () => {
    expect(adviceOn("game.har", { ...MANY, server: "other" }).use).toBe("json+ws-deflate");
  });

  test("is told the measured memory and CPU after a run, and the setting that was measured", async () => {
    const measured = await run({
      files: [own("game.har")],
      format: ["json+ws-deflate"],
      messages: 200,
      runs: 1,
      ...MANY,
    });
    const [advice] = advise(measured);
    expect(advice.use).toBe("json+ws-deflate");
    expect(optionOf(advice, advice.use).cores).toBeGreaterThan(0);
    expect(said(advice)).toMatch(
      /In return: \d+ kB of server memory per connection \([\d.]+ GB in all\)/,
    );
    const [setting] = /perMessageDeflate: {.*?}/.exec(
      measured.cases.at(-1).socketCompression.serverSetting,
    );
    expect(said(advice)).toContain(setting);
  });
});

describe("a capture that is already compressed", () => {
  test("saves nothing with plain binary", () => {
    const advice = adviceOn("already-deflated.har", MANY);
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

test("sizes says to measure first where compression's unpriced cost may undo its saving", () => {
  expect(adviceOn("chatty-client.har", MANY).notes[0]).toStartWith("Measure your server first");
  expect(said(adviceOn("chatty-client.har", {}))).toContain("Measure your server first");
  expect(said(adviceOn("game.har", MANY))).not.toContain("Measure your server first");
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
  ["base64-chunks", /Where the bytes go: chunk \(\d\d%, base64: declare it as bytes/],
  [
    "float32-values",
    /Where the bytes go: p\S* \(\d\d%, float32 values in doubles: declare it as float32/,
  ],
  ["pusher", /data \(\d+%, JSON as text, which no format can look into/],
  ["centrifugo", /A frame holds about 10 messages, so network headers are priced once per frame/],
])("the advice on %s says what is plain in its messages", (file, note) => {
  expect(said(adviceOn(file))).toMatch(note);
});

test("attachments are priced as they were sent, so no format saves on their base64", () => {
  const advice = adviceOn("socket-io-attachments", { clients: 1e6, clientRate: 5 });
  const { received } = result.workloads.find(({ name }) => name === advice.workload).traffic;
  const headers = optionOf(advice, "json").networkBytes - received.bytes / received.messages;
  expect(headers).toBeWithin(2 * 74, 6 * 74);
  expect(advice.use).toBe("json");
});

test("each capture's report fits 80 columns, and leaves room on one screen for the default formats", () => {
  for (const { name } of result.workloads) {
    const alone = { ...result, cases: result.cases.filter(({ workload }) => workload === name) };
    const lines = render(alone, { ...MANY, link: "100kbit" })
      .trimEnd()
      .split("\n");
    expect(lines.filter((line) => Bun.stringWidth(line) > 80)).toEqual([]);
    expect(lines.length).toBeLessThanOrEqual(33);
  }
});
