import { toJavaScript } from "../../codegen/javascript.ts";
import type { Schema } from "../../schema/tree.ts";
import { writeMapping } from "./mapping/index.ts";
import { layoutOf } from "./schema/layout.ts";
import { fullNameOf } from "./schema/model.ts";
import { printLayout } from "./schema/to-proto.ts";

/** `schema.proto` and, if the messages need one, `mapping.js`: the same text that is measured. */
export function protobufFiles(schema: Schema): Record<string, string> {
  const layout = layoutOf(schema);
  const { source, isNeeded } = writeMapping(schema, layout);
  const files = { "schema.proto": printLayout(layout) };
  if (!isNeeded) return files;
  const header = `// Converts between plain values and the messages of schema.proto, as protobufjs has them.
// It does not validate: give it only values that fit the schema.
//
//   const root = new protobuf.Root().loadSync("schema.proto", parseOptions);
//   const type = root.lookupType(typeName);
//   const bytes = type.encode(toMessage(value)).finish();
//   const copy = fromMessage(type.decode(bytes));

export const typeName = "${fullNameOf(layout, layout.root)}";
export const parseOptions = { keepCase: ${layout.keepCase} };`;
  return { ...files, "mapping.js": `${header}\n\n${toJavaScript(source)}\n` };
}
