import { deploymentOptions } from "../../advice/options.ts";
import { fileOptions } from "../../capture/options.ts";
import {
  choiceOptions,
  loadOptions,
  outOptions,
  runtimeOptions,
  scenarioOptions,
  serverOptions,
} from "../../measure/plan/options.ts";
import { newResultFolder } from "../../result/write.ts";
import type { Command } from "../command.ts";
import { measureAndPrint, printOptions } from "../measure.ts";

export const run: Command = {
  usage: "run [files...]",
  summary: "measure formats on your messages, or on the built-in ones",
  options: {
    "What to measure:": choiceOptions,
    "Your files (- is standard input):": fileOptions,
    "How:": { ...runtimeOptions, ...serverOptions, ...scenarioOptions, ...loadOptions },
    "Your deployment, for the advice:": deploymentOptions,
    "Output (--out defaults to results/<time>):": { ...outOptions, ...printOptions },
  },
  examples: [
    "run capture.har --clients 20000",
    "run capture.har --runtime chromium --server go",
    "run --quick --runtime bun,node",
    "run feed.ndjson --scenario broadcast --connections 300",
    "run --workload large --format json+gzip,cbor --codec ./my-codec.ts",
  ],
  async run(files, flags, signal) {
    const library = await import("../../library/measure.ts");
    using folder = flags.out === undefined ? newResultFolder() : undefined;
    const out = folder?.dir ?? flags.out;
    return await measureAndPrint(
      (options) => library.run({ ...options, files, out }),
      flags,
      signal,
    );
  },
};
