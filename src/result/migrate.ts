import { evenFlow, type Flows } from "./deployment.ts";
import { type Case, type Result, resultSchema, type WorkloadFacts } from "./result.ts";
import { scenarioFacts } from "./scenarios.ts";

/*
 * The only code that knows of results from version 0.1. It adds the fields that they lack, worked
 * out from those that they have, and changes none of those.
 */

/** A result of any release. */
export const savedSchema = resultSchema.extend({
  cases: resultSchema.shape.cases.element.partial({ stack: true }).array(),
});

/** Gives a result of today's form as it is. */
export function migrateResult(saved: Result): Result {
  if (saved.cases.every((one) => one.stack)) return saved;
  const workloads = saved.workloads.map(migrateWorkload);
  const cases = saved.cases.map((one) => {
    const facts = workloads.find(({ name }) => name === one.workload);
    const others = saved.cases.filter(({ workload }) => workload === one.workload);
    const flows = flowsOf(one, others, facts, saved.options.batch);
    // A browser talked to a Bun server, which the first release did not name.
    const stack = one.server?.name ?? (one.runtime.startsWith("chromium") ? "bun" : one.runtime);
    const textFrames = /^[^+]*json(\+zod)?(\+ws-.*)?$/.test(one.format);
    return { ...one, stack, textFrames, ...(flows && { flows }) };
  });
  const shared = new Set(
    cases.filter(({ scenario }) => scenarioFacts(scenario).fansOut).map((one) => one.workload),
  );
  const blind = saved.workloads.filter(({ source, traffic }) => source === "file" && !traffic);
  return {
    ...saved,
    workloads: workloads.map((one) => (shared.has(one.name) ? { ...one, sharedFeed: true } : one)),
    cases,
    warnings: [
      ...saved.warnings,
      ...blind.map(
        ({ name }) =>
          `${name}: this result lacks the capture's directions and format, so uploads are priced as egress, and JSON is assumed. Measure again, or give --client-rate and --today.`,
      ),
    ],
  };
}

function migrateWorkload(facts: WorkloadFacts): WorkloadFacts {
  if (facts.source !== "file") return facts;
  const { name, samples, messagesPerSecond: perSecond } = facts;
  return {
    // The name of a HAR's workload may end in the numbers of its sockets.
    inputArguments: [name.replace(/#[\d+,]+$/, "")],
    traffic: {
      received: { messages: samples, frames: samples, bytes: 0, ...(perSecond && { perSecond }) },
      sent: { messages: 0, frames: 0, bytes: 0 },
    },
    ...facts,
  };
}

function flowsOf(
  own: Case,
  others: Case[],
  facts: WorkloadFacts | undefined,
  batch: number,
): Flows | undefined {
  const { egress, wireBytes, bytes } = own;
  const received = facts?.traffic?.received;
  if (received?.messages === 0) return { plain: evenFlow(0, 0) };
  const frameBytes = egress?.wireBytes ?? wireBytes?.received;
  if (frameBytes === undefined) return undefined;

  // The envelope was not saved, but it is what the captured frames had beyond their messages.
  const codec = (facts?.capturedFormat ?? "json").replace(/\+ws-deflate.*/, "");
  const captured = others.find(({ format }) => format === codec)?.egress?.payloadBytes;
  const envelope = received?.bytes && captured ? received.bytes / received.messages - captured : 0;
  const shrinkage = Math.min(1, frameBytes / (egress?.payloadBytes || bytes?.mean || 1));
  const carried = own.format === codec ? envelope : Math.max(0, envelope) * shrinkage;
  const perFrame = batch > 1 || !received?.frames ? batch : received.messages / received.frames;
  const maxBytes = egress?.maxBytes ?? (bytes?.max ?? 0) * shrinkage;
  return { plain: evenFlow(frameBytes + carried, maxBytes, perFrame) };
}
