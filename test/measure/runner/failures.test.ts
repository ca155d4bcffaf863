import { expect, test } from "bun:test";
import { CHROMIUM, measureCases, SECRET } from "../../helpers/measure.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

test("a format's trouble ends its own case, with a reason, and the others finish", async () => {
  const { byFormat, ...result } = await measureCases({
    format: ["json"],
    plugins: ["spins", "hangs", "throws", "exits", "drifts", "refuses", "rejects", "reuses"],
    stallMs: 1500,
  });
  const outcomes = result.cases.map(({ format, status, reason }) => [format, status, reason]);
  expect(outcomes).toEqual([
    ["json", "ok", undefined],
    ["spins", "failed", "the worker stalled: it made no progress for 2 s"],
    ["hangs", "failed", "the worker stalled: it made no progress for 2 s"],
    ["throws", "failed", expect.stringContaining("the codec threw: cannot take")],
    ["exits", "failed", "the worker exited with status 3"],
    ["drifts", "failed", expect.stringContaining("another value than it had before")],
    ["refuses", "unsupported", "not for this schema"],
    ["rejects", "unsupported", "nobody caught this"],
    ["reuses", "unsupported", expect.stringContaining("overwrote bytes")],
  ]);
  expect(byFormat.json).toMatchObject({ sent: 200, received: 200 });
  expect(JSON.stringify(result)).not.toContain(SECRET);
});

test("a server that dies fails its case", async () => {
  const { cases } = await measureCases({ plugins: ["kills-server"], scenario: "decode" });
  expect(cases).toMatchObject([{ status: "failed", reason: "the server was killed by SIGKILL" }]);
});

test("a case fails when the server counts other traffic than the client", async () => {
  const { cases } = await measureCases({ plugins: ["pads-frames"], scenario: "decode" });
  const reason =
    /^the client sent (\d+) frames \((\d+) binary bytes\), but the server received \1 \((\d+)/;
  const [, frames, sent, received] = reason.exec(cases[0].reason);
  expect([cases[0].status, received - sent]).toEqual(["failed", Number(frames)]);
});

test.skipIf(!CHROMIUM)("a plug-in that cannot be bundled for a page is unsupported", async () => {
  const { cases } = await measureCases({ plugins: ["bun-only"], runtime: ["chromium"] });
  const reason = expect.stringContaining("it cannot be bundled for browser");
  expect(cases).toMatchObject([{ status: "unsupported", reason }]);
});
