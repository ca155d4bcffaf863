import { addAbortListener, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { Subprocess } from "bun";
import { killGroup } from "./kill.ts";

export type Spawned = Subprocess<"pipe", "pipe", "pipe">;

interface SupervisorOptions {
  /** An empty folder to take as the scratch folder. */
  scratch?: string;
  /** Otherwise, where to make one. */
  out?: string;
  signal?: AbortSignal;
}

/** Owns a command's child processes and its scratch folder. An abort ends the children. */
export class ProcessSupervisor implements AsyncDisposable {
  readonly dir: string;
  readonly #children = new Set<Spawned>();
  readonly #reaper: Subprocess<"pipe", "ignore", "ignore">;
  readonly #onAbort?: Disposable;
  #closed = false;

  constructor({ scratch, out = tmpdir(), signal }: SupervisorOptions = {}) {
    signal?.throwIfAborted();
    this.dir = scratch ?? mkdtempSync(resolve(out, ".wirebench-"));
    this.#onAbort = signal && addAbortListener(signal, () => this.stopAll());
    this.#reaper = Bun.spawn([process.execPath, join(import.meta.dirname, "reaper.ts"), this.dir], {
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
  }

  /** Children get process groups of their own, so Ctrl-C reaches only the parent. */
  spawn(command: string[], env: Record<string, string> = {}, cwd?: string): Spawned {
    if (this.#closed) throw new Error("interrupted");
    const child = Bun.spawn(command, {
      stdio: ["pipe", "pipe", "pipe"],
      detached: true,
      cwd,
      env: { ...process.env, BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(this.dir, "bun"), ...env },
    });
    this.#children.add(child);
    this.#tellReaper(child.pid);
    void child.exited.then(() => {
      killGroup(child.pid);
      this.#children.delete(child);
      if (!this.#closed) this.#tellReaper(-child.pid);
    });
    return child;
  }

  async stop(child: Spawned): Promise<void> {
    if (this.#children.has(child)) killGroup(child.pid);
    await child.exited;
  }

  async stopAll(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#children].map((child) => this.stop(child)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#onAbort?.[Symbol.dispose]();
    await this.stopAll();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
    this.#reaper.kill("SIGKILL");
    await this.#reaper.exited;
  }

  #tellReaper(pid: number): void {
    sendLine(this.#reaper, String(pid));
  }
}

/** A write to a child that has died is not an error here: its exit is reported by itself. */
export function sendLine({ stdin }: Pick<Spawned, "stdin">, line: string): void {
  const write = async (): Promise<void> => {
    await Promise.all([stdin.write(`${line}\n`), stdin.flush()]);
  };
  write().catch(() => {});
}

export async function readLines(
  stream: ReadableStream<Uint8Array>,
  onLine: (line: string) => void,
): Promise<void> {
  await once(createInterface(Readable.from(stream)).on("line", onLine), "close");
}
