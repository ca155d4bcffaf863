import { BUILT_IN_FORMATS } from "../codec/formats/catalog.ts";
import { STAGES } from "../codec/formats/stages/index.ts";
import { type CaseGroup, isJavaScript } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { listOf } from "../support/words.ts";
import { newAgreements, serverOf } from "./candidates.ts";
import { partsOf } from "./format-parts.ts";
import type { Note } from "./note.ts";

/** One thing to do, and the code that does it. */
interface Action {
  text: string;
  code?: string[];
}

/** For `ws` and socket.io, and for Bun. Without a threshold of 0, small messages stay plain. */
const SETTINGS: Record<string, { ws: string[]; bun: string }> = {
  "ws-deflate": {
    ws: ["perMessageDeflate: { threshold: 0 } // ws, socket.io"],
    bun: 'perMessageDeflate: { compress: "dedicated", decompress: "dedicated" } // Bun',
  },
  "ws-deflate-stateless": {
    ws: [
      "perMessageDeflate: { threshold: 0, // ws, socket.io",
      "  serverNoContextTakeover: true, clientNoContextTakeover: true }",
    ],
    bun: 'perMessageDeflate: { compress: "shared", decompress: "shared" } // Bun',
  },
};

/** The formats whose code or schema `generate` writes. */
const GENERATED: Record<string, string> = {
  binary: "codec.ts",
  protobuf: "schema.proto",
  protojson: "schema.proto",
};

function socketAction(group: CaseGroup, to: Case): Action {
  const settings = SETTINGS[partsOf(to).socket ?? ""];
  const server = serverOf(group);
  if (!settings)
    return {
      text: "turn off permessage-deflate on the server",
      code: isJavaScript(server) ? ["perMessageDeflate: false"] : [],
    };
  if (!isJavaScript(server)) {
    const measured = server === group.server && to.socketCompression?.serverSetting;
    const takeover = to.socketCompression?.contextTakeover ? "with" : "without";
    return {
      text: `turn on permessage-deflate on the server, ${takeover} context takeover, for messages of every size`,
      code: measured ? [measured] : [],
    };
  }
  const { ws } = settings;
  const bun = [settings.bun, "ws.send(data, true) // Bun, for each message"];
  // Bun runs the measurements by default, which says nothing about the user's server.
  const isKnown = group.options.deployment?.server ?? (to.server && group.runtime === "bun");
  if (!server.startsWith("bun")) return { text: "set this on the server", code: ws };
  return { text: "set this on the server", code: isKnown ? bun : [...ws, ...bun] };
}

function generateCommand({ facts, workload }: CaseGroup, ...flags: string[]): string[] {
  if (facts?.source !== "file") return [];
  // An older result has only the file's name, which may end in the number of a socket.
  const input = facts.inputArguments ?? [workload.replace(/#[\d+,]+$/, "")];
  const quoted = input.map((word) =>
    /^[\w./:@=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
  );
  return [["wirebench generate", ...quoted, "--out wire", ...flags].join(" ")];
}

function codecActions(group: CaseGroup, today: Case, to: Case): Action[] {
  const { base, codec, stages } = partsOf(to);
  const before = partsOf(today);
  const builtIn = BUILT_IN_FORMATS.find(({ name }) => name === base);
  // `generate` knows no plug-in, so for one the stage is only named, below.
  if (builtIn && newAgreements(today, to).includes("dictionary")) {
    const text =
      "generate the dictionary and the code for both ends (the dictionary is captured data)";
    return [{ text, code: generateCommand(group, "--format", codec) }];
  }
  const actions: Action[] = [];
  const packages = builtIn?.libraries ?? [];
  if (base !== before.base && Object.hasOwn(GENERATED, base)) {
    actions.push({
      text: `generate wire/${GENERATED[base]} for both ends`,
      code: generateCommand(group),
    });
  } else if (base !== before.base) {
    const code = packages.map((name) => `npm install ${name}`);
    actions.push({ text: `encode and decode with ${packages[0] ?? base}`, code });
  }
  if (to.server && !isJavaScript(to.server.name) && to.server.library !== today.server?.library) {
    actions.push({ text: `use ${to.server.library} on the ${to.server.name} server` });
  }
  for (const { name, description } of STAGES) {
    const [was, is] = [before.stages.includes(name), stages.includes(name)];
    if (was !== is)
      actions.push({ text: `${is ? "add" : "drop"} +${name} at both ends (${description})` });
  }
  return actions;
}

/** The setting or the command that begins a change. */
export function startNote(group: CaseGroup, today: Case, to: Case): Note {
  const actions = codecActions(group, today, to);
  if (partsOf(to).socket !== partsOf(today).socket) actions.push(socketAction(group, to));
  const code = actions.flatMap((action) => action.code ?? []);
  return {
    text: `To start, ${listOf(actions.map(({ text }) => text))}${code.length > 0 ? ":" : "."}`,
    code,
  };
}
