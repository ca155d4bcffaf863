import protobuf from "protobufjs";
import { MAX_NESTING_DEPTH } from "../../../support/limits.ts";
import { evaluate } from "../../codegen/javascript.ts";
import type { Schema } from "../../schema/tree.ts";
import { writeMapping } from "./mapping/index.ts";
import { layoutOf } from "./schema/layout.ts";
import { fullNameOf, type Layout } from "./schema/model.ts";
import { parseProto } from "./schema/parse.ts";
import { printLayout } from "./schema/to-proto.ts";

interface Mapping {
  toMessage(value: unknown): protobuf.Message;
  /** `toMessage` without its check, to measure what that costs. */
  toRoot(value: unknown): protobuf.Message;
  fromMessage(message: protobuf.Message): unknown;
}

// One level of a value can take two messages, as a list inside a oneof does.
const MAX_MESSAGE_DEPTH = 2 * MAX_NESTING_DEPTH + 4;

/** The layout's root message, as protobufjs loads it from the printed `.proto`. */
export function reflect(layout: Layout): protobuf.Type {
  const { root } = parseProto(printLayout(layout), { keepCase: layout.keepCase });
  return root.lookupType(`.${fullNameOf(layout, layout.root)}`);
}

/** Loads the very `.proto` text and mapping that `generate` writes. */
export function compileProtobuf(schema: Schema): Mapping & { type: protobuf.Type } {
  protobuf.util.recursionLimit = MAX_MESSAGE_DEPTH;
  protobuf.Reader.recursionLimit = MAX_MESSAGE_DEPTH;
  const layout = layoutOf(schema);
  const source = `${writeMapping(schema, layout)}\nexport { toRoot };`;
  const { toMessage, toRoot, fromMessage } = evaluate<Mapping>(source);
  return {
    type: reflect(layout),
    toMessage,
    toRoot,
    fromMessage(message) {
      const value = fromMessage(message);
      if (value === undefined)
        throw new Error("it holds a kind or an enum value that the schema lacks");
      return value;
    },
  };
}
