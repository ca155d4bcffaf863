import { expect, test } from "bun:test";
import { once } from "node:events";
import { WebSocket } from "ws-package";
import { findStack } from "../../src/stacks/index.ts";
import { NODE } from "../helpers/measure.ts";
import { startPrinted } from "../helpers/printed-code.ts";
import { useFolders } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();
const TICK_MS = 600;
const BURST = 8;

/** After the handshake's own ticks, a burst well within one tick; then one more message, and a close. */
const FEED = `async (send, close) => {
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const message = (n) => ({ n, sentMs: Date.now(), text: "again and ".repeat(20) });
  await sleep(${2 * TICK_MS});
  for (let n = 0; n < ${BURST}; n++) { send(message(n)); await sleep(5); }
  await sleep(${2 * TICK_MS});
  send(message(${BURST}));
  close();
}`;

/** The kernel's count of the packets with data that the server has sent. */
function packetsFrom(port) {
  const text = Bun.spawnSync(["ss", "-tin", `sport = :${port}`]).stdout.toString();
  return Number(/data_segs_out:(\d+)/.exec(text)[1]);
}

async function observe(stack, code) {
  await using server = await startPrinted(folder, stack, code, FEED);
  const path = stack === "socket.io" ? "socket.io/?EIO=4&transport=websocket" : "";
  const ws = new WebSocket(`ws://127.0.0.1:${server.port}/${path}`);
  const seen = { numbers: [], delaysMs: [], packets: 0, bytes: 0 };
  let stream = null;
  const mark = (sign) => {
    seen.packets += sign * packetsFrom(server.port);
    seen.bytes += sign * stream.bytesRead;
  };
  ws.on("upgrade", ({ socket }) => {
    stream = socket;
  });
  ws.on("open", () => stack !== "socket.io" && mark(-1));
  ws.on("message", (data) => {
    const text = String(data);
    if (text.startsWith("0{")) return ws.send("40");
    if (text.startsWith("40")) return mark(-1);
    const [json] = /\{"n".*\}/.exec(text) ?? [];
    if (!json) return;
    const { n, sentMs } = JSON.parse(json);
    seen.numbers.push(n);
    seen.delaysMs.push(Date.now() - sentMs);
    if (n === BURST - 1) mark(1);
  });
  await once(ws, "close");
  return seen;
}

const CASES = ["node", "bun", "socket.io"].flatMap((stack) => [
  [stack, "plain"],
  [stack, "compressed"],
]);

test.concurrent.skipIf(!NODE || !Bun.which("ss")).each(CASES)(
  "the printed tick for %s sends a %s burst in one packet, within its delay, and loses nothing",
  async (stack, kind) => {
    const { compression, tick } = findStack(stack);
    const setting = kind === "compressed" ? compression.takeover : undefined;
    const printed = tick.map((line) => line.replace("tickMs", TICK_MS));
    const [held, free] = await Promise.all([
      observe(stack, { setting, tick: printed }),
      observe(stack, { setting }),
    ]);
    expect(held.numbers).toEqual([...Array(BURST + 1).keys()]);
    expect(held.packets).toBe(1);
    expect(free.packets).toBeGreaterThan(BURST / 2);
    expect(held.bytes / BURST < 100).toBe(kind === "compressed");
    expect(held.delaysMs[0]).toBeGreaterThan(TICK_MS * 0.9);
    expect(Math.max(...held.delaysMs)).toBeLessThan(TICK_MS * 1.9);
  },
);
