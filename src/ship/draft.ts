import type { Workload } from "../capture/workload.ts";
import { evaluate } from "../codec/codegen/javascript.ts";
import { writeCodecModule } from "../codec/formats/binary/module.ts";
import { judgeFidelity } from "../codec/formats/fidelity.ts";
import type { Codec } from "../codec/formats/format.ts";
import type { CapturedValues } from "../codec/schema/infer/captured-values.ts";
import { contains, type SchemaNode } from "../codec/schema/tree.ts";
import { InputError, messageOf } from "../support/errors.ts";
import { type Control, forEachPausing } from "../support/progress.ts";

/** Contents by file name. */
export type Files = Record<string, string | Uint8Array>;

/** What is to become of one folder. */
export interface Draft {
  /** The messages, with the schema that the folder will have. */
  workload: Workload;
  /** Files that replace no other without `--force`. */
  created: Files;
  /** Files that `--update` rewrites. */
  updated?: Files;
  removed?: string[];
  changes?: string[];
  capturedValues: CapturedValues[];
}

function isOddLiteral(node: SchemaNode): boolean {
  return node.kind === "literal" && !Object.is(JSON.parse(JSON.stringify(node.value)), node.value);
}

/** The text of codec.ts, once that very text has carried every message. */
export async function checkedCodec(workload: Workload, control: Control): Promise<string> {
  const { name, schema, samples } = workload;
  if (contains(schema, schema.root, isOddLiteral)) {
    throw new InputError(
      `${name}: the schema has -0, NaN or Infinity as a literal, which JSON.stringify would change.\n` +
        "Nothing was written. Make it 0, another finite number or a string.",
    );
  }
  const text = writeCodecModule(schema);
  const { encode, decode } = evaluate<Codec>(text);
  await forEachPausing(samples, control, (sample, index) => {
    try {
      const { level, path, note } = judgeFidelity(schema, sample, decode(encode(sample)));
      if (level === "lossy") throw new Error(`at ${path}, ${note}`);
    } catch (error) {
      throw new InputError(
        `${name}: the codec cannot carry message ${index + 1}: ${messageOf(error)}\n` +
          "Nothing was written. Correct that message, or leave it out.",
      );
    }
  });
  return text;
}
