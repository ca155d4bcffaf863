import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { WebSocket } from "ws-package";
import { REPLY_MARK } from "../../../src/measure/protocol/messages.ts";
import { builtInFolders } from "../../../src/stacks/folders.ts";
import { ROOT } from "../../helpers/programs.ts";

/** A first use downloads and compiles. */
export const SET_UP_MS = 600_000;

export const range = (length, item) => Array.from({ length }, (_, at) => item(at));

/** Whether this machine lacks a server's runtime, or fails its manifest's check. */
export function isMissing(name) {
  if (!builtInFolders().includes(name)) return !Bun.which(name);
  const cwd = join(ROOT, "servers", name);
  const { check } = JSON.parse(readFileSync(join(cwd, "server.json"), "utf8"));
  return !Bun.which(check[0]) || !Bun.spawnSync(check, { cwd }).success;
}

/** Starts a server and speaks the protocol to it, with none of the runner in between. */
export function startServer({ command, cwd, env }) {
  const child = Bun.spawn(command, {
    cwd,
    env: { ...process.env, ...env },
    stdin: "pipe",
    stderr: "ignore",
  });
  const lines = createInterface(Readable.from(child.stdout))[Symbol.asyncIterator]();
  return {
    child,
    async ask(type, fields = {}) {
      child.stdin.write(`${JSON.stringify({ type, ...fields })}\n`);
      for (;;) {
        const { value: line, done } = await lines.next();
        if (done) throw new Error(`the server exited with status ${await child.exited}`);
        const reply = line.startsWith(REPLY_MARK) ? JSON.parse(line.slice(1)) : {};
        if (reply.type === "error") throw new Error(reply.message);
        if (reply.type === "done") return reply.value;
      }
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await child.exited;
    },
  };
}

export async function connect(port, perMessageDeflate = false) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`, { perMessageDeflate });
  const upgraded = once(socket, "upgrade");
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  const [response] = await upgraded;
  return {
    socket,
    closed,
    response,
    /** Sends every payload before it waits for the first answer. */
    exchange: (payloads) =>
      new Promise((resolve, reject) => {
        const answers = [];
        socket.removeAllListeners("message").on("message", (data, isBinary) => {
          if (answers.push(isBinary ? data : data.toString()) === payloads.length) resolve(answers);
        });
        closed.then((code) => reject(new Error(`closed with ${code}`)));
        for (const payload of payloads) socket.send(payload);
      }),
    [Symbol.dispose]: () => socket.terminate(),
  };
}

export function writeFrames(dir, payloads) {
  const own = mkdtempSync(join(dir, "frames-"));
  const parts = payloads.flatMap((payload) => {
    const length = Buffer.alloc(4);
    length.writeUInt32LE(Buffer.byteLength(payload));
    return [length, Buffer.from(payload)];
  });
  writeFileSync(join(own, "in"), Buffer.concat(parts));
  return { framesPath: join(own, "in"), outputPath: join(own, "out") };
}

/** Each entry is `[dueMs, connection, first, count]`. */
export function writeSchedule(dir, entries) {
  const schedulePath = join(mkdtempSync(join(dir, "schedule-")), "entries");
  writeFileSync(schedulePath, new Uint8Array(Uint32Array.from(entries.flat()).buffer));
  return { schedulePath };
}

export function readFrames(path) {
  const frames = [];
  for (
    let rest = readFileSync(path);
    rest.length > 0;
    rest = rest.subarray(4 + frames.at(-1).length)
  ) {
    frames.push(rest.subarray(4, 4 + rest.readUInt32LE(0)));
  }
  return frames;
}
