import { describe, expect, test } from "bun:test";
import { measureCases } from "../../helpers/measure.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

/** Measures JSON against a server with these handlers. `count` is per connection. */
async function against({ message, open }, settings = {}) {
  const seen = {};
  await using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request, self) {
      Object.assign(seen, { url: request.url, token: request.headers.get("authorization") });
      self.upgrade(request, { data: { count: 0 } });
    },
    websocket: { open, message: (socket, data) => message(socket, data, ++socket.data.count) },
  });
  const url = `ws://127.0.0.1:${server.port}/feed?key=QUERY-SECRET`;
  const result = await measureCases({ format: ["json"], url, stallMs: 1500, ...settings });
  return { ...result, measured: result.cases[0], seen };
}

/** Past the check and its pilot, so only a timed run's connection gets this far. */
const LATE = { frame: 14_000, messages: 14_000 };

describe.concurrent("someone else's server", () => {
  test("a greeting is skipped, text may come back as bytes, and secrets stay out", async () => {
    const { seen, ...result } = await against(
      {
        open: (socket) => socket.send("hi"),
        message: (socket, text) => socket.send(Buffer.from(text)),
      },
      { header: ["authorization: HEADER-SECRET"], connections: 3 },
    );
    expect(result.measured).toMatchObject({ status: "ok", sent: 200, received: 200 });
    expect(result.warnings.join()).toContain("greeting");
    expect(seen).toMatchObject({ token: "HEADER-SECRET", url: expect.stringContaining("QUERY") });
    expect(JSON.stringify(result)).not.toContain("SECRET");
  });

  test.each([
    ["alters one letter", /altered or dropped/, (s, text) => s.send(text.replace("note", "nope"))],
    ["drops one message", /altered or dropped/, () => {}],
    ["closes", /closed the connection \(code 1008\)/, (socket) => socket.close(1008)],
  ])("one that %s fails the case", async (_, reason, mischief) => {
    const message = (socket, text, count) =>
      count === LATE.frame ? mischief(socket, text) : socket.send(text);
    const { measured } = await against({ message }, { messages: LATE.messages });
    expect(measured).toMatchObject({ status: "failed", reason: expect.stringMatching(reason) });
  });

  test("one that decodes and then alters a message fails the case", async () => {
    const message = (socket, text, count) => socket.send(count === LATE.frame ? "{}" : `${text} `);
    const { measured } = await against(
      { message },
      { scenario: "decode", messages: LATE.messages },
    );
    expect(measured).toMatchObject({
      fidelity: { level: "exact" },
      reason: expect.stringMatching(/altered/),
    });
  });

  test("one that falls silent fails the case with the counts", async () => {
    const { measured } = await against({
      message: (s, text, count) => count <= 10 && s.send(text),
    });
    expect(measured.reason).toStartWith("sent 8 frames but received 2");
  });

  test("replies that are not echoes are named", async () => {
    const { measured } = await against({ message: (socket) => socket.send("ok") });
    expect(measured.reason).toContain("its replies are not echoes");
  });

  test("a refused connection is named", async () => {
    const listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
    const url = `ws://127.0.0.1:${listener.port}`;
    listener.stop(true);
    const { cases } = await measureCases({ format: ["json"], url });
    expect(cases[0].reason).toBe(`cannot connect to ${url}: connection refused`);
  });

  test("a stall of 200 ms is in a paced run's p99, even with a window of one", async () => {
    let lastMs = 0;
    let spaced = 0;
    // Only the paced phase sends a hundred messages that are each milliseconds apart.
    const message = (socket, text) => {
      spaced = performance.now() - lastMs > 3 ? spaced + 1 : spaced;
      lastMs = performance.now();
      if (spaced % 100 === 99) {
        spaced++;
        setTimeout(() => socket.send(text), 200);
      } else socket.send(text);
    };
    const { measured } = await against({ message }, { rate: 200, messages: 300, window: 1 });
    // Timed from its send, just one message in a hundred would be slow, and its lateness unseen.
    expect(measured.latencyUs.p99).toBeGreaterThan(170_000);
    expect(measured.paced.latenessUs.p99).toBeGreaterThan(150_000);
    expect(measured.roundTripNs).toBeUndefined();
  });
});
