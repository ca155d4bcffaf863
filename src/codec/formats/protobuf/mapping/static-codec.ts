import protobuf from "protobufjs";
import { block, list } from "../../../codegen/printer.ts";

/**
 * Declares `createCodec`. protobufjs writes an encoder and a decoder for each message and runs them
 * with `eval`, which a Content-Security-Policy forbids. This prints that same code.
 */
export function writeStaticCodec(root: protobuf.Type): string {
  const types = new Set<protobuf.Type | protobuf.Enum>([root]);
  // The set grows while it is read, until it holds every type that can be reached.
  for (const type of types) {
    if (type instanceof protobuf.Enum) continue;
    for (const { resolvedType } of type.fieldsArray) if (resolvedType) types.add(resolvedType);
  }
  const indexes = new Map([...types].map((type, index) => [type, index]));
  const definitions = [...types].map((type, index) => {
    if (type instanceof protobuf.Enum) {
      return `all[${index}].valuesById = ${JSON.stringify(type.valuesById)};`;
    }
    const fieldTypes = type.fieldsArray.map(({ resolvedType }) =>
      resolvedType ? `all[${indexes.get(resolvedType)}]` : "null",
    );
    return block(`/* ${type.fullName.slice(1)} */`, [
      `const types = ${list("[", fieldTypes, "]")};`,
      `const C = (all[${index}].ctor = ${protobuf.Type.generateConstructor(type).toString()});`,
      `all[${index}].encode = ${protobuf.encoder(type).toString()};`,
      `all[${index}].decode = ${protobuf.decoder(type).toString()};`,
    ]);
  });
  return block("export function createCodec({ Reader, Writer, util })", [
    `const all = Array.from({ length: ${types.size} }, () => ({}));`,
    ...definitions,
    "const encodeMessage = encoderFor(all[0], Writer);",
    `return ${list("{ ", ["encode: (value) => encodeMessage(toMessage(value))", "decode: (data) => fromMessage(all[0].decode(asBytes(data)))"], " }")};`,
  ]);
}
