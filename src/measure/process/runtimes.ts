import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { InputError, unknownName } from "../../support/errors.ts";
import { ENGINES } from "../../support/package.ts";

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

export const SERVER_RUNTIMES: readonly string[] = RUNTIME_KINDS.filter(
  (kind) => kind !== "chromium",
);

const PROBE_TIMEOUT_MS = 20_000;

/** macOS keeps a browser in an application bundle, which is not on PATH. */
const MAC_BROWSERS = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"].flatMap(
  (name) =>
    ["/", homedir()].map((root) => join(root, `Applications/${name}.app/Contents/MacOS/${name}`)),
);

const COMMANDS = {
  node: ["node"],
  deno: ["deno"],
  chromium: [
    ...["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"],
    ...["microsoft-edge", "brave-browser"],
    ...MAC_BROWSERS,
  ],
};

/** Each name is a kind of runtime, or the path of one. Two builds of a kind get two labels. */
export async function findRuntimes(names: readonly string[]): Promise<Runtime[]> {
  requireSupported(THIS_BUN);
  const found = await Promise.all(names.map(findRuntime));
  const distinct = [...new Map(found.map((one) => [realpathSync(one.path), one])).values()];
  return distinct.map((runtime) => {
    const { kind, version } = runtime;
    const sameKind = distinct.filter((other) => other.kind === kind);
    const copy = sameKind.filter((other) => other.version === version).indexOf(runtime) + 1;
    const label = `${kind}-${version}${copy > 1 ? `-${copy}` : ""}`;
    return sameKind.length > 1 ? { ...runtime, label } : runtime;
  });
}

function requireSupported({ kind, version, path }: Runtime): void {
  const range = ENGINES[kind];
  if (!range || Bun.semver.satisfies(version.replace(/-.*/, ""), range)) return;
  const remedy =
    kind === "bun" ? "Run `bun upgrade`" : "Install a newer one, or give --runtime its path";
  throw new InputError(`${path} is ${kind} ${version}, and wirebench needs ${range}. ${remedy}.`);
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
  requireSupported(runtime);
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
  const [, product, version] =
    /(deno|Chrom|Edge|Brave)\D*([\d.]+)/.exec(await ask(path, "--version")) ?? [];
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
