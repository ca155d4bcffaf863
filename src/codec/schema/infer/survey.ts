import { isRecord } from "../value-type.ts";
import { isIdentityKey, isSecretKey } from "./vocabulary.ts";

/** Keys past this many are those of maps, and say nothing about their values. */
const MAX_KEYS_CLASSIFIED = 10_000;

/** Which strings under a key name someone or something: its own, or those at any depth. */
type Reach = "none" | "own" | "all";

/** Evidence about one path that lies elsewhere in the capture. */
export class Survey {
  readonly strings = new Set<string>();
  /** The strings that name a person or a thing somewhere, or are a secret there. */
  readonly identities = new Set<string>();
  /** Keys that appear somewhere inside their own value. */
  readonly nestedKeys = new Set<string>();
  readonly #reaches = new Map<string, Reach>();
  readonly #enclosingKeys: string[] = [];

  constructor(privatePaths: readonly string[] = []) {
    for (const path of privatePaths) this.#reaches.set(path.split(".").at(-1) as string, "all");
  }

  add(value: unknown, reach: Reach = "none"): this {
    if (typeof value === "string") {
      this.strings.add(value);
      if (reach !== "none") this.identities.add(value);
    } else if (Array.isArray(value)) {
      for (const item of value) this.add(item, reach);
    } else if (isRecord(value)) {
      for (const key of Object.keys(value)) {
        if (this.#enclosingKeys.includes(key)) this.nestedKeys.add(key);
        this.#enclosingKeys.push(key);
        this.add(value[key], reach === "all" ? reach : this.#reachOf(key));
        this.#enclosingKeys.pop();
      }
    }
    return this;
  }

  #reachOf(key: string): Reach {
    if (!this.#reaches.has(key) && this.#reaches.size < MAX_KEYS_CLASSIFIED) {
      this.#reaches.set(key, !isIdentityKey(key) ? "none" : isSecretKey(key) ? "all" : "own");
    }
    return this.#reaches.get(key) ?? "none";
  }
}
