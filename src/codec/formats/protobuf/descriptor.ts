// protobufjs's own `toDescriptor` gives a set that other runtimes reject: it omits dependencies,
// lists imports last and misnames map entries. So the descriptors are written here.
import protobuf from "protobufjs";
import descriptorJson from "protobufjs/google/protobuf/descriptor.json";
import type { Schema } from "../../schema/tree.ts";
import { layoutOf } from "./schema/layout.ts";
import { fullNameOf, type Layout } from "./schema/model.ts";
import { parseProto } from "./schema/parse.ts";
import { printLayout } from "./schema/to-proto.ts";

export interface ProtobufDescription {
  /** The text of `schema.proto`. */
  proto: string;
  /** The full name of the message that each frame holds. */
  messageType: string;
  /** A serialized FileDescriptorSet: the imports, and then `schema.proto`. */
  descriptorSet: Uint8Array;
}

type Syntax = Layout["syntax"];

/** What another language needs to read and write the bytes of the `protobuf` format. */
export function describeProtobuf(schema: Schema): ProtobufDescription {
  const layout = layoutOf(schema);
  const proto = printLayout(layout);
  const { root, imports = [] } = parseProto(proto, { keepCase: true });
  const importedFiles = imports.map((name) => {
    const imported = protobuf.Root.fromJSON(protobuf.common.get(name) ?? {});
    imported.resolveAll();
    return describeFile(name, imported, "google.protobuf", "proto3");
  });
  const file = [
    ...importedFiles,
    { ...describeFile("schema.proto", root, layout.package, layout.syntax), dependency: imports },
  ];
  const set = protobuf.Root.fromJSON(descriptorJson).lookupType("FileDescriptorSet");
  return {
    proto,
    messageType: fullNameOf(layout, layout.root),
    descriptorSet: set.encode(set.fromObject({ file })).finish(),
  };
}

function describeFile(name: string, root: protobuf.Root, packageName: string, syntax: Syntax) {
  const scope = packageName ? root.define(packageName) : root;
  const { nestedType, enumType } = describeTypes(scope, syntax);
  const goPackage = scope.options?.go_package;
  return {
    ...{ name, package: packageName || undefined, messageType: nestedType, enumType },
    ...(goPackage && { options: { goPackage } }),
    ...(syntax !== "proto2" && { syntax }),
    ...(syntax === "editions" && { edition: "EDITION_2023" }),
  };
}

function describeTypes({ nestedArray }: protobuf.NamespaceBase, syntax: Syntax) {
  const messages = nestedArray.filter((type) => type instanceof protobuf.Type);
  const enums = nestedArray.filter((type) => type instanceof protobuf.Enum);
  return {
    nestedType: messages.map((type) => describeMessage(type, syntax)),
    enumType: enums.map(({ name, values, options }) => ({
      name,
      value: Object.entries(values).map(([name, number]) => ({ name, number })),
      ...(options?.allow_alias && { options: { allowAlias: true } }),
    })),
  };
}

function describeMessage(type: protobuf.Type, syntax: Syntax): object {
  // Each `optional` field of proto3 has a oneof of its own, and those must come last.
  const isOptional = (oneof: protobuf.OneOf) => Number(oneof.isProto3Optional);
  const oneofs = type.oneofsArray.toSorted((a, b) => isOptional(a) - isOptional(b));
  const { nestedType, enumType } = describeTypes(type, syntax);
  const maps = type.fieldsArray.filter((field) => field.map);
  return {
    name: type.name,
    field: type.fieldsArray.map((field) => ({
      ...describeField(field, syntax),
      ...(field.partOf && { oneofIndex: oneofs.indexOf(field.partOf) }),
    })),
    nestedType: [...maps.map(describeMapEntry), ...nestedType],
    enumType,
    oneofDecl: oneofs.map(({ name }) => ({ name })),
  };
}

function describeField(field: protobuf.Field, syntax: Syntax): object {
  const { json_name, proto3_optional, packed, features } = field.options ?? {};
  const isGroup = field.delimited && syntax === "proto2";
  const name = isGroup ? field.name.toLowerCase() : (field.protoName ?? field.name);
  const isRequired = field.required && syntax === "proto2";
  const entry = { type: "TYPE_MESSAGE", typeName: `${field.parent?.fullName}.${entryName(field)}` };
  const camelCased = ([key, value]: [string, unknown]) => [protobuf.util.camelCase(key), value];
  const editionFeatures = features && Object.fromEntries(Object.entries(features).map(camelCased));
  return {
    name,
    number: field.id,
    label: `LABEL_${field.repeated || field.map ? "REPEATED" : isRequired ? "REQUIRED" : "OPTIONAL"}`,
    ...(field.map ? entry : describeType(field)),
    ...(isGroup && { type: "TYPE_GROUP" }),
    jsonName: json_name ?? protobuf.util.jsonName(name),
    proto3Optional: proto3_optional,
    ...((packed !== undefined || features) && { options: { packed, features: editionFeatures } }),
  };
}

function describeType({ type, resolvedType }: Pick<protobuf.Field, "type" | "resolvedType">) {
  if (!resolvedType) return { type: `TYPE_${type.toUpperCase()}` };
  const isEnum = resolvedType instanceof protobuf.Enum;
  return { type: isEnum ? "TYPE_ENUM" : "TYPE_MESSAGE", typeName: resolvedType.fullName };
}

function describeMapEntry(field: protobuf.Field): object {
  const key = { type: (field as unknown as protobuf.MapField).keyType, resolvedType: null };
  const entryFields = Object.entries({ key, value: field }).map(([name, type], index) => ({
    ...{ name, number: index + 1, label: "LABEL_OPTIONAL", jsonName: name },
    ...describeType(type),
  }));
  return { name: entryName(field), field: entryFields, options: { mapEntry: true } };
}

function entryName({ name }: protobuf.Field): string {
  return `${protobuf.util.ucFirst(protobuf.util.jsonName(name))}Entry`;
}
