import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { link } from "../../codec/codegen/linker.ts";
import { list } from "../../codec/codegen/printer.ts";
import values from "../../codec/schema/runtime/values.ts" with { type: "text" };
import type { Schema } from "../../codec/schema/tree.ts";
import { InputError } from "../../support/errors.ts";
import { compareVersions } from "./compatibility.ts";
import { type Deployed, readDeployed } from "./deployed.ts";
import narrowing from "./runtime/narrow.ts" with { type: "text" };

/** A codec that a later one has replaced. The first is number 1. */
export interface OldVersion extends Deployed {
  number: number;
}

export const fileOf = ({ number }: Pick<OldVersion, "number">): string => `versions/${number}.ts`;

/** Newest first. */
export function readOldVersions(folder: string): OldVersion[] {
  if (!existsSync(join(folder, "versions"))) return [];
  return readdirSync(join(folder, "versions"))
    .filter((name) => /^[1-9]\d*\.ts$/.test(name))
    .map((name) => {
      const path = join(folder, "versions", name);
      return { ...readDeployed(path, readFileSync(path, "utf8")), number: parseInt(name, 10) };
    })
    .sort((a, b) => b.number - a.number);
}

/** The text of versions.ts. It refuses a schema that does not take what an old version sends. */
export function writeVersionsModule(newest: Schema, versions: OldVersion[]): string {
  const imports = versions.map((old) => `import * as v${old.number} from "./${fileOf(old)}";`);
  const entries = versions.map(({ number, protocol, outline }, index) => {
    const problem = compareVersions(outline, newest);
    if (problem) {
      throw new InputError(
        `The schema no longer takes what clients of ${protocol} send: ${problem}.\n` +
          `Nothing was written. Undo that edit, or retire those clients with --keep ${index + 1}.`,
      );
    }
    return `[v${number}.protocol, adapt(v${number}, ${JSON.stringify(outline)})]`;
  });
  const adapt = `/** Makes an old version's codec take messages of the newest version. */
function adapt(old: Unchecked, outline: Outline): Codec {
  return {
    encode: (message) => old.encode(narrow(outline, outline.root, message)),
    encodeOrJson: (message) => old.encodeOrJson(narrow(outline, outline.root, message)),
    decode: old.decode,
  };
}`;
  const helpers = versions.length > 0 ? [adapt, ...link(adapt, [values, narrowing])] : [];
  return `// Written by \`wirebench generate --update\`, for the server. A page imports codec.ts alone.
${['import * as newest from "./codec.ts";', ...imports].join("\n")}

export type Codec = Pick<typeof newest, "encode" | "encodeOrJson" | "decode">;

${list("const codecs = new Map<string, Codec>([", ["[newest.protocol, newest]", ...entries], "]);")}

/** The WebSocket subprotocol of each version, newest first. */
export const protocols: string[] = Array.from(codecs.keys());

/**
 * The codec for a client that agreed on \`protocol\`. It takes a message of the newest version, and
 * leaves out the fields that its own version does not know. For a kind or a value that its version
 * cannot carry, \`encode\` throws and \`encodeOrJson\` gives JSON, to be sent as a text frame.
 */
export function codecFor(protocol: string): Codec | undefined {
  return codecs.get(protocol);
}
${helpers.map((helper) => `\n${helper}\n`).join("")}`;
}
