import type { Socket } from "node:net";
import { WebSocket } from "ws-package";

/*
 * The least that a corked `ws` client can do, with none of wirebench in it. It takes the server's
 * URL and a payload size, and for each count on standard input prints the nanoseconds it took.
 */

const WINDOW = 1024;
const [url = "", size] = process.argv.slice(2);
const payload = Buffer.alloc(Number(size), "x");
const socket = new WebSocket(url, { perMessageDeflate: false });
const stream = await new Promise<Socket>((resolve) =>
  socket.once("upgrade", (response) => socket.once("open", () => resolve(response.socket))),
);

let corked = false;
let unsent = 0;
let awaited = 0;
let finish = (): void => {};

function uncork(): void {
  corked = false;
  stream.uncork();
}

function send(): void {
  if (!corked) {
    corked = true;
    stream.cork();
    process.nextTick(uncork);
  }
  unsent--;
  socket.send(payload);
}

socket.on("message", () => {
  if (unsent > 0) send();
  if (--awaited === 0) finish();
});

for await (const line of console) {
  unsent = awaited = Number(line);
  const startMs = performance.now();
  await new Promise<void>((resolve) => {
    finish = resolve;
    for (let slot = 0; slot < WINDOW && unsent > 0; slot++) send();
  });
  console.log(String((performance.now() - startMs) * 1e6));
}
