import { spread } from "../schema/infer/column.ts";
import { nodesOf } from "../schema/infer/nodes.ts";
import { isRecord } from "../schema/value-type.ts";
import type { CodecContext } from "./format.ts";

const MESSAGES_EXAMINED = 20_000;

/**
 * The samples' lists of keys, commonest first. A map's keys are data, so a list counts only when the
 * schema names every key in it.
 */
export function keyListsOf({ schema, samples }: CodecContext): string[][] {
  const declared = nodesOf(schema).flatMap(({ node }) =>
    node.kind === "object" ? [node.fields.map(({ name }) => name)] : [],
  );
  const names = new Set(declared.flat());
  const counts = new Map<string, number>();
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) value.forEach(visit);
    if (!isRecord(value)) return;
    const keys = Object.keys(value);
    if (keys.every((key) => names.has(key))) {
      const id = JSON.stringify(keys);
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    Object.values(value).forEach(visit);
  };
  spread(samples, MESSAGES_EXAMINED).forEach(visit);

  // A table made in advance would not know a choice of optional keys that occurs only once.
  const foreseen = new Set(declared.map((keys) => JSON.stringify(keys)));
  return [...counts]
    .filter(([id, count]) => count > 1 || foreseen.has(id))
    .sort(([, a], [, b]) => b - a)
    .map(([id]) => JSON.parse(id));
}
