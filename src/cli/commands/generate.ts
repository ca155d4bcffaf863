import { fileOptions } from "../../capture/options.ts";
import { printable } from "../../report/text.ts";
import type { Generated } from "../../ship/index.ts";
import { outputOptions } from "../../ship/options.ts";
import type { Command } from "../command.ts";
import { print } from "../print.ts";
import { showProgress } from "../progress.ts";

export const generate: Command = {
  usage: "generate <file>",
  summary: "write the schema and the codec for your messages, or update them",
  options: { "Output:": outputOptions, "Your file (- is standard input):": fileOptions },
  examples: [
    "generate feed.ndjson --out src/wire",
    "generate next-week.ndjson --out src/wire --update",
    "generate feed.ndjson --out src/wire --format json+deflate-dict",
    "generate capture.har --out load --load-test --format protobuf",
  ],
  async run(files, flags, signal) {
    const library = await import("../../ship/index.ts");
    const { show, end } = showProgress();
    const result = await library
      .generate({ ...flags, files, signal, onProgress: show })
      .finally(end);
    for (const line of describe(result)) print(`${printable(line)}\n`);
    return 0;
  },
};

function describe({ written, kept, removed, changes, capturedValues }: Generated): string[] {
  if (written.length === 0) return ["The messages already fit the schema. Nothing was changed."];
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
  return [
    ...section("Changed:", changes),
    ...section(
      "These captured values are in the code (--private PATH leaves a field's out):",
      capturedValues.map(
        ({ path, values }) => `${path}: ${values.map((value) => JSON.stringify(value)).join(", ")}`,
      ),
    ),
    ...written.map((path) => `Wrote ${path}`),
    ...kept.map((path) => `Kept ${path}`),
    ...removed.map((path) => `Removed ${path}`),
  ];
}
