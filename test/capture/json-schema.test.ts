import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { loadFileWorkloads } from "../../src/capture/index.ts";
import { fixture, refusal, withFiles } from "./support.ts";

const textOf = (name) => readFileSync(fixture(name), "utf8");
const loadWith = (feed, name, schema) =>
  withFiles({ [name]: schema }, async (path) => {
    const [workload] = await loadFileWorkloads([fixture(feed)], { schema: path(name) });
    return workload;
  });

test("a key that an open object does not list is refused with two remedies, which both work", async () => {
  const load = (change) => {
    const schema = JSON.parse(textOf("open-object.schema.json"));
    change(schema.properties.vendor);
    return loadWith("open-object.ndjson", "schema.json", JSON.stringify(schema));
  };
  expect(await refusal(load(() => {}))).toMatch(
    /line 1, where vendor\.fan is not in the schema.*"properties".*"additionalProperties": true/,
  );
  const messages = textOf("open-object.ndjson")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(messages).toHaveLength(10);
  for (const remedy of [
    (vendor) => Object.assign(vendor.properties, { fan: { type: "integer" } }),
    (vendor) => Object.assign(vendor, { additionalProperties: true }),
  ]) {
    expect((await load(remedy)).samples).toEqual(messages);
  }
});

const ASYNC_API = textOf("berth.asyncapi.yml");

test.each([
  ["api.yml", ASYNC_API, "AsyncAPI"],
  ["api.json", JSON.stringify(Bun.YAML.parse(ASYNC_API)), "AsyncAPI"],
  ["api.YAML", "openapi: 3.1.0\npaths: {}\n", "OpenAPI"],
  ["api.json", '{"swagger":"2.0","definitions":{}}', "OpenAPI"],
])("%s is named for what it is, with what to give instead", async (name, text, kind) => {
  const message = await refusal(loadWith("berth.ndjson", name, text));
  expect(message).toStartWith(`${name} is an ${kind} document`);
  expect(message).toContain('"payload"');
});

test("an AsyncAPI message's payload, cut out as it stands, is a schema", async () => {
  const payload = ASYNC_API.slice(ASYNC_API.indexOf("payload:\n") + "payload:\n".length);
  const { schema } = await loadWith("berth.ndjson", "count.yaml", payload);
  expect(schema.root.fields).toMatchObject([{ name: "cars", type: { kind: "int" } }]);
});

test("YAML that does not parse is an error that names the file", async () => {
  expect(await refusal(loadWith("berth.ndjson", "a.yaml", "a: [1"))).toMatch(
    /a\.yaml as JSON Schema/,
  );
});
