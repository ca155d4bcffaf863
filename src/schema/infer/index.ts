import type { Schema, SchemaNode } from "../tree.ts";
import { typeOfValue, type ValueType } from "../value-type.ts";
import { type ArrayGroup, groupArrays } from "./arrays.ts";
import { Column, fieldColumns, type Row } from "./column.ts";
import { isPrivateField } from "./names.ts";
import { groupObjects, type ObjectGroup } from "./objects.ts";
import { prune } from "./prune.ts";
import { inferNumbers, inferString } from "./scalars.ts";
import type { TagValue } from "./tags.ts";

const TYPE_ORDER = ["null", "boolean", "number", "string", "bytes", "array", "object"] as const;

/** Infers a schema that every sample fits. */
export function inferSchema(samples: readonly unknown[]): Schema {
  return { root: prune(inferNode(Column.of(samples))), definitions: {} };
}

/** `key` names the field that holds the values, directly or in a list. */
function inferNode(column: Column, key = ""): SchemaNode {
  const byType = column.groupBy(typeOfValue);
  const variants = TYPE_ORDER.flatMap((type) => {
    const values = byType.get(type);
    return values ? inferVariants(type, values, key) : [];
  });
  // A value that was always null, or a list that was always empty, has an unknown type.
  const isUnknown = byType.has("other") || variants.every((variant) => variant.kind === "null");
  if (isUnknown || variants.some((variant) => variant.kind === "any")) return { kind: "any" };
  return variants.length === 1 ? (variants[0] as SchemaNode) : { kind: "union", variants };
}

function inferVariants(type: ValueType, column: Column, key: string): SchemaNode[] {
  switch (type) {
    case "boolean":
      return [{ kind: "bool" }];
    case "number":
      return inferNumbers(column.values as (number | bigint)[]);
    case "string":
      return [isPrivateField(key) ? { kind: type } : inferString(column as Column<string>)];
    case "array":
      return groupArrays(column as Column<unknown[]>).map((group) => inferArray(group, key));
    case "object":
      return inferObjects(column as Column<Row>, key);
    default:
      return [{ kind: type === "null" ? type : "bytes" }];
  }
}

function inferMember(column: Column, key: string, tag: TagValue | undefined): SchemaNode {
  return tag === undefined ? inferNode(column, key) : { kind: "literal", value: tag };
}

function inferArray({ rows, tags, isTuple }: ArrayGroup, key: string): SchemaNode {
  if (!isTuple) return { kind: "array", items: inferNode(rows.flatMap(Object.values), key) };
  const items = (rows.values[0] as unknown[]).map((_, index) => {
    const column = rows.map((row) => row[index]);
    return inferMember(column, key, tags.get(String(index)));
  });
  return { kind: "tuple", items };
}

function inferObjects(objects: Column<Row>, key: string): SchemaNode[] {
  const areAllEmpty = objects.values.every((object) => Object.keys(object).length === 0);
  if (areAllEmpty) return [{ kind: "map", values: { kind: "any" } }];
  const groups = groupObjects(objects, key);
  const variants = groups.filter((group) => !group.isMap).map(inferRecord);

  // A map matches any object, so a union has at most one, as its last variant.
  const inMaps = new Set(groups.flatMap((group) => (group.isMap ? group.rows.values : [])));
  if (inMaps.size === 0) return variants;
  const values = objects.flatMap((object) => (inMaps.has(object) ? Object.values(object) : []));
  return [...variants, { kind: "map", values: inferNode(values) }];
}

function inferRecord({ rows, tags }: ObjectGroup): SchemaNode {
  const fields = [...fieldColumns(rows)].map(([name, column]) => ({
    name,
    type: inferMember(column, name, tags.get(name)),
    optional: column.size < rows.size,
  }));
  return { kind: "object", fields };
}
