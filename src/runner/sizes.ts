import { messageOf } from "../errors.ts";
import { planCases } from "../plan/cases.ts";
import { CaseError, type CasePlan, specOf, type WorkloadPlan } from "../plan/plan.ts";
import { type Child, ChildError } from "../process/child.ts";
import type { ClientApi, Sizes } from "../protocol/client.ts";
import type { Case } from "../result/result.ts";
import { sum } from "../stats/interval.ts";
import type { WireBytes } from "../transport/socket.ts";
import { caseOf, type WorkloadOutcome, workloadFacts } from "./assemble.ts";
import { caseErrorOf } from "./case-processes.ts";
import { reportKinds } from "./kinds.ts";
import { onEveryCore } from "./schedule.ts";
import type { Session } from "./session.ts";

/** A workload before any socket is opened. */
export interface SizedWorkload extends WorkloadOutcome {
  samplesPath: string;
  sizes: Map<CasePlan, Sizes | CaseError>;
}

/** Bytes and fidelity, with no socket and no timing. */
export async function sizeWorkloads(
  session: Session,
  plans: readonly WorkloadPlan[] = session.plans,
): Promise<SizedWorkload[]> {
  const { launcher, settings } = session;
  const prepared = [];
  for (const plan of plans) {
    const { path, digest } = await launcher.writeSamples(plan.workload);
    prepared.push({ plan, path, digest, cases: planCases(plan, settings) });
  }
  const work = prepared.flatMap(({ cases, path }) => cases.map((one) => ({ one, path })));

  // Nothing is timed, so one worker serves a format for every workload.
  const found = new Map<CasePlan, Sizes | CaseError>();
  const groups = Map.groupBy(work, ({ one }) => `${one.runtime.label}/${one.format.name}`);
  await onEveryCore([...groups.values()], async (group) => {
    let worker: Child<ClientApi> | undefined;
    for (const { one, path } of group) {
      try {
        const spec = await launcher.localize(specOf(one, path, settings.batch), one.runtime);
        if (!worker || worker.failure) worker = await launcher.client(one.runtime);
        found.set(one, await worker.request("size", { spec }));
      } catch (error) {
        settings.signal?.throwIfAborted();
        const isChild = error instanceof ChildError;
        const refusal = new CaseError("unsupported", messageOf(error));
        found.set(one, isChild ? caseErrorOf(error) : refusal);
      }
    }
    await worker?.stop();
  });

  return prepared.map(({ plan, path, digest, cases }) => {
    const sizes = new Map(cases.map((one) => [one, found.get(one) as Sizes | CaseError]));
    const sized = [...sizes].filter((entry): entry is [CasePlan, Sizes] => "fidelity" in entry[1]);
    reportKinds(plan.workload, sized, settings);
    return {
      plan,
      samplesPath: path,
      sizes,
      facts: workloadFacts(plan, digest),
      cases: [...sizes].map(([one, size]) =>
        size instanceof CaseError
          ? caseOf(one, {}, size)
          : caseOf(one, calculatedFacts(one, size, settings.batch)),
      ),
      warnings: [],
      nativeAddons: Object.fromEntries(
        sized.flatMap(([{ format, runtime }, { nativeAddon }]) => {
          const name = `${format.libraries[0] ?? format.name} on ${runtime.label}`;
          return nativeAddon === undefined ? [] : [[name, nativeAddon]];
        }),
      ),
    };
  });
}

export function payloadFacts(
  { fidelity, frameSizes }: Sizes,
  samples: number,
  batch: number,
): Pick<Case, "fidelity" | "bytes"> {
  const sizes = frameSizes.map((size, frame) => size / Math.min(batch, samples - frame * batch));
  const bytes = {
    first: sizes[0] as number,
    mean: sum(frameSizes) / samples,
    min: sizes.reduce((a, b) => Math.min(a, b)),
    max: sizes.reduce((a, b) => Math.max(a, b)),
  };
  return { fidelity, bytes };
}

export function perMessage({ sent, received }: WireBytes, samples: number): WireBytes {
  return { sent: sent / samples, received: received / samples };
}

function calculatedFacts({ workload, format }: CasePlan, sizes: Sizes, batch: number) {
  const samples = workload.samples.length;
  const { compression } = format.spec;
  return {
    ...payloadFacts(sizes, samples, batch),
    wireBytes: perMessage(sizes.deflatedBytes ?? sizes.framedBytes, samples),
    socketCompression: compression && {
      contextTakeover: compression === "takeover",
      sent: true,
      received: true,
    },
  } satisfies Partial<Case>;
}
