import protobuf from "protobufjs";
import type { ProtoHints } from "../../../schema/proto-hints.ts";

/** Keeps the file's own names, and its `//` comments. */
export const WITH_NOTES = { keepCase: true, alternateCommentMode: true };

/** Parses a `.proto` text that imports only well-known types. */
export function parseProto(text: string, options: protobuf.IParseOptions): protobuf.IParserResult {
  const parsed = protobuf.parse(text, options);
  for (const file of parsed.imports ?? []) {
    parsed.root.addJSON(protobuf.common.get(file)?.nested ?? {});
  }
  parsed.root.resolveAll();
  return parsed;
}

export function declarationHints(type: protobuf.Type | protobuf.Enum): ProtoHints {
  let outermost: protobuf.ReflectionObject = type;
  while (outermost.parent instanceof protobuf.Type) outermost = outermost.parent;
  const scope = outermost.parent?.fullName ?? "";
  // protobufjs keeps a file's syntax on its outermost types, and has no public way to read it.
  const syntax = (outermost as { _edition?: string })._edition;
  return {
    name: type.fullName.slice(scope.length + 1),
    package: scope.slice(1),
    ...(syntax === "proto2" && { proto2: true }),
  };
}

export function fieldHints(field: protobuf.Field): ProtoHints {
  const extension = field.declaringField;
  const isGroup = field.delimited && (field.resolvedType as { group?: boolean }).group;
  const name = isGroup ? (extension ?? field).name.toLowerCase() : (extension ?? field).name;
  const jsonName = field.options?.json_name ?? protobuf.util.jsonName(name);
  const canPack =
    field.resolvedType instanceof protobuf.Enum || Object.hasOwn(protobuf.types.packed, field.type);
  return {
    name,
    number: field.id,
    jsonName: extension ? `[${extension.fullName.slice(1).replace(/[^.]+$/, name)}]` : jsonName,
    ...(field.partOf && !field.options?.proto3_optional && { oneof: field.partOf.name }),
    ...(field.repeated && canPack && { packed: field.packed }),
    ...(field.delimited && !field.map && { delimited: true }),
  };
}
