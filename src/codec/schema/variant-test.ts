import { MAX_NESTING_DEPTH } from "../../support/limits.ts";
import { block } from "../codegen/printer.ts";
import { fieldSource, literalSource } from "../codegen/source-text.ts";
import { isContainer, valueTypeOf } from "./leaves.ts";
import values from "./runtime/values.ts" with { type: "text" };
import {
  type Field,
  type IntNode,
  intRange,
  isRequired,
  type Leaf,
  leavesOf,
  type ObjectNode,
  resolve,
  type Schema,
  type SchemaNode,
  type UnionNode,
} from "./tree.ts";

/**
 * Writes the source that tells which variant of a union a value belongs to.
 *
 *     const variants = variantTester(schema);
 *     const [first, second] = variants.tests(union, "value");
 *     const body = `if (${first}) { … } else if (${second}) { … } else throw …`;
 *     const module = [...link(body, variants.helpers()), body].join("\n");
 *
 * Try the tests in order: for a value that fits the union, the first to pass is that of the first
 * variant it fits. They look no deeper than they must, so a misfit may pass one too.
 */
export interface VariantTester {
  /** One expression per variant. `value` is a variable or a member of one, and is typed `any`. */
  tests(union: UnionNode, value: string): string[];
  /** An expression that is false for null, arrays, bytes, a Date, a Map and class instances. */
  isPlainObject(value: string): string;
  /** For the linker: the modules that declare what the expressions so far call. */
  helpers(): string[];
}

/** How far inside two variants to look for a tag or a key that tells them apart. */
const TAG_SEARCH_DEPTH = 3;

export function variantTester(schema: Schema): VariantTester {
  const deepTests: string[] = [];
  const deepTestNames = new Map<Leaf, string>();

  /** Passes every value of `node` and none of `rivals`; undefined if no cheap test does. */
  function cheapTest(node: SchemaNode, rivals: Leaf[], value: string, depth: number) {
    const tests = leavesOf(schema, node).map((leaf) => {
      const clues = rivals.map((rival) => clue(leaf, rival, value, depth));
      if (clues.includes(undefined)) return undefined;
      return allOf([surfaceTest(leaf, value), ...(clues as string[])]);
    });
    return tests.includes(undefined) ? undefined : anyOf(tests as string[]);
  }

  /** What to add to the surface test of `leaf` so that no value of `rival` passes. */
  function clue(leaf: Leaf, rival: Leaf, value: string, depth: number): string | undefined {
    if (!mayOverlap(leaf, rival)) return "true";
    if (depth === 0) return undefined;
    if (leaf.kind === "object" && rival.kind === "object") {
      return objectClue(leaf, rival, value, depth - 1);
    }
    if (leaf.kind !== "tuple" || (rival.kind !== "tuple" && rival.kind !== "array")) return;
    for (const [index, item] of leaf.items.entries()) {
      const other = rival.kind === "array" ? rival.items : (rival.items[index] as SchemaNode);
      const test = cheapTest(item, leavesOf(schema, other), `${value}[${index}]`, depth - 1);
      if (test) return test;
    }
    return undefined;
  }

  function objectClue(object: ObjectNode, rival: ObjectNode, value: string, depth: number) {
    const rivalFields = new Map(rival.fields.map((field) => [field.name, field]));
    const required = object.fields.filter(isRequired);
    const byValue = (fields: Field[]) => {
      for (const { name, type } of fields) {
        const other = rivalFields.get(name);
        const test =
          other && cheapTest(type, leavesOf(schema, other.type), fieldSource(value, name), depth);
        if (test) return test;
      }
      return undefined;
    };
    const byKey = () => {
      const own = required.find(({ name }) => !rivalFields.has(name));
      if (own) return `${fieldSource(value, own.name)} !== undefined`;
      const names = new Set(object.fields.map(({ name }) => name));
      const foreign = rival.fields.find((field) => isRequired(field) && !names.has(field.name));
      return foreign && `${fieldSource(value, foreign.name)} === undefined`;
    };
    const tags = required.filter(({ type }) => resolve(schema, type).kind === "literal");
    return byValue(tags) ?? byKey() ?? byValue(required);
  }

  function deepTest(node: SchemaNode, value: string, depth: string): string {
    return anyOf(
      leavesOf(schema, node).map((leaf) => {
        if (leaf.kind === "any") return `fitsAny(${value}, ${depth})`;
        if (!isContainer(leaf)) return surfaceTest(leaf, value);
        return `${declareDeepTest(leaf)}(${value}, ${depth})`;
      }),
    );
  }

  function declareDeepTest(leaf: Leaf): string {
    const known = deepTestNames.get(leaf);
    if (known) return known;
    const name = `fits${deepTestNames.size + 1}`;
    deepTestNames.set(leaf, name);
    const tests = [
      `depth < ${MAX_NESTING_DEPTH}`,
      surfaceTest(leaf, "value"),
      ...insideTests(leaf),
    ];
    const head = `function ${name}(value: any, depth: number): boolean`;
    deepTests.push(block(head, [`return ${tests.join(" &&\n  ")};`]));
    return name;
  }

  function insideTests(leaf: Leaf): string[] {
    const inner = (node: SchemaNode, value: string) => deepTest(node, value, "depth + 1");
    const every = (node: SchemaNode) => `every((item: any) => ${inner(node, "item")})`;
    switch (leaf.kind) {
      case "array":
        return [`value.${every(leaf.items)}`];
      case "map":
        return [`Object.values(value).${every(leaf.values)}`];
      case "tuple":
        return leaf.items.map((item, index) => inner(item, `value[${index}]`));
      case "object": {
        const names = leaf.fields.map(({ name }) => `key === ${literalSource(name)}`);
        const known = anyOf([...names, "value[key] === undefined"]);
        const fields = leaf.fields.map((field) => {
          const member = fieldSource("value", field.name);
          const fits = inner(field.type, member);
          return isRequired(field) ? fits : anyOf([`${member} === undefined`, fits]);
        });
        return [...fields, `Object.keys(value).every((key) => ${known})`];
      }
      default:
        return [];
    }
  }

  return {
    tests: ({ variants }, value) =>
      variants.map((variant, index) => {
        const rivals = variants.slice(index + 1).flatMap((later) => leavesOf(schema, later));
        const tests = leavesOf(schema, variant).map(
          (leaf) => cheapTest(leaf, rivals, value, TAG_SEARCH_DEPTH) ?? deepTest(leaf, value, "0"),
        );
        return anyOf(tests);
      }),
    isPlainObject,
    helpers: () => [`const MAX_NESTING_DEPTH = ${MAX_NESTING_DEPTH};`, values, ...deepTests],
  };
}

function allOf(tests: string[]): string {
  return [...new Set(tests)].filter((test) => test !== "true").join(" && ");
}

function anyOf(tests: string[]): string {
  return tests.length > 1 ? `(${tests.join(" || ")})` : (tests[0] ?? "false");
}

/** The engine caches the first test at each place. The call handles the rare other objects. */
const isPlainObject = (value: string) =>
  `(${value}?.constructor === Object || isPlainObject(${value}))`;

/** Checks all of a scalar, and only the outside of a container. */
function surfaceTest(leaf: Leaf, value: string): string {
  switch (leaf.kind) {
    case "array":
      return `Array.isArray(${value})`;
    case "tuple":
      return `Array.isArray(${value}) && ${value}.length === ${leaf.items.length}`;
    case "object":
    case "map":
      return isPlainObject(value);
    case "any":
      return `${value} !== undefined`;
    case "null":
      return `${value} === null`;
    case "literal":
      if (leaf.value === 0) return `Object.is(${value}, ${literalSource(leaf.value)})`;
      return `${value} === ${literalSource(leaf.value)}`;
    case "int":
      return intTest(leaf, value);
    case "float32":
      return `typeof ${value} === "number" && Number.isFinite(Math.fround(${value})) === Number.isFinite(${value})`;
    case "bytes":
      return `${value} instanceof Uint8Array`;
    case "enum":
      if (leaf.open) return `typeof ${value} === "string"`;
      return anyOf([...new Set(leaf.members)].map((name) => `${value} === ${literalSource(name)}`));
    default:
      return `typeof ${value} === "${valueTypeOf(leaf)}"`;
  }
}

function intTest(node: IntNode, value: string): string {
  const { min, max } = intRange(node);
  const inRange = (suffix: string) => `${value} >= ${min}${suffix} && ${value} <= ${max}${suffix}`;
  const whole = `Number.isSafeInteger(${value}) && !Object.is(${value}, -0)`;
  if (node.bits < 64) return `${whole} && ${inRange("")}`;
  const small = node.signed ? whole : `${whole} && ${value} >= 0`;
  return anyOf([small, `typeof ${value} === "bigint" && ${inRange("n")}`]);
}

/** False only if no value of one passes the surface test of the other. */
export function mayOverlap(a: Leaf, b: Leaf): boolean {
  if (a.kind === "any" || b.kind === "any") return true;
  if (valueTypeOf(a) !== valueTypeOf(b)) return false;
  if (a.kind === "tuple" && b.kind === "tuple") return a.items.length === b.items.length;
  const [ours, theirs] = [listedValues(a), listedValues(b)];
  return !ours || !theirs || ours.some((value) => theirs.includes(value));
}

function listedValues(leaf: Leaf): unknown[] | undefined {
  if (leaf.kind === "literal") return [leaf.value];
  return leaf.kind === "enum" && !leaf.open ? leaf.members : undefined;
}
