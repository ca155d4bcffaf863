import { DEFAULT_MESSAGES } from "../inputs/suites.ts";
import { sum } from "../stats/interval.ts";
import type { Pilot } from "../worker/client.ts";
import type { Settings } from "./plan.ts";
import type { Amounts, Shape } from "./slices.ts";

const LATENCY_FRAMES = { most: 2000, least: 20 };
const LATENCY_PHASE_NS = 0.3e9;
/** The codec phases are cheap, so they go on past the run's count while all of these allow. */
const CODEC_PHASES = { ns: 0.3e9, messages: 200_000, timesACount: 20 };
/** What the floor and the settling turns add. */
const OVERHEAD = 1.4;
/** A pilot can miss a few huge messages, but no format moves bytes for less than this. */
const LEAST_NS_A_BYTE = 5;

/** How much one run sends: `count` if there is one, and otherwise what fits the time budget. */
export function chooseAmounts(
  count: number | undefined,
  pilots: readonly Pilot[],
  shape: Shape,
  { runs, rate, budgetMs }: Pick<Settings, "runs" | "rate" | "budgetMs">,
): Amounts {
  const codecNs = ({ encode = 0, decode = 0 }: Pilot): number =>
    Math.max(encode + decode, shape.meanBytes * LEAST_NS_A_BYTE);
  const loadNs = ({ roundTrip = 0, post = 0, get = 0 }: Pilot): number =>
    Math.max(rate ? 1e9 / rate : 0, (roundTrip + post + get) * OVERHEAD);
  const everyCaseNs = sum(pilots.map((pilot) => codecNs(pilot) + loadNs(pilot)));
  const messages =
    count ?? Math.min(DEFAULT_MESSAGES, roundDown((budgetMs * 1e6) / runs / everyCaseNs));
  const enoughForCodecs = Math.min(
    CODEC_PHASES.messages,
    CODEC_PHASES.timesACount * (count ?? Infinity),
    roundDown(CODEC_PHASES.ns / Math.max(...pilots.map(codecNs))),
  );

  const slowestLatencyNs = Math.max(...pilots.map(({ latency = 0 }) => latency)) * shape.batch;
  const deliveries = shape.scenario === "broadcast" ? shape.connections : 1;
  const latencyFrames = Math.min(
    LATENCY_FRAMES.most / deliveries,
    messages / 5,
    LATENCY_PHASE_NS / slowestLatencyNs,
  );
  return {
    messages,
    codecMessages: Math.max(messages, enoughForCodecs),
    latencyMessages: Math.min(
      messages,
      Math.ceil(Math.max(latencyFrames, LATENCY_FRAMES.least)) * shape.batch,
    ),
  };
}

/** To two significant digits, so that a count reads as the rough choice that it is. */
function roundDown(count: number): number {
  const step = 10 ** Math.max(0, Math.floor(Math.log10(count)) - 1);
  return Math.max(1, Math.floor(count / step) * step);
}
