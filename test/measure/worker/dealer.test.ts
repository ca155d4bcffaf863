import { expect, test } from "bun:test";
import { Dealer } from "../../../src/measure/worker/client/dealer.ts";

test("every connection gets every sample before any twice, and knows which frame is which", () => {
  const [connections, samples] = [4, 20];
  const dealer = new Dealer(connections, samples);
  const seen = Array.from({ length: connections }, () => new Set());
  for (let stretch = 0; stretch < 2; stretch++) {
    for (let frame = 0; frame < 40; frame++) {
      const connection = dealer.connectionOf(frame);
      expect(dealer.frameOf(connection, Math.floor(frame / connections))).toBe(frame);
      seen[connection].add(frame % samples);
    }
    dealer.endExchange(40);
  }
  expect(seen.map(({ size }) => size)).toEqual([20, 20, 20, 20]);
});
