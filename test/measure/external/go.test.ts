import { describe, expect, test } from "bun:test";
import { startSubject } from "./subject.ts";
import { isMissing, readFrames, SET_UP_MS, writeFrames } from "./support.ts";
import { irregular, regular } from "./workloads.ts";

async function genericFormatsOf(server) {
  const formats = new Set();
  for (const library of server.libraries) {
    if ((await server.load(library)).shape !== "typed") formats.add(library.format);
  }
  return [...formats];
}

describe.skipIf(isMissing("go"))("the go server", () => {
  test(
    "has structs for a tagged union, until JavaScript rounds an integer out of their range",
    async () => {
      await using server = await startSubject("go", regular);
      expect(await genericFormatsOf(server)).toEqual([]);
      const frames = writeFrames(server.dir, [JSON.stringify([{ E: 2 ** 64 }])]);
      const loaded = await server.ask("load", { ...server.libraries[0], stages: [], ...frames });
      expect(loaded).toEqual({ shape: "generic" });
      expect(JSON.parse(readFrames(frames.outputPath)[0])).toEqual([{ E: 2 ** 64 }]);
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
