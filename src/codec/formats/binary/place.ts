import { block, guarded } from "../../codegen/printer.ts";
import { literalSource } from "../../codegen/source-text.ts";
import type { LiteralNode } from "../../schema/tree.ts";
import type { Compiler } from "./compiler.ts";

/** A value that is about to be written. */
export interface Place {
  /** An expression. */
  value: string;
  /** For the names of variables and functions. */
  hint: string;
  /** The source of each step from the function's value: a string such as `".id"`, or an index. */
  path: string[];
}

/** Returns MISFIT. `refusal` is a call that notes why, at the value itself. */
export function refuseIf(isWrong: string, refusal: string, { path }: Place): string {
  return guarded(
    isWrong,
    `return ${path.length > 0 ? `within(${refusal}, ${path.join(", ")})` : refusal};`,
  );
}

/** V8 tries the cases of a switch on strings one by one. Past this many, a Map is quicker. */
const MAX_COMPARED_CASES = 32;

/** A switch with one statement for each value. */
export function switchOn(
  compiler: Compiler,
  { value, hint }: Omit<Place, "path">,
  cases: Map<LiteralNode["value"], string>,
  otherwise: string[] = [],
): string {
  const isMapped = cases.size > MAX_COMPARED_CASES;
  const subject = isMapped ? `${compiler.indexesOf([...cases.keys()], hint)}.get(${value})` : value;
  const lines = [...cases].map(
    ([label, statement], index) => `case ${isMapped ? index : literalSource(label)}: ${statement}`,
  );
  return block(`switch (${subject})`, [...lines, ...otherwise.map((line) => `default: ${line}`)]);
}
