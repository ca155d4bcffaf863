import { adviceOptions } from "../../advice/options.ts";
import { reportOptions } from "../../report/options.ts";
import { warningsOf } from "../../report/warnings.ts";
import { readResult } from "../../result/read.ts";
import type { Command } from "../command.ts";
import { EXIT } from "../exit.ts";
import { print, printWarning, usesColor } from "../print.ts";

export const report: Command = {
  usage: "report <result>",
  summary: "draw a saved result again, or advise on it for another deployment",
  options: { "Output:": reportOptions, "Your deployment, for the advice:": adviceOptions },
  examples: [
    "report results/example --clients 500 --price egress=0.09",
    "report results/reference --as markdown",
  ],
  async run([path = ""], flags) {
    const { render } = await import("../../report/index.ts");
    const result = readResult(path);
    print(render(result, { ...flags, color: usesColor(process.stdout) }));
    if ((flags.as ?? "terminal") === "terminal") warningsOf(result).forEach(printWarning);
    return EXIT.done;
  },
};
