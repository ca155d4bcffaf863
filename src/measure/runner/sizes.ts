import { bundleBytes } from "../../codec/formats/bundle-bytes.ts";
import type { Case } from "../../result/result.ts";
import { sum } from "../../support/statistics.ts";
import { planCases } from "../plan/cases.ts";
import {
  CaseError,
  type CasePlan,
  type PlannedFormat,
  specOf,
  type WorkloadPlan,
} from "../plan/plan.ts";
import { PluginBundleError } from "../process/bundle.ts";
import { type Child, ChildError } from "../process/child.ts";
import { type Runtime, THIS_BUN } from "../process/runtimes.ts";
import type { ClientApi, Sizes } from "../protocol/client.ts";
import type { WireBytes } from "../transport/socket.ts";
import { caseOf, type WorkloadOutcome, workloadFacts } from "./assemble.ts";
import { caseErrorOf } from "./case-processes.ts";
import { reportKinds } from "./kinds.ts";
import { onEveryCore } from "./schedule.ts";
import type { Session } from "./session.ts";

/** One format on one runtime, before any socket is opened. */
export interface Sized {
  sizes: Sizes;
  facts: Pick<Case, "fidelity" | "bytes" | "egress" | "bundleBytes">;
}

export interface SizedWorkload extends WorkloadOutcome {
  samplesPath: string;
  sizedAs(plan: Pick<CasePlan, "runtime" | "format">): Sized | CaseError;
}

interface Task {
  plan: WorkloadPlan;
  samplesPath: string;
  runtime: Runtime;
  format: PlannedFormat;
  outcome?: Sizes | CaseError;
  bundleBytes?: number;
}

/**
 * Bytes and fidelity, with no socket and no timing. Every format is also sized on this Bun, for
 * the figures that advice rests on: those must not depend on a runtime's build of zlib.
 */
export async function sizeWorkloads(
  session: Session,
  onStep: (share: number) => void,
): Promise<SizedWorkload[]> {
  const { launcher, settings, plans } = session;
  const runtimes = new Map([THIS_BUN, ...settings.runtimes].map((one) => [one.path, one]));
  const workloads = [];
  for (const plan of plans) {
    const { path: samplesPath, digest } = await launcher.writeSamples(plan.workload);
    const tasks = [...runtimes.values()].flatMap((runtime) =>
      plan.formats.map((format): Task => ({ plan, samplesPath, runtime, format })),
    );
    workloads.push({ plan, samplesPath, digest, tasks });
  }

  // Nothing is timed, so one worker serves a format for every workload.
  const tasks = workloads.flatMap((workload) => workload.tasks);
  const groups = Map.groupBy(tasks, ({ runtime, format }) => `${runtime.path} ${format.name}`);
  let done = 0;
  await onEveryCore([...groups.values()], async (group) => {
    const worker: { child?: Child<ClientApi> } = {};
    for (const task of group) {
      onStep(done++ / tasks.length);
      await sizeIn(worker, session, task);
    }
    await worker.child?.stop();
  });
  return workloads.map((workload) => sizedWorkload(session, workload));
}

async function sizeIn(
  worker: { child?: Child<ClientApi> },
  { launcher, settings }: Session,
  task: Task,
): Promise<void> {
  const { plan, samplesPath, runtime, format } = task;
  const isReference = runtime.path === THIS_BUN.path;
  try {
    const plainSpec = specOf({ ...plan, format }, samplesPath, settings.batch);
    const spec = await launcher.localize(plainSpec, runtime);
    if (!worker.child || worker.child.failure) worker.child = await launcher.client(runtime);
    const receivedFrames = isReference ? plan.workload.capture?.receivedFrames : undefined;
    task.outcome = await worker.child.request("size", { spec, receivedFrames });
  } catch (error) {
    settings.signal?.throwIfAborted();
    if (error instanceof ChildError) task.outcome = caseErrorOf(error);
    else if (error instanceof PluginBundleError)
      task.outcome = new CaseError("unsupported", error.message);
    else throw error;
  }
  if (!isReference || task.outcome instanceof CaseError) return;
  // A socket option adds nothing to a page.
  const key = `page ${samplesPath} ${format.spec.base} ${format.spec.stages}`;
  task.bundleBytes = await launcher.once(key, () => bundleBytes(format.spec, plan.workload));
}

function sizedWorkload(
  { settings }: Session,
  {
    plan,
    samplesPath,
    digest,
    tasks,
  }: Pick<Task, "plan" | "samplesPath"> & { digest: string; tasks: Task[] },
): SizedWorkload {
  const samples = plan.workload.samples.length;
  const taskOf = (on: Runtime, format: PlannedFormat): Task =>
    tasks.find((task) => task.runtime.path === on.path && task.format.name === format.name) as Task;
  const sizedAs: SizedWorkload["sizedAs"] = ({ runtime, format }) => {
    const sizes = taskOf(runtime, format).outcome as Sizes | CaseError;
    if (sizes instanceof CaseError) return sizes;
    const { outcome, bundleBytes } = taskOf(THIS_BUN, format);
    const { egress, deflatedBytes } = outcome instanceof CaseError ? sizes : (outcome as Sizes);
    const bytes = payloadBytes(sizes.frameSizes, samples, settings.batch);
    return {
      // A browser has no zlib of its own.
      sizes: { deflatedBytes, ...sizes },
      facts: { fidelity: sizes.fidelity, bytes, egress, bundleBytes },
    };
  };

  const nativeAddons: Record<string, boolean> = {};
  const sizesByFormat = new Map<PlannedFormat, Sizes>();
  const cases = planCases({ ...plan, servers: [] }, settings).map((one) => {
    const { format, runtime } = one;
    const sized = sizedAs(one);
    // No server takes part in sizing.
    if (sized instanceof CaseError) return caseOf(one, { server: undefined }, sized);
    const { nativeAddon } = sized.sizes;
    const library = format.libraries[0] ?? format.name;
    if (nativeAddon !== undefined) nativeAddons[`${library} on ${runtime.label}`] = nativeAddon;
    sizesByFormat.set(format, sized.sizes);
    return caseOf(one, {
      ...sized.facts,
      ...calculatedWireBytes(one, sized.sizes),
      server: undefined,
    });
  });
  reportKinds(plan.workload, sizesByFormat, settings);
  const facts = workloadFacts(plan, digest, settings);
  return { plan, samplesPath, sizedAs, facts, cases, warnings: [], nativeAddons };
}

function payloadBytes(frameSizes: number[], samples: number, batch: number): Case["bytes"] {
  const sizes = frameSizes.map((size, frame) => size / Math.min(batch, samples - frame * batch));
  return {
    first: sizes[0] as number,
    mean: sum(frameSizes) / samples,
    min: sizes.reduce((a, b) => Math.min(a, b)),
    max: sizes.reduce((a, b) => Math.max(a, b)),
  };
}

export function perMessage({ sent, received }: WireBytes, samples: number): WireBytes {
  return { sent: sent / samples, received: received / samples };
}

function calculatedWireBytes({ workload, format }: CasePlan, sizes: Sizes): Partial<Case> {
  const { compression } = format.spec;
  return {
    wireBytes: perMessage(sizes.deflatedBytes ?? sizes.framedBytes, workload.samples.length),
    socketCompression: compression && {
      contextTakeover: compression === "takeover",
      sent: true,
      received: true,
    },
  };
}
