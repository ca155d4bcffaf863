import { NameScope, pascalCase } from "../../codegen/names.ts";
import { list } from "../../codegen/printer.ts";
import { keySource, literalSource } from "../../codegen/source-text.ts";
import {
  type EnumNode,
  type Field,
  type IntNode,
  intRange,
  type ObjectNode,
  type Schema,
  type SchemaNode,
  type UnionNode,
} from "../tree.ts";

/** Declared at the top of a module, where it uses them. */
const HELPERS = {
  int64: "z.union([z.int(), z.int64()])",
  uint64: "z.union([z.int().min(0), z.uint64()])",
  decimal: "z.number().meta({ decimal: true })",
  bytes: "z.instanceof(Uint8Array)",
  notInherited: `(value: unknown) =>
  typeof value === "function" || value === Object.prototype ? undefined : value`,
};

/** The name of a helper, or of an integer type that is declared beside them. */
export const HELPER_NAME = /^(u?int(8|16|64)|decimal|bytes|notInherited|ownKeys)(_\d+)?$/;

/** Names that the module declares or needs for itself. */
const RESERVED = ["Message", "Array", "Object", "Uint8Array"];

const stringList = (names: string[]) => list("[", names.map(literalSource), "]");

/** An object lists keys such as "1" first, whatever order they were written in. */
function keepsOrderAsKeys(names: string[]): boolean {
  const keys = Object.keys(Object.fromEntries(names.map((name) => [name, 0])));
  return keys.length === names.length && keys.every((key, index) => key === names[index]);
}

function emitEnum({ members, open }: EnumNode): string {
  if (open) return `z.string().meta({ members: ${stringList(members)} })`;
  return `z.${keepsOrderAsKeys(members) ? "enum" : "literal"}(${stringList(members)})`;
}

/** The key of a tag whose value differs in every variant. */
function discriminatorOf({ variants }: UnionNode): string | undefined {
  const objects = variants.filter((variant) => variant.kind === "object");
  if (objects.length < variants.length) return undefined;
  const tagAt = ({ fields }: ObjectNode, key: string) => {
    const field = fields.find(({ name, optional }) => name === key && !optional);
    return field?.type.kind === "literal" ? field.type.value : undefined;
  };
  return objects[0]?.fields.find(({ name }) => {
    const tags = new Set(objects.map((object) => tagAt(object, name)));
    return tags.size === objects.length && !tags.has(undefined);
  })?.name;
}

export interface ZodWriter {
  type(node: SchemaNode): string;
  field(field: Field): string;
  /** Makes the source of a field's type optional. */
  optional(name: string, source: string): string;
  /** The constants that the source so far refers to. */
  declarations(): string;
}

interface WriterOptions {
  overrides?: Partial<typeof HELPERS>;
  /** Of a module that the source will join: the text that declares its helpers, and its names. */
  preamble?: string;
  reserved?: Iterable<string>;
}

export function zodWriter(
  definitions: Schema["definitions"],
  { overrides = {}, preamble = "", reserved = [] }: WriterOptions = {},
): ZodWriter {
  const scope = new NameScope({ reserved: [...RESERVED, ...reserved], separator: "_" });
  const helpers = new Map<string, string>();
  const declarations: string[] = [];
  const constants = new Map<string, string>();
  const unfinished = new Set<string>();
  const recursive = new Set<string>();

  function helper(name: string, source: string): string {
    if (preamble.includes(`const ${name} = ${source};`)) return name;
    if (!helpers.has(source)) helpers.set(source, scope.take(name));
    return helpers.get(source) as string;
  }

  const named = (name: keyof typeof HELPERS) => helper(name, overrides[name] ?? HELPERS[name]);

  function emitInt(node: IntNode): string {
    const name = `${node.signed ? "int" : "uint"}${node.bits}` as const;
    if (name === "int64" || name === "uint64") return named(name);
    const { min, max } = intRange(node);
    return node.bits === 32 ? `z.${name}()` : helper(name, `z.int().min(${min}).max(${max})`);
  }

  function emitOptional(name: string, source: string): string {
    if (!(name in Object.prototype)) return `${source}.optional()`;
    // zod would find an absent `constructor` on the object's prototype, and reject that.
    return `z.preprocess(${named("notInherited")}, ${source}.optional())`;
  }

  function emitField({ name, type, optional, zeroIsAbsent }: Field): string {
    const source = optional ? emitOptional(name, emit(type)) : emit(type);
    const meta = zeroIsAbsent ? ".meta({ zeroIsAbsent: true })" : "";
    return `${keySource(name)}: ${source}${meta}`;
  }

  function emitObject(node: ObjectNode): string {
    const names = node.fields.map(({ name }) => name);
    const order = keepsOrderAsKeys(names) ? "" : `.meta({ order: ${stringList(names)} })`;
    return list("z.strictObject({ ", node.fields.map(emitField), " })") + order;
  }

  function emitUnion(node: UnionNode): string {
    const [first, second, ...others] = node.variants;
    if (first?.kind === "null" && second && others.length === 0) {
      return `${emit(second)}.nullable()`;
    }
    const key = discriminatorOf(node);
    const call = key === undefined ? "z.union([" : `z.discriminatedUnion(${literalSource(key)}, [`;
    return list(call, node.variants.map(emit), "])");
  }

  function emitReference(name: string): string {
    const known = constants.get(name);
    if (known && !unfinished.has(name)) return known;
    if (known) {
      recursive.add(name);
      return `z.lazy(() => ${known})`;
    }
    const constant = scope.take(pascalCase(name.replace(/^.*\./s, "")) || "Type");
    constants.set(name, constant);
    const node = definitions[name] as SchemaNode;
    unfinished.add(name);
    const source = node.kind === "ref" ? `z.lazy(() => ${emit(node)})` : emit(node);
    unfinished.delete(name);
    const annotation = recursive.has(name) ? ": z.ZodType" : "";
    const id = `.meta({ id: ${literalSource(name)} })`;
    declarations.push(`const ${constant}${annotation} = ${source}${id};`);
    return constant;
  }

  function emit(node: SchemaNode): string {
    switch (node.kind) {
      case "null":
      case "string":
      case "float32":
        return `z.${node.kind}()`;
      case "bool":
        return "z.boolean()";
      case "any":
        return "z.unknown()";
      case "int":
        return emitInt(node);
      case "float64":
        return node.decimal ? named("decimal") : "z.number()";
      case "bytes":
        return named("bytes");
      case "literal":
        return `z.literal(${literalSource(node.value)})`;
      case "enum":
        return emitEnum(node);
      case "array":
        return `z.array(${emit(node.items)})`;
      case "tuple":
        return list("z.tuple([", node.items.map(emit), "])");
      case "map":
        return `z.record(z.string(), ${emit(node.values)})`;
      case "object":
        return emitObject(node);
      case "union":
        return emitUnion(node);
      case "ref":
        return emitReference(node.name);
    }
  }

  return {
    type: emit,
    field: emitField,
    optional: emitOptional,
    declarations() {
      const lines = [...helpers].map(([source, name]) => `const ${name} = ${source};`);
      return [lines.join("\n"), ...declarations].join("\n\n").trim();
    },
  };
}

/** The declarations of a zod schema for the tree, the last of which is `Message`. */
export function writeZodDeclarations(
  schema: Schema,
  overrides?: WriterOptions["overrides"],
): string {
  const writer = zodWriter(schema.definitions, { overrides });
  const message = writer.type(schema.root);
  return `${writer.declarations()}\n\nconst Message = ${message};`.trim();
}

/** The text of schema.zod.ts. Read back unedited, it gives the same tree, less `.proto` hints. */
export function writeZodModule(schema: Schema): string {
  return `// Written by wirebench. It is yours to edit: generate --update keeps your changes.
//
// An integer's range sets its width; a 64-bit one is a number while safe, and a BigInt beyond.
// .meta() holds what zod does not check but a codec uses:
//   decimal       most values are short decimals, such as prices
//   members       the usual values of a string; any other still fits
//   zeroIsAbsent  an absent key and the type's zero are one value
import { z } from "zod/v4";

${writeZodDeclarations(schema)}

type Message = z.infer<typeof Message>;

export { Message, Message as default };
`;
}
