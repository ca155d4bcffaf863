import { expect, test } from "bun:test";
import { parseSamples, sampleLines } from "../../../src/measure/protocol/samples.ts";
import { keepPrivate, redact } from "../../../src/measure/worker/redact.ts";

const ANY = { root: { kind: "any" }, definitions: {} };

test("samples reach a worker with nothing lost", () => {
  const samples = [
    2n ** 64n - 1n,
    [-0, Number.NaN, -Infinity, "\ud83c", "\ufeff\n"],
    { bytes: new Uint8Array([0, 255]), empty: new Uint8Array(), toJSON: 1 },
    Object.fromEntries([["__proto__", { big: -(2n ** 63n) }]]),
  ];
  const bytes = Buffer.from([...sampleLines({ schema: ANY, samples })].join(""));
  expect(parseSamples(bytes)).toStrictEqual({ schema: ANY, samples });
});

test("a reason keeps its words and field names, but none of the messages' values", () => {
  const fields = [{ name: "users", type: { kind: "any" }, optional: false }];
  keepPrivate({
    schema: { root: { kind: "object", fields }, definitions: {} },
    samples: [{ users: { "ann@example.com": ["correct horse battery", 4111111111, "end"] } }],
  });
  expect(redact("cannot send 4111111111 at users.ann@example.com\n  stack")).toBe(
    "cannot send … at users.…",
  );
  expect(redact('Unexpected token in "rect horse bat"')).toBe('Unexpected token in "… … bat"');
});
