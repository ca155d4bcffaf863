import { MAX_NESTING_DEPTH } from "../../../support/limits.ts";
import { NameScope, pascalCase } from "../../codegen/names.ts";
import { list } from "../../codegen/printer.ts";
import { literalSource } from "../../codegen/source-text.ts";
import { signatureOf } from "../../schema/fingerprint.ts";
import {
  childrenOf,
  contains,
  type LiteralNode,
  resolve,
  type Schema,
  type SchemaNode,
} from "../../schema/tree.ts";
import { type VariantTester, variantTester } from "../../schema/variant-test.ts";
import { maxDepthOf, type TextLayout, textLayoutOf } from "./layout.ts";
import { type Tag, type TagKey, withoutTag } from "./tags.ts";

/**
 * Some scalars are so quick to write and read that a call would count. After this many, the rest of
 * a codec is written for size instead. Inference puts the commonest variants first.
 */
const MAX_INLINED_SCALARS = 200;

type Concrete = ReturnType<typeof resolve>;

/** A type with a generated pair of functions, `write${name}` and `read${name}`. */
export interface Routine {
  name: string;
  node: Concrete;
  /** The caller has checked the value at this key, and gives it to the reader as `tag`. */
  tagKey?: TagKey;
}

/** What the emitters share while one schema is compiled. */
export class Compiler {
  readonly variants: VariantTester;
  readonly textLayout: TextLayout;
  /** The schema's own containers can nest past the limit, so each one checks. */
  readonly checksDepth: boolean;
  /** Routines are told their depth, for those checks or for an `any` inside. */
  readonly countsDepth: boolean;
  /** By signature, so that like types share their code. It grows as the emitters ask for names. */
  readonly routines = new Map<string, Routine>();
  /** In how many places each type occurs, by signature. */
  private readonly uses = new Map<string, number>();
  /** The names of constants, by their source. */
  private readonly tables = new Map<string, string>();
  private scalarsLeft = MAX_INLINED_SCALARS;
  private readonly names = new NameScope({ separator: "_" });

  constructor(readonly schema: Schema) {
    this.variants = variantTester(schema);
    this.textLayout = textLayoutOf(schema);
    this.checksDepth = maxDepthOf(schema, schema.root) > MAX_NESTING_DEPTH;
    this.countsDepth =
      this.checksDepth || contains(schema, schema.root, ({ kind }) => kind === "any");
    this.countUses(schema.root);
  }

  private countUses(type: SchemaNode): void {
    const node = resolve(this.schema, type);
    const signature = signatureOf(node);
    const count = this.uses.get(signature) ?? 0;
    this.uses.set(signature, count + 1);
    if (count === 0) for (const child of childrenOf(node)) this.countUses(child);
  }

  /** Whether a scalar's code is written out where it stands. Asking counts towards the limit. */
  inlinesScalar(node: SchemaNode): boolean {
    const isQuick = ["String", "Int32", "Uint32", "Float64"].includes(scalarName(node) ?? "");
    return isQuick && this.scalarsLeft-- > 0;
  }

  get isLarge(): boolean {
    return this.scalarsLeft <= 0;
  }

  isRepeated(node: SchemaNode): boolean {
    return this.uses.get(signatureOf(node)) !== 1;
  }

  /** The source of the one value that a type has, if it is null or a literal. */
  constantOf(type: SchemaNode): string | undefined {
    const node = resolve(this.schema, type);
    if (node.kind === "literal") return literalSource(node.value);
    return node.kind === "null" ? "null" : undefined;
  }

  /**
   * What follows `write` and `read` in the names of the functions for a type that is no constant,
   * and their last argument. `depth` is the source of the count of containers around the value.
   */
  functionsFor(type: SchemaNode, hint: string, depth: string, tag?: Tag) {
    const node = resolve(this.schema, type);
    const scalar = scalarName(node);
    const takesDepth = scalar ? node.kind === "any" : this.countsDepth;
    const label = type.kind === "ref" ? type.name : hint;
    const name = scalar ?? this.routineFor(node, label, tag).name;
    return { name, depthArgument: takesDepth ? `, ${depth}` : "" };
  }

  private routineFor(node: Concrete, hint: string, tag?: Tag): Routine {
    const signature = tag ? `${tag.key} ${signatureOf(withoutTag(node, tag))}` : signatureOf(node);
    const routine = this.routines.get(signature) ?? {
      name: this.names.take(`_${stemOf(hint)}`),
      node,
      tagKey: tag?.key,
    };
    this.routines.set(signature, routine);
    return routine;
  }

  /** The name of a constant array of these values. */
  listOf(values: LiteralNode["value"][], hint: string): string {
    return this.table("VALUES", hint, `${list("[", values.map(literalSource), "]")} as unknown[]`);
  }

  /** The name of a constant Map from each of these values to its index. */
  indexesOf(values: LiteralNode["value"][], hint: string): string {
    return this.table("INDEXES", hint, `indexesOf(${this.listOf(values, hint)})`);
  }

  private table(prefix: string, hint: string, source: string): string {
    const name = this.tables.get(source) ?? this.names.take(`${prefix}_${stemOf(hint)}`);
    this.tables.set(source, name);
    return name;
  }

  declareTables(): string[] {
    return [...this.tables].map(([source, name]) => `const ${name} = ${source};`);
  }

  isFlatRoot(node: SchemaNode): boolean {
    return this.textLayout === "flat" && node === resolve(this.schema, this.schema.root);
  }
}

/** For a type whose functions are in the runtime. */
function scalarName(node: SchemaNode): string | undefined {
  if (node.kind === "int") return `${node.signed ? "Int" : "Uint"}${node.bits}`;
  if (node.kind === "float64" && node.decimal) return "Decimal";
  const isScalar = ["bool", "float32", "float64", "string", "bytes", "any"].includes(node.kind);
  return isScalar ? pascalCase(node.kind) : undefined;
}

export const stemOf = (hint: string) => pascalCase(hint).slice(0, 40) || "Field";
