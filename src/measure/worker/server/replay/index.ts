import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Codec, prepared } from "../../../../codec/formats/format.ts";
import type { CaseSpec } from "../../../protocol/case.ts";
import { joinMessages } from "../../../protocol/frames.ts";
import {
  ENTRY_FIELDS,
  EVERY_CONNECTION,
  type ReplayRequest,
  type ServeRequest,
} from "../../../protocol/server.ts";
import type { Traffic } from "../../../transport/server.ts";
import { heartbeat } from "../../heartbeat.ts";
import type { Application, StackServer } from "./stack.ts";

const STACKS: Record<string, () => Promise<{ listen(app: Application): Promise<StackServer> }>> = {
  bun: () => import("./bun.ts"),
  node: () => import("./ws.ts"),
  deno: () => import("./deno.ts"),
  "socket.io": () => import("./socket-io.ts"),
};

export interface Replaying {
  port: number;
  traffic: Traffic;
  replay(request: ReplayRequest): Promise<void>;
}

interface Loaded {
  spec: CaseSpec;
  codec: Codec;
  isText: boolean;
  samples: unknown[];
}

export async function listenForReplay(
  request: ServeRequest,
  { spec: { format }, codec, isText, samples }: Loaded,
): Promise<Replaying> {
  const traffic = { frames: 0, binaryBytes: 0 };
  const values = samples.map((sample) => prepared(codec, sample));
  const { listen } = await (STACKS[request.stack ?? ""] as (typeof STACKS)[string])();
  const server = await listen({
    ...request,
    codec,
    isText,
    isJson: format.base === "json" && format.stages.length === 0,
    encode(some) {
      if (some.length === 1) return codec.encode(some[0]);
      const payloads = some.map((value) => codec.encode(value));
      return isText ? payloads.join("\n") : joinMessages(payloads as Uint8Array[]);
    },
    decode(upload) {
      traffic.frames++;
      codec.decode(upload);
    },
  });

  async function replay({ schedulePath, dry }: ReplayRequest): Promise<void> {
    const schedule = new Uint32Array(new Uint8Array(readFileSync(schedulePath)).buffer);
    const startMs = performance.now();
    for (let at = 0; at < schedule.length; at += ENTRY_FIELDS) {
      const dueMs = schedule[at] as number;
      if (at === 0 || dueMs !== schedule[at - ENTRY_FIELDS]) {
        // Even when it is behind, it lets the sockets have their turn.
        const earlyMs = dueMs - (performance.now() - startMs);
        await (earlyMs > 0 ? sleep(earlyMs) : new Promise(setImmediate));
        heartbeat();
      }
      if (dry) continue;
      const first = schedule[at + 2] as number;
      const some = values.slice(first, first + (schedule[at + 3] as number));
      if (schedule[at + 1] === EVERY_CONNECTION) server.broadcast(some);
      else server.send(schedule[at + 1] as number, some);
    }
  }
  return { port: server.port, traffic, replay };
}
