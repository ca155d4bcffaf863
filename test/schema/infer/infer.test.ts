import { describe, expect, test } from "bun:test";
import { inferSchema } from "../../../src/schema/infer/index.ts";
import { findMisfit } from "../../../src/schema/misfit.ts";

const SPELLINGS = {
  int: ({ signed, bits }) => `${signed ? "i" : "u"}${bits}`,
  float64: ({ decimal }) => (decimal ? "decimal" : "float64"),
  literal: ({ value }) => JSON.stringify(value),
  enum: ({ members, open }) => `${open ? "open" : "closed"}(${members})`,
  array: ({ items }) => `${spell(items)}[]`,
  tuple: ({ items }) => `[${items.map(spell)}]`,
  object: ({ fields }) =>
    `{${fields.map(({ name, optional, type }) => `${name}${optional ? "?" : ""}:${spell(type)}`)}}`,
  map: ({ values }) => `map<${spell(values)}>`,
  union: ({ variants }) => `(${variants.map(spell).join("|")})`,
};
const spell = (node) => SPELLINGS[node.kind]?.(node) ?? node.kind;

function expectInferred(_, samples, expected) {
  const schema = inferSchema(samples);
  expect(spell(schema.root)).toBe(expected);
  expect(samples.filter((sample) => findMisfit(schema, sample))).toEqual([]);
}

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** Each line of JSON, twenty times over. */
const often = (...lines) => many(20, () => lines.map((line) => JSON.parse(line))).flat();
const once = (...lines) => lines.map((line) => JSON.parse(line));
const word = (index) => index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);

describe("numbers", () => {
  test.each([
    ["small integers get 32 bits", [0, 200], "u32"],
    ["a negative one makes them signed", [-1, 200], "i32"],
    ["seconds since 1970 get room to grow", [1_700_000_000], "u64"],
    ["prices are decimals", [20, 19.99, 0.0010222], "decimal"],
    ["measurements are not", [Math.PI, 1 / 3, 0.5], "float64"],
    ["negative zero is no integer", [1, -0], "decimal"],
    ["BigInts beside fractions keep their digits", [2n ** 60n, 0.5], "(u64|decimal)"],
    ["both ends of 64 bits need two types", [-1, 2n ** 64n - 1n], "(i64|u64)"],
    ["more than 64 bits fit only any", [1, 2n ** 64n], "any"],
  ])("%s", expectInferred);
});

describe("strings", () => {
  test.each([
    ["few names in many messages are an open enum", often('"sell"', '"buy"'), "open(buy,sell)"],
    ["a few messages yield none", once('"buy"', '"buy"', '"sell"'), "string"],
    ["nor does one long message", [often('"buy"', '"sell"')], "string[]"],
    ["nor do many names", many(400, (index) => word(index % 40)), "string"],
    ["nor numbers as text", often('"0.25"', '"10"'), "string"],
    ["nor numbered ids", often('"user1"', '"user2"'), "string"],
    ["nor an address", often('"ann@example.org"'), "string"],
    ["nor a constant greeting", often('"Hello World!"'), "string"],
    ["nor a credential", often('{"authToken":"letmein"}'), "{authToken:string}"],
    ["nor a list of them", often('{"tokens":["letmein"]}'), "{tokens:string[]}"],
    ["nor people", often('{"username":"ann"}', '{"username":"bo"}'), "{username:string}"],
    ["nor short ids", often('"U024BE7LH"', '"U0G9QF9C6"'), "string"],
  ])("%s", expectInferred);
});

describe("objects", () => {
  test.each([
    ["absent is not null", once('{"a":1,"b":null}', '{"b":true}'), "{a?:u32,b:(null|bool)}"],
    ["what showed no type is any", once('{"a":null,"b":[],"c":{}}'), "{a:any,b:any[],c:map<any>}"],
    [
      "sparse updates are one type",
      often('{"id":1,"x":1}', '{"id":1,"y":1}'),
      "{id:u32,x?:u32,y?:u32}",
    ],
    [
      "a few counts are fields",
      once('{"users":{"online":1,"total":2}}'),
      "{users:{online:u32,total:u32}}",
    ],
    ["numbered fields are fields", once('{"field1":1,"field2":2}'), "{field1:u32,field2:u32}"],
    [
      "so are percentiles",
      once('{"p50LatencyMs":1,"p99LatencyMs":2}'),
      "{p50LatencyMs:u32,p99LatencyMs:u32}",
    ],
  ])("%s", expectInferred);

  test.each([
    "1042",
    "user_17",
    "ann@example.org",
    "123e4567-e89b-12d3-a456-426614174000",
    "507f1f77bcf86cd799439011",
    "x8Kq2LmZ_9vTbR4wAAAB",
    "2026-01-01",
    "10.0.0.7",
  ])("a key such as %s makes a map, even in one message", (key) => {
    expectInferred(key, [{ [key]: true }], "map<bool>");
  });

  test.each([
    ["symbols that come and go", often('{"BTC":1,"ETH":2}', '{"SOL":3}'), "map<u32>"],
    [
      "records of one shape, each missing now and then",
      many(20, (turn) =>
        Object.fromEntries(many(5, (index) => [word(index), { x: 1 }]).toSpliced(turn % 5, 1)),
      ),
      "map<{x:u32}>",
    ],
    ["players' names", once('{"players":{"ann":{"x":1},"bo":{"x":2}}}'), "{players:map<{x:u32}>}"],
    ["names over scores", once('{"scores":{"ann":1,"bo":2,"cy":3,"di":4}}'), "{scores:map<u32>}"],
    ["keys that keep coming", many(20, (index) => ({ [word(index)]: 1 })), "map<u32>"],
    [
      "thousands of keys",
      [Object.fromEntries(many(3000, (index) => [word(index), index % 2 ? 1 : { x: 1 }]))],
      "map<(u32|{x:u32})>",
    ],
  ])("%s make a map", expectInferred);
});

describe("arrays", () => {
  test.each([
    ["items of one type are a list", once("[1,null]", "[]", "[2,3,4]"), "(null|u32)[]"],
    ["a pair seen once is a list too", once("[1.5,2]"), "decimal[]"],
    ["a pair seen often is a tuple", often("[1.5,2]"), "[decimal,u32]"],
    ["mixed types by position are a tuple", once('[17,"beat"]'), "[u32,string]"],
    ["mixed types in any order are a list", often("[1,true]", "[true,1]"), "(bool|u32)[]"],
    ["a level and a list of levels differ", often("[1,2]", "[[1,2]]"), "([u32,u32]|[u32,u32][])"],
  ])("%s", expectInferred);
});

describe("unions", () => {
  test.each([
    [
      "by a string, commonest first",
      once('{"type":"a","x":1}', '{"type":"b"}', '{"type":"b"}'),
      '({type:"b"}|{type:"a",x:u32})',
    ],
    ["by a number", once('{"op":1,"d":1}', '{"op":2,"d":[1]}'), "({op:1,d:u32}|{op:2,d:u32[]})"],
    [
      "by a boolean",
      often('{"ok":true,"n":1}', '{"ok":false,"e":1}'),
      "({ok:true,n:u32}|{ok:false,e:u32})",
    ],
    ["by a tuple's tag", once('["move",{"x":1}]', '["ping"]'), '(["move",{x:u32}]|["ping"])'],
    [
      "by two tags",
      once('{"op":0,"t":"a","x":1}', '{"op":0,"t":"b","y":1}', '{"op":1}'),
      '({op:0,t:"a",x:u32}|{op:0,t:"b",y:u32}|{op:1})',
    ],
    [
      "with untagged messages last",
      once('{"id":1}', '{"e":"a","x":1}', '{"e":"b","y":1}'),
      '({e:"a",x:u32}|{e:"b",y:u32}|{id:u32})',
    ],
    [
      "by shape",
      often('{"n":1,"a":1,"b":1}', '{"n":1,"c":1}'),
      "({n:u32,a:u32,b:u32}|{n:u32,c:u32})",
    ],
    [
      "not by a tag that changes no shape",
      often('{"type":"a"}', '{"type":"b"}'),
      "{type:open(a,b)}",
    ],
    [
      "not by a person",
      often('{"user":"ann","d":1}', '{"user":"bo","d":true}'),
      "{user:string,d:(bool|u32)}",
    ],
    ["not by a channel's id", often("[992,true]", '[3648,{"x":1}]'), "[u32,(bool|{x:u32})]"],
    [
      "not by a channel that only goes along with the shape",
      often('{"s":"a","d":1}', '{"s":"b","d":1}', '{"s":"c","d":true}', '{"s":"d","d":true}'),
      "{s:open(a,b,c,d),d:(bool|u32)}",
    ],
  ])("%s", expectInferred);
});

test("a schema does not grow with a tree in the data", () => {
  const tree = (depth) => (depth ? { left: tree(depth - 1), right: tree(depth - 1) } : 1);
  const schema = inferSchema([tree(12)]);
  expect(JSON.stringify(schema).split('"kind"').length).toBeLessThan(4000);
  expect(findMisfit(schema, tree(12))).toBeUndefined();
});
