import type { Codec, Payload } from "../formats/format.ts";
import { reencode } from "../transport/routes.ts";
import { TransportError } from "../transport/socket.ts";
import { keep } from "./codec-loops.ts";
import { type Crossing, type Driver, type DriverContext, messagesIn } from "./driver.ts";
import { Link, type Stretch } from "./link.ts";
import type { Phase, Tally } from "./protocol.ts";
import type { Frame } from "./replay.ts";
import { decodeAlike, samePayload } from "./sameness.ts";

const ALTERED = "the server's reply is not the message that was sent: it altered or dropped one";

export async function openSocketDriver(context: DriverContext): Promise<Driver> {
  return new SocketDriver(context, await Link.open(context));
}

class SocketDriver implements Driver {
  constructor(
    private readonly context: DriverContext,
    private readonly link: Link,
  ) {}

  async send(phase: Phase, frames: readonly Frame[]): Promise<Tally> {
    const { job, peer } = this.context;
    const counts = await this.link.run(this.#stretch(phase, frames));
    if (job.scenario === "echo" && counts.sentLength !== counts.answeredLength) {
      throw new TransportError(
        `sent ${counts.sentLength} bytes but received ${counts.answeredLength}`,
      );
    }
    const copies = job.scenario === "broadcast" ? peer.connections : 1;
    // Only the last frame can be a short batch.
    const missing = frames.length * job.batch - messagesIn(frames);
    return {
      frames: counts.sent,
      binaryBytes: counts.binaryBytes,
      received: counts.answers * job.batch - missing * copies,
    };
  }

  async verify(frames: readonly Frame[], decoder: Codec): Promise<Crossing> {
    const stretch = this.#compared(this.#plain(frames), frames);
    const before = this.link.wireBytes();
    await this.link.run({
      ...stretch,
      onAnswer: (data, index) => {
        stretch.onAnswer(data, index);
        this.#requireSameValue(decoder, frames[index] as Frame, data);
      },
    });
    const after = this.link.wireBytes();
    return {
      wireBytes: before &&
        after && { sent: after.sent - before.sent, received: after.received - before.received },
      extensions: this.link.extensions,
      greetings: this.link.greetings,
    };
  }

  close(): void {
    this.link.close();
  }

  #stretch(phase: Phase, frames: readonly Frame[]): Stretch {
    const plain = phase === "floor" ? this.#floor(frames) : this.#plain(frames);
    const stretch = this.context.peer.foreign ? this.#compared(plain, frames) : plain;
    if (phase === "latency") return this.#oneAtATime(stretch);
    return phase === "paced" ? this.#paced(stretch, frames) : stretch;
  }

  #plain(frames: readonly Frame[]): Stretch {
    const { codec, job } = this.context;
    const isBroadcast = job.scenario === "broadcast";
    return {
      frames: frames.length,
      window: this.#window(),
      payloadAt: isBroadcast
        ? (index) => (frames[index] as Frame).request as Uint8Array
        : (index) => codec.encode((frames[index] as Frame).value),
      answerLengthAt: isBroadcast ? (index) => (frames[index] as Frame).payload.length : undefined,
      onAnswer: (data) => keep(codec.decode(data)),
    };
  }

  #floor(frames: readonly Frame[]): Stretch {
    return {
      frames: frames.length,
      window: this.#window(),
      payloadAt: (index) => (frames[index] as Frame).payload,
      onAnswer: keep,
    };
  }

  #compared(stretch: Stretch, frames: readonly Frame[]): Stretch {
    const { job, codec } = this.context;
    if (job.scenario === "echo") return this.#echoed(stretch);
    return {
      ...stretch,
      onAnswer: (data, index) => {
        const frame = frames[index] as Frame;
        // Other bytes may still be right: two runtimes can compress one message differently.
        if (!samePayload(data, frame.payload)) this.#requireSameValue(codec, frame, data);
        stretch.onAnswer(data, index);
      },
    };
  }

  #requireSameValue(codec: Codec, { payload }: Frame, reply: Payload): void {
    const { job, schema } = this.context;
    const expected = job.scenario === "decode" ? reencode(codec, payload) : payload;
    if (!decodeAlike(schema, codec, expected, reply)) throw new TransportError(ALTERED);
  }

  /** Holds each payload until its echo arrives, and compares the two. */
  #echoed(stretch: Stretch): Stretch {
    const awaited = new Map<number, Payload>();
    return {
      ...stretch,
      payloadAt: (index) => {
        const payload = stretch.payloadAt(index);
        awaited.set(index, payload);
        return payload;
      },
      onAnswer: (data, index) => {
        const payload = awaited.get(index) as Payload;
        awaited.delete(index);
        if (!samePayload(data, payload)) throw new TransportError(ALTERED);
        stretch.onAnswer(data, index);
      },
    };
  }

  /** Latency runs from before the encode to after the decode. */
  #oneAtATime(stretch: Stretch): Stretch {
    const latency = this.context.log("latency");
    let startMs = 0;
    return {
      ...stretch,
      window: 1,
      payloadAt: (index) => {
        startMs = performance.now();
        return stretch.payloadAt(index);
      },
      onAnswer: (data, index) => {
        stretch.onAnswer(data, index);
        latency.recordMs(performance.now() - startMs);
      },
    };
  }

  /**
   * Open loop: latency runs from when a message was due, so a stall counts against every message
   * that it holds up. A batch leaves when its last message is due, and the others wait for it.
   */
  #paced(stretch: Stretch, frames: readonly Frame[]): Stretch {
    const { job, peer, log } = this.context;
    const [latency, lateness] = [log("latency"), log("lateness")];
    const gapMs = 1000 / (peer.rate as number);
    const startMs = performance.now();
    const sizeAt = (index: number): number => (frames[index] as Frame).sampleIndexes.length;
    const dueMsAt = (index: number): number =>
      startMs + (index * job.batch + sizeAt(index)) * gapMs;
    return {
      ...stretch,
      dueMsAt,
      payloadAt: (index) => {
        lateness.recordMs(performance.now() - dueMsAt(index));
        return stretch.payloadAt(index);
      },
      onAnswer: (data, index) => {
        stretch.onAnswer(data, index);
        const lateMs = performance.now() - dueMsAt(index);
        for (let waited = 0; waited < sizeAt(index); waited++) {
          latency.recordMs(lateMs + waited * gapMs);
        }
      },
    };
  }

  /** `--window` counts messages, and a stretch counts frames. */
  #window(): number {
    return Math.ceil(this.context.peer.window / this.context.job.batch);
  }
}
