import { describe, expect, test } from "bun:test";
import { EVERY_CONNECTION } from "../../../src/measure/protocol/server.ts";
import { createGoDeflateSizer } from "../../../src/stacks/go-deflate.ts";
import { stackOf } from "./descriptor.ts";
import { startSubject } from "./subject.ts";
import {
  connect,
  isMissing,
  range,
  readFrames,
  SET_UP_MS,
  writeFrames,
  writeSchedule,
} from "./support.ts";
import { irregular, regular } from "./workloads.ts";

async function genericFormatsOf(server) {
  const formats = new Set();
  for (const library of server.libraries) {
    if ((await server.load(library)).shape !== "typed") formats.add(library.format);
  }
  return [...formats];
}

const noise = (at) => Bun.hash.crc32(String(at));
const quote = (at) => ({ symbol: `coin-${noise(at) % 7}`, price: (noise(at) % 1e6) / 100, at });
const quotes = (count, at) => JSON.stringify(range(count, (each) => quote(at * count + each)));

const FEEDS = {
  short: range(100, (at) => quotes(1, at)),
  medium: range(100, (at) => quotes(4, at)),
  mixed: range(100, (at) => quotes(1 + (noise(at) % 9), at)),
  repeated: range(100, () => quotes(12, 0)),
  long: range(2, (at) => quotes(3000, at)),
  random: range(20, (at) => Buffer.from(range(200, (each) => noise(at * 200 + each) >>> 11))),
};

const framed = (bytes) => bytes + (bytes < 126 ? 2 : bytes < 65_536 ? 4 : 10);

/** The bytes in which the server echoes these messages, and those that are predicted. */
async function echoedBytes(server, compression, messages) {
  const { port } = await server.ask("serve", { scenario: "echo", compression });
  using client = await connect(port, {});
  let real = 0;
  client.response.socket.on("data", (chunk) => {
    real += chunk.length;
  });
  await client.exchange(messages);
  const create = () => createGoDeflateSizer(stackOf("go").compression.deflate.matchesFromBytes);
  const kept = create();
  const sizes = messages.map((each) =>
    framed((compression === "takeover" ? kept : create())(Buffer.from(each))),
  );
  return { real, predicted: sizes.reduce((sum, size) => sum + size) };
}

describe.skipIf(isMissing("go"))("the go server", () => {
  test(
    "has structs for a tagged union, in its order, until JavaScript rounds an integer out of their range",
    async () => {
      await using server = await startSubject("go", regular);
      expect(await genericFormatsOf(server)).toEqual([]);
      const { outputPath } = await server.load(server.libraries[0]);
      const [trade] = JSON.parse(readFrames(outputPath)[0]);
      expect(Object.keys(trade)).toEqual(Object.keys(regular.samples[0][0]));
      const frames = writeFrames(server.dir, [JSON.stringify([{ E: 2 ** 64 }])]);
      const loaded = await server.ask("load", { ...server.libraries[0], stages: [], ...frames });
      expect(loaded).toEqual({ shape: "generic" });
      expect(JSON.parse(readFrames(frames.outputPath)[0])).toEqual([{ E: 2 ** 64 }]);
    },
    SET_UP_MS,
  );

  test(
    "compresses to within 3% of the sizes that are predicted for it",
    async () => {
      await using server = await startSubject("go", regular);
      const misses = [];
      for (const compression of ["takeover", "stateless"]) {
        for (const [feed, messages] of Object.entries(FEEDS)) {
          const { real, predicted } = await echoedBytes(server, compression, messages);
          const isNear = Math.abs(predicted / real - 1) < 0.03;
          if (!isNear) misses.push({ compression, feed, real, predicted });
        }
      }
      expect(misses).toEqual([]);
    },
    SET_UP_MS,
  );

  test(
    "counts the megabyte that each compressor costs a server that keeps sending",
    async () => {
      await using server = await startSubject("go", regular);
      await server.load(server.libraries[0]);
      const { port } = await server.ask("serve", { scenario: "replay", compression: "takeover" });
      using clients = new DisposableStack();
      const memoryWith = async (more) => {
        for (let opened = 0; opened < more; opened++) clients.use(await connect(port, {}));
        await server.ask("replay", writeSchedule(server.dir, [[0, EVERY_CONNECTION, 0, 3]]));
        return (await server.ask("usage", { collect: true })).rssBytes;
      };
      const before = await memoryWith(1);
      expect(((await memoryWith(50)) - before) / 50).toBeWithin(0.8e6, 2.6e6);
    },
    SET_UP_MS,
  );

  test(
    "says where values are generic, which protobuf's never are",
    async () => {
      await using server = await startSubject("go", irregular);
      expect(await genericFormatsOf(server)).toEqual(["json", "msgpack", "cbor"]);
    },
    SET_UP_MS,
  );
});
