import type { CaseGroup } from "../result/groups.ts";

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

/** `schema` is the file that reads the new frames, where they cannot be read without one. */
export function compareCommand({ facts, options }: CaseGroup, schema?: string): string[] {
  const { clients, clientRate, server, price, sessionMinutes: session } = options.deployment ?? {};
  const { list, ...parts } = price ?? {};
  const prices = [list, ...Object.entries(parts).map((pair) => pair.join("="))].filter(Boolean);
  const given = {
    clients,
    "client-rate": clientRate,
    session,
    server,
    price: prices.join(),
    schema,
  };
  const flags = Object.entries(given).flatMap(([name, value]) =>
    value ? [`--${name}`, value] : [],
  );
  const [file = "-"] = facts?.inputArguments ?? [];
  return commandLines(["compare", file === "-" ? "before.har" : file, "after.har", ...flags]);
}
