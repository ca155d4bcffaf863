import type { Codec, Payload } from "../../../codec/formats/format.ts";
import { prepared } from "../../../codec/formats/format.ts";
import { toUtf8 } from "../../../codec/formats/utf8.ts";
import { MIB } from "../../../support/limits.ts";
import type { CaseSpec, Range } from "../../protocol/case.ts";
import { scenarioNamed } from "../../scenarios/index.ts";
import { chunked } from "../codec.ts";
import { heartbeat } from "../heartbeat.ts";
import { greatestCommonDivisor } from "./dealer.ts";

/** One WebSocket message: a sample, or a batch of them. */
export interface EncodedFrame {
  sampleIndexes: number[];
  /** What `encode` takes. */
  value: unknown;
  /** What `encode` gave, copied out of the codec's reach. */
  payload: Payload;
  /** The payload, as UTF-8 if it is text. */
  bytes: Uint8Array;
  /** What the client sends in place of the payload, in a scenario that has such requests. */
  request?: Uint8Array;
}

const SLAB_BYTES = MIB / 4;
/** Batches that straddle the end of the samples are all different, so their cache needs a bound. */
const MAX_CACHED_BYTES = 128 * MIB;

/** The samples as an endless stream of frames, in their order. All of this work is untimed. */
export class Replay {
  readonly #order: number[];
  readonly #cache = new Map<number, EncodedFrame>();
  #cachedBytes = 0;
  #slab = allocate(0);

  constructor(
    private readonly codec: Codec,
    private readonly samples: readonly unknown[],
    private readonly spec: CaseSpec,
  ) {
    this.#order = spec.replayed ?? samples.map((_, index) => index);
  }

  get length(): number {
    return this.#order.length;
  }

  get isText(): boolean {
    return typeof this.frames({ start: 0, count: 1 })[0]?.payload === "string";
  }

  get passFrames(): number {
    return this.length / greatestCommonDivisor(this.length, this.spec.batch);
  }

  /** Every sample once; the last batch may be short. */
  onePass(): EncodedFrame[] {
    return chunked(this.#order, this.spec.batch).map((indexes) => this.#build(indexes));
  }

  frames({ start, count }: Range): EncodedFrame[] {
    const { batch } = this.spec;
    const frames: EncodedFrame[] = [];
    for (let done = 0; done < count; done += batch) {
      frames.push(this.#frame((start + done) % this.length, Math.min(batch, count - done)));
    }
    return frames;
  }

  #frame(position: number, size: number): EncodedFrame {
    const key = (size - 1) * this.length + position;
    const cached = this.#cache.get(key);
    if (cached) return cached;
    if (this.#cachedBytes > MAX_CACHED_BYTES) {
      this.#cache.clear();
      this.#cachedBytes = 0;
    }
    const frame = this.#build(
      Array.from({ length: size }, (_, at) => this.#order[(position + at) % this.length] as number),
    );
    this.#cache.set(key, frame);
    this.#cachedBytes += frame.bytes.length;
    return frame;
  }

  #build(sampleIndexes: number[]): EncodedFrame {
    heartbeat();
    const messages = sampleIndexes.map((index) => this.samples[index]);
    const value = prepared(this.codec, this.spec.batch === 1 ? messages[0] : messages);
    const encoded = this.codec.encode(value);
    const bytes = this.#copy(bytesOf(encoded));
    return {
      sampleIndexes,
      value,
      payload: typeof encoded === "string" ? encoded : bytes,
      bytes,
      request: scenarioNamed(this.spec.scenario).request?.(sampleIndexes),
    };
  }

  /** Copies into a shared chunk, which is how a socket delivers bytes. */
  #copy(bytes: Uint8Array): Uint8Array {
    if (bytes.length > this.#slab.length) this.#slab = allocate(Math.max(bytes.length, SLAB_BYTES));
    this.#slab.set(bytes);
    const copy = this.#slab.subarray(0, bytes.length);
    this.#slab = this.#slab.subarray(bytes.length);
    return copy;
  }
}

export function bytesOf(payload: Payload): Uint8Array {
  return typeof payload === "string" ? toUtf8(payload) : payload;
}

export function allocate(size: number): Uint8Array {
  return "Buffer" in globalThis ? globalThis.Buffer.alloc(size) : new Uint8Array(size);
}
