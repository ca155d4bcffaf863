import type { Codec, CodecContext } from "../format.ts";
import { writeProgram } from "./program.ts";

export function create({ schema }: Pick<CodecContext, "schema">): Codec {
  const program = writeProgram(schema, "javascript");
  return new Function(`"use strict";\n${program}\nreturn { encode, decode };`)();
}
