import type { KindFacts, KindField, Size } from "../../result/kinds.ts";
import { sum } from "../../support/statistics.ts";
import { sizeMargin } from "./chance.ts";

/** The parts of a whole are named in its place if they explain this much of its change. */
export const EXPLAINED_SHARE = 2 / 3;
const MAX_NAMED_FIELDS = 3;
/** With one message on each side, a single value must double, and gain this many bytes. */
const MIN_LONE_GROWTH = 100;
/** A list's length follows how busy the users are, which differs more between recordings than in one. */
const LIST_MARGINS = 2;

/** A list's items, or a map's values. */
const ITEMS = /\[\]|\*/;
const LAST_ITEMS = /(\[\]|\.?\*)$/;
const ABSENT = { bytes: 0, error: 0 };

/** A kind, or one of its fields. */
type Part = Size & Pick<KindField, "fields">;

export interface FieldChange {
  path: string;
  /** As JSON, per message of the kind. */
  bytes: number;
  isNew: boolean;
}

/** How a kind's size changed, as far as chance does not explain it. */
export interface Growth {
  /** New over old. It is 1 where all of the change could be chance. */
  ratio: number;
  /** The fields that grew, most first. */
  fields: FieldChange[];
}

const totalOf = (parts: { bytes: number }[] = []): number => sum(parts.map(({ bytes }) => bytes));

function fieldPairs({ fields: old = [] }: Part, { fields: next = [] }: Part) {
  const paths = new Set([...next, ...old].map(({ path }) => path));
  return [...paths].map((path) => {
    const [was, is] = [old, next].map((fields) => fields.find((field) => field.path === path));
    const bytes = (is?.bytes ?? 0) - (was?.bytes ?? 0);
    return { path, was, is, change: { path: path.replace(LAST_ITEMS, ""), bytes, isNew: !was } };
  });
}

/** The bytes that a part gained because its lists have more items. */
function byLength(was: Part | KindField, is: Part | KindField): number {
  if ("path" in was && "path" in is && LAST_ITEMS.test(is.path)) {
    const longer = was.bytes * (is.perMessage / was.perMessage - 1);
    if (Math.abs(longer) >= Math.abs(is.bytes - was.bytes) / 2) return longer;
  }
  return sum(fieldPairs(was, is).map(({ was, is }) => (was && is ? byLength(was, is) : 0)));
}

/** A field that every one of its objects has is not absent from the other capture by chance. */
function isRequired(field: KindField | undefined, { fields = [] }: Part): boolean {
  if (!field || LAST_ITEMS.test(field.path)) return false;
  return fields.every(({ perMessage }) => perMessage <= field.perMessage);
}

/**
 * Each field is tested apart as well as the whole: a new field of 20 bytes is certain even where a
 * text beside it varies by hundreds.
 */
export function growthOf(before: KindFacts, after: KindFacts, kindLevel: number): Growth {
  const isLone = before.messages + after.messages === 2;

  function isReal(was: Part, is: Part, level: number): boolean {
    const bytes = is.bytes - was.bytes;
    const margin = sizeMargin(
      { ...was, messages: before.messages },
      { ...is, messages: after.messages },
      level,
    );
    return Math.abs(bytes) > margin * (byLength(was, is) / bytes >= 0.5 ? LIST_MARGINS : 1);
  }

  function changesIn(old: Part, next: Part, outerLevel: number): FieldChange[] {
    const pairs = fieldPairs(old, next);
    // With no field in common, one side had an empty list here, or null, or a map.
    if (!pairs.some(({ was, is }) => was && is)) return [];
    const level = outerLevel / pairs.length;
    return pairs.flatMap(({ path, was, is, change }) => {
      const hasChanged = isReal(was ?? ABSENT, is ?? ABSENT, level);
      if (!was || !is)
        return hasChanged || isRequired(was, old) || isRequired(is, next) ? change : [];
      if (isLone && !is.fields && !ITEMS.test(path)) {
        return change.bytes >= Math.max(was.bytes, MIN_LONE_GROWTH) ? change : [];
      }
      const inner = changesIn(was, is, level);
      if (!hasChanged) return inner;
      const isLonger = LAST_ITEMS.test(path) && byLength(was, is) / change.bytes >= 0.5;
      const isFew = inner.filter(({ isNew }) => !isNew).length <= MAX_NAMED_FIELDS;
      return !isLonger && isFew && totalOf(inner) / change.bytes >= EXPLAINED_SHARE
        ? inner
        : change;
    });
  }

  const certain = changesIn(before, after, kindLevel);
  const byFields = 1 + totalOf(certain) / (totalOf(before.fields) || 1);
  const seen = after.bytes / before.bytes;
  const hasChanged = isReal(before, after, kindLevel);
  // The whole can be certain where no part is. If the JSON did not grow with it, no field is at fault.
  const all = fieldPairs(before, after).map(({ change }) => change);
  const isByFields = hasChanged && totalOf(all) >= (after.bytes - before.bytes) / 2;
  const changes = isByFields && totalOf(certain) < totalOf(all) / 2 ? all : certain;
  // A new field counts in full, even if the values beside it happen to be short.
  const most = certain.some(({ isNew }) => isNew) ? byFields : Math.max(1, seen);
  return {
    ratio: hasChanged ? seen : Math.min(byFields, most),
    fields: changes
      .filter(({ path, bytes }) => path && bytes > 0)
      .sort((a, b) => b.bytes - a.bytes),
  };
}
