import { describe, expect, test } from "bun:test";
import { inferSchema } from "../../../src/codec/schema/infer/index.ts";
import { Launcher } from "../../../src/measure/process/launcher.ts";
import { findRedisServer, leaseRedis } from "../../../src/measure/process/redis.ts";
import { findRuntime } from "../../../src/measure/process/runtimes.ts";
import { ProcessSupervisor } from "../../../src/measure/process/supervisor.ts";
import { connectRedis } from "../../../src/measure/transport/store/redis.ts";
import { measureCases, NODE, SAMPLES } from "../../helpers/measure.ts";
import { eventually } from "../../helpers/programs.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";

allowSlowTests();

const STORE = { scenario: "store", connections: 10, messages: 100 };

describe.skipIf(!findRedisServer() || !NODE).concurrent("the store scenario", () => {
  test("it measures on a user's Redis, and leaves that as it was", async () => {
    await using supervisor = new ProcessSupervisor();
    const { url } = await leaseRedis(supervisor);
    const redis = await connectRedis(url);
    await redis.set("theirs", "kept");
    await redis.config("SET", "requirepass", "PASSWORD");
    const redisUrl = `${url.replace("//", "//:PASSWORD@")}/?keyPrefix=app:`;
    const format = ["json", "binary"];
    const result = await measureCases({
      ...STORE,
      format,
      runtime: ["bun", "node"],
      redis: redisUrl,
    });

    expect(result.cases).toMatchObject(Array(4).fill({ status: "ok", sent: 100, received: 100 }));
    const [json, binary, jsonOnNode] = result.cases.map(({ store }) => store.redisBytes);
    expect(binary).toBeLessThan(json);
    expect(jsonOnNode).toBe(json);
    expect(await redis.keys("*")).toEqual(["theirs"]);
    expect(JSON.stringify(result)).not.toContain("PASSWORD");
    await expect(leaseRedis(supervisor, url.replace("//", "//:WRONG-ONE@"))).rejects.toThrow(
      /^cannot use Redis at [\d.:]+ WRONGPASS/,
    );
    redis.disconnect();
  });

  test("Redis dying in mid-run fails the case", async () => {
    await using supervisor = new ProcessSupervisor();
    const { url: redisUrl } = await leaseRedis(supervisor);
    const redis = await connectRedis(redisUrl);
    const running = measureCases({ ...STORE, format: ["json"], messages: 1e6, redis: redisUrl });
    await eventually(async () => (await redis.dbsize()) > SAMPLES.length);
    const [key] = await redis.keys("*");
    expect(await redis.ttl(key)).toBeGreaterThan(0);
    await supervisor.stopAll();
    expect((await running).cases).toMatchObject([
      { status: "failed", reason: expect.stringContaining("Redis") },
    ]);
  });

  test.each(["bun", "node"])(
    "on %s a malformed body gets 400 and an oversized one 413",
    async (runtime) => {
      await using supervisor = new ProcessSupervisor();
      const launcher = new Launcher(supervisor);
      const { path } = await launcher.writeSamples({
        schema: inferSchema(SAMPLES),
        samples: SAMPLES,
      });
      const spec = { samplesPath: path, format: { base: "json", stages: [] }, ...STORE, batch: 1 };
      const server = await launcher.server(
        await launcher.workerProgram("server", await findRuntime(runtime)),
      );
      await server.request("load", { spec });
      const { port } = await server.request("serve", {
        ...STORE,
        redis: await leaseRedis(supervisor),
      });
      const url = `http://127.0.0.1:${port}/json/one`;
      const post = async (body) => (await fetch(url, { method: "POST", body })).status;

      expect((await fetch(url)).status).toBe(404);
      expect(await post('{"id":1}')).toBe(201);
      expect(await post('{"id":')).toBe(400);
      expect(await (await fetch(url)).text()).toBe('{"id":1}');
      expect(await post(new Uint8Array(17 * 2 ** 20))).toBe(413);
    },
  );
});
