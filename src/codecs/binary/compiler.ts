import { signatureOf } from "../../schema/fingerprint.ts";
import { pascalCase } from "../../schema/to-typescript.ts";
import { resolve, type Schema, type SchemaNode } from "../../schema/tree.ts";
import { type VariantTester, variantTester } from "../../schema/variant-test.ts";
import { mayNestTooDeep, type TextLayout, textLayoutOf } from "./layout.ts";

/** A type with its own pair of functions, `write${name}` and `read${name}`. */
export interface Routine {
  name: string;
  node: SchemaNode;
}

/** What the emitters share while one schema is compiled. */
export class Compiler {
  readonly variants: VariantTester;
  readonly textLayout: TextLayout;
  readonly countsDepth: boolean;
  /** By signature, so that equal types share their code. It grows as the emitters ask for names. */
  readonly routines = new Map<string, Routine>();
  private readonly nameCounts = new Map<string, number>();

  constructor(
    readonly schema: Schema,
    typed: boolean,
  ) {
    this.variants = variantTester(schema, { typed });
    this.textLayout = textLayoutOf(schema);
    this.countsDepth = mayNestTooDeep(schema);
  }

  /** What follows `write` and `read` in the names of the functions for this type. */
  nameOf(type: SchemaNode, hint: string): string {
    const node = resolve(this.schema, type);
    const builtIn = runtimeName(node);
    if (builtIn) return builtIn;
    const signature = signatureOf(node);
    let routine = this.routines.get(signature);
    if (!routine) {
      // The underscore keeps these names apart from the runtime's.
      const stem = `_${pascalCase(type.kind === "ref" ? type.name : hint).slice(-40) || "Field"}`;
      const count = (this.nameCounts.get(stem) ?? 0) + 1;
      this.nameCounts.set(stem, count);
      routine = { name: count === 1 ? stem : `${stem}_${count}`, node };
      this.routines.set(signature, routine);
    }
    return routine.name;
  }

  isFlatRoot(node: SchemaNode): boolean {
    return this.textLayout === "flat" && node === resolve(this.schema, this.schema.root);
  }
}

function runtimeName(node: SchemaNode): string | undefined {
  if (node.kind === "int") return `${node.signed ? "Int" : "Uint"}${node.bits}`;
  if (node.kind === "float64" && node.decimal) return "Decimal";
  const isBuiltIn = ["bool", "float32", "float64", "string", "bytes", "any"].includes(node.kind);
  return isBuiltIn ? pascalCase(node.kind) : undefined;
}

/** Names a variant after its tag, if it has one. */
export function variantHint(variant: SchemaNode, unionName: string): string {
  const types = variant.kind === "object" ? variant.fields.map((field) => field.type) : [];
  const tag = types.find((type) => type.kind === "literal");
  return (tag && pascalCase(String(tag.value))) || `${unionName} ${variant.kind}`;
}
