import { sum } from "../../support/statistics.ts";
import type { Phase } from "../protocol/case.ts";
import type { Settings } from "./settings.ts";
import type { Counts, Load } from "./slices.ts";
import { DEFAULT_MESSAGES } from "./suites.ts";

/** Rough nanoseconds per message in each phase, for fitting a run into its time budget. */
export type Pilot = Partial<Record<Phase, number>>;

const LATENCY_FRAMES = { max: 600, quick: 200, min: 5 };
const LATENCY_PHASE_NS = 0.3e9;
/** The codec phases are cheap, so they go on past the run's count, up to the first of these. */
const CODEC_LIMITS = { budgetShare: 0.25, messages: DEFAULT_MESSAGES, timesTheCount: 20 };
/** More runs than this take more time, since a shorter phase would catch a large codec still compiling. */
const MAX_SHARING_RUNS = 5;
const MIN_WINDOWS = 2;
/** What the floor adds. */
const OVERHEAD = 1.2;
/** A pilot can miss a few huge messages, but no format moves bytes for less than this. */
const MIN_NS_PER_BYTE = 5;

/** How much one run sends: `count` if there is one, and otherwise what fits the time budget. */
export function chooseCounts(
  count: number | undefined,
  pilots: readonly Pilot[],
  load: Load,
  {
    runs,
    rate,
    url,
    budgetMs,
    quick,
  }: Pick<Settings, "runs" | "rate" | "url" | "budgetMs" | "quick">,
): Counts {
  const codecNs = ({ encode = 0, decode = 0 }: Pilot): number =>
    Math.max(encode + decode, load.meanBytes * MIN_NS_PER_BYTE);
  const serverNs = ({ serverEncode = 0, serverDecode = 0 }: Pilot): number =>
    Math.max(serverEncode + serverDecode, load.meanBytes * MIN_NS_PER_BYTE);
  const socketNs = ({ roundTrip = 0, post = 0, get = 0 }: Pilot): number =>
    Math.max(rate ? 1e9 / rate : 0, (roundTrip + post + get) * OVERHEAD);
  const everyCaseNs = sum(pilots.map((pilot) => codecNs(pilot) + socketNs(pilot)));
  const fitting = Math.min(DEFAULT_MESSAGES, roundDown((budgetMs * 1e6) / runs / everyCaseNs));
  // Over a link, fewer messages than this would time its latency.
  const messages = count ?? Math.max(fitting, url && !rate ? MIN_WINDOWS * load.window : 0);
  const codecBudgetNs =
    (CODEC_LIMITS.budgetShare * budgetMs * 1e6) / Math.min(runs, MAX_SHARING_RUNS);
  const enoughFor = (nsOf: (pilot: Pilot) => number): number =>
    Math.min(
      CODEC_LIMITS.messages,
      CODEC_LIMITS.timesTheCount * (count ?? Infinity),
      roundDown(codecBudgetNs / sum(pilots.map(nsOf))),
    );

  const slowestLatencyNs = Math.max(...pilots.map(({ latency = 0 }) => latency)) * load.batch;
  const deliveries = load.scenario.fansOut ? load.connections : 1;
  const latencyFrames = Math.min(
    (quick ? LATENCY_FRAMES.quick : LATENCY_FRAMES.max) / deliveries,
    messages / 5,
    LATENCY_PHASE_NS / slowestLatencyNs,
  );
  return {
    messages,
    codecMessages: Math.max(messages, enoughFor(codecNs)),
    serverMessages: enoughFor(serverNs),
    latencyMessages: Math.min(
      messages,
      Math.ceil(Math.max(latencyFrames, LATENCY_FRAMES.min)) * load.batch,
    ),
  };
}

/** To two significant digits, so that a count reads as the rough choice that it is. */
function roundDown(count: number): number {
  const step = 10 ** Math.max(0, Math.floor(Math.log10(count)) - 1);
  return Math.max(1, Math.floor(count / step) * step);
}
