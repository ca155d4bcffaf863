import { literalSource } from "../../../codegen/source-text.ts";
import type { Scalar, WellKnown } from "../../../schema/proto-hints.ts";
import type { SchemaNode } from "../../../schema/tree.ts";

/** The protobuf types that carry a schema's values. The `.proto` and the mapping both print it. */
export interface Layout {
  syntax: "proto2" | "proto3" | "editions";
  package: string;
  root: MessageType | WellKnownType;
  declarations: (MessageType | EnumType)[];
  /** The protobufjs option under which most fields are named as their keys are, and need no copy. */
  keepCase: boolean;
}

export type ProtoType =
  { kind: "scalar"; name: Scalar } | ConstantType | WellKnownType | EnumType | MessageType;

/** A value that the field's presence tells: a NullValue for null, and a bool for any other. */
export interface ConstantType {
  kind: "constant";
  value: string | number | boolean | null;
}

export interface WellKnownType {
  kind: "wellKnown";
  name: WellKnown;
}

export interface EnumType {
  kind: "enum";
  /** Dotted when it is nested in a message. */
  name: string;
  /** A value with no name is a number that messages use, and that the `.proto` does not declare. */
  values: { member: string; number: number; name?: string }[];
  aliases: [name: string, number: number][];
  /** The name of a zero that stands for no member, for proto3 needs an enum to start with one. */
  addedZero?: string;
}

export interface MessageType {
  kind: "message";
  name: string;
  /** A box has one slot, for a value that protobuf allows only as a field. */
  shape: "object" | "tuple" | "box" | "any";
  slots: Slot[];
}

/** One key of an object, one item of a tuple or the content of a box, and the fields that hold it. */
export interface Slot {
  key?: string | number;
  /** The value goes in the field of the first case that it fits. */
  cases: { node: SchemaNode; field: ProtoField }[];
  /** What it means when no field is set. Without it a field reads as its zero, or one must be set. */
  unset?: ConstantType | { kind: "absent" };
  /** The key may be missing from a value that is to be encoded. */
  optional: boolean;
}

export interface ProtoField {
  name: string;
  number: number;
  type: ProtoType;
  /** An implicit field is left out when it is zero. */
  label: "implicit" | "optional" | "required" | "repeated" | "map";
  keyType?: Scalar;
  oneof?: string;
  jsonName?: string;
  packed?: boolean;
  delimited?: boolean;
}

export function fieldsOf({ slots }: MessageType): ProtoField[] {
  return slots.flatMap(({ cases }) => cases.map(({ field }) => field));
}

export function messagesOf({ declarations }: Pick<Layout, "declarations">): MessageType[] {
  return declarations.filter((type) => type.kind === "message");
}

export function isMessage(type: ProtoType): boolean {
  return type.kind === "message" || type.kind === "wellKnown";
}

export function constantSource({ value }: ConstantType): string {
  return value === null ? "null" : literalSource(value);
}

export function lastPartOf(dottedName: string): string {
  return dottedName.slice(dottedName.lastIndexOf(".") + 1);
}

export function fullNameOf(layout: Layout, type: MessageType | EnumType | WellKnownType): string {
  const scope = type.kind === "wellKnown" ? "google.protobuf" : layout.package;
  return scope ? `${scope}.${type.name}` : type.name;
}
