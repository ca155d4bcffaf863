import type { KindFacts, KindField, Size } from "../../result/kinds.ts";
import { sum } from "../../support/statistics.ts";
import { listOf } from "../../support/words.ts";

/** Of the smaller kind's fields, this share must be in the other for the two to be one kind. */
const MIN_SHARED_FIELDS = 0.75;
const FIELDS_IN_A_LABEL = 4;

/** One kind in the two captures. A kind that is new, or gone, has one side. */
export interface KindPair {
  label: string;
  before?: KindFacts;
  after?: KindFacts;
}

function allFields({ fields = [] }: Pick<KindField, "fields">): KindField[] {
  return fields.flatMap((field) => [field, ...allFields(field)]);
}

const pathsByKind = new WeakMap<KindFacts, Set<string>>();

function pathsOf(kind: KindFacts): Set<string> {
  const paths = pathsByKind.get(kind) ?? new Set(allFields(kind).map(({ path }) => path));
  pathsByKind.set(kind, paths);
  return paths;
}

/** 0 for two kinds that cannot be the same. Names decide where both have one, and else fields. */
export function likeness(a: KindFacts, b: KindFacts): number {
  if (a.direction !== b.direction) return 0;
  if (a.name && b.name) {
    // One capture may show enough to split `cursor` into `cursor/pen` and `cursor/select`.
    const isPart = a.name.startsWith(`${b.name}/`) || b.name.startsWith(`${a.name}/`);
    return a.name === b.name ? 3 : isPart ? 2 : 0;
  }
  const [ours, theirs] = [pathsOf(a), pathsOf(b)];
  if (ours.size + theirs.size === 0) return 1;
  const shared = ours.intersection(theirs).size;
  const isAlike = shared >= MIN_SHARED_FIELDS * Math.min(ours.size, theirs.size);
  return isAlike ? shared / ours.union(theirs).size : 0;
}

/** One key that may be data makes a message a map, which has no name or fields to be known by. */
function mayBeHidden(a: KindFacts, b: KindFacts): number {
  return Number(a.direction === b.direction && [a, b].some((kind) => pathsOf(kind).has("*")));
}

/** Joins each kind to the likest on the other side. Kinds that join the same one are pooled. */
export function kindPairs(old: KindFacts[], next: KindFacts[]): KindPair[] {
  const groups = new Map([...next, ...old].map((kind) => [kind, new Set([kind])]));
  const join = (kinds: KindFacts[], others: KindFacts[], scoreOf = likeness): void => {
    for (const kind of kinds) {
      const scores = others.map((other) => scoreOf(kind, other));
      const best = Math.max(0, ...scores);
      for (const other of others.filter((_, index) => best > 0 && scores[index] === best)) {
        const joined = new Set([...(groups.get(kind) ?? []), ...(groups.get(other) ?? [])]);
        for (const member of joined) groups.set(member, joined);
      }
    }
  };
  join(next, old);
  join(old, next);
  const alone = (kinds: KindFacts[]) => kinds.filter((kind) => groups.get(kind)?.size === 1);
  join(alone(next), alone(old), mayBeHidden);
  return [...new Set(groups.values())].map((group) => {
    const [before, after] = [old, next].map((side) => pool(side.filter((one) => group.has(one))));
    return { label: labelOf([...group], (before ?? after) as KindFacts), before, after };
  });
}

/** A kind whose name is not saved goes by its fields, as in `{seat, avatar}`. */
function labelOf(members: KindFacts[], kind: KindFacts): string {
  const names = [...new Set(members.flatMap(({ name }) => name ?? []))];
  const widest = names.filter((name) => !names.some((other) => name.startsWith(`${other}/`)));
  const keys = allFields(kind).flatMap(({ path }) => /[^.[\]*]+$/.exec(path)?.[0] ?? []);
  const shown = [...new Set(keys)].slice(0, FIELDS_IN_A_LABEL);
  const more = new Set(keys).size > shown.length ? ", …" : "";
  const label = listOf(widest) || (shown.length > 0 ? `{${shown.join(", ")}${more}}` : "(unnamed)");
  return kind.direction === "send" ? `${label} (sent)` : label;
}

type Weighted<Part> = { part: Part | undefined; messages: number }[];

function pool(kinds: KindFacts[]): KindFacts | undefined {
  const [first] = kinds;
  if (!first || kinds.length === 1) return first;
  const parts = kinds.map((part) => ({ part, messages: part.messages }));
  return {
    direction: first.direction,
    messages: sum(kinds.map(({ messages }) => messages)),
    ...poolSizes(parts),
    fields: poolFields(parts),
    slices: first.slices?.map((_, at) => sum(kinds.map(({ slices }) => slices?.[at] ?? 0))),
    perSession: sum(kinds.map(({ perSession = 0 }) => perSession)),
  };
}

function meanOf<Part>(parts: Weighted<Part>, read: (part: Part) => number): number {
  const total = sum(parts.map(({ part, messages }) => (part ? messages * read(part) : 0)));
  return total / sum(parts.map(({ messages }) => messages));
}

/** The mix of the parts varies by chance too, so their spread adds to the error. */
function poolSizes(parts: Weighted<Size>): Size {
  const bytes = meanOf(parts, (part) => part.bytes);
  const squares = parts.map(
    ({ part, messages }) =>
      (messages * (part?.error ?? 0)) ** 2 + messages * ((part?.bytes ?? 0) - bytes) ** 2,
  );
  return { bytes, error: Math.sqrt(sum(squares)) / sum(parts.map(({ messages }) => messages)) };
}

function poolFields(parents: Weighted<Pick<KindField, "fields">>): KindField[] | undefined {
  const paths = new Set(parents.flatMap(({ part }) => part?.fields?.map(({ path }) => path) ?? []));
  if (paths.size === 0) return undefined;
  return [...paths].map((path) => {
    const parts = parents.map(({ part, messages }) => ({
      part: part?.fields?.find((field) => field.path === path),
      messages,
    }));
    const perMessage = meanOf(parts, (field) => field.perMessage);
    return { path, perMessage, ...poolSizes(parts), fields: poolFields(parts) };
  });
}
