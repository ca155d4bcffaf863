import type { Call, Report } from "../worker/protocol.ts";

type Method<Api, Name extends keyof Api> = Extract<Api[Name], (...args: never[]) => unknown>;

export class RemoteError extends Error {
  constructor(
    message: string,
    /** `code` when the codec or its library threw; the others are never the format's verdict. */
    readonly source: "code" | "transport" | "process",
  ) {
    super(message);
  }
}

export interface Channel {
  send(line: string): void;
  stop(): Promise<void>;
}

const TICK_MS = 100;
/** A browser on a busy machine is slow to start. */
const START_MS = 30_000;

/** Calls methods on an object in a child, one at a time, and ends the child if it falls silent. */
export class Remote<Api> {
  /** Why the child is of no more use, once it is not. */
  failure?: RemoteError;
  #pending?: { resolve(value: unknown): void; reject(error: RemoteError): void };
  #started = false;
  /** In ticks and not by the clock, so that a busy or suspended parent blames nobody. */
  #silentTicks = 0;

  constructor(
    private readonly role: string,
    private readonly channel: Channel,
    private readonly silenceMs: number,
  ) {}

  async call<Name extends keyof Api & string>(
    method: Name,
    ...args: Parameters<Method<Api, Name>>
  ): Promise<Awaited<ReturnType<Method<Api, Name>>>> {
    if (this.failure) throw this.failure;
    this.#silentTicks = 0;
    const watch = setInterval(() => this.#tick(), TICK_MS);
    const { promise, ...pending } = Promise.withResolvers<unknown>();
    this.#pending = pending;
    // JSON would turn a trailing undefined into null.
    while (args.length > 0 && args.at(-1) === undefined) args.pop();
    this.channel.send(JSON.stringify({ method, args } satisfies Call));
    try {
      return (await promise) as Awaited<ReturnType<Method<Api, Name>>>;
    } finally {
      clearInterval(watch);
      this.#pending = undefined;
    }
  }

  receive(report: Report): void {
    this.#started = true;
    this.#silentTicks = 0;
    if (report.type === "done") this.#pending?.resolve(report.value);
    if (report.type !== "threw") return;
    if (!this.#pending) this.fail(`threw: ${report.message}`);
    this.#pending?.reject(
      new RemoteError(report.message, report.byTransport ? "transport" : "code"),
    );
  }

  get started(): boolean {
    return this.#started;
  }

  fail(what: string): void {
    this.failure ??= new RemoteError(`the ${this.role} ${what}`, "process");
    this.#pending?.reject(this.failure);
  }

  stop(): Promise<void> {
    return this.channel.stop();
  }

  #tick(): void {
    const limitMs = this.#started ? this.silenceMs : START_MS;
    if (++this.#silentTicks * TICK_MS < limitMs) return;
    this.fail(`stalled: it made no progress for ${Math.round(limitMs / 1000)} s`);
    void this.stop();
  }
}
