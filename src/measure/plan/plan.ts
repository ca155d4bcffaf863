import type { Workload } from "../../capture/workload.ts";
import type { Traits } from "../../codec/formats/format.ts";
import type { ClientKind } from "../../result/result.ts";
import type { Program } from "../process/launcher.ts";
import type { Runtime } from "../process/runtimes.ts";
import type { CaseSpec, FormatSpec } from "../protocol/case.ts";
import type { SchemaFiles, ServerDescription } from "../protocol/server.ts";
import type { Scenario } from "../scenarios/index.ts";

export interface PlannedFormat {
  /** As the user wrote it, stages and all. */
  name: string;
  spec: FormatSpec;
  traits: Traits;
  /** The npm packages that do its work. */
  libraries: string[];
}

/** A server, ready to start: wirebench's own on a JavaScript runtime, or an external program. */
export type ServerPlan = {
  name: string;
  version: string;
  /** The user chose it, so it is the same for every runtime and shows in each case's id. */
  chosen: boolean;
  /** It times its own serialize and deserialize, since the client's times would not tell them. */
  timesItself: boolean;
} & (
  | { runtime: Runtime; external?: undefined }
  | { external: ExternalServer; runtime?: undefined }
);

interface ExternalServer {
  program: Program;
  schemaFiles: SchemaFiles;
  description: ServerDescription;
}

/** One workload, and what to measure on it. */
export interface WorkloadPlan {
  workload: Workload;
  formats: PlannedFormat[];
  /** Those that the user chose. */
  servers: ServerPlan[];
  scenario: Scenario;
  /** The load encodes each message once for all its connections. */
  sharedFeed: boolean;
  connections: number;
  /** Messages per run. Without it, the time budget chooses. */
  messages?: number;
}

/** A case before it is measured. */
export interface CasePlan extends Omit<WorkloadPlan, "formats" | "servers"> {
  id: string;
  format: PlannedFormat;
  /** Of the client. */
  runtime: Runtime;
  client: ClientKind | "http";
  server: ServerPlan;
  /** What its bill is for. */
  stack: string;
  /** What the server does the format with. */
  library: string;
}

export function specOf(
  { format, scenario }: Pick<CasePlan, "format" | "scenario">,
  samplesPath: string,
  batch: number,
): CaseSpec {
  return { samplesPath, format: format.spec, scenario: scenario.name, batch };
}

/** Ends one case, and no other. */
export class CaseError extends Error {
  constructor(
    readonly status: "unsupported" | "failed",
    reason: string,
  ) {
    super(reason);
  }
}
