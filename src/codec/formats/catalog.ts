import { unknownName } from "../../support/errors.ts";
import type { CodecContext, Format, Traits } from "./format.ts";

/** What a format's module exports. */
interface Adapter extends Pick<Format, "create"> {
  /** A module of all that a page would ship for this format. Absent if a page cannot use it. */
  pageSource?(context: CodecContext): string;
}

export interface BuiltInFormat extends Format {
  traits: Traits;
  description: string;
  /** The npm packages that do its work, whose versions a result records. */
  libraries: string[];
  /** Adapters load on first use, so that a worker holds one format's library and no other. */
  load(): Promise<Adapter>;
}

const PLAIN = { standard: true, needsSchema: false, sharedState: false, sameJob: true };
const TYPED = { ...PLAIN, needsSchema: true };

// biome-ignore format: a table, with one row per format
const ROWS: [name: string, description: string, libraries: string[], Traits, BuiltInFormat["load"]][] = [
  ["json", "JSON.stringify and JSON.parse; the baseline", [], PLAIN, () => import("./json.ts")],
  ["binary", "a DataView protocol compiled from the schema", [], { ...TYPED, standard: false }, () => import("./binary/index.ts")],
  ["protobuf", "Protocol Buffers, by protobufjs", ["protobufjs"], TYPED, () => import("./protobuf/wire.ts")],
  ["msgpack", "MessagePack, by @msgpack/msgpack", ["@msgpack/msgpack"], PLAIN, () => import("./msgpack.ts")],
  ["msgpackr", "MessagePack, by msgpackr", ["msgpackr"], PLAIN, () => import("./msgpackr.ts")],
  ["msgpackr-records", "msgpackr with a shared table of keys", ["msgpackr"], { ...PLAIN, standard: false, sharedState: true }, () => import("./msgpackr-records.ts")],
  ["cbor", "CBOR, by cbor-x", ["cbor-x"], PLAIN, () => import("./cbor.ts")],
  ["avro", "Avro, by avsc", ["avsc"], TYPED, () => import("./avro/index.ts")],
  ["fast-json", "JSON, written by fast-json-stringify", ["fast-json-stringify"], TYPED, () => import("./fast-json.ts")],
  ["protojson", "protobuf's canonical JSON, by protobufjs", ["protobufjs"], TYPED, () => import("./protobuf/protojson.ts")],
  ["protobuf-prebuilt", "protobuf, with the message built before timing", ["protobufjs"], { ...TYPED, sameJob: false }, () => import("./protobuf/prebuilt.ts")],
];

export const BUILT_IN_FORMATS: readonly BuiltInFormat[] = ROWS.map(
  ([name, description, libraries, traits, load]) => ({
    name,
    description,
    libraries,
    traits,
    load,
    create: async (context) => (await load()).create(context),
  }),
);

export function builtInFormat(name: string): BuiltInFormat {
  const format = BUILT_IN_FORMATS.find((candidate) => candidate.name === name);
  if (format) return format;
  const valid = BUILT_IN_FORMATS.map((known) => known.name);
  throw unknownName("format", name, valid);
}
