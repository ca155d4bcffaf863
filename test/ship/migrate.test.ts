import { describe, expect, test } from "bun:test";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import protobuf from "protobufjs";
import { evaluate } from "../../src/codec/codegen/javascript.ts";
import { ROOT } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import { messagesIn, snapshot, useWire, WEEK_1 } from "./folders.ts";
import { peerOf } from "./protobuf/peers.ts";

allowSlowTests();

const newWire = useWire();

/** A copy of a folder that a release wrote, and a peer that was deployed with it. */
function released(name) {
  const wire = newWire();
  cpSync(join(ROOT, "test/fixtures/released", name), wire.out, { recursive: true });
  const file = existsSync(wire.path("messages.ndjson")) ? wire.path("messages.ndjson") : WEEK_1;
  const { toMessage, fromMessage, typeName, parseOptions } = evaluate(wire.read("mapping.js"));
  const type = new protobuf.Root()
    .loadSync(wire.path("schema.proto"), parseOptions)
    .lookupType(typeName);
  const old = {
    encode: (message) => [...type.encode(toMessage(message)).finish()],
    decode: (frame) => fromMessage(type.decode(frame)),
  };
  return { wire, old, messages: messagesIn(file).slice(0, 20) };
}

const withKey = (message, extra) =>
  Array.isArray(message) ? [message[0], { ...message[1], ...extra }] : { ...message, ...extra };
const numbersIn = (proto) => proto.match(/\w+ = \d+/g);

describe.each([
  ["fabd5ec/game", { tickRate: -1 }],
  ["fabd5ec/shapes", { pair: null }],
  ["58098aa/split", { balance: -1 }],
  ["58098aa/own-proto", { lines: [{ itemId: -1 }] }],
])("%s", (name, misfit) => {
  test("is left alone while its messages fit", async () => {
    const { wire, messages } = released(name);
    const before = snapshot(wire.out);
    expect(await wire.update(messages)).toMatchObject({ written: [], changes: [] });
    expect(snapshot(wire.out)).toEqual(before);
  });

  test("is updated in place, twice, and its deployed peers of both formats are still served", async () => {
    const { wire, old, messages } = released(name);
    const [proto, page] = [wire.read("schema.proto"), await wire.load("codec.ts")];
    const newer = withKey(messages[0], { extra: true, more: 1 });
    await wire.update([withKey(messages[0], { extra: true })]);
    await wire.update([newer]);
    expect(numbersIn(wire.read("schema.proto"))).toEqual(expect.arrayContaining(numbersIn(proto)));

    const next = peerOf(wire.read("mapping.js"));
    const server = (await wire.load("versions.ts")).codecFor(page.protocol);
    for (const message of messages) {
      expect([...next.encode(message)]).toEqual(old.encode(message));
      expect(next.decode(next.encode(message))).toEqual(message);
      expect(server.encode(message)).toEqual(page.encode(message));
    }
    expect([next, old].map(({ decode }) => decode(next.encode(newer)))).toEqual([
      newer,
      messages[0],
    ]);
  });

  test("keeps its schema.proto beside a second version, with a mapping that now checks", async () => {
    const { wire, old, messages } = released(name);
    const proto = wire.read("schema.proto");
    const wider = withKey(messages[0], misfit);
    await wire.update([wider]);
    const [first, second] = ["mapping.js", "v2/mapping.js"].map((name) => peerOf(wire.read(name)));
    expect(wire.read("schema.proto")).toBe(proto);
    expect(second.decode(second.encode(wider))).toEqual(wider);
    expect(() => first.encode(wider)).toThrow(Object.keys(misfit)[0]);
    for (const message of messages) {
      expect([...first.encode(message)]).toEqual(old.encode(message));
      expect(first.decode(first.encode(message))).toEqual(message);
    }
  });
});

test("every binary version of a released folder is still served after an update", async () => {
  const { wire, messages } = released("58098aa/split");
  const { protocols } = await wire.load("versions.ts");
  await wire.update([{ ...messages[0], extra: true }]);
  expect((await wire.load("versions.ts")).protocols.slice(1)).toEqual(protocols);
  expect(protocols).toHaveLength(2);
});

test("a released schema.proto with split fields, given back, gives the same bytes", async () => {
  const { wire, old, messages } = released("58098aa/split");
  const fresh = newWire();
  await fresh.generate(messages, { schema: wire.path("schema.proto") });
  const { encode, decode } = peerOf(fresh.read("mapping.js"));
  for (const message of messages) {
    expect([[...encode(message)], decode(encode(message))]).toEqual([old.encode(message), message]);
  }
  // As that release computed it from the same file.
  expect((await fresh.load("codec.ts")).protocol).toBe("wirebench.1.62232c097e2338ea");
});

test.each([
  ["fabd5ec/game", "uint32 hp", "uint32 health", 'Player has a field for "health"'],
  ["fabd5ec/game", / *\/\/.*\n/g, "", "its comments are gone"],
  ["58098aa/split", / *\/\/.*\n/g, "", "its comments are gone"],
  ["58098aa/split", "string reason", "string cause", "reason is gone"],
  ["58098aa/split", "reason = 1", "reason = 2", "Bye.reason had the number 1"],
  ["58098aa/split", "uint32 balance", "fixed32 balance", "Payload.balance was a uint32"],
])("%s is refused if an edit would move a number: %s", async (name, from, to, problem) => {
  const { wire, messages } = released(name);
  wire.edit("schema.proto", from, to);
  await expect(wire.update([withKey(messages[0], { extra: true })])).rejects.toThrow(problem);
});
