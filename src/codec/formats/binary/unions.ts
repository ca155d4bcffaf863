// The bodies of a union's two functions. Each variant is a call: many are rare, and code that first
// runs late makes an engine optimise its whole function again.
import { block, guarded } from "../../codegen/printer.ts";
import { fieldSource, literalSource } from "../../codegen/source-text.ts";
import type { UnionNode } from "../../schema/tree.ts";
import type { Compiler } from "./compiler.ts";
import { switchOn } from "./place.ts";
import { mayHaveTag, type Tag, taggedVariants, type Variant } from "./tags.ts";

/** A switch finds the variants that a tag allows. Tests, in order, choose among those and the rest. */
export function writeUnion(compiler: Compiler, node: UnionNode, hint: string): string[] {
  const variants = taggedVariants(compiler.schema, node, hint);

  function write({ node, index, hint, tag }: Variant): string {
    const next = `putVarint(bytes, at, ${index})`;
    // The test for a constant has proved all there is to prove.
    if (compiler.constantOf(node)) return `return ${next};`;
    const { name, depthArgument } = compiler.functionsFor(node, hint, "depth", tag);
    return `return write${name}(out, ${next}, value${depthArgument});`;
  }

  function choose(candidates: Variant[]): string[] {
    const tests = compiler.variants.tests(
      { kind: "union", variants: candidates.map(({ node }) => node) },
      "value",
    );
    return candidates.map((variant, index) => guarded(tests[index] as string, write(variant)));
  }

  function writeTagged(tag: Tag): string {
    const candidates = variants.filter((variant) => mayHaveTag(compiler.schema, variant, tag));
    if (candidates.length === 1) return write(candidates[0] as Variant);
    return [...choose(candidates), "break;"].join("\n  ");
  }

  const tags = variants.flatMap(({ tag }) => tag ?? []);
  const switches = [...new Set(tags.map(({ key }) => key))].map((key) => {
    const cases = new Map(
      tags.filter((tag) => tag.key === key).map((tag) => [tag.value, writeTagged(tag)]),
    );
    const [isHolder, value] =
      typeof key === "number"
        ? ["Array.isArray(value)", `value[${key}]`]
        : [compiler.variants.isPlainObject("value"), fieldSource("value", key)];
    return block(`if (${isHolder})`, [switchOn(compiler, { value, hint }, cases)]);
  });
  return [
    ...switches,
    ...choose(variants.filter(({ tag }) => !tag)),
    `return notVariant(value, ${variants.length});`,
  ];
}

export function readUnion(compiler: Compiler, node: UnionNode, hint: string): string[] {
  function read({ node, hint, tag }: Variant): string {
    const { name, depthArgument } = compiler.functionsFor(node, hint, "depth", tag);
    return `read${name}(input${depthArgument}${tag ? `, ${literalSource(tag.value)}` : ""})`;
  }
  const cases = taggedVariants(compiler.schema, node, hint).map(
    (variant) =>
      `case ${variant.index}: return ${compiler.constantOf(variant.node) ?? read(variant)};`,
  );
  return [
    block("switch (readSize(input))", [...cases, 'default: throw corrupt("an unknown variant");']),
  ];
}
