import { expect, test } from "bun:test";
import { findStack, isJavaScript, stackForEnvelopes, stackNames } from "../../src/stacks/index.ts";

test.each(stackNames())(
  "%s has typical figures for all that it can do, and code that fits a screen",
  (name) => {
    const { compression = {}, typical, tick = [], minify = [] } = findStack(name);
    const kinds = ["takeover", "stateless"].filter((kind) => compression[kind]);
    expect(Object.keys(typical).sort()).toEqual(["plain", "stage", ...kinds].sort());
    for (const kind of Object.keys(typical)) expect(typical[kind].memoryBytes).toBeGreaterThan(0);
    if (compression.takeover)
      expect(typical.takeover.memoryBytes).toBeGreaterThan(typical.plain.memoryBytes);
    const code = [...tick, ...minify, ...kinds.flatMap((kind) => compression[kind])];
    expect(code.filter((line) => line.length > 76)).toEqual([]);
    expect(tick.filter((line) => /\btick_?ms\b/i.test(line))).toHaveLength(tick.length > 0 ? 1 : 0);
  },
);

test("a runtime is known with its version too, and a folder is no JavaScript", () => {
  expect(
    ["node-20.10.0", "socket.io", "go", "node-server", "constructor"].map(isJavaScript),
  ).toEqual([true, true, false, false, false]);
  expect(findStack("node-20.10.0")).toBe(findStack("node"));
});

test("an envelope shows its stack", () => {
  const shown = (name) => stackForEnvelopes([{ name }]);
  expect(["socket.io", "SignalR", "Phoenix", "STOMP"].map(shown)).toEqual([
    "socket.io",
    "csharp",
    "erlang",
    undefined,
  ]);
});
