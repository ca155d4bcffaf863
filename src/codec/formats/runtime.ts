const versions: Partial<Record<string, string>> = globalThis.process?.versions ?? {};

/** Bun and Deno report a Node version too, so they are asked first. */
export const RUNTIME =
  (["bun", "deno", "node"] as const).find((name) => versions[name]) ?? "browser";
