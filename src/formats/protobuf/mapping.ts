import type { Schema } from "../../schema/tree.ts";
import { variantTester } from "../../schema/variant-test.ts";
import { conversionsFor } from "./conversions.ts";
import { fromMessageDeclarations, fromSingle } from "./from-message.ts";
import { functionSource, isInt64 } from "./mapping-source.ts";
import { type Layout, messagesOf } from "./schema/model.ts";
import { ToMessage } from "./to-message.ts";

export interface MappingSource {
  /** Declarations of `toMessage(value)` and `fromMessage(message)`. */
  entryPoints: string[];
  /** All that they call. */
  support: string[];
  /** False when protobufjs takes the plain values, and gives them back, with no help. */
  isNeeded: boolean;
}

/** JavaScript that converts between plain values and protobufjs's messages for a layout. */
export function writeMapping(schema: Schema, layout: Layout): MappingSource {
  const variants = variantTester(schema);
  const toMessage = new ToMessage(layout, variants);
  const rootMessage = toMessage.single(layout.root, "value");
  const entryPoints = [
    functionSource("toMessage", "value", [`return ${rootMessage};`]),
    functionSource("fromMessage", "message", [`return ${fromSingle(layout.root, "message")};`]),
  ];
  const converters = [...toMessage.declarations(), ...fromMessageDeclarations(layout)];
  const conversions = conversionsFor([...entryPoints, ...converters].join("\n"));
  const slots = messagesOf(layout).flatMap((message) => message.slots);
  const needsHelpToDecode = slots.some(
    ({ cases: [first] }) => !first || isInt64(first.field.keyType),
  );
  return {
    entryPoints,
    support: [...converters, variants.declarations(), ...conversions].filter(Boolean),
    isNeeded: rootMessage !== "value" || needsHelpToDecode,
  };
}
