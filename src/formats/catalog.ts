import type { Format, Traits } from "./format.ts";

export interface BuiltInFormat extends Format {
  traits: Traits;
  description: string;
  /** The npm packages that do its work, whose versions a result records. */
  libraries: string[];
}

type Adapter = Pick<Format, "create">;

/** Adapters load on first use, so that a worker holds one format's library and no other. */
function builtIn(
  facts: Omit<BuiltInFormat, "create">,
  load: () => Promise<Adapter>,
): BuiltInFormat {
  return { ...facts, create: async (context) => (await load()).create(context) };
}

const SELF_DESCRIBING = { standard: true, needsSchema: false, sharedState: false, sameJob: true };
const WITH_SCHEMA = { ...SELF_DESCRIBING, needsSchema: true };

export const BUILT_IN_FORMATS: readonly BuiltInFormat[] = [
  builtIn(
    {
      name: "json",
      description: "JSON.stringify and JSON.parse; the baseline",
      traits: SELF_DESCRIBING,
      libraries: [],
    },
    () => import("./json.ts"),
  ),
  builtIn(
    {
      name: "binary",
      description: "a DataView protocol compiled from the schema",
      traits: { ...WITH_SCHEMA, standard: false },
      libraries: [],
    },
    () => import("./binary/index.ts"),
  ),
  builtIn(
    {
      name: "protobuf",
      description: "Protocol Buffers, by protobufjs",
      traits: WITH_SCHEMA,
      libraries: ["protobufjs"],
    },
    () => import("./protobuf/wire.ts"),
  ),
  builtIn(
    {
      name: "msgpack",
      description: "MessagePack, by @msgpack/msgpack",
      traits: SELF_DESCRIBING,
      libraries: ["@msgpack/msgpack"],
    },
    () => import("./msgpack.ts"),
  ),
  builtIn(
    {
      name: "msgpackr",
      description: "MessagePack, by msgpackr",
      traits: SELF_DESCRIBING,
      libraries: ["msgpackr"],
    },
    () => import("./msgpackr.ts"),
  ),
  builtIn(
    {
      name: "msgpackr-records",
      description: "msgpackr with a shared table of keys",
      traits: { ...SELF_DESCRIBING, standard: false, sharedState: true },
      libraries: ["msgpackr"],
    },
    () => import("./msgpackr-records.ts"),
  ),
  builtIn(
    {
      name: "cbor",
      description: "CBOR, by cbor-x",
      traits: SELF_DESCRIBING,
      libraries: ["cbor-x"],
    },
    () => import("./cbor.ts"),
  ),
  builtIn(
    { name: "avro", description: "Avro, by avsc", traits: WITH_SCHEMA, libraries: ["avsc"] },
    () => import("./avro/index.ts"),
  ),
  builtIn(
    {
      name: "fast-json",
      description: "JSON, written by fast-json-stringify",
      traits: WITH_SCHEMA,
      libraries: ["fast-json-stringify"],
    },
    () => import("./fast-json.ts"),
  ),
  builtIn(
    {
      name: "protojson",
      description: "protobuf's canonical JSON, by protobufjs",
      traits: WITH_SCHEMA,
      libraries: ["protobufjs"],
    },
    () => import("./protobuf/protojson.ts"),
  ),
  builtIn(
    {
      name: "protobuf-prebuilt",
      description: "protobuf, with the message built before timing",
      traits: { ...WITH_SCHEMA, sameJob: false },
      libraries: ["protobufjs"],
    },
    () => import("./protobuf/prebuilt.ts"),
  ),
];
