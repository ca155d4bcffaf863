import { contains } from "../schema/tree.ts";
import type { AddonCodec, CodecContext } from "./format.ts";
import { keyListsOf } from "./key-lists.ts";
import { pageSource as librarySource, packrCodec } from "./msgpackr.ts";

/** The library's own limits. */
const MAX_SHARED_RECORDS = 8160;
const MAX_INLINE_RECORDS = 32;

/** The commonest list comes first, since the first 32 take one byte and the rest two. */
function sharedKeyLists(context: CodecContext): string[][] {
  return (context.shared?.keyLists ?? keyListsOf(context)).slice(0, MAX_SHARED_RECORDS);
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
