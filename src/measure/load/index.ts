import type { Case } from "../../result/result.ts";
import { runtimeOf } from "../../stacks/index.ts";
import { messageOf } from "../../support/errors.ts";
import { javaScriptServer } from "../plan/cases.ts";
import type { CasePlan, ServerPlan } from "../plan/plan.ts";
import { findRuntime } from "../process/runtimes.ts";
import { REPLAY } from "../protocol/server.ts";
import type { WorkloadOutcome } from "../runner/assemble.ts";
import type { Session } from "../runner/session.ts";
import type { SizedWorkload } from "../runner/sizes.ts";
import { LoadedServer } from "./loaded-server.ts";
import { type Loaded, loadInTurns } from "./rounds.ts";
import { Loop } from "./schedule.ts";

/** An option to load: a case, perhaps on a tick. */
export interface LoadChoice {
  id: string;
  tickMs?: number;
}

/** Replays a capture's timeline on each chosen case's stack, and adds what that cost to the cases. */
export async function runLoad(
  session: Session,
  sized: SizedWorkload,
  outcome: WorkloadOutcome,
  choices: readonly LoadChoice[],
): Promise<WorkloadOutcome> {
  const { egress, plan } = sized;
  if (!egress) return outcome;
  // Cases that differ only in their client's runtime have one stack, and so one load.
  const keyOf = ({ stack, format, library }: CasePlan, tickMs?: number): string =>
    JSON.stringify([stack, format.name, library, tickMs]);
  const servers = new Map<string, LoadedServer>();
  const warnings = new Set<string>();
  for (const { id, tickMs } of choices) {
    const one = outcome.plans?.find((candidate) => candidate.id === id);
    const server = one && (await serverFor(session, one));
    if (one && !server && runtimeOf(one.stack)) {
      warnings.add(
        `${plan.workload.name}: ${one.stack} was not loaded, since ${runtimeOf(one.stack)} is not on PATH.`,
      );
    }
    if (!server) continue;
    servers.set(keyOf(one, tickMs), new LoadedServer(session, sized, { ...one, server }, tickMs));
  }
  const withWarnings = (): WorkloadOutcome => ({
    ...outcome,
    warnings: [...new Set([...warnings, ...outcome.warnings])],
  });
  if (servers.size === 0) return withWarnings();

  const loop = new Loop(egress.traffic, plan.sharedFeed);
  const meanBytes =
    loop.frames.reduce((all, one) => all + one.payload.length, 0) / loop.frames.length;
  const outcomes = await loadInTurns(session, [...servers.values()], { egress, loop, meanBytes });
  const figures = new Map<string, Partial<Case>>();
  for (const [server, loaded] of outcomes) {
    const { workload, format, stack } = server.plan;
    if (loaded instanceof Error) {
      warnings.add(
        `${workload.name}, ${format.name} on ${stack}: the load failed, so it is priced with typical figures (${messageOf(loaded)}).`,
      );
      continue;
    }
    for (const one of outcome.plans ?? []) {
      if (keyOf(one) !== keyOf(server.plan)) continue;
      const measured = { ...outcome.cases.find(({ id }) => id === one.id), ...figures.get(one.id) };
      figures.set(one.id, { ...figures.get(one.id), ...fieldsOf(loaded, server.tickMs, measured) });
    }
  }
  const cases = outcome.cases.map((one) => ({ ...one, ...figures.get(one.id) }));
  return { ...withWarnings(), cases };
}

function fieldsOf(
  loaded: Loaded,
  tickMs: number | undefined,
  { load }: Partial<Case>,
): Partial<Case> {
  const { connections, cpuNs, memoryBytes, bytesFactor, writesFactor = 1 } = loaded;
  if (tickMs) return { load: load && { ...load, tick: { tickMs, cpuNs, writesFactor } } };
  return { load: { connections, cpuNs, bytesFactor }, serverBytesPerConnection: memoryBytes };
}

/** The program that runs a case's stack, if there is one here. */
async function serverFor(
  { launcher }: Session,
  { server, stack }: CasePlan,
): Promise<ServerPlan | undefined> {
  if (server.external)
    return server.external.description.requests.includes(REPLAY) ? server : undefined;
  const kind = runtimeOf(stack);
  if (kind === server.runtime.kind) return server;
  const runtime =
    kind && (await launcher.once(kind, () => findRuntime(kind).catch(() => undefined)));
  return runtime && javaScriptServer(runtime);
}
