import {
  type Contest,
  decidingMeasures,
  isEligible,
  placeOf,
  sizeOf,
  uncompressedDirections,
} from "../result/groups.ts";
import type { Case } from "../result/result.ts";
import { formatBytes, formatCount, formatFactor, formatSize, maybe } from "../units.ts";
import { listOf } from "../words.ts";
import type { Advice } from "./advice.ts";
import { bestMove, smallestOf } from "./choose.ts";
import { oneWayCpuNs } from "./cost.ts";
import { savingsSentence } from "./savings.ts";
import { againstJson, bytesInWords, nameOf, namesOf } from "./words.ts";

/** Below this share of unseen messages fitting, a deployed schema would refuse some every day. */
const GOOD_FIT = 0.99;

/** One sentence of a verdict, or nothing where it has nothing to say. */
type Finding = (contest: Contest, advice: Advice) => string | undefined;

/** The smallest faithful formats, socket compression apart. */
function smallestFormats({ measured }: Contest): Case[] {
  const plain = measured.filter((c) => isEligible(c) && !c.socketCompression);
  return smallestOf(plain, (c) => c.bytes?.mean);
}

const smallest: Finding = (contest) => {
  const cases = smallestFormats(contest);
  const size = cases[0]?.bytes?.mean;
  const { json, measured } = contest;
  const isCompressed = measured.some((c) => c.socketCompression);
  // Of `sizes`, the headline has said it.
  if (size === undefined || (contest.options.command === "sizes" && !isCompressed))
    return undefined;
  const jsonSize = json && !cases.includes(json) ? json.bytes?.mean : undefined;
  const start = isCompressed ? "Before socket compression, the" : "The";
  const who = cases.length > 1 ? `are ${namesOf(cases)}, tied` : `is ${namesOf(cases)},`;
  const against = maybe(jsonSize, (bytes) => ` against JSON's ${formatSize(bytes)}`) ?? "";
  return `${start} smallest ${who} at ${bytesInWords(size)} a message${against}.`;
};

function smallestStandard(standard: Case[]): string | undefined {
  const plain = standard.filter((c) => !c.socketCompression);
  const cases = smallestOf(plain, (c) => c.bytes?.mean);
  const size = maybe(cases[0]?.bytes?.mean, bytesInWords);
  return size && `The smallest that other languages can read: ${namesOf(cases)}, at ${size}.`;
}

const bestStandard: Finding = (contest, { use }) => {
  const eligible = contest.measured.filter(isEligible);
  const standard = eligible.filter((c) => c.traits.standard);
  if (eligible.length < 2) return undefined;
  if (standard.length === 0) return "No faithful format here is a standard in other languages.";
  if (!use) return smallestStandard(standard);
  const start = "The best that other languages can read";
  if (use.traits.standard && use !== contest.json) return `${start} is ${nameOf(use)} itself.`;
  const move = bestMove(contest, standard);
  if (!move) return `${start} is JSON: no other standard is clearly and usefully faster.`;
  const { pick, tied, measure } = move;
  const figures = [
    maybe(measure.of(pick)?.vsJson, againstJson),
    maybe(pick.bytes, ({ mean }) => `at ${bytesInWords(mean)}`),
  ];
  const tie = tied.length > 0 ? `, in a tie with ${namesOf(tied)}` : "";
  return `${start} is ${[nameOf(pick), ...figures].filter(Boolean).join(", ")}${tie}.`;
};

const savings: Finding = (contest, { use, challenger }) =>
  savingsSentence(contest, use ? challenger : smallestFormats(contest)[0]);

const price: Finding = (contest, { use }) => {
  if (!use || use === contest.json) return undefined;
  const { traits, fidelity } = use;
  const costs = [
    traits.needsSchema && "needs the same schema at both ends",
    traits.sharedState && "needs a table that both ends agree on in advance",
    traits.standard === false && "has no library in other languages",
    fidelity?.level === "rounded" &&
      `rounds ${fidelity.path ? `the field ${fidelity.path}` : "a number"}`,
  ].filter((cost) => typeof cost === "string");
  return costs.length > 0 ? `The price: ${nameOf(use)} ${listOf(costs)}.` : undefined;
};

const socketCompression: Finding = (contest) => {
  const compressed = contest.measured.filter((c) => isEligible(c) && c.socketCompression);
  const [best] = smallestOf(compressed, sizeOf);
  const [rival] = smallestFormats(contest);
  const [size, rivalSize] = [best, rival].map((c) => c && sizeOf(c));
  if (!best || size === undefined || rivalSize === undefined) return undefined;
  const others = [...new Set([rival, contest.json])].flatMap(
    (c) => (c && maybe(sizeOf(c), (bytes) => `${formatSize(bytes)} for ${nameOf(c)}`)) ?? [],
  );
  const sizes = `${nameOf(best)} puts ${bytesInWords(size)} on the wire, against ${listOf(others)}`;
  const plainWays = uncompressedDirections(best);
  const caveat =
    plainWays.length > 0 ? ` It did not compress from ${plainWays.join(" or from ")}.` : "";
  const lead =
    size < rivalSize
      ? "Socket compression is smaller still"
      : "Socket compression does not beat that";
  return `${lead}: ${sizes}${compressionPrice(contest, best)}.${caveat}`;
};

function compressionPrice(contest: Contest, compressed: Case): string {
  const { json } = contest;
  const [cpu, jsonCpu] = [compressed, json].map((c) => c?.cpuNs && oneWayCpuNs(contest, c));
  const [measure] = decidingMeasures(contest);
  const time = maybe(
    measure?.of(compressed)?.vsJson,
    ({ value }) => `${formatFactor(value)} JSON's ${measure?.name}`,
  );
  const costs = [
    cpu && jsonCpu ? `${formatFactor(cpu / jsonCpu)} JSON's CPU` : time,
    maybe(
      compressed.serverBytesPerConnection,
      (bytes) => `${formatBytes(bytes)} of server memory a connection`,
    ),
  ].filter((cost) => cost !== undefined);
  return costs.length > 0 ? `, and takes ${listOf(costs)}` : "";
}

const poorFit: Finding = ({ facts }) => {
  const holdout = facts?.schemaSource === "inferred" ? facts.holdout : undefined;
  if (!holdout || holdout.fitted >= holdout.tested * GOOD_FIT) return undefined;
  const count = `${formatCount(holdout.fitted)} of ${formatCount(holdout.tested)}`;
  return `The inferred schema fitted unseen messages poorly (${count}): before relying on a format that needs it, capture more or give --schema.`;
};

const leftOut: Finding = ({ cases }) => {
  const whyOut = (c: Case) => {
    if (c.status !== "ok") return c.status;
    if (c.fidelity?.level === "lossy") return `lossy${placeOf(c)}`;
    return isEligible(c) ? undefined : "not the same job";
  };
  const groups = [...Map.groupBy(cases, whyOut)].filter(([why]) => why !== undefined);
  const said = groups.map(([why, same]) => `${namesOf(same)} (${why})`);
  return said.length > 0 ? `Ruled out: ${said.join("; ")}.` : undefined;
};

/** What a verdict says after its advice, in order. */
export const FINDINGS = [
  savings,
  price,
  bestStandard,
  smallest,
  socketCompression,
  poorFit,
  leftOut,
];
