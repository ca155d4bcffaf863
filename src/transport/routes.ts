import type { Codec, Payload } from "../formats/format.ts";
import type { FormatName } from "../formats/format-name.ts";
import type { Route } from "./server.ts";

const INDEX_BYTES = 4;

export const ECHO: Route = {};

export function prepared(codec: Codec, value: unknown): unknown {
  return codec.prepare ? codec.prepare(value) : value;
}

export function reencode(codec: Codec, data: Payload): Payload {
  return codec.encode(prepared(codec, codec.decode(data)));
}

export function decodeRoute(codec: Codec): Route {
  return { answer: (data) => reencode(codec, data) };
}

/** Asks a broadcast server to publish these samples: one little-endian uint32 for each. */
export function publishRequest(sampleIndexes: readonly number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(sampleIndexes.length * INDEX_BYTES));
  for (const [position, index] of sampleIndexes.entries()) {
    view.setUint32(position * INDEX_BYTES, index, true);
  }
  return new Uint8Array(view.buffer);
}

/** Encodes what each request names, once, for every subscriber. */
export function broadcastRoute(codec: Codec, samples: readonly unknown[], batch: number): Route {
  const sampleAt = (request: Uint8Array, offset: number): unknown => {
    let index = 0;
    for (let at = offset + INDEX_BYTES - 1; at >= offset; at--) {
      index = index * 256 + (request[at] as number);
    }
    if (!(index < samples.length)) throw new RangeError("no such sample");
    return samples[index];
  };
  const requested = (request: Payload): unknown => {
    if (typeof request === "string" || request.length > batch * INDEX_BYTES) {
      throw new TypeError("not a publish request");
    }
    if (batch === 1) return sampleAt(request, 0);
    const values: unknown[] = [];
    for (let at = 0; at < request.length; at += INDEX_BYTES) values.push(sampleAt(request, at));
    return values;
  };
  return { fanOut: true, answer: (request) => codec.encode(prepared(codec, requested(request))) };
}

/** Where `serve` offers this format: for one workload by name, or for its first. */
export function routePath({ base, stages }: FormatName, workload?: string): string {
  const format = [base, ...stages].map(encodeURIComponent).join("+");
  return workload === undefined ? `/${format}` : `/${encodeURIComponent(workload)}/${format}`;
}
