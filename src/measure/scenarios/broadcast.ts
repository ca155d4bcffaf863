import type { Payload } from "../../codec/formats/format.ts";
import { prepared } from "../../codec/formats/format.ts";
import { scenarioFacts } from "../../result/scenarios.ts";
import { echo } from "./echo.ts";
import type { Scenario } from "./scenario.ts";

const INDEX_BYTES = 4;

/**
 * The server encodes each message once and sends it to every subscriber. The first subscriber asks
 * for the messages, with one little-endian uint32 for the index of each.
 */
export const broadcast: Scenario = {
  ...echo,
  ...scenarioFacts("broadcast"),
  phases: ["roundTrip", "latency"],
  portable: false,

  request(sampleIndexes) {
    const request = new DataView(new ArrayBuffer(sampleIndexes.length * INDEX_BYTES));
    for (const [at, index] of sampleIndexes.entries()) {
      request.setUint32(at * INDEX_BYTES, index, true);
    }
    return new Uint8Array(request.buffer);
  },

  route(codec, samples, batch) {
    const sampleAt = (request: Buffer, offset: number): unknown => {
      const index = request.readUInt32LE(offset);
      if (index >= samples.length) throw new RangeError("no such sample");
      return samples[index];
    };
    const requested = (request: Payload): unknown => {
      if (!Buffer.isBuffer(request) || request.length > batch * INDEX_BYTES) {
        throw new TypeError("not a publish request");
      }
      if (batch === 1) return sampleAt(request, 0);
      const values: unknown[] = [];
      for (let at = 0; at < request.length; at += INDEX_BYTES) values.push(sampleAt(request, at));
      return values;
    };
    return { fanOut: true, answer: (request) => codec.encode(prepared(codec, requested(request))) };
  },
};
