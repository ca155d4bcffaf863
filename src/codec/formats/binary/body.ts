import { NameScope } from "../../codegen/names.ts";
import { isContainer } from "../../schema/leaves.ts";
import { childrenOf, resolve, type Schema, type SchemaNode } from "../../schema/tree.ts";
import { type Compiler, stemOf } from "./compiler.ts";

/**
 * How many nodes of nested types one function inlines. Engines keep a local position in a register
 * and inline few calls themselves, but they are slow to optimise a long function.
 */
const MAX_INLINED_NODES = 24;

/** A type that occurs in several places has one pair of functions, unless it is this small. */
const MAX_REPEATED_NODES = 4;

/** One function that is being written. `nesting` counts the containers between its value and another. */
export class Body {
  readonly schema: Schema;
  private readonly names = new NameScope({ separator: "_" });
  private nodesLeft = MAX_INLINED_NODES;

  constructor(
    readonly compiler: Compiler,
    /** The source of the depth at which its value stands; the message itself is at 0. */
    private readonly depth: "depth" | "0",
  ) {
    this.schema = compiler.schema;
  }

  /** No name in the runtime, and no keyword, starts with a dollar. */
  local(hint: string): string {
    return this.names.take(`$${/^[A-Za-z]\w{0,31}$/.test(hint) ? hint : stemOf(hint)}`);
  }

  /** Whether the code for a container or an enum is written out here, and not called. */
  inlines(node: SchemaNode, nesting: number): boolean {
    if (!isContainer(node) && node.kind !== "enum") return false;
    if (nesting === 0) return true;
    const maxRepeated = this.compiler.isLarge ? 0 : MAX_REPEATED_NODES;
    const maxNodes = Math.min(
      this.nodesLeft,
      this.compiler.isRepeated(node) ? maxRepeated : Infinity,
    );
    const pending = [node];
    for (const next of pending) {
      if (pending.length > maxNodes) return false;
      pending.push(...childrenOf(resolve(this.schema, next)).slice(0, MAX_INLINED_NODES));
    }
    this.nodesLeft -= childrenOf(node).length;
    return true;
  }

  depthAt(nesting: number): string {
    if (this.depth === "0") return String(nesting);
    return nesting === 0 ? "depth" : `depth + ${nesting}`;
  }
}
