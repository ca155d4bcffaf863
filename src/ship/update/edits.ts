import type { ArrayExpression, Node, ObjectExpression } from "@babel/types";
import { list } from "../../codec/codegen/printer.ts";
import { literalSource } from "../../codec/codegen/source-text.ts";
import type { SchemaNode } from "../../codec/schema/tree.ts";
import { HELPER_NAME, type ZodWriter } from "../../codec/schema/zod/to-zod.ts";
import type { Change } from "./changes.ts";
import { nameOf, type Span, spanOf } from "./syntax.ts";
import { type Call, SHAPE_METHODS, type ZodFile } from "./zod-file.ts";

/** `write` is called only if the edit is made, since it may declare constants. */
export interface PlannedEdit extends Span {
  write(): string;
}

/** Methods that every zod type has, and that leave what is sent as it is. */
const NEUTRAL_METHODS =
  /^(optional|nullable|nullish|default|prefault|catch|describe|meta|brand|readonly|refine|superRefine|check|transform|preprocess)$/;

/** Number types that state a width and no range of the user's own. */
const WIDTHS = /^(u?int(32|64)?|float32)$/;

const valueIn = (node: Node): Node => (node.type === "ObjectProperty" ? node.value : node);

/** The smallest edit of the user's file that makes a change, if the file shows where. */
export function planEdit(file: ZodFile, change: Change, zod: ZodWriter): PlannedEdit | undefined {
  const { text, follow } = file;

  function indentAt(offset: number): string {
    return text.slice(text.lastIndexOf("\n", offset - 1) + 1).match(/^[ \t]*/)?.[0] ?? "";
  }

  /** `write` is given the node's source, and both are as if they began a line. */
  function rewrite(node: Node, write: (source: string) => string): PlannedEdit {
    const span = spanOf(node);
    const newline = `\n${indentAt(span.start)}`;
    const source = text.slice(span.start, span.end).replaceAll(newline, "\n");
    return { ...span, write: () => write(source).replaceAll("\n", newline) };
  }

  /** For an expression, or the property that holds it. `{ id }` needs its key written out. */
  function wrap(node: Node | undefined, write: (source: string) => string) {
    const key = node?.type === "ObjectProperty" && node.shorthand ? `${nameOf(node.key)}: ` : "";
    return node && rewrite(valueIn(node), (source) => key + write(source));
  }

  function append(literal: ArrayExpression | ObjectExpression, items: () => string[]): PlannedEdit {
    const isArray = literal.type === "ArrayExpression";
    const last = (isArray ? literal.elements : literal.properties).at(-1);
    const { start, end } = spanOf(literal);
    const tail = text.slice(last?.end ?? start + 1, end - 1);
    if (!tail.includes("\n")) {
      return rewrite(literal, (source) => {
        const old = last ? [source.slice(1, -1).trim().replace(/,$/, "")] : [];
        return list(isArray ? "[" : "{ ", [...old, ...items()], isArray ? "]" : " }");
      });
    }
    const newline = `\n${last ? indentAt(spanOf(last).start) : `${indentAt(start)}  `}`;
    const comma = last && literal.extra?.trailingComma === undefined ? "," : "";
    const lines = () => items().map((item) => `\n${item},`.replaceAll("\n", newline));
    // After any comment on the last item.
    const from = end - 1 - tail.length;
    const kept = tail.trimEnd();
    return { start: from, end: from + kept.length, write: () => comma + kept + lines().join("") };
  }

  const appendTo = (argument: Node | undefined, items: () => string[]) => {
    const literal = follow(argument);
    const isLiteral = literal?.type === "ArrayExpression" || literal?.type === "ObjectExpression";
    return isLiteral ? append(literal, items) : undefined;
  };

  /** The call that says what type an expression is. */
  const coreOf = (calls: Call[]) => calls.find(({ method }) => !NEUTRAL_METHODS.test(method ?? ""));

  const declaration = file.declarationAt(change.place);
  const expression = declaration && valueIn(declaration);
  const calls = expression ? file.callsIn(expression) : [];

  function addVariants(variants: SchemaNode[]): PlannedEdit | undefined {
    const sources = () => variants.map(zod.type);
    const core = coreOf(calls);
    const [first, second] = core?.node.arguments ?? [];
    const hasTag = (variant: SchemaNode): boolean =>
      variant.kind === "object" &&
      variant.fields.some(
        ({ name, type }) => type.kind === "literal" && name === nameOf(first as Node),
      );
    const isTagged = core?.method === "discriminatedUnion" && variants.every(hasTag);
    const options = core?.method === "union" ? first : isTagged ? second : undefined;
    return (
      appendTo(options, sources) ??
      wrap(declaration, (source) => list("z.union([", [source, ...sources()], "])"))
    );
  }

  switch (change.type) {
    case "fields": {
      const maker = file
        .callsOf(change.object)
        .find(
          ({ method, node }) =>
            SHAPE_METHODS.includes(method ?? "") &&
            follow(node.arguments[0])?.type === "ObjectExpression",
        );
      return appendTo(maker?.node.arguments[0], () => change.fields.map(zod.field));
    }
    case "optional": {
      const { object, name } = change;
      return wrap(file.propertyOf(object, name), (source) => zod.optional(name, source));
    }
    case "members": {
      const lists = file.callsOf(change.node).flatMap(({ method, node }) => {
        const argument = follow(node.arguments[0]);
        if (method === "enum" || method === "literal") return argument;
        if (method !== "meta" || argument?.type !== "ObjectExpression") return [];
        return argument.properties.flatMap((one) =>
          one.type === "ObjectProperty" && nameOf(one.key) === "members" ? one.value : [],
        );
      });
      const members = follow(lists[0]);
      if (members?.type !== "ArrayExpression") return undefined;
      return append(members, () => change.members.map(literalSource));
    }
    case "number": {
      const core = coreOf(calls);
      if (core?.method === "union" || core?.method === "lazy") return addVariants([change.wider]);
      const base = core?.node ?? follow(calls.at(-1)?.receiver ?? expression);
      const isWidth = core
        ? WIDTHS.test(core.method ?? "") && core === calls.at(-1)
        : base && HELPER_NAME.test(nameOf(base) ?? "");
      return isWidth ? rewrite(base as Node, () => zod.type(change.wider)) : undefined;
    }
    case "variants":
      return addVariants(change.variants);
    case "nullable":
      return wrap(declaration, (source) => `${source}.nullable()`);
  }
}
