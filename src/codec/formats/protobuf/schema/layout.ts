import protobuf from "protobufjs";
import type { Schema } from "../../../schema/tree.ts";
import { Designer } from "./design.ts";
import { followDeployed } from "./follow.ts";
import { fieldsOf, type Layout, type MessageType, messagesOf } from "./model.ts";
import { declarationHints } from "./parse.ts";
import { declareTypes } from "./type-names.ts";

const DEFAULT_PACKAGE = "messages";

/** The root message of a `.proto` that peers already use. */
export interface Deployed {
  root: protobuf.Type;
  /** Is told of each change that those peers will misread. */
  warn(text: string): void;
}

/** The protobuf types for a schema, with the names and numbers of any `.proto` that it has. */
export function layoutOf(schema: Schema, deployed?: Deployed): Layout {
  const designer = new Designer(schema);
  const design = designer.rootType();
  const { origins } = designer;
  const isDesigned = origins.length === 0;

  const { root: node } = schema;
  const isBatch = node.kind === "array" && !node.proto?.source;
  const source = (isBatch ? node.items : node).proto?.source;
  const earlier = !isDesigned ? undefined : (deployed ?? (source && sourceAsDeployed(source)));
  let root = design;
  if (earlier && design.kind === "message") {
    const start = isBatch && source ? fieldsOf(design)[0]?.type : design;
    root = followDeployed(design, start ?? design, earlier.root, earlier.warn);
  }

  const declarations = declareTypes(root);
  const messages = messagesOf({ declarations });
  const hints = earlier ? [declarationHints(earlier.root)] : origins;
  const packageName = hints[0]?.package ?? DEFAULT_PACKAGE;
  let syntax: Layout["syntax"] = "proto3";
  // Only editions can put a group beside proto3's implicit presence.
  if (messages.flatMap(fieldsOf).some((field) => field.delimited)) syntax = "editions";
  if (hints.length > 0 && hints.every(({ proto2 }) => proto2)) syntax = "proto2";
  const goPackage = `./${(packageName || DEFAULT_PACKAGE).replaceAll(".", "/")}`;
  return {
    ...{ syntax, package: packageName, root, declarations, isDesigned },
    options: { go_package: goPackage, ...earlier?.root.parent?.options },
    keepCase: prefersOwnCase(messages),
  };
}

function sourceAsDeployed({ types, root }: { types: object; root: string }): Deployed {
  return {
    root: protobuf.Root.fromJSON(types).resolveAll().lookupType(root),
    // The schema was read from these very types, so nothing changes.
    warn() {},
  };
}

function prefersOwnCase(messages: MessageType[]): boolean {
  const slots = messages.flatMap((message) => message.slots);
  const matches = (spell: (name: string) => string) =>
    slots.filter(({ key, cases }) => cases[0] && key === spell(cases[0].field.name)).length;
  return matches((name) => name) > matches(protobuf.util.camelCase);
}
