/* What the plain server and its clients share. None of it is wirebench's code. */

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

export interface Codec {
  encode(value: unknown): string | Uint8Array;
  decode(data: string | Uint8Array): unknown;
}

/** The arguments: a stack, a format, a HAR, and a module of the code that `generate` wrote for it. */
export const [stack, format, harPath, generatedPath] = process.argv.slice(2) as [
  string,
  string,
  string,
  string,
];
export const compresses = format.endsWith("+ws-deflate");
export const generated = format === "binary" ? await import(generatedPath) : undefined;
export const codec: Codec = generated ?? {
  encode: JSON.stringify,
  decode: (data) => JSON.parse(String(data)),
};

const messages: { type: string; time: number; data: string }[] = JSON.parse(
  readFileSync(harPath, "utf8"),
).log.entries[0]._webSocketMessages;
const firstTime = messages[0]?.time ?? 0;
const lapMs = ((messages.at(-1)?.time ?? 0) - firstTime) * 1000 + 50;

/** Plays one direction once round, from a place between 0 and 1, for at most `share` of the lap. */
export function player(
  type: string,
): (place: number, share: number, send: (value: unknown) => void) => Promise<number> {
  const own = messages
    .filter((message) => message.type === type)
    .map(({ time, data }) => ({
      atMs: (time - firstTime) * 1000,
      value: JSON.parse(data.replace(/^42/, "")),
    }));
  return (place, share, send) =>
    new Promise((resolve) => {
      const startMs = performance.now();
      const first = Math.max(
        0,
        own.findIndex(({ atMs }) => atMs >= place * lapMs),
      );
      const dueMs = (sent: number): number =>
        ((own[(first + sent) % own.length]?.atMs ?? 0) - place * lapMs + lapMs) % lapMs;
      let sent = 0;
      const next = (): void => {
        send(own[(first + sent++) % own.length]?.value);
        wait();
      };
      const wait = (): void => {
        if (sent >= own.length * share) resolve(sent);
        else setTimeout(next, Math.max(0, dueMs(sent) - (performance.now() - startMs)));
      };
      wait();
    });
}

/** Answers each line of JSON on standard input with one on standard output. */
export async function obey<Order>(answer: (order: Order) => unknown): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await answer(JSON.parse(line))));
  }
  process.exit(0);
}
