import { describe, expect, test } from "bun:test";
import { load, ndjson, refusal } from "./support.ts";

const times = (count, ...messages) => Array.from({ length: count }, () => messages).flat();
const kindsOf = async (messages) => (await load(ndjson(messages))).capture.kinds;

describe("kinds are named", () => {
  test.each([
    [
      "by a tag",
      [
        { type: "a", x: 1 },
        { type: "b", y: 1 },
      ],
      "a b",
    ],
    [
      "by a tag that changes no shape",
      [
        { event: "on", x: 1 },
        { event: "off", x: 1 },
      ],
      "on off",
    ],
    [
      "by a number",
      [
        { op: 1, x: 1 },
        { op: 2, y: 1 },
      ],
      "op=1 op=2",
    ],
    [
      "by a tuple's tag",
      [
        ["move", { x: 1 }],
        ["chat", "hi"],
      ],
      "move chat",
    ],
    [
      "by a tuple's types",
      [
        [1, "beat"],
        [1, { x: 1 }],
      ],
      "number-string number-object",
    ],
    [
      "by keys that all of them have",
      times(
        4,
        { id: 1, error: 1 },
        { id: 1, result: 1 },
        { id: 1, method: "a" },
        { method: "b", n: 1 },
      ),
      "id a b",
    ],
    ["by their own keys", [{ id: 1, book: [] }, { ping: 1, at: 2 }, "pong"], "book ping+at string"],
    [
      "through an envelope",
      [
        { n: 1, data: { e: "a", x: 1 } },
        { n: 1, data: { e: "b" } },
      ],
      "a b",
    ],
    [
      "so that they can be typed",
      [
        { type: "a,b c", x: 1 },
        { type: "*", y: 1 },
      ],
      "a_b_c _",
    ],
  ])("%s", async (_, messages, expected) => {
    const kinds = await kindsOf(times(5, ...messages));
    expect(kinds.map(({ name }) => name).join(" ")).toBe(expected);
  });
});

describe("many kinds", () => {
  const named = (count, prefix = "") =>
    Array.from({ length: count }, (_, n) => ({
      type: `${prefix}${n.toString(26).replace(/\d/g, (d) => "qrstuvwxyz"[d])}`,
    }));

  test("are each named in full", async () => {
    const prefix = "conversation.item.input_audio_transcript.";
    const content = ndjson(times(3, ...named(28, prefix)));
    expect((await load(content)).capture.kinds).toHaveLength(28);
    expect((await load(content, { kind: [`${prefix}a`] })).samples).toHaveLength(3);
  });

  test("are pooled past 64, but a rare large one keeps its row", async () => {
    const messages = [...times(3, ...named(70)), { type: "snapshot", rows: times(500, 1) }];
    const kinds = await kindsOf(messages);
    expect(kinds).toHaveLength(64);
    expect(kinds.slice(-2).map(({ name }) => name)).toEqual(["snapshot", "other"]);
    const indexes = kinds.flatMap(({ sampleIndexes }) => sampleIndexes).sort((a, b) => a - b);
    expect(indexes).toEqual([...messages.keys()]);
    expect((await load(ndjson(messages), { kind: ["other"] })).samples).toHaveLength(24);
  });
});

describe("--kind", () => {
  const content = ndjson(times(2, { type: "a", x: 1 }, { type: "b", y: 1 }, { type: "c", z: 1 }));

  test("keeps the order and the mix, and infers from what is kept", async () => {
    const { samples, schema, capture } = await load(content, { kind: ["c", "a"] });
    expect(samples.map(({ type }) => type)).toEqual(["a", "c", "a", "c"]);
    expect(schema.root.variants).toHaveLength(2);
    expect(capture.kinds).toEqual([
      { name: "a", sampleIndexes: [0, 2] },
      { name: "c", sampleIndexes: [1, 3] },
    ]);
  });

  test("lists the valid names for a wrong one", async () => {
    expect(await refusal(load(content, { kind: ["a", "d"] }))).toBe(
      'Unknown kind "d". Choose from: a, b, c.',
    );
  });
});
