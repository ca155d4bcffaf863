import { type CaseGroup, groupsByWorkload, type SomeGroups } from "../result/groups.ts";
import { decidingMeasures, SERVER_CODEC } from "../result/measures.ts";
import type { Case, Result } from "../result/result.ts";
import { scenarioFacts } from "../result/scenarios.ts";
import { formatPercent } from "../support/units.ts";
import { assumptionsOf } from "./assumptions.ts";
import { type Candidate, candidatesOf, serverOf, todayOf } from "./candidates.ts";
import type { Choices, Threshold } from "./choose.ts";
import { type Finding, fastestOf, inWords, smallestOf } from "./finding.ts";
import { isCompressed } from "./format-parts.ts";
import { type Note, notesOf } from "./note.ts";
import {
  fieldsNote,
  fitNote,
  framesNote,
  linkNote,
  lossNote,
  ownFormatNote,
} from "./observations.ts";
import { type Pricing, pricingOf } from "./pricing.ts";
import { recommend } from "./recommend.ts";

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
  costs?: { pricing: Pricing; today: Candidate; thresholds: Threshold[] };
}

/** A workload's verdicts: the one that counts, and then those on other runtimes and servers. */
export type Verdicts = [Verdict, ...Verdict[]];

type Conclusion = Omit<Verdict, "group" | "candidates">;

function describesDeployment({ options }: CaseGroup): boolean {
  const { clients, clientRate, today, price, worth } = options.deployment ?? {};
  return [clients, clientRate, today, price, worth].some((given) => given !== undefined);
}

function finding(group: CaseGroup, { allowed, today }: Choices): Conclusion {
  const [measure] = decidingMeasures(group);
  const sound = allowed.filter(({ measured }) => measured.status === "ok");
  const speed = measure && fastestOf(group, sound, measure);
  const onServer = fastestOf(group, sound, SERVER_CODEC);
  const [smallest = today] = sound.toSorted(
    (a, b) => (a.networkBytes ?? 0) - (b.networkBytes ?? 0),
  );
  const canPrice = scenarioFacts(group.scenario).costBasis !== undefined;
  return {
    headline: inWords(speed, smallestOf(group, sound)) || "No format could be measured.",
    fastest: speed,
    notes: [
      ...notesOf([
        onServer && `By the ${group.server} server's own codec time, ${inWords(onServer)}`,
        lossNote(today),
        canPrice && linkNote(group, today, smallest),
        !canPrice && describesDeployment(group) && "Only WebSocket scenarios can be priced.",
      ]),
      ...notesOf(
        [
          ownFormatNote(group, []),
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
  if (today.cpuNs !== undefined || (pricing.prices.egress > 0 && today.networkBytes))
    return undefined;
  return "with no egress to pay for, server CPU and memory decide, and this result has neither for your server. wirebench run measures them.";
}

function advice(group: CaseGroup, choices: Choices): Conclusion {
  const skipped = group.facts?.skippedShare ?? 0;
  const remnant = `${formatPercent(skipped)} of the captured bytes were skipped`;
  const refusal =
    skipped > SKIPPED_SHARE.refuse
      ? `${remnant}, so the rest says little about this traffic.`
      : whyNoAdvice(group, choices);
  if (refusal) return { headline: `No advice: ${refusal}`, notes: [] };

  const { pricing, today } = choices;
  const { headline, use, pick, thresholds, named, notes } = recommend(group, choices);
  const isRemnant = skipped > SKIPPED_SHARE.warn;
  return {
    headline: isRemnant ? `${remnant}, and this advice covers the rest. ${headline}` : headline,
    use,
    costs: { pricing, today, thresholds },
    notes: [
      ...notesOf([
        isRemnant && {
          text: `The skipped ${formatPercent(skipped)} of the bytes is in no figure here.`,
          kind: "detail",
        },
        ...notes,
        linkNote(group, today, pick, pricing.clientRate),
        lossNote(today),
        fieldsNote(group),
        framesNote(group, pick, pricing.clientRate),
        ownFormatNote(group, named),
        fitNote(group, named),
      ]),
      ...assumptionsOf(group, choices, pick),
    ],
  };
}

function verdictOf(group: CaseGroup): Verdict {
  // Of several libraries for a format, the first is the language's standard one.
  const todayCase =
    group.cases.find(({ format }) => format === todayOf(group)) ?? (group.cases[0] as Case);
  const candidates = candidatesOf(group, todayCase);
  const today = candidates.find(({ effort }) => effort === "none") as Candidate;
  const choices = {
    pricing: pricingOf(group),
    today,
    allowed: candidates.filter(({ ruledOut }) => !ruledOut),
  };
  const wantsAdvice = group.facts?.source === "file" || describesDeployment(group);
  const conclude = wantsAdvice && scenarioFacts(group.scenario).costBasis ? advice : finding;
  return { group, candidates, ...conclude(group, choices) };
}

/** The verdict that counts is on the user's own server, and has that server's CPU if any has. */
function verdictsOn(groups: SomeGroups): Verdicts {
  const merit = ({ group, costs }: Verdict) =>
    4 * Number(serverOf(group) === group.server) +
    2 * Number(costs !== undefined) +
    Number(costs?.today.cpuNs !== undefined);
  const verdicts = groups.map(verdictOf).sort((a, b) => merit(b) - merit(a));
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
  return [...first.notes, ...elsewhere];
}
