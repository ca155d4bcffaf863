import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { evaluate } from "../../src/codec/codegen/javascript.ts";
import { writeCodecModule } from "../../src/codec/formats/binary/module.ts";
import { findMisfit } from "../../src/codec/schema/misfit.ts";
import { contains } from "../../src/codec/schema/tree.ts";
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
  if (typeof value === "number") return pick([-1, 0.5, 2 ** 40, 300]);
  if (typeof value === "string") return "newer";
  if (!isRecord(value)) return Array.isArray(value) ? [...value, ...value.slice(-1)] : value;
  const key = pick(NEW_KEYS);
  if (next() % 4 === 0) return entries((all) => all.slice(1));
  return Object.hasOwn(value, key) ? value : entries((all) => [...all, [key, pick(NEW_VALUES)]]);
}

/** Whether `part` is `whole` with some keys of its objects left out. */
function isPartOf(part, whole) {
  if (!isRecord(part) && !Array.isArray(part)) return Bun.deepEquals(part, whole);
  if (Array.isArray(part) && part.length !== whole.length) return false;
  return Object.keys(part).every(
    (key) => Object.hasOwn(whole, key) && isPartOf(part[key], whole[key]),
  );
}

/** What a capture can hold: zod takes only finite numbers, and a float32 must not round. */
const isCapturable = (value) =>
  typeof value === "number"
    ? Number.isFinite(value) && !Object.is(value, -0)
    : !(value instanceof Uint8Array) &&
      (typeof value !== "object" || Object.values(value ?? {}).every(isCapturable));

const histories = schemas
  .filter(
    (schema) =>
      !contains(schema, schema.root, ({ kind }) => kind === "float32" || kind === "bytes"),
  )
  .chain((schema) =>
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
  const counts = { versions: 0, narrowed: 0, text: 0, refused: 0 };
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
        versions.unshift(versionOf(widened.schema, widened.text, messages, versions.length + 1));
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
        const frame = server.encodeOrJson(message);
        const received = client.decode(frame);
        expect(isPartOf(received, message)).toBe(true);
        if (!findMisfit(known, message))
          expect([typeof frame, received]).toEqual(["object", message]);
        else counts[typeof frame === "string" ? "text" : "narrowed"]++;
      }
      for (const message of messages) {
        const received = server.decode(client.encode(message));
        expect(received).toEqual(message);
        expect(newest.codec.decode(newest.codec.encode(received))).toEqual(message);
      }
    }
  });
  await fc.assert(property, { seed: 15, numRuns: 25 });
  expect(Math.min(counts.versions, counts.narrowed, counts.text)).toBeGreaterThan(counts.refused);
});
