import { existsSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { type Api, type Handlers, REPLY_MARK, type Reply, toLine } from "../protocol/messages.ts";
import { answerRequest, errorReply, type Host } from "./host.ts";

const STDOUT = 1;
const LINUX_STATUS = "/proc/self/status";

export const processHost = {
  readFile: async (path) => readFileSync(path),
  writeFile: (path, bytes) => writeFileSync(path, bytes),
  importModule: (path) => import(pathToFileURL(path).href),
  cpuNs(): number {
    const { user, system } = process.cpuUsage();
    return (user + system) * 1000;
  },
  peakRssBytes(): number | undefined {
    // On Linux, maxRSS starts from the peak of the process that spawned this one.
    const status = existsSync(LINUX_STATUS) ? readFileSync(LINUX_STATUS, "utf8") : "";
    const [, kibibytes] = /VmHWM:\s*(\d+)/.exec(status) ?? [];
    if (kibibytes) return Number(kibibytes) * 1024;
    return maxRssInBytes(process.resourceUsage?.().maxRSS, process.memoryUsage.rss());
  },
} satisfies Host;

/**
 * Node gives `maxRSS` in KiB, Deno on macOS gives bytes, and Deno 2.8 gives nothing. A peak is never
 * much under the present size, which tells the two units apart.
 */
export function maxRssInBytes(maxRss: number | undefined, rssBytes: number): number | undefined {
  return maxRss && (maxRss > rssBytes / 2 ? maxRss : maxRss * 1024);
}

/** Answers requests on standard input until the parent closes it or dies. */
export function serveParent<Of extends Api>(handlers: Handlers<Of>): void {
  const die = (error: unknown): void => {
    send(errorReply(error));
    process.exit(1);
  };
  process.on("uncaughtException", die).on("unhandledRejection", die);
  createInterface({ input: process.stdin })
    .on("line", (line) => answerRequest(handlers, line, send))
    .on("close", () => process.exit(0));
}

/** Synchronous, because a timed loop must be heard without returning to the event loop. */
function send(reply: Reply): void {
  let unsent = Buffer.from(`\n${REPLY_MARK}${toLine(reply)}\n`);
  while (unsent.length > 0) {
    try {
      unsent = unsent.subarray(writeSync(STDOUT, unsent));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") process.exit(1);
    }
  }
}
