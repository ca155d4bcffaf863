import type { FileOptions } from "../../capture/options.ts";
import { NameScope } from "../../codec/codegen/names.ts";
import { SchemaBuilder } from "../../codec/schema/infer/builder.ts";
import { isName } from "../../codec/schema/infer/names.ts";
import { isPrivatePath, Place } from "../../codec/schema/infer/place.ts";
import type { PathStep } from "../../codec/schema/path.ts";
import {
  type Field,
  type LiteralNode,
  leavesOf,
  type Schema,
  type SchemaNode,
} from "../../codec/schema/tree.ts";
import { itemAt, type Key, likelyTagOf, tagsOf } from "./kinds.ts";
import type { Place as Slot } from "./places.ts";

/** Infers the types of what the messages have and the schema lacks. */
export class NewTypes {
  /** The targets of the references in those types. */
  readonly definitions: Schema["definitions"] = {};
  private readonly names: NameScope;

  constructor(
    private readonly schema: Schema,
    private readonly options: Pick<FileOptions, "private">,
  ) {
    this.names = new NameScope({ reserved: Object.keys(schema.definitions) });
  }

  /** Whether the values at this path must stay out of generated code. */
  isPrivate(steps: PathStep[]): boolean {
    return isPrivatePath(steps, this.options);
  }

  infer(values: unknown[], at: PathStep[]): SchemaNode {
    const { root, definitions } = new SchemaBuilder(
      values,
      at.reduce((place, step) => place.at(step), Place.start(values, this.options)),
    ).finish().schema;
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
  fields(objects: unknown[], at: PathStep[], known: Field[] = []): Field[] {
    const names = new Set(objects.flatMap((object) => Object.keys(object as object)));
    for (const { name } of known) names.delete(name);
    return [...names].map((name) => {
      const values = objects.map((row) => itemAt(row, name)).filter((item) => item !== undefined);
      const type = this.infer(values, [...at, name]);
      return { name, type, optional: values.length < objects.length };
    });
  }

  /** A new kind has its tag where the known kinds have theirs, even if it is the only new one. */
  variants(values: unknown[], { type, steps }: Slot): SchemaNode[] {
    const keys = leavesOf(this.schema, type)
      .flatMap((leaf) =>
        [...tagsOf(this.schema, leaf), likelyTagOf(this.schema, leaf) ?? []].flat(),
      )
      .map(({ key }) => key);
    const tagKeys = [...new Set(keys)].filter((key) => !this.isPrivate([...steps, key]));
    const tagKeyOf = (value: unknown): Key | undefined =>
      tagKeys.find(
        (key) => Array.isArray(value) === (typeof key === "number") && isTag(itemAt(value, key)),
      );
    const kinds = Map.groupBy(values, (value) => {
      const key = tagKeyOf(value);
      const length = Array.isArray(value) && value.length;
      return key === undefined ? "untagged" : JSON.stringify([key, itemAt(value, key), length]);
    });
    return [...kinds.values()].flatMap((group) => {
      const key = tagKeyOf(group[0]);
      if (key !== undefined) return this.tagged(group, key, steps);
      const inferred = this.infer(group, steps);
      return inferred.kind === "union" ? inferred.variants : inferred;
    });
  }

  private tagged(values: unknown[], key: Key, at: PathStep[]): SchemaNode {
    const [first] = values;
    const tag = { kind: "literal", value: itemAt(first, key) } as LiteralNode;
    if (!Array.isArray(first)) {
      const tagField = { name: key as string, type: tag, optional: false };
      return { kind: "object", fields: [tagField, ...this.fields(values, at, [tagField])] };
    }
    const items = first.map((_, index) => {
      const column = values.map((value) => itemAt(value, index));
      return index === key ? tag : this.infer(column, [...at, index]);
    });
    return { kind: "tuple", items };
  }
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
