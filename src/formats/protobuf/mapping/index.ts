import { link } from "../../../codegen/linker.ts";
import { block } from "../../../codegen/printer.ts";
import type { Schema } from "../../../schema/tree.ts";
import { variantTester } from "../../../schema/variant-test.ts";
import { type Layout, messagesOf } from "../schema/model.ts";
import { fromMessageDeclarations, fromSingle } from "./from-message.ts";
import int64 from "./runtime/int64.ts" with { type: "text" };
import structs from "./runtime/structs.ts" with { type: "text" };
import time from "./runtime/time.ts" with { type: "text" };
import values from "./runtime/values.ts" with { type: "text" };
import { isInt64 } from "./source.ts";
import { ToMessage } from "./to-message.ts";

/** A module that exports `toMessage(value)` and `fromMessage(message)`, for protobufjs's messages. */
export function writeMapping(schema: Schema, layout: Layout) {
  const variants = variantTester(schema);
  const toMessage = new ToMessage(layout, variants);
  const rootMessage = toMessage.single(layout.root, "value");
  const code = [
    block("export function toMessage(value)", [`return ${rootMessage};`]),
    block("export function fromMessage(message)", [
      `return ${fromSingle(layout.root, "message")};`,
    ]),
    ...toMessage.declarations(),
    ...fromMessageDeclarations(layout),
  ].join("\n\n");
  const helpers = link(code, [...variants.helpers(), values, int64, time, structs]);
  const needsHelpToDecode = messagesOf(layout)
    .flatMap((message) => message.slots)
    .some(({ cases: [first] }) => !first || isInt64(first.field.keyType));
  return {
    source: [code, ...helpers].join("\n\n"),
    isNeeded: rootMessage !== "value" || needsHelpToDecode,
  };
}
