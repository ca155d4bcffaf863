import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { link } from "../../codec/codegen/linker.ts";
import { list } from "../../codec/codegen/printer.ts";
import jsonFrames from "../../codec/formats/binary/runtime/json-frames.ts" with { type: "text" };
import misfits from "../../codec/formats/binary/runtime/misfits.ts" with { type: "text" };
import values from "../../codec/schema/runtime/values.ts" with { type: "text" };
import type { Schema } from "../../codec/schema/tree.ts";
import { InputError } from "../../support/errors.ts";
import limits from "../../support/limits.ts" with { type: "text" };
import type { Folder } from "../migrate.ts";
import { compareVersions } from "./compatibility.ts";
import { type Deployed, readDeployed } from "./deployed.ts";
import adapting from "./runtime/adapt.ts" with { type: "text" };
import narrowing from "./runtime/narrow.ts" with { type: "text" };

const RUNTIME = [limits, values, misfits, jsonFrames, narrowing, adapting];

/** A codec that a later one has replaced. The first is number 1. */
export interface OldVersion extends Deployed {
  number: number;
}

export const fileOf = ({ number }: Pick<OldVersion, "number">): string => `versions/${number}.ts`;

/** The numbers of the versions that versions.ts serves or the folder holds, newest first. */
export function listOldVersions(folder: Folder): number[] {
  const path = join(folder.path, "versions");
  const held = existsSync(path) ? readdirSync(path) : [];
  const served = folder.read("versions.ts")?.match(/(?<=["']\.\/versions\/)\d+/g) ?? [];
  const names = [...held.filter((name) => /^[1-9]\d*\.ts$/.test(name)), ...served];
  return [...new Set(names.map((name) => parseInt(name, 10)))].sort((a, b) => b - a);
}

/** Undefined if its file is missing. */
export function readOldVersion(folder: Folder, number: number): OldVersion | undefined {
  const name = fileOf({ number });
  const text = folder.read(name);
  return text === undefined ? text : { ...readDeployed(join(folder.path, name), text), number };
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
    return `[v${number}.protocol, adapt(v${number}, newest, ${JSON.stringify(outline)})]`;
  });
  const helpers = link(entries.length > 0 ? "adapt" : "", RUNTIME);
  return `// Written by \`wirebench generate --update\`, for the server. A page imports codec.ts alone.
${['import * as newest from "./codec.ts";', ...imports].join("\n")}

export type Codec = Pick<typeof newest, "encode" | "encodeOrJson" | "decode">;

${list("const codecs = new Map<string, Codec>([", ["[newest.protocol, newest]", ...entries], "]);")}

/** The WebSocket subprotocol of each version, newest first. */
export const protocols: string[] = Array.from(codecs.keys());

/**
 * The codec for a client that agreed on \`protocol\`. It takes a message of the newest version, and
 * leaves out the fields that its own version does not know. For a kind or a value that its version
 * cannot carry exactly, \`encode\` throws and \`encodeOrJson\` gives JSON, to be sent as a text frame.
 */
export function codecFor(protocol: string): Codec | undefined {
  return codecs.get(protocol);
}
${helpers.map((helper) => `\n${helper}\n`).join("")}`;
}
