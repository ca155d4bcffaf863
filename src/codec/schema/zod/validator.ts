import { z } from "zod";
import { evaluate } from "../../codegen/javascript.ts";
import { findMisfit } from "../misfit.ts";
import type { Schema } from "../tree.ts";
import { writeZodDeclarations } from "./to-zod.ts";

/** JSON gives a big integer back as a rounded number. That is lossy, and is reported as such. */
const ROUNDED = "z.number().min(2 ** 53)";
const helpers = {
  int64: `z.union([z.int(), z.int64(), ${ROUNDED}, z.number().max(-(2 ** 53))])`,
  uint64: `z.union([z.int().min(0), z.uint64(), ${ROUNDED}])`,
};

/** Gives a function that throws for a value that zod rejects. It runs what `generate` writes. */
export function createValidator(schema: Schema): (value: unknown) => void {
  const source = `${writeZodDeclarations(schema, helpers)}\nexport { Message };`;
  const message = z.compile(evaluate<{ Message: z.ZodType }>(source, { z }).Message);
  return (value) => {
    if (z.validate(message, value)) return;
    // zod's own report would name the keys of maps, which are data.
    const misfit = findMisfit(schema, value);
    const cause = misfit ? `${misfit.path} ${misfit.problem}` : "it takes only finite numbers";
    throw new Error(`zod rejects a decoded message: ${cause}`);
  };
}
