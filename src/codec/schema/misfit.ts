import { type LeafType, valueTypeOf } from "./leaves.ts";
import { formatPath, MAP_KEY, type PathStep } from "./path.ts";
import {
  childrenOf,
  type IntNode,
  isRequired,
  leavesOf,
  type ObjectNode,
  resolve,
  type Schema,
  type SchemaNode,
  type UnionNode,
} from "./tree.ts";
import { typeOfValue, type ValueType } from "./value-type.ts";

export interface Misfit {
  path: string;
  /** Follows the path in a sentence, as in "is missing". It quotes no value. */
  problem: string;
}

interface Fault {
  steps: PathStep[];
  problem: string;
}

type ConcreteNode = ReturnType<typeof resolve>;

/** The first place where `value` does not fit. This is the reference meaning of "fits". */
export function findMisfit(schema: Schema, value: unknown): Misfit | undefined {
  const found = check(schema, schema.root, value);
  return found && { path: formatPath(found.steps), problem: found.problem };
}

function fault(problem: string, ...steps: PathStep[]): Fault {
  return { steps, problem };
}

function check(schema: Schema, reference: SchemaNode, value: unknown): Fault | undefined {
  const node = resolve(schema, reference);
  if (node.kind === "any") return undefined;
  if (node.kind === "union") return checkUnion(schema, node, value);
  if (!takesType(schema, node, value)) return wrongType(schema, node, value);
  switch (node.kind) {
    case "int":
      return checkInt(node, value as number | bigint);
    case "float32":
    case "float64":
      return checkFloat(node.kind, value as number | bigint);
    case "literal":
      return Object.is(value, node.value) ? undefined : fault("is not the expected tag");
    case "enum":
      return node.open || node.members.includes(value as string)
        ? undefined
        : fault("is not a member of the enum");
    case "array":
      return checkItems(schema, node, value as unknown[]);
    case "tuple":
      return (value as unknown[]).length === node.items.length
        ? checkItems(schema, node, value as unknown[])
        : fault(`should have a length of ${node.items.length}`);
    case "object":
      return checkObject(schema, node, value as Record<string, unknown>);
    case "map":
      return checkItems(schema, node, Object.values(value as object));
    default:
      return undefined;
  }
}

function checkAt(schema: Schema, node: SchemaNode, value: unknown, step: PathStep) {
  const found = check(schema, node, value);
  found?.steps.unshift(step);
  return found;
}

function checkInt(node: IntNode, value: number | bigint): Fault | undefined {
  if (typeof value === "number" && !Number.isInteger(value)) return fault("is not an integer");
  if (Object.is(value, -0)) return fault("is negative zero, which an integer cannot hold");
  // A power of two is exact as a number, and compares exactly with a BigInt.
  const end = 2 ** (node.signed ? node.bits - 1 : node.bits);
  if (value < (node.signed ? -end : 0) || value >= end) {
    return fault(`is out of range for ${node.signed ? "int" : "uint"}${node.bits}`);
  }
  return Number.isSafeInteger(Number(value)) === (typeof value === "number")
    ? undefined
    : fault("should be a number when it is a safe integer, and a BigInt otherwise");
}

function checkFloat(kind: "float32" | "float64", value: number | bigint): Fault | undefined {
  if (typeof value === "bigint") return fault(`is an integer with too many digits for ${kind}`);
  const overflows =
    kind === "float32" && Number.isFinite(value) && !Number.isFinite(Math.fround(value));
  return overflows ? fault("is out of range for float32") : undefined;
}

function checkItems(schema: Schema, node: SchemaNode, items: unknown[]) {
  const types = childrenOf(node);
  for (let index = 0; index < items.length; index++) {
    const type = types[node.kind === "tuple" ? index : 0] as SchemaNode;
    const found = checkAt(schema, type, items[index], node.kind === "map" ? MAP_KEY : index);
    if (found) return found;
  }
  return undefined;
}

function checkObject(schema: Schema, node: ObjectNode, object: Record<string, unknown>) {
  let present = 0;
  for (const { name, type, optional, zeroIsAbsent } of node.fields) {
    if (Object.hasOwn(object, name)) {
      present++;
      const found = checkAt(schema, type, object[name], name);
      if (found) return found;
    } else if (!optional && !zeroIsAbsent) {
      return fault("is missing", name);
    }
  }
  const keys = Object.keys(object);
  if (keys.length === present) return undefined;
  const declared = new Set(node.fields.map((field) => field.name));
  return fault("is not in the schema", keys.find((key) => !declared.has(key)) as string);
}

/** Blames the variant that the value was meant for: the one with its tag, or that got furthest. */
function checkUnion(schema: Schema, node: UnionNode, value: unknown): Fault | undefined {
  let deepest: Fault | undefined;
  let tagStep: PathStep | undefined;
  for (const reference of node.variants) {
    const variant = resolve(schema, reference);
    if (!takesType(schema, variant, value)) continue;
    const wrongTag = findWrongTag(variant, value);
    if (wrongTag !== undefined) {
      tagStep = wrongTag;
      continue;
    }
    const found = check(schema, variant, value);
    if (!found) return undefined;
    if (!deepest || found.steps.length > deepest.steps.length) deepest = found;
  }
  if (deepest) return deepest;
  if (tagStep !== undefined) return fault("is not one of the union's tags", tagStep);
  return wrongType(schema, node, value);
}

function findWrongTag(variant: ConcreteNode, value: unknown): PathStep | undefined {
  const isWrong = (type: SchemaNode, key: string | number) =>
    type.kind === "literal" && type.value !== (value as Record<string, unknown>)[key];
  if (variant.kind === "object") {
    return variant.fields.find((field) => isRequired(field) && isWrong(field.type, field.name))
      ?.name;
  }
  const index = variant.kind === "tuple" ? variant.items.findIndex(isWrong) : -1;
  return index < 0 ? undefined : index;
}

const TYPE_IN_WORDS: Record<ValueType | LeafType, string> = {
  null: "null",
  boolean: "a boolean",
  number: "a number",
  string: "a string",
  bytes: "bytes",
  array: "an array",
  object: "an object",
  any: "any value",
  other: "no plain value",
};

function takesType(schema: Schema, node: ConcreteNode, value: unknown): boolean {
  if (node.kind === "union") {
    return node.variants.some((variant) => takesType(schema, resolve(schema, variant), value));
  }
  return node.kind === "any" || valueTypeOf(node) === typeOfValue(value);
}

function wrongType(schema: Schema, node: SchemaNode, value: unknown): Fault {
  const expected = [...new Set(leavesOf(schema, node).map(valueTypeOf))].map(
    (type) => TYPE_IN_WORDS[type],
  );
  return fault(`should be ${expected.join(" or ")}, but is ${TYPE_IN_WORDS[typeOfValue(value)]}`);
}
