import { NameScope } from "../../../codegen/names.ts";
import type { SchemaNode } from "../../../schema/tree.ts";

const MAX_NAME_LENGTH = 60;

/** protoc demands that names differ in more than case and underscores. */
export function protoScope(separator: string, reserved: string[] = []): NameScope {
  const key = (name: string) => name.replaceAll("_", "").toLowerCase();
  return new NameScope({ separator, reserved, key });
}

/** Without the names that every message object inherits, which would read as a field's value. */
export function fieldScope(): NameScope {
  const inherited = Object.getOwnPropertyNames(Object.prototype);
  return protoScope("_", [...inherited.filter((name) => !name.startsWith("_")), "toJSON"]);
}

export function wordsOf(text: string): string[] {
  const spaced = text
    .slice(0, MAX_NAME_LENGTH)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replaceAll("ß", "ss")
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ");
  return spaced.toLowerCase().match(/[a-z\d]+/g) ?? [];
}

/** An identifier starts with a letter, so `lead` goes before a text that does not. */
function identifierWords(text: string, lead: string): string[] {
  const words = wordsOf(text);
  return /^[a-z]/.test(words[0] ?? "") ? words : [lead, ...words];
}

export function snakeCase(text: string): string {
  return identifierWords(text, "field").join("_");
}

export function pascalCase(text: string): string {
  return identifierWords(text, "item")
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
}

/** A name for one of the things in a list or a map. */
export function itemName(plural: string): string {
  if (/[^aeiou]ies$/.test(plural)) return plural.replace(/ies$/, "y");
  if (/(ss|x|ch|sh)es$/.test(plural)) return plural.slice(0, -2);
  return /.[^siu]s$/.test(plural) ? plural.slice(0, -1) : `${plural} item`;
}

/** What the literals in an object or a tuple call it, if it has any. */
export function tagOf(node: SchemaNode): string | undefined {
  const unnamed = node.kind === "tuple" ? node.items : [node];
  const parts =
    node.kind === "object" ? node.fields : unnamed.map((type) => ({ name: "kind", type }));
  const tags = parts.flatMap(({ name, type }) =>
    type.kind === "literal" ? [{ name, ...type }] : [],
  );
  const words = tags.filter(({ value }) => typeof value === "string");
  if (words.length > 0) return words.map(({ value }) => value).join(" ");
  return tags.map(({ name, value }) => `${name} ${value}`).join(" ") || undefined;
}

const VARIANT_NAMES: Partial<Record<SchemaNode["kind"], string>> = {
  bool: "flag",
  int: "integer",
  float32: "number",
  float64: "number",
  string: "text",
  enum: "name",
  array: "list",
  any: "other",
};

export function variantName(node: SchemaNode): string {
  return tagOf(node) ?? VARIANT_NAMES[node.kind] ?? node.kind;
}
