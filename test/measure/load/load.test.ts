import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { advise, render } from "../../../src/index.ts";
import { run } from "../../../src/library/measure.ts";
import { harText, quote, SENT, steady } from "../../helpers/hars.ts";
import { DENO, NODE } from "../../helpers/measure.ts";
import { useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();

async function loaded(options, wrap = (text) => text) {
  const text = (at) => wrap(quote(at));
  const uploads = steady(30, 100, text, () => SENT).map(([ms, ...rest]) => [ms + 7, ...rest]);
  const har = harText({ frames: [...steady(100, 30, text), ...uploads] });
  const files = [join(folder({ "app.har": har }), "app.har")];
  const result = await run(
    { files, messages: 50, runs: 1, clients: 10_000, ...options },
    { cold: true },
  );
  expect(result.warnings.join()).not.toContain("the load failed");
  const byFormat = Object.fromEntries(result.cases.map((one) => [one.format, one]));
  return { result, byFormat, advice: advise(result)[0] };
}

describe("the load", () => {
  test("gives the CPU, the memory and the bytes that are priced, and checks the tick", async () => {
    const { result, byFormat, advice } = await loaded({ format: ["json+ws-deflate"] });
    const { id, stack, load, serverBytesPerConnection } = byFormat["json+ws-deflate"];
    expect([id, stack]).toEqual(["app.har#1/json+ws-deflate/echo/bun/ws", "bun"]);
    expect(load.bytesFactor).toBeWithin(0.97, 1.03);
    // zlib's window, hash and buffers take 256 KiB.
    expect(serverBytesPerConnection).toBeWithin(180_000, 450_000);
    expect(load.tick.tickMs).toBe(100);
    expect(load.tick.writesFactor).toBeLessThan(1.3);
    const option = advice.options.find(({ format }) => format === "json+ws-deflate");
    const rate = result.workloads[0].traffic.received.perSecond;
    expect(option.cores).toBeCloseTo((load.cpuNs.value * rate * 10_000) / 1e9);
    expect(option.memoryBytes).toBe(serverBytesPerConnection);
    expect(render(result)).toContain("replayed to 200 connections");
  });

  test.skipIf(!NODE)(
    "of a socket.io capture runs on socket.io, with the parser for binary",
    async () => {
      const { byFormat, advice } = await loaded(
        { format: ["binary"] },
        (text) => `42["quote",${text}]`,
      );
      expect(byFormat.binary).toMatchObject({
        id: "app.har#1/binary/echo/bun/ws",
        stack: "socket.io",
      });
      // Had the parser fallen back on text, the frames would be several times as large.
      expect(byFormat.binary.load.bytesFactor).toBe(1);
      expect(advice.notes.join()).toContain("measured on socket.io");
    },
  );

  test.skipIf(!NODE)("sends a shared feed on ws", async () => {
    const options = {
      format: ["msgpack"],
      server: ["node"],
      scenario: "broadcast",
      connections: 2,
    };
    const { byFormat, advice } = await loaded(options);
    expect(byFormat.msgpack).toMatchObject({ stack: "node", load: { bytesFactor: 1 } });
    expect(advice.notes.join()).toContain("encodes each message once for all its clients");
  });

  test.skipIf(!DENO)("runs on Deno's own sockets, which do not compress", async () => {
    const { byFormat, advice } = await loaded({ format: ["json+ws-deflate"], server: ["deno"] });
    expect(byFormat.json.load.cpuNs.value).toBeGreaterThan(0);
    expect(byFormat["json+ws-deflate"].load).toBeUndefined();
    expect(advice.use).toBe("json");
  });

  test.skipIf(!Bun.which("go"))(
    "prices the bytes that Go really sends, also for a shared feed",
    async () => {
      const { result, advice } = await loaded({
        format: ["json+ws-deflate"],
        server: ["go"],
        scenario: "broadcast",
      });
      const compressed = result.cases.find(({ format }) => format === "json+ws-deflate");
      const { bytesFactor } = compressed.load;
      expect(bytesFactor).toBeGreaterThan(2);
      expect(bytesFactor / compressed.flows.deflateFactors.go).toBeWithin(0.85, 1.15);
      const [plain, deflated] = ["json", "json+ws-deflate"].map(
        (name) => advice.options.find(({ format }) => format === name).networkBytes,
      );
      const headers = plain - result.cases[0].flows.plain.wireBytes;
      expect(deflated - headers).toBeCloseTo(compressed.flows.plain.wireBytes * bytesFactor);
    },
    240_000,
  );
});
