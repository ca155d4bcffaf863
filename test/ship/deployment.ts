// Generated code as it is deployed: a server on Node, and pages in Chromium.
import { expect } from "bun:test";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { sizes } from "../../src/index.ts";

export const NODE = Bun.which("node");
export const CHROMIUM = Bun.which("chromium") ?? Bun.which("google-chrome");

export async function expectAsPredicted(bytes, file, options) {
  const { cases } = await sizes({ files: [file], format: ["binary"], ...options });
  const { wireBytes, samples } = cases.find(({ format }) => format === "binary");
  expect(Math.abs(bytes / (wireBytes.received * samples) - 1)).toBeLessThan(0.05);
}

/** A TCP relay. `take` gives the bytes that the server has sent since it was last called. */
export async function countingRelay(port) {
  const upstream = { port };
  let bytes = 0;
  const relay = createServer((client) => {
    const server = connect(upstream.port, "127.0.0.1").on("data", (chunk) => {
      bytes += chunk.length;
    });
    for (const socket of [client, server]) socket.on("error", () => {});
    client.pipe(server).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const take = () => {
    const taken = bytes;
    bytes = 0;
    return taken;
  };
  return {
    url: `ws://127.0.0.1:${relay.address().port}`,
    take,
    upstream,
    [Symbol.dispose]: () => relay.close(),
  };
}

export async function bundle(entry, target) {
  return (await Bun.build({ entrypoints: [entry], target })).outputs[0].text();
}

/** Runs a script on Node, and gives the port that it prints. */
export async function startNode(wire, name) {
  writeFileSync(wire.path("server.mjs"), await bundle(wire.path(name), "node"));
  const child = Bun.spawn([NODE, wire.path("server.mjs")], { env: { PORT: "0" }, timeout: 50_000 });
  const { value } = await child.stdout.getReader().read();
  return {
    port: Number(Buffer.from(value).toString().match(/\d+$/m)),
    [Symbol.dispose]: () => child.kill(),
  };
}

/** An empty page on 127.0.0.1. Disposing of it closes the browser. */
export async function openPage() {
  using site = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("") });
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  const page = await browser.newPage();
  await page.goto(site.url.href);
  return Object.assign(page, { [Symbol.asyncDispose]: () => browser.close() });
}
