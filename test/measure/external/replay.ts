import { expect, test } from "bun:test";
import { EVERY_CONNECTION } from "../../../src/measure/protocol/server.ts";
import { eventually } from "../../helpers/programs.ts";
import { modesOf, stackOf } from "./descriptor.ts";
import { connect, range, readFrames, writeSchedule } from "./support.ts";

/** A client that keeps each message, the time at which it came, and each read of its socket. */
async function listenTo(port, compression) {
  const client = await connect(port, compression ? {} : false);
  const [messages, times, reads] = [[], [], []];
  client.response.socket.on("data", (chunk) => reads.push(Buffer.from(chunk)));
  client.socket.on("message", (data, isBinary) => {
    messages.push(isBinary ? data : data.toString());
    times.push(performance.now());
  });
  const received = async (count) => {
    await eventually(() => messages.length >= count);
    return messages;
  };
  return { ...client, messages, times, reads, received };
}

/** Loads the workload, serves it for replay, and opens connections one after another. */
async function startLoad(server, connections, { library, ...options } = {}) {
  const loaded = await server.load(library ?? server.textAndBinary[0]);
  const { port } = await server.ask("serve", { scenario: "replay", ...options });
  const frames = readFrames(loaded.outputPath);
  const clients = [];
  const open = async () => clients.push(await listenTo(port, options.compression));
  while (clients.length < connections) await open();
  return {
    ...loaded,
    clients,
    open,
    /** The loaded messages, as this server spells them. */
    frames: typeof loaded.payloads[0] === "string" ? frames.map(String) : frames,
    replay: (entries, fields) =>
      server.ask("replay", { ...writeSchedule(server.dir, entries), ...fields }),
    [Symbol.dispose]() {
      for (const client of clients) client[Symbol.dispose]();
    },
  };
}

/** The `replay` request and, where the descriptor has one, the tick. */
export function replayTests(name, subject) {
  const stack = stackOf(name);
  const modes = [undefined, ...modesOf(stack)];

  test("is among the requests that it describes", () => {
    expect(subject().description.requests).toContain("replay");
  });

  test.each(modes)("keeps every value, with compression %p", async (compression) => {
    for (const library of subject().textAndBinary) {
      using load = await startLoad(subject(), 1, { library, compression });
      await load.replay(range(3, (at) => [at, 0, at, 1]));
      const messages = await load.clients[0].received(3);
      expect(messages.map((each) => typeof each)).toEqual(load.payloads.map((each) => typeof each));
      expect(load.changesIn(messages)).toEqual([]);
    }
  });

  test("numbers connections in the order of their opening, between replays too", async () => {
    using load = await startLoad(subject(), 20);
    await load.replay(range(20, (at) => [0, at, at % 3, 1]));
    await load.open();
    await load.replay(range(21, (at) => [at, 20 - at, 1, 1]));
    for (const [at, client] of load.clients.entries()) {
      const expected = [...(at < 20 ? [load.frames[at % 3]] : []), load.frames[1]];
      expect([at, await client.received(expected.length)]).toEqual([at, expected]);
    }
  });

  test("holds 400 connections that open 50 at a time", async () => {
    using load = await startLoad(subject(), 0);
    while (load.clients.length < 400) await Promise.all(range(50, load.open));
    await load.replay(range(400, (at) => [at >> 3, at, 0, 1]));
    const received = await Promise.all(load.clients.map((client) => client.received(1)));
    expect(received).toEqual(range(400, () => [load.frames[0]]));
  });

  test("joins an entry's messages with line feeds, going round at their end", async () => {
    using load = await startLoad(subject(), 1);
    await load.replay([[0, 0, 1, 3]]);
    const [first, second, third] = load.frames;
    expect(await load.clients[0].received(1)).toEqual([`${second}\n${third}\n${first}`]);
  });

  test.each(modes)("sends a burst whole and in order, with compression %p", async (compression) => {
    using load = await startLoad(subject(), 1, { compression });
    await load.replay(range(2000, (at) => [0, 0, at % 3, 1]));
    expect(await load.clients[0].received(2000)).toEqual(range(2000, (at) => load.frames[at % 3]));
  });

  test.each(modes)("broadcasts to those still open, with compression %p", async (compression) => {
    using load = await startLoad(subject(), 3, { compression });
    const [one, gone, other] = load.clients;
    gone.socket.close();
    await gone.closed;
    await load.replay([
      [0, EVERY_CONNECTION, 0, 1],
      [0, 2, 1, 1],
      [5, EVERY_CONNECTION, 2, 1],
    ]);
    expect(await one.received(2)).toEqual([load.frames[0], load.frames[2]]);
    expect(await other.received(3)).toEqual(load.frames);
  });

  test("sleeps until an entry is due", async () => {
    using load = await startLoad(subject(), 1);
    // The first replay may compile code.
    await load.replay([[1, 0, 0, 1]]);
    const before = await subject().ask("usage");
    const began = performance.now();
    expect(await load.replay([[400, 0, 0, 1]])).toEqual({});
    expect(performance.now() - began).toBeGreaterThan(390);
    await load.clients[0].received(2);
    expect(load.clients[0].times[1] - began).toBeGreaterThan(390);
    expect((await subject().ask("usage")).cpuNs - before.cpuNs).toBeLessThan(200e6);
  });

  test("only wakes when it is dry", async () => {
    using load = await startLoad(subject(), 1);
    const began = performance.now();
    const entries = [
      [0, 0, 0, 1],
      [100, EVERY_CONNECTION, 0, 1],
    ];
    await load.replay(entries, { dry: true });
    expect(performance.now() - began).toBeGreaterThan(90);
    await load.replay([[0, 0, 2, 1]]);
    expect(await load.clients[0].received(1)).toEqual([load.frames[2]]);
  });

  test("counts the uploads that come meanwhile, and answers none", async () => {
    for (const library of subject().textAndBinary) {
      using load = await startLoad(subject(), 2, { library });
      const before = await subject().ask("usage");
      const replayed = load.replay([[100, 0, 1, 1]]);
      for (const { socket } of load.clients) range(25, () => socket.send(load.payloads[0]));
      await replayed;
      // A close is answered after all that came before it.
      for (const { socket } of load.clients) socket.close();
      await Promise.all(load.clients.map(({ closed }) => closed));
      const after = await subject().ask("usage");
      expect({
        frames: after.frames - before.frames,
        binaryBytes: after.binaryBytes - before.binaryBytes,
        received: load.clients.map(({ messages }) => messages.length),
      }).toEqual({
        frames: 50,
        binaryBytes: library.format === "json" ? 0 : 50 * load.payloads[0].length,
        received: [1, 0],
      });
    }
  });

  test("decodes uploads, and closes with 1007 on a bad one", async () => {
    using load = await startLoad(subject(), 1);
    load.clients[0].socket.send('{"cut":');
    expect(await load.clients[0].closed).toBe(1007);
  });

  if (stack.tick) tickTests(name, modes, subject);
}

function tickTests(name, modes, subject) {
  test.each(modes)("on a tick, is the same bytes in one read: %p", async (compression) => {
    const readsWith = async (tickMs) => {
      using load = await startLoad(subject(), 1, { compression, tickMs });
      await load.replay(range(6, (at) => [at * 5, at % 2 ? 0 : EVERY_CONNECTION, at % 3, 1]));
      expect(await load.clients[0].received(6)).toEqual([...load.frames, ...load.frames]);
      return load.clients[0].reads;
    };
    expect(await readsWith(400)).toEqual([Buffer.concat(await readsWith(undefined))]);
  });

  test("on a tick, waits from the first write that is held, not the last", async () => {
    const [tickMs, gapMs, count] = [100, 20, 50];
    using load = await startLoad(subject(), 1, { tickMs });
    const [{ times, reads, received }] = load.clients;
    const began = performance.now();
    await load.replay(range(count, (at) => [at * gapMs, 0, 0, 1]));
    expect(await received(count)).toHaveLength(count);
    expect(times[0] - began).toBeGreaterThan(tickMs * 0.9);
    expect(reads.length).toBeLessThanOrEqual((times.at(-1) - began) / tickMs + 1);
    const delays = times.map((time, at) => time - began - at * gapMs);
    expect(Math.max(...delays)).toBeLessThan(tickMs + 700);
  });

  test("on a tick, loses nothing when the server closes", async () => {
    using load = await startLoad(subject(), 1, { tickMs: 300 });
    const [{ socket, closed, messages }] = load.clients;
    await load.replay(range(3, (at) => [0, 0, at, 1]));
    socket.send('{"cut":');
    expect([await closed, messages]).toEqual([1007, load.frames]);
  });

  test("on a tick, holds neither the handshake nor the answer to a close", async () => {
    using load = await startLoad(subject(), 1, { tickMs: 600_000 });
    const [{ socket, closed, messages }] = load.clients;
    await load.replay(range(3, (at) => [0, 0, at, 1]));
    socket.close(1000);
    expect(await closed).toBe(1000);
    // Cowboy answers a close before its handler hears of it. A browser has stopped reading by then.
    if (name !== "erlang") expect(messages).toEqual(load.frames);
  });

  test("on a tick, outlives a client that vanishes while its writes are held", async () => {
    using load = await startLoad(subject(), 2, { tickMs: 100 });
    await load.replay([[0, 0, 0, 1]]);
    load.clients[0].socket.terminate();
    await load.replay([[20, 1, 2, 1]]);
    expect(await load.clients[1].received(1)).toEqual([load.frames[2]]);
  });
}
