import { MIB } from "../../support/limits.ts";
import type { Phase, Range, Slice } from "../protocol/case.ts";
import type { Scenario } from "../scenarios/index.ts";
import { isUneven, typicalStart } from "./mix.ts";

/** How much each phase of one run sends. */
export interface Counts {
  messages: number;
  codecMessages: number;
  /** For a server's own serialize and deserialize. */
  serverMessages: number;
  latencyMessages: number;
}

/** The conditions that decide how a run is cut into slices. */
export interface Load {
  scenario: Scenario;
  phases: Phase[];
  connections: number;
  window: number;
  batch: number;
  /** Of a message, in the bulkiest format. */
  meanBytes: number;
}

const SLICES = 50;
const SLICE_MESSAGES = 4000;
/** A shorter slice would mostly time the caches refilling after another case's turn. */
const MIN_SLICE_BYTES = MIB / 8;
const MAX_SLICE_BYTES = 16 * MIB;
/** A slice starts and ends with an empty window, so it must be several windows long. */
const WINDOWS_PER_SLICE = 3.9;
const DELIVERIES_PER_SLICE = 20_000;
const REQUESTS_PER_CONNECTION = 10;
const LATENCY_SLICES = 5;
const FLOOR_EVERY = 8;

/** The slices of one run, in their order. `sizes` are those of the timed samples. */
export function planSlices(counts: Counts, load: Load, sizes: readonly number[]): Slice[] {
  const { batch, meanBytes, phases } = load;
  // A median over slices is fair only if each has the same mix, so then each is whole passes.
  const uneven = isUneven(sizes);
  const unit = uneven ? Math.ceil(sizes.length / batch) * batch : batch;
  const typical = ({ start, count }: Range): Range => ({
    start: uneven && count % sizes.length !== 0 ? typicalStart(sizes, count) : start,
    count,
  });
  const cut = (total: number, size: number): Range[] =>
    evenSlices(total, Math.min(size, MAX_SLICE_BYTES / meanBytes), unit).map(typical);

  const cutForCodec = (total: number): Range[] =>
    cut(total, Math.min(Math.max(total / SLICES, MIN_SLICE_BYTES / meanBytes), SLICE_MESSAGES));
  const [codec, server] = [cutForCodec(counts.codecMessages), cutForCodec(counts.serverMessages)];
  const socket = cut(counts.messages, loadSliceMessages(load));
  // These may be far fewer than the samples, so their starts are spread over all of them.
  const latency = evenSlices(
    counts.latencyMessages,
    counts.latencyMessages / LATENCY_SLICES,
    batch,
  ).map(({ count }, at, all) => ({ start: Math.floor((at * sizes.length) / all.length), count }));

  const slices = (phase: Phase, ranges: Range[]): Slice[] =>
    phases.includes(phase) ? ranges.map((range) => ({ phase, ...range })) : [];
  // Where there are too few slices to give the floor one in eight, it takes a part of one.
  const floorFor = (range: Range): Range => {
    const part = Math.ceil(Math.max(range.count / FLOOR_EVERY, load.window) / batch) * batch;
    return socket.length > 2 ? range : typical({ start: 0, count: Math.min(range.count, part) });
  };
  return [
    ...slices("encode", codec),
    ...slices("decode", codec),
    ...slices("serverEncode", server),
    ...slices("serverDecode", server),
    // The floor runs between round trips, so that the machine's drift touches both alike.
    ...socket.flatMap((range, at) => [
      ...slices("roundTrip", [range]),
      ...slices(
        "floor",
        at % FLOOR_EVERY === Math.min(FLOOR_EVERY / 2, socket.length - 1) ? [floorFor(range)] : [],
      ),
    ]),
    ...slices("latency", latency),
    // One unbroken slice, since a pause between slices would forgive a backlog.
    ...slices("paced", [typical({ start: 0, count: counts.messages })]),
    ...slices("post", socket),
    ...slices("get", socket),
  ];
}

/** What a run times, in its order. */
export function phasesOf(
  scenario: Scenario,
  { rate, codecOnly }: { rate?: number; codecOnly?: boolean },
  serverTimesItself = false,
): Phase[] {
  const socketPhases: Phase[] = rate ? ["paced"] : scenario.phases;
  const serverPhases: Phase[] = serverTimesItself ? ["serverEncode", "serverDecode"] : [];
  return ["encode", "decode", ...serverPhases, ...(codecOnly ? [] : socketPhases)];
}

function loadSliceMessages({ scenario, connections, window, batch }: Load): number {
  if (scenario.transport === "http") return REQUESTS_PER_CONNECTION * connections * batch;
  const size = Math.max(SLICE_MESSAGES, WINDOWS_PER_SLICE * window);
  if (!scenario.fansOut) return size;
  return Math.min(size, Math.max(100, DELIVERIES_PER_SLICE / connections) * batch);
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
