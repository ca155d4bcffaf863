import { MIB } from "../limits.ts";
import type { Scenario } from "../result/result.ts";
import type { WarmUp } from "../worker/client.ts";
import type { Phase, Range } from "../worker/protocol.ts";

/** How much each phase of one run sends. */
export interface Amounts {
  messages: number;
  codecMessages: number;
  latencyMessages: number;
}

export interface Shape {
  scenario: Scenario;
  paced: boolean;
  connections: number;
  window: number;
  batch: number;
  /** Of a message, in the bulkiest format. */
  meanBytes: number;
}

/** The phases of one run in their order, each cut into the slices on which the cases take turns. */
export type Timetable = { phase: Phase; slices: Range[] }[];

const SLICES = 25;
const SLICE_MESSAGES = 4000;
/** A shorter slice would mostly time the caches refilling after another case's turn. */
const LEAST_SLICE_BYTES = MIB / 8;
const MOST_SLICE_BYTES = 16 * MIB;
/** A slice starts and ends with an empty window, so it must be several windows long. */
const WINDOWS_A_SLICE = 3.9;
const DELIVERIES_A_SLICE = 20_000;
const REQUESTS_A_CONNECTION = 10;
const LATENCY_SLICES = 10;
const FLOOR_EVERY = 5;

export function timetable(amounts: Amounts, shape: Shape): Timetable {
  const mostMessages = MOST_SLICE_BYTES / shape.meanBytes;
  const cut = (total: number, size: number): Range[] =>
    evenSlices(total, Math.min(size, mostMessages), shape.batch);

  const codecSize = Math.max(amounts.codecMessages / SLICES, LEAST_SLICE_BYTES / shape.meanBytes);
  const codec = cut(amounts.codecMessages, Math.min(codecSize, SLICE_MESSAGES));
  const load = cut(amounts.messages, loadSliceMessages(shape));
  const slicesOf: Record<Phase, Range[]> = {
    encode: codec,
    decode: codec,
    roundTrip: load,
    floor: load.filter((_, index) => index % FLOOR_EVERY === 0),
    latency: cut(amounts.latencyMessages, amounts.latencyMessages / LATENCY_SLICES),
    // One unbroken stretch, since a pause between slices would forgive a backlog.
    paced: [{ start: 0, count: amounts.messages }],
    post: load,
    get: load,
  };
  return phasesOf(shape).map((phase) => ({ phase, slices: slicesOf[phase] }));
}

/** The round trip goes last, so that the socket code is compiled for the phase that matters. */
export function warmUps(shape: Pick<Shape, "scenario" | "paced">, messages: number): WarmUp[] {
  const load = Math.min(messages, 12_000);
  const steps: WarmUp[] = [
    { phase: "encode", messages: 60_000, ms: 50 },
    { phase: "decode", messages: 60_000, ms: 50 },
    { phase: "latency", messages: 100, ms: 10 },
    { phase: "floor", messages: load / 4, ms: 20 },
    { phase: "roundTrip", messages: load, ms: 150 },
    { phase: "post", messages: load, ms: 300 },
    { phase: "get", messages: load, ms: 150 },
  ];
  const phases = phasesOf({ ...shape, paced: false });
  return steps.filter(({ phase }) => phases.includes(phase));
}

function phasesOf({ scenario, paced }: Pick<Shape, "scenario" | "paced">): Phase[] {
  if (scenario === "store") return ["encode", "decode", "post", "get"];
  if (paced) return ["encode", "decode", "paced"];
  if (scenario === "echo") return ["encode", "decode", "roundTrip", "floor", "latency"];
  return ["encode", "decode", "roundTrip", "latency"];
}

function loadSliceMessages({ scenario, connections, window, batch }: Shape): number {
  if (scenario === "store") return REQUESTS_A_CONNECTION * connections * batch;
  const size = Math.max(SLICE_MESSAGES, WINDOWS_A_SLICE * window);
  if (scenario !== "broadcast") return size;
  return Math.min(size, Math.max(100, DELIVERIES_A_SLICE / connections) * batch);
}

/** About `size` messages each and whole batches, so that only the very last frame can be short. */
function evenSlices(total: number, size: number, batch: number): Range[] {
  const frames = Math.ceil(total / batch);
  const slices = Math.min(frames, Math.max(1, Math.round(total / size)));
  const startOf = (slice: number): number =>
    Math.min(total, Math.floor((slice * frames) / slices) * batch);
  return Array.from({ length: slices }, (_, slice) => ({
    start: startOf(slice),
    count: startOf(slice + 1) - startOf(slice),
  }));
}
