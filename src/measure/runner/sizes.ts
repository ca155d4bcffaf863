import { setImmediate as nextTurn } from "node:timers/promises";
import { receivedPrivatePath } from "../../capture/shareable.ts";
import { bundleBytes } from "../../codec/formats/bundle-bytes.ts";
import { partsOf } from "../../codec/formats/format-name.ts";
import { evenFlow, type Flow } from "../../result/deployment.ts";
import type { Case, WorkloadFacts } from "../../result/result.ts";
import { sum } from "../../support/statistics.ts";
import { deflateOnce } from "../egress/engines.ts";
import { timelineFactsOf } from "../egress/facts.ts";
import { Egress } from "../egress/index.ts";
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
import { unpackFrames } from "../protocol/frames.ts";
import { framedBytes } from "../transport/frame-size.ts";
import type { WireBytes } from "../transport/socket.ts";
import { caseOf, type WorkloadOutcome, workloadFacts } from "./assemble.ts";
import { caseErrorOf } from "./case-processes.ts";
import { reportKinds } from "./kinds.ts";
import { onEveryCore } from "./schedule.ts";
import type { Session } from "./session.ts";

/** What is worked out once for a format, from the frames that this Bun encodes. */
interface Calculated {
  facts: Pick<Case, "egress" | "flows" | "bundleBytes">;
  /** Of a whole pass over the samples, under the format's socket compression. */
  deflatedBytes?: WireBytes;
  /** Each sample, encoded alone. */
  messagesPath?: string;
}

/** One format on one runtime, before any socket is opened. */
export interface Sized extends Calculated {
  sizes: Sizes;
  /** Of a whole pass, without socket compression. */
  framedBytes: WireBytes;
  facts: Calculated["facts"] & Pick<Case, "fidelity" | "textFrames" | "bytes">;
}

export interface SizedWorkload extends WorkloadOutcome {
  samplesPath: string;
  /** Present for a capture. */
  egress?: Egress;
  sizedAs(plan: Pick<CasePlan, "runtime" | "format">): Sized | CaseError;
}

interface Input {
  plan: WorkloadPlan;
  samplesPath: string;
  /** Worked out once. */
  describe(): WorkloadFacts;
  egress?: Egress;
  calculated: Map<PlannedFormat, Calculated>;
}

/** One codec of one workload on one runtime. Its formats differ only in socket compression. */
interface Task {
  input: Input;
  runtime: Runtime;
  formats: [PlannedFormat, ...PlannedFormat[]];
  outcome?: Sizes | CaseError;
}

/** Bytes and fidelity, with no socket and no timing. */
export async function sizeWorkloads(
  session: Session,
  onStep: (share: number) => void,
): Promise<SizedWorkload[]> {
  const { launcher, settings, plans } = session;
  const runtimes = new Map([THIS_BUN, ...settings.runtimes].map((one) => [one.path, one]));
  const inputs: Input[] = [];
  for (const plan of plans) {
    const { path: samplesPath, digest } = await launcher.writeSamples(plan.workload);
    const { capture } = plan.workload;
    const egress = capture && new Egress(session, capture);
    let facts: WorkloadFacts | undefined;
    const describe = (): WorkloadFacts => (facts ??= workloadFacts(plan, digest, settings));
    inputs.push({ plan, samplesPath, describe, egress, calculated: new Map() });
  }
  const tasks = inputs.flatMap((input) =>
    [...Map.groupBy(input.plan.formats, codecOf).values()].flatMap((formats) =>
      [...runtimes.values()].map((runtime) => ({ input, runtime, formats }) as Task),
    ),
  );

  // Nothing is timed, so one worker serves a codec for every workload.
  const groups = Map.groupBy(tasks, (task) => `${task.runtime.path} ${codecOf(task.formats[0])}`);
  let done = 0;
  await onEveryCore([...groups.values()], async (group) => {
    const worker: { child?: Child<ClientApi> } = {};
    for (const task of group) {
      onStep(done++ / tasks.length);
      try {
        if (!worker.child || worker.child.failure)
          worker.child = await launcher.client(task.runtime);
        task.outcome = await sizeIn(worker.child, session, task);
      } catch (error) {
        settings.signal?.throwIfAborted();
        if (error instanceof ChildError) task.outcome = caseErrorOf(error);
        else if (!(error instanceof PluginBundleError)) throw error;
        else task.outcome = new CaseError("unsupported", error.message);
      }
    }
    await worker.child?.stop();
  });
  const sized: SizedWorkload[] = [];
  for (const input of inputs) sized.push(await sizedWorkload(session, input, tasks));
  return sized;
}

function codecOf({ name }: PlannedFormat): string {
  return partsOf(name).codec;
}

export async function readFrames(path: string): Promise<Uint8Array[]> {
  return unpackFrames(await Bun.file(path).bytes());
}

async function sizeIn(
  child: Child<ClientApi>,
  session: Session,
  { input, runtime, formats }: Task,
): Promise<Sizes> {
  const { launcher, settings } = session;
  const { plan, samplesPath, egress, calculated } = input;
  const [format] = formats;
  const spec = await launcher.localize(
    specOf({ ...plan, format }, samplesPath, settings.batch),
    runtime,
  );
  if (runtime.path !== THIS_BUN.path) return child.request("size", { spec });

  const encode = async (batch: number, indexes?: number[]) => {
    const framesPath = launcher.newPath("frames");
    const sizes = await child.request("size", { spec: { ...spec, batch }, indexes, framesPath });
    return { sizes, framesPath, frames: await readFrames(framesPath) };
  };
  // This process would only wait for the worker, so it describes the workload meanwhile.
  const [pass] = await Promise.all([encode(spec.batch), nextTurn().then(input.describe)]);
  const isBatched = spec.batch > 1;
  const alone = isBatched ? await encode(1) : pass;
  const steady = isBatched ? egress?.steadySamples : undefined;
  const batches = steady?.length ? await encode(spec.batch, steady) : undefined;
  const pageBytes = await bundleBytes(format.spec, plan.workload);

  const calculate = async (one: PlannedFormat): Promise<void> => {
    const { compression } = one.spec;
    const deflate = compression && { takeover: compression === "takeover" };
    const sizesOf = async ({ frames, sizes }: typeof pass): Promise<number[]> =>
      deflate ? deflateOnce(session, frames, deflate) : sizes.frameSizes;
    // A built-in workload has no timeline.
    const flowOf = async (encoded: typeof pass, perFrame: number): Promise<Flow> => {
      const sizes = await sizesOf(encoded);
      const largest = framedBytes([sizes.reduce((a, b) => Math.max(a, b))]).received;
      return evenFlow(
        framedBytes(sizes).received / plan.workload.samples.length,
        largest,
        perFrame,
      );
    };
    const facts = (await egress?.of(one, alone.frames, batches?.frames)) ?? {
      flows: {
        plain: await flowOf(alone, 1),
        ...(isBatched && { batched: await flowOf(pass, spec.batch) }),
      },
    };
    calculated.set(one, {
      facts: { ...facts, bundleBytes: pageBytes },
      deflatedBytes: deflate && framedBytes(await sizesOf(pass)),
      messagesPath: alone.framesPath,
    });
  };
  await Promise.all(formats.map(calculate));
  return pass.sizes;
}

async function sizedWorkload(
  { settings }: Session,
  input: Input,
  tasks: Task[],
): Promise<SizedWorkload> {
  const { plan, samplesPath, egress, calculated } = input;
  const { workload } = plan;
  const sizedAs: SizedWorkload["sizedAs"] = ({ runtime, format }) => {
    const sizes = tasks.find(
      (task) =>
        task.input === input && task.runtime.path === runtime.path && task.formats.includes(format),
    )?.outcome as Sizes | CaseError;
    if (sizes instanceof CaseError) return sizes;
    const bytes = payloadBytes(sizes.frameSizes, workload.samples.length, settings.batch);
    const own = calculated.get(format);
    const facts = { fidelity: sizes.fidelity, textFrames: sizes.isText, bytes, ...own?.facts };
    return { ...own, sizes, framedBytes: framedBytes(sizes.frameSizes), facts };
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
    return caseOf(one, { ...sized.facts, ...calculatedWireBytes(one, sized), server: undefined });
  });
  reportKinds(workload, sizesByFormat, settings);
  const facts = input.describe();
  const today = plan.formats.find(({ name }) => name === workload.capture?.capturedFormat);
  if (workload.capture && egress && today) {
    facts.timeline = {
      ...(await timelineFactsOf(workload.capture, egress, today)),
      privatePath: receivedPrivatePath(workload, settings.private),
    };
  }
  return { plan, samplesPath, egress, sizedAs, facts, cases, warnings: [], nativeAddons };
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

function calculatedWireBytes({ workload, format }: CasePlan, sized: Sized): Partial<Case> {
  const { compression } = format.spec;
  return {
    wireBytes: perMessage(sized.deflatedBytes ?? sized.framedBytes, workload.samples.length),
    socketCompression: compression && {
      contextTakeover: compression === "takeover",
      sent: true,
      received: true,
    },
  };
}
