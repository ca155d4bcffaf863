import { expect, test } from "bun:test";
import {
  array,
  assert,
  asyncProperty,
  bigInt,
  constantFrom,
  dictionary,
  jsonValue,
  letrec,
  oneof,
} from "fast-check";
import { create as createBinary } from "../../../../src/codec/formats/binary/index.ts";
import { create as createProtobuf } from "../../../../src/codec/formats/protobuf/wire.ts";
import { inferSchema } from "../../../../src/codec/schema/infer/index.ts";
import { findMisfit } from "../../../../src/codec/schema/misfit.ts";
import { allowSlowTests } from "../../../helpers/timeout.ts";

allowSlowTests();

/** Few keys and values, so that tags, enums, tuples and maps all turn up. */
const { lookalike } = letrec((tie) => ({
  lookalike: oneof(
    { maxDepth: 3 },
    constantFrom(null, true, false, 0, -0, 1, -1, 0.5, 1e21, "", "a", "b"),
    oneof(bigInt(2n ** 53n, 2n ** 64n - 1n), bigInt(-(2n ** 63n), -(2n ** 53n))),
    array(tie("lookalike"), { maxLength: 3 }),
    dictionary(constantFrom("type", "e", "x", "7", "__proto__", "constructor"), tie("lookalike"), {
      maxKeys: 3,
      noNullPrototype: true,
    }),
  ),
}));

const captures = oneof(
  array(jsonValue({ stringUnit: "grapheme", maxDepth: 4 }), { minLength: 1, maxLength: 8 }),
  array(lookalike, { minLength: 1, maxLength: 40, size: "max" }),
);

/** Keys are sorted, since their order does not count, and listed, since some are special. */
function canonical(value) {
  if (Array.isArray(value)) return value.map(canonical);
  if (typeof value !== "object" || value === null) return value;
  const keys = Object.keys(value).sort();
  return { entries: keys.map((key) => [key, canonical(value[key])]) };
}

test.each([
  ["binary", createBinary, 60],
  ["protobuf", createProtobuf, 30],
])("any JSON fits its inferred schema, and %s brings it back exactly", (_, create, numRuns) =>
  assert(
    asyncProperty(captures, async (samples) => {
      const schema = inferSchema(samples);
      const codec = await create({ schema, samples });
      for (const sample of samples) {
        expect(findMisfit(schema, sample)).toBeUndefined();
        expect(canonical(codec.decode(codec.encode(sample)))).toStrictEqual(canonical(sample));
      }
    }),
    { seed: 11, numRuns },
  ),
);
