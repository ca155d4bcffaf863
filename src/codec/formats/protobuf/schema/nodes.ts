// Between protobuf's built-in types and the nodes of the schema tree.
import {
  INTEGER_SCALARS,
  isInteger,
  isWrapper,
  type Scalar,
  type WELL_KNOWN_FILES,
  WRAPPERS,
} from "../../../schema/proto-hints.ts";
import type { SchemaNode } from "../../../schema/tree.ts";
import type { Declaration, ProtoType } from "./model.ts";

const WELL_KNOWN_NODES: Record<keyof typeof WELL_KNOWN_FILES, SchemaNode> = {
  Timestamp: { kind: "string" },
  Duration: { kind: "string" },
  FieldMask: { kind: "string" },
  Struct: { kind: "map", values: { kind: "any" } },
  Value: { kind: "any" },
  ListValue: { kind: "array", items: { kind: "any" } },
  NullValue: { kind: "null" },
  Empty: { kind: "object", fields: [] },
  // A message that sets an Any is refused when it is read; a schema that only declares one is not.
  Any: { kind: "object", fields: [] },
};

export function scalarNode(scalar: Scalar): SchemaNode {
  if (isInteger(scalar)) return { kind: "int", ...INTEGER_SCALARS[scalar], proto: { scalar } };
  if (scalar === "float") return { kind: "float32" };
  return { kind: scalar === "double" ? "float64" : scalar };
}

export function wellKnownNode({ fullName }: { fullName: string }): SchemaNode | undefined {
  const name = /^\.google\.protobuf\.(\w+)$/.exec(fullName)?.[1] ?? "";
  if (isWrapper(name)) return { ...scalarNode(WRAPPERS[name]), proto: { wellKnown: name } };
  if (!Object.hasOwn(WELL_KNOWN_NODES, name)) return undefined;
  const wellKnown = name as keyof typeof WELL_KNOWN_NODES;
  return { ...WELL_KNOWN_NODES[wellKnown], proto: { wellKnown } };
}

export function scalarOf(node: SchemaNode): Scalar | undefined {
  if (node.kind === "float32") return "float";
  if (node.kind === "float64") return "double";
  if (node.kind === "bool" || node.kind === "string" || node.kind === "bytes") return node.kind;
  if (node.kind !== "int") return undefined;
  // A negative `int32` takes ten bytes, so whatever may be negative is a `sint`.
  return node.proto?.scalar ?? `${node.signed ? "sint" : "uint"}${node.bits === 64 ? 64 : 32}`;
}

export function constantNode(value: string | number | boolean | null): SchemaNode {
  return value === null ? { kind: "null" } : { kind: "literal", value };
}

/** All the values of a type that is not declared in the file. */
export function nodeOf(type: Exclude<ProtoType, Declaration>): SchemaNode {
  if (type.kind === "constant") return constantNode(type.value);
  if (type.kind === "scalar") return scalarNode(type.name);
  return wellKnownNode({ fullName: `.google.protobuf.${type.name}` }) as SchemaNode;
}
