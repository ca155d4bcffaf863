import { expect, test } from "bun:test";
import { Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { corkUntilNextTick } from "../../../src/measure/transport/cork.ts";

test("a tick's messages leave together, 512 at a time", async () => {
  const writes = [];
  const stream = new Writable({
    writev(chunks, done) {
      writes.push(chunks.length);
      done();
    },
  });
  const cork = corkUntilNextTick(stream);
  for (const messages of [1100, 3]) {
    for (let sent = 0; sent < messages; sent++) {
      cork();
      stream.write("x");
    }
    await nextTurn();
  }
  expect(writes).toEqual([512, 512, 76, 3]);
});
