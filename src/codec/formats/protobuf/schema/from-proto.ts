import { readFileSync } from "node:fs";
import protobuf from "protobufjs";
import { InputError, unknownName } from "../../../../support/errors.ts";
import type { Scalar } from "../../../schema/proto-hints.ts";
import type { Field, Schema, SchemaNode } from "../../../schema/tree.ts";
import { readDesigned } from "./from-notes.ts";
import { type LoadedProto, loadProto } from "./load.ts";
import { scalarNode, wellKnownNode } from "./nodes.ts";
import { readFileNotes } from "./notes.ts";
import { declarationHints, fieldHints } from "./parse.ts";

export interface ProtoOptions {
  type?: string;
  protoPath?: readonly string[];
}

type Declared = protobuf.Type | protobuf.Enum;

/**
 * Reads one message of a `.proto` file. Keys are the file's own names, and every field that is
 * not `required` is optional, until `readProtoMessages` fits the schema to real messages.
 * A file that `generate` designed gives the tree that it was designed from; see `isDesigned`.
 */
export function readProtoSchema(file: string, options: ProtoOptions = {}): Schema {
  const loaded = loadProto(file, options.protoPath ?? []);
  const notes = readFileNotes(readFileSync(file, "utf8"));
  const message = chooseMessage(file, loaded, options.type ?? notes.root);
  if (notes.isDesigned) {
    const { root, definitions } = readDesigned(message, notes.keepCase).schema;
    const json = message.root.toJSON({ keepComments: true });
    const types = { ...json, ...(notes.keepCase && { keepCase: true }) };
    const source = { types, root: message.fullName };
    return { root: { ...root, proto: { ...root.proto, source } }, definitions };
  }
  const referred = new Set<Declared>();
  const root = wellKnownNode(message) ?? messageNode(message, referred);
  const definitions: Schema["definitions"] = {};
  // The set grows while it is read, until it holds every type that can be reached.
  for (const type of referred) {
    definitions[fullName(type)] =
      type instanceof protobuf.Type ? messageNode(type, referred) : enumNode(type);
  }
  return {
    root: referred.has(message) ? { kind: "ref", name: fullName(message) } : root,
    definitions,
  };
}

function chooseMessage(file: string, loaded: LoadedProto, name?: string): protobuf.Type {
  const choices = loaded.ownMessages.length > 0 ? loaded.ownMessages : loaded.messages;
  if (choices.length === 0) {
    throw new InputError(`${file} declares no message. Give the file that declares yours.`);
  }
  const matches =
    name === undefined
      ? choices.filter((type) => !(type.parent instanceof protobuf.Type))
      : messagesNamed(name.replace(/^\./, ""), loaded.messages);
  const [first, second] = matches;
  if (!first) throw unknownName("--type", name ?? "", choices.map(fullName));
  if (!second) return first;
  const problem = name === undefined ? "has several messages" : `has several named "${name}"`;
  throw new InputError(
    `${file} ${problem}. Choose one with --type: ${matches.map(fullName).join(", ")}.`,
  );
}

function messagesNamed(name: string, messages: protobuf.Type[]): protobuf.Type[] {
  const exact = messages.filter((type) => fullName(type) === name);
  return exact.length > 0 ? exact : messages.filter((type) => type.fullName.endsWith(`.${name}`));
}

function messageNode(type: protobuf.Type, referred: Set<Declared>): SchemaNode {
  const fields = type.fieldsArray.map((field) => readField(field, referred));
  return { kind: "object", fields, proto: declarationHints(type) };
}

function enumNode(type: protobuf.Enum): SchemaNode {
  const values = Object.entries(type.values);
  const firstNames = new Map(values.toReversed().map(([name, number]) => [number, name]));
  const members = values.filter(([name, number]) => firstNames.get(number) === name);
  const aliases = values.filter(([name, number]) => firstNames.get(number) !== name);
  // The syntax, or an edition's feature, decides this. protobufjs has no public way to read it.
  const enumType = (type as { _features?: { enum_type?: string } })._features?.enum_type;
  return {
    kind: "enum",
    members: members.map(([name]) => name),
    open: false,
    proto: {
      ...declarationHints(type),
      numbers: members.map(([, number]) => number),
      ...(aliases.length > 0 && { aliases }),
      ...(enumType === "CLOSED" && { closed: true }),
    },
  };
}

function readField(field: protobuf.Field, referred: Set<Declared>): Field {
  const single = valueNode(field, referred);
  const isMessage = field.resolvedType instanceof protobuf.Type;
  const hasPresence = !field.repeated && !field.map && (isMessage || field.hasPresence);
  let type = single;
  if (field instanceof protobuf.MapField) {
    type = { kind: "map", values: single, proto: { keyType: field.keyType as Scalar } };
  } else if (field.repeated) {
    type = { kind: "array", items: single };
  }
  const proto = fieldHints(field);
  return {
    name: field.declaringField ? (proto.jsonName as string) : (proto.name as string),
    type,
    optional: !field.required,
    ...(!hasPresence && { zeroIsAbsent: true }),
    proto,
  };
}

function valueNode(field: protobuf.Field, referred: Set<Declared>): SchemaNode {
  const type = field.resolvedType;
  if (!type) return scalarNode(field.type as Scalar);
  const wellKnown = wellKnownNode(type);
  if (wellKnown) return wellKnown;
  referred.add(type);
  return { kind: "ref", name: fullName(type) };
}

function fullName(declared: protobuf.ReflectionObject): string {
  return declared.fullName.slice(1);
}
