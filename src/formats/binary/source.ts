/**
 * The emitters write TypeScript with «guillemets» around whatever JavaScript lacks, so that one
 * text gives both the measured codec and codec.ts. A user's text cannot hold one: it is escaped.
 */
export const asTypeScript = (source: string) => source.replace(/[«»]/g, "");
export const asJavaScript = (source: string) => source.replace(/«[^»]*»/g, "");

export const indent = (lines: string[]) => `  ${lines.join("\n").replaceAll("\n", "\n  ")}`;

export const block = (head: string, lines: string[]) => `${head} {\n${indent(lines)}\n}`;

export function guarded(condition: string, statement: string): string {
  const line = `if (${condition}) ${statement}`;
  return line.length <= 96 ? line : block(`if (${condition})`, [statement]);
}

/** On one line if that is short, and else an item a line. */
export function list(open: string, items: string[], close: string): string {
  const line = `${open}${items.join(", ")}${close}`;
  if (line.length <= 80) return line;
  return `${open.trim()}\n${indent(items.map((item) => `${item},`))}\n${close.trim()}`;
}

/** The declarations of `library`, which blank lines separate, that `source` needs. */
export function usedDeclarations(library: string, source: string): string[] {
  const declarations = new Map(
    library
      .trim()
      .split(/\n\n+(?=\S)/)
      .map((text) => [/(?:function|const|let|interface|type) (\w+)/.exec(codeOf(text))?.[1], text]),
  );
  const used = new Set<string | undefined>(namesIn(source));
  // The set grows as the loop meets further names.
  for (const name of used) {
    for (const inner of namesIn(declarations.get(name) ?? "")) used.add(inner);
  }
  return [...declarations].filter(([name]) => used.has(name)).map(([, text]) => text);
}

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\*[\s\S]*?\*\/|\/\/.*/g;

const codeOf = (source: string) => source.replace(STRING_OR_COMMENT, '""');

/** The variables, functions and types that are named, leaving out members and keys. */
const namesIn = (source: string) =>
  codeOf(source).match(/(?<![\w$]|[^.]\.)[\w$]+(?![\w$:])/g) ?? [];

export const mentions = (source: string, name: string) =>
  (namesIn(source) as string[]).includes(name);
