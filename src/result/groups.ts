import { scenarioNamed } from "../scenarios/index.ts";
import { formatRough, maybe } from "../units.ts";
import { counted } from "../words.ts";
import { BASELINE, type Case, type Estimate, type Result, type WorkloadFacts } from "./result.ts";

/** The cases that were ranked against each other: one workload, on one runtime. */
export interface Contest {
  workload: string;
  runtime: string;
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

export interface Measure {
  name: string;
  of(measured: Case): Estimate | undefined;
}

export const SERIALIZE: Measure = { name: "serialize", of: (c) => c.encodeNs };
export const DESERIALIZE: Measure = { name: "deserialize", of: (c) => c.decodeNs };
export const CODEC: Measure = { name: "codec time", of: (c) => c.codecNs };
export const ROUND_TRIP: Measure = { name: "round trip", of: (c) => c.roundTripNs };
const FAN_OUT: Measure = { ...ROUND_TRIP, name: "fan-out" };
const LATENCY: Measure = { name: "mean latency", of: (c) => c.paced?.meanLatencyNs };
const TOTAL_CPU: Measure = { name: "CPU time", of: (c) => c.paced?.totalCpuNs };
const POST: Measure = { name: "POST", of: (c) => c.store?.post.requestNs };
const GET: Measure = { name: "GET", of: (c) => c.store?.get.requestNs };

/** The end-to-end timings that decide a contest, the weightiest first. None if nothing was timed. */
export function decidingMeasures({ scenario, measured }: Contest): Measure[] {
  const whole = scenarioNamed(scenario).fansOut ? FAN_OUT : ROUND_TRIP;
  return [whole, LATENCY, TOTAL_CPU, POST, GET].filter(({ of }) => measured.some(of));
}

/** Every timing that the contest has. */
export function allMeasures(contest: Contest): Measure[] {
  const phases = [SERIALIZE, DESERIALIZE, CODEC].filter(({ of }) => contest.measured.some(of));
  return [...phases, ...decidingMeasures(contest)];
}

function grouped<Item>(items: Item[], keyOf: (item: Item) => string[]): [Item, ...Item[]][] {
  const groups = Map.groupBy(items, (item) => JSON.stringify(keyOf(item)));
  // A group exists only because an item is in it.
  return [...groups.values()] as [Item, ...Item[]][];
}

/** For each workload, its contests: one a runtime. */
export function contestsByWorkload(result: Result): [Contest, ...Contest[]][] {
  const groups = grouped(result.cases, (c) => [c.workload, c.scenario, c.client, c.runtime]);
  const contests = groups.map((cases): Contest => {
    const { workload, runtime, scenario, client } = cases[0];
    const facts = result.workloads.find(({ name }) => name === workload);
    const measured = cases.filter(({ status }) => status === "ok");
    return {
      workload,
      runtime,
      scenario,
      client,
      facts,
      options: result.options,
      connections: facts?.connections || 1,
      cases,
      measured,
      json: measured.find(({ format }) => format === BASELINE),
    };
  });
  return grouped(contests, ({ workload, scenario }) => [workload, scenario]);
}

/** Whether there were runs enough to tell a difference from noise. */
export function isRanked(cases: Case[], measure: Measure): boolean {
  return cases.some((c) => measure.of(c)?.rank !== undefined);
}

export function fastestFirst(cases: Case[], { of }: Measure): Case[] {
  const rank = (c: Case) => of(c)?.rank ?? Number.MAX_VALUE;
  const time = (c: Case) => of(c)?.value ?? Number.MAX_VALUE;
  return cases.toSorted((a, b) => rank(a) - rank(b) || time(a) - time(b));
}

/** The order of rows and bars. One run calls no winner, so it keeps the order of the plan. */
export function standings(contest: Contest): Case[] {
  const [measure] = decidingMeasures(contest);
  const { measured } = contest;
  if (!measure) return measured.toSorted((a, b) => (sizeOf(a) ?? 0) - (sizeOf(b) ?? 0));
  return isRanked(measured, measure) ? fastestFirst(measured, measure) : measured;
}

/** Bytes a message from server to client, or the payload where there was no WebSocket. */
export function sizeOf(measured: Case): number | undefined {
  return measured.wireBytes?.received ?? measured.bytes?.mean;
}

/** Whether it may be recommended: it keeps the data, and did the whole job inside its timing. */
export function isEligible({ fidelity, traits }: Case): boolean {
  return fidelity?.level !== "lossy" && traits.sameJob !== false;
}

export function titleOf({ workload, runtime, options }: Contest): string {
  return options.command === "sizes" ? workload : `${workload} on ${runtime}`;
}

/** What was run, in a line. */
export function conditionsOf({ scenario, client, facts, options, connections }: Contest): string {
  const batch = options.batch > 1 && `${options.batch} messages a frame`;
  const parts =
    options.command === "sizes"
      ? [facts && counted(facts.samples, "message"), batch]
      : [
          scenario,
          scenarioNamed(scenario).transport === "websocket" && `${client} client`,
          connections > 1 && counted(connections, "connection"),
          maybe(options.rate, (rate) => `paced at ${formatRough(rate)} a second`),
          batch,
          maybe(
            facts?.messages,
            (n) => `${counted(n, "message")} × ${counted(options.runs ?? 1, "run")}`,
          ),
        ];
  return parts.filter(Boolean).join(", ");
}

/** The directions in which a case asked for socket compression and did not get it. */
export function uncompressedDirections({ socketCompression, scenario }: Case): string[] {
  if (!socketCompression) return [];
  // Subscribers send nothing, so there is nothing to compress that way.
  const up = socketCompression.sent || scenarioNamed(scenario).fansOut ? [] : ["client to server"];
  return socketCompression.received ? up : [...up, "server to client"];
}

/** " at order.id", or nothing where the whole message changed. */
export function placeOf({ fidelity }: Case): string {
  return fidelity?.path ? ` at ${fidelity.path}` : "";
}
