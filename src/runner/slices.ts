import { MIB } from "../limits.ts";
import type { Scenario } from "../result/result.ts";
import type { WarmUp } from "../worker/client.ts";
import type { Phase, Range, Turn } from "../worker/protocol.ts";
import { isUneven, typicalStart } from "./mix.ts";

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
/**
 * A warm JIT is not yet a steady state: until a phase has been through a collection or two, its
 * heap keeps touching fresh pages. So this share of its turns is first done once for nothing.
 */
const SETTLING = { codec: 0.5, load: 0.2 };
const MOST_SETTLING_TURNS = 15;

/** The turns of one run, in their order. `sizes` are those of the timed samples. */
export function timetable(amounts: Amounts, shape: Shape, sizes: readonly number[]): Turn[] {
  const { batch, meanBytes } = shape;
  // A median over slices is fair only if each has the same mix, so then each is whole passes.
  const uneven = isUneven(sizes);
  const unit = uneven ? Math.ceil(sizes.length / batch) * batch : batch;
  const typical = ({ start, count }: Range): Range => ({
    start: uneven && count % sizes.length !== 0 ? typicalStart(sizes, count) : start,
    count,
  });
  const cut = (total: number, size: number): Range[] =>
    evenSlices(total, Math.min(size, MOST_SLICE_BYTES / meanBytes), unit).map(typical);

  const codecSize = Math.max(amounts.codecMessages / SLICES, LEAST_SLICE_BYTES / meanBytes);
  const codec = cut(amounts.codecMessages, Math.min(codecSize, SLICE_MESSAGES));
  const load = cut(amounts.messages, loadSliceMessages(shape));
  // These may be far fewer than the samples, so their starts are spread over all of them.
  const latency = evenSlices(
    amounts.latencyMessages,
    amounts.latencyMessages / LATENCY_SLICES,
    batch,
  ).map(({ count }, at, all) => ({ start: Math.floor((at * sizes.length) / all.length), count }));

  const phases = phasesOf(shape);
  const turns = (phase: Phase, ranges: Range[]): Turn[] =>
    phases.includes(phase) ? ranges.map((range) => ({ phase, ...range })) : [];
  const settle = (phase: Phase, ranges: Range[], share: number): Turn[] =>
    turns(phase, ranges.slice(0, Math.round(ranges.length * share)))
      .slice(0, MOST_SETTLING_TURNS)
      .map((turn) => ({ ...turn, settling: true }));
  return [
    ...settle("encode", codec, SETTLING.codec),
    ...turns("encode", codec),
    ...settle("decode", codec, SETTLING.codec),
    ...turns("decode", codec),
    ...settle("roundTrip", load, SETTLING.load),
    // The floor runs between round trips, so that the machine's drift touches both alike.
    ...load.flatMap((range, at) => [
      ...turns("roundTrip", [range]),
      ...turns("floor", at % FLOOR_EVERY === Math.min(2, load.length - 1) ? [range] : []),
    ]),
    ...turns("latency", latency),
    // One unbroken stretch, since a pause between slices would forgive a backlog.
    ...turns("paced", [typical({ start: 0, count: amounts.messages })]),
    ...settle("post", load, SETTLING.load),
    ...turns("post", load),
    ...settle("get", load, SETTLING.load),
    ...turns("get", load),
  ];
}

/** The round trip goes last, so that the socket code is compiled for the phase that matters. */
export function warmUps(shape: Pick<Shape, "scenario" | "paced">, messages: number): WarmUp[] {
  const load = Math.min(messages, 8000);
  const steps: WarmUp[] = [
    { phase: "encode", messages: 30_000, ms: 20 },
    { phase: "decode", messages: 30_000, ms: 20 },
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

/** About `size` messages each, in whole units. The last also takes what is left over. */
function evenSlices(total: number, size: number, unit: number): Range[] {
  const units = Math.floor(total / unit);
  const slices = Math.max(1, Math.min(units, Math.round(total / size)));
  const startOf = (slice: number): number =>
    slice === slices ? total : Math.floor((slice * units) / slices) * unit;
  return Array.from({ length: slices }, (_, slice) => ({
    start: startOf(slice),
    count: startOf(slice + 1) - startOf(slice),
  }));
}
