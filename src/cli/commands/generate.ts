import { outputOptions } from "../../generate/options.ts";
import { fileOptions } from "../../inputs/options.ts";
import type { Command } from "../command.ts";
import { printNote, printWarning } from "../print.ts";

export const generate: Command = {
  usage: "generate <file>",
  summary: "write the schema and the binary codec for your messages",
  options: { "Output:": outputOptions, "Your file (- is standard input):": fileOptions },
  examples: ["generate feed.ndjson --out src/wire"],
  async run(files, flags, signal) {
    const library = await import("../../generate/index.ts");
    const { written, kept } = await library.generate({
      ...flags,
      files,
      signal,
      onProgress(event) {
        if (event.type === "note") printNote(event.text);
        if (event.type === "warning") printWarning(event.text);
      },
    });
    for (const path of written) console.log(`Wrote ${path}`);
    for (const path of kept) console.log(`Kept ${path}`);
    return 0;
  },
};
