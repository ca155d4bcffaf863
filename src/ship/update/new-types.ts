import { NameScope } from "../../codec/codegen/names.ts";
import { SchemaBuilder } from "../../codec/schema/infer/builder.ts";
import { Column, countKeys, type Row } from "../../codec/schema/infer/column.ts";
import { allowedTags, isFamiliarKey, mayBeField } from "../../codec/schema/infer/gate.ts";
import { isName } from "../../codec/schema/infer/names.ts";
import { hasDataKeys } from "../../codec/schema/infer/objects.ts";
import type { Place as MessagePlace } from "../../codec/schema/infer/place.ts";
import {
  type Field,
  type LiteralNode,
  leavesOf,
  type Schema,
  type SchemaNode,
} from "../../codec/schema/tree.ts";
import { itemAt, type Key, likelyTagOf, tagsOf } from "./kinds.ts";
import type { Place } from "./places.ts";

/** Infers the types of what the messages have and the schema lacks, through the privacy gate. */
export class NewTypes {
  /** The targets of the references in those types. */
  readonly definitions: Schema["definitions"] = {};
  private readonly names: NameScope;

  constructor(private readonly schema: Schema) {
    this.names = new NameScope({ reserved: Object.keys(schema.definitions) });
  }

  infer(values: unknown[], at: MessagePlace): SchemaNode {
    const { root, definitions } = new SchemaBuilder(values, at).finish().schema;
    const names = new Map(Object.keys(definitions).map((name) => [name, this.names.take(name)]));
    const renamed = (node: SchemaNode): SchemaNode =>
      JSON.parse(JSON.stringify(node), (_, part) =>
        part?.kind === "ref" ? { kind: "ref", name: names.get(part.name) } : part,
      );
    for (const [name, newName] of names) {
      this.definitions[newName] = renamed(definitions[name] as SchemaNode);
    }
    return renamed(root);
  }

  /** A field for each key of the objects, apart from those that are `known`. */
  fields(objects: Row[], at: MessagePlace, known: Field[]): Field[] {
    const names = new Set(objects.flatMap(Object.keys));
    for (const { name } of known) names.delete(name);
    return [...names].map((name) => {
      const values = objects.map((row) => itemAt(row, name)).filter((item) => item !== undefined);
      const type = this.infer(values, at.at(name));
      return { name, type, optional: values.length < objects.length };
    });
  }

  /** Carries the objects without naming a key of theirs. */
  map(objects: Row[], at: MessagePlace): SchemaNode {
    const inside = at.atValuesOf(countKeys(objects).keys());
    return { kind: "map", values: this.infer(objects.flatMap(Object.values), inside) };
  }

  /**
   * A new kind has its tag where the known kinds have theirs, even if it is the only new one. The
   * objects of a kind whose keys are data are left over, for a map.
   */
  variants(values: unknown[], place: Place): { variants: SchemaNode[]; leftOver: Row[] } {
    const tagsByKey = this.allowedTagsByKey(values, place);
    const tagKeyOf = (value: unknown): Key | undefined =>
      [...tagsByKey].find(
        ([key, tags]) =>
          Array.isArray(value) === (typeof key === "number") && tags.has(itemAt(value, key)),
      )?.[0];
    const kinds = Map.groupBy(values, (value) => {
      const key = tagKeyOf(value);
      const length = Array.isArray(value) && value.length;
      return key === undefined ? "untagged" : JSON.stringify([key, itemAt(value, key), length]);
    });
    const leftOver: Row[][] = [];
    const variants = [...kinds.values()].flatMap((group) => {
      const key = tagKeyOf(group[0]);
      if (key === undefined) {
        const inferred = this.infer(group, place.at);
        return inferred.kind === "union" ? inferred.variants : inferred;
      }
      const rows = Column.of(group) as Column<Row>;
      if (typeof key === "number" || !hasDataKeys(rows, place.at))
        return this.tagged(group, key, place.at);
      leftOver.push(rows.values);
      return [];
    });
    return { variants, leftOver: leftOver.flat() };
  }

  private allowedTagsByKey(values: unknown[], { type, at }: Place): Map<Key, Set<unknown>> {
    const known = leavesOf(this.schema, type).flatMap((leaf) =>
      [...tagsOf(this.schema, leaf), likelyTagOf(this.schema, leaf) ?? []].flat(),
    );
    return new Map(
      [...Map.groupBy(known, ({ key }) => key)].map(([key, tags]) => {
        const old = tags.flatMap((tag) => ("value" in tag ? [tag.value] : []));
        const all = new Set([...old, ...values.map((value) => itemAt(value, key))]);
        return [key, allowedTags([...all].filter(isTag), at.at(key))];
      }),
    );
  }

  private tagged(values: unknown[], key: Key, at: MessagePlace): SchemaNode {
    const [first] = values;
    const tag = { kind: "literal", value: itemAt(first, key) } as LiteralNode;
    if (!Array.isArray(first)) {
      const tagField = { name: key as string, type: tag, optional: false };
      const others = this.fields(values as Row[], at, [tagField]);
      return { kind: "object", fields: [tagField, ...others] };
    }
    const items = first.map((_, index) => {
      const column = values.map((value) => itemAt(value, index));
      return index === key ? tag : this.infer(column, at.at(index));
    });
    return { kind: "tuple", items };
  }
}

/** Those of a known type's objects that have a new key which may not become a field. */
export function withDataKeys(objects: Row[], at: MessagePlace, known: Field[]): Set<Row> {
  const unfamiliar = new Set(
    countKeys(objects)
      .keys()
      .filter((key) => !isFamiliarKey(key, at)),
  );
  for (const { name } of known) unfamiliar.delete(name);
  const having = (keys: Set<string>): Set<Row> =>
    new Set(objects.filter((object) => Object.keys(object).some((key) => keys.has(key))));

  const refused = having(new Set([...unfamiliar].filter((key) => !mayBeField(key, at, false))));
  const rest = Column.of(objects.filter((object) => !refused.has(object))) as Column<Row>;
  return unfamiliar.size > 0 && hasDataKeys(rest, at) ? having(unfamiliar) : refused;
}

/** Tags that are numbers are small codes; larger ones are ids. */
const MAX_NUMERIC_TAG = 1000;

export function isTag(value: unknown): value is LiteralNode["value"] {
  if (typeof value === "string") return isName(value);
  if (typeof value === "boolean") return true;
  return (
    Number.isInteger(value) && Math.abs(value as number) <= MAX_NUMERIC_TAG && !Object.is(value, -0)
  );
}
