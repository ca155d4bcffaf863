export interface NameRules {
  /** Names that are taken from the start, such as keywords. */
  reserved?: Iterable<string>;
  /** Goes between a taken name and the number that makes it free. */
  separator?: string;
  /** Names with the same key clash: for a language that ignores case, say. */
  key?: (name: string) => string;
}

/** Hands out names that differ from each other: `item`, `item2`, `item3`. */
export class NameScope {
  /** For each taken name, the last number that was tried after it. */
  private readonly taken = new Map<string, number>();
  private readonly separator: string;
  private readonly key: (name: string) => string;

  constructor({ reserved = [], separator = "", key = (name) => name }: NameRules = {}) {
    this.separator = separator;
    this.key = key;
    for (const name of reserved) this.taken.set(key(name), 1);
  }

  has(name: string): boolean {
    return this.taken.has(this.key(name));
  }

  take(wanted: string): string {
    let name = wanted;
    let number = this.taken.get(this.key(wanted)) ?? 1;
    while (this.has(name)) name = `${wanted}${this.separator}${++number}`;
    this.taken.set(this.key(name), 1).set(this.key(wanted), number);
    return name;
  }
}

/** Keeps the ASCII letters and digits of a name: `order_id` gives `OrderId`. */
export function pascalCase(name: string): string {
  const words = name.match(/[A-Za-z][A-Za-z0-9]*/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}
