import protobuf from "protobufjs/light.js";
import { list } from "../../../codegen/printer.ts";
import { fieldSource } from "../../../codegen/source-text.ts";
import { INTEGER_SCALARS, isInteger, type Scalar } from "../../../schema/proto-hints.ts";
import {
  type EnumType,
  type Layout,
  lastPartOf,
  type MessageType,
  type ProtoField,
  type Slot,
} from "../schema/model.ts";

/** The key under which protobufjs keeps a field in a message object. */
export function propertyOf(layout: Layout, { name, type, delimited }: ProtoField): string {
  if (delimited && layout.syntax === "proto2" && type.kind === "message") {
    return protobuf.util.lcFirst(lastPartOf(type.name));
  }
  return layout.keepCase ? name : protobuf.util.camelCase(name);
}

/** Names what the mapping declares for a type. No name in a `.proto` has a `$`, so none can clash. */
export function identifierOf(role: "to" | "from" | "check", type: MessageType | EnumType): string {
  if (type.kind === "message" && type.shape === "any") return `${role}JsonValue`;
  return `${role}$${type.name.replaceAll(".", "$")}`;
}

/** The source of a slot's value, in a function whose argument is `value`. */
export function valueIn({ key }: Slot): string {
  if (key === undefined) return "value";
  return typeof key === "number" ? `value[${key}]` : fieldSource("value", key);
}

export function isInt64(scalar: Scalar | undefined): boolean {
  return scalar !== undefined && isInteger(scalar) && INTEGER_SCALARS[scalar].bits === 64;
}

/** The lines of `const name = { … };`, or of `return { … };` when nothing is to be added to it. */
export function buildObject(name: string, entries: string[], additions: string[]): string[] {
  const literal = list("{ ", entries, " }");
  if (additions.length === 0) return [`return ${literal};`];
  return [`const ${name} = ${literal};`, ...additions, `return ${name};`];
}
