import type { TimelineFrame } from "../../capture/timeline/timeline.ts";
import type { Capture } from "../../capture/workload.ts";
import { partsOf } from "../../codec/formats/format-name.ts";
import { type Flow, type Flows, ticksFor } from "../../result/deployment.ts";
import type { Case } from "../../result/result.ts";
import { sum } from "../../support/statistics.ts";
import type { PlannedFormat } from "../plan/plan.ts";
import { joinMessages } from "../protocol/frames.ts";
import type { Session } from "../runner/session.ts";
import { framedBytes, frameHeaderBytes } from "../transport/frame-size.ts";
import type { DeflateSettings } from "./deflate.ts";
import { deflateFactors, deflateOnce } from "./engines.ts";
import { flowOf, SAVED_TICKS_MS } from "./flow.ts";
import { isHeartbeat, type Traffic, trafficOf } from "./traffic.ts";

/** What deflate adds at most to a short payload that it cannot shrink. */
const STORED_BLOCK_BYTES = 6;

/** A frame's payload in some format. Absent where that format sends no such frame. */
type PayloadOf = (frame: TimelineFrame) => Uint8Array | undefined;

const asCaptured: PayloadOf = ({ payload }) => payload;

/** Works out what a capture's clients would receive in each format. */
export class Egress {
  readonly traffic: Traffic;
  /** Whether the capture has the size of every frame on the socket. */
  readonly isObserved: boolean;
  /** By socket, the indexes of the frames that the client received. */
  readonly #received: number[][];
  readonly #ticksMs: number[];
  #observedFactor?: Promise<number>;

  constructor(
    private readonly session: Session,
    private readonly capture: Capture,
  ) {
    const { frames, sockets, seconds } = capture.timeline;
    this.traffic = trafficOf(capture.timeline);
    this.#received = sockets.map(() => []);
    for (const [at, { direction, socket }] of frames.entries()) {
      if (direction === "receive") this.#received[socket]?.push(at);
    }
    const received = frames.filter(({ direction }) => direction === "receive");
    this.isObserved = received.length > 0 && received.every((one) => one.wireBytes);
    const { clientRate, delay } = session.settings;
    const speed = clientRate && seconds ? (clientRate * seconds) / this.traffic.messages : 1;
    const wanted = ticksFor(delay).map((tickMs) => tickMs * speed);
    this.#ticksMs = [...new Set([...SAVED_TICKS_MS, ...wanted])].sort((a, b) => a - b);
  }

  /** A format that keeps today's socket compression keeps the window that was negotiated. */
  deflateFor({ name, spec }: PlannedFormat, socket = 0): DeflateSettings | undefined {
    if (!spec.compression) return undefined;
    const today = this.#keepsSocket(name) && this.capture.timeline.sockets[socket]?.compression;
    return {
      takeover: spec.compression === "takeover",
      ...(today && { windowBits: Math.max(9, today.windowBits) }),
    };
  }

  /** Whether the capture itself shows this format's bytes, so that no stack's figure may change them. */
  settles({ name, spec }: PlannedFormat): boolean {
    return spec.compression ? this.isObserved && this.#keepsSocket(name) : this.#keepsCodec(name);
  }

  /** The indexes of the messages that the client receives at a steady rate. */
  get steadySamples(): number[] {
    return this.capture.timeline.frames.flatMap((frame) =>
      frame.direction === "receive" && this.traffic.isSteady(frame) ? frame.samples : [],
    );
  }

  /** Today's frames, each by its index. */
  todaysBytes(today: PlannedFormat): Promise<Float64Array> {
    return this.isObserved ? Promise.resolve(this.#observed()) : this.#sizes(today, asCaptured);
  }

  /** `messages` are the samples in this format, and `batches` the `steadySamples` under `--batch`. */
  async of(
    format: PlannedFormat,
    messages: Uint8Array[],
    batches?: Uint8Array[],
  ): Promise<Pick<Case, "egress" | "flows">> {
    const { frames } = this.capture.timeline;
    const encoded = (frame: TimelineFrame) => frame.samples.map((at) => messages[at] as Uint8Array);
    const keepsCodec = this.#keepsCodec(format.name);
    const payloadOf: PayloadOf = keepsCodec
      ? asCaptured
      : (frame) => (frame.attachment ? undefined : joinMessages(encoded(frame), frame.envelope));
    const isToday = format.name === this.capture.capturedFormat;
    const sizes = await (isToday ? this.todaysBytes(format) : this.#corrected(format, payloadOf));
    const flows: Flows = { plain: flowOf(this.traffic, sizes, this.#ticksMs) };

    if (keepsCodec && frames.some((one) => one.minified && one.direction === "receive")) {
      const minified = await this.#corrected(format, (one) => one.minified ?? one.payload);
      flows.minified = flowOf(this.traffic, minified, this.#ticksMs);
    }
    const deflate = this.deflateFor(format);
    if (deflate && !this.settles(format)) {
      const busiest = this.#received.reduce((a, b) => (b.length > a.length ? b : a), []);
      const payloads = this.#payloads(
        busiest.filter((at) => this.traffic.isSteady(frames[at] as TimelineFrame)),
        payloadOf,
      ).map(([, payload]) => payload);
      flows.deflateFactors = await deflateFactors(this.session, payloads, deflate);
    } else if (deflate) flows.observedFactor = await this.#factorOf(format);

    const received = frames.filter(({ direction }) => direction === "receive");
    const count = sum(received.map(({ samples }) => samples.length));
    if (count === 0) return { flows };
    if (batches) flows.batched = await this.#batched(format, batches, sizes);
    const { wireBytes, maxBytes } = flows.batched ?? flows.plain;
    const meanOf = (payloads: Uint8Array[], of: number) =>
      sum(payloads.map(({ length }) => length)) / of;
    return {
      flows,
      egress: {
        payloadBytes: batches
          ? meanOf(batches, this.traffic.messages)
          : meanOf(received.flatMap(encoded), count),
        wireBytes: batches ? wireBytes : sizes.reduce((a, b) => a + b, 0) / count,
        maxBytes,
      },
    };
  }

  #keepsCodec(format: string): boolean {
    return partsOf(format).codec === partsOf(this.capture.capturedFormat).codec;
  }

  #keepsSocket(format: string): boolean {
    return partsOf(format).socket === partsOf(this.capture.capturedFormat).socket;
  }

  #observed(): Float64Array {
    return Float64Array.from(this.capture.timeline.frames, ({ direction, wireBytes = 0 }) =>
      direction === "receive" ? wireBytes : 0,
    );
  }

  *#payloads(indexes: number[], payloadOf: PayloadOf): Generator<[number, Uint8Array]> {
    for (const at of indexes) {
      const payload = payloadOf(this.capture.timeline.frames[at] as TimelineFrame);
      if (payload) yield [at, payload];
    }
  }

  /** Each socket has a compressor of its own. `factor` scales what that gives. */
  async #sizes(format: PlannedFormat, payloadOf: PayloadOf, factor = 1): Promise<Float64Array> {
    const wireBytes = new Float64Array(this.capture.timeline.frames.length);
    for (const [socket, indexes] of this.#received.entries()) {
      const sent = [...this.#payloads(indexes, payloadOf)];
      const payloads = sent.map(([, payload]) => payload);
      const deflate = this.deflateFor(format, socket);
      const sizes = deflate && (await deflateOnce(this.session, payloads, deflate));
      for (const [place, [at, { length }]] of sent.entries()) {
        const framed = (size: number): number => size + frameHeaderBytes(size);
        const own = framed(sizes?.[place] ?? length);
        wireBytes[at] = Math.min(own * factor, Math.max(own, framed(length + STORED_BLOCK_BYTES)));
      }
    }
    return wireBytes;
  }

  /** Where today's compressor was observed, it does as much better or worse on any other format. */
  async #corrected(format: PlannedFormat, payloadOf: PayloadOf): Promise<Float64Array> {
    if (!format.spec.compression || !this.settles(format)) return this.#sizes(format, payloadOf);
    return this.#sizes(format, payloadOf, await this.#factorOf(format));
  }

  #factorOf(format: PlannedFormat): Promise<number> {
    const total = (sizes: Float64Array): number => sizes.reduce((a, b) => a + b, 0);
    this.#observedFactor ??= this.#sizes(format, asCaptured).then(
      (calculated) => total(this.#observed()) / total(calculated),
    );
    return this.#observedFactor;
  }

  /** Each batch leaves with its last message. Heartbeats, the opening and the uploads stay as they are. */
  async #batched(
    format: PlannedFormat,
    batches: Uint8Array[],
    unbatched: Float64Array,
  ): Promise<Flow> {
    const { frames } = this.capture.timeline;
    const isBatched = (frame: TimelineFrame): boolean =>
      frame.direction === "receive" && this.traffic.isSteady(frame) && !isHeartbeat(frame);
    const { envelope } = frames.find(isBatched) as TimelineFrame;
    const payloads = batches.map((batch) => joinMessages([batch], envelope));
    const deflate = this.deflateFor(format);
    const sizes = deflate
      ? await deflateOnce(this.session, payloads, deflate)
      : payloads.map(({ length }) => length);
    let [seen, sent] = [0, 0];
    const wireBytes = unbatched.map((own, at) => {
      const frame = frames[at] as TimelineFrame;
      if (!isBatched(frame)) return own;
      seen += frame.samples.length;
      const full =
        seen === this.traffic.messages
          ? sizes.length
          : Math.floor(seen / this.session.settings.batch);
      const bytes = framedBytes(sizes.slice(sent, full)).received;
      sent = full;
      return bytes;
    });
    return flowOf(this.traffic, wireBytes, []);
  }
}
