import type { Place } from "../../codec/schema/infer/place.ts";
import { ANY_INDEX, type PathStep } from "../../codec/schema/path.ts";
import { type Leaf, leavesOf, type Schema, type SchemaNode } from "../../codec/schema/tree.ts";

/**
 * A place in the messages, with every type that the schema allows there. A key enters its path only
 * if the schema has it as a field.
 */
export class TypedPlace {
  readonly types: Leaf[];
  /** The same place as inferred, where the schema has `any`, or text that holds JSON. */
  inside?: TypedPlace;
  readonly #children = new Map<PathStep, TypedPlace>();
  readonly #fieldNames: Set<string>;

  constructor(
    private readonly schema: Schema,
    readonly place: Place,
    nodes: SchemaNode[] = [schema.root],
  ) {
    this.types = leavesOf(schema, { kind: "union", variants: nodes });
    const fields = this.types.flatMap((type) => (type.kind === "object" ? type.fields : []));
    this.#fieldNames = new Set(fields.map(({ name }) => name));
  }

  isField(key: string): boolean {
    return this.#fieldNames.has(key);
  }

  isTuple({ length }: unknown[]): boolean {
    return this.types.some((type) => type.kind === "tuple" && type.items.length === length);
  }

  atKey(key: string): TypedPlace {
    return this.#child(key, () =>
      this.isField(key) ? this.place.at(key) : this.place.atValuesOf([key]),
    );
  }

  atItem(items: unknown[], index: number): TypedPlace {
    const step = this.isTuple(items) ? index : ANY_INDEX;
    return this.#child(step, () => this.place.at(step));
  }

  #child(step: PathStep, placeOf: () => Place): TypedPlace {
    let child = this.#children.get(step);
    if (!child) {
      const nodes = this.types.flatMap((type) => nodesAt(type, step));
      child = new TypedPlace(this.schema, placeOf(), nodes);
      this.#children.set(step, child);
    }
    return child;
  }
}

function nodesAt(type: Leaf, step: PathStep): SchemaNode[] {
  if (typeof step !== "string") {
    if (type.kind === "tuple") return type.items.filter((_, index) => index === step);
    return type.kind === "array" ? [type.items] : [];
  }
  if (type.kind === "map") return [type.values];
  if (type.kind !== "object") return [];
  return type.fields.filter(({ name }) => name === step).map((field) => field.type);
}
