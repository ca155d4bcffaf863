import { parse } from "@babel/parser";
import type { Node, Program } from "@babel/types";
import { InputError, messageOf } from "../../support/errors.ts";

/** A part of a source text, from the offset `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Edit extends Span {
  text: string;
}

export function parseModule(file: string, text: string): Program {
  try {
    return parse(text, { sourceType: "module", plugins: ["typescript"], attachComment: false })
      .program;
  } catch (error) {
    throw new InputError(`Cannot parse ${file}: ${messageOf(error)}`);
  }
}

export const spanOf = ({ start, end }: Node): Span => ({ start, end }) as Span;

/** A module's statements, each without its `export`. */
export function statementsOf({ body }: Program): Node[] {
  return body.map((node) => (node.type === "ExportNamedDeclaration" && node.declaration) || node);
}

/** The expression that each top-level constant is given. */
export function constantsOf(program: Program): Map<string, Node> {
  const declarators = statementsOf(program).flatMap((node) =>
    node.type === "VariableDeclaration" ? node.declarations : [],
  );
  return new Map(
    declarators.flatMap(({ id, init }) =>
      id.type === "Identifier" && init ? [[id.name, init]] : [],
    ),
  );
}

/** A name or a key, whether or not it is in quotes. */
export function nameOf(node: Node): string | undefined {
  if (node.type === "Identifier") return node.name;
  const isLiteral = node.type === "StringLiteral" || node.type === "NumericLiteral";
  return isLiteral ? String(node.value) : undefined;
}

/** The edits must not overlap. Those at one offset keep their order. */
export function applyEdits(text: string, edits: Edit[]): string {
  let at = 0;
  let edited = "";
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    edited += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return edited + text.slice(at);
}
