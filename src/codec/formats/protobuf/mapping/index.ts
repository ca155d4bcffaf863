import { link } from "../../../codegen/linker.ts";
import { block } from "../../../codegen/printer.ts";
import type { Schema } from "../../../schema/tree.ts";
import { variantTester } from "../../../schema/variant-test.ts";
import misfits from "../../binary/runtime/misfits.ts" with { type: "text" };
import type { Layout } from "../schema/model.ts";
import { checkDeclarations } from "./check.ts";
import { fromMessageDeclarations, fromSingle } from "./from-message.ts";
import checks from "./runtime/checks.ts" with { type: "text" };
import int64 from "./runtime/int64.ts" with { type: "text" };
import structs from "./runtime/structs.ts" with { type: "text" };
import time from "./runtime/time.ts" with { type: "text" };
import values from "./runtime/values.ts" with { type: "text" };
import { ToMessage } from "./to-message.ts";

/** A module that exports `toMessage(value)` and `fromMessage(message)`, for protobufjs's messages. */
export function writeMapping(schema: Schema, layout: Layout): string {
  const variants = variantTester(schema);
  const toMessage = new ToMessage(layout, variants);
  const code = [
    block("export function toMessage(value)", [
      "if (checkRoot(value)) throw new TypeError(describeMisfit());",
      "return toRoot(value);",
    ]),
    block("export function fromMessage(message)", ["return ifKnown(fromRoot, message);"]),
    block("function fromRoot(message)", [`return ${fromSingle(layout.root, "message")};`]),
    block("function toRoot(value)", [`return ${toMessage.single(layout.root, "value")};`]),
    ...checkDeclarations(schema, layout, variants),
    ...toMessage.declarations(),
    ...fromMessageDeclarations(layout),
  ].join("\n\n");
  const helpers = link(code, [
    ...variants.helpers(),
    misfits,
    checks,
    values,
    int64,
    time,
    structs,
  ]);
  return [code, ...helpers].join("\n\n");
}
