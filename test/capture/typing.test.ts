import { describe, expect, test } from "bun:test";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { load, ndjson, refusal, withFiles } from "./support.ts";

/** Makes the schema with the project's own zod, wherever the scratch folder is. */
const loadWithZod = (source, feed, options = {}) => {
  const zod = JSON.stringify(import.meta.resolve("zod"));
  const module = `import { z } from ${zod}; export default ${source};`;
  return withFiles({ feed, "schema.ts": module }, async (path) => {
    const [workload] = await loadFileWorkloads([path("feed")], {
      ...options,
      schema: path("schema.ts"),
    });
    return workload;
  });
};

describe("a zod schema", () => {
  test("gets bytes from base64, and a float from a long integer", async () => {
    const { samples, schemaSource } = await loadWithZod(
      "z.object({ hash: z.instanceof(Uint8Array).nullable(), mass: z.number(), id: z.uint64() })",
      '{"hash":"AQID","mass":10000000000000000000,"id":9007199254740993}',
    );
    expect(schemaSource).toBe("zod");
    expect(samples).toEqual([
      { hash: new Uint8Array([1, 2, 3]), mass: 1e19, id: 9007199254740993n },
    ]);
  });

  test.each([
    ["an unknown key", '{"n":1,"extra":2}', "where extra is not in the schema"],
    ["a wrong type", '{"n":"1"}', "where n should be a number, but is a string"],
    ["a failed check", '{"n":11}', "where n fails a check"],
    [
      "digits that a number drops",
      '{"n":-9007199254740993}',
      "where n is an integer with too many",
    ],
  ])("refuses %s", async (_, line, expected) => {
    const loading = loadWithZod("z.object({ n: z.number().max(10) })", `{"n":1}\n\n${line}`);
    expect(await refusal(loading)).toStartWith(
      `feed: 1 of 2 messages does not fit the schema. The first is line 3, ${expected}`,
    );
  });

  test("need only describe the kinds that are kept", async () => {
    const feed = ndjson([{ type: "a", x: 1 }, { type: "b" }]);
    const schema = "z.object({ type: z.string(), x: z.int() })";
    const { capture } = await loadWithZod(schema, feed, { kind: ["a"] });
    expect(capture.kinds).toEqual([{ name: "a", sampleIndexes: [0] }]);
  });
});

test("--type and --proto-path need a schema", async () => {
  expect(await refusal(load("1", { type: "Order" }))).toContain("Add --schema FILE");
  expect(await refusal(load("1", { protoPath: ["."] }))).toContain("Add --schema FILE.proto");
});

test("--private keeps a field's values out of an inferred schema", async () => {
  const feed = ndjson(Array.from({ length: 60 }, (_, n) => ({ state: n % 2 ? "open" : "closed" })));
  const kindOf = async (options) => (await load(feed, options)).schema.root.fields[0].type.kind;
  expect([await kindOf({}), await kindOf({ private: ["state"] })]).toEqual(["enum", "string"]);
});

test("the holdout counts the last fifth that fit a schema made from the rest", async () => {
  const messages = Array.from({ length: 20 }, (_, n) => (n < 17 ? { n } : { n, added: true }));
  expect((await load(ndjson(messages))).capture.holdout).toEqual({ tested: 4, fitted: 1 });
  expect((await load(ndjson(messages.slice(0, 4)))).capture.holdout).toBeUndefined();
});
