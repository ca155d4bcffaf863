import { spread } from "../../codec/schema/infer/column.ts";
import type { Schema } from "../../codec/schema/tree.ts";
import type { FieldBytes } from "../../result/result.ts";
import { MIB } from "../../support/limits.ts";
import { seededRandom, shuffled } from "../../support/random.ts";
import { sum } from "../../support/statistics.ts";
import { type Event, eventFinder, pathOf } from "./events.ts";
import { FieldTally, type Found } from "./field-tally.ts";

const MAX_FIELDS = 5;
const MIN_SHARE = 0.05;
const MESSAGES_EXAMINED = 20_000;
const BYTES_EXAMINED = 4 * MIB;

export interface Breakdown {
  /** The largest first. None lies inside another. */
  fields: FieldBytes[];
  /** The share of the bytes that is short decimals, such as prices. */
  decimalShare: number;
}

/** The messages of one event, or those that are none. */
interface Group {
  event?: Event;
  tally: FieldTally;
  samples: unknown[];
}

type Field = Found & { event?: Event };

/** Finds where the samples' bytes go, as JSON. A large capture is judged by a random part. */
export function breakDown(schema: Schema, samples: readonly unknown[]): Breakdown {
  const eventOf = eventFinder(schema);
  const groups = new Map<Event | undefined, Group>();
  let total = 0;
  for (const sample of shuffled(spread(samples, MESSAGES_EXAMINED), seededRandom(1))) {
    const event = eventOf(sample);
    const group = groups.get(event) ?? {
      event,
      tally: new FieldTally(schema, event?.variants),
      samples: [],
    };
    groups.set(event, group);
    group.samples.push(sample);
    total += group.tally.add(sample);
    if (total >= BYTES_EXAMINED) break;
  }
  if (total === 0) return { fields: [], decimalShare: 0 };

  const fields = findFields(schema, [...groups.values()], MIN_SHARE * total)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MAX_FIELDS)
    .map(({ event, steps, isKeys, bytes, hint }) => ({
      path: pathOf(schema, steps, event) + (isKeys ? " (keys)" : ""),
      ...(hint && { hint }),
      share: bytes / total,
    }));
  const decimals = [...groups.values()].map(({ tally }) =>
    tally.sum(({ scalars }) => scalars.decimalBytes),
  );
  return { fields, decimalShare: sum(decimals) / total };
}

/** Events with no large field of their own are counted together, since they may share one. */
function findFields(schema: Schema, groups: Group[], minBytes: number): Field[] {
  const fieldsOf = ({ event, tally }: Omit<Group, "samples">): Field[] =>
    tally.innermost(minBytes).map((found) => ({ ...found, event }));
  const isInner = ({ steps, hint }: Field): boolean => steps.length > 1 || hint !== undefined;

  const minor = groups.filter((group) => group.event && !fieldsOf(group).some(isInner));
  const variants = minor.flatMap(({ event }) => event?.variants ?? []);
  const pool = { tally: new FieldTally(schema, variants) };
  for (const sample of minor.flatMap(({ samples }) => samples)) pool.tally.add(sample);
  const shared = fieldsOf(pool).filter(isInner);

  const own = groups.filter((group) => shared.length === 0 || !minor.includes(group));
  // Beside events, "(message)" would seem to mean them too.
  const isNamed = ({ event, steps, isKeys }: Field): boolean =>
    groups.length === 1 || event !== undefined || steps.length > 0 || isKeys === true;
  return [...shared, ...own.flatMap(fieldsOf).filter(isNamed)];
}
