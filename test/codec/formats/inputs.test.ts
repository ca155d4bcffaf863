import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { loadFileWorkloads } from "../../../src/capture/index.ts";
import { BUILT_IN_FORMATS } from "../../../src/codec/formats/catalog.ts";
import { INPUTS, outcomeOf } from "./formats.ts";

const JSON_LIKE = ["json", "fast-json"];
const KEYED = ["msgpack", "msgpackr", "msgpackr-records", "cbor"];
const PROTOBUF = ["protobuf", "protobuf-prebuilt", "protojson"];

const all = (names, outcome) => Object.fromEntries(names.map((name) => [name, outcome]));

/** A format that is not listed for a file is exact on it. A refusal is its message. */
const FINDINGS = {
  "big-integers.ndjson": all(JSON_LIKE, "lossy at order"),
  "numbers.ndjson": all([...JSON_LIKE, ...KEYED, "protojson"], "rounded at drift"),
  "absent-null-zero.ndjson": {},
  "mixed-shapes.ndjson": {},
  "odd-keys.ndjson": {
    ...all(KEYED, "lossy at __proto__"),
    msgpack: "The key __proto__ is not allowed",
  },
  "strings.ndjson": {
    ...all([...KEYED, "avro"], "lossy at s"),
    ...all(PROTOBUF, "s: a lone surrogate, which a protobuf string cannot hold"),
  },
  "orders.ndjson": {},
};

const ORDER = { schema: join(INPUTS, "proto/shop/order.proto"), type: "shop.Order" };

describe.each(Object.keys(FINDINGS))("on %s", (file) => {
  test("each format is exact, or says where it is not", async () => {
    const options = file === "orders.ndjson" ? ORDER : {};
    const [workload] = await loadFileWorkloads([join(INPUTS, file)], options);
    const names = BUILT_IN_FORMATS.map(({ name }) => name);
    const outcomes = {};
    for (const name of names) {
      outcomes[name] = await outcomeOf(name, workload).catch((error) => error.message);
    }
    expect(outcomes).toEqual({ ...all(names, "exact"), ...FINDINGS[file] });
  });
});
