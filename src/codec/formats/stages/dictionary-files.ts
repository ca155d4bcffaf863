import { createHash } from "node:crypto";
import { BUILT_IN_FORMATS, builtInFormat } from "../catalog.ts";
import type { CodecContext } from "../format.ts";
import { type FormatName, parseFormatName } from "../format-name.ts";
import { dictionaryFor } from "./dictionary.ts";
import { stageNamed, withStages } from "./index.ts";
import deflateBrowser from "./shipped/deflate-browser.ts" with { type: "text" };
import deflateOptions from "./shipped/deflate-options.ts" with { type: "text" };
import deflateServer from "./shipped/deflate-server.ts" with { type: "text" };
import zstdServer from "./shipped/zstd-server.ts" with { type: "text" };

/** The module for each end. No browser has Zstandard with a dictionary. */
export const DICTIONARY_MODULES: Record<"deflate" | "zstd", { server: string; browser?: string }> =
  {
    deflate: {
      server: deflateServer.replace(
        /^import .*deflate-options.ts";$/m,
        () => `\n${deflateOptions.replace("export ", "").trim()}`,
      ),
      browser: deflateBrowser,
    },
    zstd: { server: zstdServer },
  };

/** The dictionary to deploy for a stage that follows this format and these stages. */
export async function dictionaryAfter(
  { base, stages }: FormatName,
  context: CodecContext,
): Promise<Uint8Array> {
  return (await dictionaryFor(withStages(builtInFormat(base), stages), context)).bytes;
}

/** `dictionary.bin` and a module for each end; no files if the format has no dictionary stage. */
export async function dictionaryFiles(
  formatName: string,
  context: CodecContext,
): Promise<Record<string, string | Uint8Array>> {
  const known = BUILT_IN_FORMATS.map(({ name }) => name);
  const { base, stages } = parseFormatName(formatName, known);
  const algorithms = stages.map((name) => stageNamed(name).dictionary);
  const algorithm = algorithms.find(Boolean);
  if (!algorithm) return {};

  const before = stages.slice(0, algorithms.indexOf(algorithm));
  const dictionary = await dictionaryAfter({ base, stages: before }, context);
  const digest = createHash("sha256").update(dictionary).digest("hex").slice(0, 16);
  const header = `// Written by \`wirebench generate\`. Compresses messages that are encoded as ${[base, ...before].join("+")}.
// Send each result as a binary frame. \`decompress\` gives bytes: pass text through a TextDecoder.
// Every client can read dictionary.bin. It is made of received messages, with what is private blanked.`;
  const footer = `/** Put this in the subprotocol: with another dictionary, a peer reads wrong bytes without an error. */
export const dictionaryId = "${algorithm}-dict.${digest}";`;
  const modules = Object.entries(DICTIONARY_MODULES[algorithm]).map(([end, source]) => [
    `compress.${end}.ts`,
    `${header}\n${source}\n${footer}\n`,
  ]);
  return { "dictionary.bin": dictionary, ...Object.fromEntries(modules) };
}
