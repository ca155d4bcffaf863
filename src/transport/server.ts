import type { Payload } from "../formats/format.ts";
import type { SocketCompression } from "../formats/format-name.ts";
import { MAX_MESSAGE_BYTES } from "../limits.ts";

export interface Route {
  /** Makes the answer to a frame; without it the frame goes back as it came. */
  answer?(data: Payload): Payload;
  /** The answer goes to every connection in the sender's room. */
  fanOut?: boolean;
}

export interface ServerOptions {
  host: string;
  port: number;
  compression?: SocketCompression;
  routeFor(path: string): Route | undefined;
}

/** What has arrived so far. Runtimes disagree on a text frame's length, so its bytes are left out. */
export interface Traffic {
  frames: number;
  binaryBytes: number;
}

export interface RunningServer {
  port: number;
  traffic: Traffic;
  /** How to configure this server for the compression that it runs with. */
  compressionSetting?: string;
  stop(): void;
}

/** A subscriber this far behind is dropped, since a publisher cannot wait for it. */
export const MAX_QUEUED_BYTES = 2 * MAX_MESSAGE_BYTES;

/** Subscribers share a room when they share a path and a `room` parameter. */
export function locate(target: string): { path: string; room: string } {
  const url = URL.canParse(target, "ws://server") ? new URL(target, "ws://server") : undefined;
  const path = url?.pathname ?? "";
  return { path, room: `${path}?${url?.searchParams.get("room") ?? ""}` };
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { listen } = await (process.versions.bun
    ? import("./bun-server.ts")
    : import("./ws-server.ts"));
  return listen(options);
}

export function describeSetting(call: string, perMessageDeflate: object): string {
  const fields = Object.entries(perMessageDeflate).map(
    ([name, value]) => `${name}: ${JSON.stringify(value)}`,
  );
  return call.replace("…", `perMessageDeflate: { ${fields.join(", ")} }`);
}
