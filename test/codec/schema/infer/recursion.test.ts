import { describe, test } from "bun:test";
import { expectInferred, many, often } from "./support.ts";

/** Messages of each depth up to `levels`. */
const nested = (levels, leaf, wrap) =>
  many(levels + 1, (depth) =>
    many(depth, String).reduce((inner) => wrap(inner), structuredClone(leaf)),
  );

describe("a type is recursive", () => {
  test.each([
    [
      "through an optional field",
      nested(3, { line: 1 }, (parent) => ({ line: 1, parent })).map((stack) => ({ id: 1, stack })),
      "{id:u32,stack:Stack} Stack={line:u32,parent?:Stack}",
    ],
    [
      "through a nullable one",
      nested(3, null, (next) => ({ next })).slice(1),
      "Tree Tree={next:(null|Tree)}",
    ],
    [
      "through a list",
      nested(1, { n: 1, children: [] }, (child) => ({ n: 1, children: [child] })),
      "Tree Tree={n:u32,children:Tree[]}",
    ],
    [
      "through a map",
      nested(2, { n: 1, files: {} }, (file) => ({ n: 1, files: { 17: file } })),
      "Tree Tree={n:u32,files:map<Tree>}",
    ],
    [
      "through other objects",
      nested(3, { replies: { edges: [] } }, (node) => ({ replies: { edges: [{ node }] } })),
      "Tree Tree={replies:{edges:{node:Tree}[]}}",
    ],
    [
      "through a union's variants",
      nested(3, { type: "number", value: 1 }, (left) => ({
        type: "sum",
        left,
        right: structuredClone(left),
      })),
      'Tree Tree=({type:"number",value:u32}|{type:"sum",left:Tree,right:Tree})',
    ],
    [
      "through arrays alone",
      nested(7, true, (rest) => [1, rest]).slice(1),
      "Tree Tree=[u32,(bool|Tree)]",
    ],
  ])("%s", expectInferred);
});

describe("a type is not recursive", () => {
  test.each([
    [
      "for an envelope in an envelope",
      often('{"v":1,"data":{"v":1,"data":{"x":1}}}'),
      "{v:u32,data:{v:u32,data:{x:u32}}}",
    ],
    [
      "for a key that two types share",
      often('{"a":1,"item":{"b":1,"item":{}}}'),
      "{a:u32,item:{b:u32,item:map<any>}}",
    ],
    ["for packed arrays", often("[1,[2,[[3,[4,5]]]]]"), "[u32,[u32,[u32,[u32,u32]][]]]"],
  ])("%s", expectInferred);
});
