// Tells a known kind of message that has changed from a new kind.
import { isTagKey } from "../../codec/schema/infer/vocabulary.ts";
import { valueTypeOf } from "../../codec/schema/leaves.ts";
import {
  type Leaf,
  leavesOf,
  resolve,
  type Schema,
  type SchemaNode,
} from "../../codec/schema/tree.ts";
import { isRecord, typeOfValue } from "../../codec/schema/value-type.ts";

/** A field's name or a tuple's index. */
export type Key = string | number;

interface Part {
  key: Key;
  type: Exclude<SchemaNode, { kind: "ref" }>;
}

export function itemAt(value: unknown, key: Key): unknown {
  const holds = typeof value === "object" && value !== null && Object.hasOwn(value, key);
  return holds ? (value as Record<Key, unknown>)[key] : undefined;
}

function requiredParts(schema: Schema, node: SchemaNode): Part[] {
  const part = (type: SchemaNode, key: Key): Part => ({ key, type: resolve(schema, type) });
  if (node.kind === "tuple") return node.items.map(part);
  if (node.kind !== "object") return [];
  const required = node.fields.filter((field) => !field.optional && !field.zeroIsAbsent);
  return required.map(({ name, type }) => part(type, name));
}

/** The constants that every value of an object or a tuple holds. */
export function tagsOf(schema: Schema, leaf: Leaf): { key: Key; value: unknown }[] {
  return requiredParts(schema, leaf).flatMap(({ key, type }) =>
    type.kind === "literal" ? { key, value: type.value } : [],
  );
}

/** In a capture of one kind the tag never varied, so the schema has it as a plain string. */
export function likelyTagOf(schema: Schema, leaf: Leaf): Part | undefined {
  return requiredParts(schema, leaf).find(
    ({ key, type }) =>
      (type.kind === "string" || type.kind === "enum") && (key === 0 || isTagKey(String(key))),
  );
}

/** For each kind whose tag the schema has as text, the values of it in the messages that fit. */
export type SeenTags = Map<Leaf, Set<unknown>>;

export function noteTag(seen: SeenTags, schema: Schema, leaf: Leaf, value: unknown): void {
  const tag = likelyTagOf(schema, leaf);
  if (tag) seen.set(leaf, (seen.get(leaf) ?? new Set()).add(itemAt(value, tag.key)));
}

export function takesTypeOf(schema: Schema, node: SchemaNode, value: unknown): boolean {
  const wanted = [typeOfValue(value), "any"];
  return leavesOf(schema, node).some((leaf) => wanted.includes(valueTypeOf(leaf)));
}

/** For each required field, those of nested objects included, whether the value has it. */
function presence(schema: Schema, parts: Part[], value: unknown): boolean[] {
  return parts.flatMap(({ key, type }) => {
    const item = itemAt(value, key);
    const nested = requiredParts(schema, type);
    if (isRecord(item) && nested.length > 0) return presence(schema, nested, item);
    if (type.kind === "literal") return item === type.value;
    return typeof key === "number" ? takesTypeOf(schema, type, item) : item !== undefined;
  });
}

function hasNewKey(schema: Schema, node: SchemaNode, value: unknown): boolean {
  const isInParts = requiredParts(schema, node).some(({ key, type }) =>
    hasNewKey(schema, type, itemAt(value, key)),
  );
  if (isInParts || node.kind !== "object" || !isRecord(value)) return isInParts;
  return Object.keys(value).some((key) => !node.fields.some(({ name }) => name === key));
}

const shareOf = (found: boolean[]): number =>
  found.length > 0 ? found.filter(Boolean).length / found.length : 1;

/** Above 0 if the value is of this kind, and higher the more of it is as the schema says. */
function likeness(
  schema: Schema,
  leaf: Leaf,
  value: unknown,
  isOnlyChoice: boolean,
  seenTags?: Set<unknown>,
): number {
  if (leaf.kind === "map") return Number.MIN_VALUE;
  if (leaf.kind === "array") {
    const isTaken = (item: unknown) => item === null || takesTypeOf(schema, leaf.items, item);
    return Number(isOnlyChoice || (value as unknown[]).every(isTaken));
  }
  if (leaf.kind === "tuple" && leaf.items.length !== (value as unknown[]).length) return 0;
  const tags = tagsOf(schema, leaf);
  if (tags.some((tag) => tag.value !== itemAt(value, tag.key))) return 0;

  const likelyTag = likelyTagOf(schema, leaf);
  const parts = requiredParts(schema, leaf).filter(({ key }) => key !== likelyTag?.key);
  const share = shareOf(presence(schema, parts, value));
  if (tags.length > 0) return 2 + share;
  if (likelyTag && seenTags?.has(itemAt(value, likelyTag.key))) return 2 + share;
  const isExtended = hasNewKey(schema, leaf, value);
  if (likelyTag?.type.kind === "enum") {
    if (likelyTag.type.members.includes(itemAt(value, likelyTag.key) as string)) return 2 + share;
    if (isExtended && !isOnlyChoice) return 0;
  }
  const hasOtherType = parts.some(({ key, type }) => {
    const item = itemAt(value, key) ?? null;
    return item !== null && !takesTypeOf(schema, type, item);
  });
  // Fields gained, fields lost and a field of another type are too much for one kind's change.
  if (isExtended && share < 1 && hasOtherType) return 0;
  // Where nothing tells what the known kind's tag is, this may be the very same one.
  const hasOtherTag = likelyTag?.type.kind === "enum" || seenTags !== undefined;
  const isOtherShape = isExtended || hasOtherType;
  const signsOfNewKind =
    Number(isExtended) + Number(likelyTag !== undefined && (hasOtherTag || isOtherShape));
  const isNewKind = share <= 0.5 && signsOfNewKind >= (isOnlyChoice ? 2 : 1);
  return isNewKind ? 0 : 1 + share;
}

/**
 * The variant to widen for an object or an array that fits none, or undefined for a new kind.
 * Where a field has held one shape so far, it takes more to call a value a new kind.
 */
export function closestVariant(
  schema: Schema,
  variants: Leaf[],
  value: unknown,
  isRoot: boolean,
  seenTags: SeenTags,
): Leaf | undefined {
  const isTagged = variants.some((leaf) =>
    tagsOf(schema, leaf).some(({ key }) => itemAt(value, key) !== undefined),
  );
  const choices = variants.filter((leaf) => !isTagged || leaf.kind !== "map");
  const isOnlyChoice = !isRoot && variants.length === 1;
  const scores = choices.map((leaf) =>
    likeness(schema, leaf, value, isOnlyChoice, seenTags.get(leaf)),
  );
  const best = Math.max(...scores);
  return best > 0 ? choices[scores.indexOf(best)] : undefined;
}

/** What to call a variant: the value of its tag. */
export function kindOf(schema: Schema, leaf: Leaf): string | undefined {
  const [tag] = tagsOf(schema, leaf);
  return tag && String(tag.value);
}
