import runtime from "../codec/socket-io/parser.ts" with { type: "text" };
import type { Draft, Files } from "./draft.ts";
import type { Folder } from "./migrate.ts";
import type { GenerateSettings } from "./options.ts";

const HEADER = "// Written by `wirebench generate`.";
const SERVER_FILE = "parser.server.ts";

const BROWSER = `${HEADER} In a page: io(url, { parser })
import { decode, encode, protocol } from "./codec.ts";
import { createParser } from "./socket-io.ts";

export const parser = createParser({ encode, decode, protocol });
`;

function writeServer(hasVersions: boolean): string {
  const [imported, codecs] = hasVersions
    ? ['{ codecFor } from "./versions.ts"', "codecFor"]
    : ['* as codec from "./codec.ts"', "codec"];
  return `${HEADER} On the server: attach(new Server(httpServer, { parser }))
import ${imported};
import { createServerParser } from "./socket-io.ts";

export const { attach, parser } = createServerParser(${codecs});
`;
}

/** The parser, for a socket.io capture or a folder that has one. It follows each new version. */
export function draftParser(
  folder: Folder,
  { workload, updated: drafted = {} }: Draft,
  { update }: GenerateSettings,
): { created: Files; updated: Files } {
  const isOurs = (name: string): boolean => Boolean(folder.read(name)?.includes(HEADER));
  const draft: { created: Files; updated: Files } = { created: {}, updated: {} };
  const isSocketIo = workload.capture?.timeline.envelopes.some(({ name }) => name === "socket.io");
  if (!isSocketIo && !isOurs(SERVER_FILE)) return draft;

  const changesVersions = "versions.ts" in drafted;
  const hasVersions = changesVersions || (update && folder.read("versions.ts") !== undefined);
  const files = {
    "socket-io.ts": `${HEADER}\n${runtime}`,
    "parser.browser.ts": BROWSER,
    [SERVER_FILE]: writeServer(Boolean(hasVersions)),
  };
  for (const [name, text] of Object.entries(files)) {
    if (!update || !isOurs(name)) draft.created[name] = text;
    else if (changesVersions && text !== folder.read(name)) draft.updated[name] = text;
  }
  return draft;
}
