import type { Codec } from "../../codec/formats/format.ts";
import type { ScenarioFacts } from "../../result/scenarios.ts";
import type { Phase } from "../protocol/case.ts";
import type { Route } from "../transport/route.ts";

/** What the two ends do with a message. */
export interface Scenario extends ScenarioFacts {
  /** What is timed after serialize and deserialize, unless `--rate` paces the run. */
  phases: Phase[];
  defaults: {
    connections: number;
    /** The suite to run when the user names no workload. */
    suite: string;
    /** In place of the workload's own. */
    formats?: string[];
  };
  /** The options that it cannot take. */
  refuses: ("url" | "rate")[];
  /** Whether a server in another language can do it. */
  portable: boolean;
  /** How a WebSocket server answers. Without it, each frame goes back untouched. */
  route?(codec: Codec, samples: readonly unknown[], batch: number): Route;
  /** What the client sends in place of the encoded samples. */
  request?(sampleIndexes: readonly number[]): Uint8Array;
}
