import { BUILT_IN_FORMATS } from "../codec/formats/catalog.ts";
import { partsOf } from "../codec/formats/format-name.ts";
import { STAGES } from "../codec/formats/stages/index.ts";
import type { CaseGroup } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { findStack, isJavaScript } from "../stacks/index.ts";
import { listOf } from "../support/words.ts";
import type { Candidate } from "./candidates.ts";
import { compareCommand, generateCommand } from "./commands.ts";
import type { MaybeNote, Note } from "./note.ts";
import { compressesInApplication, isNewCodec, newAgreements } from "./rules.ts";

/** One thing to do, and the code that does it. */
interface Action {
  text: string;
  code?: string[];
}

/** The formats whose code or schema `generate` writes: that file, and the one that reads their frames. */
const GENERATED: Record<string, { file: string; schema: string }> = {
  binary: { file: "codec.ts", schema: "schema.zod.ts" },
  protobuf: { file: "schema.proto", schema: "schema.proto" },
  protojson: { file: "schema.proto", schema: "schema.proto" },
};

function generatedFor({ format }: Case): (typeof GENERATED)[string] | undefined {
  const { base } = partsOf(format);
  return Object.hasOwn(GENERATED, base) ? GENERATED[base] : undefined;
}

function socketAction({ stack, stackName, facts }: CaseGroup, to: Case): Action {
  const { socket } = partsOf(to.format);
  const { compression, frameworks } = stack;
  if (!socket) return { text: "turn off permessage-deflate on the server", code: compression?.off };
  const framework = facts?.timeline?.envelopes.find(({ name }) => frameworks?.[name]?.length)?.name;
  if (framework && socket === "takeover") {
    return { text: `set this for ${framework}`, code: frameworks?.[framework] };
  }
  const code = compression?.[socket] ?? [];
  if (code.length > 0) {
    return {
      text: `set this on the server${compression?.since ? ` (${compression.since} or newer)` : ""}`,
      code,
    };
  }
  const measured = to.stack === stackName && to.socketCompression?.serverSetting;
  return {
    text: `turn on permessage-deflate on the server, ${socket === "takeover" ? "with" : "without"} context takeover, for messages of every size`,
    code: measured ? [measured] : [],
  };
}

function codecActions(group: CaseGroup, today: Case, to: Case): Action[] {
  const { base, codec, stages } = partsOf(to.format);
  const before = partsOf(today.format);
  const builtIn = BUILT_IN_FORMATS.find(({ name }) => name === base);
  // `generate` knows no plug-in, so for one the stage is only named, below.
  if (builtIn && newAgreements(today, to).includes("dictionary")) {
    const text = "generate the dictionary and the code for both ends";
    return [{ text, code: generateCommand(group, "--format", codec) }];
  }
  const actions: Action[] = [];
  const packages = builtIn?.libraries ?? [];
  const generated = generatedFor(to);
  if (base !== before.base && generated) {
    actions.push({
      text: `generate wire/${generated.file} for both ends`,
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

/** What the envelope needs to carry another format. */
function envelopeAction(group: CaseGroup, to: Case): Action | undefined {
  const envelope = group.facts?.timeline?.envelopes.find(({ needs }) => needs);
  if (!envelope) return undefined;
  const text = `give ${envelope.name} ${envelope.needs}`;
  if (envelope.name !== "socket.io" || !isJavaScript(group.stackName)) return { text };
  const isGenerated = partsOf(to.format).codec === "binary";
  return {
    text,
    code: [
      ...(generatedFor(to) || to.traits.sharedState ? [] : generateCommand(group)),
      isGenerated
        ? 'import { attach, parser } from "./wire/parser.server.ts";'
        : "const { attach, parser } = createServerParser(codec); // wire/socket-io.ts",
      "const io = attach(new Server(httpServer, { parser }));",
      isGenerated
        ? "io(url, { parser }); // in the page, from wire/parser.browser.ts"
        : "io(url, { parser: createParser(codec) }); // in the page",
    ],
  };
}

function minifyAction({ stack, stackName, options }: CaseGroup): Action {
  const inJavaScript = ["JSON.stringify(value) // in JavaScript: with no indent"];
  // Such spelling is most often Python's, so its line is shown unless the user named the stack.
  const unnamed = [...(findStack("python")?.minify ?? []), ...inJavaScript];
  const named = isJavaScript(stackName) ? inJavaScript : [];
  const code = stack.minify ?? (options.deployment?.server ? named : unnamed);
  return { text: "write JSON without spaces or \\u escapes", code };
}

function compressionWarning({ stack, facts }: CaseGroup, today: Case, to: Case): MaybeNote {
  const { socket } = partsOf(to.format);
  if (!socket || partsOf(today.format).socket === socket) return undefined;
  const path = facts?.timeline?.privatePath;
  const secrets =
    path !== undefined &&
    `The messages hold a private field (${path}): secrets should not share a compression window with other people's text.`;
  return [stack.compression?.warning, secrets].filter(Boolean).join(" ");
}

/** The settings and commands that begin a change, and what to beware of. */
export function startNotes(group: CaseGroup, from: Candidate, to: Candidate): MaybeNote[] {
  const [today, next] = [from.measured, to.measured];
  const { tickMs, batch, minified } = to;
  const { socket } = partsOf(next.format);
  const isNewSocket = socket !== partsOf(today.format).socket;
  const isOwnStream = compressesInApplication(group, today);
  const actions = [
    ...codecActions(group, today, next),
    isNewCodec(today, next) && partsOf(next.format).codec !== "json" && envelopeAction(group, next),
    isNewSocket && isOwnStream && { text: "remove the application's own zlib stream at both ends" },
    isNewSocket && (socket || !isOwnStream) && socketAction(group, next),
    minified && minifyAction(group),
    tickMs && {
      text: "hold each connection's writes",
      code: group.stack.tick?.map((line) => line.replace(/\btick_?ms\b/i, String(tickMs))),
    },
    batch && { text: `send and read an array of ${batch} messages in each frame` },
  ].filter((action): action is Action => Boolean(action));
  const code = actions.flatMap((action) => action.code ?? []);
  const text = `To start, ${listOf(actions.map(({ text }) => text))}${code.length > 0 ? ":" : "."}`;
  return [{ text, code }, compressionWarning(group, today, next)];
}

export function proofNote(group: CaseGroup, today: Candidate, pick: Candidate): Note {
  const isNew = isNewCodec(today.measured, pick.measured);
  const generated = isNew && generatedFor(pick.measured);
  const reading = {
    schema: generated ? `wire/${generated.schema}` : undefined,
    dictionary: newAgreements(today.measured, pick.measured).includes("dictionary")
      ? "wire/dictionary.bin"
      : undefined,
  };
  return {
    text:
      pick === today
        ? "To price a change, record it, and compare:"
        : "Then record again, and prove the saving:",
    code: compareCommand(group, reading),
    kind: "closing",
  };
}
