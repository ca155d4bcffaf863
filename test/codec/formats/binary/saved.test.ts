// People have deployed codecs made from schemas like these, which version 0.1.0 wrote, along with
// the bytes and protocols below. If a test here fails, mend the code and never the expectation.
import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { evaluate } from "../../../../src/codec/codegen/javascript.ts";
import { writeCodecModule } from "../../../../src/codec/formats/binary/module.ts";
import { readZodSchema } from "../../../../src/codec/schema/zod/from-zod.ts";
import { fromHex, toHex } from "./schemas.ts";

const ZEROS = Object.fromEntries([..."abcdefghijkl"].map((key) => [key, 0]));

const SAVED = [
  {
    name: "kinds",
    protocol: "wirebench.1.0b1237c6dbec4686",
    frames: [
      [
        {
          type: "numbers",
          small: [-1, 255, -300, 65535, -70000, 4294967295],
          wide: [-(2n ** 63n), 2 ** 40],
          floats: [0.5, Math.PI],
          prices: [19.99, -0, 1e-14, 2 ** 51, -123456789.125, 1 / 3],
        },
        "00 ff ff d7 04 ff ff 03 df c5 08 ff ff ff ff 0f ff ff ff ff ff ff ff ff ff 01 80 80 80 80 80 20 00 00 00 3f 18 2d 44 54 fb 21 09 40 06 e2 f3 03 10 2e 0f 00 00 00 00 00 00 20 43 b3 a1 8d 99 fd 72 0f 55 55 55 55 55 55 d5 3f 4a",
      ],
      [{ type: "text", side: "sell", city: "Køge", on: true, labels: {} }, "01 08 01 01 00 05"],
      [
        {
          type: "text",
          side: "buy",
          city: "Åre",
          note: "😀",
          muted: false,
          on: false,
          blob: Uint8Array.of(1, 2),
          labels: { 7: "x", b: "yz" },
        },
        "01 13 00 05 03 01 02 02 01 02 02 01 01 01 02 c3 85 72 65 f0 9f 98 80 37 78 62 79 7a 0f",
      ],
      [
        { type: "text", side: "buy", city: "Oslo", note: null, on: true, labels: { a: "\ud800" } },
        "01 09 00 00 00 01 01 01 ff 61 00 00 d8 08",
      ],
      [
        { type: "tree", root: { id: 1, children: [{ id: 300 }, { id: 3, children: [] }] } },
        "02 01 01 02 00 ac 02 01 03 00 0a",
      ],
      [
        [
          7,
          [null, null],
          [true, false],
          {
            a: [null, true, 5, -1.5, "s", Uint8Array.of(9)],
            b: [-(2n ** 60n), 2n ** 63n, -(2n ** 70n)],
          },
        ],
        "03 02 00 00 02 01 00 17 01 36 00 10 29 02 f1 03 0c 0d 09 01 1e 03 ff ff ff ff ff ff ff ff 1f 0b 80 80 80 80 80 80 80 80 80 01 1b 12 61 73 62 34 30 30 30 30 30 30 30 30 30 30 30 30 30 30 30 30 30 2c",
      ],
    ],
  },
  {
    name: "flat",
    protocol: "wirebench.1.5e2bd0b810dff492",
    frames: [
      [
        { from: "ana", at: 1700000000000, urgent: true, text: "héllo" },
        "01 03 80 d0 95 ff bc 31 61 6e 61 68 c3 a9 6c 6c 6f",
      ],
    ],
  },
  {
    name: "proto3",
    protocol: "wirebench.1.afdd6d48da25f80d",
    frames: [
      [
        { name: "", on: false, tags: [], state: "IDLE", inner: { n: 0, s: "" }, ...ZEROS },
        "00 00 00 00 00 05",
      ],
      [
        {
          name: "x",
          on: true,
          tags: [4],
          state: "BUSY",
          inner: { n: -2, s: "y" },
          ...ZEROS,
          a: 1,
          l: 200,
        },
        "0f 40 01 01 04 01 03 01 01 c8 01 78 79 0b",
      ],
    ],
  },
];

describe.each(SAVED)("the saved schema $name", ({ name, protocol, frames }) => {
  async function load() {
    const { schema } = await readZodSchema(join(import.meta.dir, "saved", `${name}.zod.ts`));
    return evaluate(writeCodecModule(schema));
  }

  test("keeps its protocol", async () => {
    expect((await load()).protocol).toBe(protocol);
  });

  test("keeps its bytes, both ways", async () => {
    const { encode, decode } = await load();
    for (const [message, hex] of frames) {
      expect(toHex(encode(message))).toBe(hex);
      expect(decode(fromHex(hex))).toEqual(message);
    }
  });
});
