import { isPrivatePath } from "../../codec/schema/infer/place.ts";
import { ANY_INDEX, MAP_KEY, type PathStep } from "../../codec/schema/path.ts";
import {
  childrenOf,
  type Leaf,
  leavesOf,
  type Schema,
  type SchemaNode,
} from "../../codec/schema/tree.ts";
import { isRecord } from "../../codec/schema/value-type.ts";
import { ScalarTally } from "./scalar-tally.ts";
import type { Hint } from "./text-hints.ts";

export interface Found {
  steps: PathStep[];
  /** It is the keys of the map there, and not its values. */
  isKeys?: boolean;
  bytes: number;
  hint?: Hint;
}

/**
 * Counts the JSON bytes at one path, over all the variants of a union together. A key enters a path
 * only if the schema has it as a field.
 */
export class FieldTally {
  readonly scalars = new ScalarTally();
  readonly #mapKeys = new ScalarTally();
  /** This field's key, and its brackets and commas. */
  #syntaxBytes = 0;
  readonly #children = new Map<PathStep, FieldTally>();
  readonly #fieldNames: Set<string>;
  /** The lengths of the tuples here whose positions differ. A pair of numbers counts as a list. */
  readonly #tupleLengths: number[];

  constructor(
    private readonly schema: Schema,
    private readonly types: Leaf[] = leavesOf(schema, schema.root),
    private readonly steps: PathStep[] = [],
    private readonly parent?: FieldTally,
  ) {
    const fields = types.flatMap((type) => (type.kind === "object" ? type.fields : []));
    this.#fieldNames = new Set(fields.map(({ name }) => name));
    this.#tupleLengths = types.flatMap((type) =>
      type.kind === "tuple" && new Set(type.items.map(({ kind }) => kind)).size > 1
        ? type.items.length
        : [],
    );
  }

  /** Returns the value's size as JSON. */
  add(value: unknown): number {
    if (Array.isArray(value)) {
      const isTuple = this.#tupleLengths.includes(value.length);
      return this.#addAll(value, (item, at) => this.#child(isTuple ? at : ANY_INDEX).add(item));
    }
    if (!isRecord(value)) return this.scalars.add(value);
    return this.#addAll(Object.keys(value), (key) => {
      const isField = this.#fieldNames.has(key);
      const child = this.#child(isField ? key : MAP_KEY);
      const label = 1 + (isField ? Buffer.byteLength(JSON.stringify(key)) : 0);
      child.#syntaxBytes += label;
      return label + (isField ? 0 : this.#mapKeys.add(key)) + child.add(value[key]);
    });
  }

  /** Over this field and all that it holds. */
  sum(measure: (field: FieldTally) => number): number {
    return this.#ownChildren().reduce((total, child) => total + child.sum(measure), measure(this));
  }

  /** The innermost fields that hold at least `minBytes` each. A list stands for its items. */
  innermost(minBytes: number): Found[] {
    const bytes = this.sum(
      (field) => field.#syntaxBytes + field.scalars.bytes + field.#mapKeys.bytes,
    );
    if (bytes < minBytes) return [];
    const { steps } = this;
    const inner = this.#ownChildren().flatMap((child) => child.innermost(minBytes));
    if (this.#mapKeys.bytes >= minBytes) {
      // A key is always text, so the only way to shrink one is to send a shorter one.
      const hint = this.#mapKeys.hint([]) === "repeated-id" ? "repeated-id" : undefined;
      inner.push({ steps, isKeys: true, bytes: this.#mapKeys.bytes, hint });
    }
    const [only] = inner.length === 1 ? inner : [];
    const isItems = only?.steps.length === steps.length + 1 && only.steps.at(-1) === ANY_INDEX;
    if (isItems && !only.isKeys) return [{ ...only, steps, bytes }];
    if (inner.length > 0) return inner;
    const hint = this.scalars.hint(this.types);
    const mustStayText = hint === "repeated-text" && isPrivatePath(steps);
    return [{ steps, bytes, hint: mustStayText ? undefined : hint }];
  }

  #addAll<T>(items: T[], add: (item: T, index: number) => number): number {
    const punctuation = 1 + Math.max(1, items.length);
    this.#syntaxBytes += punctuation;
    return items.reduce((bytes, item, index) => bytes + add(item, index), punctuation);
  }

  #ownChildren(): FieldTally[] {
    return [...this.#children.values()].filter(({ steps }) => steps.length > this.steps.length);
  }

  #child(step: PathStep): FieldTally {
    let child = this.#children.get(step);
    if (!child) {
      const nodes = this.types.flatMap((type) => nodesAt(type, step));
      const types = [...new Set(nodes.flatMap((node) => leavesOf(this.schema, node)))];
      child =
        this.#enclosing(types) ?? new FieldTally(this.schema, types, [...this.steps, step], this);
      this.#children.set(step, child);
    }
    return child;
  }

  /** Every level of a recursive type counts towards its outermost path. */
  #enclosing(types: Leaf[]): FieldTally | undefined {
    const containers = types.filter((type) => childrenOf(type).length > 0);
    if (containers.length === 0) return undefined;
    if (containers.every((type) => this.types.includes(type))) return this;
    return this.parent ? this.parent.#enclosing(types) : undefined;
  }
}

function nodesAt(type: Leaf, step: PathStep): SchemaNode[] {
  switch (type.kind) {
    case "object":
      return type.fields.filter(({ name }) => name === step).map((field) => field.type);
    case "map":
      return step === MAP_KEY ? [type.values] : [];
    case "array":
      return step === ANY_INDEX || typeof step === "number" ? [type.items] : [];
    case "tuple":
      return type.items.filter((_, index) => step === ANY_INDEX || step === index);
    default:
      return [];
  }
}
