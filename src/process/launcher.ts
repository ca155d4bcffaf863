import { createHash } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { MIB } from "../limits.ts";
import type { Client } from "../worker/client.ts";
import { type Input, inputLines } from "../worker/input.ts";
import { type Job, REPORT_MARK } from "../worker/protocol.ts";
import type { Server } from "../worker/server.ts";
import { launchBrowser } from "./browser.ts";
import { bundlePage, bundlePlugin, bundleWorkers } from "./bundle.ts";
import { type Nursery, readLines, sendLine } from "./nursery.ts";
import { Remote } from "./remote.ts";
import { type Runtime, THIS_BUN } from "./runtimes.ts";

/** Longer than a worker waits for its peer, so that it can say who stalled before it is ended. */
const SILENCE_OVER_STALL = 1.4;
/** A worker is silent while it reads its samples and builds a codec from them. */
const LOADING_MS_PER_MIB = 500;

/** Starts workers and servers on any runtime, and gives them their files in a form they can load. */
export class Launcher {
  readonly #bundles = new Map<string, Promise<unknown>>();
  #files = 0;
  #largestInputBytes = 0;

  constructor(
    readonly nursery: Nursery,
    private readonly stallMs: number,
  ) {}

  async client(runtime: Runtime): Promise<Remote<Client>> {
    if (runtime.kind !== "chromium") return this.#start("worker", "client.mjs", runtime);
    await this.#once("page", () => bundlePage(join(this.nursery.dir, "page")));
    return launchBrowser(this.nursery, runtime.path, this.#silenceMs());
  }

  server(runtime: Runtime): Promise<Remote<Server>> {
    return this.#start("server", "server.mjs", serverRuntime(runtime));
  }

  writeInput(input: Input): { path: string; digest: string } {
    const path = join(this.nursery.dir, `input-${this.#files++}.ndjson`);
    const hash = createHash("sha256");
    const file = openSync(path, "w");
    let [pending, length] = ["", 0];
    const flush = (): void => {
      hash.update(pending);
      writeFileSync(file, pending);
      length += pending.length;
      pending = "";
    };
    for (const line of inputLines(input)) {
      pending += line;
      if (pending.length > MIB) flush();
    }
    flush();
    closeSync(file);
    this.#largestInputBytes = Math.max(this.#largestInputBytes, length);
    return { path, digest: hash.digest("hex").slice(0, 16) };
  }

  /** The job with its files as this runtime reaches them. */
  async localize(job: Job, { kind }: Runtime): Promise<Job> {
    if (kind === "bun") return job;
    const target = kind === "chromium" ? "browser" : "node";
    const reach = (path: string): string =>
      target === "browser" ? relative(this.nursery.dir, path).replaceAll("\\", "/") : path;
    const source = job.format.pluginPath;
    const bundled =
      source &&
      (await this.#once(`${target} ${source}`, () =>
        bundlePlugin(source, join(this.nursery.dir, `plugin-${this.#files++}`), target),
      ));
    const format = { ...job.format, pluginPath: bundled && reach(bundled) };
    return { ...job, inputPath: reach(job.inputPath), format };
  }

  async #start<Api>(role: string, script: string, runtime: Runtime): Promise<Remote<Api>> {
    const { nursery } = this;
    const workers = join(nursery.dir, "workers");
    await this.#once("workers", () => bundleWorkers(workers));
    const child = nursery.spawn([runtime.path, ...flagsFor(runtime), join(workers, script)], {
      DENO_DIR: join(nursery.dir, "deno"),
      DENO_NO_UPDATE_CHECK: "1",
    });
    const remote = new Remote<Api>(
      role,
      { send: (line) => sendLine(child, line), stop: () => nursery.stop(child) },
      this.#silenceMs(),
    );
    const reports = readLines(child.stdout, (line) => {
      if (line.startsWith(REPORT_MARK)) remote.receive(JSON.parse(line.slice(REPORT_MARK.length)));
    });
    // Once it has started, what a child prints may quote the user's messages.
    let startError = "";
    const errors = readLines(child.stderr, (line) => {
      if (!remote.started && /error/i.test(line)) startError ||= `: ${line.trim()}`;
    });
    void Promise.allSettled([child.exited, reports, errors]).then(() => {
      const { signalCode, exitCode } = child;
      const how = signalCode ? `was killed by ${signalCode}` : `exited with status ${exitCode}`;
      remote.fail(remote.started ? how : how + startError);
    });
    return remote;
  }

  #silenceMs(): number {
    return this.stallMs * SILENCE_OVER_STALL + (this.#largestInputBytes / MIB) * LOADING_MS_PER_MIB;
  }

  #once<T>(key: string, make: () => Promise<T>): Promise<T> {
    if (!this.#bundles.has(key)) this.#bundles.set(key, make());
    return this.#bundles.get(key) as Promise<T>;
  }
}

/** A browser talks to Bun; every other runtime is at both ends. */
export function serverRuntime(client: Runtime): Runtime {
  return client.kind === "chromium" ? THIS_BUN : client;
}

function flagsFor({ kind, version }: Runtime): string[] {
  if (kind === "bun") return ["--no-install"];
  if (kind === "deno") {
    return [
      "run",
      "-A",
      "--quiet",
      "--no-lock",
      "--node-modules-dir=manual",
      "--v8-flags=--expose-gc",
    ];
  }
  const lacksWebSocket = Number.parseInt(version, 10) < 22;
  return ["--expose-gc", "--no-warnings", ...(lacksWebSocket ? ["--experimental-websocket"] : [])];
}
