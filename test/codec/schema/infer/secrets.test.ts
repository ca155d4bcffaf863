import { describe, expect, test } from "bun:test";
import { listCapturedValues } from "../../../../src/codec/schema/infer/captured-values.ts";
import { infer, inferSchema } from "../../../../src/codec/schema/infer/index.ts";
import { findMisfit } from "../../../../src/codec/schema/misfit.ts";
import { many, often, spell } from "./support.ts";

const SECRETS = ["zelda", "quentin"];

describe("a schema holds no secret that is", () => {
  /** `shape` differs with the secret, as it does with a tag. */
  test.each([
    ["a constant under a programmer's key", () => ({ state: "zelda" })],
    ["under a key that says nothing", (secret) => ({ wer: secret })],
    ["a sender", (secret) => ({ from: secret, text: "hi" })],
    ["a password", (secret) => ({ pwd: secret })],
    ["a programmer's key under a private one", (secret) => ({ auth: { a: [{ type: secret }] } })],
    ["the same, in German", (secret) => ({ zugangsdaten: { status: secret } })],
    ["the same, in Chinese", (secret) => ({ 用户密码: { type: secret } })],
    ["the same, in Russian", (secret) => ({ пароль: { type: secret } })],
    ["the same, under a user", (secret) => ({ userInfo: { status: secret } })],
    ["a tag under a private key", (secret, shape) => ({ session: { type: secret, ...shape } })],
    ["a tag under a key that says nothing", (secret, shape) => ({ wer: secret, ...shape })],
    [
      "a tag that starts like a protocol's",
      (secret, shape) => ({ topic: `chat:${secret}`, ...shape }),
    ],
    ["a tag of a nested tuple", (secret, shape) => ({ entry: [secret, shape] })],
    ["the first item of a message", (secret) => [secret, { x: 1 }]],
    ["a header's value", (secret) => ({ header: ["Authorization", secret] })],
    ["a command's argument", (secret) => ({ command: ["login", secret] })],
    ["the same, in one string", (secret, shape) => ({ command: `login ${secret}`, ...shape })],
    ["a full name as a key", (secret) => ({ lesen: { [`${secret} smith`]: 1 } })],
    ["a status that someone typed", (secret) => ({ status: `with ${secret}` })],
    ["an address under a programmer's key", (secret) => ({ type: `${secret}@example.org` })],
    ["a credential under one", (secret, shape) => ({ kind: `sk_live_${secret}`, ...shape })],
    ["a token that is also a state", (secret) => ({ token: secret, state: secret })],
    ["a key under a private key", (secret) => ({ auth: { [secret]: 1 } })],
    ["a key that is partly familiar", (secret) => ({ tokens: { [`${secret}Token`]: 1 } })],
    ["a key of a directory", (secret, shape) => ({ players: { [secret]: shape } })],
    ["a key of a collection", () => ({ kills: { zelda: 1, quentin: 2 } })],
    ["a key over records of one shape", () => ({ welt: { zelda: { x: 1 }, quentin: { x: 2 } } })],
    [
      "a key that is a value elsewhere",
      (secret) => ({ wer: secret, uhr: { zelda: 1, quentin: 2 } }),
    ],
    ["a key beside a sender's name", () => ({ from: "zelda", uhr: { zelda: 1, quentin: 2 } })],
    ["a state", (secret) => ({ state: secret })],
    [
      "a state that predicts the shape",
      (secret, shape) => ({ state: `${secret}_online`, ...shape }),
    ],
    [
      "a key beside a familiar one, under a secret",
      (secret) => ({ password: { x: 1, [`${secret}Name`]: 1 } }),
    ],
    ["a key that only some users have", (secret) => ({ user: { id: 1, [secret]: 1 } })],
    [
      "a key under a secret in a map",
      () => ({ "a@example.org": { x: 1 }, password: { zelda: 1 } }),
    ],
    ["a sender's name among fields", () => ({ from: "zelda", clock: { total: 1, zelda: 1 } })],
    [
      "a tag that holds a sender's name",
      (secret, shape) => ({ from: secret, m: { type: `dm:${secret}`, ...shape } }),
    ],
    ["a random key among fields", () => ({ x: 1, y: 1, zelda8Kq2LmZ9vTbR4wA7: 1 })],
    [
      "at a private level of a recursive type",
      (secret) => ({ mode: "a", owner: { mode: secret, owner: { mode: secret, owner: null } } }),
    ],
  ])("%s", (_, make) => {
    const samples = many(40, (at) => make(SECRETS[at % 2], at % 2 ? { x: 1 } : { y: [1] }));
    const schema = inferSchema(samples);
    expect(JSON.stringify(schema)).not.toMatch(/zelda|quentin/i);
    expect(samples.filter((sample) => findMisfit(schema, sample))).toEqual([]);
  });

  test("a rare state among those of the vocabulary that tell shapes apart", () => {
    const states = often('{"state":"open","x":1}', '{"state":"closed","y":1}');
    const schema = inferSchema([...states, ...many(3, () => ({ state: "zelda", z: 1 }))]);
    expect(spell(schema)).toBe(
      '({state:"open",x:u32}|{state:"closed",y:u32}|{state:string,z:u32})',
    );
  });

  test("the value of an acknowledgement", () => {
    const schema = inferSchema([...often('["move",{"x":1}]', '["chat","hi"]'), ["zelda"]]);
    expect(spell(schema)).toBe('(["move",{x:u32}]|["chat",string]|[string])');
  });
});

const game = often(
  '["state",{"units":[{"state":"walk"},{"state":"crouch"}],"ammo":{"zelda":1}}]',
  '["hit",{"kind":"fire","burn":1}]',
  '["hit",{"kind":"ice"}]',
);

test("every captured value is listed by its path", () => {
  expect(listCapturedValues(inferSchema(game))).toEqual([
    { path: "[0]", values: ["hit", "state"] },
    { path: "[1].kind", values: ["fire", "ice"] },
    { path: "[1].units[].state", values: ["crouch", "walk"] },
  ]);
});

describe("a private path leaves out", () => {
  test.each([
    ["members, by the path as listed", "[1].units[].state", /walk|crouch/],
    ["members, by the field's name", "state", /walk|crouch/],
    [
      "members, by a path from a capture that had a list for the tuple",
      "[].units[].state",
      /walk|crouch/,
    ],
    ["members below it", "units", /walk|crouch/],
    ["tags", "kind", /fire|ice/],
    ["a tuple's tags", "[0]", /"hit"/],
    ["keys", "ammo", /zelda/],
  ])("%s", async (_, path, values) => {
    expect(JSON.stringify(inferSchema(game))).toMatch(values);
    const { schema, warnings } = await infer(game, { private: [path] });
    expect(JSON.stringify(schema)).not.toMatch(values);
    expect(warnings).toEqual([]);
    expect(game.filter((sample) => findMisfit(schema, sample))).toEqual([]);
  });
});

test("a private path that matches nothing is a warning", async () => {
  const { warnings } = await infer(game, { private: ["stat"] });
  expect(warnings).toEqual([{ type: "no-such-field", path: "stat" }]);
});
