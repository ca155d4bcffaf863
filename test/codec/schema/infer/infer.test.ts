import { describe, test } from "bun:test";
import { expectInferred, many, often, once, word } from "./support.ts";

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

describe("an open enum", () => {
  const under = (key, ...values) =>
    often(...values.map((value) => JSON.stringify({ [key]: value })));

  test.each([
    ["needs a tag's key", under("type", "dash", "sneak"), "{type:open(dash,sneak)}"],
    ["in any spelling", under("hullKind", "Breached", "Whole"), "{hullKind:open(Breached,Whole)}"],
    ["and `state` is none", under("state", "dash", "sneak"), "{state:string}"],
    [
      "but the vocabulary's words pass under it, alone",
      under("state", "run", "idle", "sneak"),
      "{state:open(idle,run)}",
    ],
    ["or words that protocols use", often('"sell"', '"ORDER_FILLED"'), "open(ORDER_FILLED,sell)"],
    ["or trading pairs", under("s", "BTC-USD", "ETHUSDT"), "{s:open(BTC-USD,ETHUSDT)}"],
    ["needs many messages", once('"buy"', '"buy"', '"sell"'), "string"],
    ["and not one long one", [often('"buy"', '"sell"')], "string[]"],
    [
      "leaves out what it saw once",
      [...under("kind", "a", "b"), { kind: "c" }],
      "{kind:open(a,b)}",
    ],
    ["holds no numbers as text", under("level", "0.25", "10"), "{level:string}"],
    [
      "lends its members to a rare variant",
      [
        ...often('{"type":"a","side":"buy"}', '{"type":"a","side":"sell"}'),
        { type: "b", side: "sell", n: 1 },
      ],
      '({type:"a",side:open(buy,sell)}|{type:"b",side:open(sell),n:u32})',
    ],
  ])("%s", expectInferred);
});

describe("partial updates are optional fields", () => {
  test.each([
    [
      "where a flag that some lack goes along with the other keys",
      often(
        '{"docked":true,"bay":1}',
        '{"docked":false,"speed":1}',
        '{"charge":1}',
        '{"speed":1,"charge":1}',
      ),
      "{docked?:bool,bay?:u32,speed?:u32,charge?:u32}",
    ],
    [
      "where a state does",
      often('{"mode":"walk","to":1}', '{"mode":"run","power":1}', '{"to":1,"power":1}'),
      "{mode?:open(run,walk),to?:u32,power?:u32}",
    ],
    ["where each has one key", often('{"speed":1}', '{"charge":1}'), "{speed?:u32,charge?:u32}"],
    [
      "where some keys come in pairs",
      often('{"id":1,"x":1,"y":1}', '{"id":1,"hp":1}'),
      "{id:u32,x?:u32,y?:u32,hp?:u32}",
    ],
    [
      "under a key such as `changes`",
      often('{"changes":{"ok":true,"pos":[1]}}', '{"changes":{"ok":false,"bag":[1]}}'),
      "{changes:{ok:bool,pos?:u32[],bag?:u32[]}}",
    ],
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
    [
      "so are the keys of a list's items",
      once('{"levels":[{"foo":1,"bar":2}]}'),
      "{levels:{foo:u32,bar:u32}[]}",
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
    "12 Oak Street",
    "ann smith",
    "555-867-5309",
    "qzkxjvbwplmtrdhfanoc",
    "U024BE7LH",
    "a4:83:e7:0b:1c:9f",
    "/home/ann/notes",
    "ann@example.org (work)",
  ])("so does %s among fields", (key) => {
    expectInferred(key, [{ count: 1, total: 1, [key]: 1 }], "map<u32>");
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
      "beside acknowledgements",
      [...often('["move",{"x":1}]', '["chat","hi"]'), ...once("[123]", "[null,true]")],
      '(["move",{x:u32}]|["chat",string]|[u32]|[null,bool])',
    ],
    [
      "by a tag of any length",
      [{ type: "long.name".repeat(40), x: 1 }, { type: "a user has left the room" }],
      `({type:"${"long.name".repeat(40)}",x:u32}|{type:"a user has left the room"})`,
    ],
    [
      "by an event's name at any position",
      often('["7","room:1","new_msg",{"x":1}]', '["8","room:1","phx_reply",{"y":1}]'),
      '([string,string,"new_msg",{x:u32}]|[string,string,"phx_reply",{y:u32}])',
    ],
    [
      "by a tag in another language",
      once('{"tipo":"mover","x":1}', '{"tipo":"salir"}'),
      '({tipo:"mover",x:u32}|{tipo:"salir"})',
    ],
    [
      "with an id among the tags left as text",
      once('{"type":"a","x":1}', '{"type":"b"}', '{"type":"reply:x8Kq2LmZ9vTbR4wA7"}'),
      '({type:"a",x:u32}|{type:"b"}|{type:string})',
    ],
    [
      "by a tag that is also a key",
      once('{"type":"emote","emote":1}', '{"type":"dance","dance":{"dance":1}}'),
      '({type:"emote",emote:u32}|{type:"dance",dance:{dance:u32}})',
    ],
    [
      "by numbers beside one string",
      once('{"op":1,"x":1}', '{"op":2}', '{"op":"?"}'),
      "({op:1,x:u32}|{op:2}|{op:string})",
    ],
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
      often('{"n":1,"a":1,"b":1}', '{"n":1,"c":[1]}'),
      "({n:u32,a:u32,b:u32}|{n:u32,c:u32[]})",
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
      "{s:string,d:(bool|u32)}",
    ],
  ])("%s", expectInferred);
});
