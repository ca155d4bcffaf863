import { literalSource } from "../../../codegen/source-text.ts";
import type { Scalar, WellKnown } from "../../../schema/proto-hints.ts";
import type { SchemaNode } from "../../../schema/tree.ts";

/** The protobuf types that carry a schema's values. The `.proto` and the mapping both print it. */
export interface Layout {
  syntax: "proto2" | "proto3" | "editions";
  package: string;
  root: MessageType | WellKnownType;
  options: Record<string, unknown>;
  declarations: Declaration[];
  /** False when the types come from a user's own `.proto`. */
  isDesigned: boolean;
  /** The protobufjs option under which most fields are named as their keys are, and need no copy. */
  keepCase: boolean;
}

export type Declaration = MessageType | EnumType;

interface Named {
  /** Dotted when it is nested in a message. Empty until `declareTypes` names it from `wanted`. */
  name: string;
  wanted: string;
  /** The comments that a person added to the deployed file. */
  remarks?: string[];
  /** Ranges of numbers, and names, that may not be used again. */
  reserved?: (number[] | string)[];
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

export interface EnumType extends Named {
  kind: "enum";
  /** A name is empty until `declareTypes` fills it, and absent for a number that is not declared. */
  values: { member: string; number: number; name?: string }[];
  aliases: [name: string, number: number][];
  /** The name of a zero that stands for no member, since proto3 needs an enum to start with one. */
  addedZero?: string;
}

export interface MessageType extends Named {
  kind: "message";
  /** A box has one slot, for a value that protobuf allows only as a field. */
  shape: "object" | "tuple" | "box" | "any";
  slots: Slot[];
}

/** One key of an object, one item of a tuple or the content of a box, and the fields that hold it. */
export interface Slot {
  key?: string | number;
  /** The value goes in the field of the first case that it fits. */
  cases: Case[];
  /** What it means when no field is set. Without it a field reads as its zero, or one must be set. */
  unset?: ConstantType | { kind: "absent" };
  /** The key may be missing from a value that is to be encoded. */
  optional: boolean;
  /** Only on a oneof that is set in place of the other slots: the values that use those. */
  ownNode?: SchemaNode;
}

export interface Case {
  node: SchemaNode;
  field: ProtoField;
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
  remarks?: string[];
}

/** The next field number. Protobuf keeps 19,000 to 19,999 for itself. */
export function numberAfter(number: number): number {
  return number === 18_999 ? 20_000 : number + 1;
}

export function reservedRange(
  { reserved = [] }: Declaration,
  number: number,
): number[] | undefined {
  const ranges = reserved.filter((entry) => typeof entry !== "string");
  return ranges.find(([first = 0, last = first]) => first <= number && number <= last);
}

export function isCollection({ label }: Pick<ProtoField, "label">): boolean {
  return label === "repeated" || label === "map";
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

export function fullNameOf(layout: Layout, type: Declaration | WellKnownType): string {
  const scope = type.kind === "wellKnown" ? "google.protobuf" : layout.package;
  return scope ? `${scope}.${type.name}` : type.name;
}
