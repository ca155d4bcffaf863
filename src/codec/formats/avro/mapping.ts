import { fieldSource, keySource, memberSource } from "../../codegen/source-text.ts";
import { valueTypeOf } from "../../schema/leaves.ts";
import type { EnumNode, Field, LiteralNode, ObjectNode, SchemaNode } from "../../schema/tree.ts";
import { type ConversionRules, emitChoice, type Scope } from "../conversion.ts";
import { type AvroLayout, avroNames, type Branch, membersOf } from "./layout.ts";

/** The `typeof` by which avsc picks a branch; it tells null, bytes and arrays apart too. */
function jsTypeOf({ leaf, name, boxed }: Branch): string {
  if (name === "null") return name;
  if (!leaf || boxed) return "object";
  if (leaf.kind === "tuple") return "object";
  return leaf.kind === "literal" || leaf.kind === "any" ? "string" : valueTypeOf(leaf);
}

/** Where two branches share a JavaScript type, avsc holds each value as `{ branchName: value }`. */
function isWrapped(branches: Branch[]): boolean {
  return new Set(branches.map(jsTypeOf)).size < branches.length;
}

function isChoice(node: SchemaNode): boolean {
  return node.kind === "union" || (node.kind === "enum" && node.open);
}

function namesOf({ fields }: ObjectNode): string[] {
  return avroNames(fields.map(({ name }) => name));
}

/** What changes in both directions. */
function changesForm(layout: AvroLayout, node: SchemaNode): boolean {
  if (isChoice(node)) {
    const branches = layout.branches(node);
    return isWrapped(branches) || branches.some(({ boxed }) => boxed);
  }
  if (node.kind === "tuple" || node.kind === "any") return true;
  const keys = node.kind === "object" ? node.fields.map(({ name }) => name) : [];
  const names = node.kind === "enum" || node.kind === "literal" ? membersOf(node) : keys;
  return avroNames(names).some((name, index) => name !== names[index]);
}

/** Swaps an enum's members for their names in Avro, or back. */
function emitLookup(node: EnumNode | LiteralNode, scope: Scope, toAvro: boolean): string {
  const [members, names] = [membersOf(node), avroNames(membersOf(node))];
  const [from, to] = toAvro ? [members, names] : [names, members];
  return `return ${scope.constant(new Map(from.map((key, index) => [key, to[index]])))}.get(value);`;
}

function emitToBranch(branches: Branch[], scope: Scope): string {
  const result = ({ leaf, name, boxed }: Branch) => {
    if (name === "null") return "null";
    const converted = leaf ? scope.convert(leaf, "value") : "{}";
    const held = boxed ? `{ value: ${converted} }` : converted;
    return isWrapped(branches) ? `{ ${name}: ${held} }` : held;
  };
  const variants = branches.flatMap(({ leaf }) => leaf ?? []);
  const absence = variants.length < branches.length ? ["value === undefined"] : [];
  const tests = [...absence, ...scope.variantTests({ kind: "union", variants })];
  return emitChoice(tests, branches.map(result));
}

function emitFromBranch(branches: Branch[], scope: Scope): string {
  const wrapped = isWrapped(branches);
  const test = (branch: Branch) => {
    const type = jsTypeOf(branch);
    if (type === "null") return "value === null";
    if (wrapped) return `value.${branch.name} !== undefined`;
    if (type === "array") return "Array.isArray(value)";
    return type === "bytes" ? "value instanceof Uint8Array" : `typeof value === "${type}"`;
  };
  const result = ({ leaf, name, boxed }: Branch) => {
    if (!leaf) return "undefined";
    if (name === "null") return "null";
    return scope.convert(leaf, `value${wrapped ? `.${name}` : ""}${boxed ? ".value" : ""}`);
  };
  // Null cannot be read from; arrays and bytes pass for objects; an exact long has two types.
  const order = ["null", "array", "bytes", "boolean", "string", "object", "number"];
  const sorted = branches.toSorted(
    (a, b) => order.indexOf(jsTypeOf(a)) - order.indexOf(jsTypeOf(b)),
  );
  return emitChoice(sorted.map(test), sorted.map(result));
}

/** Whether avsc can be given an optional field as it is, and write its default when it is absent. */
function passesAsIs(layout: AvroLayout, field: Field): boolean {
  if (!layout.tracksAbsence(field)) return true;
  const branches = layout.branches(field.type, true);
  return branches[0]?.name === "null" && !isWrapped(branches);
}

function emitToRecord(layout: AvroLayout, node: ObjectNode, scope: Scope): string {
  const names = namesOf(node);
  const entries = node.fields.map((field, index) => {
    const member = fieldSource("value", field.name);
    if (!passesAsIs(layout, field)) {
      const branches = layout.branches(field.type, true);
      return `${names[index]}: ${scope.declare(emitToBranch(branches, scope))}(${member})`;
    }
    const converted = scope.convert(field.type, member);
    const guard =
      field.optional && converted !== member ? `${member} === undefined ? undefined : ` : "";
    return `${names[index]}: ${guard}${converted}`;
  });
  return `return { ${entries.join(", ")} };`;
}

function emitFromRecord(layout: AvroLayout, node: ObjectNode, scope: Scope): string {
  const names = namesOf(node);
  const entries: string[] = [];
  const additions: string[] = [];
  for (const [index, field] of node.fields.entries()) {
    const member = `value.${names[index]}`;
    if (!layout.tracksAbsence(field)) {
      entries.push(`${keySource(field.name)}: ${scope.convert(field.type, member)}`);
      continue;
    }
    const read = scope.declare(emitFromBranch(layout.branches(field.type, true), scope));
    const add =
      field.name === "__proto__"
        ? `out = { ...out, ${keySource(field.name)}: item }`
        : `${memberSource("out", field.name)} = item`;
    additions.push(`if ((item = ${read}(${member})) !== undefined) ${add};`);
  }
  return [`let item, out = { ${entries.join(", ")} };`, ...additions, "return out;"].join("\n");
}

/** The helpers are `toBuffer(bytes)` and `toJsonText(value)`. */
export function toAvroRules(layout: AvroLayout, helpers: Record<string, unknown>): ConversionRules {
  return {
    helpers,
    changes: (node) =>
      node.kind === "bytes" ||
      changesForm(layout, node) ||
      (node.kind === "object" && !node.fields.every((field) => passesAsIs(layout, field))),
    emit(node, scope) {
      if (isChoice(node)) return emitToBranch(layout.branches(node), scope);
      if (node.kind === "enum" || node.kind === "literal") return emitLookup(node, scope, true);
      if (node.kind === "object") return emitToRecord(layout, node, scope);
      if (node.kind === "bytes") return "return toBuffer(value);";
      // A field that was only ever null is `any`; this costs it the one byte of a union's null.
      if (node.kind !== "tuple") return 'return value === null ? "" : toJsonText(value);';
      const items = node.items.map((item, i) => `_${i}: ${scope.convert(item, `value[${i}]`)}`);
      return `return { ${items.join(", ")} };`;
    },
  };
}

export function fromAvroRules(layout: AvroLayout): ConversionRules {
  return {
    ownsInput: true,
    // avsc's records are not plain objects, so the schema's own variant tests do not apply.
    choosesVariants: true,
    changes: (node) =>
      changesForm(layout, node) ||
      (node.kind === "object" && node.fields.some((field) => layout.tracksAbsence(field))),
    emit(node, scope) {
      if (isChoice(node)) return emitFromBranch(layout.branches(node), scope);
      if (node.kind === "enum" || node.kind === "literal") return emitLookup(node, scope, false);
      if (node.kind === "object") return emitFromRecord(layout, node, scope);
      if (node.kind !== "tuple") return 'return value === "" ? null : JSON.parse(value);';
      return `return [${node.items.map((item, i) => scope.convert(item, `value._${i}`)).join(", ")}];`;
    },
  };
}
