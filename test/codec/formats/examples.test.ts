import { expect, test } from "bun:test";
import { join } from "node:path";
import shortKeys from "../../../examples/short-keys.ts";
import { loadFileWorkloads } from "../../../src/capture/index.ts";
import { outcomeOf } from "./formats.ts";

const example = (name) => join(import.meta.dirname, "../../../examples", name);

test("the example capture fits the example zod schema", async () => {
  const options = { schema: example("capture.zod.ts") };
  const [workload] = await loadFileWorkloads([example("capture.ndjson")], options);
  expect(workload.schemaSource).toBe("zod");
  expect(await outcomeOf("binary+zod", workload)).toBe("exact");
});

test("the example plug-in shortens the capture and gives it back", async () => {
  const [workload] = await loadFileWorkloads([example("capture.ndjson")], {});
  const text = shortKeys.create(workload).encode(workload.samples);
  expect(text).not.toContain('"heading"');
  expect(shortKeys.create(workload).decode(text)).toEqual(workload.samples);
});
