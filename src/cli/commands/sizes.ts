import { adviceOptions } from "../../advice/options.ts";
import { fileOptions } from "../../capture/options.ts";
import { choiceOptions, outOptions, runtimeOptions } from "../../measure/plan/options.ts";
import type { Command } from "../command.ts";
import { measureAndPrint, printOptions } from "../measure.ts";

export const sizes: Command = {
  usage: "sizes [files...]",
  summary: "bytes and fidelity only, with no socket and no timing",
  options: {
    "What to measure:": { ...choiceOptions, ...runtimeOptions },
    "Your files (- is standard input):": fileOptions,
    "Your deployment, for the advice:": adviceOptions,
    "Output:": { ...outOptions, ...printOptions },
  },
  examples: ["sizes feed.ndjson --format all", "sizes orders.ndjson --schema order.proto"],
  async run(files, flags, signal) {
    const library = await import("../../library/measure.ts");
    return measureAndPrint((options) => library.sizes({ ...options, files }), flags, signal);
  },
};
