import protobuf from "protobufjs";
import type { Schema } from "../../../schema/tree.ts";
import { Designer } from "./design.ts";
import { readDesigned } from "./from-notes.ts";
import { fieldsOf, type Layout, type MessageType, messagesOf } from "./model.ts";
import { readFileNotes } from "./notes.ts";
import { declarationHints, parseProto, WITH_NOTES } from "./parse.ts";
import { declareTypes } from "./type-names.ts";

const DEFAULT_PACKAGE = "messages";

/** The protobuf types for a schema, with the names and numbers of any `.proto` that it came from. */
export function layoutOf(schema: Schema): Layout {
  const designer = new Designer(schema);
  const { root: node } = schema;
  const given = node.kind === "array" && !node.proto?.source ? node.items : node;
  if (given.proto?.source) {
    const { types, root } = given.proto.source;
    const message = protobuf.Root.fromJSON(types).resolveAll().lookupType(root);
    const { layout } = readLayout(message, "keepCase" in types);
    if (given === node) return layout;
    // The items of a batch.
    designer.share(given, layout.root);
    return withRoot(layout, designer.rootType());
  }

  const root = designer.rootType();
  const { origins } = designer;
  const declarations = declareTypes(root);
  const messages = messagesOf({ declarations });
  const scope = origins[0]?.package ?? DEFAULT_PACKAGE;
  const isProto2 = origins.length > 0 && origins.every(({ proto2 }) => proto2);
  return {
    ...{ syntax: syntaxOf(messages, isProto2), package: scope, root, declarations },
    isDesigned: origins.length === 0,
    options: { go_package: goPackageOf(scope) },
    keepCase: prefersOwnCase(messages),
  };
}

export function withRoot(layout: Layout, root: Layout["root"]): Layout {
  return { ...layout, root, declarations: declareTypes(root) };
}

/** The text of a `schema.proto`, read by its comments. `rootName` serves if it names no root. */
export function parseLayout(text: string, rootName = ""): { layout: Layout; schema: Schema } {
  const { root, package: scope } = parseProto(text, WITH_NOTES);
  const { nestedArray } = scope ? root.define(scope) : root;
  const messages = nestedArray.filter((type) => type instanceof protobuf.Type);
  const notes = readFileNotes(text);
  const message =
    root.lookup(`.${notes.root}`, protobuf.Type) ??
    messages.find(({ name }) => name === rootName) ??
    messages[0];
  if (!message) throw new Error("it declares no message");
  return readLayout(message as protobuf.Type, notes.keepCase);
}

function readLayout(message: protobuf.Type, keepCase: boolean): { layout: Layout; schema: Schema } {
  const { root, schema } = readDesigned(message, keepCase);
  const { package: scope = "", proto2 = false } = declarationHints(message);
  const declarations = declareTypes(root);
  const layout = {
    ...{ syntax: syntaxOf(messagesOf({ declarations }), proto2), package: scope, root },
    ...{ declarations, isDesigned: true, keepCase },
    options: { go_package: goPackageOf(scope), ...message.parent?.options },
  };
  return { layout, schema };
}

function syntaxOf(messages: MessageType[], isProto2: boolean): Layout["syntax"] {
  if (isProto2) return "proto2";
  // Only editions can put a group beside proto3's implicit presence.
  return messages.flatMap(fieldsOf).some((field) => field.delimited) ? "editions" : "proto3";
}

function goPackageOf(scope: string): string {
  return `./${(scope || DEFAULT_PACKAGE).replaceAll(".", "/")}`;
}

function prefersOwnCase(messages: MessageType[]): boolean {
  const slots = messages.flatMap((message) => message.slots);
  const matches = (spell: (name: string) => string) =>
    slots.filter(({ key, cases }) => cases[0] && key === spell(cases[0].field.name)).length;
  return matches((name) => name) > matches(protobuf.util.camelCase);
}
