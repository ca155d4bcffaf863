import { readFileSync } from "node:fs";
import { join } from "node:path";

/** One WebSocket message of a made-up capture. */
export interface Timed {
  type: "send" | "receive";
  timeMs: number;
  data: string;
}

export const EXAMPLE_LINES: string[] = readFileSync(
  join(import.meta.dirname, "../examples/capture.ndjson"),
  "utf8",
)
  .trimEnd()
  .split("\n");

const START_MS = Date.UTC(2026, 0, 1);

/** A browser's HAR of one socket that does not compress. */
export function harOf(messages: readonly Timed[]): string {
  const entry = {
    startedDateTime: new Date(START_MS).toISOString(),
    request: { method: "GET", url: "ws://localhost/", headers: [] },
    response: { status: 101, headers: [{ name: "Upgrade", value: "websocket" }] },
    _webSocketMessages: messages
      .toSorted((a, b) => a.timeMs - b.timeMs)
      .map(({ type, timeMs, data }) => ({
        type,
        time: (START_MS + timeMs) / 1000,
        opcode: 1,
        data,
      })),
  };
  return JSON.stringify({ log: { version: "1.2", entries: [entry] } });
}
