import { compresses, partsOf } from "../codec/formats/format-name.ts";
import { findStack } from "../stacks/index.ts";
import { type Stack, undescribed } from "../stacks/stack.ts";
import { BASELINE, type Case, type Result, type WorkloadFacts } from "./result.ts";
import { scenarioFacts } from "./scenarios.ts";

/** The cases that are ranked against each other: one workload, on one runtime and one server. */
export interface CaseGroup {
  title: string;
  workload: string;
  runtime: string;
  /** The server's runtime or language. */
  server: string;
  /** What the advice is for, which need not be the server that ran. */
  stackName: string;
  stack: Stack;
  scenario: string;
  client: string;
  facts: WorkloadFacts | undefined;
  options: Result["options"];
  connections: number;
  cases: Case[];
  /** The cases that gave figures. */
  measured: Case[];
  /** The baseline, if it gave figures. */
  json: Case | undefined;
}

export type SomeGroups = [CaseGroup, ...CaseGroup[]];

/** Splits the items by a key. No part is empty. */
export function partition<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => unknown,
): [Item, ...Item[]][] {
  const parts = Map.groupBy(items, (item) => JSON.stringify(keyOf(item)));
  return [...parts.values()] as [Item, ...Item[]][];
}

export function groupsByWorkload({ cases, workloads, options, stacks }: Result): SomeGroups[] {
  const namesRuntime = options.command === "run" || new Set(cases.map((c) => c.runtime)).size > 1;
  const parts = partition(cases, (c) => [c.workload, c.scenario, c.runtime, c.server?.name]);
  const groups = parts.map((cases): CaseGroup => {
    const { workload, runtime, scenario, client, server } = cases[0];
    const facts = workloads.find(({ name }) => name === workload);
    const measured = cases.filter(({ status }) => status === "ok");
    const json = cases.find(({ format }) => format === BASELINE);
    const place = [namesRuntime && ` on ${runtime}`, server && `, ${server.name} server`];
    const stackName = options.deployment?.server ?? cases[0].stack;
    return {
      title: workload + place.filter(Boolean).join(""),
      workload,
      runtime,
      server: server?.name ?? runtime,
      stackName,
      stack: findStack(stackName) ?? stacks?.[stackName] ?? undescribed(stackName),
      scenario,
      client,
      facts,
      options,
      connections: facts?.connections || 1,
      cases,
      measured,
      json: json?.status === "ok" ? json : undefined,
    };
  });
  return partition(groups, ({ workload, scenario }) => [workload, scenario]);
}

/** The format, with the server's library where that tells two cases apart. */
export function labelOf({ cases }: CaseGroup, measured: Case): string {
  const { format, server } = measured;
  const hasTwin = cases.some((other) => other !== measured && other.format === format);
  return hasTwin && server ? `${format} (${server.library})` : format;
}

/** Bytes per message from server to client, or the payload where there was no WebSocket. */
export function wireBytesOf({ egress, wireBytes, bytes }: Case): number | undefined {
  return egress?.wireBytes || (wireBytes?.received ?? bytes?.mean);
}

/** The CPU time of the server's whole process, per message. */
export function serverProcessNs({ cpuNs, server }: Case): number | undefined {
  return cpuNs?.server ?? server?.cpuNs;
}

/** The directions in which a case asked for socket compression and did not get it. */
export function uncompressedDirections({ socketCompression, scenario }: Case): string[] {
  if (!socketCompression) return [];
  // Subscribers send nothing, so there is nothing to compress that way.
  const up = socketCompression.sent || scenarioFacts(scenario).fansOut ? [] : ["client to server"];
  return socketCompression.received ? up : [...up, "server to client"];
}

/** " at order.id", or nothing where the whole message changed. */
export function placeOf({ fidelity }: Case): string {
  return fidelity?.path ? ` at ${fidelity.path}` : "";
}

export function hasCompressionStage({ format }: Case): boolean {
  return partsOf(format).stages.some(compresses);
}

export function isCompressed(measured: Case): boolean {
  return hasCompressionStage(measured) || partsOf(measured.format).socket !== undefined;
}
