import { block, guarded } from "../../../codegen/printer.ts";
import { literalSource } from "../../../codegen/source-text.ts";
import { formatPath } from "../../../schema/path.ts";
import { isWrapper, type Scalar } from "../../../schema/proto-hints.ts";
import { intRange, resolve, type Schema, type SchemaNode } from "../../../schema/tree.ts";
import type { VariantTester } from "../../../schema/variant-test.ts";
import {
  constantSource,
  type Layout,
  type MessageType,
  messagesOf,
  type ProtoField,
  type ProtoType,
  type Slot,
} from "../schema/model.ts";
import { constantNode, nodeOf, scalarNode } from "../schema/nodes.ts";
import { identifierOf, valueIn } from "./source.ts";

/** The source of a value, and of the steps that lead to it from its function's argument. */
interface Place {
  value: string;
  path: string[];
}

const TEXT_FORMS: Record<string, string> = {
  Timestamp: "an RFC 3339 time",
  Duration: "a duration in seconds",
  FieldMask: "a field mask",
};

/**
 * Declares `checkRoot`, which gives MISFIT for a value that the layout would not carry exactly.
 * protobufjs itself checks nothing: it wraps a negative number, and drops a key that it lacks.
 */
export function checkDeclarations(schema: Schema, layout: Layout, tester: VariantTester): string[] {
  const testsOf = (variants: SchemaNode[], { value }: Place) =>
    tester.tests({ kind: "union", variants }, value);

  function refusal(misfit: string, { path }: Place): string {
    return `return ${path.length > 0 ? `within(${[misfit, ...path].join(", ")})` : misfit};`;
  }

  function demand(test: string | undefined, misfit: string, place: Place): string {
    return guarded(`!(${test})`, refusal(misfit, place));
  }

  function checkScalar(node: SchemaNode, place: Place): string {
    const { value } = place;
    const [test] = testsOf([node], place);
    switch (node.kind) {
      case "int": {
        const { min, max } = intRange(node);
        return demand(test, `notInteger("an integer from ${min} to ${max}", ${value})`, place);
      }
      case "float32":
        return demand(test, `notInteger("a float32", ${value})`, place);
      case "string":
        return demand(`${test} && ${value}.isWellFormed()`, `notText(${value})`, place);
      case "enum":
      case "union":
        return demand(test, `notMember(${value})`, place);
      case "null":
      case "literal": {
        const constant = node.kind === "null" ? "null" : literalSource(node.value);
        return demand(test, `notConstant(${value}, ${constant})`, place);
      }
      default: {
        const expected = { bool: "a boolean", bytes: "bytes" }[node.kind as string] ?? "a number";
        return demand(test, `refuse("${expected}", ${value})`, place);
      }
    }
  }

  function checkSingle(declared: SchemaNode, type: ProtoType, place: Place): string[] {
    const { value } = place;
    const node = resolve(schema, declared);
    const call = (source: string) => [guarded(source, refusal("MISFIT", place))];
    if (type.kind === "message") {
      const isAny = type.shape === "any";
      return call(isAny ? `checkAny(${value}, false)` : `${identifierOf("check", type)}(${value})`);
    }
    if (type.kind !== "wellKnown" || isWrapper(type.name)) {
      // After an update, one scalar may stand for several variants.
      const isMixed = node.kind === "union" || (node.kind === "enum" && node.open);
      return [checkScalar(isMixed && type.kind !== "enum" ? nodeOf(type) : node, place)];
    }
    const form = TEXT_FORMS[type.name];
    if (form) {
      const test = `typeof ${value} === "string" && is${type.name}(${value})`;
      return [demand(test, `notText(${value}, "${form}")`, place)];
    }
    const [test] = testsOf([node], place);
    const outside = demand(test, `refuse("a google.protobuf.${type.name}", ${value})`, place);
    const isEmpty = node.kind === "object";
    return [outside, ...call(isEmpty ? `hasOtherKey(${value}, [])` : `checkAny(${value}, true)`)];
  }

  function checkKey(keyType: Scalar, place: Place): string {
    const node = scalarNode(keyType);
    let test = node.kind === "bool" ? 'key === "true" || key === "false"' : "key.isWellFormed()";
    if (node.kind === "int") {
      const { min, max } = intRange(node);
      test = `isIntegerKey(key, ${min}n, ${max}n)`;
    }
    return demand(test, `notText(key, "a key of type ${keyType}")`, place);
  }

  function checkField(declared: SchemaNode, field: ProtoField, place: Place): string[] {
    const { type, label, keyType = "string" } = field;
    const { value, path } = place;
    const node = resolve(schema, declared);
    const [test] = testsOf([node], place);
    const item = (step: string) => ({ value: "item", path: [...path, step] });
    if (label === "map" && node.kind === "map") {
      return [
        demand(test, `refuse("an object", ${value})`, place),
        block(`for (const key of Object.keys(${value}))`, [
          `const item = ${value}[key];`,
          checkKey(keyType, item('".*"')),
          ...checkSingle(node.values, type, item('".*"')),
        ]),
      ];
    }
    if (label === "repeated" && node.kind === "array") {
      return [
        demand(test, `refuse("an array", ${value})`, place),
        block(`for (let i = 0, items = ${value}; i < items.length; i++)`, [
          "const item = items[i];",
          ...checkSingle(node.items, type, item("i")),
        ]),
      ];
    }
    if (label !== "repeated" || node.kind !== "tuple") return checkSingle(node, type, place);
    return [
      demand(test, `notTuple(${value}, ${node.items.length})`, place),
      ...node.items.flatMap((one, i) =>
        checkSingle(one, type, { value: `${value}[${i}]`, path: [...path, String(i)] }),
      ),
    ];
  }

  function checkCases({ cases, unset }: Slot, place: Place): string[] {
    const [first, second] = cases;
    if (first && !second) return checkField(first.node, first.field, place);
    if (!first && unset?.kind === "constant")
      return [checkScalar(constantNode(unset.value), place)];
    const tests = testsOf(
      cases.map(({ node }) => node),
      place,
    );
    const branches = cases.map(({ node, field }, index) =>
      block(`if (${tests[index]})`, checkField(node, field, place)),
    );
    const otherwise = refusal(`notVariant(${place.value}, ${cases.length})`, place);
    return [[...branches, otherwise].join(" else ")];
  }

  function checkSlot(slot: Slot): string[] {
    const { key, cases, optional, unset } = slot;
    const step = key === undefined ? undefined : formatPath([0, key]).slice("[0]".length);
    const place = { value: valueIn(slot), path: step ? [literalSource(step)] : [] };
    const lines = checkCases(slot, place);
    const mayBeNull = cases.length > 0 && unset?.kind === "constant" && unset.value === null;
    if (!optional && !mayBeNull) return lines;
    return [
      block(`if (${place.value} !== ${mayBeNull ? constantSource(unset) : "undefined"})`, lines),
    ];
  }

  function checkMessage({ shape, slots: all }: MessageType): string[] {
    const place = { value: "value", path: [] };
    // Tags go first, so that an unknown kind is not blamed on a field.
    const slots = all
      .filter(({ ownNode }) => !ownNode)
      .sort((a, b) => Math.sign(a.cases.length) - Math.sign(b.cases.length));
    const others = all.flatMap((slot) => {
      if (!slot.ownNode) return [];
      const [isOwn] = testsOf([slot.ownNode, ...slot.cases.map(({ node }) => node)], place);
      return block(`if (!(${isOwn}))`, [...checkCases(slot, place), "return 0;"]);
    });
    if (shape === "box") return slots.flatMap(checkSlot);
    if (shape === "tuple") {
      const test = `Array.isArray(value) && value.length === ${slots.length}`;
      const outside = demand(test, `notTuple(value, ${slots.length})`, place);
      return [...others, outside, ...slots.flatMap(checkSlot)];
    }
    const names = slots.map(({ key }) => literalSource(String(key))).join(", ");
    const optional = slots.filter((slot) => slot.optional);
    const count = `${slots.length - optional.length}${optional.length > 0 ? ` + ${countSet(optional)}` : ""}`;
    const oneofs = new Set(optional.flatMap(({ cases }) => cases[0]?.field.oneof ?? []));
    return [
      ...others,
      demand(tester.isPlainObject("value"), 'refuse("an object", value)', place),
      ...slots.flatMap(checkSlot),
      // Counting the keys is enough to know that there is no other, so names are seldom compared.
      `if (Object.keys(value).length !== ${count} && hasOtherKey(value, [${names}])) return MISFIT;`,
      ...[...oneofs].flatMap((name) => {
        const members = optional.filter(({ cases }) => cases[0]?.field.oneof === name);
        const misfit = `refuseAs("one field of the oneof ${name}", "several")`;
        return members.length > 1 ? demand(`${countSet(members)} < 2`, misfit, place) : [];
      }),
    ];
  }

  const declare = (name: string, body: string[]) =>
    block(`function ${name}(value)`, [...body, "return 0;"]);
  return [
    declare("checkRoot", checkSingle(schema.root, layout.root, { value: "value", path: [] })),
    ...messagesOf(layout)
      .filter(({ shape }) => shape !== "any")
      .map((type) => declare(identifierOf("check", type), checkMessage(type))),
  ];
}

function countSet(slots: Slot[]): string {
  return slots.map((slot) => `(${valueIn(slot)} !== undefined)`).join(" + ");
}
