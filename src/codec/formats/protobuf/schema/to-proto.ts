import protobuf from "protobufjs/light.js";
import { block } from "../../../codegen/printer.ts";
import { literalSource } from "../../../codegen/source-text.ts";
import { isWrapper, WELL_KNOWN_FILES } from "../../../schema/proto-hints.ts";
import {
  type Declaration,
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
import { defaultKey, defaultMember, note, rootNote } from "./notes.ts";

const SYNTAX_LINES = {
  proto2: 'syntax = "proto2";',
  proto3: 'syntax = "proto3";',
  editions: 'edition = "2023";',
};

/** The text of a `.proto` file that needs no import beyond the well-known types. */
export function printLayout(layout: Layout, withRemarks = true): string {
  const sections = [
    [
      ...comments([
        rootNote(fullNameOf(layout, layout.root)),
        layout.isDesigned && note("designed"),
        layout.keepCase && note("keepCase"),
      ]),
      SYNTAX_LINES[layout.syntax],
    ],
    layout.package ? [`package ${layout.package};`] : [],
    importsOf(layout).map((file) => `import "google/protobuf/${file}.proto";`),
    Object.entries(layout.options).flatMap(optionLine),
    ...new Printer(layout, withRemarks).declarationsIn(""),
  ];
  return `${spaced(sections)
    .replace(/ +$/gm, "")
    .replace(/{\n\n *}/g, "{}")}\n`;
}

/** Other options, which a person may have added to the deployed file, would need their imports. */
function optionLine([name, value]: [string, unknown]): string[] {
  if (!/^\w+$/.test(name) || typeof value === "object") return [];
  return [`option ${name} = ${name === "optimize_for" ? value : JSON.stringify(value)};`];
}

function comments(lines: (string | false | undefined)[]): string[] {
  return lines.flatMap((line) => (line ? `// ${line}` : []));
}

function reservedLines({ reserved = [] }: Declaration): string[] {
  return reserved.map((entry) => {
    const range = typeof entry === "string" ? `"${entry}"` : [...new Set(entry)].join(" to ");
    return `reserved ${range};`;
  });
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
  private readonly types: Map<string, Declaration>;
  /** By the name of a message, or "" for the file. A scope with no type prints as an empty message. */
  private readonly namesInScope = new Map<string, Set<string>>();

  constructor(
    private readonly layout: Layout,
    private readonly withRemarks: boolean,
  ) {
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
      const head = `${type?.kind ?? "message"} ${lastPartOf(name)}`;
      if (!type) return [block(head, [spaced(this.declarationsIn(name))])];
      if (type.kind === "enum")
        return [
          ...comments(this.remarksOn(type)),
          block(head, [...this.enumValues(type), ...reservedLines(type)]),
        ];
      const notes = this.layout.isDesigned ? messageNotes(type) : [];
      return [
        ...comments([...this.remarksOn(type), ...notes]),
        block(head, [this.messageBody(type)]),
      ];
    });
  }

  private remarksOn({ remarks = [] }: { remarks?: string[] }): string[] {
    return this.withRemarks ? remarks : [];
  }

  private enumValues({ name: enumName, values, aliases, addedZero }: EnumType): string[] {
    const declared = values.filter(({ name }) => name !== undefined || this.layout.isDesigned);
    const lines = declared.map(({ number, member, ...value }) => {
      const name = value.name ?? `${lastPartOf(enumName)}_${member.replace("-", "MINUS_")}`;
      const isEvident =
        !this.layout.isDesigned || (number !== 0 && member === defaultMember(enumName, name));
      return `${name} = ${number};${isEvident ? "" : ` // ${literalSource(member)}`}`;
    });
    lines.push(...aliases.map(([name, number]) => `${name} = ${number};`));
    const options = aliases.length > 0 ? ["option allow_alias = true;"] : [];
    if (this.layout.syntax === "proto2" && !this.layout.isDesigned) return [...options, ...lines];
    const zero = declared.findIndex(({ number }) => number === 0);
    const others = lines.filter((_, index) => index !== zero);
    return [
      ...options,
      ...(zero < 0 && !addedZero ? [] : [lines[zero] ?? `${addedZero} = 0;`]),
      ...others,
    ];
  }

  private messageBody(message: MessageType): string {
    const fields = fieldsOf(message);
    const isNoted = this.layout.isDesigned && message.shape !== "any";
    const notedField = (field: ProtoField, notes: string[] = []) => {
      const { type } = field;
      const meaning = type.kind === "constant" && type.value !== null && note("set", type.value);
      return [...comments([...this.remarksOn(field), ...notes, meaning]), this.field(field)];
    };
    const slotOf = new Map(
      message.slots.flatMap((slot) => slot.cases.map(({ field }) => [field, slot])),
    );
    const notesFor = (field: ProtoField, name: string) => {
      const slot = slotOf.get(field) as Slot;
      if (!isNoted) return [];
      return slot.cases[0]?.field === field
        ? slotNotes(this.layout, slot, field, name)
        : [note("wider")];
    };
    const lines = fields.flatMap((field) => {
      if (!field.oneof) return notedField(field, notesFor(field, field.name));
      const members = fields.filter(({ oneof }) => oneof === field.oneof);
      if (members[0] !== field) return [];
      const isSeparate =
        isNoted && members.some((member) => slotOf.get(member) !== slotOf.get(field));
      const body = members.flatMap((member) =>
        notedField(member, isSeparate ? notesFor(member, member.name) : []),
      );
      const notes = isSeparate ? [note("separate")] : notesFor(field, field.oneof);
      return [...comments(notes), block(`oneof ${field.oneof}`, body)];
    });
    const groups = fields.filter((field) => this.isGroup(field)).map(({ type }) => type);
    return spaced([reservedLines(message), lines, ...this.declarationsIn(message.name, groups)]);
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
    const isImplied = isMessage(type) && !this.layout.isDesigned;
    return label === "implicit" || isImplied ? "" : "optional ";
  }

  private options(field: ProtoField): string[] {
    const { label, packed, delimited } = field;
    const { syntax } = this.layout;
    const jsonName = ownJsonName(field);
    const options = jsonName === undefined ? [] : [`json_name = ${JSON.stringify(jsonName)}`];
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

/** An extension's JSON name, in brackets, is not allowed on an ordinary field. */
function ownJsonName({ name, jsonName }: ProtoField): string | undefined {
  return jsonName?.[0] === "[" || jsonName === protobuf.util.jsonName(name) ? undefined : jsonName;
}

function messageNotes({ shape, slots }: MessageType): string[] {
  // A slot with one possible value has no field.
  const constants = slots.flatMap(({ key, cases, unset }) => {
    if (cases.length > 0 || unset?.kind !== "constant") return [];
    if (key === undefined) return note("constantValue", unset.value);
    if (typeof key === "string") return note("constantKey", key, unset.value);
    return note("constantItem", key + 1, unset.value);
  });
  return shape === "object" ? constants : [note(shape), ...constants];
}

function slotNotes(layout: Layout, slot: Slot, first: ProtoField, name: string): string[] {
  const { key, unset, optional, ownNode } = slot;
  if (ownNode) return [note("alternatives")];
  const keyOfName =
    (name === first.name && ownJsonName(first)) || defaultKey(name, layout.keepCase);
  const cannotBeMarked = first.oneof || !unset || layout.syntax !== "proto3";
  return [
    typeof key === "string" && key !== keyOfName && note("key", key),
    typeof key === "number" && name !== `item${key + 1}` && note("item", key + 1),
    unset?.kind === "constant" && note("unset", unset.value),
    optional && cannotBeMarked && note("optional"),
  ].flatMap((text) => text || []);
}
