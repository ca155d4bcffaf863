import type { Payload } from "../../../codec/formats/format.ts";
import { fromUtf8 } from "../../../codec/formats/utf8.ts";
import { messageOf } from "../../../support/errors.ts";
import { WINDOW_BYTES } from "../../protocol/case.ts";
import {
  CLOSE_UNDECODABLE,
  connectionFailure,
  type Socket,
  TransportError,
  type WireBytes,
} from "../../transport/socket.ts";
import { chunked } from "../codec.ts";
import { heartbeat, watchForStall } from "../heartbeat.ts";
import { Dealer } from "./dealer.ts";
import type { DriverContext } from "./driver.ts";

/** An unbroken sequence of frames, each of which must be answered. */
export interface Exchange {
  frames: number;
  /** The most frames that may await an answer. */
  window: number;
  payloadAt(index: number): Payload;
  /** The length of each answer, where that is not the payload's. */
  answerLengthAt?(index: number): number;
  /** When a frame may leave, on the clock of `performance.now`. */
  dueMsAt?(index: number): number;
  onAnswer(data: Payload, index: number): void;
}

interface Counts {
  sent: number;
  answers: number;
  /** Bytes for binary frames, and UTF-16 units for text, which are free to count. */
  sentLength: number;
  answeredLength: number;
  binaryBytes: number;
}

const CONNECTING_AT_ONCE = 50;
const CLOSE_REASONS: Record<number, string> = {
  [CLOSE_UNDECODABLE]: ", as it could not decode or encode a message",
  1009: ", as a frame was too big for it",
};
const PROBE = '{"wirebench":"probe"}';

/** A case's connections. It keeps a bounded window of frames in flight and accounts for each. */
export class Connections {
  readonly #sockets: Socket[] = [];
  readonly #dealer: Dealer;
  #onMessage: (data: Payload, socketIndex: number) => void = () => this.#onUnasked();
  #onFailure: (error: unknown) => void = () => {};
  #failure: unknown;
  /** How many frames a foreign server sent before its first echo. */
  greetings = 0;

  constructor(private readonly context: DriverContext) {
    const { scenario, options, passFrames } = context;
    this.#dealer = new Dealer(scenario.fansOut ? 1 : options.connections, passFrames);
  }

  get extensions(): string {
    return (this.#sockets[0] as Socket).extensions;
  }

  /** Of the first connection. */
  wireBytes(): WireBytes | undefined {
    return this.#sockets[0]?.wireBytes?.();
  }

  close(): void {
    for (const socket of this.#sockets) socket.close();
  }

  /** Frames go to the connections in turn. In a broadcast, the first asks and all are answered. */
  run(exchange: Exchange): Promise<Counts> {
    const sockets = this.#sockets;
    const dealer = this.#dealer;
    const copies = this.context.scenario.fansOut ? sockets.length : 1;
    const answersBySocket = new Uint32Array(sockets.length);
    const counts = { sent: 0, answers: 0, sentLength: 0, answeredLength: 0, binaryBytes: 0 };
    // An answer may be longer or shorter than expected, so each gives back what it took.
    const lengths = new Uint32Array(exchange.frames);
    let awaitedLength = 0;
    let isRefillDue = false;
    let timer: ReturnType<typeof setTimeout> | undefined;

    const hasRoom = (): boolean => {
      const awaited = counts.sent * copies - counts.answers;
      if (awaited === 0) return true;
      return awaited <= (exchange.window - 1) * copies && awaitedLength < WINDOW_BYTES;
    };
    const wake = (): void => {
      timer = undefined;
      this.#guard(fill);
    };
    // Sending from inside each answer nests so deep that the engine stops inlining the socket's
    // code, which costs a quarter more. Writes wait for the end of the tick either way.
    const refill = (): void => {
      isRefillDue = false;
      this.#guard(fill);
    };
    const fill = (): void => {
      while (counts.sent < exchange.frames && hasRoom()) {
        const index = counts.sent;
        const earlyMs = exchange.dueMsAt ? exchange.dueMsAt(index) - performance.now() : 0;
        if (earlyMs > 0) {
          timer ??= setTimeout(wake, earlyMs);
          return;
        }
        const payload = exchange.payloadAt(index);
        counts.sent++;
        const length = exchange.answerLengthAt?.(index) ?? payload.length;
        lengths[index] = length;
        awaitedLength += length * copies;
        counts.sentLength += length * copies;
        if (typeof payload !== "string") counts.binaryBytes += payload.length;
        (sockets[dealer.connectionOf(index)] as Socket).send(payload);
        heartbeat();
      }
    };

    return this.#during<Counts>(
      (finish) => {
        this.#onMessage = (data, socketIndex) => {
          const index = dealer.frameOf(socketIndex, (answersBySocket[socketIndex] as number)++);
          if (index >= counts.sent) return this.#onUnasked();
          counts.answers++;
          counts.answeredLength += data.length;
          awaitedLength -= lengths[index] as number;
          exchange.onAnswer(data, index);
          heartbeat();
          if (counts.answers === exchange.frames * copies) return finish(counts);
          if (!isRefillDue) queueMicrotask(refill);
          isRefillDue = true;
        };
        fill();
      },
      () => (counts.answers < counts.sent * copies ? counts.answers : undefined),
      () => `sent ${counts.sent} frames but received ${counts.answers} of ${counts.sent * copies}`,
    ).finally(() => {
      clearTimeout(timer);
      dealer.endExchange(exchange.frames);
    });
  }

  async open(): Promise<void> {
    const { spec, scenario, options, isText } = this.context;
    const { client, connections, foreign, url, headers } = options;
    const { connect } = await (client === "ws"
      ? import("../../transport/ws-client.ts")
      : import("../../transport/native-client.ts"));
    const mayGreet = foreign && !scenario.route;
    if (mayGreet) this.#onMessage = () => this.greetings++;

    const open = (socketIndex: number): Promise<Socket> =>
      connect({
        url,
        headers,
        compression: spec.format.compression,
        onMessage: (data) => {
          try {
            // Many echo servers send text back in a binary frame.
            const asSent = isText && typeof data !== "string" ? fromUtf8(data) : data;
            this.#onMessage(asSent, socketIndex);
          } catch (error) {
            this.#fail(error);
          }
        },
        onClose: (code) => this.#fail(closedByServer(code)),
      }).catch((error) => {
        // A client that refuses the URL itself may quote it.
        throw error instanceof TransportError ? error : connectionFailure(url, messageOf(error));
      });
    const indexes = Array.from({ length: connections }, (_, index) => index);
    for (const group of chunked(indexes, CONNECTING_AT_ONCE)) {
      const endWatch = watchForStall(Infinity, noProgress, noProgress);
      this.#sockets.push(...(await Promise.all(group.map(open)).finally(endWatch)));
    }
    if (mayGreet) await this.#skipGreetings(isText);
  }

  /** Sends a probe on each connection, and discards whatever arrives before its echo. */
  #skipGreetings(isText: boolean): Promise<void> {
    const waiting = new Set(this.#sockets.keys());
    return this.#during<void>(
      (finish) => {
        this.#onMessage = (data, socketIndex) => {
          const text = typeof data === "string" ? data : fromUtf8(data);
          if (text === PROBE) waiting.delete(socketIndex);
          else this.greetings++;
          if (waiting.size === 0) finish();
        };
        const probe = isText ? PROBE : new TextEncoder().encode(PROBE);
        for (const socket of this.#sockets) socket.send(probe);
      },
      () => waiting.size,
      () =>
        this.greetings > 0
          ? "the server replies, but its replies are not echoes"
          : "the server accepted the connection, but echoed nothing",
    );
  }

  /** Runs one exchange to its end: its own, a failed connection, or a stall. */
  #during<T>(
    start: (finish: (value: T) => void) => void,
    progress: () => number | undefined,
    describeStall: () => string,
  ): Promise<T> {
    const { stallMs } = this.context.options;
    const endWatch = watchForStall(stallMs, progress, () =>
      this.#fail(new TransportError(`${describeStall()}, after waiting ${stallMs / 1000} s`)),
    );
    return new Promise<T>((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#onFailure = reject;
      this.#guard(() =>
        start((value) => {
          this.#onMessage = () => this.#onUnasked();
          resolve(value);
        }),
      );
    }).finally(endWatch);
  }

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #onUnasked(): void {
    this.#fail(new TransportError("the server sent a frame that is not the echo of any message"));
  }

  /** The first failure stands, and ends this exchange or the next. */
  #fail(error: unknown): void {
    this.#failure ??= error;
    this.#onMessage = () => {};
    this.#onFailure(this.#failure);
  }
}

function noProgress(): undefined {}

function closedByServer(code: number): TransportError {
  const why = CLOSE_REASONS[code] ?? "";
  return new TransportError(`the server closed the connection (code ${code})${why}`);
}
