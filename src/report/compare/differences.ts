import type { Result, WorkloadFacts } from "../../result/result.ts";
import { areOneFileEach, type WorkloadPair } from "./workloads.ts";

type Facts = Record<string, unknown>;

/** "cores 2 → 4" for each fact that differs. */
function differences(before: Facts, after: Facts, keys = Object.keys({ ...before, ...after })) {
  return keys
    .filter((key) => before[key] !== after[key])
    .map((key) => `${key} ${before[key] ?? "none"} → ${after[key] ?? "none"}`);
}

function softwareFacts({ wirebench, environment }: Result): Facts {
  return {
    wirebench,
    ...environment.runtimes,
    ...environment.libraries,
    ...environment.nativeAddons,
  };
}

function machineFacts({ environment: { cpu, cores, memoryBytes, os } }: Result): Facts {
  return { CPU: cpu, cores, "GB of memory": Math.round(memoryBytes / 1e9), OS: os };
}

/** The deployment is left out: it prices a result, and changes no measurement. */
function optionFacts({ options: { deployment, ...options }, cases }: Result): Facts {
  const all = (key: "scenario" | "client") =>
    [...new Set(cases.map((c) => c[key]))].sort().join("+") || undefined;
  return { ...options, scenario: all("scenario"), client: all("client") };
}

/** A time budget picks a somewhat different count for each run of the same command. */
const MAX_COUNT_RATIO = 1.5;

function loadDifferences(before: WorkloadFacts, after: WorkloadFacts): string[] {
  const counts = [before.messages ?? 1, after.messages ?? 1];
  const isAlike = Math.max(...counts) < Math.min(...counts) * MAX_COUNT_RATIO;
  const factsOf = ({ messages, connections }: WorkloadFacts) => ({
    [`messages of ${after.name}`]: isAlike || messages,
    [`connections of ${after.name}`]: connections,
  });
  return differences(factsOf(before), factsOf(after));
}

/** A warning for each way in which the two results were not made alike. */
export function settingWarnings(old: Result, next: Result, workloads: WorkloadPair[]): string[] {
  // Kinds tell how two captures differ, so that they do needs no warning.
  const unexplained = workloads.filter(({ before, after }) => !before.kinds || !after.kinds);
  const [was, is] = [softwareFacts(old), softwareFacts(next)];
  // Software that only one side used explains no change in the cases that both have.
  const usedByBoth = Object.keys(was).filter((name) => Object.hasOwn(is, name));
  const isTimed = [old, next].every(({ options }) => options.command === "run");
  const found = {
    "The machines differ": isTimed ? differences(machineFacts(old), machineFacts(next)) : [],
    "The software differs": differences(was, is, usedByBoth),
    "The options differ": [
      ...differences(optionFacts(old), optionFacts(next)),
      ...workloads.flatMap(({ before, after }) => loadDifferences(before, after)),
    ],
    "Workloads of different names were compared": unexplained
      .filter(({ before, after }) => before.name !== after.name)
      .map(({ before, after }) => `${before.name} → ${after.name}`),
    "The new result lacks these workloads, so they were not compared": old.workloads
      .filter(({ name }) => !workloads.some(({ before }) => before.name === name))
      .filter(() => !areOneFileEach(old, next))
      .map(({ name }) => name),
    "Not both captures give a rate, so their rates were not compared": workloads
      .filter(({ before, after }) => before.kinds && after.kinds && before.digest !== after.digest)
      .filter((pair) => !Object.values(pair).every(({ traffic }) => traffic?.received.perSecond))
      .map(({ after }) => after.name),
    "One result holds no kinds or packets, so the bills compare only roughly until it is made again":
      workloads
        .filter(({ before, after }) => !before.kinds !== !after.kinds)
        .map(({ after }) => after.name),
    "The inputs differ, in messages or schema": unexplained
      .filter(({ before, after }) => before.digest !== after.digest)
      .map(({ after }) => after.name),
  };
  return Object.entries(found)
    .filter(([, details]) => details.length > 0)
    .map(([what, details]) => `${what}: ${details.join(", ")}.`);
}
