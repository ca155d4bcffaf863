import { groupArrays } from "../codec/schema/infer/arrays.ts";
import { Column, countKeys, type Row } from "../codec/schema/infer/column.ts";
import { excerpt } from "../codec/schema/infer/excerpt.ts";
import { isName } from "../codec/schema/infer/names.ts";
import { groupObjects, type ObjectGroup } from "../codec/schema/infer/objects.ts";
import { splitByLabel, type Tagged } from "../codec/schema/infer/tags.ts";
import { isRecord, typeOfValue } from "../codec/schema/value-type.ts";
import type { Message } from "./messages.ts";
import type { Capture } from "./workload.ts";

export type Kind = Capture["kinds"][number];

/** The kinds that do not get a row of their own. */
const OTHER_KINDS = "other";
/** A part of a larger message tells its kind as well, and much sooner. */
const MAX_WHOLE_BYTES = 100_000;
const EXCERPT_VALUES = 8000;
const MAX_KINDS = 64;
/** An object with more keys than this is a record, and not an envelope around the real message. */
const MAX_ENVELOPE_KEYS = 4;
const MAX_KEYS_IN_A_NAME = 3;
const MAX_TYPES_IN_A_NAME = 5;
const MAX_NAME_LENGTH = 120;

interface Named {
  /** Empty where nothing sets these values apart from others of their type. */
  parts: string[];
  values: Column;
}

/** Sorts messages by tag or by shape, whatever their schema. The commonest kind comes first. */
export function findKinds(messages: readonly Message[]): Kind[] {
  const byName = new Map<string, number[]>();
  const add = (name: string, indexes: number[]): void => {
    byName.set(name, (byName.get(name) ?? []).concat(indexes));
  };
  const byEnvelope = Map.groupBy(messages.keys(), (index) => messages[index]?.kind);
  for (const [kind, indexes] of byEnvelope) if (kind !== undefined) add(toName([kind]), indexes);
  const unnamed = byEnvelope.get(undefined) ?? [];
  const all = Column.of(
    unnamed.map((index) => {
      const { value, bytes } = messages[index] as Message;
      return bytes > MAX_WHOLE_BYTES ? excerpt(value, EXCERPT_VALUES) : value;
    }),
  );
  for (const [type, column] of all.groupBy(typeOfValue)) {
    for (const { parts, values } of nameValues(type, column)) {
      const indexes = values.messageIndexes.map((at) => unnamed[at] as number);
      add(toName(parts) || type, indexes);
    }
  }
  return [...byName]
    .map(([name, indexes]) => ({ name, sampleIndexes: indexes.sort((a, b) => a - b) }))
    .sort((a, b) => b.sampleIndexes.length - a.sampleIndexes.length);
}

/** Pools the kinds that matter least, by count and by size, so that a rare snapshot keeps its row. */
export function poolMinorKinds(kinds: Kind[], messages: readonly Message[]): Kind[] {
  if (kinds.length <= MAX_KINDS) return kinds;
  const lengthOf = (indexes: number[]) =>
    indexes.reduce((total, index) => total + (messages[index] as Message).bytes, 0);
  const totalLength = lengthOf([...messages.keys()]);
  const major = new Set(
    kinds
      .filter((kind) => kind.name !== OTHER_KINDS)
      .map((kind) => ({
        kind,
        weight:
          kind.sampleIndexes.length / messages.length + lengthOf(kind.sampleIndexes) / totalLength,
      }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MAX_KINDS - 1)
      .map(({ kind }) => kind),
  );
  const minor = kinds.flatMap((kind) => (major.has(kind) ? [] : kind.sampleIndexes));
  return [
    ...kinds.filter((kind) => major.has(kind)),
    { name: OTHER_KINDS, sampleIndexes: minor.sort((a, b) => a - b) },
  ];
}

function nameValues(type: string, values: Column): Named[] {
  if (type === "object") return nameObjects(values as Column<Row>, true);
  if (type === "array") return nameArrays(values as Column<unknown[]>);
  return [{ parts: [], values }];
}

function nameObjects(objects: Column<Row>, mayBeEnvelope: boolean): Named[] {
  const groups = groupObjects(objects);
  return groups.flatMap((group) => {
    if (group.tags.size > 0 || group.isMap) return [byTags(group)];
    const inner =
      splitByLabel(group.rows)?.map(byTags) ??
      (mayBeEnvelope ? namePayloads(group.rows) : undefined);
    const shape = groups.length > 1 ? [nameShape(group)] : [];
    if (!inner) return [{ parts: shape, values: group.rows }];
    return inner.map(({ parts, values }) => ({ parts: [...shape, ...parts], values }));
  });
}

/** The key that holds the payload says most; failing that, the first few keys together. */
function nameShape({ rows, ownKeys }: ObjectGroup): string {
  const first = rows.values[0] as Row;
  const payload = ownKeys.find((key) => typeof first[key] === "object" && first[key] !== null);
  const isInAll = (key: string) => rows.values.every((row) => Object.hasOwn(row, key));
  const keys = ownKeys.length > 0 ? ownKeys : Object.keys(first).filter(isInAll);
  return payload ?? keys.slice(0, MAX_KEYS_IN_A_NAME).join("+");
}

/** In `{"stream": …, "data": {"e": "trade", …}}` the kind is that of the object inside. */
function namePayloads(rows: Column<Row>): Named[] | undefined {
  const keys = countKeys(rows.values);
  if (keys.size > MAX_ENVELOPE_KEYS) return undefined;
  return [...keys.keys()]
    .filter((key) => keys.get(key) === rows.size && rows.values.every((row) => isRecord(row[key])))
    .map((key) =>
      nameObjects(
        rows.map((row) => row[key] as Row),
        false,
      ),
    )
    .find((named) => named.length > 1);
}

function nameArrays(arrays: Column<unknown[]>): Named[] {
  return groupArrays(arrays).flatMap((group) => {
    if (group.tags.size > 0) return [byTags(group)];
    const labelled = group.isTuple ? splitByLabel(group.rows) : undefined;
    if (labelled) return labelled.map(byTags);
    const byTypes = group.rows.groupBy((row) => (group.isTuple ? nameTuple(row) : ""));
    return [...byTypes].map(([name, values]) => ({ parts: [name], values }));
  });
}

function nameTuple(items: unknown[]): string {
  if (items.length > MAX_TYPES_IN_A_NAME) return `array-of-${items.length}`;
  return items.map(typeOfValue).join("-");
}

function byTags({ tags, rows }: Tagged<object>): Named {
  const parts = [...tags].map(([key, value]) =>
    (typeof value === "string" && isName(value)) || key === "0" ? String(value) : `${key}=${value}`,
  );
  return { parts, values: rows };
}

/** A name is typed after `--kind`, in a list with commas, and printed in a terminal. */
function toName(parts: string[]): string {
  const safe = parts.join("/").replace(/[^\p{L}\p{M}\p{N}_.:/@=+-]+/gu, "_");
  return [...safe].slice(0, MAX_NAME_LENGTH).join("");
}
