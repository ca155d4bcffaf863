import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateRawSync } from "node:zlib";
import { withShared } from "../../src/capture/shareable.ts";
import { inferSchema } from "../../src/codec/schema/infer/index.ts";
import { writeZodModule } from "../../src/codec/schema/zod/to-zod.ts";
import { sizes } from "../../src/index.ts";
import { serve } from "../../src/measure/serve.ts";
import { widenZodFile } from "../../src/ship/update/widen.ts";
import { many } from "../codec/schema/infer/support.ts";
import { ROOT } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import { messagesIn, snapshot, useWire } from "./folders.ts";

allowSlowTests();

const newWire = useWire();
const input = (name) => join(ROOT, "test/fixtures/inputs/privacy", name);
const everything = ({ out }) => Object.values(snapshot(out)).join("\n");
const format = "json+deflate-dict";

async function expectCarried(wire, messages) {
  const { encode, decode } = await wire.load("codec.ts");
  expect(messages.map((message) => decode(encode(message)))).toEqual(messages);
}

test("an update ships no address or API key that is an object's key", async () => {
  const wire = newWire();
  await wire.generate(input("update-keys/w1.ndjson"));
  const { changes } = await wire.update(input("update-keys/w2.ndjson"), { format });
  expect(everything(wire) + changes).not.toMatch(/canary|zelda|quentin/i);
  await expectCarried(wire, messagesIn(input("update-keys/w2.ndjson")));
});

test("an update honours the private paths that it is given", async () => {
  const [wire, options] = [newWire(), { private: ["read", "state"] }];
  await wire.generate(input("update-private/w1.ndjson"), options);
  await wire.update(input("update-private/w2.ndjson"), { ...options, format });
  expect(everything(wire)).not.toMatch(/\bann\b|xiomara|zelda|quentin/);
  await expectCarried(wire, messagesIn(input("update-private/w2.ndjson")));
});

test("a path that is made private too late is a warning", async () => {
  const wire = newWire();
  await wire.generate(input("update-private/w1.ndjson"));
  const { onProgress } = wire;
  await wire.update(input("update-private/w2.ndjson"), { private: ["read"], onProgress });
  expect(wire.said("warning")).toMatch(/read in "seen" is private, but .* already names/);
  expect(everything(wire)).not.toContain("xiomara");
});

test.each([
  ["late-name-key.ndjson", /hunter/i],
  ["places-under-state.ndjson", /Grandma|Oakfield|marta|owen/i],
])("nothing private in %s ships", async (file, secrets) => {
  const wire = newWire();
  await wire.generate(input(file), { format });
  expect(everything(wire)).not.toMatch(secrets);
});

describe("a message that lacks a field", () => {
  test("makes it optional, where nothing says that its tag is new", async () => {
    const wire = newWire();
    await wire.generate(input("same-tag/w1.ndjson"));
    const { changes } = await wire.update(input("same-tag/w2.ndjson"));
    expect(changes).toContain("max: now optional");
    expect(wire.read("schema.zod.ts")).not.toContain("z.literal");
  });

  test("is a new kind if the messages that fit have another tag, and only then", async () => {
    const [wire, move] = [newWire(), { type: "move", x: 1, y: 1 }];
    await wire.generate([move]);
    const { changes } = await wire.update([move, { type: "ping" }, { type: "move", x: 1, to: 1 }]);
    expect(changes.filter((change) => !change.includes("proto"))).toEqual(
      expect.arrayContaining(["y: now optional", 'new kind of message: "ping"']),
    );
    expect(wire.read("schema.zod.ts")).not.toContain('"move"');
  });
});

describe("what arrives late, as a key or a value and at any depth, does not ship", () => {
  const FIRST = [
    { type: "a", n: 1, meta: { count: 1 }, rows: [{ x: 1 }], pair: [1, { x: 1 }] },
    { type: "b", state: "open", user: { id: 1 } },
  ];
  const [a, b] = FIRST;
  const late = (secret) => [
    { ...a, [secret]: 1 },
    { ...a, meta: { count: 1, [secret]: true } },
    { ...a, rows: [{ x: 1, [secret]: 1 }], pair: [1, { x: 1, [secret]: 1 }] },
    { ...a, extra: { deep: [{ x: 1, [secret]: { kind: secret } }] } },
    { ...b, state: secret, user: { id: 1, [secret]: 1 } },
    { type: secret, z: [1] },
    { type: "c", [secret]: [secret, 1] },
    { type: "d", from: secret, list: [secret] },
    [secret, { x: 1 }],
  ];

  test.each([
    "zelda@example.org",
    "Zelda Quentin",
    "zelda",
    "+1 (555) 867-5309",
    "10.20.30.40",
    "2001:db8::8a2e",
    "https://example.org/zelda",
    "sk_live_zelda",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln",
  ])("%s", async (secret) => {
    const messages = many(12, () => late(secret)).flat();
    const text = writeZodModule(inferSchema([...FIRST, ...FIRST]));
    const path = newWire({ "schema.zod.ts": text }).path("schema.zod.ts");
    const widened = await widenZodFile(path, text, messages, {});
    for (const schema of [widened.schema, inferSchema([...FIRST, ...messages])]) {
      const { shared } = await withShared({ schema, samples: messages });
      const shipped = [schema, shared.keyLists, shared.examples.map(({ blanked }) => blanked)];
      expect(JSON.stringify(shipped)).not.toContain(secret);
    }
  });

  test("and is still carried", async () => {
    const [wire, messages] = [newWire(), late("zelda@example.org")];
    await wire.generate(FIRST);
    await wire.update(messages, { format });
    expect(everything(wire)).not.toContain("zelda");
    await expectCarried(wire, [...FIRST, ...messages]);
  });

  test("but a new field does, beside a key that does not", async () => {
    const wire = newWire();
    await wire.generate(FIRST);
    const metas = [{ count: 1, quorum: 2 }, { "zelda@example.org": 1 }];
    await wire.update(metas.map((meta) => ({ ...a, meta })));
    expect(wire.read("schema.zod.ts")).toContain("quorum: z.uint32().optional()");
    expect(everything(wire)).not.toContain("zelda");
  });
});

describe("a schema that the user has edited", () => {
  const edited = async (from, to) => {
    const wire = newWire();
    await wire.generate([{ state: "home", meta: { inner: { x: 1 } } }]);
    wire.edit("schema.zod.ts", from, to);
    return wire;
  };

  test("refuses an address as a closed enum's member, without quoting it", async () => {
    const wire = await edited("z.string()", 'z.enum(["home", "away"])');
    const error = await wire.update([{ state: "zelda@example.org" }]).catch((thrown) => thrown);
    expect(error.message).toMatch(/^state has a new value that may be private/);
    expect(error.message).not.toContain("zelda");
  });

  test("gains no key in a type that a public and a secret field share", async () => {
    const wire = await edited(
      /const Message = .*?;/s,
      `const Info = z.strictObject({ inner: z.strictObject({ x: z.uint32() }) });
      const Message = z.strictObject({ state: z.string(), meta: Info, auth: Info.optional() });`,
    );
    await wire.update([
      { state: "", meta: { inner: { x: 1 } }, auth: { inner: { x: 1, zelda: 1 } } },
    ]);
    expect(everything(wire)).not.toContain("zelda");
  });
});

test.each([
  ["text", ["sneak", "dash", "Port Amber"]],
  ["a nullable field", ["sneak", "dash", null]],
  ["an enum of the vocabulary's words", ["run", "idle", "run", "sneak"]],
])("the hint for %s makes messages smaller when it is followed", async (_, states) => {
  const wire = newWire();
  const messages = many(24, (n) => ({ n, state: states[n % states.length] }));
  const bytes = async () => {
    const { encode } = await wire.load("codec.ts");
    return messages.reduce((total, message) => total + encode(message).length, 0);
  };
  await wire.generate(messages, { onProgress: wire.onProgress });
  const before = await bytes();
  const [, type] = wire.said("note").match(/ state: (.*) \/\/ \S+ bytes of text/);
  wire.edit("schema.zod.ts", /z\.string\(\)(\.meta\(.*?\))?/, type);
  await wire.update(messages, { onProgress: wire.onProgress });
  expect(await bytes()).toBeLessThanOrEqual(before - messages.length);
  expect(wire.said("note").match(/bytes of text/g)).toHaveLength(1);
  await expectCarried(wire, messages);
});

describe("a dictionary", () => {
  test.each([
    [format, undefined],
    [format, ["password"]],
    ["msgpackr-records+zstd-dict", undefined],
  ])("for %s holds nothing that the client sent, with --private %j", async (name, paths) => {
    const wire = newWire();
    const { onProgress } = wire;
    await wire.generate(input("login.har"), { format: name, private: paths, onProgress });
    expect(everything(wire)).not.toMatch(/canary/i);
    expect(wire.read("dictionary.bin")).not.toContain("login");
    expect(wire.said("note")).toContain('  type: "a"\n  numbers, long ones cut short, in x');
  });

  test("that is shipped is the one that sizes measures and serve uses", async () => {
    const [wire, file] = [newWire(), join(ROOT, "examples/capture.ndjson")];
    const options = { files: [file], format: [format], private: ["heading"] };
    await wire.generate(file, { format, private: options.private });
    const dictionary = readFileSync(wire.path("dictionary.bin"));
    const { compress } = await import(wire.path("compress.server.ts"));

    await using server = await serve({ ...options, scenario: "decode" });
    const socket = new WebSocket(
      server.routes.find((line) => line.includes("dict")).split(/ +/)[1],
    );
    await new Promise((resolve) => socket.addEventListener("open", resolve));
    const messages = messagesIn(file);
    let servedBytes = 0;
    for (const message of messages) {
      socket.send(compress(JSON.stringify(message)));
      const { data } = await new Promise((resolve) => (socket.onmessage = resolve));
      expect(JSON.parse(inflateRawSync(data, { dictionary }))).toEqual(message);
      servedBytes += data.length;
    }
    socket.close();
    const { cases } = await sizes({ ...options, runtime: ["bun", "node"] });
    const [bun, node] = cases.filter((one) => one.format === format).map(({ bytes }) => bytes.mean);
    expect(bun).toBe(servedBytes / messages.length);
    // Node has another build of zlib.
    expect(node).toBeWithin(bun - 2, bun + 2);
  });

  test("that an update leaves in place is the one that a load test uses", async () => {
    const wire = newWire();
    await wire.generate(
      many(5, (n) => ({ type: "first", n })),
      { format },
    );
    await wire.update(
      many(5, (n) => ({ type: "second", n, up: true })),
      { format, loadTest: true },
    );
    const dictionary = readFileSync(wire.path("dictionary.bin"));
    const [{ base64 }] = messagesIn(wire.path("frames.ndjson"));
    expect(JSON.parse(inflateRawSync(Buffer.from(base64, "base64"), { dictionary }))).toEqual({
      type: "second",
      n: 0,
      up: true,
    });
  });
});
