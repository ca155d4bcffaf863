import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { PROTOCOL_VERSION } from "../../../src/measure/protocol/messages.ts";
import { builtInFolders } from "../../../src/stacks/folders.ts";
import { useFolders } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { descriptorTests } from "./descriptor.ts";
import { replayTests } from "./replay.ts";
import { startSubject } from "./subject.ts";
import { connect, isMissing, readFrames, SET_UP_MS, startServer, writeFrames } from "./support.ts";
import { declared, irregular, regular } from "./workloads.ts";

allowSlowTests();
const folder = useFolders();
const HARD_WORKLOADS = { irregular, declared: await declared(folder()) };

/** The start of an array of four billion items. */
const ENDLESS_ARRAYS = {
  msgpack: [Buffer.from("ddffffffff", "hex")],
  cbor: [Buffer.from("9affffffff", "hex")],
};

async function expectValuesToSurvive(server, stages) {
  for (const library of server.libraries) {
    const { payloads, changesIn } = await server.load(library, stages);
    using client = await connect((await server.ask("serve", { scenario: "decode" })).port);
    const answers = await client.exchange(payloads);
    expect([library, typeof answers[0]]).toEqual([library, typeof payloads[0]]);
    expect([library, changesIn(answers)]).toEqual([library, []]);
  }
}

/** What the server counts while `frames` cross each of two connections, and their answers. */
async function countDuring(server, scenario, frames) {
  const { port } = await server.ask("serve", { scenario });
  const before = await server.ask("usage");
  using one = await connect(port);
  using other = await connect(port);
  const [answers] = await Promise.all([one.exchange(frames), other.exchange(frames)]);
  const after = await server.ask("usage");
  return {
    answers,
    frames: after.frames - before.frames,
    binaryBytes: after.binaryBytes - before.binaryBytes,
  };
}

/** One process answers every test, which loads and serves anew. */
function conformance(name) {
  let server: Awaited<ReturnType<typeof startSubject>>;
  beforeAll(async () => {
    server = await startSubject(name, regular);
  }, SET_UP_MS);
  afterAll(() => server?.[Symbol.asyncDispose]());

  test("describes its protocol, and JSON among its formats", () => {
    expect(server.description).toMatchObject({
      protocol: PROTOCOL_VERSION,
      version: expect.stringMatching(/^\d+\.\d+/),
    });
    expect(server.libraries.map(({ format }) => format)).toContain("json");
  });

  test("gives back every value in every library, and through gzip if it has that", async () => {
    await expectValuesToSurvive(server, []);
    if (server.description.stages.includes("gzip")) await expectValuesToSurvive(server, ["gzip"]);
  });

  test("closes only the connection that sent a bad frame, with 1007", async () => {
    for (const library of server.libraries) {
      const { payloads, changesIn } = await server.load(library);
      const { port } = await server.ask("serve", { scenario: "decode" });
      using good = await connect(port);
      for (const frame of [payloads[0].slice(0, -3), ...(ENDLESS_ARRAYS[library.format] ?? [])]) {
        using bad = await connect(port);
        const outcome = bad.exchange([frame, payloads[0]]).catch(String);
        expect([library, await outcome]).toEqual([library, "Error: closed with 1007"]);
      }
      expect([library, changesIn(await good.exchange(payloads))]).toEqual([library, []]);
    }
  });

  test("echoes frames untouched, and counts them over all its connections", async () => {
    const frames = ["", "héllo", Buffer.from([0xff, 0]), Buffer.alloc(200_000, 0x80)];
    expect(await countDuring(server, "echo", frames)).toEqual({
      answers: frames,
      frames: 8,
      binaryBytes: 400_004,
    });
  });

  test("counts a burst of frames that it decodes, and the bytes of the binary ones", async () => {
    for (const library of server.textAndBinary) {
      const { payloads } = await server.load(library);
      const { frames, binaryBytes } = await countDuring(
        server,
        "decode",
        Array(150).fill(payloads[0]),
      );
      expect([frames, binaryBytes]).toEqual([
        300,
        library.format === "json" ? 0 : 300 * payloads[0].length,
      ]);
    }
  });

  test("gives its CPU time in nanoseconds, and its memory in bytes", async () => {
    const { cpuNs, rssBytes, peakRssBytes } = await server.ask("usage", { collect: true });
    expect(cpuNs).toBeWithin(1e6, 1e11);
    expect(rssBytes).toBeWithin(1e6, 1e9);
    expect(peakRssBytes).toBeWithin(1e6, 1e9);
  });

  test("times both phases, going round at the end of the frames", async () => {
    await server.load(server.libraries[0]);
    for (const phase of ["encode", "decode"]) {
      const { elapsedNs } = await server.ask("time", { phase, start: 11, count: 50 });
      expect(elapsedNs).toBeGreaterThan(0);
    }
  });

  test("compresses in each way that it describes, and otherwise never", async () => {
    const frames = Array(3).fill("many words, and then the same words again. ".repeat(50));
    for (const compression of [undefined, ...server.description.compression]) {
      const listening = await server.ask("serve", { scenario: "echo", compression });
      using client = await connect(listening.port, { threshold: 0 });
      expect(await client.exchange(frames)).toEqual(frames);
      const { headers, socket } = client.response;
      expect({
        shrunk: socket.bytesRead < frames[0].length,
        stateless: /server_no_context_takeover/.test(headers["sec-websocket-extensions"]),
      }).toEqual({
        shrunk: Boolean(compression),
        stateless: compression === "stateless",
      });
    }
  });

  test("exits when its parent's end of standard input closes, with a client connected", async () => {
    await using own = startServer(server.program);
    using client = await connect((await own.ask("serve", { scenario: "echo" })).port);
    await own.child.stdin.end();
    expect(await own.child.exited).toBe(0);
    await client.closed;
  });

  // A JavaScript server has the client's own codecs, and reads no file of frames.
  if (!builtInFolders().includes(name)) return;

  describe("its descriptor", () => descriptorTests(name, () => server));
  describe("a replay", () => replayTests(name, () => server));

  test.each(Object.keys(HARD_WORKLOADS))(
    "gives back every value of the %s workload",
    async (key) => {
      await using own = await startSubject(name, HARD_WORKLOADS[key]);
      await expectValuesToSurvive(own, []);
    },
    SET_UP_MS,
  );

  test("writes the frames as it re-encodes them", async () => {
    for (const library of server.libraries) {
      const { payloads, outputPath, changesIn } = await server.load(library);
      const frames = readFrames(outputPath);
      const answers = typeof payloads[0] === "string" ? frames.map(String) : frames;
      expect([library, changesIn(answers)]).toEqual([library, []]);
    }
  });

  test("answers frames that it cannot load with an error, and goes on", async () => {
    const request = { ...server.libraries[0], stages: [], ...writeFrames(folder(), ['{"é":']) };
    await expect(server.ask("load", request)).rejects.toThrow(/\S/);
    expect(await server.ask("describe")).toEqual(server.description);
  });
}

for (const name of [...builtInFolders(), "bun", "node", "deno"]) {
  describe.skipIf(isMissing(name))(`the ${name} server`, () => conformance(name));
}
