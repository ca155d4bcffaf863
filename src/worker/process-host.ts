import { existsSync, readFileSync, writeSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { answerCall, failureReport, type Host } from "./host.ts";
import { REPORT_MARK, type Report } from "./protocol.ts";

const STDOUT = 1;
const LINUX_STATUS = "/proc/self/status";

export const processHost = {
  readFile: async (path) => readFileSync(path),
  importModule: (path) => import(pathToFileURL(path).href),
  cpuNs(): number {
    const { user, system } = process.cpuUsage();
    return (user + system) * 1000;
  },
  peakRssBytes(): number {
    // On Linux, maxRSS starts from the peak of the process that spawned this one.
    const status = existsSync(LINUX_STATUS) ? readFileSync(LINUX_STATUS, "utf8") : "";
    return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS) * 1024;
  },
} satisfies Host;

/** Takes calls on standard input, a line each, until the parent closes it or dies. */
export function serveParent(api: object): void {
  const die = (error: unknown): void => {
    send(failureReport(error));
    process.exit(1);
  };
  process.on("uncaughtException", die).on("unhandledRejection", die);
  let pending = "";
  process.stdin.setEncoding("utf8");
  process.stdin.on("data", (chunk) => {
    const lines = (pending + chunk).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines) void answerCall(api, line, send);
  });
  process.stdin.on("end", () => process.exit(0));
  send({ type: "alive" });
}

/** Synchronous, because a timed loop must be heard without returning to the event loop. */
function send(report: Report): void {
  let unsent = Buffer.from(`\n${REPORT_MARK}${JSON.stringify(report)}\n`);
  while (unsent.length > 0) {
    try {
      unsent = unsent.subarray(writeSync(STDOUT, unsent));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") process.exit(1);
    }
  }
}
