import { evaluate } from "../../../codegen/javascript.ts";
import { link } from "../../../codegen/linker.ts";
import source from "./runtime/encoder.ts" with { type: "text" };
import type * as Runtime from "./runtime/encoder.ts";

/** The declarations that mapping.js takes from the runtime module. */
export const encoderHelpers = link("encoderFor, asBytes", [source]);

// Run from its text, because Bun 1.4 cannot bundle one file both as text and as code.
export const { encoderFor } = evaluate<typeof Runtime>(source);
