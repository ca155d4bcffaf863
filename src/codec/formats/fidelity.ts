import { zeroOf } from "../schema/leaves.ts";
import { findMisfit } from "../schema/misfit.ts";
import { formatPath, MAP_KEY, type PathStep } from "../schema/path.ts";
import { type Field, resolve, type Schema, type SchemaNode } from "../schema/tree.ts";

export interface Fidelity {
  level: "exact" | "rounded" | "lossy";
  path?: string;
  note?: string;
}

type Entries = Record<string, unknown>;

const EXACT: Fidelity = Object.freeze({ level: "exact" });
const SEVERITY = { exact: 0, rounded: 1, lossy: 2 };
const ANY: SchemaNode = { kind: "any" };

/** On a tie, `a`: the first finding is the one reported. */
export function worseFidelity(a: Fidelity, b: Fidelity): Fidelity {
  return SEVERITY[b.level] > SEVERITY[a.level] ? b : a;
}

/** Compares a message with what a codec gave back. The path and the note quote no value. */
export function judgeFidelity(schema: Schema, original: unknown, decoded: unknown): Fidelity {
  if (isSame(original, decoded)) return EXACT;
  const judge = new Judge(schema);
  judge.compare(schema.root, original, decoded);
  return judge.worst;
}

/** A class instance counts as an object and is judged by its own keys; a Map or a Date does not. */
function typeOf(value: unknown): string {
  if (typeof value !== "object") return typeof value;
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  if (value instanceof Uint8Array) return "bytes";
  const tag = Object.prototype.toString.call(value);
  return tag === "[object Object]" ? "object" : tag.slice("[object ".length, -1);
}

function ownValue(object: Entries, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Settles the usual case, in which nothing changed, without a look at the schema. */
function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || a === null) return Object.is(a, b);
  const type = typeOf(a);
  if (type !== typeOf(b)) return false;
  if (type === "array" || type === "bytes") {
    const [left, right] = [a as unknown[], b as unknown[]];
    return left.length === right.length && left.every((item, i) => isSame(item, right[i]));
  }
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b as Entries).length &&
    keys.every((key) => isSame((a as Entries)[key], ownValue(b as Entries, key)))
  );
}

function describeChange(original: unknown, decoded: unknown): string {
  const [before, after] = [typeOf(original), typeOf(decoded)];
  if (before === "bigint" && after === "number") return "an integer past 2^53 is rounded";
  if (before === "number" && !Number.isFinite(original)) return "NaN or an infinity is not kept";
  if (before !== after) return `the type changes from ${before} to ${after}`;
  if (typeof original === "string") {
    if (!original.isWellFormed()) return "a lone surrogate is not kept";
    if (original === `\uFEFF${decoded}`) return "a leading U+FEFF is dropped";
  }
  return before === "bytes" ? "the bytes change" : `the ${before} changes`;
}

class Judge {
  worst = EXACT;
  private readonly path: PathStep[] = [];

  constructor(private readonly schema: Schema) {}

  compare(declared: SchemaNode, original: unknown, decoded: unknown): void {
    const node = this.variantFor(declared, original);
    const type = typeOf(original);
    const sharedType = type === typeOf(decoded) ? type : undefined;
    if (sharedType === "array") {
      this.compareItems(node, original as unknown[], decoded as unknown[]);
    } else if (sharedType === "object" && node.kind === "object") {
      this.compareFields(node.fields, original as Entries, decoded as Entries);
    } else if (sharedType === "object") {
      const values = node.kind === "map" ? node.values : ANY;
      this.compareEntries(values, original as Entries, decoded as Entries);
    } else if (original === decoded) {
      this.find("rounded", "the sign of zero is not kept");
    } else if (sharedType === "number" && node.kind === "float32") {
      this.compareFloat32(original as number, decoded as number);
    } else {
      this.find("lossy", describeChange(original, decoded));
    }
  }

  private find(level: Fidelity["level"], note: string): void {
    if (SEVERITY[level] <= SEVERITY[this.worst.level]) return;
    this.worst = { level, path: formatPath(this.path), note };
  }

  private variantFor(declared: SchemaNode, value: unknown): SchemaNode {
    const node = resolve(this.schema, declared);
    if (node.kind !== "union") return node;
    const { definitions } = this.schema;
    const variant = node.variants.find((root) => !findMisfit({ root, definitions }, value));
    return variant ? this.variantFor(variant, value) : ANY;
  }

  private descend(step: PathStep, node: SchemaNode, original: unknown, decoded: unknown): void {
    if (this.worst.level === "lossy" || isSame(original, decoded)) return;
    this.path.push(step);
    if (decoded === undefined) this.find("lossy", "the value is missing");
    else if (original === undefined) this.find("lossy", "an absent key comes back with a value");
    else this.compare(node, original, decoded);
    this.path.pop();
  }

  private compareFloat32(original: number, decoded: number): void {
    const narrowed = Math.fround(original);
    if (Number.isFinite(narrowed) && narrowed === Math.fround(decoded)) {
      this.find("rounded", "narrowed to the declared float32");
    } else {
      this.find("lossy", describeChange(original, decoded));
    }
  }

  private compareItems(node: SchemaNode, original: unknown[], decoded: unknown[]): void {
    if (original.length !== decoded.length) this.find("lossy", "the array's length changes");
    const itemType = node.kind === "array" ? node.items : ANY;
    const places = node.kind === "tuple" ? node.items : [];
    for (const [index, item] of original.entries()) {
      this.descend(index, places[index] ?? itemType, item, decoded[index]);
    }
  }

  private compareFields(fields: Field[], original: Entries, decoded: Entries): void {
    for (const { name, type, zeroIsAbsent } of fields) {
      const absent = zeroIsAbsent ? zeroOf(resolve(this.schema, type)) : undefined;
      const read = (object: Entries) => {
        const value = ownValue(object, name);
        return value === undefined ? absent : value;
      };
      this.descend(name, type, read(original), read(decoded));
    }
    const names = new Set(fields.map(({ name }) => name));
    if (Object.keys(decoded).some((key) => !names.has(key) && decoded[key] !== undefined)) {
      this.find("lossy", "the object gains a key");
    }
  }

  private compareEntries(values: SchemaNode, original: Entries, decoded: Entries): void {
    for (const key of new Set([...Object.keys(original), ...Object.keys(decoded)])) {
      this.descend(MAP_KEY, values, ownValue(original, key), ownValue(decoded, key));
    }
  }
}
