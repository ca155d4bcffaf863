/** What a `.proto` file said about a node or a field, beyond the values that it can hold. */
export interface ProtoHints {
  /** A field's name, or the name of a message or enum inside its package: `Order.Item`. */
  name?: string;

  // On a field. Presence is told by the field's own `optional` and `zeroIsAbsent`.
  number?: number;
  jsonName?: string;
  /** Fields that share this name exclude each other. */
  oneof?: string;
  packed?: boolean;
  /** A group: the message stands between two tags, and has no length. */
  delimited?: boolean;

  // On a message or an enum.
  package?: string;
  proto2?: boolean;
  /** The number of each of an enum's members, in their order. */
  numbers?: number[];
  /** An enum's other names, each with the number that it stands for. */
  aliases?: [string, number][];
  /** An enum that refuses the numbers that it does not declare. */
  closed?: boolean;

  /** On the root of a tree that was read from a designed `.proto`: that file, as protobufjs's JSON. */
  source?: { types: object; root: string };

  // How the captured JSON spells a value, so that the `json` format can do the same.
  /** A number as a string: always, or only where JSON has no exact number for it. */
  quoted?: "always" | "unsafe";
  /** An enum's member by its number. */
  numeric?: boolean;

  // On other nodes.
  scalar?: Scalar;
  keyType?: Scalar;
  /** The type in `google.protobuf` whose JSON form this node is. */
  wellKnown?: WellKnown;
}

/** Whether the schema is from a `.proto` that `generate` designed. Its messages are plain JSON. */
export function isDesigned({ root }: { root: { proto?: ProtoHints } }): boolean {
  return root.proto?.source !== undefined;
}

export const INTEGER_SCALARS = {
  int32: { signed: true, bits: 32 },
  sint32: { signed: true, bits: 32 },
  sfixed32: { signed: true, bits: 32 },
  uint32: { signed: false, bits: 32 },
  fixed32: { signed: false, bits: 32 },
  int64: { signed: true, bits: 64 },
  sint64: { signed: true, bits: 64 },
  sfixed64: { signed: true, bits: 64 },
  uint64: { signed: false, bits: 64 },
  fixed64: { signed: false, bits: 64 },
} as const;

export type IntegerScalar = keyof typeof INTEGER_SCALARS;
export type Scalar = IntegerScalar | "bool" | "float" | "double" | "string" | "bytes";

export function isInteger(scalar: Scalar): scalar is IntegerScalar {
  return scalar in INTEGER_SCALARS;
}

export const WRAPPERS = {
  DoubleValue: "double",
  FloatValue: "float",
  Int64Value: "int64",
  UInt64Value: "uint64",
  Int32Value: "int32",
  UInt32Value: "uint32",
  BoolValue: "bool",
  StringValue: "string",
  BytesValue: "bytes",
} as const;

/** The well-known types that are not wrappers, and the files that declare them. */
export const WELL_KNOWN_FILES = {
  Timestamp: "timestamp",
  Duration: "duration",
  FieldMask: "field_mask",
  Struct: "struct",
  Value: "struct",
  ListValue: "struct",
  NullValue: "struct",
  Empty: "empty",
  Any: "any",
} as const;

export type Wrapper = keyof typeof WRAPPERS;
export type WellKnown = Wrapper | keyof typeof WELL_KNOWN_FILES;

export function isWrapper(name: string): name is Wrapper {
  return Object.hasOwn(WRAPPERS, name);
}
