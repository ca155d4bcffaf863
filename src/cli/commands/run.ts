import { deploymentOptions } from "../../advice/options.ts";
import { fileOptions } from "../../inputs/options.ts";
import {
  choiceOptions,
  loadOptions,
  outOptions,
  runtimeOptions,
  scenarioOptions,
} from "../../plan/options.ts";
import { unusedResultFolder } from "../../result/write.ts";
import type { Command } from "../command.ts";
import { measureAndPrint, printOptions } from "../measure.ts";

export const run: Command = {
  usage: "run [files...]",
  summary: "measure formats on your messages, or on the built-in ones",
  options: {
    "What to measure:": choiceOptions,
    "Your files (- is standard input):": fileOptions,
    "How:": { ...runtimeOptions, ...scenarioOptions, ...loadOptions },
    "Your deployment, for the advice:": deploymentOptions,
    "Output (--out defaults to results/<time>):": { ...outOptions, ...printOptions },
  },
  examples: [
    "run capture.har",
    "run --quick --runtime bun,node",
    "run feed.ndjson --scenario broadcast --connections 300",
    "run --workload large --format json+gzip,cbor --codec ./my-codec.ts",
  ],
  async run(files, flags, signal) {
    const library = await import("../../runner/index.ts");
    const out = flags.out ?? unusedResultFolder();
    return measureAndPrint((options) => library.run({ ...options, files, out }), flags, signal);
  },
};
