import { expect, test } from "bun:test";
import shortKeys from "../../../examples/short-keys.ts";
import { evaluate } from "../../../src/codec/codegen/javascript.ts";
import { writeCodecModule } from "../../../src/codec/formats/binary/module.ts";
import { pluginFrom } from "../../../src/codec/formats/plugin.ts";
import { object, schemaOf, uint } from "./binary/schemas.ts";

test("a generated codec.ts is a plug-in as it is", () => {
  const format = pluginFrom(evaluate(writeCodecModule(schemaOf(object({ n: uint(8) })))));
  expect(format).toMatchObject({ name: "codec", traits: { standard: false, needsSchema: true } });
  expect([...format.create().encode({ n: 7 })]).toEqual([7]);
  expect(format.create().decode(Uint8Array.of(7))).toEqual({ n: 7 });
});

test("any other module must have a format as its default export", () => {
  expect(pluginFrom({ default: shortKeys })).toBe(shortKeys);
  expect(() => pluginFrom({ encode() {}, decode() {} })).toThrow("its default export must be");
});
