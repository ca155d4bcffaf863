import protobuf from "protobufjs";

/** Parses a `.proto` text that imports only well-known types. */
export function parseProto(text: string, options: protobuf.IParseOptions): protobuf.IParserResult {
  const parsed = protobuf.parse(text, options);
  for (const file of parsed.imports ?? []) {
    parsed.root.addJSON(protobuf.common.get(file)?.nested ?? {});
  }
  parsed.root.resolveAll();
  return parsed;
}
