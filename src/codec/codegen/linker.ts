import jsTokens from "js-tokens";

/** A statement at the top level of a helper module, with the comment above it. */
interface Declaration {
  name: string;
  text: string;
  /** Found on first use. */
  uses?: Set<string>;
}

const DECLARING_WORDS = ["class", "const", "function", "interface", "let", "type"];
const NESTING: Record<string, number> = { "(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1 };

const parsedModules = new Map<string, Declaration[]>();

/**
 * The declarations in `helpers` that `source` needs, directly or not, in their order and without
 * `export`, so that a generated file imports nothing. Each helper is a module imported as text:
 *
 *     import floats from "./runtime/floats.ts" with { type: "text" };
 *
 * Their imports are dropped, so list every module that they import, each before its users.
 */
export function link(source: string, helpers: string[]): string[] {
  const declarations = [...new Set(helpers)].flatMap(declarationsOf);
  const byName = new Map(declarations.map((declaration) => [declaration.name, declaration]));
  const needed = namesUsedIn(source);
  // A Set's iterator also visits the names that are added on the way.
  for (const name of needed) {
    const declaration = byName.get(name);
    if (!declaration) continue;
    declaration.uses ??= namesUsedIn(declaration.text);
    for (const used of declaration.uses) needed.add(used);
  }
  return declarations.filter(({ name }) => needed.has(name)).map(({ text }) => text);
}

/** The variables, functions and types that source names; not members, keys, strings or comments. */
export function namesUsedIn(source: string): Set<string> {
  const tokens = [...jsTokens(source)];
  const names = tokens.filter(({ type }, index) => {
    const isMember = [".", "?."].includes(tokens[index - 1]?.value ?? "");
    const isKey = tokens[index + 1]?.value === ":" && tokens[index - 2]?.value !== "case";
    return type === "IdentifierName" && !isMember && !isKey;
  });
  return new Set(names.map(({ value }) => value));
}

function declarationsOf(module: string): Declaration[] {
  const declarations = parsedModules.get(module) ?? splitModule(module);
  parsedModules.set(module, declarations);
  return declarations;
}

/** The module is formatted, so a statement ends with a line that closes all of its brackets. */
function splitModule(module: string): Declaration[] {
  const declarations: Declaration[] = [];
  let text = "";
  let code: string[] = [];
  let depth = 0;
  for (const { type, value } of jsTokens(`${module}\n`)) {
    const isExport = value === "export" || (value === " " && code.at(-1) === "export");
    if (!isExport) text += value;
    if (type === "Punctuator") depth += NESTING[value] ?? 0;
    if (type === "Punctuator" || type === "IdentifierName") code.push(value);
    if (type !== "LineTerminatorSequence" || depth > 0) continue;
    const isBlankLine = code.length === 0 && text.endsWith("\n\n");
    if (!isBlankLine && code.at(-1) !== ";" && code.at(-1) !== "}") continue;
    const [keyword = "", name = ""] = code.slice(Number(code[0] === "export"));
    if (DECLARING_WORDS.includes(keyword)) {
      declarations.push({ name, text: text.trim() });
    }
    [text, code] = ["", []];
  }
  return declarations;
}
