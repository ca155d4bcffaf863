import { deploymentOptions } from "../../advice/options.ts";
import { reportOptions } from "../../report/options.ts";
import { readResult } from "../../result/read.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../exit.ts";
import { print, printWarning, usesColor } from "../print.ts";

export const report: Command = {
  usage: "report <result>",
  summary: "draw a saved result again, on standard output",
  options: { "Output:": reportOptions, "Your deployment, for the advice:": deploymentOptions },
  examples: ["report results/reference --as markdown --clients 10000 --client-rate 20"],
  async run([path = ""], flags) {
    const { render } = await import("../../report/index.ts");
    const result = readResult(path);
    print(render(result, { ...flags, color: usesColor(process.stdout) }));
    if ((flags.as ?? "terminal") === "terminal") result.warnings.forEach(printWarning);
    return EXIT.done;
  },
};
