import { expect, test } from "bun:test";
import { join } from "node:path";
import { withShared } from "../../../src/capture/shareable.ts";
import { bundleBytes } from "../../../src/codec/formats/bundle-bytes.ts";
import { inferSchema } from "../../../src/codec/schema/infer/index.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

const samples = Array.from({ length: 300 }, (_, id) => ({
  id,
  cells: Array.from({ length: 8 }, (_, at) => Number(Bun.hash(`${id % 30} ${at}`) % 100_000n)),
}));
const context = await withShared({ schema: inferSchema(samples), samples });

function bytesOf(name, pluginPath) {
  const [base, ...stages] = name.split("+");
  return bundleBytes({ base, stages, pluginPath }, context);
}

test.each([
  ["json", 0, 0],
  ["json+gzip", 0, 0],
  ["binary", 1000, 5000],
  ["msgpack", 5000, 8000],
  ["protobuf", 8000, 20_000],
  // fflate takes about 4,500 bytes, and the 30 lists of cells about 700.
  ["json+deflate-dict", 5000, 6000],
])("%s adds %i to %i bytes to a page", async (name, min, max) => {
  expect(await bytesOf(name)).toBeWithin(min, max + 1);
});

test.each(["fast-json", "json+brotli", "binary+zstd-dict"])(
  "%s cannot be in a page",
  async (name) => {
    expect(await bytesOf(name)).toBeUndefined();
  },
);

test("a plug-in is bundled with its imports, unless it needs Node", async () => {
  const at = (path) => join(import.meta.dirname, path);
  expect(await bytesOf("own", at("../../../examples/short-keys.ts"))).toBeWithin(200, 600);
  expect(await bytesOf("own", at("../../fixtures/plugins/with-imports.ts"))).toBeUndefined();
});
