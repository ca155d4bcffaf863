import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { InputError, unknownName } from "../errors.ts";

export const RUNTIME_KINDS = ["bun", "node", "deno", "chromium"] as const;
export type RuntimeKind = (typeof RUNTIME_KINDS)[number];

export interface Runtime {
  kind: RuntimeKind;
  /** The kind, with the version where two of a kind run. */
  label: string;
  version: string;
  path: string;
}

export const THIS_BUN: Runtime = {
  kind: "bun",
  label: "bun",
  version: Bun.version,
  path: process.execPath,
};

/** `bun run` puts Bun in the place of `node` under `--bun`, or when Node is missing. */
export class BunAsNodeError extends InputError {}

const OLDEST_NODE = 20;
const PROBE_TIMEOUT_MS = 20_000;

const COMMANDS = {
  node: ["node"],
  deno: ["deno"],
  chromium: [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
};

/** Each name is a kind of runtime, or the path of one. */
export async function findRuntimes(names: readonly string[]): Promise<Runtime[]> {
  const found = await Promise.all(names.map(findRuntime));
  const distinct = [...new Map(found.map((one) => [`${one.kind} ${one.version}`, one])).values()];
  return distinct.map((runtime) => {
    const hasTwin = distinct.some((other) => other !== runtime && other.kind === runtime.kind);
    return hasTwin ? { ...runtime, label: `${runtime.kind}-${runtime.version}` } : runtime;
  });
}

export async function findRuntime(name: string): Promise<Runtime> {
  if (name === "bun") return THIS_BUN;
  const path = locate(name);
  const runtime = await identify(path);
  if (runtime.kind === "bun" && /^node/i.test(basename(path))) {
    throw new BunAsNodeError(
      `${path} is Bun posing as Node, as \`bun run\` arranges with --bun or when Node is missing.\n` +
        "Install Node, drop --bun, or give --runtime the path of a real Node.",
    );
  }
  if (runtime.kind === "node" && Number.parseInt(runtime.version, 10) < OLDEST_NODE) {
    throw new InputError(`${path} is Node ${runtime.version}. Use Node ${OLDEST_NODE} or newer.`);
  }
  return runtime;
}

export function flagsFor({ kind, version }: Runtime): string[] {
  if (kind === "bun") return ["--no-install"];
  if (kind === "deno") {
    return "run -A --quiet --no-lock --node-modules-dir=manual --v8-flags=--expose-gc".split(" ");
  }
  const lacksWebSocket = Number.parseInt(version, 10) < 22;
  return ["--expose-gc", "--no-warnings", ...(lacksWebSocket ? ["--experimental-websocket"] : [])];
}

function locate(name: string): string {
  if (Object.hasOwn(COMMANDS, name)) {
    const commands = COMMANDS[name as keyof typeof COMMANDS];
    const path = commands.map((command) => Bun.which(command)).find(Boolean);
    if (path) return path;
    throw new InputError(`${name} is not on PATH. Install it, or give --runtime its path.`);
  }
  if (!/[/\\]/.test(name)) throw unknownName("runtime", name, [...RUNTIME_KINDS, "or a path"]);
  if (!existsSync(name)) throw new InputError(`The runtime ${name} does not exist.`);
  return resolve(name);
}

async function identify(path: string): Promise<Runtime> {
  const of = (kind: RuntimeKind, version: string): Runtime => ({
    kind,
    label: kind,
    version,
    path,
  });
  const [, product, version] = /(deno|Chrom)\D*([\d.]+)/.exec(await ask(path, "--version")) ?? [];
  if (version) return of(product === "deno" ? "deno" : "chromium", version);

  // Bun reports a Node version too, so only the presence of its own tells them apart.
  const script = "console.log('bun', process.versions.bun, 'node', process.versions.node)";
  const [, bun, node] = /bun (\S+) node (\S+)/.exec(await ask(path, "-e", script)) ?? [];
  if (!bun || !node) throw new InputError(`${path} does not run as Bun, Node, Deno or Chromium.`);
  return bun === "undefined" ? of("node", node) : of("bun", bun);
}

async function ask(...command: string[]): Promise<string> {
  try {
    const env = { ...process.env, FORCE_COLOR: undefined, NO_COLOR: "1" };
    const child = Bun.spawn(command, { env, stderr: "ignore", timeout: PROBE_TIMEOUT_MS });
    return await new Response(child.stdout).text();
  } catch {
    return "";
  }
}
