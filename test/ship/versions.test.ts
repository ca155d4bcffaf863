import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { evaluate } from "../../src/codec/codegen/javascript.ts";
import { writeCodecModule } from "../../src/codec/formats/binary/module.ts";
import { findMisfit } from "../../src/codec/schema/misfit.ts";
import { leavesOf } from "../../src/codec/schema/tree.ts";
import { isRecord } from "../../src/codec/schema/value-type.ts";
import { writeZodModule } from "../../src/codec/schema/zod/to-zod.ts";
import { readDeployed } from "../../src/ship/update/deployed.ts";
import { writeVersionsModule } from "../../src/ship/update/versions.ts";
import { widenZodFile } from "../../src/ship/update/widen.ts";
import { schemas, valuesOf } from "../helpers/arbitraries.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import { useWire } from "./folders.ts";

allowSlowTests();

const ZOD_FILE = useWire()({ "schema.zod.ts": "" }).path("schema.zod.ts");
const NEW_KEYS = ["added", "2", "toString", "b"];
const NEW_VALUES = [1, -2.5, "text", null, [true], { deep: [1, 2] }];

/** A copy in which one random part has changed as messages do from week to week. */
function mutate(value, next) {
  const pick = (items) => items[next() % items.length];
  const keys = isRecord(value) || Array.isArray(value) ? Object.keys(value) : [];
  const entries = (change) => Object.fromEntries(change(Object.entries(value)));
  if (keys.length > 0 && next() % 3 > 0) {
    const key = pick(keys);
    if (Array.isArray(value)) return value.with(key, mutate(value[key], next));
    return entries((all) =>
      all.map(([name, item]) => [name, name === key ? mutate(item, next) : item]),
    );
  }
  if (next() % 6 === 0) return null;
  if (typeof value === "number") return pick([-1, 0.5, 0.1, 2 ** 40, 300, 1e300]);
  if (value instanceof Uint8Array) return Uint8Array.of(...value, 7);
  if (typeof value === "string") return "newer";
  if (!isRecord(value)) return Array.isArray(value) ? [...value, ...value.slice(-1)] : value;
  const key = pick(NEW_KEYS);
  if (next() % 4 === 0) return entries((all) => all.slice(1));
  return Object.hasOwn(value, key) ? value : entries((all) => [...all, [key, pick(NEW_VALUES)]]);
}

const isContainer = (value) => isRecord(value) || Array.isArray(value);

/** Whether `part` is one of `wholes` at each place, with some keys of its objects left out. */
function isPartOf(part, ...wholes) {
  if (!isContainer(part)) return wholes.some((whole) => Bun.deepEquals(part, whole));
  if (Array.isArray(part) && part.length !== wholes[0].length) return false;
  return Object.keys(part).every(
    (key) =>
      Object.hasOwn(wholes[0], key) && isPartOf(part[key], ...wholes.map((whole) => whole[key])),
  );
}

/** The keys that were left out, although a type with the object's tags and keys declares them. */
function lostKeys(schema, nodes, sent, received) {
  if (!isContainer(sent)) return [];
  const hasTag = (type, item) => type.kind !== "literal" || type.value === item;
  const typeAt = (leaf, key) => {
    if (leaf.kind === "any") return leaf;
    if (Array.isArray(sent)) {
      if (leaf.kind !== "tuple") return leaf.items;
      const { items } = leaf;
      const isIt = items.length === sent.length && items.every((one, at) => hasTag(one, sent[at]));
      return isIt ? items[key] : undefined;
    }
    const isIt = leaf.fields?.every(
      ({ name, type, optional }) =>
        optional || (Object.hasOwn(sent, name) && hasTag(type, sent[name])),
    );
    return isIt ? leaf.fields.find(({ name }) => name === key)?.type : leaf.values;
  };
  const leaves = nodes.flatMap((node) => leavesOf(schema, node));
  return Object.keys(sent).flatMap((key) => {
    const types = leaves.flatMap((leaf) => typeAt(leaf, key) ?? []);
    if (Object.hasOwn(received, key)) return lostKeys(schema, types, sent[key], received[key]);
    return types.length > 0 ? [key] : [];
  });
}

const holdsBytes = (value) =>
  value instanceof Uint8Array || (isContainer(value) && Object.values(value).some(holdsBytes));

/** What a capture can hold: zod takes only finite numbers. */
const isCapturable = (value) =>
  typeof value === "number"
    ? Number.isFinite(value) && !Object.is(value, -0)
    : !isContainer(value) || Object.values(value).every(isCapturable);

const field = (name, type, optional = false) => ({ name, type, optional });
const UINT8 = { kind: "int", signed: false, bits: 8 };
/** Random schemas seldom have a float32 or bytes beside a field that changes, or kinds that overlap. */
const awkwardSchemas = fc
  .constantFrom({ kind: "float32" }, { kind: "bytes" }, UINT8)
  .map((type) => [
    [field("x", UINT8), field("a", type)],
    [
      field("a", type, true),
      field("x", UINT8, true),
      field("added", UINT8, true),
      field("b", type, true),
    ],
  ])
  .map((kinds) => kinds.map((fields) => ({ kind: "object", fields })))
  .map((variants) => ({ root: { kind: "union", variants }, definitions: {} }));

const histories = fc.oneof(schemas, schemas, awkwardSchemas).chain((schema) =>
  fc.record({
    schema: fc.constant(schema),
    values: fc
      .array(valuesOf(schema), { minLength: 4, maxLength: 6 })
      .map((all) => all.filter(isCapturable)),
    choices: fc
      .noShrink(fc.array(fc.nat(), { minLength: 64, maxLength: 64 }))
      .map((all) => all.map((n, i) => Number(Bun.hash(`${n} ${i}`) % 5040n))),
  }),
);

const throughCodec = ({ encode, decode }, message) => decode(encode(message));

function versionOf(schema, text, messages, number) {
  const codec = writeCodecModule(schema);
  return {
    schema,
    text,
    messages,
    codec: evaluate(codec),
    old: () => ({ ...readDeployed("", codec), number }),
  };
}

test("for random schemas and widenings, every version and the server understand each other", async () => {
  const counts = { versions: 0, narrowed: 0, text: 0, thrown: 0, refused: 0 };
  const property = fc.asyncProperty(histories, async ({ schema, values, choices }) => {
    let turn = 0;
    const next = () => choices[turn++ % choices.length];
    const versions = [versionOf(schema, writeZodModule(schema), values, 1)];
    for (let week = 0; week < 2; week++) {
      const [last] = versions;
      const messages = [
        ...last.messages,
        ...last.messages.slice(-4).map((value) => mutate(value, next)),
      ];
      const widened = await widenZodFile(ZOD_FILE, last.text, messages, {}).catch((error) => {
        expect(error.message).toMatch(/^No widening can carry .* was of type/s);
        counts.refused++;
      });
      if (widened?.changes.length)
        versions.unshift(
          versionOf(widened.schema, widened.text, widened.samples, versions.length + 1),
        );
    }

    const [newest, ...older] = versions;
    counts.versions += older.length;
    const modules = Object.fromEntries(
      older.map(({ codec, old }) => [`./versions/${old().number}.ts`, codec]),
    );
    const source = writeVersionsModule(
      newest.schema,
      older.map(({ old }) => old()),
    );
    const { codecFor } = evaluate(source, { require: (name) => modules[name] ?? newest.codec });
    for (const { codec: client, messages, schema: known } of versions) {
      const server = codecFor(client.protocol);
      for (const message of newest.messages) {
        // A float32 may round only as it does for the newest client.
        const latest = throughCodec(newest.codec, message);
        const fits =
          !findMisfit(known, message) && Bun.deepEquals(throughCodec(client, message), latest);
        let frame: Uint8Array | string;
        try {
          frame = server.encodeOrJson(message);
        } catch (error) {
          // JSON has no bytes, so the server is told that this client cannot have the message.
          expect([fits, holdsBytes(message), error.message]).toEqual([
            false,
            true,
            expect.stringContaining("nor JSON"),
          ]);
          counts.thrown++;
          continue;
        }
        const received = client.decode(frame);
        expect(isPartOf(received, message, latest)).toBe(true);
        expect(lostKeys(known, [known.root], message, received)).toEqual([]);
        if (fits) expect([typeof frame, received]).toEqual(["object", latest]);
        else counts[typeof frame === "string" ? "text" : "narrowed"]++;
      }
      for (const message of messages) {
        const received = server.decode(client.encode(message));
        expect(received).toEqual(throughCodec(client, message));
        expect(throughCodec(newest.codec, received)).toEqual(received);
      }
    }
  });
  await fc.assert(property, { seed: 15, numRuns: 40 });
  expect(Math.min(counts.versions, counts.narrowed, counts.text, counts.thrown)).toBeGreaterThan(
    counts.refused,
  );
});
