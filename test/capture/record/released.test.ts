import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { loadFileWorkloads } from "../../../src/capture/index.ts";
import { sizes } from "../../../src/index.ts";
import { allowSlowTests } from "../../helpers/timeout.ts";
import { fixture } from "../support.ts";

allowSlowTests();

// In both, a socket subscribes and then gets 20 messages, 10 a second. The relay's reconnects once.
test.each([
  ["client.har", 1],
  ["relay.har", 2],
])("%s, as release 58098aa recorded it, opens whole", async (name, sockets) => {
  const file = fixture(`recorded-58098aa/${name}`);
  const saved = JSON.parse(readFileSync(file, "utf8")).log.entries.flatMap((entry) =>
    entry._webSocketMessages.map(({ data }) => JSON.parse(data)),
  );
  expect((await loadFileWorkloads([file], {})).map(({ samples }) => samples)).toEqual([saved]);

  const { workloads } = await sizes({ files: [file], format: ["json"] });
  expect(workloads).toMatchObject([
    {
      capturedFormat: "json+ws-deflate",
      traffic: { received: { messages: 20 * sockets }, sent: { messages: sockets } },
    },
  ]);
  expect(workloads[0].traffic.received.perSecond).toBeWithin(9, 11);
});
