import type { Socket } from "node:net";
import { InputError, messageOf } from "../../support/errors.ts";
import { MIB } from "../../support/limits.ts";
import type { Message } from "./har-text.ts";
import { HarWriter } from "./har-writer.ts";
import { now } from "./meter.ts";
import type { RecordSettings } from "./options.ts";

const FLUSH_MS = 200;

export interface Counts {
  sockets: number;
  receive: number;
  send: number;
  /** Of the payloads. */
  bytes: number;
}

export interface RecordControl {
  /** Ends the recording, which is then saved like any other. */
  signal?: AbortSignal;
  /** Recording has begun. A relay gives its `ws://` address. */
  onStart?(address?: string): void;
  /** Called a few times a second. */
  onCounts?(counts: Counts): void;
  /** Called once for each distinct warning. */
  onWarning?(text: string): void;
}

export type OnMessage = (message: Message) => void;

/** Takes what the client or the relay sees, counts and saves it, and stops at the limits. */
export class Recording implements Disposable {
  /** Aborts when the recording is over, and the sockets should close. */
  readonly stopped: AbortSignal;
  readonly #stop = new AbortController();
  readonly #counts: Counts = { sockets: 0, receive: 0, send: 0, bytes: 0 };
  readonly #warnings = new Set<string>();
  readonly #timers: Timer[] = [];
  readonly #settings: RecordSettings & { out: string; maxBytes: number };
  readonly #control: RecordControl;
  #har: HarWriter | undefined;
  #failure: InputError | undefined;
  #stoppedAt: number | undefined;

  constructor(
    settings: RecordSettings & { out: string; maxBytes: number },
    control: RecordControl,
  ) {
    this.#settings = settings;
    this.#control = control;
    this.stopped = AbortSignal.any([this.#stop.signal, control.signal ?? []].flat());
    this.stopped.addEventListener("abort", () => {
      this.#stoppedAt = now();
    });
  }

  /** The client has connected, or the relay is listening at `address`. */
  start(address?: string): void {
    // A relay that cannot write must fail before it gives out its address.
    this.#write((har) => har.flush());
    if (this.#failure) return;
    this.#control.onStart?.(address);
    const tick = (): void => {
      this.#write((har) => har.flush());
      this.#control.onCounts?.({ ...this.#counts });
    };
    this.#timers.push(setInterval(tick, FLUSH_MS));
    const seconds = this.#settings.for;
    if (seconds) this.#timers.push(setTimeout(() => this.#stop.abort(), seconds * 1000));
  }

  /** The handshake on `stream` has succeeded, and `extensions` is the server's answer. */
  addSocket(stream: Socket, url: URL, extensions: string): OnMessage {
    if (this.stopped.aborted) return () => {};
    const { messages = Infinity, send = [], listen, maxBytes } = this.#settings;
    const counts = this.#counts;
    const handshake = { url, extensions, isRelayed: listen !== undefined, time: now() };
    const entry = this.#write((har) => har.addSocket(handshake));
    stream.once("close", () => entry?.end(now()));
    counts.sockets++;
    return (message) => {
      if (this.stopped.aborted) return;
      const fits = this.#write(() => entry?.add(message));
      if (fits) {
        counts[message.direction]++;
        counts.bytes += message.payload.length;
      } else if (!this.#failure) {
        this.warn(`Stopped at ${maxBytes / MIB} MiB, the largest file that wirebench reads.`);
      }
      if (!fits || counts.send + counts.receive >= messages + send.length) this.#stop.abort();
    };
  }

  warn(text: string): void {
    if (!this.#warnings.has(text)) this.#control.onWarning?.(text);
    this.#warnings.add(text);
  }

  finish(): Counts {
    // Interrupted while connecting, so there is nothing to save.
    if (!this.#har && !this.#failure) this.stopped.throwIfAborted();
    this.#write((har) => har.finish(this.#stoppedAt ?? now()));
    if (this.#failure) throw this.#failure;
    try {
      this.#har?.joinEntries();
    } catch (error) {
      this.warn(
        `Every message is saved, but other tools will show a socket in several parts, since joining them failed: ${messageOf(error)}`,
      );
    }
    return this.#counts;
  }

  [Symbol.dispose](): void {
    this.#timers.forEach(clearTimeout);
    this.#har?.close();
  }

  /** Socket events write to the file, so a failure stops the recording and `finish` throws it. */
  #write<T>(action: (har: HarWriter) => T): T | undefined {
    if (this.#failure) return;
    const { out, force = false, maxBytes } = this.#settings;
    try {
      // Opened on first use, so that a failure to connect leaves no file, and replaces none.
      this.#har ??= new HarWriter(out, force, maxBytes);
      return action(this.#har);
    } catch (error) {
      const remedy = this.#har
        ? "It holds every socket up to then. Make room there, or choose another --out."
        : "Choose another --out.";
      this.#failure = new InputError(`Cannot write ${out}: ${messageOf(error)}\n${remedy}`);
      this.#stop.abort();
    }
  }
}
