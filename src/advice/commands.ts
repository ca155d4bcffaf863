import type { CaseGroup } from "../result/groups.ts";

/* The commands that the advice prints, ready for a shell. */

function commandLine(words: (string | number)[]): string {
  const quoted = words
    .map(String)
    .map((word) => (/^[\w./:@=+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  return ["wirebench", ...quoted].join(" ");
}

/** None for a built-in workload. */
export function generateCommand({ facts }: CaseGroup, ...flags: string[]): string[] {
  const input = facts?.inputArguments;
  return input ? [commandLine(["generate", ...input, "--out", "wire", ...flags])] : [];
}

/** `schema` is the file that reads the new frames, where they cannot be read without one. */
export function compareCommand({ facts, options }: CaseGroup, schema?: string): string {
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
  return commandLine(["compare", file === "-" ? "before.har" : file, "after.har", ...flags]);
}
