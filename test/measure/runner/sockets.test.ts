import { describe, expect, test } from "bun:test";
import { isNativeAccelerationEnabled } from "msgpackr";
import { listen } from "../../../src/measure/transport/bun-server.ts";
import { startRelay } from "../../../src/measure/transport/relay.ts";
import { ECHO } from "../../../src/measure/transport/route.ts";
import { connect } from "../../../src/measure/transport/ws-client.ts";
import { CHROMIUM, DENO, measureCases, NODE, SAMPLES } from "../../helpers/measure.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

const TEXTS = SAMPLES.map((sample) => JSON.stringify(sample));
const JSON_BYTES = Buffer.byteLength(TEXTS.join("")) / TEXTS.length;

describe("real sockets", () => {
  for (const client of ["ws", "native"]) {
    test.skipIf(!NODE)(`the ${client} client echoes text and bytes on Bun and Node`, async () => {
      const runtime = ["bun", "node"];
      const { cases } = await measureCases({ format: ["json", "binary"], runtime, client });
      expect(cases.map(({ id }) => id)).toEqual(
        ["bun", "node"].flatMap((on) =>
          ["json", "binary"].map((f) => `test/${f}/echo/${on}/${client}`),
        ),
      );
      for (const measured of cases) {
        expect(measured).toMatchObject({ status: "ok", sent: 200, received: 200 });
        expect(measured.wireBytes.sent).toBeCloseTo(measured.bytes.mean + 6);
        expect(measured.wireBytes.received).toBeCloseTo(measured.bytes.mean + 2);
        expect(measured.roundTripNs.low).toBeUndefined();
        expect(measured.roundTripNs.rank).toBeUndefined();
        expect("value" in (measured.roundTripNs.vsBun ?? {})).toBe(measured.runtime === "node");
      }
      expect(cases[0].bytes.mean).toBe(JSON_BYTES);
    });
  }

  for (const [name, runtime] of Object.entries({ Deno: DENO, Chromium: CHROMIUM })) {
    test.skipIf(!runtime)(`${name} completes a run`, async () => {
      const { cases, environment } = await measureCases({
        format: ["protobuf"],
        runtime: [runtime.path],
      });
      expect(cases).toMatchObject([{ status: "ok", received: 200, fidelity: { level: "exact" } }]);
      // A browser's server is Bun, which times its own codec and has its version recorded.
      expect(cases[0].server?.codecNs.value > 0).toBe(name === "Chromium");
      expect(environment.runtimes.bun).toBe(name === "Chromium" ? Bun.version : undefined);
    });
  }

  test.skipIf(!NODE)("--server pairs a runtime with any client, and shows in the id", async () => {
    const { cases, environment, options } = await measureCases({
      format: ["binary"],
      server: ["node"],
    });
    expect(cases).toMatchObject([
      { id: "test/binary/echo/bun/ws/node/binary", status: "ok", server: { name: "node" } },
    ]);
    expect(cases[0].server.encodeNs.value).toBeGreaterThan(0);
    expect([environment.runtimes.node, options.deployment.server]).toEqual([NODE.version, "node"]);
  });

  test.skipIf(!NODE)("a TypeScript plug-in keeps its imports and add-on on Node", async () => {
    const { cases, environment } = await measureCases({
      plugins: ["with-imports"],
      runtime: ["node"],
      scenario: "decode",
    });
    expect(cases).toMatchObject([{ status: "ok", fidelity: { level: "exact" } }]);
    expect(environment.nativeAddons).toEqual({
      "with-imports on node": isNativeAccelerationEnabled,
    });
  });

  test.skipIf(!NODE)("a broadcast delivers messages × subscribers, also in batches", async () => {
    const { cases } = await measureCases({
      format: ["binary"],
      runtime: ["bun", "node"],
      scenario: "broadcast",
      connections: 7,
      messages: 103,
      batch: 10,
    });
    expect(cases).toMatchObject(Array(2).fill({ status: "ok", sent: 103, received: 721 }));
  });

  test("messages that would overflow a server's queue are held back by their bytes", async () => {
    const samples = [{ text: "x".repeat(100_000) }];
    const { cases } = await measureCases({ format: ["binary"], samples, messages: 500 });
    expect(cases).toMatchObject([{ status: "ok", sent: 500, received: 500 }]);
  });

  test("compressed bytes are those that a counting relay sees in a single pass", async () => {
    const format = ["json+ws-deflate", "json+ws-deflate-stateless"];
    const [takeover, stateless] = (await measureCases({ format })).cases;
    expect(takeover.wireBytes).toEqual(await countedByRelay("takeover"));
    expect(stateless.wireBytes).toEqual(await countedByRelay("stateless"));
    expect(takeover.wireBytes.received).toBeLessThan(stateless.wireBytes.received / 3);
    expect(takeover.socketCompression).toMatchObject({ contextTakeover: true, sent: true });
  });

  test.skipIf(!NODE)("a client that negotiates but never compresses is marked", async () => {
    const settings = { format: ["json+ws-deflate"], runtime: ["node"], client: "native" };
    const { cases, warnings } = await measureCases(settings);
    expect(cases[0].socketCompression).toMatchObject({ sent: false, received: true });
    expect(warnings.join()).toContain("the client did not compress");
  });
});

async function countedByRelay(compression) {
  const server = listen({
    host: "127.0.0.1",
    port: 0,
    compression,
    routeFor: () => ECHO,
  });
  const relay = await startRelay(server.port);
  const { promise, resolve } = Promise.withResolvers();
  let awaited = TEXTS.length;
  const onMessage = () => --awaited === 0 && resolve();
  const url = `ws://127.0.0.1:${relay.port}`;
  const socket = await connect({ url, headers: {}, compression, onMessage, onClose() {} });
  const before = relay.wireBytes();
  for (const text of TEXTS) socket.send(text);
  await promise;
  const after = relay.wireBytes();
  relay.close();
  server.stop();
  const each = (direction) => (after[direction] - before[direction]) / TEXTS.length;
  return { sent: each("sent"), received: each("received") };
}

test("a plug-in's process holds the compiler too, so that its heap is collected alike", async () => {
  const { cases } = await measureCases({ plugins: ["beside-compiler"] });
  expect(cases).toMatchObject([{ status: "ok" }]);
});
