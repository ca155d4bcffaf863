import { randomUUID } from "node:crypto";
import { messageOf } from "../errors.ts";
import { type Launcher, serverRuntime } from "../process/launcher.ts";
import { type Remote, RemoteError } from "../process/remote.ts";
import { routePath } from "../transport/routes.ts";
import type { RedisTarget } from "../transport/store/redis.ts";
import type { Client, WarmUp } from "../worker/client.ts";
import { isCodecPhase, type Job, type Peer, type Tally, type Turn } from "../worker/protocol.ts";
import type { Listening, Server, Usage } from "../worker/server.ts";
import { CaseError, type Settings, type Trial } from "./plan.ts";
import type { Ending, LiveCase, Slice } from "./schedule.ts";

export interface Context {
  launcher: Launcher;
  settings: Settings;
  redis?: RedisTarget;
  signal: AbortSignal;
}

/** A client sees its connection drop a moment before the parent learns why. */
const EXIT_NOTICE_MS = 100;

let storesOpened = 0;

/** One case's worker, and its server unless the user named one. */
export class Pair implements LiveCase {
  worker!: Remote<Client>;
  server?: Remote<Server>;
  listening?: Listening;
  /** The job as the worker sees it. */
  job!: Job;

  constructor(
    private readonly context: Context,
    private readonly trial: Trial,
    private readonly plainJob: Job,
    /** What it means when the codec throws: a finding while checking, a failure once timing. */
    private readonly onCodecError: CaseError["status"],
  ) {}

  async startWorker(): Promise<void> {
    const { launcher } = this.context;
    this.job = await launcher.localize(this.plainJob, this.trial.runtime).catch((error) => {
      throw new CaseError("unsupported", messageOf(error));
    });
    this.worker = await launcher.client(this.trial.runtime);
  }

  /** Has the worker build its codec while the server starts. */
  async load(): Promise<void> {
    const loading = await Promise.allSettled([this.worker.call("load", this.job), this.#serve()]);
    for (const step of loading) if (step.status === "rejected") throw step.reason;
  }

  connect(overrides: { connections?: number; port?: number } = {}): Promise<void> {
    const { url, headers, window, rate, stallMs } = this.context.settings;
    const peer: Peer = {
      url: this.#url(overrides.port ?? this.listening?.port),
      headers,
      foreign: url !== undefined,
      client: this.trial.client === "native" ? "native" : "ws",
      connections: overrides.connections ?? this.trial.study.connections,
      window,
      rate,
      stallMs,
    };
    return this.worker.call("connect", peer);
  }

  /** Brings the case to the point where it can be timed. A codec alone needs no server. */
  warmUp(steps: WarmUp[]): Promise<this> {
    return this.guard(async () => {
      await this.startWorker();
      if (steps.every(({ phase }) => isCodecPhase(phase))) await this.worker.call("load", this.job);
      else await this.load().then(() => this.connect());
      await this.worker.call("warmUp", steps);
      return this;
    });
  }

  time(turn: Turn): Promise<Slice> {
    return this.guard(async () => {
      const server = isCodecPhase(turn.phase) ? undefined : this.server;
      const before = await server?.call("usage");
      const { elapsedNs, cpuNs, tally } = await this.worker.call("time", turn);
      const after = await server?.call("usage");
      if (!tally) return { elapsedNs };
      if (before && after) requireSameTraffic(tally, before, after);
      return {
        elapsedNs,
        cpuNs: { client: cpuNs, server: before && after && after.cpuNs - before.cpuNs },
        received: tally.received,
      };
    });
  }

  finish(): Promise<Ending> {
    return this.guard(async () => {
      const { peakRssBytes: client, logs } = await this.worker.call("finish");
      return { peakRssBytes: { client, server: await this.server?.call("peakRssBytes") }, logs };
    });
  }

  async stop(): Promise<void> {
    await Promise.all([this.worker?.stop(), this.server?.stop()]);
  }

  /** Turns whatever goes wrong in a child into this case's outcome, and stops its processes. */
  async guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const isTransport = error instanceof RemoteError && error.source === "transport";
      if (isTransport) await Bun.sleep(EXIT_NOTICE_MS);
      const cause = (isTransport && this.server?.failure) || error;
      await this.stop();
      this.context.signal.throwIfAborted();
      throw cause instanceof RemoteError ? outcomeOf(cause, this.onCodecError) : cause;
    }
  }

  async #serve(): Promise<void> {
    const { launcher, settings, redis } = this.context;
    if (settings.url) return;
    this.server = await launcher.server(this.trial.runtime);
    const job = await launcher.localize(this.plainJob, serverRuntime(this.trial.runtime));
    const store =
      redis && job.scenario === "store"
        ? { ...redis, prefix: `${redis.prefix}${String(storesOpened++).padStart(5, "0")}:` }
        : undefined;
    this.listening = await this.server.call("serve", job, store);
  }

  #url(port: number | undefined): string {
    const { study, format } = this.trial;
    const { url } = this.context.settings;
    if (study.scenario === "store") return `http://127.0.0.1:${port}/store`;
    if (!url) return `ws://127.0.0.1:${port}/`;
    if (study.scenario === "echo") return url;
    const route = new URL(url);
    // `serve` prints its bare origin; a path that the user added already picks a route.
    if (route.pathname === "/") route.pathname = routePath(format.spec, study.workload.name);
    // Cases on other runtimes subscribe to the same path at the same time.
    if (study.scenario === "broadcast") route.searchParams.set("room", randomUUID());
    return route.href;
  }
}

export function outcomeOf(error: RemoteError, onCodecError: CaseError["status"]): CaseError {
  if (error.source !== "code") return new CaseError("failed", error.message);
  const reason = onCodecError === "failed" ? `the codec threw: ${error.message}` : error.message;
  return new CaseError(onCodecError, reason);
}

function requireSameTraffic(sent: Tally, before: Usage, after: Usage): void {
  const frames = after.frames - before.frames;
  const binaryBytes = after.binaryBytes - before.binaryBytes;
  if (frames === sent.frames && binaryBytes === sent.binaryBytes) return;
  throw new CaseError(
    "failed",
    `the client sent ${sent.frames} frames (${sent.binaryBytes} binary bytes), ` +
      `but the server received ${frames} (${binaryBytes})`,
  );
}
