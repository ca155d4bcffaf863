import { fileURLToPath } from "node:url";
import { readProtoMessages } from "../../codec/formats/protobuf/schema/from-json.ts";
import { readProtoSchema } from "../../codec/formats/protobuf/schema/from-proto.ts";
import { seededRandom } from "../../support/random.ts";
import type { Workload } from "../workload.ts";
import { logs } from "./logs.ts";
import * as shapes from "./shapes.ts";
import { addressBook } from "./store.ts";
import { NO_VARIATION, seededVariation, type Variation } from "./variation.ts";
import { large, medium, small } from "./websocket.ts";

export interface BuiltInWorkload {
  name: string;
  description: string;
  load(): Workload;
}

const SEED = 1;

/** `type` is a message's full name, and its package is the name of a file in proto/. */
function builtIn(
  name: string,
  description: string,
  type: string,
  makeMessage: (vary: Variation) => unknown,
  sampleCount = 1000,
): BuiltInWorkload {
  function load(): Workload {
    const file = new URL(`../../../proto/${type.split(".")[0]}.proto`, import.meta.url);
    const vary = seededVariation(seededRandom(SEED));
    const { schema, samples, misfits } = readProtoMessages(
      readProtoSchema(fileURLToPath(file), { type }),
      Array.from({ length: sampleCount }, (_, index) => makeMessage(index ? vary : NO_VARIATION)),
    );
    if (misfits[0]) throw new Error(`${name} does not fit ${type} at ${misfits[0].path}`);
    return { name, schema, samples, schemaSource: "proto" };
  }
  return { name, description, load };
}

export const BUILT_IN_WORKLOADS: readonly BuiltInWorkload[] = [
  builtIn("small", "a short string and an integer", "websocket.Small", small),
  builtIn("medium", "two strings, an integer and a float32", "websocket.Medium", medium),
  builtIn("large", "four strings, two integers and two doubles", "websocket.Large", large),
  builtIn("integers", "ten int64 fields", "shapes.Integers", shapes.integers),
  builtIn("doubles", "ten double fields", "shapes.Doubles", shapes.doubles),
  builtIn("strings", "ten short string fields", "shapes.Strings", shapes.strings),
  builtIn("integer-array", "an array of ten int64s", "shapes.IntegerArray", shapes.integerArray),
  builtIn("double-array", "an array of ten doubles", "shapes.DoubleArray", shapes.doubleArray),
  builtIn("nested", "a user with posts and comments", "shapes.User", shapes.nested, 500),
  builtIn("logs-0", "twenty tags and no log entries", "logs.Playground", logs(0)),
  builtIn("logs-10", "twenty tags and 10 log entries", "logs.Playground", logs(10)),
  builtIn("logs-50", "twenty tags and 50 log entries", "logs.Playground", logs(50), 500),
  builtIn("logs-100", "twenty tags and 100 log entries", "logs.Playground", logs(100), 250),
  builtIn("address-book", "two people, with enums and times", "store.AddressBook", addressBook),
];
