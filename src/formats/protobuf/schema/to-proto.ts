import protobuf from "protobufjs/light.js";
import { block } from "../../../codegen/printer.ts";
import { literalSource } from "../../../codegen/source-text.ts";
import { isWrapper, WELL_KNOWN_FILES } from "../../../schema/proto-hints.ts";
import {
  constantSource,
  type EnumType,
  fieldsOf,
  fullNameOf,
  isMessage,
  type Layout,
  lastPartOf,
  type MessageType,
  messagesOf,
  type ProtoField,
  type ProtoType,
  type Slot,
} from "./model.ts";

const SYNTAX_LINES = {
  proto2: 'syntax = "proto2";',
  proto3: 'syntax = "proto3";',
  editions: 'edition = "2023";',
};

/** The text of a `.proto` file that needs no import beyond the well-known types. */
export function printLayout(layout: Layout): string {
  const sections = [
    [
      `// Each message on the wire is a ${fullNameOf(layout, layout.root)}.`,
      ...(layout.keepCase ? ["// Load this file in protobufjs with { keepCase: true }."] : []),
      SYNTAX_LINES[layout.syntax],
    ],
    layout.package ? [`package ${layout.package};`] : [],
    importsOf(layout).map((file) => `import "google/protobuf/${file}.proto";`),
    ...new Printer(layout).declarationsIn(""),
  ];
  return `${spaced(sections)
    .replace(/ +$/gm, "")
    .replace(/{\n\n *}/g, "{}")}\n`;
}

function importsOf(layout: Layout): string[] {
  const fields = messagesOf(layout).flatMap(fieldsOf);
  const files = [layout.root, ...fields.map(({ type }) => type)].flatMap((type) => {
    if (type.kind === "constant" && type.value === null) return WELL_KNOWN_FILES.NullValue;
    if (type.kind !== "wellKnown") return [];
    return isWrapper(type.name) ? "wrappers" : WELL_KNOWN_FILES[type.name];
  });
  return [...new Set(files)].sort();
}

/** Joins sections with a blank line between them, and leaves out those that are empty. */
function spaced(sections: string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

class Printer {
  private readonly types: Map<string, MessageType | EnumType>;
  /** By the name of a message, or "" for the file. A scope that is no type is an empty message. */
  private readonly namesInScope = new Map<string, Set<string>>();

  constructor(private readonly layout: Layout) {
    this.types = new Map(layout.declarations.map((type) => [type.name, type]));
    for (let name of this.types.keys()) {
      while (name) {
        const scope = name.replace(/\.?\w+$/, "");
        this.namesInScope.set(scope, (this.namesInScope.get(scope) ?? new Set()).add(name));
        name = scope;
      }
    }
  }

  declarationsIn(scope: string, groups: ProtoType[] = []): string[][] {
    return [...(this.namesInScope.get(scope) ?? [])].map((name) => {
      const type = this.types.get(name);
      if (type && groups.includes(type)) return [];
      if (type?.kind === "enum") return [block(`enum ${lastPartOf(name)}`, this.enumValues(type))];
      const body = type ? this.messageBody(type) : spaced(this.declarationsIn(name));
      return [block(`message ${lastPartOf(name)}`, [body])];
    });
  }

  private enumValues({ values, aliases, addedZero }: EnumType): string[] {
    const declared = values.filter(({ name }) => name !== undefined);
    const lines = declared.map(({ name = "", number, member }) => {
      const isEvident = name === member || (member !== "" && name.endsWith(member.toUpperCase()));
      return `${name} = ${number};${isEvident ? "" : ` // ${literalSource(member)}`}`;
    });
    lines.push(...aliases.map(([name, number]) => `${name} = ${number};`));
    const options = aliases.length > 0 ? ["option allow_alias = true;"] : [];
    if (this.layout.syntax === "proto2") return [...options, ...lines];
    const zero = declared.findIndex(({ number }) => number === 0);
    const others = lines.filter((_, index) => index !== zero);
    return [...options, lines[zero] ?? `${addedZero} = 0;`, ...others];
  }

  private messageBody(message: MessageType): string {
    const fields = fieldsOf(message);
    const lines = message.slots.flatMap((slot) => [
      ...slotComment(slot),
      ...slot.cases.flatMap(({ field }) => {
        if (!field.oneof) return this.field(field);
        const members = fields.filter(({ oneof }) => oneof === field.oneof);
        if (members[0] !== field) return [];
        return block(
          `oneof ${field.oneof}`,
          members.map((member) => this.field(member)),
        );
      }),
    ]);
    const groups = fields.filter((field) => this.isGroup(field)).map(({ type }) => type);
    return spaced([
      message.slots.flatMap(constantComment),
      lines,
      ...this.declarationsIn(message.name, groups),
    ]);
  }

  private isGroup(field: ProtoField): boolean {
    return this.layout.syntax === "proto2" && field.delimited === true;
  }

  private field(field: ProtoField): string {
    const { name, number, type } = field;
    const label = this.label(field);
    if (this.isGroup(field) && type.kind === "message") {
      return block(`${label}group ${lastPartOf(type.name)} = ${number}`, [this.messageBody(type)]);
    }
    const single = this.typeName(type);
    const typeName = field.label === "map" ? `map<${field.keyType}, ${single}>` : single;
    const options = this.options(field).join(", ");
    return `${label}${typeName} ${name} = ${number}${options && ` [${options}]`};`;
  }

  private label({ label, oneof, type }: ProtoField): string {
    if (label === "repeated") return "repeated ";
    if (label === "map" || oneof || this.layout.syntax === "editions") return "";
    if (this.layout.syntax === "proto2") return label === "required" ? "required " : "optional ";
    return label === "implicit" || isMessage(type) ? "" : "optional ";
  }

  private options({ name, label, jsonName, packed, delimited }: ProtoField): string[] {
    const { syntax } = this.layout;
    const options: string[] = [];
    // An extension's JSON name, in brackets, is not allowed on an ordinary field.
    if (
      jsonName !== undefined &&
      jsonName[0] !== "[" &&
      jsonName !== protobuf.util.jsonName(name)
    ) {
      options.push(`json_name = ${JSON.stringify(jsonName)}`);
    }
    if (syntax !== "editions") {
      if (packed === (syntax === "proto2")) options.push(`packed = ${packed}`);
      return options;
    }
    if (packed === false) options.push("features.repeated_field_encoding = EXPANDED");
    if (label === "implicit") options.push("features.field_presence = IMPLICIT");
    if (label === "required") options.push("features.field_presence = LEGACY_REQUIRED");
    if (delimited) options.push("features.message_encoding = DELIMITED");
    return options;
  }

  private typeName(type: ProtoType): string {
    if (type.kind === "scalar") return type.name;
    if (type.kind === "constant") return type.value === null ? "google.protobuf.NullValue" : "bool";
    const fullName = fullNameOf(this.layout, type);
    if (type.kind === "wellKnown") return fullName;
    // A nested type can hide another of its name, and so can the one that protoc makes for a map.
    const mayBeHidden = this.namesInScope.size > 1 || /.Entry$/.test(type.name);
    return mayBeHidden ? `.${fullName}` : type.name;
  }
}

/** A slot with one possible value needs no field. */
function constantComment({ key, cases, unset }: Slot): string[] {
  if (cases.length > 0 || unset?.kind !== "constant") return [];
  const place = typeof key === "string" ? literalSource(key) : `Item ${Number(key) + 1}`;
  return [`// ${key === undefined ? "The value" : place} is always ${constantSource(unset)}.`];
}

/** Says what the fields alone do not: a key that is spelled otherwise, and what unset means. */
function slotComment({ key, cases, unset }: Slot): string[] {
  const field = cases[0]?.field;
  if (!field || field.jsonName !== undefined) return [];
  const name = field.oneof ?? field.name;
  const notes: string[] = [];
  if (typeof key === "string" && key !== name && key !== protobuf.util.jsonName(name)) {
    notes.push(`The key ${literalSource(key)}.`);
  }
  if (unset?.kind === "constant") notes.push(`Unset means ${constantSource(unset)}.`);
  if (cases.length > 1 && !field.oneof) notes.push("The string holds what the enum does not list.");
  return notes.length > 0 ? [`// ${notes.join(" ")}`] : [];
}
