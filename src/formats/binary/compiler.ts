import { NameScope, pascalCase } from "../../codegen/names.ts";
import { MAX_NESTING_DEPTH } from "../../limits.ts";
import { signatureOf } from "../../schema/fingerprint.ts";
import { isContainer } from "../../schema/leaves.ts";
import { childrenOf, contains, resolve, type Schema, type SchemaNode } from "../../schema/tree.ts";
import { type VariantTester, variantTester } from "../../schema/variant-test.ts";
import { maxDepthOf, type TextLayout, textLayoutOf } from "./layout.ts";

/**
 * How many nodes of nested types one function inlines. Engines keep a local position in a
 * register and inline few calls, but they are slow to optimise a long function.
 */
const INLINE_NODES = 24;

/** Past this many fields, a call for each keeps a function short enough to be optimised at all. */
const INLINE_FIELDS = 64;

/** A type with its own pair of functions, `write${name}` and `read${name}`. */
export interface Routine {
  name: string;
  node: SchemaNode;
}

/** What the emitters share while one schema is compiled. */
export class Compiler {
  readonly variants: VariantTester;
  readonly textLayout: TextLayout;
  /** The schema's own containers can nest past the limit, so each one checks. */
  readonly checksDepth: boolean;
  /** Functions are told their depth, for those checks or for an `any` inside. */
  readonly countsDepth: boolean;
  /** By signature, so that equal types share their code. It grows as the emitters ask for names. */
  readonly routines = new Map<string, Routine>();
  /** Declarations by their text, each with its name. */
  private readonly tables = new Map<string, string>();
  private readonly names = new NameScope({ separator: "_" });

  constructor(readonly schema: Schema) {
    this.variants = variantTester(schema);
    this.textLayout = textLayoutOf(schema);
    this.checksDepth = maxDepthOf(schema, schema.root) > MAX_NESTING_DEPTH;
    this.countsDepth =
      this.checksDepth || contains(schema, schema.root, ({ kind }) => kind === "any");
  }

  /** What follows `write` and `read` in the names of the functions for this type. */
  routineName(type: SchemaNode, hint: string): string {
    const node = resolve(this.schema, type);
    const signature = signatureOf(node);
    if (!this.routines.has(signature)) {
      const name = this.names.take(`_${stemOf(type.kind === "ref" ? type.name : hint)}`);
      this.routines.set(signature, { name, node });
    }
    return (this.routines.get(signature) as Routine).name;
  }

  /** The name of a constant at the top level, with this value. */
  table(kind: string, hint: string, value: string): string {
    if (!this.tables.has(value)) this.tables.set(value, this.names.take(`${kind}_${stemOf(hint)}`));
    return this.tables.get(value) as string;
  }

  declareTables(): string[] {
    return [...this.tables].map(([value, name]) => `const ${name} = ${value};`);
  }
}

/** One function that is being written. */
export class Body {
  readonly schema: Schema;
  private readonly names = new NameScope({ separator: "_" });
  private nodesLeft = INLINE_NODES;
  private isInVariant = false;
  private readonly isWide: boolean;

  constructor(
    readonly compiler: Compiler,
    readonly root: SchemaNode,
    /** The source of the depth at which the root stands; the message itself is at 0. */
    private readonly rootDepth: "depth" | "0",
  ) {
    this.schema = compiler.schema;
    this.isWide = childrenOf(root).length > INLINE_FIELDS;
  }

  /** No name in the runtime, and no keyword, starts with a dollar. */
  local(hint: string): string {
    return this.names.take(`$${/^[A-Za-z]\w{0,40}$/.test(hint) ? hint : stemOf(hint)}`);
  }

  /** Whether the code for a node is written out here. If not, it is a call to its routine. */
  inlines(node: SchemaNode, nesting: number): boolean {
    if (node === this.root && nesting === 0) return true;
    if (this.isWide && nesting > 0) return false;
    if (!isContainer(node) && node.kind !== "union") return true;
    // A variant is often rare, and code that first runs late makes an engine optimise its function again.
    if (nesting === 0 || this.isInVariant) return false;
    const pending = [node];
    for (const next of pending) {
      if (pending.length > this.nodesLeft) return false;
      pending.push(...childrenOf(resolve(this.schema, next)).slice(0, INLINE_NODES));
    }
    this.nodesLeft -= childrenOf(node).length;
    return true;
  }

  inVariant<T>(emit: () => T): T {
    this.isInVariant = true;
    const emitted = emit();
    this.isInVariant = false;
    return emitted;
  }

  /** The source of the count of containers around a place that is `nesting` below the root. */
  depthAt(nesting: number): string {
    if (this.rootDepth === "0") return String(nesting);
    return nesting === 0 ? "depth" : `depth + ${nesting}`;
  }

  /** The last argument of a call to a routine, where depth is counted. */
  depthArgument(nesting: number): string {
    return this.compiler.countsDepth ? `, ${this.depthAt(nesting)}` : "";
  }

  isFlatRoot(node: SchemaNode): boolean {
    return this.compiler.textLayout === "flat" && node === resolve(this.schema, this.schema.root);
  }
}

const stemOf = (hint: string) => pascalCase(hint).slice(-40) || "Field";

/** Names a variant after its tag, if it has one. */
export function variantHint(variant: SchemaNode, unionHint: string): string {
  const types = variant.kind === "object" ? variant.fields.map((field) => field.type) : [];
  const tag = types.find((type) => type.kind === "literal");
  return (tag && pascalCase(String(tag.value))) || `${unionHint} ${variant.kind}`;
}
