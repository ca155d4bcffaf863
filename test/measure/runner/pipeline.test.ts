import { describe, expect, test } from "bun:test";
import { findPipeline, paddingFor, shortOf } from "../../../src/measure/runner/pipeline.ts";
import { measureCases } from "../../helpers/measure.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

const MS = 1e6;

/** A link on which a burst takes one latency, and then `messageNs` for each message. */
function pipelineOf(latencyNs, messageNs, maxWindow = 65_536) {
  const time = async ({ count }) => ({ elapsedNs: latencyNs + (count - 1) * messageNs });
  return findPipeline({ time }, [20], { batch: 1, usualWindow: 1024, maxWindow });
}

test("the window grows to fill a long link, and shrinks for a slow server", async () => {
  const [far, slow, near] = await Promise.all([
    pipelineOf(100 * MS, 20_000),
    pipelineOf(10 * MS, 10 * MS),
    pipelineOf(0.05 * MS, 3000),
  ]);
  expect([far.window, slow.window, near.window]).toEqual([16_384, 32, 1024]);
  expect(far.messageNs / 20_000).toBeCloseTo(1);
  expect(shortOf(far, 32_768, 20_000)).toBeUndefined();
  expect(paddingFor(far, 32_768)).toBe(16_384);
});

test("a pipeline that cannot be filled says what to raise", async () => {
  const latencyNs = 100 * MS;
  const narrow = await pipelineOf(latencyNs, 20_000, 1024);
  expect(shortOf(narrow, 4000, latencyNs / 1024)).toBe("window");
  expect(shortOf(await pipelineOf(latencyNs, 20_000), 160, latencyNs / 160)).toBe("messages");
});

function serveWith(message) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request, self) => void self.upgrade(request, { data: { queue: [] } }),
    websocket: { message },
  });
  return { url: `ws://127.0.0.1:${server.port}`, [Symbol.dispose]: () => server.stop(true) };
}

describe.concurrent("over a real socket", () => {
  test("too few messages for a link with latency are a warning", async () => {
    using server = serveWith((socket, data) => setTimeout(() => socket.send(data), 30));
    const options = { format: ["json"], url: server.url, messages: 20, window: 64 };
    const { cases, warnings } = await measureCases(options);
    expect(cases).toMatchObject([{ status: "ok", window: 64 }]);
    expect(warnings[0]).toMatch(/pipeline to the server could not be filled.*raise --messages/);
  });

  test("a slow server that answers a backlog in one go does not trip the stall limit", async () => {
    using server = serveWith((socket, data) => {
      const { queue } = socket.data;
      if (queue.push(data) > 1) return;
      setTimeout(async () => {
        await Bun.sleep(queue.length * 5);
        for (const frame of queue.splice(0)) socket.send(frame);
      });
    });
    const options = { format: ["json"], url: server.url, messages: 10, stallMs: 2500 };
    const { cases } = await measureCases(options);
    expect(cases).toMatchObject([{ status: "ok", sent: 10, received: 10 }]);
    expect(cases[0].window).toBeLessThan(1024);
  });

  test("the messages that keep the pipeline full are not counted", async () => {
    using server = serveWith((socket, data) => socket.send(data));
    const options = { format: ["json"], url: server.url, messages: 103, window: 10, batch: 5 };
    expect((await measureCases(options)).cases).toMatchObject([{ sent: 103, received: 103 }]);
  });

  test("a broadcast against a plain echo fails, and names the server", async () => {
    using server = serveWith((socket, data) => socket.send(data));
    const options = { format: ["json", "binary"], url: server.url, scenario: "broadcast" };
    const reason = expect.stringContaining(`the server at ${server.url} echoes each request`);
    const { cases } = await measureCases({ ...options, connections: 3 });
    expect(cases).toMatchObject(Array(2).fill({ status: "failed", reason }));
  });
});
