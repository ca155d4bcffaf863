import { block, list } from "../../../codegen/printer.ts";
import { keySource, literalSource, memberSource } from "../../../codegen/source-text.ts";
import { isWrapper, WRAPPERS } from "../../../schema/proto-hints.ts";
import type { SchemaNode } from "../../../schema/tree.ts";
import type { VariantTester } from "../../../schema/variant-test.ts";
import {
  type EnumType,
  type Layout,
  type MessageType,
  messagesOf,
  type ProtoField,
  type ProtoType,
  type Slot,
} from "../schema/model.ts";
import { buildObject, identifierOf, isInt64, propertyOf, valueIn } from "./source.ts";

/** Writes the source that turns a plain value into the object that protobufjs encodes. */
export class ToMessage {
  /** The messages whose plain values protobufjs can encode as they are, with no copy. */
  private readonly direct: Set<MessageType>;

  constructor(
    private readonly layout: Layout,
    private readonly variants: VariantTester,
  ) {
    // Messages can be recursive, so start with all of them and remove those that need a copy.
    this.direct = new Set(messagesOf(layout).filter(({ shape }) => shape === "object"));
    for (let before = -1; before !== this.direct.size; ) {
      before = this.direct.size;
      for (const message of [...this.direct].reverse()) {
        if (!message.slots.every((slot) => this.isDirect(slot))) this.direct.delete(message);
      }
    }
  }

  declarations(): string[] {
    return this.layout.declarations.flatMap((type) => {
      if (type.kind === "enum") return numbersByMember(type);
      return type.shape === "any" || this.direct.has(type) ? [] : this.converter(type);
    });
  }

  single(type: ProtoType, value: string): string {
    switch (type.kind) {
      case "scalar":
        return isInt64(type.name) ? `toInt64(${value})` : value;
      case "constant":
        return type.value === null ? "0" : "true";
      case "enum":
        return `${identifierOf("to", type)}.get(${value})`;
      case "message":
        return this.direct.has(type) ? value : `${identifierOf("to", type)}(${value})`;
      case "wellKnown":
        if (type.name === "Empty" || type.name === "Any") return value;
        if (!isWrapper(type.name)) return `to${type.name}(${value})`;
        return `({ value: ${this.single({ kind: "scalar", name: WRAPPERS[type.name] }, value)} })`;
    }
  }

  private whole({ type, label }: ProtoField, value: string): string {
    if (label !== "repeated" && label !== "map") return this.single(type, value);
    const item = this.single(type, "item");
    if (item === "item") return value;
    if (label === "map") return `mapValues(${value}, (item) => ${item})`;
    return type.kind === "scalar" ? `toInt64s(${value})` : `${value}.map((item) => ${item})`;
  }

  private isDirect({ key, cases, ownNode }: Slot): boolean {
    if (ownNode) return false;
    const field = cases[0]?.field;
    // protobufjs ignores a key that is not a field, unless it is one of its own.
    if (!field) return !String(key).startsWith("$");
    const isUnchanged = cases.length === 1 && this.whole(field, "value") === "value";
    return isUnchanged && propertyOf(this.layout, field) === key;
  }

  private converter(message: MessageType): string {
    const entries: string[] = [];
    const choices: string[] = [];
    const alternatives: string[] = [];
    for (const slot of message.slots) {
      const [first, second] = slot.cases;
      if (slot.ownNode) alternatives.push(this.alternatives(slot, slot.ownNode));
      else if (second) choices.push(...this.choice(slot));
      else if (first) entries.push(this.entry(slot, first.field));
    }
    const body = [...alternatives, ...buildObject("message", entries, choices)];
    return block(`function ${identifierOf("to", message)}(value)`, body);
  }

  private alternatives({ cases }: Slot, ownNode: SchemaNode): string {
    const variants = [ownNode, ...cases.map(({ node }) => node)];
    const [isOwn] = this.variants.tests({ kind: "union", variants }, "value");
    const choice = this.choice({ cases, optional: false });
    return block(`if (!(${isOwn}))`, buildObject("message", [], choice));
  }

  /** protobufjs skips a field that is null or undefined. */
  private entry(slot: Slot, field: ProtoField): string {
    const value = valueIn(slot);
    const converted = this.whole(field, value);
    const isSet = converted === value ? undefined : setTest(slot);
    const key = keySource(propertyOf(this.layout, field));
    return `${key}: ${isSet ? `${isSet} ? ${converted} : null` : converted}`;
  }

  private choice(slot: Slot): string[] {
    const value = valueIn(slot);
    const variants = slot.cases.map(({ node }) => node);
    const tests = this.variants.tests({ kind: "union", variants }, value);
    const branches = slot.cases.map(({ field }, index) => {
      const target = memberSource("message", propertyOf(this.layout, field));
      const test = index < tests.length - 1 ? `if (${tests[index]}) ` : "";
      return `${index > 0 ? "else " : ""}${test}${target} = ${this.whole(field, value)};`;
    });
    const isSet = setTest(slot);
    return isSet ? [block(`if (${isSet})`, branches)] : branches;
  }
}

/** Undefined for a slot that always has a field set. */
function setTest(slot: Slot): string | undefined {
  if (slot.optional) return `${valueIn(slot)} !== undefined`;
  const unsetIsNull = slot.unset?.kind === "constant" && slot.unset.value === null;
  return unsetIsNull ? `${valueIn(slot)} !== null` : undefined;
}

function numbersByMember(type: EnumType): string {
  const pairs = type.values.map(({ member, number }) => `[${literalSource(member)}, ${number}]`);
  return `const ${identifierOf("to", type)} = new Map(${list("[", pairs, "]")});`;
}
