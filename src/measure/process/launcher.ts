import { createHash } from "node:crypto";
import { join, relative } from "node:path";
import { MIB } from "../../support/limits.ts";
import { type Control, forEachPausing } from "../../support/progress.ts";
import type { CaseSpec } from "../protocol/case.ts";
import type { ClientApi, DeflateApi } from "../protocol/client.ts";
import { type Api, PROTOCOL_VERSION, REPLY_MARK } from "../protocol/messages.ts";
import { isSharedLine, type Samples, sampleLines } from "../protocol/samples.ts";
import type { ServerApi } from "../protocol/server.ts";
import { launchBrowser } from "./browser.ts";
import { bundlePage, bundlePlugin, bundleWorkers, type WORKERS } from "./bundle.ts";
import { Child, type Watch } from "./child.ts";
import { wakeOn } from "./cores.ts";
import { flagsFor, type Runtime } from "./runtimes.ts";
import { type ProcessSupervisor, readLines, sendLine } from "./supervisor.ts";

/** How long a server may leave a message unanswered. */
export const STALL_MS = 5000;
/** Longer than a client waits for its server, so that it can say who stalled before it is ended. */
const SILENCE_OVER_STALL = 1.4;
/** A child is silent while it reads its samples and builds a codec from them. */
const LOADING_MS_PER_MIB = 500;

/** How to start a child process. */
export interface Program {
  command: string[];
  env?: Record<string, string>;
  cwd?: string;
}

/** Starts clients and servers, and gives them their files in a form that they can load. */
export class Launcher {
  readonly #made = new Map<string, Promise<unknown>>();
  #files = 0;
  #largestSamplesBytes = 0;

  constructor(
    readonly supervisor: ProcessSupervisor,
    private readonly options: Control & { stallMs?: number } = {},
  ) {}

  async client(runtime: Runtime): Promise<Child<ClientApi>> {
    if (runtime.kind !== "chromium") {
      return this.#start("worker", await this.workerProgram("client", runtime));
    }
    await this.once("page", () => bundlePage(join(this.supervisor.dir, "page")));
    return checkVersion(launchBrowser(this.supervisor, runtime.path, this.#watch("browser")));
  }

  server(program: Program): Promise<Child<ServerApi>> {
    return this.#start("server", program);
  }

  async deflater(runtime: Runtime): Promise<Child<DeflateApi>> {
    return this.#start("worker", await this.workerProgram("deflate", runtime));
  }

  async workerProgram(name: (typeof WORKERS)[number], runtime: Runtime): Promise<Program> {
    const { dir } = this.supervisor;
    await this.once("workers", () => bundleWorkers(join(dir, "workers")));
    return {
      command: [runtime.path, ...flagsFor(runtime), join(dir, "workers", `${name}.mjs`)],
      env: { DENO_DIR: join(dir, "deno"), DENO_NO_UPDATE_CHECK: "1" },
    };
  }

  /** A path in the scratch folder that nothing else has. */
  newPath(name: string): string {
    return join(this.supervisor.dir, `${this.#files++}-${name}`);
  }

  async writeSamples(samples: Samples): Promise<{ path: string; digest: string }> {
    const path = this.newPath("samples.ndjson");
    const hash = createHash("sha256");
    const file = Bun.file(path).writer({ highWaterMark: MIB });
    await forEachPausing(sampleLines(samples), this.options, (line) => {
      if (!isSharedLine(line)) hash.update(line);
      file.write(line);
    });
    await file.end();
    this.#largestSamplesBytes = Math.max(this.#largestSamplesBytes, Bun.file(path).size);
    return { path, digest: hash.digest("hex").slice(0, 16) };
  }

  /** The case with its files as this runtime reaches them. */
  async localize(spec: CaseSpec, { kind }: Runtime): Promise<CaseSpec> {
    if (kind === "bun") return spec;
    const target = kind === "chromium" ? "browser" : "node";
    const reach = (path: string): string =>
      target === "browser" ? relative(this.supervisor.dir, path) : path;
    const source = spec.format.pluginPath;
    const bundled =
      source &&
      (await this.once(`${target} ${source}`, () =>
        bundlePlugin(source, this.newPath("plugin"), target),
      ));
    const format = { ...spec.format, pluginPath: bundled && reach(bundled) };
    return { ...spec, samplesPath: reach(spec.samplesPath), format };
  }

  /** Makes a thing that several children share the first time that its key is asked for. */
  once<T>(key: string, make: () => Promise<T>): Promise<T> {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as Promise<T>;
  }

  #start<Of extends Api>(role: string, { command, env, cwd }: Program): Promise<Child<Of>> {
    const spawned = this.supervisor.spawn(command, env, cwd);
    const watch = this.#watch(role);
    const child = new Child<Of>(
      {
        send: (line, core) => wakeOn(core, spawned.pid, () => sendLine(spawned, line)),
        stop: () => this.supervisor.stop(spawned),
      },
      watch,
    );
    const replies = readLines(spawned.stdout, (line) => {
      if (line.startsWith(REPLY_MARK)) child.receive(line.slice(REPLY_MARK.length));
      else watch.onOutput(line);
    });
    // Once it has started, what a child prints may quote the user's messages.
    const startLines: string[] = [];
    const errors = readLines(spawned.stderr, (line) => {
      watch.onOutput(line);
      if (!child.started && line.trim()) startLines.push(line.trim());
    });
    void Promise.allSettled([spawned.exited, replies, errors]).then(() => {
      const { signalCode, exitCode } = spawned;
      const how = signalCode ? `was killed by ${signalCode}` : `exited with status ${exitCode}`;
      const cause = startLines.find((line) => /error/i.test(line)) ?? startLines[0];
      child.fail(cause && !child.started ? `${how}: ${cause}` : how);
    });
    return checkVersion(child);
  }

  #watch(role: string): Watch {
    const { stallMs = STALL_MS, onProgress } = this.options;
    const loadingMs = (this.#largestSamplesBytes / MIB) * LOADING_MS_PER_MIB;
    return {
      role,
      silenceMs: stallMs * SILENCE_OVER_STALL + loadingMs,
      onOutput: (line) => line && onProgress?.({ type: "output", text: `${role}: ${line}` }),
    };
  }
}

async function checkVersion<Of extends Api>(child: Child<Of>): Promise<Child<Of>> {
  const { protocol } = ((await child.request("describe", {})) ?? {}) as { protocol?: number };
  if (protocol === PROTOCOL_VERSION) return child;
  child.fail(`speaks protocol version ${protocol}, and wirebench speaks ${PROTOCOL_VERSION}`);
  throw child.failure;
}
