import type { CaseGroup } from "../result/groups.ts";
import { findStack } from "../stacks/index.ts";

/* The commands that the advice prints, ready for a shell. */

/** What fits a terminal beside the indent and a backslash. */
const LINE_WIDTH = 74;

/** A long command goes on over several lines, each of which starts at a flag. */
function commandLines(words: (string | number)[]): string[] {
  const quoted = words
    .map(String)
    .map((word) => (/^[\w./:@=+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  const parts = ["wirebench"];
  for (const word of quoted) parts.push(word.startsWith("--") ? word : `${parts.pop()} ${word}`);
  const lines = parts.splice(0, 1);
  for (const part of parts) {
    const last = lines.pop() as string;
    const fits = last.length + part.length < LINE_WIDTH;
    lines.push(...(fits ? [`${last} ${part}`] : [`${last} \\`, `  ${part}`]));
  }
  return lines;
}

/** None for a built-in workload. */
export function generateCommand({ facts }: CaseGroup, ...flags: string[]): string[] {
  const input = facts?.inputArguments;
  return input ? commandLines(["generate", ...input, "--out", "wire", ...flags]) : [];
}

/** `reading` names the files that the new frames need. The user's own schema reads them too. */
export function compareCommand(
  { facts, options }: CaseGroup,
  reading: { schema?: string; dictionary?: string },
): string[] {
  const { clients, clientRate, server, price, sessionMinutes: session } = options.deployment ?? {};
  const [file = "-", ...input] = facts?.inputArguments ?? [];
  const { list, ...parts } = price ?? {};
  const prices = [list, ...Object.entries(parts).map((pair) => pair.join("="))].filter(Boolean);
  const given = {
    clients,
    "client-rate": clientRate,
    session,
    // A result does not keep the path of the user's own folder.
    server: server && findStack(server) && server,
    price: prices.join(),
    ...reading,
  };
  const flags = Object.entries(given).flatMap(([name, value]) =>
    value && !input.includes(`--${name}`) ? [`--${name}`, value] : [],
  );
  return commandLines([
    "compare",
    file === "-" ? "before.har" : file,
    "after.har",
    ...input,
    ...flags,
  ]);
}
