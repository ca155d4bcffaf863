import {
  type CaseGroup,
  groupsByWorkload,
  isCompressed,
  type SomeGroups,
} from "../result/groups.ts";
import { decidingMeasures, SERVER_CODEC } from "../result/measures.ts";
import type { Case, Result } from "../result/result.ts";
import { scenarioFacts } from "../result/scenarios.ts";
import { formatPercent } from "../support/units.ts";
import { assumedCompression, assumptionsOf } from "./assumptions.ts";
import { type Candidate, candidatesOf, isPlain, todayOf } from "./candidates.ts";
import type { Choices, Threshold } from "./choose.ts";
import { type Finding, fastestOf, inWords, smallestOf } from "./finding.ts";
import { type Note, notesOf } from "./note.ts";
import {
  fieldsNote,
  hostNote,
  linkNote,
  lossNote,
  ownFormatNote,
  repeatsNote,
} from "./observations.ts";
import { pricingOf } from "./pricing.ts";
import { recommend } from "./recommend.ts";
import { proofNote } from "./start.ts";

/** Of the captured bytes: past the first share the advice leads with a warning, past the second there is none. */
const SKIPPED_SHARE = { warn: 0.05, refuse: 0.5 };

/** All that is concluded about one group of cases. Reports draw it, and `advise` gives part of it. */
export interface Verdict {
  group: CaseGroup;
  headline: string;
  /** Present in a finding, if anything was timed. */
  fastest?: Finding;
  notes: Note[];
  candidates: Candidate[];
  use?: Candidate;
  /** Present when the options were priced. */
  costs?: Choices & { thresholds: Threshold[]; named: Candidate[] };
}

/** A workload's verdicts: the one that counts, and then those on other runtimes and servers. */
export type Verdicts = [Verdict, ...Verdict[]];

type Conclusion = Omit<Verdict, "group" | "candidates">;

function describesDeployment({ options }: CaseGroup): boolean {
  const { clients, clientRate, today, price, worth, delayMs } = options.deployment ?? {};
  return [clients, clientRate, today, price, worth, delayMs].some((given) => given !== undefined);
}

function isPriceable({ scenario }: CaseGroup): boolean {
  return scenarioFacts(scenario).transport === "websocket";
}

function finding(group: CaseGroup, { pricing, allowed, today }: Choices): Conclusion {
  const [measure] = decidingMeasures(group);
  const sound = allowed.filter((one) => isPlain(one) && one.measured.status === "ok");
  const speed = measure && fastestOf(group, sound, measure);
  const onServer = fastestOf(group, sound, SERVER_CODEC);
  const [smallest = today] = sound.toSorted(
    (a, b) => (a.networkBytes ?? 0) - (b.networkBytes ?? 0),
  );
  const smallestFinding = smallestOf(group, sound);
  const winners = [speed, smallestFinding].flatMap((one) => one?.winners ?? []);
  const canPrice = isPriceable(group);
  return {
    headline: inWords(speed, smallestFinding) || "No format could be measured.",
    fastest: speed,
    notes: [
      ...notesOf([
        onServer && `By the ${group.server} server's own codec time, ${inWords(onServer)}`,
        lossNote(today),
        canPrice && linkNote(group, pricing, today, smallest),
        !canPrice && describesDeployment(group) && "Only WebSocket scenarios can be priced.",
      ]),
      ...notesOf(
        [
          ownFormatNote(group, winners),
          canPrice &&
            !group.measured.some(isCompressed) &&
            "Compression was not measured, and often makes JSON smaller than any of these: add --format json+ws-deflate.",
          canPrice && "For advice in money, give a capture of your own traffic.",
        ],
        "assumption",
      ),
    ],
  };
}

function whyNoAdvice(group: CaseGroup, { pricing, today }: Choices): string | undefined {
  const { format, status, reason } = today.measured;
  if (format !== todayOf(group)) return `today's format, ${todayOf(group)}, was not measured.`;
  if (status !== "ok") return `today's format, ${format}, gave no figures (${reason ?? status}).`;
  if (today.cpuNs !== undefined || pricing.prices.egress.some(([, price]) => price > 0))
    return undefined;
  return `with no egress to pay for, server CPU decides, and there is no figure for ${group.stack.title}.`;
}

function advice(group: CaseGroup, choices: Choices): Conclusion {
  const skipped = group.facts?.skippedShare ?? 0;
  const skippedNote = `${formatPercent(skipped)} of the captured bytes were skipped`;
  const refusal =
    skipped > SKIPPED_SHARE.refuse
      ? `${skippedNote}, so the rest says little about this traffic.`
      : whyNoAdvice(group, choices);
  if (refusal) return { headline: `No advice: ${refusal}`, notes: [] };

  const { pricing, today } = choices;
  const { headline, use, pick, thresholds, named, notes } = recommend(group, choices);
  const isPartial = skipped > SKIPPED_SHARE.warn;
  return {
    headline: [
      isPartial && `${skippedNote}, and this advice covers the rest.`,
      assumedCompression(group, choices),
      headline,
    ]
      .filter(Boolean)
      .join(" "),
    use,
    costs: { ...choices, thresholds, named },
    notes: [
      ...notesOf([
        ...notes,
        linkNote(group, pricing, today, pick),
        lossNote(today),
        repeatsNote(group, choices),
        fieldsNote(group),
        hostNote(choices),
        ownFormatNote(group, named),
      ]),
      ...assumptionsOf(group, choices, named),
      ...(group.facts?.source === "file" ? [proofNote(group, today, pick)] : []),
    ],
  };
}

function verdictOf(group: CaseGroup): Verdict {
  // Of several libraries for a format, the first is the language's standard one.
  const todayCase =
    group.cases.find(({ format }) => format === todayOf(group)) ?? (group.cases[0] as Case);
  const pricing = pricingOf(group);
  const candidates = candidatesOf(group, pricing, todayCase);
  const today = candidates.find(({ measured }) => measured === todayCase) as Candidate;
  const open = candidates.filter(({ ruledOut }) => !ruledOut);
  const choices = {
    pricing,
    today,
    allowed: open.filter(({ delayMs }) => delayMs <= pricing.delayMs),
    delayed: open.filter(({ delayMs }) => delayMs > pricing.delayMs),
  };
  const wantsAdvice = group.facts?.source === "file" || describesDeployment(group);
  const conclude = wantsAdvice && isPriceable(group) ? advice : finding;
  return { group, candidates, ...conclude(group, choices) };
}

/** The verdict that counts is on the user's own server, and has a load if any has. */
function verdictsOn(groups: SomeGroups): Verdicts {
  const score = ({ group, costs }: Verdict) =>
    4 * Number(group.stackName === group.cases[0]?.stack) +
    2 * Number(costs !== undefined) +
    Number(costs?.today.isTypical === false);
  const verdicts = groups.map(verdictOf).sort((a, b) => score(b) - score(a));
  return verdicts as Verdicts;
}

export function verdictsOf(result: Result): Verdicts[] {
  return groupsByWorkload(result).map(verdictsOn);
}

/** The notes of the verdict that counts, and a line for each other one that has news. */
export function allNotesOf([first, ...others]: Verdicts): Note[] {
  const elsewhere = others.map(({ group, headline, fastest, use }): Note => {
    const place = group.title.slice(group.workload.length).replace(/^(,| on) /, "");
    const agrees =
      headline === first.headline || (use && use.measured.format === first.use?.measured.format);
    return {
      text: `On ${place}: ${inWords(fastest) || headline}`,
      kind: agrees ? "detail" : undefined,
    };
  });
  const isClosing = ({ kind }: Note): boolean => kind === "closing";
  return [
    ...first.notes.filter((note) => !isClosing(note)),
    ...elsewhere,
    ...first.notes.filter(isClosing),
  ];
}
