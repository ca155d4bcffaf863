import { expect, test } from "bun:test";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sizes } from "../../../src/index.ts";
import { readLines } from "../../../src/measure/process/supervisor.ts";
import { BIN, eventually } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { echo, framesOf, useSockets } from "./support.ts";

allowSlowTests();
const { folder, serve, startRelay, connect } = useSockets();

const [SOCKETS, TURNS] = [3, 3];
const chat = (socket, turn) => JSON.stringify({ type: "chat", socket, turn });
const EXPECTED = Array.from({ length: SOCKETS }, (_, socket) =>
  Array.from({ length: TURNS }, (_, turn) => [
    ["send", chat(socket, turn)],
    ["receive", chat(socket, turn)],
  ]).flat(),
);

const entriesOf = (out) => JSON.parse(readFileSync(out, "utf8")).log.entries;
const socketsOf = (out) =>
  [...Map.groupBy(entriesOf(out), ({ _socketId }) => _socketId).values()].map((entries) =>
    entries.flatMap(framesOf),
  );

/** The sockets take turns, and each turn is on disk before the next, so their entries interleave. */
async function talk(address, out) {
  const clients = [];
  for (let n = 0; n < SOCKETS; n++) clients.push(await connect(address));
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [n, client] of clients.entries()) {
      client.on("error", () => {}).send(chat(n, turn));
      await once(client, "message");
    }
    const saved = () => readFileSync(out, "utf8").split(`\\"turn\\":${turn}`).length - 1;
    expect(await eventually(() => saved() === 2 * SOCKETS)).toBe(true);
  }
  return clients;
}

/** `limits` is shell code that runs first. */
async function spawnRelay(limits) {
  const out = join(folder(), "app.har");
  const args = [BIN, "record", await serve(echo), "--listen", "0", "--out", out];
  const command = ["sh", "-c", `${limits}; exec "$@"`, "sh", process.execPath, ...args];
  const child = Bun.spawn(command, { stderr: "pipe", timeout: 55_000 });
  const line = await new Promise((resolve) => readLines(child.stdout, resolve));
  return { child, out, address: /ws:\S+/.exec(line)[0] };
}

/** All that `sizes` says of the traffic in a file. */
async function measured(file) {
  const { workloads } = await sizes({ files: [file], format: ["json"] });
  return workloads.map(({ traffic }) => traffic);
}

test("after a kill, the file holds every socket, and measures as after a normal end", async () => {
  const { child, out, address } = await spawnRelay("true");
  await talk(address, out);
  child.kill("SIGKILL");
  await child.exited;
  expect(socketsOf(out)).toEqual(EXPECTED);
  expect(readdirSync(dirname(out))).toEqual(["app.har"]);

  const parts = entriesOf(out);
  expect(parts.length).toBeGreaterThan(SOCKETS);
  const entries = [...Map.groupBy(parts, ({ _socketId }) => _socketId).values()].map((own) => ({
    ...own[0],
    _webSocketMessages: own.flatMap(({ _webSocketMessages }) => _webSocketMessages),
  }));
  const joined = join(folder(), "app.har");
  writeFileSync(joined, JSON.stringify({ log: { entries } }));
  const traffic = await measured(joined);
  expect(traffic).toMatchObject([{ received: { messages: SOCKETS * TURNS } }]);
  expect(await measured(out)).toEqual(traffic);

  // A kill in the middle of a write leaves the start of that write after the closing brackets.
  appendFileSync(out, `":"receive","time":1,"opcode":1,"data":"{\\"type`);
  expect(await measured(out)).toEqual(traffic);
});

test("after a failed write, the file holds every socket", async () => {
  const { child, out, address } = await spawnRelay('trap "" XFSZ; ulimit -f 400');
  const clients = await talk(address, out);
  clients[1].send("x".repeat(500_000));
  expect(await child.exited).toBe(2);
  expect(await child.stderr.text()).toContain(`Cannot write ${out}`);
  expect(socketsOf(out)).toEqual(EXPECTED);
  expect(await measured(out)).toMatchObject([{ received: { messages: SOCKETS * TURNS } }]);
});

test("a normal end gives each socket one entry, a silent one too", async () => {
  const relay = await startRelay(await serve(echo));
  await connect(relay.address);
  await talk(relay.address, relay.out);
  const { entries, out } = await relay.finish();
  expect(entries.map(framesOf)).toEqual([[], ...EXPECTED]);
  expect(readdirSync(dirname(out))).toEqual(["capture.har"]);
});

test("where the entries cannot be joined, they stay as they are", async () => {
  const relay = await startRelay(await serve(echo));
  await talk(relay.address, relay.out);
  writeFileSync(`${relay.out}.${process.pid}.joining`, "in the way");
  expect((await relay.finish()).warnings).toEqual([
    expect.stringContaining("Every message is saved"),
  ]);
  expect(socketsOf(relay.out)).toEqual(EXPECTED);
});

test.each([false, true])(
  "an entry says how long its socket was open (joined: %p)",
  async (isJoined) => {
    const relay = await startRelay(await serve(echo));
    const [early, late] = [await connect(relay.address), await connect(relay.address)];
    await Bun.sleep(250);
    if (isJoined) early.send("a further entry");
    early.close();
    await once(early, "close");
    late.ping();
    await once(late, "pong");
    await Bun.sleep(250);
    const before = Date.now();
    const finished = relay.finish();
    const after = Date.now();
    const [first, second] = (await finished).entries.map(
      ({ startedDateTime, time }) => Date.parse(startedDateTime) + time,
    );
    // The relay then waits for the open socket, which is no part of the recording.
    expect(second).toBeWithin(before - 50, after + 50);
    expect(first).toBeWithin(Date.parse((await finished).entries[0].startedDateTime) + 240, second);
  },
);
