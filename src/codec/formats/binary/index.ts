import { evaluateBody } from "../../codegen/javascript.ts";
import type { Codec, CodecContext } from "../format.ts";
import { writeCodecModule } from "./module.ts";
import { writeProgram } from "./program.ts";

export function create({ schema }: Pick<CodecContext, "schema">): Codec {
  return evaluateBody(`${writeProgram(schema)}\nreturn { encode, decode };`);
}

export const pageSource = ({ schema }: Pick<CodecContext, "schema">) => writeCodecModule(schema);
