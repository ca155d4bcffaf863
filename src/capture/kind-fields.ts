import { ANY_INDEX, formatPath, MAP_KEY, type PathStep } from "../codec/schema/path.ts";
import { isRecord, typeOfValue } from "../codec/schema/value-type.ts";
import { type KindField, type Size, SLICES } from "../result/kinds.ts";
import { sum } from "../support/statistics.ts";
import type { TypedPlace } from "./shareable/typed-place.ts";

/** For one kind. The outermost fields are kept first. */
const MAX_FIELDS = 200;
const MAX_DEPTH = 8;

interface Cell {
  value: unknown;
  /** The index of its message. */
  message: number;
  keyBytes: number;
}

/** The values at one path. */
interface Column {
  steps: PathStep[];
  at: TypedPlace;
  cells: Cell[];
}

/** A value from the messages that the schema spells out, at a place that is not private. */
export interface Tag {
  key: string;
  value: string;
}

/** As JSON, which has bytes as base64. */
export function jsonBytes(value: unknown): number {
  if (value instanceof Uint8Array) return 2 + 4 * Math.ceil(value.length / 3);
  if (typeof value === "string") return Buffer.byteLength(JSON.stringify(value));
  if (typeof value !== "object" || value === null) return String(value).length;
  const parts = Array.isArray(value)
    ? value.map(jsonBytes)
    : Object.entries(value).map(([key, item]) => jsonBytes(key) + 1 + jsonBytes(item));
  return 1 + Math.max(1, parts.length) + sum(parts);
}

/** The error is taken over slices, since a message is often much like the one before it. */
export function meanSize(sizes: readonly number[]): Size {
  const bytes = sum(sizes) / sizes.length;
  const count = Math.min(SLICES, sizes.length);
  const start = (slice: number): number => Math.floor((slice * sizes.length) / count);
  const squares = Array.from({ length: count }, (_, at) => {
    const slice = sizes.slice(start(at), start(at + 1));
    return slice.length * (sum(slice) / slice.length - bytes) ** 2;
  });
  const error = Math.sqrt(sum(squares) / Math.max(1, count - 1) / sizes.length);
  return { bytes: rounded(bytes), error: rounded(error) };
}

function rounded(value: number): number {
  return Number(value.toPrecision(6));
}

/** Where these messages' bytes go, and which of their values the schema spells out. */
export function describeFields(
  at: TypedPlace,
  messages: readonly unknown[],
): { fields?: KindField[]; tags: Tag[] } {
  const root: Pick<KindField, "fields"> = {};
  const tags: Tag[] = [];
  const cells = messages.map((value, message) => ({ value, message, keyBytes: 0 }));
  const column: Column = { steps: [], at, cells };
  const queue = [{ parent: root, column }];
  for (const { parent, column } of queue) {
    const inner = column.steps.length < MAX_DEPTH ? columnsIn(column) : [];
    tags.push(...inner.flatMap(tagOf));
    if (inner.length === 0 || queue.length + inner.length > MAX_FIELDS) continue;
    parent.fields = inner.map((column) => {
      const field = fieldOf(column, messages.length);
      queue.push({ parent: field, column });
      return field;
    });
  }
  return { ...root, tags };
}

function fieldOf({ steps, cells }: Column, messages: number): KindField {
  const sizes = new Array<number>(messages).fill(0);
  for (const { value, message, keyBytes } of cells) {
    // One byte is its comma.
    (sizes[message] as number) += keyBytes + jsonBytes(value) + 1;
  }
  const perMessage = rounded(cells.length / messages);
  return { path: formatPath(steps), perMessage, ...meanSize(sizes) };
}

function tagOf({ steps, at: { types, place }, cells }: Column): Tag[] {
  const value = cells[0]?.value;
  const isInSchema = types.some((type) =>
    type.kind === "enum"
      ? type.members.includes(value as string)
      : type.kind === "literal" && type.value === value,
  );
  if (!isInSchema || place.privacy !== "public") return [];
  return [{ key: String(steps.at(-1)), value: String(value) }];
}

function columnsIn({ steps, at, cells }: Column): Column[] {
  const columns = new Map<PathStep, Column>();
  const add = (step: PathStep, placeOf: () => TypedPlace, cell: Cell): void => {
    const column = columns.get(step) ?? { steps: [...steps, step], at: placeOf(), cells: [] };
    columns.set(step, column);
    column.cells.push(cell);
  };
  for (const { value: outer, message } of cells) {
    if (Array.isArray(outer)) {
      // A pair of numbers counts as a list, which it may turn out to be in another capture.
      const isTuple =
        at.isTuple(outer) && (steps.length === 0 || new Set(outer.map(typeOfValue)).size > 1);
      for (const [index, value] of outer.entries()) {
        add(isTuple ? index : ANY_INDEX, () => at.atItem(outer, index), {
          value,
          message,
          keyBytes: 0,
        });
      }
    } else if (isRecord(outer)) {
      for (const [key, value] of Object.entries(outer)) {
        add(at.isField(key) ? key : MAP_KEY, () => at.atKey(key), {
          value,
          message,
          keyBytes: jsonBytes(key) + 1,
        });
      }
    }
  }
  return [...columns.values()];
}
