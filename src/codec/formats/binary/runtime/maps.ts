// An engine is slow to find that a key such as "44" is an index, so such keys go in as numbers.
import type { Unchecked } from "../../../schema/runtime/values.ts";
import { takeText } from "./read-text.ts";
import { type Reader, readSize } from "./reader.ts";

/** The number that this part of `text` is the plain spelling of, or -1. */
function indexIn(text: string, start: number, length: number): number {
  if (length === 0 || length > 9 || start + length > text.length) return -1;
  let index = 0;
  for (let at = start; at < start + length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9 || (index === 0 && at > start)) return -1;
    index = index * 10 + digit;
  }
  return index;
}

export function getEntry(map: Unchecked, key: string): Unchecked {
  const index = indexIn(key, 0, key.length);
  return index < 0 ? map[key] : map[index];
}

export function readKey(input: Reader): string | number {
  const length = readSize(input);
  const index = indexIn(input.text, input.textAt, length);
  if (index < 0) return takeText(input, length);
  input.textAt += length;
  return index;
}

/** Plain assignment of __proto__ would set the prototype. */
export function setEntry(map: Unchecked, key: string | number, value: unknown): void {
  if (typeof key === "number") map[key] = value;
  else if (key !== "__proto__") map[key] = value;
  else
    Object.defineProperty(map, key, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
}
