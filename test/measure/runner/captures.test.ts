import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { sizes } from "../../../src/index.ts";
import { run } from "../../../src/library/measure.ts";
import { useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

const folder = useFolders();

/** A HAR with one socket for each list of [direction, text]. */
function har(...sockets) {
  const entries = sockets.map((frames, socket) => ({
    request: { url: `wss://example.com/${socket}` },
    _webSocketMessages: frames.map(([type, data], time) => ({ type, data, time, opcode: 1 })),
  }));
  const dir = folder({
    "app.har": JSON.stringify({ log: { version: "1.2", creator: {}, entries } }),
  });
  return join(dir, "app.har");
}

describe.concurrent("a capture's figures", () => {
  test("egress counts received messages only, and a frame's header once", async () => {
    const file = har([
      ["send", JSON.stringify({ n: 1, upload: "x".repeat(500) })],
      ["receive", '{"n":2}\n{"n":3}\n{"n":4}'],
      ["receive", '{"n":5}'],
    ]);
    const { cases, workloads } = await sizes({ files: [file], format: ["json"] });
    // Four messages of 7 bytes, two newlines, and two headers of 2 bytes.
    expect(cases[0].egress).toEqual({ payloadBytes: 7, wireBytes: 34 / 4, maxBytes: 25 });
    expect(workloads[0].inputArguments).toEqual(["app.har"]);
  });

  test("today's format is measured whatever --format says, and a loss is counted", async () => {
    const file = har([
      ["receive", '{"id":1}'],
      ["receive", '{"id":9007199254740993}'],
    ]);
    const { cases } = await sizes({ files: [file], format: ["json"], today: "cbor" });
    expect(cases.map(({ format }) => format)).toEqual(["json", "cbor"]);
    expect(cases[0]).toMatchObject({ bundleBytes: 0, fidelity: { level: "lossy", messages: 1 } });
  });

  test("--quick times the busiest socket, and sizes the others", async () => {
    const file = har([["receive", '{"a":1}']], [["receive", '{"b":"the longer message"}']]);
    const options = { files: [file], format: ["json"], quick: true, messages: 50 };
    const { cases, warnings } = await run(options, { cold: true });
    expect(cases.map(({ sent, bytes }) => [sent, bytes.mean])).toEqual([
      [undefined, 7],
      [50, 26],
    ]);
    expect(warnings.join()).toContain("--quick timed only app.har#2");
  });
});
