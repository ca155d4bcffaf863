/** "1 run", "5,000 runs". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

// British English has no comma before the "and".
const AND = new Intl.ListFormat("en-GB");

/** "a", "a and b", "a, b and c". */
export function listOf(items: Iterable<string>): string {
  return AND.format(items);
}
