import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { create } from "../../../../src/codec/formats/binary/index.ts";
import { variantsOf } from "../../../../src/codec/formats/binary/layout.ts";
import { judgeFidelity } from "../../../../src/codec/formats/fidelity.ts";
import { findMisfit } from "../../../../src/codec/schema/misfit.ts";
import { schemasWithValues, taggedSchemas, withValues } from "../../../helpers/arbitraries.ts";

const RUNS = { seed: 1, numRuns: Number(process.env.RUNS ?? 150) };

function expectKept(schema, value, decoded) {
  if (JSON.stringify(schema).includes("float32")) {
    expect(judgeFidelity(schema, value, decoded).level).not.toBe("lossy");
  } else expect(decoded).toStrictEqual(value);
}

function attempt(action) {
  try {
    return { result: action() };
  } catch (error) {
    return { error };
  }
}

test("every value comes back from a second codec, through a view at an odd offset", async () => {
  const property = fc.property(schemasWithValues, ({ schema, values }) => {
    const encoded = values.map(create({ schema }).encode);
    const { decode } = create({ schema: JSON.parse(JSON.stringify(schema)) });
    for (const [index, value] of values.entries()) {
      const padded = Buffer.from([255, 255, 255, ...encoded[index], 255]);
      expectKept(schema, value, decode(padded.subarray(3, -1)));
    }
  });
  await fc.assert(property, RUNS);
});

test("a value made for another schema is refused exactly when it does not fit", async () => {
  const property = fc.property(schemasWithValues, schemasWithValues, ({ schema }, { values }) => {
    const codec = create({ schema });
    for (const value of values) {
      const { result, error } = attempt(() => codec.encode(value));
      expect(error instanceof TypeError).toBe(findMisfit(schema, value) !== undefined);
      if (result) expectKept(schema, value, codec.decode(result));
    }
  });
  await fc.assert(property, RUNS);
});

test("a switch on the tag picks the first variant that the value fits", async () => {
  const property = fc.property(withValues(taggedSchemas, 20), ({ schema, values }) => {
    const { encode, decode } = create({ schema });
    const variants = variantsOf(schema, schema.root);
    for (const value of values) {
      const first = variants.findIndex((root) => !findMisfit({ ...schema, root }, value));
      expect(encode(value)[0]).toBe(first);
      expectKept(schema, value, decode(encode(value)));
    }
  });
  await fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 10 });
});

test("damaged bytes throw or give a value that fits the schema", async () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.array(fc.nat(255), { maxLength: 3 })), {
    minLength: 8,
  });
  const property = fc.property(schemasWithValues, edits, ({ schema, values }, edits) => {
    const codec = create({ schema });
    for (const whole of values.map(codec.encode)) {
      for (const [place, removed, added] of edits) {
        const at = place % (whole.length + 1);
        const edited = [...whole].toSpliced(at, removed, ...added);
        for (const damaged of [Uint8Array.from(edited), whole.subarray(0, at)]) {
          const { result, error } = attempt(() => codec.decode(damaged));
          if (error) expect(error.message).toStartWith("Damaged message");
          else expect(findMisfit(schema, result)).toBeUndefined();
        }
      }
    }
  });
  await fc.assert(property, RUNS);
});
