import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { generate } from "../../../src/index.ts";
import { useSockets } from "../../capture/record/support.ts";
import { execute, startWirebench } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();
const { folder, serve } = useSockets();
const withLocust = test.skipIf(!Bun.which("locust"));

async function generated(format) {
  const moves = [1, 2, 3].map((x) => JSON.stringify({ x, say: `"""\\ é\u2028${x}` }));
  const cwd = folder({ "moves.ndjson": moves.join("\n") });
  const capture = join(cwd, "moves.ndjson");
  await generate({ files: [capture], out: cwd, loadTest: true, format });
  return { cwd, capture, moves };
}

/** Runs Locust until it ends or `stop` resolves, and gives its rows by name. */
async function locust(cwd, host, flags, stop = undefined) {
  const fixed = "--headless --spawn-rate 10 --message-rate 20 --json-file stats";
  const command = ["locust", "--host", host, ...`${fixed} ${flags}`.split(" ")];
  const child = Bun.spawn(command, { cwd, stderr: "ignore", timeout: 55_000 });
  stop?.then(() => child.kill());
  const status = await child.exited;
  const rows = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8"));
  return { status, rows: Object.fromEntries(rows.map((row) => [row.name, row])) };
}

withLocust("a master and two workers drive `wirebench serve`", async () => {
  const { cwd, capture } = await generated("protobuf");
  const args = ["serve", capture, "--scenario", "decode", "--format", "protobuf"];
  await using server = await startWirebench(args, "stdout", /ws:\S+protobuf\S*/);
  // Locust's workers must know the master's port before it starts.
  const probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = probe;
  probe.stop();

  const worker = `locust --worker --master-host 127.0.0.1 --master-port ${port}`.split(" ");
  const master = `--master --master-bind-host 127.0.0.1 --master-bind-port ${port}`;
  const [{ status, rows }, ...workers] = await Promise.all([
    locust(cwd, server.match[0], `${master} --expect-workers 2 --users 4 --run-time 3s`),
    execute(worker, { cwd }),
    execute(worker, { cwd }),
  ]);
  expect([status, ...workers.map((one) => one.status)]).toEqual([0, 0, 0]);
  expect(
    Object.keys(rows)
      .filter((name) => name !== "ping (us)")
      .sort(),
  ).toEqual(["connect (us)", "round trip (us)", "sent"]);
  expect(rows["connect (us)"].num_requests).toBe(4);
  // More than the capture's own pace would give, so the workers got --message-rate.
  expect(rows["round trip (us)"].num_requests).toBeGreaterThan(20);
});

withLocust("replies are timed in microseconds, and a close is a failure", async () => {
  const { cwd, moves } = await generated("json");
  const seen = [];
  const reconnected = Promise.withResolvers();
  const url = await serve((socket, { headers }) => {
    if (seen.length > 0) return reconnected.resolve();
    socket.on("message", (data, isBinary) => {
      const count = seen.push([String(data), isBinary, headers.key]);
      setTimeout(() => (count < 6 ? socket.send("ok") : socket.close(4000)), 20);
    });
  });
  const flags = "--users 1 --expect-replies --header key:k";
  const { status, rows } = await locust(cwd, url, flags, reconnected.promise);
  expect(seen.slice(0, 6)).toEqual([...moves, ...moves].map((text) => [text, false, "k"]));
  expect(rows["round trip (us)"].num_requests).toBe(5);
  expect(rows["round trip (us)"].min_response_time).toBeGreaterThan(15_000);
  expect([status, rows.connection.num_failures]).toEqual([1, 1]);
});
