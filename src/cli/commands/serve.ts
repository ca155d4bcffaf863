import { once } from "node:events";
import { fileOptions } from "../../capture/options.ts";
import { addressOptions, choiceOptions, scenarioOptions } from "../../measure/plan/options.ts";
import { printable } from "../../report/text.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../exit.ts";
import { print } from "../print.ts";
import { showProgress } from "../progress.ts";

export const serve: Command = {
  usage: "serve [files...]",
  summary: "run the server alone, for `run --url` or another client",
  options: {
    "Where:": addressOptions,
    "What to serve besides the echo at /:": { ...scenarioOptions, ...choiceOptions },
    "Your files (- is standard input):": fileOptions,
  },
  examples: ["serve --port 9000", "serve feed.ndjson --scenario decode"],
  async run(files, flags, signal) {
    // Plug-ins load in this process, and the first line of standard output must be the URL.
    console.log = console.info = console.debug = console.error;
    const library = await import("../../measure/serve.ts");
    const { show: onProgress, end } = showProgress();
    await using server = await library.serve({ ...flags, files, signal, onProgress }).finally(end);
    const lines = [`Listening on ${server.origin}/`, ...server.routes.map((one) => `  ${one}`)];
    print(`${lines.map(printable).join("\n")}\n`);
    if (!signal.aborted) await once(signal, "abort");
    return EXIT.interrupted;
  },
};
