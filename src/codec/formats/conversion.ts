import { evaluate } from "../codegen/javascript.ts";
import { link } from "../codegen/linker.ts";
import { block } from "../codegen/printer.ts";
import { fieldSource, memberSource } from "../codegen/source-text.ts";
import {
  contains,
  type ObjectNode,
  resolve,
  type Schema,
  type SchemaNode,
  type UnionNode,
} from "../schema/tree.ts";
import { variantTester } from "../schema/variant-test.ts";

/** Turns plain values into what a library takes, or what it gives back into plain values. */
export type Conversion = (value: unknown) => unknown;

export interface ConversionRules {
  /** Whether the node itself changes form, whatever its children do. */
  changes(node: SchemaNode): boolean;
  /** The body of a function of `value`, for a node that changes. */
  emit(node: SchemaNode, scope: Scope): string;
  /** What the emitted source may refer to. */
  helpers?: Record<string, unknown>;
  /** The input is the library's fresh output, so it may be changed in place. */
  ownsInput?: boolean;
  /** `emit` also writes the unions that do not change, but hold something that does. */
  choosesVariants?: boolean;
  /** The type of the input at a node, where variants cannot be told apart by the schema's own. */
  inputType?: <Tree extends Schema | SchemaNode>(tree: Tree) => Tree;
}

export interface Scope {
  /** An expression for the converted `value`; `value` itself where nothing in `node` changes. */
  convert(node: SchemaNode, value: string): string;
  /** One expression per variant, to be tried in order on `value`. */
  variantTests(union: UnionNode): string[];
  /** A name for a function of `value` with this body. */
  declare(body: string): string;
  /** A name for a value that is made once. */
  constant(value: unknown): string;
}

/** Returns the result beside the first test that passes; the last needs no test. */
export function emitChoice(tests: string[], results: string[]): string {
  return results
    .map((result, index) =>
      index < results.length - 1 ? `if (${tests[index]}) return ${result};` : `return ${result};`,
    )
    .join("\n");
}

function emitFields({ fields }: ObjectNode, scope: Scope): string[] {
  return fields.flatMap(({ name, type }) => {
    const member = memberSource("out", name);
    const converted = scope.convert(type, member);
    if (converted === member) return [];
    return `if (${fieldSource("out", name)} !== undefined) ${member} = ${converted};`;
  });
}

/** Converts the items of a container that itself keeps its form. */
function emitContainer(node: SchemaNode, scope: Scope, ownsInput = false): string {
  const update = (copy: string, statements: string[]) =>
    [`const out = ${ownsInput ? "value" : copy};`, ...statements, "return out;"].join("\n");
  const assign = (child: SchemaNode, key: string | number) =>
    `out[${key}] = ${scope.convert(child, `out[${key}]`)};`;
  switch (node.kind) {
    case "array":
      return update("value.slice()", [
        `for (let i = 0; i < out.length; i++) ${assign(node.items, "i")}`,
      ]);
    case "tuple":
      return update("value.slice()", node.items.map(assign));
    case "map":
      return update("{ ...value }", [
        `for (const key of Object.keys(out)) ${assign(node.values, "key")}`,
      ]);
    case "object":
      return update("{ ...value }", emitFields(node, scope));
    case "union": {
      const results = node.variants.map((variant) => scope.convert(variant, "value"));
      return emitChoice(scope.variantTests(node), [...results, "value"]);
    }
    default:
      throw new Error(`A ${node.kind} holds nothing to convert`);
  }
}

/**
 * Compiles one small function for each node on the way to a change, and none for the rest.
 * Gives undefined when nothing changes, so that such a schema costs its format nothing.
 */
export function compileConversion(schema: Schema, rules: ConversionRules): Conversion | undefined {
  const { inputType = (tree) => tree } = rules;
  const variants = variantTester(inputType(schema));
  const names = new Map<SchemaNode, string | undefined>();
  const functions: string[] = [];
  const constants: unknown[] = [];

  function functionFor(node: SchemaNode): string | undefined {
    if (names.has(node)) return names.get(node);
    const name = contains(schema, node, rules.changes) ? `convert${names.size}` : undefined;
    names.set(node, name);
    if (!name) return undefined;
    const body =
      rules.changes(node) || (rules.choosesVariants && node.kind === "union")
        ? rules.emit(node, scope)
        : emitContainer(node, scope, rules.ownsInput);
    functions.push(block(`function ${name}(value)`, [body]));
    return name;
  }

  const scope: Scope = {
    convert(node, value) {
      const name = functionFor(resolve(schema, node));
      return name ? `${name}(${value})` : value;
    },
    variantTests: (union) => variants.tests(inputType(union), "value"),
    declare(body) {
      const name = `helper${functions.length}`;
      functions.push(block(`function ${name}(value)`, [body]));
      return name;
    },
    constant: (value) => `constants[${constants.push(value) - 1}]`,
  };

  const root = functionFor(resolve(schema, schema.root));
  if (!root) return undefined;
  const source = [...functions, `export const convert = ${root};`].join("\n");
  const module = [...link(source, variants.helpers()), source].join("\n");
  return evaluate<{ convert: Conversion }>(module, { ...rules.helpers, constants }).convert;
}

/** A library's own two calls, with a conversion only on a side that has one. */
export function withConversions<Data>(
  library: { encode(value: unknown): Data; decode(data: Data): unknown },
  before: Conversion | undefined,
  after: Conversion | undefined,
): typeof library {
  const { encode, decode } = library;
  return {
    encode: before ? (value) => encode(before(value)) : encode,
    decode: after ? (data) => after(decode(data)) : decode,
  };
}
