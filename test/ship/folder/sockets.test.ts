import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { INPUTS } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { snapshot, useWire } from "../folders.ts";

allowSlowTests();

const newWire = useWire();
const chat = (more) => [{ from: "a b", text: "c d", ...more }];
const price = (more) => [{ bid: 1.5, ask: 2.5, ...more }];

async function wireOf(sockets, { knowsAddresses = true } = {}) {
  const wire = newWire();
  await wire.generate(Array.isArray(sockets) ? wire.har(...sockets) : sockets);
  for (const name of knowsAddresses ? [] : readdirSync(wire.out)) {
    rmSync(wire.path(`${name}/wirebench.json`));
  }
  return wire;
}

/** The fields that an update added, each after its folder. */
async function added(wire, sockets, options) {
  const { changes } = await wire.update(wire.har(...sockets), options);
  return changes.flatMap((line) => /^(.*): new optional field$/.exec(line)?.[1] ?? []).sort();
}

describe.each([
  ["that know their addresses", { knowsAddresses: true }],
  ["that saved no address", { knowsAddresses: false }],
])("folders %s", (_, knowledge) => {
  const BOTH = [
    ["wss://a.test/chat", chat()],
    ["wss://a.test/prices", price()],
  ];
  const SWAPPED = [
    ["wss://a.test/prices", price({ size: 1 })],
    ["wss://a.test/chat", chat({ edited: true })],
  ];

  test("are left as they are when their sockets open in another order", async () => {
    const wire = await wireOf(join(INPUTS, "swapped-sockets/h1.har"), knowledge);
    const before = snapshot(wire.out);
    expect((await wire.update(join(INPUTS, "swapped-sockets/h2.har"))).written).toEqual([]);
    expect(snapshot(wire.out)).toEqual(before);
  });

  test("each take their own socket's changes, from another host too", async () => {
    const moved = SWAPPED.map(([url, frames]) => [url.replace("a.test", "b.test"), frames]);
    for (const sockets of [SWAPPED, moved]) {
      const wire = await wireOf(BOTH, knowledge);
      expect(await added(wire, sockets)).toEqual(["socket-1: edited", "socket-2: size"]);
    }
  });

  test("can be updated singly, or from one socket", async () => {
    const wire = await wireOf(BOTH, knowledge);
    const out = wire.path("socket-1");
    await expect(added(wire, [SWAPPED[0]], { out })).rejects.toThrow("Neither the address nor");
    expect(await added(wire, SWAPPED, { out })).toEqual(["edited"]);
    expect(await added(wire, [SWAPPED[0]])).toEqual(["socket-2: size"]);
  });

  test("take nothing from a new socket, which gets a folder", async () => {
    const wire = await wireOf(BOTH, knowledge);
    const alike = ["wss://a.test/futures", price({ expiry: 1 })];
    const { changes } = await wire.update(wire.har(alike, ...BOTH));
    expect(changes).toEqual([expect.stringMatching(/^socket-3: a new folder/)]);
    expect(wire.read("socket-3/schema.zod.ts")).toContain("expiry");
    await expect(added(wire, [["ws://c/", [{ z: 1 }]]])).rejects.toThrow("Neither the address nor");
  });

  test("keep their sockets under --force", async () => {
    const wire = await wireOf(BOTH, knowledge);
    await wire.generate(wire.har(...SWAPPED), { force: true });
    expect(wire.read("socket-1/schema.zod.ts")).toContain("edited");
  });
});

test("feeds with like messages are told apart by address, and never by order", async () => {
  const sockets = ["btc", "eth"].map((coin) => [`wss://a.test/${coin}`, price()]);
  const later = ["eth", "btc"].map((coin) => [`wss://a.test/${coin}`, price({ [coin]: 1 })]);
  expect(await added(await wireOf(sockets), later)).toEqual(["socket-1: btc", "socket-2: eth"]);
  const wire = await wireOf(sockets, { knowsAddresses: false });
  await expect(added(wire, later)).rejects.toThrow(/suits .*socket-1 and .*socket-2 equally well/);
  expect(await added(wire, [later[0]], { out: wire.path("socket-2") })).toEqual(["eth"]);
  expect(await added(wire, later)).toEqual(["socket-1: btc"]);
});

test("feeds at one address are told apart by their messages, and no token is saved", async () => {
  const [first, second] = ["k3J9xQ2mZ7pL5vB8nR4tY6wA", "Zq81LmX0pT5rC7vN2bH9dK4s"];
  const url = (token, feed) => `wss://secret.test/ws/${token}?feed=${feed}&key=${token}`;
  const wire = await wireOf([
    [url(first, 1), chat()],
    [url(first, 2), price()],
  ]);
  const later = [
    [url(second, 2), price({ size: 1 })],
    [url(second, 1), chat({ edited: true })],
  ];
  expect(await added(wire, later)).toEqual(["socket-1: edited", "socket-2: size"]);
  expect(Object.values(snapshot(wire.out)).join()).not.toMatch(RegExp(`secret|${first}|${second}`));
});

test("a lone codec takes every socket of its feed, and no other", async () => {
  const wire = newWire();
  await wire.generate(chat());
  const sockets = [
    ["wss://a.test/prices", price()],
    ["wss://a.test/rooms/a", chat({ edited: true })],
    ["wss://a.test/rooms/b", chat({ pinned: true })],
  ];
  const options = { onProgress: wire.onProgress };
  expect(await added(wire, sockets, options)).toEqual(["edited", "pinned"]);
  expect(wire.said("note")).toContain("Left out c.har#1");
});

test("what a second socket sent stays out of the dictionary", async () => {
  const wire = newWire();
  await wire.generate(chat());
  const many = (message) => Array.from({ length: 20 }, () => message);
  const file = wire.har(
    ["wss://a.test/rooms/a", many(chat({ shown: true })[0])],
    ["wss://a.test/rooms/b", many(chat({ uploaded: true })[0])],
  );
  const har = JSON.parse(readFileSync(file, "utf8"));
  for (const message of har.log.entries[1]._webSocketMessages) message.type = "send";
  writeFileSync(file, JSON.stringify(har));
  await wire.update(file, { format: "json+deflate-dict" });
  expect(wire.read("schema.zod.ts")).toContain("uploaded");
  expect(new Set(wire.read("dictionary.bin").match(/shown|uploaded/g))).toEqual(new Set(["shown"]));
});
