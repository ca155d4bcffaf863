import { isRecord } from "../value-type.ts";
import { isIdentityKey } from "./vocabulary.ts";

/** Keys past this many are those of maps, and say nothing about their values. */
const MAX_KEYS_CLASSIFIED = 10_000;

/** Evidence about one path that lies elsewhere in the capture. */
export interface Survey {
  strings: Set<string>;
  /** The strings that name a person or a thing somewhere. */
  identities: Set<string>;
  /** Keys that appear somewhere inside their own value. */
  nestedKeys: Set<string>;
}

export function survey(messages: readonly unknown[]): Survey {
  const strings = new Set<string>();
  const identities = new Set<string>();
  const nestedKeys = new Set<string>();
  const holdsIdentities = new Map<string, boolean>();
  const enclosingKeys: string[] = [];

  function visit(value: unknown, key: string): void {
    if (typeof value === "string") {
      strings.add(value);
      if (!holdsIdentities.has(key) && holdsIdentities.size < MAX_KEYS_CLASSIFIED) {
        holdsIdentities.set(key, isIdentityKey(key));
      }
      if (holdsIdentities.get(key)) identities.add(value);
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item, key);
    } else if (isRecord(value)) {
      for (const name of Object.keys(value)) {
        if (enclosingKeys.includes(name)) nestedKeys.add(name);
        enclosingKeys.push(name);
        visit(value[name], name);
        enclosingKeys.pop();
      }
    }
  }

  visit(messages, "");
  return { strings, identities, nestedKeys };
}
