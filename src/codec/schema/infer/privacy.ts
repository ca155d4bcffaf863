// How private a place in the messages is, by its keys and by what the user said.
import { formatPath, type PathStep } from "../path.ts";
import { isData, isPrefixedId, isShortId } from "./names.ts";
import { isPrivateKey, isSecretKey } from "./vocabulary.ts";

/**
 * Only a public place gives values. Of its keys, a `private` one gives those that every object has,
 * a `secret` one those in the vocabulary, and one that the user `excluded` none.
 */
const PRIVACIES = ["public", "private", "secret", "excluded"] as const;
export type Privacy = (typeof PRIVACIES)[number];

export function stricter(a: Privacy, b: Privacy): Privacy {
  return PRIVACIES.indexOf(a) >= PRIVACIES.indexOf(b) ? a : b;
}

export function privacyOfKey(key: string): Privacy {
  return isSecretKey(key) ? "secret" : isPrivateKey(key) ? "private" : "public";
}

/** `password` says as much in a map as it does as a field; the id `user_17` says nothing. */
export function privacyOfMapKey(key: string): Privacy {
  const isId = /[\d@]/.test(key) && (isPrefixedId(key) || isData(key) || isShortId(key));
  return isId ? "public" : privacyOfKey(key);
}

/** What the user gave with `--private`: paths, ends of paths, or names of fields. */
export class PrivatePaths {
  readonly unmatched: Set<string>;
  readonly #patterns: [given: string, pattern: RegExp][];

  constructor(paths: readonly string[] = []) {
    this.unmatched = new Set(paths);
    // What one capture shows as a tuple or a record, the next may show as a list or a map.
    const loosened = (path: string): string =>
      path
        .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
        .replace(/\\\[(\d*)\\\]/g, (_, index) => `\\[(${index || "\\d+"})?\\]`)
        .replace(/(\\\.|^)\\\*/g, '(\\.?[^.[]+|\\[".*"\\])');
    this.#patterns = paths.map((path) => [path, new RegExp(`(^|\\.)${loosened(path)}$`)]);
  }

  match(steps: readonly PathStep[]): boolean {
    const matches = this.#patterns.filter(
      ([given, pattern]) => given === steps.at(-1) || pattern.test(formatPath(steps)),
    );
    for (const [given] of matches) this.unmatched.delete(given);
    return matches.length > 0;
  }
}
