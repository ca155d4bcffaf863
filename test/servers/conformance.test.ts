import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { judgeFidelity } from "../../src/formats/fidelity.ts";
import { Launcher } from "../../src/process/launcher.ts";
import { findRuntime } from "../../src/process/runtimes.ts";
import { ProcessSupervisor } from "../../src/process/supervisor.ts";
import { PROTOCOL_VERSION } from "../../src/protocol/messages.ts";
import { findServer, listServers } from "../../src/servers/index.ts";
import { createCodec, encodeWith } from "../formats/formats.ts";
import { useFolders } from "../support/programs.ts";
import { allowSlowTests } from "../support/timeout.ts";
import { connect, HAS, readFrames, SET_UP_MS, startServer, writeFrames } from "./support.ts";
import { declared, irregular, regular } from "./workloads.ts";

allowSlowTests();
const folder = useFolders();
const supervisor = new ProcessSupervisor();
const launcher = new Launcher(supervisor);
afterAll(() => supervisor[Symbol.asyncDispose]());

const STANDARD_FORMATS = ["json", "protobuf", "protojson", "msgpack", "cbor"];
const WORKLOADS = { regular, irregular, declared: await declared(folder()) };

/** How to start a server for a workload, and what its `load` takes beside the format. */
async function build(name, workload) {
  if (listServers().includes(name)) {
    const program = await (await findServer(name, {})).prepare(workload.schema, folder(), {});
    return { program, files: () => program.schemaFiles };
  }
  const { path: samplesPath } = await launcher.writeSamples(workload);
  return {
    program: await launcher.workerProgram("server", await findRuntime(name)),
    files: (format) => ({ spec: { samplesPath, format, scenario: "decode", batch: 1 } }),
  };
}

for (const name of [...listServers(), "bun", "node", "deno"]) {
  const isJavaScript = !listServers().includes(name);

  describe.skipIf(isJavaScript ? !Bun.which(name) : HAS[name] === false)(
    `the ${name} server`,
    () => {
      const built = new Map();
      let description: object;
      let libraries: object[];

      beforeAll(async () => {
        for (const workload of Object.values(WORKLOADS))
          built.set(workload, await build(name, workload));
        await using server = start();
        description = await server.ask("describe");
        libraries = description.libraries.filter(({ format }) =>
          STANDARD_FORMATS.includes(format.replace("-prebuilt", "")),
        );
      }, SET_UP_MS);

      const start = (workload = regular) => startServer(built.get(workload).program);

      async function load(server, { format, library }, { workload = regular, stages = [] } = {}) {
        const codec = await createCodec([format, ...stages].join("+"), workload);
        const payloads = workload.samples.map((sample) => encodeWith(codec, sample));
        const paths = writeFrames(folder(), payloads);
        const files = built.get(workload).files({ base: format, stages });
        const loaded = await server.ask("load", { format, library, stages, ...files, ...paths });
        return { codec, payloads, ...paths, ...loaded };
      }

      /** Held against what the client's own codec keeps: JSON rounds a large integer by itself. */
      function changesIn(answers, { codec, payloads }, { schema }) {
        return payloads
          .map((sent, at) => judgeFidelity(schema, codec.decode(sent), codec.decode(answers[at])))
          .filter(({ level }) => level !== "exact");
      }

      test("describes its protocol, every standard format and gzip", () => {
        expect(description).toMatchObject({
          protocol: PROTOCOL_VERSION,
          version: expect.stringMatching(/^\d+\.\d+/),
          stages: expect.arrayContaining(["gzip"]),
        });
        expect(libraries.map(({ format }) => format)).toEqual(
          expect.arrayContaining(STANDARD_FORMATS),
        );
      });

      test.each([
        ["regular", []],
        ["regular", ["gzip"]],
        ["irregular", []],
        ["declared", []],
      ])(
        "gives back every value of the %s workload in every library, with stages %j",
        async (key, stages) => {
          const workload = WORKLOADS[key];
          await using server = start(workload);
          for (const library of libraries) {
            const loaded = await load(server, library, { workload, stages });
            using client = await connect((await server.ask("serve", { scenario: "decode" })).port);
            const answers = await client.exchange(loaded.payloads);
            expect([library, typeof answers[0]]).toEqual([library, typeof loaded.payloads[0]]);
            expect([library, changesIn(answers, loaded, workload)]).toEqual([library, []]);
          }
        },
      );

      test("closes only the connection that sent a bad frame, with 1007", async () => {
        await using server = start();
        for (const library of libraries) {
          const loaded = await load(server, library);
          const { port } = await server.ask("serve", { scenario: "decode" });
          using good = await connect(port);
          using bad = await connect(port);
          const [first] = loaded.payloads;
          bad.socket.send(first.slice(0, -3));
          bad.socket.send(first);
          expect([library, await bad.closed]).toEqual([library, 1007]);
          expect(changesIn(await good.exchange(loaded.payloads), loaded, regular)).toEqual([]);
        }
      });

      test("echoes frames untouched, and counts them over all its connections", async () => {
        await using server = start();
        const { port } = await server.ask("serve", { scenario: "echo" });
        const frames = ["", "héllo", Buffer.from([0xff, 0]), Buffer.alloc(200_000, 0x80)];
        for (let connections = 0; connections < 2; connections++) {
          using client = await connect(port);
          expect(await client.exchange(frames)).toEqual(frames);
        }
        const usage = await server.ask("usage", { collect: true });
        expect(usage).toMatchObject({ frames: 8, binaryBytes: 400_004 });
        expect(usage.cpuNs).toBeWithin(1e6, 1e11);
        expect(usage.rssBytes).toBeWithin(1e6, 1e9);
        expect(usage.peakRssBytes).toBeWithin(1e6, 1e9);
      });

      test.each([
        ["json", 0],
        ["protobuf", 1],
      ])("counts a burst of %s frames that it decodes", async (format, binaryShare) => {
        await using server = start();
        const library = libraries.find((library) => library.format === format);
        const { payloads } = await load(server, library);
        using client = await connect((await server.ask("serve", { scenario: "decode" })).port);
        await client.exchange(Array(300).fill(payloads[0]));
        expect(await server.ask("usage")).toMatchObject({
          frames: 300,
          binaryBytes: 300 * payloads[0].length * binaryShare,
        });
      });

      test("times both phases, going round at the end of the frames", async () => {
        await using server = start();
        await load(server, libraries[0]);
        for (const phase of ["encode", "decode"]) {
          const { elapsedNs } = await server.ask("time", { phase, start: 11, count: 50 });
          expect(elapsedNs).toBeGreaterThan(0);
        }
      });

      test("compresses in each way that it describes, and otherwise never", async () => {
        await using server = start();
        const frames = Array(3).fill("many words, and then the same words again. ".repeat(50));
        for (const compression of [undefined, ...description.compression]) {
          const { port, compressionSetting } = await server.ask("serve", {
            scenario: "echo",
            compression,
          });
          using client = await connect(port, { threshold: 0 });
          expect(await client.exchange(frames)).toEqual(frames);
          const { headers, socket } = client.response;
          expect({
            shrunk: socket.bytesRead < frames[0].length,
            stateless: /server_no_context_takeover/.test(headers["sec-websocket-extensions"]),
            explained: Boolean(compressionSetting),
          }).toEqual({
            shrunk: Boolean(compression),
            stateless: compression === "stateless",
            explained: Boolean(compression),
          });
        }
      });

      test("exits when its parent's end of standard input closes, with a client connected", async () => {
        await using server = start();
        using client = await connect((await server.ask("serve", { scenario: "echo" })).port);
        await server.child.stdin.end();
        expect(await server.child.exited).toBe(0);
        await client.closed;
      });

      // JavaScript servers build their codec from the samples, and read no file of frames.
      if (isJavaScript) return;

      test("writes the frames as it re-encodes them", async () => {
        await using server = start();
        for (const library of libraries) {
          const loaded = await load(server, library);
          const isText = typeof loaded.payloads[0] === "string";
          const frames = readFrames(loaded.outputPath).map((frame) =>
            isText ? `${frame}` : frame,
          );
          expect([library, changesIn(frames, loaded, regular)]).toEqual([library, []]);
        }
      });

      test("answers frames that it cannot load with an error, and goes on", async () => {
        await using server = start();
        const request = { ...libraries[0], stages: [], ...writeFrames(folder(), ['{"é":']) };
        await expect(server.ask("load", request)).rejects.toThrow(/json|token|end/i);
        expect(await server.ask("describe")).toEqual(description);
      });

      if (name !== "go") return;

      test.each([
        ["regular", "json", "typed"],
        ["regular", "msgpack", "typed"],
        ["regular", "cbor", "typed"],
        ["irregular", "json", "generic"],
        ["irregular", "protobuf", "typed"],
      ])("says that the %s workload in %s is %s", async (key, format, shape) => {
        await using server = start(WORKLOADS[key]);
        for (const library of libraries.filter((library) => library.format === format)) {
          expect(await load(server, library, { workload: WORKLOADS[key] })).toMatchObject({
            shape,
          });
        }
      });

      test("falls back on generic values for an integer that JavaScript rounded out of range", async () => {
        await using server = start();
        const frames = writeFrames(folder(), [JSON.stringify([{ E: 2 ** 64 }])]);
        const loaded = await server.ask("load", { ...libraries[0], stages: [], ...frames });
        expect(loaded).toEqual({ shape: "generic" });
        expect(JSON.parse(readFrames(frames.outputPath)[0])).toEqual([{ E: 2 ** 64 }]);
      });
    },
  );
}
