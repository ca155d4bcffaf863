import { childrenOf, contains, type SchemaNode } from "../schema/tree.ts";
import type { AddonCodec, CodecContext } from "./format.ts";
import { pageSource as librarySource, packrCodec } from "./msgpackr.ts";

/** The library's own limits. */
const MAX_SHARED_RECORDS = 8160;
const MAX_INLINE_RECORDS = 32;

function fieldNames(node: SchemaNode): string[] {
  const own = node.kind === "object" ? node.fields.map(({ name }) => name) : [];
  return own.concat(childrenOf(node).flatMap(fieldNames));
}

/**
 * The samples' lists of keys, commonest first, since the first 32 take one byte and the rest two.
 * A map's keys are data, so a list is shared only when the schema names every key in it.
 */
function sharedKeyLists({ schema, samples }: CodecContext): string[][] {
  const names = new Set([schema.root, ...Object.values(schema.definitions)].flatMap(fieldNames));
  const counts = new Map<string, number>();
  const visit = (value: unknown): void => {
    if (typeof value !== "object" || value === null || value instanceof Uint8Array) return;
    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    if (keys?.every((key) => names.has(key))) {
      const id = JSON.stringify(keys);
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    Object.values(value).forEach(visit);
  };
  samples.forEach(visit);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_SHARED_RECORDS)
    .map(([id]) => JSON.parse(id));
}

export function create(context: CodecContext): AddonCodec {
  const { schema } = context;
  const table = sharedKeyLists(context);
  const hasMaps = contains(schema, schema.root, ({ kind }) => kind === "map");
  return packrCodec({
    // Unlike `structures`, this also sets up the two-byte ids.
    getStructures: () => table,
    // A full table cannot grow, so the peer's copy stays right.
    maxSharedStructures: table.length,
    // Other objects define a record inline, or go as plain maps where their keys seldom repeat.
    maxOwnStructures: hasMaps ? 0 : MAX_INLINE_RECORDS,
    mapsAsObjects: true,
  });
}

export function pageSource(context: CodecContext): string {
  return `${librarySource()}\nexport const table = ${JSON.stringify(sharedKeyLists(context))};`;
}
