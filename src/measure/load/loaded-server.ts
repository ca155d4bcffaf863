import type { TimelineFrame } from "../../capture/timeline/timeline.ts";
import { partsOf } from "../../codec/formats/format-name.ts";
import { findStack, runtimeOf } from "../../stacks/index.ts";
import { ZLIB } from "../../stacks/stack.ts";
import { CONNECT_TIMEOUT_MS } from "../../support/limits.ts";
import { sum } from "../../support/statistics.ts";
import { deflatedSizes } from "../egress/deflate.ts";
import { sampleOf } from "../egress/engines.ts";
import type { Egress } from "../egress/index.ts";
import { type CasePlan, specOf } from "../plan/plan.ts";
import type { Child } from "../process/child.ts";
import { joinMessages } from "../protocol/frames.ts";
import { REPLAY, type ServerApi, SOCKET_IO_EVENT } from "../protocol/server.ts";
import { loadServer } from "../runner/load-server.ts";
import type { Session } from "../runner/session.ts";
import { readFrames, type Sized, type SizedWorkload } from "../runner/sizes.ts";
import { startServer } from "../runner/start-server.ts";
import { framedBytes } from "../transport/frame-size.ts";
import { TransportError } from "../transport/socket.ts";
import { clientFrame, Drain } from "./drain.ts";
import { type Entry, packEntries, type Schedule } from "./schedule.ts";

const OPENING_AT_ONCE = 50;
const POLL_MS = 2;

/** What the server spent on one schedule, and what its clients saw. */
export interface Spent {
  cpuNs: number;
  elapsedNs: number;
  bytes: number;
  reads: number;
}

/** One option's stack, in a process of its own, with its clients. */
export class LoadedServer {
  #child?: Child<ServerApi>;
  #drain!: Drain;
  /** The samples in this format. */
  #messages: Uint8Array[] = [];
  readonly #uploads = new Map<number, Uint8Array | undefined>();
  readonly #isSocketIo: boolean;
  readonly #isJson: boolean;
  /** The samples are socket.io's events. */
  readonly #events: boolean;

  /** `plan.server` is the one that runs the stack. */
  constructor(
    private readonly session: Session,
    private readonly workload: SizedWorkload,
    readonly plan: CasePlan,
    readonly tickMs?: number,
  ) {
    const { capture, samples } = plan.workload;
    this.#isSocketIo = plan.stack === "socket.io";
    this.#isJson = partsOf(plan.format.name).codec === "json";
    this.#events =
      (capture?.timeline.envelopes.some(({ name }) => name === "socket.io") ?? false) &&
      samples.every(Array.isArray);
  }

  get connections(): number {
    return this.#drain.connections;
  }

  /** How many messages it takes to use all of a connection's compressor, whose buffer is two windows. */
  get messagesToFill(): number {
    const { format, stack } = this.plan;
    if (format.spec.compression !== "takeover") return 1;
    const { windowBits } = findStack(stack)?.compression?.deflate ?? ZLIB;
    const meanBytes = sum(this.#messages.map(({ length }) => length)) / this.#messages.length;
    return Math.ceil(2 ** (windowBits + 1) / (meanBytes + 1));
  }

  async start(): Promise<void> {
    const { session, workload, plan, tickMs } = this;
    const { compression } = plan.format.spec;
    this.#child = await startServer(session.launcher, plan.server);
    await loadServer(session, this.#child, plan, specOf(plan, workload.samplesPath, 1), false);
    const { port } = await this.#child.request("serve", {
      scenario: REPLAY,
      compression,
      tickMs,
      stack: this.#isSocketIo ? plan.stack : runtimeOf(plan.stack),
      events: this.#events,
    });
    const greeting = this.#isSocketIo
      ? {
          path: "/socket.io/?EIO=4&transport=websocket",
          text: this.#isJson ? "40" : '40{"wirebench":""}',
        }
      : { path: "/" };
    this.#drain = new Drain(port, greeting, compression !== undefined);
    this.#messages = await readFrames(this.#sized.messagesPath as string);
    await this.connect(1);
    if (compression && !this.#drain.compresses)
      throw new TransportError("the server did not compress");
  }

  /** Opens connections until there are this many. */
  async connect(connections: number): Promise<void> {
    while (this.connections < connections) {
      const length = Math.min(OPENING_AT_ONCE, connections - this.connections);
      const { promise: stalled, reject } = Promise.withResolvers<never>();
      const timer = setTimeout(
        reject,
        CONNECT_TIMEOUT_MS,
        new TransportError("a handshake timed out"),
      );
      const opened = Promise.all(Array.from({ length }, () => this.#drain.open()));
      await Promise.race([opened, stalled]).finally(() => clearTimeout(timer));
    }
  }

  /** Ends when every message has arrived. In a dry one the server only wakes. */
  async replay(
    { sends, uploads, deliveries }: Omit<Schedule, "messages">,
    dry = false,
  ): Promise<Spent> {
    const child = this.#child as Child<ServerApi>;
    const schedulePath = this.session.launcher.newPath("schedule");
    await Bun.write(schedulePath, packEntries(sends));
    const frames = dry
      ? []
      : uploads.map(({ frame }) => frame.samples.map((at) => this.#upload(at)));
    const { totals } = this.#drain;
    const before = { ...totals, ...(await child.request("usage", {})) };
    const startMs = performance.now();
    const uploadAll = async (): Promise<void> => {
      for (const [at, some] of frames.entries()) {
        const { dueMs, connection } = uploads[at] as Entry;
        const earlyMs = dueMs - (performance.now() - startMs);
        if (earlyMs > 0) await Bun.sleep(earlyMs);
        for (const bytes of some) if (bytes) this.#drain.upload(connection, bytes);
      }
    };
    await Promise.all([child.request("replay", { schedulePath, dry }), uploadAll()]);
    await this.#untilReceived(before.messages + (dry ? 0 : deliveries));
    const elapsedNs = (performance.now() - startMs) * 1e6;
    const { cpuNs } = await child.request("usage", {});
    return {
      cpuNs: cpuNs - before.cpuNs,
      elapsedNs,
      bytes: totals.bytes - before.bytes,
      reads: totals.reads - before.reads,
    };
  }

  /**
   * The bytes that the stack sends for the start of the stream, over those that were calculated for
   * it. This must come first, while the first connection's compressor is fresh.
   */
  async bytesFactor(egress: Egress, stream: readonly TimelineFrame[]): Promise<number | undefined> {
    const { format, stack } = this.plan;
    // socket.io's own bytes are among the capture's envelope, if its samples are events.
    const envelope = this.#isSocketIo && this.#events ? this.#socketIoPrefix : undefined;
    const payloadOf = ({ samples }: TimelineFrame): Uint8Array =>
      joinMessages(
        samples.map((at) => this.#messages[at] as Uint8Array),
        envelope,
      );
    const received = stream.values().filter(({ direction }) => direction === "receive");
    const frames = sampleOf(received, (frame) => payloadOf(frame).length);
    if (egress.settles(format) || frames.length === 0) return undefined;

    const sends = frames.map((frame) => ({ dueMs: 0, connection: 0, frame }));
    const { bytes } = await this.replay({ sends, uploads: [], deliveries: sends.length });
    const deflate = egress.deflateFor(format);
    // A negotiated window is in the calculation already, so the stack's own must not count again.
    const windowBits = deflate?.windowBits && findStack(stack)?.compression?.deflate.windowBits;
    const payloads = frames.map(payloadOf);
    const sizes = deflate
      ? await deflatedSizes(payloads, { ...deflate, windowBits })
      : payloads.map(({ length }) => length);
    return bytes / framedBytes(sizes).received;
  }

  async residentBytes(): Promise<number | undefined> {
    return (await this.#child?.request("usage", { collect: true }))?.rssBytes;
  }

  async stop(): Promise<void> {
    await this.#child?.stop();
    this.#drain?.close();
  }

  get #sized(): Sized {
    return this.workload.sizedAs(this.plan) as Sized;
  }

  get #socketIoPrefix(): Uint8Array {
    return this.#isJson ? Buffer.from("42") : Uint8Array.of(0);
  }

  /** Absent for a socket.io client's reply, which the server would take only if it had asked. */
  #upload(sample: number): Uint8Array | undefined {
    if (this.#uploads.has(sample)) return this.#uploads.get(sample);
    let payload = this.#messages[sample] as Uint8Array;
    let { isText } = this.#sized.sizes;
    if (this.#isSocketIo) {
      const isEvent = typeof (this.plan.workload.samples[sample] as unknown[])?.[0] === "string";
      if (this.#events && !isEvent) return undefined;
      const [open, close] =
        this.#isJson && !this.#events ? [`["${SOCKET_IO_EVENT}",`, "]"] : ["", ""];
      payload = Buffer.concat([
        this.#socketIoPrefix,
        Buffer.from(open),
        payload,
        Buffer.from(close),
      ]);
      isText = this.#isJson;
    }
    const frame = clientFrame(payload, isText, this.#drain.compresses);
    this.#uploads.set(sample, frame);
    return frame;
  }

  async #untilReceived(messages: number): Promise<void> {
    const { stallMs, signal } = this.session.settings;
    const { totals } = this.#drain;
    for (
      let [bytes, stillMs] = [totals.bytes, 0];
      totals.messages < messages;
      bytes = totals.bytes
    ) {
      await Bun.sleep(POLL_MS);
      signal?.throwIfAborted();
      stillMs = totals.bytes === bytes ? stillMs + POLL_MS : 0;
      if (this.#drain.failure) break;
      if (stillMs > stallMs + (this.tickMs ?? 0)) {
        throw new TransportError(`${messages - totals.messages} messages never arrived`);
      }
    }
    if (this.#drain.failure) throw this.#drain.failure;
  }
}
