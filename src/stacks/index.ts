import { basename } from "node:path";
import { unknownName } from "../support/errors.ts";
import { median } from "../support/statistics.ts";
import { builtInFolders, findFolder, readStack } from "./folders.ts";
import { JAVASCRIPT_STACKS, type JavaScriptStack } from "./javascript/index.ts";
import { type Stack, type Typical, undescribed } from "./stack.ts";

/** Says that the user's server is none that wirebench can start. */
export const OTHER_STACK = "other";

const described = new Map<string, Stack>();

/** Every stack that wirebench knows. A new folder in `servers/` is one of them. */
export function stackNames(): string[] {
  return [...Object.keys(JAVASCRIPT_STACKS), ...builtInFolders()];
}

/** The runtime of a JavaScript stack. A name may end in a version, when two of its kind ran. */
export function runtimeOf(name: string): JavaScriptStack["runtime"] | undefined {
  const kind = name.replace(/-\d.*/, "");
  return Object.hasOwn(JAVASCRIPT_STACKS, kind) ? JAVASCRIPT_STACKS[kind]?.runtime : undefined;
}

export function isJavaScript(name: string): boolean {
  return runtimeOf(name) !== undefined;
}

/** The descriptor of a stack that wirebench knows, or of `other`. */
export function findStack(name: string): Stack | undefined {
  const kind = isJavaScript(name) ? name.replace(/-\d.*/, "") : name;
  if (!described.has(kind) && [...stackNames(), OTHER_STACK].includes(kind)) {
    described.set(kind, describe(kind));
  }
  return described.get(kind);
}

/** What `--server` names, with a folder called by its own name. */
export function resolveStack(nameOrPath: string): { name: string; stack: Stack } {
  const known = findStack(nameOrPath);
  if (known) return { name: nameOrPath, stack: known };
  const dir = findFolder(nameOrPath);
  if (!dir) throw unknownName("server", nameOrPath, [...stackNames(), OTHER_STACK, "or a folder"]);
  return { name: basename(dir), stack: readStack(dir) };
}

function describe(name: string): Stack {
  if (name === OTHER_STACK) return otherStack();
  return JAVASCRIPT_STACKS[name]?.describe() ?? readStack(findFolder(name) as string);
}

/** The stack that a capture's envelope shows, such as C# for SignalR. */
export function stackForEnvelopes(envelopes: readonly { name: string }[]): string | undefined {
  if (envelopes.length === 0) return undefined;
  return stackNames().find((stack) =>
    envelopes.some(({ name }) => findStack(stack)?.frameworks?.[name]),
  );
}

/** An unknown server is taken to spend what the known ones do at their median. */
function otherStack(): Stack {
  const known = stackNames().flatMap((name) => findStack(name)?.typical ?? []);
  const middle = (kind: keyof Typical): Typical["plain"] => {
    const of = (figure: keyof Typical["plain"]): number =>
      median(known.flatMap((typical) => typical[kind]?.[figure] ?? []));
    return {
      sendNs: of("sendNs"),
      receiveNs: of("receiveNs"),
      byteNs: of("byteNs"),
      memoryBytes: of("memoryBytes"),
    };
  };
  return {
    ...undescribed("your server"),
    typical: {
      plain: middle("plain"),
      takeover: middle("takeover"),
      stateless: middle("stateless"),
      stage: middle("stage"),
    },
  };
}
