import { block, guarded, list } from "../../../codegen/printer.ts";
import { keySource, literalSource, memberSource } from "../../../codegen/source-text.ts";
import { isWrapper, type Scalar, WRAPPERS } from "../../../schema/proto-hints.ts";
import {
  constantSource,
  type EnumType,
  isCollection,
  isMessage,
  type Layout,
  type MessageType,
  type ProtoField,
  type ProtoType,
  type Slot,
} from "../schema/model.ts";
import { buildObject, identifierOf, isInt64, propertyOf } from "./source.ts";

// Writes the source that turns what protobufjs decodes into a plain value. A message from
// `decode` inherits its defaults and one from ProtoJSON does not, so each read supplies its own.

export function fromMessageDeclarations(layout: Layout): string[] {
  return layout.declarations.flatMap((type) => {
    if (type.kind === "enum") return membersByNumber(type);
    if (type.shape === "any") return [];
    return block(`function ${identifierOf("from", type)}(message)`, converterBody(layout, type));
  });
}

export function fromSingle(type: ProtoType, value: string): string {
  switch (type.kind) {
    case "scalar":
      if (type.name === "bytes") return `fromBytes(${value})`;
      return isInt64(type.name) ? `fromInt64(${value})` : value;
    case "constant":
      return constantSource(type);
    case "enum":
      return `(${identifierOf("from", type)}[${value}] ?? unknownCase())`;
    case "message":
      return `${identifierOf("from", type)}(${value})`;
    case "wellKnown": {
      if (type.name === "Empty" || type.name === "Any") return "({})";
      if (!isWrapper(type.name)) return `from${type.name}(${value})`;
      const name = WRAPPERS[type.name];
      return fromSingle({ kind: "scalar", name }, `(${value}.value ?? ${zeroOf(name)})`);
    }
  }
}

function converterBody(layout: Layout, type: MessageType): string[] {
  const alternatives = type.slots.flatMap(({ ownNode, cases }) => (ownNode ? cases : []));
  const slots = type.slots.filter(({ ownNode }) => !ownNode);
  return [
    ...alternatives.map(({ field }) =>
      guarded(setTest(layout, field), `return ${fieldValue(layout, field)};`),
    ),
    ...ownValue(layout, { ...type, slots }),
  ];
}

function ownValue(layout: Layout, { shape, slots }: MessageType): string[] {
  if (shape === "object") {
    const mayBeAbsent = (slot: Slot) => slot.unset?.kind === "absent";
    const entries = slots
      .filter((slot) => !mayBeAbsent(slot))
      .map((slot) => `${keySource(String(slot.key))}: ${slotValue(layout, slot)}`);
    const additions = slots.filter(mayBeAbsent).flatMap((slot) => addIfSet(layout, slot));
    return buildObject("value", entries, additions);
  }
  const values = slots.map((slot) => slotValue(layout, slot));
  return [`return ${shape === "box" ? values[0] : list("[", values, "]")};`];
}

function slotValue(layout: Layout, { cases, unset }: Slot): string {
  const fields = cases.map(({ field }) => field);
  const last = fields.at(-1);
  let fallback = "unknownCase()";
  if (unset?.kind === "constant") {
    fallback = constantSource(unset);
  } else if (last && !last.oneof) {
    fallback = fieldOrZero(layout, last);
    fields.pop();
  }
  const branches = fields.map(
    (field) => `${setTest(layout, field)} ? ${fieldValue(layout, field)}`,
  );
  return [...branches, fallback].join(branches.length > 1 ? "\n  : " : " : ");
}

function addIfSet(layout: Layout, { key, cases }: Slot): string[] {
  return cases.map(({ field }, index) => {
    const value = fieldValue(layout, field);
    const assignment =
      key === "__proto__"
        ? `setOwn(value, "__proto__", ${value})`
        : `${memberSource("value", String(key))} = ${value}`;
    return `${index > 0 ? "else " : ""}if (${setTest(layout, field)}) ${assignment};`;
  });
}

function read(layout: Layout, field: ProtoField): string {
  return memberSource("message", propertyOf(layout, field));
}

/** The value of a field that is known to be set. */
function fieldValue(layout: Layout, field: ProtoField): string {
  if (isCollection(field)) return `(${fieldOrZero(layout, field)})`;
  return fromSingle(field.type, read(layout, field));
}

function setTest(layout: Layout, field: ProtoField): string {
  const { label, type } = field;
  if (label === "repeated") return `${read(layout, field)}?.length > 0`;
  if (label === "map") return `Object.keys(${read(layout, field)} ?? {}).length > 0`;
  if ((label === "implicit" && type.kind === "enum") || isMessage(type)) return read(layout, field);
  return `Object.hasOwn(message, ${literalSource(propertyOf(layout, field))})`;
}

function fieldOrZero(layout: Layout, field: ProtoField): string {
  const { type, label, keyType } = field;
  const value = read(layout, field);
  const item = fromSingle(type, "item");
  if (label === "repeated") {
    return item === "item" ? `${value} ?? []` : `(${value} ?? []).map((item) => ${item})`;
  }
  if (label === "map") {
    const isUnsigned = keyType === "uint64" || keyType === "fixed64";
    const map = isInt64(keyType)
      ? `fromInt64Keys(${value} ?? {}, ${isUnsigned})`
      : `${value} ?? {}`;
    return item === "item" ? map : `mapValues(${map}, (item) => ${item})`;
  }
  if (type.kind === "scalar") return fromSingle(type, `${value} ?? ${zeroOf(type.name)}`);
  return fromSingle(type, type.kind === "enum" ? `${value} ?? 0` : `(${value} ?? {})`);
}

function zeroOf(scalar: Scalar): string {
  return { string: '""', bytes: "[]", bool: "false" }[scalar as string] ?? "0";
}

function membersByNumber(type: EnumType): string {
  const entries = type.values.map(
    ({ member, number }) => `${number < 0 ? `"${number}"` : number}: ${literalSource(member)}`,
  );
  return `const ${identifierOf("from", type)} = ${list("{ ", entries, " }")};`;
}
