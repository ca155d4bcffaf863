import { captureOptions, connectionOptions } from "../../capture/record/options.ts";
import type { Counts } from "../../capture/record/recording.ts";
import { formatBytes, formatCount } from "../../support/units.ts";
import { counted } from "../../support/words.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../exit.ts";
import { print, printNote } from "../print.ts";
import { showProgress } from "../progress.ts";

export const record: Command = {
  usage: "record <url>",
  summary: "save a WebSocket's messages as a HAR, for run and sizes",
  options: { "The connection:": connectionOptions, "The capture:": captureOptions },
  examples: [
    `record wss://example.com/feed --send '{"op":"subscribe"}' --for 60 --out feed.har`,
    "record ws://localhost:3000 --listen 3001 --out app.har",
  ],
  async run([url = ""], flags, signal) {
    const library = await import("../../capture/record/index.ts");
    const progress = showProgress();
    const recording = library.record(url, flags, {
      signal,
      onStart(address) {
        if (address) print(`Listening on ${address}\n`);
        progress.show({ type: "note", text: "Recording. Ctrl-C stops and saves." });
      },
      onCounts: (counts) => progress.count(describe(counts)),
      onWarning: (text) => progress.show({ type: "warning", text }),
    });
    const counts = await recording.finally(progress.end);
    printNote(`Saved ${describe(counts)}. Next: wirebench sizes ${flags.out}`);
    return signal.aborted ? EXIT.interrupted : EXIT.done;
  },
};

function describe({ sockets, receive, send, bytes }: Counts): string {
  const sides = `${formatCount(receive)} received, ${formatCount(send)} sent`;
  return `${counted(receive + send, "message")} (${sides}; ${formatBytes(bytes)}) on ${counted(sockets, "socket")}`;
}
