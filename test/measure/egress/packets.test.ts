import { expect, test } from "bun:test";
import { PacketCounter } from "../../../src/measure/egress/packets.ts";

/** Events are [time, bytes sent], or [time] for an upload. */
function count(events, tickMs = 0) {
  const counter = new PacketCounter(1, tickMs);
  for (const [timeMs, bytes] of events)
    bytes ? counter.send(timeMs, bytes) : counter.receive(timeMs);
  const { packets, headerBytes } = counter.end();
  return [packets, headerBytes];
}

test.each([
  ["a frame takes a TLS record and a packet", [[0, 100]], [1, 74]],
  ["a large one takes several of each", [[0, 20_000]], [14, 2 * 22 + 14 * 52]],
  [
    "frames under a millisecond apart share them",
    [
      [0, 100],
      [0.9, 100],
      [1.1, 100],
    ],
    [2, 148],
  ],
  ["a reply carries the acknowledgement", [[0], [10, 100]], [1, 74]],
  ["a late reply does not", [[0], [50, 100]], [2, 126]],
  ["uploads that wait together share one", [[0], [10], [20]], [1, 52]],
  ["but not once one has gone unanswered", [[0], [100], [110], [120]], [4, 208]],
])("%s", (_, events, expected) => {
  expect(count(events)).toEqual(expected);
});

test("a tick joins what comes while the first frame waits", () => {
  const frames = [0, 20, 49, 50, 200].map((timeMs) => [timeMs, 100]);
  expect(count(frames, 50)).toEqual([3, 222]);
});

test("a tick can hold a reply until the acknowledgement has left", () => {
  expect(count([[0], [5, 100]], 20)).toEqual([1, 74]);
  expect(count([[0], [5, 100]], 100)).toEqual([2, 126]);
});
