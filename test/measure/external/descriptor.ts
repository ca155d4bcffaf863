import { expect, test } from "bun:test";
import { findFolder, readStack } from "../../../src/stacks/folders.ts";
import { connect, readFrames } from "./support.ts";

const MAX_COLUMNS = 74;
const MAX_SETTING_LINES = 3;
const MAX_TICK_LINES = 14;

export const stackOf = (name) => readStack(findFolder(name));
export const modesOf = ({ compression }) =>
  ["stateless", "takeover"].filter((mode) => compression?.[mode]);

/** Holds a folder's stack.json against its running server. */
export function descriptorTests(name, subject) {
  const stack = stackOf(name);
  const { compression, tick, minify } = stack;

  test("has a setting for each kind of compression that the server describes", () => {
    expect(modesOf(stack)).toEqual(subject().description.compression.toSorted());
  });

  test("has code that fits the advice", () => {
    const settings = [compression?.takeover, compression?.stateless, compression?.off, minify];
    for (const lines of settings.filter(Boolean)) {
      expect(lines.length).toBeWithin(1, MAX_SETTING_LINES + 1);
    }
    const all = [...settings, tick].filter(Boolean).flat();
    expect(all.filter((line) => line.length > MAX_COLUMNS)).toEqual([]);
  });

  if (tick) {
    test("has a short tick, which names its time once", () => {
      expect(tick.length).toBeLessThanOrEqual(MAX_TICK_LINES);
      expect(tick.join("\n").match(/\btick_?ms\b/gi)).toHaveLength(1);
    });
  }

  if (minify) {
    test("minifies: its JSON has no space or escape to spare", async () => {
      const { outputPath } = await subject().load(subject().textAndBinary[0]);
      const text = readFrames(outputPath).join("");
      expect(text).toMatch(/"text":"héllo \S+ <&>"/);
    });
  }

  test.each(modesOf(stack))("gives the window that %s negotiates", async (mode) => {
    const { port } = await subject().ask("serve", { scenario: "echo", compression: mode });
    using client = await connect(port, {});
    const agreed = client.response.headers["sec-websocket-extensions"];
    const [, bits = 15] = /server_max_window_bits=(\d+)/.exec(agreed) ?? [];
    expect(agreed).toStartWith("permessage-deflate");
    expect(Number(bits)).toBe(compression.deflate.windowBits);
  });
}
