import { type Api, type Reply, toLine } from "../protocol/messages.ts";

export class ChildError extends Error {
  constructor(
    message: string,
    /** Only a `codec` error says something about the format. */
    readonly source: "codec" | "transport" | "process",
  ) {
    super(message);
  }
}

export interface Channel {
  /** With `core`, the child starts on the request there, if it can. */
  send(line: string, core?: number): void;
  stop(): Promise<void>;
}

export interface Watch {
  /** What messages call the child. */
  role: string;
  /** How long it may be silent during a request. */
  silenceMs: number;
  /** Gets each line that it prints besides its replies. */
  onOutput(line: string): void;
}

const TICK_MS = 100;
/** A browser on a busy machine is slow to start. */
const START_MS = 30_000;

/** The parent's end of the protocol. It ends a child that falls silent during a request. */
export class Child<Of extends Api> {
  /** Why the child is of no more use, once it is not. */
  failure?: ChildError;
  /** Whether it has replied at all. */
  started = false;
  #pending?: { resolve(value: unknown): void; reject(error: ChildError): void };
  /** Counted in ticks and not by the clock, so that a suspended parent does not blame its child. */
  #silentTicks = 0;

  constructor(
    private readonly channel: Channel,
    private readonly watch: Watch,
  ) {}

  async request<Type extends keyof Of>(
    type: Type,
    fields: Of[Type]["request"],
    core?: number,
  ): Promise<Of[Type]["answer"]> {
    if (this.failure) throw this.failure;
    this.#silentTicks = 0;
    const timer = setInterval(() => this.#tick(), TICK_MS);
    const { promise, ...pending } = Promise.withResolvers<unknown>();
    this.#pending = pending;
    this.channel.send(toLine({ type, ...fields }), core);
    try {
      return await promise;
    } finally {
      clearInterval(timer);
      this.#pending = undefined;
    }
  }

  receive(line: string): void {
    let reply: Reply;
    try {
      reply = JSON.parse(line) ?? {};
    } catch {
      this.fail("sent a reply that is not JSON");
      return;
    }
    this.started = true;
    this.#silentTicks = 0;
    if (reply.type === "done") this.#pending?.resolve(reply.value);
    if (reply.type !== "error") return;
    for (const line of reply.stack?.split("\n") ?? []) this.watch.onOutput(line);
    if (!this.#pending) this.fail(`threw: ${reply.message}`);
    this.#pending?.reject(new ChildError(reply.message, reply.transport ? "transport" : "codec"));
  }

  fail(what: string): void {
    this.failure ??= new ChildError(`the ${this.watch.role} ${what}`, "process");
    this.#pending?.reject(this.failure);
  }

  stop(): Promise<void> {
    return this.channel.stop();
  }

  #tick(): void {
    const limitMs = this.started ? this.watch.silenceMs : START_MS;
    if (++this.#silentTicks * TICK_MS < limitMs) return;
    this.fail(`stalled: it made no progress for ${Math.round(limitMs / 1000)} s`);
    void this.stop();
  }
}
