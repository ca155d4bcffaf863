import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isPlain } from "../../src/advice/candidates.ts";
import { verdictsOf } from "../../src/advice/verdict.ts";
import { generate, type RunOptions, run } from "../../src/index.ts";
import { seededRandom } from "../../src/support/random.ts";
import { sum } from "../../src/support/statistics.ts";
import { formatBytes, formatNs, formatRough } from "../../src/support/units.ts";
import { EXAMPLE_LINES, harOf, type Timed } from "../har.ts";
import type { Finding } from "./finding.ts";
import { startScript } from "./script.ts";

/* Sets what the advice prices against a plain server that really sends the capture to its clients. */

const STACKS = ["bun", "node", "socket.io"];
const FORMATS = ["json", "json+ws-deflate", "binary"];
const CONNECTIONS = 200;
/** Of a lap, sent to other connections first. */
const WARM_UP_SHARE = 0.2;

interface Figures {
  cpuNs?: number;
  memoryBytes?: number;
  wireBytes?: number;
  packets?: number;
}

/** The example at about 20 messages per second, unevenly, with about 8 uploads. */
function captureFor(stack: string): string {
  const random = seededRandom(1);
  const wrap = (json: string, event: string): string =>
    stack === "socket.io" ? `42["${event}",${json}]` : json;
  const messages = EXAMPLE_LINES.flatMap((line, at): Timed[] => {
    const received: Timed = {
      type: "receive",
      timeMs: at * 50 + random() * 40,
      data: wrap(line, "update"),
    };
    const input = JSON.stringify({ type: "input", seq: at, heading: Math.round(random() * 360) });
    const upload: Timed = {
      type: "send",
      timeMs: at * 50 + random() * 50,
      data: wrap(input, "input"),
    };
    return random() < 0.4 ? [received, upload] : [received];
  });
  return harOf(messages);
}

export async function deploymentTrials({ signal }: RunOptions): Promise<Finding[]> {
  // Inside node_modules, the bundled scripts find their packages.
  const dir = mkdtempSync(join(import.meta.dirname, "../../node_modules/.calibration-"));
  using _ = { [Symbol.dispose]: () => rmSync(dir, { recursive: true }) };
  const findings: Finding[] = [];
  for (const stack of STACKS) {
    console.error(`a deployment on ${stack}`);
    const har = join(dir, `${stack}.har`);
    writeFileSync(har, captureFor(stack));
    const scripts = await bundleScripts(join(dir, stack), stack, har);
    const options = { files: [har], server: [stack], format: FORMATS, signal };
    const [[{ candidates }]] = verdictsOf(await run({ ...options, messages: 1000 })) as [
      ReturnType<typeof verdictsOf>[number],
    ];
    for (const format of FORMATS) {
      const priced = candidates.find((one) => isPlain(one) && one.measured.format === format) ?? {};
      const real = await observe(scripts, stack, format, har);
      const found = judge(`${stack}, ${format}`, priced, real);
      for (const { trial, measured } of found) console.error(`  ${trial}: ${measured}`);
      findings.push(...found);
    }
  }
  return findings;
}

async function bundleScripts(outdir: string, stack: string, har: string): Promise<string> {
  const wire = join(outdir, "wire");
  await generate({ files: [har], out: wire });
  const modules = ["codec.ts", ...(stack === "socket.io" ? ["parser.server.ts"] : [])];
  writeFileSync(
    join(wire, "all.ts"),
    modules.map((name) => `export * from "./${name}";\n`).join(""),
  );
  const scripts = ["feed-server.ts", "feed-clients.ts"].map((name) =>
    join(import.meta.dirname, "scripts", name),
  );
  await Bun.build({
    entrypoints: [...scripts, join(wire, "all.ts")],
    outdir,
    target: "node",
    packages: "external",
    naming: "[name].mjs",
  });
  return outdir;
}

async function observe(
  scripts: string,
  stack: string,
  format: string,
  har: string,
): Promise<Figures> {
  const args = [stack, format, har, join(scripts, "all.mjs")];
  const runtime = stack === "bun" ? [process.execPath] : ["node", "--expose-gc"];
  await using server = startScript(...runtime, join(scripts, "feed-server.mjs"), ...args);
  await using clients = startScript("node", join(scripts, "feed-clients.mjs"), ...args);
  const ask = async (script: typeof server, order: object) => {
    script.send(`${JSON.stringify(order)}\n`);
    return JSON.parse(await script.nextLine());
  };
  const { port } = await ask(server, {});
  const lap = async (share: number) => {
    await ask(clients, { port, connections: CONNECTIONS });
    const before = sentFrom(port);
    const [spent] = await Promise.all([ask(server, { share }), ask(clients, { share })]);
    const after = sentFrom(port);
    return { ...spent, bytes: after.bytes - before.bytes, packets: after.packets - before.packets };
  };
  const warm = await lap(WARM_UP_SHARE);
  const { messages, cpuNs, rssBytes, bytes, packets } = await lap(1);
  return {
    cpuNs: cpuNs / messages,
    memoryBytes: format.endsWith("+ws-deflate")
      ? (rssBytes - warm.rssBytes) / CONNECTIONS
      : undefined,
    wireBytes: bytes / messages,
    packets: packets / messages,
  };
}

/** The kernel's own counts for the server's sockets, by iproute2's `ss`. */
function sentFrom(port: number): { bytes: number; packets: number } {
  const text = Bun.spawnSync(["ss", "-tin", `sport = :${port}`]).stdout.toString();
  const total = (name: string): number =>
    sum([...text.matchAll(new RegExp(` ${name}:(\\d+)`, "g"))].map(([, count]) => Number(count)));
  return { bytes: total("bytes_sent") - total("bytes_retrans"), packets: total("segs_out") };
}

const TARGETS: [
  key: keyof Figures,
  name: string,
  factor: number,
  format: (value: number) => string,
][] = [
  ["cpuNs", "CPU", 1.5, formatNs],
  ["memoryBytes", "memory", 1.25, formatBytes],
  ["wireBytes", "bytes", 1.05, formatRough],
  ["packets", "packets", 1.05, formatRough],
];

function judge(subject: string, priced: Figures, real: Figures): Finding[] {
  return TARGETS.flatMap(([key, name, factor, format]) => {
    const [own = 0, theirs] = [priced[key], real[key]];
    if (theirs === undefined) return [];
    return {
      trial: `${subject}: ${name}`,
      measured: `${format(own)} priced, ${format(theirs)} real`,
      target: factor < 1.5 ? `within ${Math.round((factor - 1) * 100)}%` : `within ${factor}×`,
      met: own <= theirs * factor && theirs <= own * factor,
    };
  });
}
