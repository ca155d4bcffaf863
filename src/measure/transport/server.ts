import type { SocketCompression } from "../../codec/formats/format-name.ts";
import { MAX_MESSAGE_BYTES } from "../../support/limits.ts";
import type { Route } from "./route.ts";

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
  /** In a store, what Redis holds for the messages with these ids. */
  storedBytes?(ids: string[]): Promise<number>;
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
