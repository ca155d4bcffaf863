// Lays out generated code. A "line" here may hold several, so that the results nest.
const LINE_WIDTH = 96;
const LIST_WIDTH = 80;

export function indent(lines: string[]): string {
  return `  ${lines.join("\n").replaceAll("\n", "\n  ")}`;
}

/** `head { lines }`: a function, a loop or a branch. */
export function block(head: string, lines: string[]): string {
  return `${head} {\n${indent(lines)}\n}`;
}

/** `if (condition) statement`, with braces when it is too long for one line. */
export function guarded(condition: string, statement: string): string {
  const line = `if (${condition}) ${statement}`;
  return line.length <= LINE_WIDTH ? line : block(`if (${condition})`, [statement]);
}

/** Items between brackets: on one line if that is short, and otherwise one item per line. */
export function list(open: string, items: string[], close: string, separator = ","): string {
  if (items.length === 0) return `${open.trim()}${close.trim()}`;
  const line = `${open}${items.join(`${separator} `)}${close}`;
  if (line.length <= LIST_WIDTH && !line.includes("\n")) return line;
  return `${open.trim()}\n${indent(items.map((item) => item + separator))}\n${close.trim()}`;
}
