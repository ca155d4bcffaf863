import minimal from "protobufjs/minimal.js";
import { evaluate } from "../../../src/codec/codegen/javascript.ts";

/** A program that holds this text of a mapping.js. */
export function peerOf(mapping) {
  const exports = evaluate(mapping);
  return { ...exports, ...exports.createCodec(minimal) };
}
