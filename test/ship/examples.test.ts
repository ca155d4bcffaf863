import { describe, expect, test } from "bun:test";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execute, ROOT } from "../helpers/programs.ts";
import { allowSlowTests } from "../helpers/timeout.ts";
import {
  bundle,
  CHROMIUM,
  countingRelay,
  expectAsPredicted,
  NODE,
  openPage,
  startNode,
} from "./deployment.ts";
import { messagesIn, useWire, WEEK_1, WEEK_2 } from "./folders.ts";

allowSlowTests();

const newWire = useWire();

function copyExample(name) {
  const wire = newWire();
  cpSync(join(ROOT, "examples", name), wire.out, {
    recursive: true,
    filter: (path) => !path.endsWith("/wire"),
  });
  symlinkSync(join(ROOT, "node_modules"), wire.path("node_modules"));
  return wire;
}

describe.skipIf(!NODE)("the examples", () => {
  test.skipIf(!CHROMIUM)(
    "old and new pages share a Node server, and a retired one is told to reload",
    async () => {
      const wire = copyExample("rolling-upgrade");
      const out = wire.path("wire");
      const bundles = [];
      for (const [messages, options] of [
        [messagesIn(WEEK_1).slice(0, 3)],
        [WEEK_1, { force: true }],
        [WEEK_2, { update: true }],
      ]) {
        await wire.generate(messages, { out, ...options });
        bundles.push(await bundle(wire.path("page.ts"), "browser"));
      }
      const flags = "--noEmit --strict --skipLibCheck --types node --allowImportingTsExtensions";
      const tsc = execute(
        [join(ROOT, "node_modules/.bin/tsc"), ...flags.split(" "), "server.ts", "page.ts"],
        { cwd: wire.out },
      );
      using server = await startNode(wire, "server.ts");
      using oldRelay = await countingRelay(server.port);
      using newRelay = await countingRelay(server.port);
      await using page = await openPage();
      await page.evaluate(
        async ([sources, urls]) => {
          const open = async (source, index) => {
            const { connect } = await import(
              URL.createObjectURL(new Blob([source], { type: "text/javascript" }))
            );
            const client = { received: [] };
            const onOutdated = () => Object.assign(client, { isOutdated: true });
            client.send = await connect(
              urls[index],
              (message) => client.received.push(message),
              onOutdated,
            );
            return client;
          };
          globalThis.clients = await Promise.all(sources.map(open));
        },
        [bundles, [`ws://127.0.0.1:${server.port}`, oldRelay.url, newRelay.url]],
      );
      /** Gives what the old and the new page receive when one of them sends the messages. */
      const relay = async (sender, messages) => {
        for (const counter of [oldRelay, newRelay]) counter.take();
        await page.evaluate(([index, all]) => all.forEach(clients[index].send), [sender, messages]);
        await page.waitForFunction(
          (count) => clients.slice(1).every(({ received }) => received.length === count),
          messages.length,
        );
        return page.evaluate(() => clients.slice(1).map(({ received }) => received.splice(0)));
      };

      const [week1, week2] = [WEEK_1, WEEK_2].map(messagesIn);
      const [seenByOld, seenByNew] = await relay(2, week2);
      expect(seenByNew).toEqual(week2);
      expect(seenByOld.filter(([kind]) => kind !== "emote")).toEqual(week1);
      expect(seenByOld).toContainEqual(week2.find(([kind]) => kind === "emote"));
      await expectAsPredicted(oldRelay.take(), WEEK_1);
      await expectAsPredicted(newRelay.take(), WEEK_2, { schema: join(out, "schema.zod.ts") });
      expect(await relay(1, week1)).toEqual([week1, week1]);
      await page.waitForFunction(() => clients[0].isOutdated);
      expect(await tsc).toMatchObject({ stdout: "", status: 0 });
    },
  );
});
