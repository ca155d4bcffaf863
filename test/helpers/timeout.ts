import { setDefaultTimeout } from "bun:test";

/** For a file that starts processes, which a busy machine can hold up. Bun resets this per file. */
export function allowSlowTests() {
  setDefaultTimeout(60_000);
}
