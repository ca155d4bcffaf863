import { fingerprint } from "../../schema/fingerprint.ts";
import { writeTypes } from "../../schema/to-typescript.ts";
import type { Schema } from "../../schema/tree.ts";
import { LAYOUT_VERSION } from "./layout.ts";
import { writeProgram } from "./program.ts";

/** tsc gives up, with an error, on a function whose flow is some thousands of steps long. */
const MAX_CHECKED_LINES = 1500;
const UNCHECKED =
  "// @ts-nocheck: a function here is too long for tsc. The exported types still hold.\n";

/** The text of codec.ts: the program that `create` runs, with types and a protocol. */
export function writeCodecModule(schema: Schema): string {
  const program = writeProgram(schema, "export ");
  const isTooLong = program
    .split("\n\n")
    .some((part) => part.split("\n").length > MAX_CHECKED_LINES);
  return `${isTooLong ? UNCHECKED : ""}// Written by \`wirebench generate\`. To change it, change the schema and generate it again.

${writeTypes(schema)}

/**
 * The WebSocket subprotocol, which changes with the schema. Offer it in the client and insist on
 * it in the server, so that a peer with another schema is refused and never misreads.
 */
export const protocol = "wirebench.${LAYOUT_VERSION}.${fingerprint(schema)}";

/** A view of a buffer that other messages share: send the view, never its \`.buffer\`. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

${program}
`;
}
