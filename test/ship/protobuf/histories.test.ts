import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { judgeFidelity } from "../../../src/codec/formats/fidelity.ts";
import { protobufFiles } from "../../../src/codec/formats/protobuf/files.ts";
import { fingerprint } from "../../../src/codec/schema/fingerprint.ts";
import { childrenOf, leavesOf } from "../../../src/codec/schema/tree.ts";
import { draftUpdate } from "../../../src/ship/protobuf/update.ts";
import { schemas, taggedSchemas, valuesOf } from "../../helpers/arbitraries.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { peerOf } from "./peers.ts";

allowSlowTests();

const [NULL, BYTES, FLOAT32] = ["null", "bytes", "float32"].map((kind) => ({ kind }));
const NEW_TYPES = [NULL, BYTES, FLOAT32, { kind: "string" }, { kind: "array", items: FLOAT32 }];
const NUMBERS = [
  FLOAT32,
  { kind: "float64" },
  ...[16, 32, 64].flatMap((bits) => [true, false].map((signed) => ({ kind: "int", signed, bits }))),
];

/** A copy in which one part has changed, as --update or a person's edit would change it. */
function mutate(node, next, week) {
  const pick = (items) => items[next() % items.length];
  // Values are drawn finite only while a reference stands alone in a list.
  if (node.kind === "ref") return node;
  const children = childrenOf(node);
  if (children.length > 0 && next() % 3 > 0) {
    const at = next() % children.length;
    const child = mutate(children[at], next, week);
    if (node.kind === "object")
      return { ...node, fields: node.fields.with(at, { ...node.fields[at], type: child }) };
    const key = { union: "variants", map: "values" }[node.kind] ?? "items";
    return { ...node, [key]: Array.isArray(node[key]) ? children.with(at, child) : child };
  }
  const or = (variant) => ({ kind: "union", variants: [node, variant] });
  const field = (name, type, optional) => ({ name, type, optional });
  const kind = {
    kind: "object",
    fields: [field("kind", { kind: "literal", value: `new${week}` }, false)],
  };
  if (next() % 5 === 0) return or(pick(NEW_TYPES));
  if (/int|float/.test(node.kind)) return pick(NUMBERS);
  if (node.kind === "enum")
    return pick([
      { ...node, open: true },
      { ...node, members: [`new${week}`, ...node.members] },
    ]);
  if (node.kind === "union")
    return pick([
      or(kind),
      or(kind),
      { ...node, variants: node.variants.toReversed() },
      node.variants[0],
    ]);
  if (node.kind !== "object") return or(kind);
  const added = [...node.fields, field(`added${week}`, pick(NEW_TYPES), next() % 5 > 0)];
  const flipped = node.fields.map((one, at) => ({
    ...one,
    optional: at === 0 ? !one.optional : one.optional,
  }));
  return { ...node, fields: pick([added, added, added, flipped, node.fields.slice(1)]) };
}

/** Whether `read` is `sent`, less only keys that the reader's type for that object lacks. */
function isRead(schema, node, read, sent) {
  if (typeof sent === "number") return Object.is(read, sent);
  if (typeof sent !== "object" || sent === null || sent instanceof Uint8Array)
    return Bun.deepEquals(read, sent);
  if (typeof read !== "object" || read === null || Array.isArray(read) !== Array.isArray(sent))
    return false;
  if (Object.keys(read).some((key) => !Object.hasOwn(sent, key))) return false;
  return leavesOf(schema, node).some((leaf) =>
    Object.keys(sent).every((key) => {
      const [field, children] = [leaf.fields?.find(({ name }) => name === key), childrenOf(leaf)];
      const isPresent = Object.hasOwn(read, key);
      if (leaf.kind === "object" && !field && !isPresent) return true;
      const type = leaf.kind === "object" ? field?.type : children[leaf.kind === "tuple" ? key : 0];
      return isPresent && isRead(schema, type ?? { kind: "any" }, read[key], sent[key]);
    }),
  );
}

async function versionOf(schema, mapping, seed) {
  const peer = peerOf(mapping);
  // Where a float32 comes first in a union, it rounds the values of the other variants.
  const values = (await fc.sample(valuesOf(schema), { seed, numRuns: 8 })).map((value) => {
    const carried = peer.decode(peer.encode(value));
    expect(judgeFidelity(schema, value, carried).level).not.toBe("lossy");
    return carried;
  });
  return { schema, values, ...peer };
}

test("over random histories, no two peers of one package misread each other", async () => {
  const counts = { inPlace: 0, major: 0, exact: 0, shortened: 0, unknown: 0 };
  const firsts = fc.oneof(
    { weight: 3, arbitrary: schemas },
    taggedSchemas.map(({ root }) => ({
      root: { ...root, variants: root.variants.slice(0, 4) },
      definitions: {},
    })),
  );
  const property = fc.asyncProperty(firsts, fc.noShrink(fc.nat()), async (first, seed) => {
    let turn = 0;
    const next = () => Number(Bun.hash(`${seed} ${turn++}`) % 5040n);
    const files = protobufFiles(first);
    const read = (name) => files[name];
    const versions = [await versionOf(first, files["mapping.js"], seed)];
    for (let week = 1, major = 1; week <= 3; week++) {
      const { root, definitions } = versions.at(-1).schema;
      const schema = definitions.Self
        ? { root, definitions: { Self: mutate(definitions.Self, next, week) } }
        : { root: mutate(root, next, week), definitions };
      files["codec.ts"] = fingerprint(versions.at(-1).schema);
      const draft = draftUpdate({ path: "", read }, major, schema, false).files;
      const isMajor = `v${major + 1}/schema.proto` in draft;
      counts[isMajor ? "major" : "inPlace"]++;
      if (isMajor)
        expect(files).toMatchObject(
          Object.fromEntries(Object.entries(draft).filter(([name]) => name in files)),
        );
      Object.assign(files, draft);
      major += Number(isMajor);
      versions.push(
        await versionOf(schema, files[major > 1 ? `v${major}/mapping.js` : "mapping.js"], seed),
      );
    }

    for (const reader of versions) {
      for (const sender of versions.filter(({ typeName }) => typeName === reader.typeName)) {
        for (const sent of sender === reader ? [] : sender.values) {
          const received = reader.decode(sender.encode(sent));
          if (received === undefined) counts.unknown++;
          else {
            expect([received, sent]).toSatisfy(() =>
              isRead(reader.schema, reader.schema.root, received, sent),
            );
            counts[Bun.deepEquals(received, sent) ? "exact" : "shortened"]++;
          }
        }
      }
    }
  });
  await fc.assert(property, {
    seed: 20,
    numRuns: 30,
  });
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(5);
});
