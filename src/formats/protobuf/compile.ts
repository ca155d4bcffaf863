import protobuf from "protobufjs";
import { evaluate } from "../../codegen/javascript.ts";
import { MAX_NESTING_DEPTH } from "../../limits.ts";
import type { Schema } from "../../schema/tree.ts";
import { writeMapping } from "./mapping/index.ts";
import { layoutOf } from "./schema/layout.ts";
import { fullNameOf } from "./schema/model.ts";
import { parseProto } from "./schema/parse.ts";
import { printLayout } from "./schema/to-proto.ts";

export interface CompiledProtobuf {
  type: protobuf.Type;
  toMessage(value: unknown): protobuf.Message;
  fromMessage(message: protobuf.Message): unknown;
}

// One level of a value can take two messages, as a list inside a oneof does.
const MAX_MESSAGE_DEPTH = 2 * MAX_NESTING_DEPTH + 4;

/** Loads the very `.proto` text and mapping that `generate` writes. */
export function compileProtobuf(schema: Schema): CompiledProtobuf {
  protobuf.util.recursionLimit = MAX_MESSAGE_DEPTH;
  protobuf.Reader.recursionLimit = MAX_MESSAGE_DEPTH;
  const layout = layoutOf(schema);
  const { root } = parseProto(printLayout(layout), { keepCase: layout.keepCase });
  const type = root.lookupType(`.${fullNameOf(layout, layout.root)}`);
  return { type, ...evaluate<Omit<CompiledProtobuf, "type">>(writeMapping(schema, layout).source) };
}
