import type { Codec, Payload } from "../../../codec/formats/format.ts";
import type { Phase } from "../../protocol/case.ts";
import type { Verified } from "../../protocol/client.ts";
import { TransportError } from "../../transport/socket.ts";
import { keep } from "./codec-loops.ts";
import { decodeAlike, samePayload } from "./compare.ts";
import { Connections, type Exchange } from "./connections.ts";
import { type Driver, type DriverContext, messagesIn } from "./driver.ts";
import type { EncodedFrame } from "./replay.ts";

const ALTERED = "the server's reply is not the message that was sent: it altered or dropped one";

export async function openDriver(context: DriverContext): Promise<Driver> {
  const connections = new Connections(context);
  await connections.open();
  return new SocketDriver(context, connections);
}

/** Times an exchange from its answer number `from` to its answer number `to`. */
function clockBetween(
  from: number,
  to: number,
  timed: Exchange,
): { exchange: Exchange; elapsedMs(): number } {
  let [answers, startMs, endMs] = [0, 0, 0];
  const onAnswer: Exchange["onAnswer"] = (data, index) => {
    timed.onAnswer(data, index);
    if (++answers === from) startMs = performance.now();
    if (answers === to) endMs = performance.now();
  };
  return { exchange: { ...timed, onAnswer }, elapsedMs: () => endMs - startMs };
}

class SocketDriver implements Driver {
  constructor(
    private readonly context: DriverContext,
    private readonly connections: Connections,
  ) {}

  async send(
    phase: Phase,
    frames: readonly EncodedFrame[],
    padding: number,
  ): ReturnType<Driver["send"]> {
    const { spec, scenario, options } = this.context;
    const copies = scenario.fansOut ? options.connections : 1;
    const exchange = this.#exchange(phase, frames);
    const clock =
      padding > 0
        ? clockBetween(padding * copies, (frames.length - padding) * copies, exchange)
        : undefined;
    const counts = await this.connections.run(clock?.exchange ?? exchange);
    if (!scenario.route && counts.sentLength !== counts.answeredLength) {
      throw new TransportError(
        `sent ${counts.sentLength} bytes but received ${counts.answeredLength}`,
      );
    }
    // One frame can be a short batch.
    const missing = frames.length * spec.batch - messagesIn(frames);
    return {
      frames: counts.sent,
      binaryBytes: counts.binaryBytes,
      received: (counts.answers - 2 * padding * copies) * spec.batch - missing * copies,
      timedMs: clock?.elapsedMs(),
    };
  }

  async verify(frames: readonly EncodedFrame[], decoder: Codec): Promise<Verified> {
    const exchange = this.#compared(this.#plain("roundTrip", frames), frames);
    const before = this.connections.wireBytes();
    await this.connections.run({
      ...exchange,
      onAnswer: (data, index) => {
        exchange.onAnswer(data, index);
        this.#requireSameValue(decoder, frames[index] as EncodedFrame, data);
      },
    });
    const after = this.connections.wireBytes();
    return {
      wireBytes: before &&
        after && { sent: after.sent - before.sent, received: after.received - before.received },
      extensions: this.connections.extensions,
      greetings: this.connections.greetings,
    };
  }

  close(): void {
    this.connections.close();
  }

  #exchange(phase: Phase, frames: readonly EncodedFrame[]): Exchange {
    const plain = this.#plain(phase, frames);
    const exchange = this.context.options.foreign ? this.#compared(plain, frames) : plain;
    return phase === "paced" ? this.#paced(exchange, frames) : exchange;
  }

  /**
   * The phases share these functions. With a pair for each, a change of phase would make the engine
   * discard the socket's optimized code, and the next slices would time its recompiling.
   */
  #plain(phase: Phase, frames: readonly EncodedFrame[]): Exchange {
    const { codec, scenario, options, spec, log } = this.context;
    const isFloor = phase === "floor";
    // Latency runs from before the encode to after the decode.
    const latency = phase === "latency" ? log("latency") : undefined;
    let startMs = 0;
    return {
      frames: frames.length,
      // `--window` counts messages, and an exchange counts frames.
      window: latency ? 1 : Math.ceil(options.window / spec.batch),
      payloadAt: (index) => {
        const { payload, request, value } = frames[index] as EncodedFrame;
        if (latency) startMs = performance.now();
        return isFloor ? payload : (request ?? codec.encode(value));
      },
      answerLengthAt: scenario.request
        ? (index) => (frames[index] as EncodedFrame).payload.length
        : undefined,
      onAnswer: (data) => {
        keep(isFloor ? data : codec.decode(data));
        latency?.recordMs(performance.now() - startMs);
      },
    };
  }

  #compared(exchange: Exchange, frames: readonly EncodedFrame[]): Exchange {
    const { scenario, codec } = this.context;
    if (!scenario.route) return this.#echoed(exchange);
    return {
      ...exchange,
      onAnswer: (data, index) => {
        const frame = frames[index] as EncodedFrame;
        // Other bytes may still be right: two runtimes can compress one message differently.
        if (!samePayload(data, frame.payload)) this.#requireSameValue(codec, frame, data);
        exchange.onAnswer(data, index);
      },
    };
  }

  #requireSameValue(codec: Codec, { payload, request }: EncodedFrame, reply: Payload): void {
    const { spec, scenario, schema, options } = this.context;
    // A lossy format changes a message again when the server re-encodes it.
    const route = request ? undefined : scenario.route?.(codec, [], spec.batch);
    const expected = route?.answer?.(payload) ?? payload;
    const server = `the server at ${new URL(options.url).origin}`;
    if (request && samePayload(reply, request)) {
      throw new TransportError(
        `${server} echoes each request, so it cannot do the ${scenario.name} scenario; ` +
          `start one with \`wirebench serve --scenario ${scenario.name}\``,
      );
    }
    try {
      if (decodeAlike(schema, codec, expected, reply)) return;
    } catch {
      throw new TransportError(`${server} sent a reply that does not decode in this format`);
    }
    throw new TransportError(ALTERED);
  }

  /** Holds each payload until its echo arrives, and compares the two. */
  #echoed(exchange: Exchange): Exchange {
    const awaited = new Map<number, Payload>();
    return {
      ...exchange,
      payloadAt: (index) => {
        const payload = exchange.payloadAt(index);
        awaited.set(index, payload);
        return payload;
      },
      onAnswer: (data, index) => {
        const payload = awaited.get(index) as Payload;
        awaited.delete(index);
        if (!samePayload(data, payload)) throw new TransportError(ALTERED);
        exchange.onAnswer(data, index);
      },
    };
  }

  /**
   * Open loop: latency runs from when a message was due, so a stall counts against every message
   * that it holds up. A batch leaves when its last message is due, and the others wait for it.
   */
  #paced(exchange: Exchange, frames: readonly EncodedFrame[]): Exchange {
    const { spec, options, log } = this.context;
    const [latency, lateness] = [log("latency"), log("lateness")];
    const gapMs = 1000 / (options.rate as number);
    const startMs = performance.now();
    const sizeAt = (index: number): number => (frames[index] as EncodedFrame).sampleIndexes.length;
    const dueMsAt = (index: number): number =>
      startMs + (index * spec.batch + sizeAt(index)) * gapMs;
    return {
      ...exchange,
      dueMsAt,
      payloadAt: (index) => {
        lateness.recordMs(performance.now() - dueMsAt(index));
        return exchange.payloadAt(index);
      },
      onAnswer: (data, index) => {
        exchange.onAnswer(data, index);
        const lateMs = performance.now() - dueMsAt(index);
        for (let waited = 0; waited < sizeAt(index); waited++) {
          latency.recordMs(lateMs + waited * gapMs);
        }
      },
    };
  }
}
