import { expect, test } from "bun:test";
import { advise } from "../../src/advice/index.ts";
import { adviceOptions, withDeployment } from "../../src/advice/options.ts";
import { InputError } from "../../src/support/errors.ts";
import { parseOptions } from "../../src/support/options.ts";
import { buildResult, FIELD } from "../helpers/results.ts";

const parsed = (options) => parseOptions(adviceOptions, options);

test.each([
  ["500kbit", 5e5],
  ["10Mbps", 1e7],
  ["10 Mbit/s", 1e7],
  ["10MBit", 1e7],
  ["10MBps", 8e7],
  ["1.5 GB/s", 12e9],
  ["1,5mbit", 1.5e6],
  [64_000, 64_000],
])("a link of %j is %d bits per second", (link, bits) => {
  expect(parsed({ link }).link).toBe(bits);
});

test.each([
  ["egress=0", { egress: 0 }],
  ["core=$1,200, memory=4", { core: 1200, memory: 4 }],
  [["egress=0.09", "core=20"], { egress: 0.09, core: 20 }],
  ["Hetzner", { list: "hetzner" }],
  ["aws,core=20", { list: "aws", core: 20 }],
  ["egress=0,085", { egress: 0.085 }],
  [{ memory: 2 }, { memory: 2 }],
])("the prices %j are read", (price, prices) => {
  expect(parsed({ price }).price).toEqual(prices);
});

test.each([
  [{ link: "10MBPS" }, "10Mbps (bits) or 10MBps (bytes)"],
  [{ link: "10" }, "--link must be a speed"],
  [{ price: "cpu=30" }, "--price must be like aws,core=20"],
  [{ price: "egress" }, "--price must be like"],
  [{ price: "0.05" }, "--price must be like"],
  [{ price: { egress: -1 } }, "no price below 0"],
  [{ price: "linode" }, "one of aws, gcp, azure, hetzner"],
  [{ delay: -1 }, "--delay must be"],
  [{ worth: -1 }, "--worth must be a number of dollars"],
  [{ today: "cbor" }, 'did not measure "cbor"'],
  [{ server: "java" }, 'Unknown server "java"'],
  [{ server: "go,ruby" }, "--server must name one server"],
])("%j is refused with its remedy", (options, message) => {
  expect(() => advise(buildResult(FIELD), options)).toThrow(InputError);
  expect(() => advise(buildResult(FIELD), options)).toThrow(message);
});

test("options override the saved deployment, one price at a time", () => {
  const saved = buildResult(FIELD, {
    deployment: { clients: 5, clientRate: 2, price: { core: 9, egress: 1 } },
  });
  expect(
    withDeployment(saved, parsed({ clients: 7, price: "egress=0" })).options.deployment,
  ).toEqual({
    clients: 7,
    clientRate: 2,
    price: { core: 9, egress: 0 },
  });
});

test("naming a price list drops the saved prices", () => {
  const saved = buildResult(FIELD, { deployment: { price: { egress: 1 } } });
  expect(withDeployment(saved, parsed({ price: "gcp" })).options.deployment.price).toEqual({
    list: "gcp",
  });
});
