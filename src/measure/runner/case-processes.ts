import { randomUUID } from "node:crypto";
import { CaseError, type CasePlan } from "../plan/plan.ts";
import { type Child, ChildError } from "../process/child.ts";
import { type CaseSpec, isCodecPhase, type Slice } from "../protocol/case.ts";
import type { ClientApi, ClientTraffic } from "../protocol/client.ts";
import type { Listening, ServerApi, Usage } from "../protocol/server.ts";
import { saveLatencies } from "../stats/latency.ts";
import { routePath } from "../transport/route.ts";
import { loadServer, type ServerFacts } from "./load-server.ts";
import { type Pipeline, paddingFor } from "./pipeline.ts";
import type { RunningCase, RunTotals, Timing } from "./schedule.ts";
import type { Session } from "./session.ts";
import { startServer } from "./start-server.ts";

/** A client sees its connection drop a moment before the parent learns why. */
const EXIT_NOTICE_MS = 100;

let storesOpened = 0;

/** One case's client, and its server unless the user named one. */
export class CaseProcesses implements RunningCase {
  client!: Child<ClientApi>;
  server?: Child<ServerApi>;
  listening?: Listening;
  serverFacts?: ServerFacts;
  /** Until then, a codec that throws is unsupported. Afterwards it has failed. */
  passedCheck = false;
  #pipeline?: Pipeline;
  /** The server's totals after the last slice, if that one was counted. */
  #usage?: Usage;

  constructor(
    private readonly session: Session,
    private readonly plan: CasePlan,
    private readonly spec: CaseSpec,
  ) {}

  async start(): Promise<void> {
    const starts = await Promise.allSettled([this.#startClient(), this.#startServer()]);
    for (const start of starts) if (start.status === "rejected") throw start.reason;
  }

  /** Starts a case that has passed its check. */
  startChecked(pipeline: Pipeline | undefined): Promise<this> {
    this.passedCheck = true;
    this.#pipeline = pipeline;
    return this.guard(async () => {
      await this.start();
      if (!this.session.settings.codecOnly) await this.connect({ window: pipeline?.window });
      return this;
    });
  }

  async connect({
    connections = this.plan.connections,
    port = this.listening?.port,
    window = this.session.settings.window,
  } = {}): Promise<void> {
    const { url, header = {}, rate, stallMs } = this.session.settings;
    await this.client.request("connect", {
      url: this.#url(port),
      headers: header,
      foreign: url !== undefined,
      client: this.plan.client === "native" ? "native" : "ws",
      connections,
      window,
      rate,
      stallMs,
    });
  }

  time(slice: Slice, core?: number): Promise<Timing> {
    const { phase, count } = slice;
    return this.guard(async () => {
      if (phase === "serverEncode" || phase === "serverDecode") {
        return this.#timeServer(slice, core);
      }
      const server = isCodecPhase(phase) || slice.warmUp ? undefined : this.server;
      const isPipelined = !slice.warmUp && (phase === "roundTrip" || phase === "floor");
      const padding = this.#pipeline && isPipelined ? paddingFor(this.#pipeline, count) : 0;
      const before = server && (this.#usage ?? (await server.request("usage", {})));
      const request = { ...slice, padding };
      const { elapsedNs, cpuNs, traffic } = await this.client.request("time", request, core);
      const after = await server?.request("usage", {});
      this.#usage = after;
      if (!traffic) return { elapsedNs };
      if (before && after) requireSameTraffic(traffic, before, after);
      return {
        elapsedNs,
        cpuNs: { client: cpuNs, server: before && after && after.cpuNs - before.cpuNs },
        received: traffic.received,
      };
    });
  }

  settle(): Promise<number> {
    return this.guard(() => this.client.request("settle", {}));
  }

  finish(): Promise<RunTotals> {
    return this.guard(async () => {
      const { peakRssBytes: client, logs } = await this.client.request("finish", {});
      const usage = await this.server?.request("usage", { collect: true });
      return {
        peakRssBytes: { client, server: usage?.peakRssBytes },
        logs: Object.fromEntries(logs.map(([name, counts]) => [name, saveLatencies(counts)])),
      };
    });
  }

  async stop(): Promise<void> {
    await Promise.all([this.client?.stop(), this.server?.stop()]);
  }

  /** Turns whatever goes wrong in a child into this case's outcome, and stops its processes. */
  async guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const isTransport = error instanceof ChildError && error.source === "transport";
      if (isTransport) await Bun.sleep(EXIT_NOTICE_MS);
      const cause = (isTransport && this.server?.failure) || error;
      await this.stop();
      this.session.settings.signal?.throwIfAborted();
      throw cause instanceof ChildError ? caseErrorOf(cause, this.passedCheck) : cause;
    }
  }

  async #startClient(): Promise<void> {
    const { launcher } = this.session;
    const { runtime } = this.plan;
    this.client = await launcher.client(runtime);
    await this.client.request("load", { spec: await launcher.localize(this.spec, runtime) });
  }

  async #startServer(): Promise<void> {
    const { launcher, settings, redis } = this.session;
    const { server, scenario, format } = this.plan;
    if (settings.url || settings.codecOnly) return;
    this.server = await startServer(launcher, server);
    if (server.timesItself || scenario.route || scenario.transport === "http") {
      this.serverFacts = await loadServer(
        this.session,
        this.server,
        this.plan,
        this.spec,
        !this.passedCheck,
      );
    }
    this.listening = await this.server.request("serve", {
      scenario: scenario.name,
      compression: format.spec.compression,
      redis: redis && {
        url: redis.url,
        prefix: `${redis.prefix}${String(storesOpened++).padStart(5, "0")}:`,
      },
    });
  }

  /** The server counts frames, and a slice counts messages. */
  async #timeServer({ phase, start, count }: Slice, core?: number): Promise<Timing> {
    const { batch } = this.spec;
    if (!this.server || !this.plan.server.timesItself) return { elapsedNs: 0 };
    const frames = Math.ceil(count / batch);
    const request = {
      phase: phase === "serverEncode" ? "encode" : "decode",
      start: Math.floor(start / batch),
      count: frames,
    } as const;
    const { elapsedNs } = await this.server.request("time", request, core);
    return { elapsedNs: (elapsedNs * count) / (frames * batch) };
  }

  #url(port: number | undefined): string {
    const { workload, scenario, format } = this.plan;
    const { url } = this.session.settings;
    if (scenario.transport === "http") return `http://127.0.0.1:${port}/store`;
    if (!url) return `ws://127.0.0.1:${port}/`;
    if (!scenario.route) return url;
    const route = new URL(url);
    // `serve` prints its bare origin; a path that the user added already picks a route.
    if (route.pathname === "/") route.pathname = routePath(format.spec, workload.name);
    // Cases on other runtimes subscribe to the same path at the same time.
    if (scenario.fansOut) route.searchParams.set("room", randomUUID());
    return route.href;
  }
}

export function caseErrorOf(error: ChildError, passedCheck = false): CaseError {
  if (error.source !== "codec") return new CaseError("failed", error.message);
  if (passedCheck) return new CaseError("failed", `the codec threw: ${error.message}`);
  return new CaseError("unsupported", error.message);
}

function requireSameTraffic(sent: ClientTraffic, before: Usage, after: Usage): void {
  const frames = after.frames - before.frames;
  const binaryBytes = after.binaryBytes - before.binaryBytes;
  if (frames === sent.frames && binaryBytes === sent.binaryBytes) return;
  throw new CaseError(
    "failed",
    `the client sent ${sent.frames} frames (${sent.binaryBytes} binary bytes), ` +
      `but the server received ${frames} (${binaryBytes})`,
  );
}
