import { childrenOf, type SchemaNode } from "../../../schema/tree.ts";
import { itemName } from "./names.ts";

interface VariantName {
  words: string;
  /** What the words come from: its own tags, a tag or key that only it holds, or its type. */
  source: "tag" | "content" | "type";
}

const TYPE_WORDS: Partial<Record<SchemaNode["kind"], string>> = {
  bool: "flag",
  int: "integer",
  float32: "number",
  float64: "number",
  string: "text",
  enum: "name",
  array: "list",
  any: "other",
};
const TUPLE_WORDS = ["empty", "single", "pair", "triple"];
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
/** How far inside a variant to look for something that names it. */
const SEARCH_DEPTH = 3;

/** Names each variant of a union by what tells it from the others. */
export function variantNames(variants: SchemaNode[]): VariantName[] {
  const tagCounts = countsOf(variants.map((variant) => tagsOf(variant).map(({ id }) => id)));
  const contents = variants.map((variant) => contentWords(variant, SEARCH_DEPTH));
  const contentCounts = countsOf(contents);
  const kindCounts = countsOf(variants.map(({ kind }) => [kind]));

  return variants.map((variant, index) => {
    const sameKind = kindCounts.get(variant.kind) as number;
    // A constant that they all have, such as `jsonrpc: "2.0"`, names none of them.
    const tags = tagsOf(variant).filter(
      ({ id }) => sameKind === 1 || tagCounts.get(id) !== sameKind,
    );
    const textTags = tags.filter(({ isText }) => isText);
    const tagWords = (textTags.length > 0 ? textTags : tags).map(({ words }) => words);
    if (tagWords.length > 0) return { words: tagWords.join(" "), source: "tag" };

    const content = sameKind > 1 ? (contents[index] as string[]) : [];
    const own = content.find((words) => contentCounts.get(words) === 1);
    if (own !== undefined) return { words: own, source: "content" };
    if (variant.kind === "object" && content.length > 0) {
      return { words: content.slice(0, 2).join(" "), source: "content" };
    }
    return { words: typeWords(variant, sameKind > 1), source: "type" };
  });
}

function countsOf(lists: string[][]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of lists.flatMap((list) => [...new Set(list)])) {
    counts.set(item, (counts.get(item) ?? 0) + 1);
  }
  return counts;
}

function tagsOf(node: SchemaNode): { id: string; words: string; isText: boolean }[] {
  const items = node.kind === "tuple" ? node.items : [node];
  const parts =
    node.kind === "object" ? node.fields : items.map((type) => ({ name: "kind", type }));
  return parts.flatMap(({ name, type }) => {
    if (type.kind !== "literal") return [];
    const isText = typeof type.value === "string";
    const words = isText ? String(type.value) : `${name} ${type.value}`;
    return { id: `${node.kind} ${name} ${type.value}`, words, isText };
  });
}

/** The tags and keys in a node, the most telling first. */
function contentWords(node: SchemaNode, depth: number): string[] {
  if (depth === 0) return [];
  const children = childrenOf(node);
  const fields = node.kind === "object" ? node.fields : [];
  return [
    ...children
      .flatMap((child) => (child.kind === "literal" ? [] : tagsOf(child)))
      .map(({ words }) => words),
    ...fields.toSorted((a, b) => Number(a.optional) - Number(b.optional)).map(({ name }) => name),
    ...children.flatMap((child) => contentWords(child, depth - 1)),
  ];
}

function typeWords(node: SchemaNode, isPrecise: boolean): string {
  if (node.kind === "tuple") return TUPLE_WORDS[node.items.length] ?? "tuple";
  const words = TYPE_WORDS[node.kind] ?? node.kind;
  const [item] = childrenOf(node);
  return isPrecise && item ? `${typeWords(item, false)} ${words}` : words;
}

/** `Trade` for a tag, `ErrorReply` for a key, and `ReplyList` for a type. */
export function variantTypeName({ words, source }: VariantName, unionName: string): string {
  if (source === "tag") return words;
  return source === "content" ? `${words} ${unionName}` : `${unionName} ${words}`;
}

/** Names each item of a tuple by what it holds or, where that does not tell, by its place. */
export function placeNames(items: SchemaNode[]): string[] {
  const names = variantNames(items).map(({ words }) =>
    /^(object|union|map)$/.test(words) ? "data" : words,
  );
  const counts = countsOf(names.map((words) => [words]));
  return names.map((words, at) =>
    counts.get(words) === 1 ? words : `${ORDINALS[at] ?? `item ${at + 1}`} ${words}`,
  );
}

/** `PointList` for the list `points`, and `PointListList` for a list of those. */
export function listName(node: SchemaNode, name: string): string {
  if (node.kind !== "array") return name;
  const item = itemName(name.replace(/ list$/, "")).replace(/ item$/, "");
  return node.items.kind === "array" ? `${listName(node.items, name)} list` : `${item} list`;
}
