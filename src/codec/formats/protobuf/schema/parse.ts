import protobuf from "protobufjs";
import { InputError, messageOf } from "../../../../support/errors.ts";
import type { ProtoHints } from "../../../schema/proto-hints.ts";
import { readFileNotes } from "./notes.ts";

/** Keeps the file's own names, and its `//` comments. */
export const WITH_NOTES = { keepCase: true, alternateCommentMode: true };

/** Parses a `.proto` text that imports only well-known types. */
export function parseProto(text: string, options: protobuf.IParseOptions): protobuf.IParserResult {
  const parsed = protobuf.parse(text, options);
  for (const file of parsed.imports ?? []) {
    parsed.root.addJSON(protobuf.common.get(file)?.nested ?? {});
  }
  parsed.root.resolveAll();
  return parsed;
}

/** The root message of a `schema.proto` that `generate` wrote, with the file's comments. */
export function parseDeployed(text: string): protobuf.Type {
  // Version 0.1 put a message's constants inside it, where the parser keeps no comment.
  const moved = text.replace(/^(message \w+ \{\r?\n)((?: +\/\/ .* is always .*\r?\n)+)/gm, "$2$1");
  try {
    const { root, package: scope } = parseProto(moved, WITH_NOTES);
    // If the file no longer names its root, take the first message.
    const { nestedArray } = scope ? root.define(scope) : root;
    const first = nestedArray.find((type) => type instanceof protobuf.Type);
    return root.lookupType(`.${readFileNotes(text).root ?? first?.fullName.slice(1)}`);
  } catch (error) {
    throw new InputError(
      `Cannot keep the field numbers of schema.proto: ${messageOf(error)}. Restore the deployed file.`,
    );
  }
}

export function declarationHints(type: protobuf.Type | protobuf.Enum): ProtoHints {
  let outermost: protobuf.ReflectionObject = type;
  while (outermost.parent instanceof protobuf.Type) outermost = outermost.parent;
  const scope = outermost.parent?.fullName ?? "";
  // protobufjs keeps a file's syntax on its outermost types, and has no public way to read it.
  const syntax = (outermost as { _edition?: string })._edition;
  return {
    name: type.fullName.slice(scope.length + 1),
    package: scope.slice(1),
    ...(syntax === "proto2" && { proto2: true }),
  };
}
