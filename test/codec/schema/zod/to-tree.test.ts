import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { evaluate } from "../../../../src/codec/codegen/javascript.ts";
import { signatureOf } from "../../../../src/codec/schema/fingerprint.ts";
import { zodToTree } from "../../../../src/codec/schema/zod/to-tree.ts";
import { writeZodDeclarations } from "../../../../src/codec/schema/zod/to-zod.ts";
import { schemas } from "../../../helpers/arbitraries.ts";

const signature = (schema) => signatureOf(zodToTree(schema).root).replaceAll('"', "");

describe.each([
  ["zod 4", z],
  ["zod 3", z3],
])("%s", (_, z) => {
  const tagged = (tag) => z.object({ t: z.literal(tag) });
  test.each([
    ["object(a:string,b?:bool)", z.object({ a: z.string(), b: z.boolean().optional() })],
    [
      "object(a?:union(null,float64),b?:string)",
      z.object({ a: z.number().nullish(), b: z.string().default("") }),
    ],
    ["int64", z.number().int()],
    ["uint64", z.number().int().positive()],
    ["uint8", z.number().int().gt(-1).lt(256)],
    ["uint16", z.number().int().min(0).max(256)],
    ["int8", z.number().int().min(-128).max(127)],
    ["decimal", z.number().multipleOf(0.01)],
    ["int64", z.bigint()],
    ["uint64", z.bigint().nonnegative()],
    ["bytes", z.instanceof(Uint8Array)],
    ["bytes", z.instanceof(Buffer)],
    ["enum([buy,sell])", z.enum(["buy", "sell"])],
    ["union(literal(0),literal(1))", z.nativeEnum({ A: 0, B: 1, 0: "A", 1: "B" })],
    [
      "union(object(t:literal(a)),object(t:literal(1)))",
      z.discriminatedUnion("t", [tagged("a"), tagged(1)]),
    ],
    ["tuple(string,array(any))", z.tuple([z.string(), z.array(z.unknown())])],
    ["union(tuple(string),tuple(string,null))", z.tuple([z.string(), z.null().optional()])],
    ["array(union(string,bool))", z.tuple([z.string()]).rest(z.boolean())],
    ["object(a:string)", z.object({ a: z.string(), b: z.never().optional(), c: z.undefined() })],
    [
      "tuple(union(string,float64),union(string,int64))",
      z.tuple([z.coerce.number(), z.coerce.bigint()]),
    ],
    ["map(string)", z.record(z.string(), z.string())],
    ["map(any)", z.object({ a: z.string() }).passthrough()],
    ["object(t:literal(a),b:string)", tagged("a").and(z.object({ b: z.string() }))],
    ["string", z.string().refine(Boolean).transform(Number).pipe(z.number()).brand().readonly()],
    ["object(a:string)", z.object({ a: z.preprocess((value) => value, z.string()) })],
  ])("reads %s", (expected, schema) => expect(signature(schema)).toBe(expected));

  test("turns recursion into a reference", () => {
    const Tree = z.object({ children: z.array(z.lazy(() => Tree)) });
    const { root, definitions } = zodToTree(Tree);
    expect(root).toEqual({ kind: "ref", name: "Recursive" });
    expect(signatureOf(definitions.Recursive)).toBe('object("children":array(ref("Recursive")))');
  });

  test("names the place and the remedy for a type that cannot be sent", () => {
    expect(() => zodToTree(z.object({ log: z.array(z.object({ at: z.date() })) }))).toThrow(
      "log[0].at is z.date(), which no message can hold. Use z.iso.datetime() for text",
    );
  });
});

test.each([
  [
    "tuple(int32,uint32,int64,uint64,float32)",
    z.tuple([z.int32(), z.uint32(), z.int64(), z.uint64(), z.float32()]),
  ],
  ["tuple(string,string)", z.tuple([z.uuid(), z.iso.datetime()])],
  ["object(a:int64,b:int64)", z.record(z.enum(["a", "b"]), z.int())],
  ["object(a?:int64)", z.partialRecord(z.enum(["a"]), z.int())],
  ["object(n?:uint64)", mini.object({ n: mini.optional(mini.int().check(mini.gte(0))) })],
])("reads zod 4's %s", (expected, schema) => expect(signature(schema)).toBe(expected));

test("the source written for any tree reads back as that tree", () =>
  fc.assert(
    fc.property(schemas, (schema) => {
      const source = `${writeZodDeclarations(schema)}\nexport default Message;`;
      expect(zodToTree(evaluate(source, { z }).default)).toEqual(schema);
    }),
    { seed: 5, numRuns: 150 },
  ));
