import { expect, test } from "bun:test";
import { deflatedSizes } from "../../../src/measure/egress/deflate.ts";
import { framedBytes } from "../../../src/measure/transport/frame-size.ts";

test("a frame's header grows at 126 and 65,536 bytes, and a client's has a mask", () => {
  expect(framedBytes([125])).toEqual({ sent: 131, received: 127 });
  expect(framedBytes([126])).toEqual({ sent: 134, received: 130 });
  expect(framedBytes([65_536])).toEqual({ sent: 65_550, received: 65_546 });
});

test.each([
  ["takeover", [7, 5]],
  ["stateless", [7, 7]],
])("with %s, two Hellos deflate to %j bytes, as in RFC 7692", async (mode, sizes) => {
  const hello = Buffer.from("Hello");
  const [first, second] = await deflatedSizes([hello, hello], { takeover: mode === "takeover" });
  expect(first).toBe(sizes[0]);
  // A compressor may match the whole word, which is a byte shorter than the RFC's example.
  expect([sizes[1], sizes[1] - 1]).toContain(second);
});
