import type { Traits } from "../formats/format.ts";
import type { Workload } from "../inputs/workload.ts";
import type { Runtime } from "../process/runtimes.ts";
import type { CaseSpec, FormatSpec } from "../protocol/case.ts";
import type { ClientKind } from "../result/result.ts";
import type { Scenario } from "../scenarios/index.ts";

export interface PlannedFormat {
  /** As the user wrote it, stages and all. */
  name: string;
  spec: FormatSpec;
  traits: Traits;
  /** The npm packages that do its work. */
  libraries: string[];
}

/** One workload, and what to measure on it. */
export interface WorkloadPlan {
  workload: Workload;
  formats: PlannedFormat[];
  scenario: Scenario;
  connections: number;
  /** Messages per run. Without it, the time budget chooses. */
  messages?: number;
}

/** A case before it is measured. */
export interface CasePlan extends Omit<WorkloadPlan, "formats"> {
  id: string;
  format: PlannedFormat;
  /** Of the client. */
  runtime: Runtime;
  client: ClientKind | "http";
  server: Runtime;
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
