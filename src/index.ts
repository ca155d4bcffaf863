export type { Codec, Format } from "./formats/format.ts";
export type { Result } from "./result/result.ts";
export type { Schema } from "./schema/tree.ts";
