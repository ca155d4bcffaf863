import { NameScope, pascalCase } from "../../codegen/names.ts";
import { ANY_INDEX } from "../path.ts";
import type { Schema, SchemaNode } from "../tree.ts";
import { typeOfValue, type ValueType } from "../value-type.ts";
import { type ArrayGroup, groupArrays } from "./arrays.ts";
import { Column, countKeys, fieldColumns, itemsOf, type Row } from "./column.ts";
import { declareEnums, type TextField } from "./enums.ts";
import { inferNumbers } from "./numbers.ts";
import { groupObjects, type ObjectGroup } from "./objects.ts";
import type { Context, Place } from "./place.ts";
import { prune } from "./prune.ts";
import { poolArrays, poolObjects } from "./recursion.ts";
import type { TagValue } from "./tags.ts";
import type { InferenceWarning } from "./warnings.ts";

const TYPE_ORDER = ["null", "boolean", "number", "string", "bytes", "array", "object"] as const;

/** Builds a schema that all of these samples fit, from the root down, one column at a time. */
export class SchemaBuilder {
  readonly #context: Context;
  readonly #schema: Schema = { root: { kind: "any" }, definitions: {} };
  /** Nodes where only null, or no value at all, was seen. */
  readonly #unknown: SchemaNode[] = [];
  readonly #texts: TextField[] = [];
  readonly #names = new NameScope();

  /** The samples are whole messages, unless `place` says where in their messages they stand. */
  constructor(samples: readonly unknown[], place: Place) {
    this.#context = place.context;
    this.#schema.root = this.#node(Column.of(samples), place);
  }

  /** Has `null` where the type is unknown, so that a message that shows the type does not fit. */
  get draft(): Schema {
    return this.#schema;
  }

  finish(): { schema: Schema; warnings: InferenceWarning[] } {
    for (const node of this.#unknown) node.kind = "any";
    declareEnums(this.#schema, this.#texts);
    const { warnings, privatePaths } = this.#context;
    for (const path of privatePaths.unmatched) warnings.push({ type: "no-such-field", path });
    return { schema: this.#schema, warnings: [...warnings, ...prune(this.#schema)] };
  }

  #node(column: Column, place: Place): SchemaNode {
    const byType = column.groupBy(typeOfValue);
    const variants = TYPE_ORDER.flatMap((type) => {
      const values = byType.get(type);
      return values ? this.#variants(type, values, place) : [];
    });
    if (byType.has("other") || variants.some(({ kind }) => kind === "any")) return { kind: "any" };
    if (variants.some(({ kind }) => kind !== "null")) return unionOf(variants);
    const unknown: SchemaNode = { kind: "null" };
    this.#unknown.push(unknown);
    return unknown;
  }

  #variants(type: ValueType, column: Column, place: Place): SchemaNode[] {
    switch (type) {
      case "boolean":
        return [{ kind: "bool" }];
      case "number":
        return inferNumbers(column.values as (number | bigint)[]);
      case "string": {
        const node: SchemaNode = { kind: "string" };
        this.#texts.push({ node, place, column: column as Column<string> });
        return [node];
      }
      case "array":
        return this.#containers(column as Column<unknown[]>, place, poolArrays, (arrays) =>
          groupArrays(arrays, place).map((group) => this.#array(group, place)),
        );
      case "object":
        return this.#containers(column as Column<Row>, place, poolObjects, (objects) =>
          this.#objects(objects, place),
        );
      default:
        return [{ kind: type === "null" ? type : "bytes" }];
    }
  }

  /** Values of a recursive type share one definition, which is inferred from all levels at once. */
  #containers<T>(
    column: Column<T>,
    place: Place,
    pool: (values: Column<T>, place: Place) => Column<T> | undefined,
    build: (values: Column<T>) => SchemaNode[],
  ): SchemaNode[] {
    return [...column.groupBy((value) => place.context.pooled.get(value))].flatMap(
      ([known, values]) => {
        if (known) return [{ kind: "ref", name: known }];
        const pooled = pool(values, place);
        if (!pooled) return build(values);
        // Named after its field, so the name adds nothing from the messages to the schema.
        const field = place.steps.findLast((step) => typeof step === "string") ?? "";
        const name = this.#names.take(pascalCase(field) || "Tree");
        for (const value of pooled.values) place.context.pooled.set(value, name);
        this.#schema.definitions[name] = unionOf(build(pooled));
        for (const value of pooled.values) place.context.pooled.delete(value);
        return [{ kind: "ref", name }];
      },
    );
  }

  #member(column: Column, place: Place, tag: TagValue | undefined): SchemaNode {
    return tag === undefined ? this.#node(column, place) : { kind: "literal", value: tag };
  }

  #array({ rows, tags, isTuple }: ArrayGroup, place: Place): SchemaNode {
    if (!isTuple) {
      const items = rows.flatMap(itemsOf);
      return { kind: "array", items: this.#node(items, place.at(ANY_INDEX)) };
    }
    const items = (rows.values[0] as unknown[]).map((_, index): SchemaNode => {
      const column = rows.map((row) => row[index]);
      // An acknowledgement `[null, result]` typed as `[any, …]` would stop TypeScript narrowing.
      const isNullTag =
        place.isMessage && index === 0 && column.values.every((item) => item === null);
      if (isNullTag) return { kind: "null" };
      return this.#member(column, place.at(index), tags.get(String(index)));
    });
    return { kind: "tuple", items };
  }

  #objects(objects: Column<Row>, place: Place): SchemaNode[] {
    const areAllEmpty = objects.values.every((object) => Object.keys(object).length === 0);
    const groups = areAllEmpty ? [] : groupObjects(objects, place);
    const records = groups.filter(({ isMap }) => !isMap).map((group) => this.#record(group, place));
    const maps = groups.filter(({ isMap }) => isMap).map(({ rows }) => rows);
    if (maps.length === 0 && !areAllEmpty) return records;
    // A map matches any object, so a union has at most one, as its last variant.
    return [...records, this.#map(Column.concat(maps), place)];
  }

  #map(rows: Column<Row>, place: Place): SchemaNode {
    const inside = place.atValuesOf(countKeys(rows.values).keys());
    return { kind: "map", values: this.#node(rows.flatMap(Object.values), inside) };
  }

  #record({ rows, tags }: ObjectGroup, place: Place): SchemaNode {
    const fields = [...fieldColumns(rows)].map(([name, column]) => ({
      name,
      type: this.#member(column, place.at(name), tags.get(name)),
      optional: column.size < rows.size,
    }));
    return { kind: "object", fields };
  }
}

function unionOf(variants: SchemaNode[]): SchemaNode {
  return variants.length === 1 ? (variants[0] as SchemaNode) : { kind: "union", variants };
}
