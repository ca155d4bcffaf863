import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Subprocess } from "bun";
import { killGroup } from "./kill.ts";

export type Child = Subprocess<"pipe", "pipe", "pipe">;

/** Owns a command's child processes and its scratch folder. Neither outlives it. */
export class Nursery implements AsyncDisposable {
  readonly dir: string;
  readonly #children = new Set<Child>();
  readonly #reaper: Subprocess<"pipe", "ignore", "ignore">;
  #closed = false;

  constructor(parentDir: string) {
    this.dir = makeScratch(parentDir);
    this.#reaper = Bun.spawn([process.execPath, join(import.meta.dirname, "reaper.ts"), this.dir], {
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
  }

  /** Children get process groups of their own, so Ctrl-C reaches only the parent. */
  spawn(command: string[], env: Record<string, string> = {}): Child {
    if (this.#closed) throw new Error("interrupted");
    const child = Bun.spawn(command, {
      stdio: ["pipe", "pipe", "pipe"],
      detached: true,
      env: { ...process.env, BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0", ...env },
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

  async stop(child: Child): Promise<void> {
    if (this.#children.has(child)) killGroup(child.pid);
    await child.exited;
  }

  async stopAll(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#children].map((child) => this.stop(child)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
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
export function sendLine({ stdin }: Pick<Child, "stdin">, line: string): void {
  const write = async (): Promise<void> => {
    await Promise.all([stdin.write(`${line}\n`), stdin.flush()]);
  };
  write().catch(() => {});
}

export async function readLines(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
  onLine: (line: string) => void,
): Promise<void> {
  const decoder = new TextDecoder();
  let pending = "";
  for await (const chunk of stream) {
    const lines = (pending + decoder.decode(chunk, { stream: true })).split("\n");
    pending = lines.pop() ?? "";
    lines.forEach(onLine);
  }
}

/** Falls back on the system's folder only where the user's own is read-only. */
function makeScratch(parentDir: string): string {
  try {
    return mkdtempSync(resolve(parentDir, ".wirebench-"));
  } catch {
    return mkdtempSync(join(tmpdir(), "wirebench-"));
  }
}
