import { CODEC, type Contest, ROUND_TRIP, sizeOf } from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { formatChange, formatNs, formatSize } from "../units.ts";
import { callAgainstJson } from "./choose.ts";
import { networkBytesOf, oneWayCpuNs } from "./cost.ts";
import { bytesInWords, nameOf } from "./words.ts";

/** A figure for JSON and for the other case, if both have it. */
type Pair = (of: (c: Case) => number | undefined) => [number, number] | undefined;

const DOUBTS = { faster: "", slower: "", tie: ", within the noise", unknown: ", in one run" };

function changeOf([before, after]: [number, number]): string {
  return formatChange(after / before);
}

function cpuEffect(contest: Contest, to: Case, pair: Pair): string | undefined {
  // Socket compression leaves the codec as it is, so only the whole process shows its cost.
  const inSocket = to.socketCompression !== undefined;
  const times = pair((c) => (inSocket ? oneWayCpuNs(contest, c) : c.codecNs?.value));
  if (!times) return undefined;
  const doubt = inSocket ? "" : DOUBTS[callAgainstJson(to, CODEC)];
  const what = inSocket ? "the CPU to move a message" : "the codec's CPU time";
  return `${what} from ${times.map(formatNs).join(" to ")} (${changeOf(times)}${doubt})`;
}

function sizeEffect(contest: Contest, to: Case, pair: Pair): string | undefined {
  const sizes = pair((c) => (to.socketCompression ? sizeOf(c) : c.bytes?.mean));
  if (!sizes || sizes[0] === sizes[1]) return undefined;
  const network = pair((c) => networkBytesOf(contest, c));
  const redis = pair((c) => c.store?.redisBytes);
  const changes = [
    changeOf(sizes),
    network && `an estimated ${changeOf(network)} with network headers`,
    redis && `${changeOf(redis)} in Redis`,
  ].filter(Boolean);
  return `a message from ${formatSize(sizes[0])} to ${bytesInWords(sizes[1])} (${changes.join("; ")})`;
}

/** Explains a round trip that is faster although the codec is not. */
function floorEffect(to: Case, pair: Pair): string {
  const floors = pair((c) => c.floorNs);
  const isSocketsGain =
    callAgainstJson(to, ROUND_TRIP) === "faster" && callAgainstJson(to, CODEC) !== "faster";
  return floors && isSocketsGain && floors[1] < floors[0]
    ? ` The gain is in the socket, whose own time falls from ${floors.map(formatNs).join(" to ")}.`
    : "";
}

/** What leaving JSON for this case would do to CPU and bytes. */
export function savingsSentence(contest: Contest, to: Case | undefined): string | undefined {
  const { json } = contest;
  if (!json || !to || to === json) return undefined;
  const pair: Pair = (of) => {
    const [before, after] = [of(json), of(to)];
    return before && after !== undefined ? [before, after] : undefined;
  };
  const effects = [cpuEffect(contest, to, pair), sizeEffect(contest, to, pair)].filter(Boolean);
  if (effects.length === 0) return undefined;
  return `Changing from JSON to ${nameOf(to)} would take ${effects.join(" and ")}.${floorEffect(to, pair)}`;
}
