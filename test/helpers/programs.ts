import { afterAll } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readLines } from "../../src/measure/process/supervisor.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const BIN = join(ROOT, "bin/wirebench.js");
export const INPUTS = join(ROOT, "test/fixtures/inputs");

/** Gives a maker of empty folders, which are removed when the calling file's tests end. */
export function useFolders() {
  const parent = mkdtempSync(join(tmpdir(), "wirebench-test-"));
  afterAll(() => rmSync(parent, { recursive: true, force: true }));
  return (files = {}) => {
    const dir = mkdtempSync(join(parent, "case-"));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
    return dir;
  };
}

export async function execute(command, { cwd, env, stdin } = {}) {
  const child = Bun.spawn(command, {
    cwd,
    env: { ...process.env, ...env },
    stdin: stdin === undefined ? "ignore" : Buffer.from(stdin),
    stderr: "pipe",
    timeout: 55_000,
  });
  const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text()]);
  return { stdout, stderr, status: await child.exited };
}

export function wirebench(args, options) {
  return execute([process.execPath, BIN, ...args], options);
}

/** Starts wirebench, and gives it with the first line on `stream` that matches. */
export async function startWirebench(args, stream, pattern, options) {
  const child = Bun.spawn([process.execPath, BIN, ...args], {
    ...options,
    stderr: "pipe",
    timeout: 55_000,
  });
  const match = await new Promise((resolve, reject) => {
    readLines(child[stream], (line) => pattern.test(line) && resolve(pattern.exec(line))).then(() =>
      reject(new Error(`wirebench ended without printing ${pattern}`)),
    );
  });
  const stop = async () => {
    child.kill("SIGINT");
    await child.exited;
  };
  return { child, match, [Symbol.asyncDispose]: stop };
}

/** The processes whose command line holds this text. */
export function processesNaming(text) {
  const lines = Bun.spawnSync(["ps", "-axww", "-o", "pid=,command="]).stdout.toString().split("\n");
  return lines.filter((line) => line.includes(text));
}

export async function eventually(condition) {
  for (let tries = 0; tries < 200 && !(await condition()); tries++) await Bun.sleep(50);
  return condition();
}
