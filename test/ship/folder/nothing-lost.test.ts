import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { BIN, execute, ROOT, startWirebench, wirebench } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { messagesIn, snapshot, useWire, WEEK_1, WEEK_2 } from "../folders.ts";

allowSlowTests();

const newWire = useWire();
const LOCK = ".wirebench.lock";

/** A folder with one version for each message. */
async function wireOf(first, ...later) {
  const wire = newWire();
  await wire.generate([first]);
  for (const message of later) await wire.update([message]);
  return wire;
}

function copyOf({ out }) {
  const wire = newWire();
  cpSync(out, wire.out, { recursive: true });
  return wire;
}

const fileOf = (message) =>
  newWire({ "m.ndjson": `${JSON.stringify(message)}\n` }).path("m.ndjson");

/** Whether wirebench was killed before it finished. Its lock is aged, which saves the wait. */
async function killAt(step, wire, ...args) {
  const preload = ["--preload", join(import.meta.dirname, "kill-at-step.ts")];
  const command = [process.execPath, ...preload, BIN, "generate", "--out", wire.out, ...args];
  const { status } = await execute(command, { env: { KILL_AT_STEP: String(step) } });
  if (status === 0) return false;
  expect(status).toBe(137);
  utimesSync(wire.path(LOCK), 0, 0);
  return true;
}

describe("a generate that is killed", () => {
  test("at any step leaves the deployed client served, and a rerun completes it", async () => {
    const start = await wireOf({ a: 1 }, { a: 1, b: 2 });
    const deployed = await start.load("codec.ts");
    const file = fileOf({ a: 1, c: 3 });
    const whole = copyOf(start);
    const { changes, written } = await whole.update(file, { keep: 2 });
    // The journal is renamed into place and removed, and one version is retired.
    const steps = written.length + 3;
    for (let step = 1; step <= steps; step++) {
      const wire = copyOf(start);
      expect(await killAt(step, wire, file, "--update", "--keep", "2")).toBe(true);
      const server = (await wire.load("versions.ts")).codecFor(deployed.protocol);
      expect(deployed.decode(server.encode({ a: 1, b: 2 }))).toEqual({ a: 1, b: 2 });
      expect((await wire.update(file, { keep: 2 })).changes).toEqual(changes);
      expect(snapshot(wire.out)).toEqual(snapshot(whole.out));
    }
  });

  test("is completed before another capture's update, and an edit since is kept", async () => {
    const wire = await wireOf({ a: 1 });
    expect(await killAt(4, wire, fileOf({ a: 1, b: 2 }), "--update", "--private", "b")).toBe(true);
    wire.edit("schema.zod.ts", /^/, "// Mine.\n");
    await wire.update([{ a: 1, b: 2, c: 3 }], { onProgress: wire.onProgress });
    expect(wire.said("warning")).toContain("schema.zod.ts has changed since");
    expect(wire.read("schema.zod.ts")).toStartWith("// Mine.");
    expect((await wire.load("versions.ts")).protocols).toHaveLength(3);
    expect(JSON.parse(wire.read("wirebench.json")).private).toEqual(["b"]);
  });

  test("in a new folder needs no --force to run again", async () => {
    const [wire, file] = [newWire(), fileOf({ a: 1 })];
    expect(await killAt(3, wire, file)).toBe(true);
    await wire.generate(file);
    expect(snapshot(wire.out)).toEqual(snapshot((await wireOf({ a: 1 })).out));
  });
});

describe("two updates at once", () => {
  test("take turns, and both are kept", async () => {
    const wire = await wireOf({ a: 1 });
    // Both start to wait before either may begin.
    mkdirSync(wire.path(LOCK));
    utimesSync(wire.path(LOCK), new Date(), new Date(Date.now() + 60_000));
    const start = (key) =>
      startWirebench(
        ["generate", fileOf({ a: 1, [key]: 2 }), "--out", wire.out, "--update"],
        "stderr",
        /Waiting for another generate/,
      );
    const runs = await Promise.all(["b", "c"].map(start));
    rmSync(wire.path(LOCK), { recursive: true });
    expect(await Promise.all(runs.map(({ child }) => child.exited))).toEqual([0, 0]);
    const { protocols, codecFor } = await wire.load("versions.ts");
    const { encode, decode } = codecFor(protocols[0]);
    expect(decode(encode({ a: 1, b: 2, c: 2 }))).toEqual({ a: 1, b: 2, c: 2 });
    expect([protocols.length, existsSync(wire.path(LOCK))]).toEqual([3, false]);
  });

  test("an edit that is saved during an update is not overwritten", async () => {
    const wire = await wireOf({ a: 1 });
    const onProgress = ({ text }) =>
      text?.includes("to a page") && wire.edit("schema.zod.ts", /^/, "// Mine.\n");
    const updating = wire.update([{ a: 1, b: 2 }], { onProgress });
    await expect(updating).rejects.toThrow("schema.zod.ts was changed while generate ran");
    expect(wire.read("schema.zod.ts")).toStartWith("// Mine.");
  });

  test("a generate that fails leaves no folder behind", async () => {
    const wire = newWire();
    await expect(wire.update(WEEK_1, { out: wire.path("a/b") })).rejects.toThrow("--update needs");
    expect(existsSync(wire.path("a"))).toBe(false);
  });
});

describe("an old version that is missing", () => {
  test.each([
    ["versions", { a: 1, d: 4 }, "versions/2.ts", 2],
    ["versions/1.ts", { a: 1 }, "versions/1.ts", 2],
  ])("with %s gone, stops the update until it is retired", async (gone, message, named, keep) => {
    const wire = await wireOf({ a: 1 }, { a: 1, b: 2 }, { a: 1, c: 3 });
    rmSync(wire.path(gone), { recursive: true });
    const before = snapshot(wire.out);
    const args = ["generate", fileOf(message), "--out", wire.out, "--update"];
    const { status, stderr } = await wirebench(args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`${named} is missing`)]);
    expect(snapshot(wire.out)).toEqual(before);
    const advised = Number(/--keep (\d+)/.exec(stderr)[1]);
    expect(advised).toBe(keep);
    expect((await wire.update([message], { keep: advised })).changes).toContain(`retired ${named}`);
    expect((await wire.load("versions.ts")).protocols).toHaveLength(advised);
  });

  test("is noticed in a released folder too", async () => {
    const wire = copyOf({ out: join(ROOT, "test/fixtures/released/58098aa/split") });
    rmSync(wire.path("versions"), { recursive: true });
    await expect(wire.update(wire.path("messages.ndjson"))).rejects.toThrow(/\d\.ts is missing/);
  });

  test("versions.ts alone is written again", async () => {
    const wire = await wireOf({ a: 1 }, { a: 1, b: 2 });
    const before = snapshot(wire.out);
    rmSync(wire.path("versions.ts"));
    await wire.update([{ a: 1 }]);
    expect(snapshot(wire.out)).toEqual(before);
  });
});

describe("an update from binary frames", () => {
  const captureOf = (wire, frames) => wire.har(["wss://game.test/", frames]);
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

  test.each([
    ["few", 1],
    ["most", 200_000],
  ])("is refused if it can read only 3 of 548, which hold %s of the bytes", async (_, length) => {
    const wire = newWire();
    await wire.generate(WEEK_1);
    const unknown = times(545, (index) => new Uint8Array(40).fill(0xc1).fill(index, 1, 2));
    const file = captureOf(wire, [
      ...unknown,
      ...times(3, () => ["chat", { from: "a", text: "b".repeat(length) }]),
    ]);
    const args = ["generate", file, "--out", wire.out, "--update"];
    const { status, stdout, stderr } = await wirebench(args);
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/could not be read.*Read 3 messages.*545 unreadable/s);
    expect((await wire.update(file, { force: true })).changes).toEqual([]);
  });

  test("reads those of every version, and learns from the JSON among them", async () => {
    const wire = newWire();
    await wire.generate(WEEK_1);
    const old = await wire.load("codec.ts");
    await wire.update(WEEK_2);
    const newest = await wire.load("codec.ts");
    const frames = [
      ...messagesIn(WEEK_1).map(old.encode),
      ...messagesIn(WEEK_2).map(newest.encode),
      ...times(3, (index) => newest.encodeOrJson(["leave", { seat: index }])),
    ];
    const { changes } = await wire.update(captureOf(wire, frames), { onProgress: wire.onProgress });
    expect(changes).toContain('new kind of message: "leave"');
    expect(wire.said("note")).toContain(`Read ${frames.length} messages`);
  });
});
