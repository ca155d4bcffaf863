import { MIB } from "../../support/limits.ts";
import { isCodecPhase, type Phase, type Range, type Slice } from "../protocol/case.ts";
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

const SLICES = 25;
const SLICE_MESSAGES = 4000;
/** A shorter slice would mostly time the caches refilling after another case's turn. */
const MIN_SLICE_BYTES = MIB / 8;
const MAX_SLICE_BYTES = 16 * MIB;
/** A slice starts and ends with an empty window, so it must be several windows long. */
const WINDOWS_PER_SLICE = 3.9;
const DELIVERIES_PER_SLICE = 20_000;
const REQUESTS_PER_CONNECTION = 10;
const LATENCY_SLICES = 10;
const FLOOR_EVERY = 5;
/**
 * A warm JIT is not yet a steady state: until a phase has been through a collection or two, its
 * heap keeps touching fresh pages. So this share of its slices first runs uncounted.
 */
const WARM_UP_SHARE = { codec: 0.8, socket: 0.2 };
const MAX_WARM_UP_SLICES = 20;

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
  // A share of the ranges, or where there are too few for that, of the first one.
  const shareOf = (ranges: Range[], share: number): Range[] => {
    const [{ count }] = ranges as [Range];
    const whole = Math.round(ranges.length * share);
    const part = Math.min(count, Math.ceil(Math.max(count * share, load.window) / batch) * batch);
    return whole > 0 ? ranges.slice(0, whole) : [typical({ start: 0, count: part })];
  };
  const warmUp = (phase: Phase, ranges: Range[]): Slice[] =>
    slices(phase, shareOf(ranges, WARM_UP_SHARE[isCodecPhase(phase) ? "codec" : "socket"]))
      .slice(0, MAX_WARM_UP_SLICES)
      .map((slice) => ({ ...slice, warmUp: true }));
  const warmThenTime = (phase: Phase, ranges: Range[]): Slice[] => [
    ...warmUp(phase, ranges),
    ...slices(phase, ranges),
  ];
  const floorFor = (range: Range): Range[] =>
    socket.length > 2 ? [range] : shareOf([range], 1 / FLOOR_EVERY);
  return [
    ...warmThenTime("encode", codec),
    ...warmThenTime("decode", codec),
    ...warmThenTime("serverEncode", server),
    ...warmThenTime("serverDecode", server),
    ...warmUp("roundTrip", socket),
    // The floor runs between round trips, so that the machine's drift touches both alike.
    ...socket.flatMap((range, at) => [
      ...slices("roundTrip", [range]),
      ...slices(
        "floor",
        at % FLOOR_EVERY === Math.min(2, socket.length - 1) ? floorFor(range) : [],
      ),
    ]),
    ...slices("latency", latency),
    // One unbroken slice, since a pause between slices would forgive a backlog.
    ...slices("paced", [typical({ start: 0, count: counts.messages })]),
    ...warmThenTime("post", socket),
    ...warmThenTime("get", socket),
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
