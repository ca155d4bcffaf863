import type { Case } from "../../result/result.ts";
import type { CasePlan } from "../plan/plan.ts";
import { type Child, ChildError } from "../process/child.ts";
import type { CaseSpec } from "../protocol/case.ts";
import type { ServerApi } from "../protocol/server.ts";
import { redact } from "../worker/redact.ts";
import { checkFrames, writeFrames } from "./frame-files.ts";
import type { Session } from "./session.ts";

export type ServerFacts = Pick<NonNullable<Case["server"]>, "shape" | "bytes">;

/** Has the server build its codec. With `checks`, another language's must also keep every value. */
export async function loadServer(
  session: Session,
  child: Child<ServerApi>,
  { server, library, workload }: CasePlan,
  spec: CaseSpec,
  checks: boolean,
): Promise<ServerFacts> {
  const { launcher } = session;
  const request = { format: spec.format.base, library, stages: spec.format.stages };
  if (server.runtime) {
    return child.request("load", {
      ...request,
      spec: await launcher.localize(spec, server.runtime),
    });
  }
  const file = await writeFrames(session, spec);
  const outputPath = checks ? launcher.newPath("frames") : undefined;
  const loaded = await child
    .request("load", {
      ...request,
      ...server.external.schemaFiles,
      framesPath: file.path,
      outputPath,
    })
    .catch((error: ChildError) => {
      // Its libraries quote the values that they refuse, and a reason is saved.
      if (error.source !== "codec") throw error;
      throw new ChildError(redact(String(error.message), workload), error.source);
    });
  const frameBytes = outputPath ? await checkFrames(session, file, outputPath) : undefined;
  const shape = (["typed", "generic"] as const).find((one) => one === loaded?.shape);
  return { shape, bytes: frameBytes && frameBytes / spec.batch };
}
