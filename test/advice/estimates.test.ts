import { expect, test } from "bun:test";
import { networkBytesOf, oneWayCpuNs, serverCpuNs } from "../../src/advice/cost.ts";
import { verdictsOf } from "../../src/advice/verdict.ts";
import { priceListsOf } from "../../src/report/prices.ts";
import { contestsByWorkload } from "../../src/result/groups.ts";
import { BINARY, buildResult, DEFLATED, FIELD, JSON_CASE } from "../support/results.ts";

const verdictOn = (cases, options) =>
  verdictsOf(buildResult(cases, options)).map((v) => ({ ...v, ...priceListsOf(v) }))[0];
const FLEET = { clients: 10_000, clientRate: 20 };

function figureOf(calculate, spec, options) {
  const [[contest]] = contestsByWorkload(buildResult([{ ...JSON_CASE, ...spec }], options));
  return calculate(contest, contest.json);
}

function priceRows({ priceLists: [{ table }] }) {
  return [
    table.headings.map(({ header }) => header),
    ...table.rows.map((row) => row.map(({ text }) => text)),
  ];
}

test("a frame pays for each TLS record and TCP segment, and a batch shares them", () => {
  expect(figureOf(networkBytesOf, { wireBytes: 15 })).toBe(15 + 22 + 52);
  expect(figureOf(networkBytesOf, { wireBytes: 20_000 })).toBe(20_000 + 2 * 22 + 14 * 52);
  expect(figureOf(networkBytesOf, { wireBytes: 30 }, { batch: 10 })).toBe(37.4);
});

test("an echo server is charged for the codec that it skips, and no other server is", () => {
  const spec = { codecNs: 1000, cpuNs: { client: 3000, server: 800 } };
  const broadcast = { scenario: "broadcast", facts: { connections: 100 } };
  const all = [{}, { scenario: "decode" }, broadcast];
  expect(all.map((options) => figureOf(serverCpuNs, spec, options))).toEqual([1800, 800, 8]);
  expect(all.map((options) => figureOf(oneWayCpuNs, spec, options))).toEqual([2400, 1900, 38]);
});

test("a remote server is priced by the client alone, and a browser by its elapsed time", () => {
  expect(figureOf(oneWayCpuNs, { cpuNs: { client: 2000 } })).toBe(2000);
  expect(figureOf(oneWayCpuNs, { roundTripNs: 7000, with: { cpuNs: undefined } })).toBe(7000);
});

test("a deployment is priced for each format", () => {
  const deployment = { ...FLEET, linkBitsPerSecond: 1e7 };
  const cases = [{ ...JSON_CASE, serverBytesPerConnection: 8000 }, DEFLATED];
  const verdict = verdictOn(cases, { deployment });
  expect(verdict.priceLists[0].title).toBe(
    "Estimates for 10,000 clients at 20 messages a second each, and a link of 10 Mbit/s",
  );
  // JSON: 176 bytes take 140.8 µs, and 200,000 of them a second for 30 days are 91,238 GB.
  expect(priceRows(verdict)).toEqual([
    ["format", "network bytes", "CPU + transfer", "GB a month", "server cores", "server memory"],
    ["json", "176", "143 µs", "91,200", "0.4", "80 MB"],
    ["json+ws-deflate", "94", "95.7 µs", "48,700", "2.2", "2.7 GB"],
  ]);
});

test("the rate comes from the capture unless it is given", () => {
  const facts = { messagesPerSecond: 2 };
  const gbAMonth = (deployment) => priceRows(verdictOn([JSON_CASE], { facts, deployment }))[1][2];
  expect([gbAMonth({ clients: 10_000 }), gbAMonth(FLEET)]).toEqual(["9,120", "91,200"]);
});

test("clients without any rate are not priced, and it says why", () => {
  const { priceLists, sentences } = verdictOn(FIELD, { deployment: { clients: 10 } });
  expect(priceLists).toEqual([]);
  expect(sentences).toContain("To price a deployment, give --client-rate as well.");
});

test("a slow link that changes the winner changes the headline", () => {
  const headlineAt = (linkBitsPerSecond) =>
    verdictOn(FIELD, { deployment: { linkBitsPerSecond } }).headline;
  expect(headlineAt(1e6)).toBe(
    "Use binary where bandwidth is free; at 1 Mbit/s, json+ws-deflate is estimated to cost less.",
  );
  expect(headlineAt(1e8)).toBe("Use binary.");
});

test("each bandwidth at which the winner changes is named", () => {
  const costing = (format, bytes, client) => ({ format, bytes, cpuNs: { client } });
  const cases = [
    costing("json", 100, 1000),
    costing("mid", 50, 2000),
    costing("tiny", 40, 10_000),
    costing("poor", 90, 9000),
  ];
  // 10 bytes against 8 µs, then 50 bytes against 1 µs.
  expect(verdictOn(cases).sentences.at(-1)).toEndWith(
    "tiny wins below 10 Mbit/s, mid up to 400 Mbit/s and JSON above 400 Mbit/s.",
  );
});

test("a hair's difference in CPU makes no change of winner", () => {
  const cases = [
    { ...JSON_CASE, cpuNs: { client: 990 } },
    { ...BINARY, cpuNs: { client: 1000 } },
  ];
  expect(verdictOn(cases).sentences.at(-1)).toEndWith(
    "nothing clearly beats binary at any link speed.",
  );
});
