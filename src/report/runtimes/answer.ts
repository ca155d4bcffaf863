import { capitalized } from "../../advice/note.ts";
import { partition } from "../../result/groups.ts";
import type { Result } from "../../result/result.ts";
import { isUnclear } from "../../support/ratios.ts";
import { judgeRatio } from "../../support/statistics.ts";
import { formatFactor, formatMargin } from "../../support/units.ts";
import { counted, listOf } from "../../support/words.ts";
import { type Cell, type Table, tabulate } from "../table.ts";
import {
  type FormatRaces,
  type Heat,
  heatsOf,
  isCodecPhase,
  type Lead,
  leadersOf,
  measuresOf,
  type Race,
  racesOf,
} from "./races.ts";
import { nameInWords, rankingChanges } from "./ranking-changes.ts";

/** Which runtime is faster, in words and a table. */
export interface RuntimeAnswer {
  title: string;
  /** A sentence for each phase, end to end first. */
  findings: string[];
  rows: FormatRaces[];
  table: Table;
  /** Without the names of the runners-up, for where `table` is too wide. */
  briefTable: Table;
  legend: string;
  /** What the table's means leave out. */
  remarks: string[];
  changes: string[];
}

export const CHANGES_HEADING = "Where the ranking of the formats changes";

/** The lines of a screen that are left for the table's rows and the two lists. */
const FREE_LINES = 26;
const LINES_PER_ITEM = 2;
/** More formats or workloads than this are counted, and not named. */
const MAX_NAMED = 3;

function leadInWords({ runtime, ratio }: Lead): string {
  return `${runtime} ${formatFactor(ratio.value)} ${formatMargin(ratio)}`;
}

export function raceCell(race: Race, namesRunnerUp = false): Cell | undefined {
  const { runtimes, leads, split } = race;
  const [closest] = leads;
  if (!closest) {
    return runtimes.length === 1 ? { text: `only ${runtimes[0]}`, tone: "quiet" } : undefined;
  }
  if (judgeRatio(closest.ratio) === "unknown") {
    const [base, ...others] = runtimes;
    const time = (name?: string) => leads.find(({ over }) => over === name)?.ratio.value ?? 1;
    const times = others.map((name) => `${name}/${base} ${formatFactor(time(name) / time(base))}`);
    return { text: times.join(", ") };
  }
  if (split) return { text: "varies", tone: "caution" };
  const leaders = leadersOf(race);
  if (leaders.length === 1) {
    return { text: leadInWords(closest) + (namesRunnerUp ? ` over ${closest.over}` : "") };
  }
  const level = leads.filter(({ ratio }) => judgeRatio(ratio) !== "slower");
  const [{ ratio }] = level.toSorted(
    (a, b) => (b.ratio.high ?? 0) / b.ratio.value - (a.ratio.high ?? 0) / a.ratio.value,
  ) as [Lead];
  const call = `${isUnclear(ratio) ? "unclear" : "tie"} ${formatMargin(ratio)}`;
  return {
    text: leaders.length === runtimes.length ? call : `${call}: ${leaders.join(", ")}`,
    tone: "quiet",
  };
}

/** "bun is faster with every format". */
function winnersInWords(
  column: { label: string; race: Race }[],
  total: number,
  superlative: string,
): string {
  const wins = partition(
    column.filter(({ race }) => leadersOf(race).length < race.runtimes.length),
    ({ race }) => leadersOf(race),
  ).sort((a, b) => b.length - a.length);
  if (wins.length === 0) {
    return column.some(({ race }) => race.split)
      ? `no runtime is ${superlative} on every workload`
      : `no runtime is measurably ${superlative}`;
  }
  const clauses = wins.map((won, at) => {
    const formats =
      won.length === total && won.length > 1
        ? `${total === 2 ? "both" : `all ${total}`} formats`
        : won.length > MAX_NAMED
          ? `${won.length} of ${total} formats`
          : listOf(won.map(({ label }) => nameInWords(label)));
    const leaders = leadersOf(won[0].race);
    const previous = wins[at - 1]?.[0].race;
    const hasVerb = previous && leadersOf(previous).length === 1;
    const verb = leaders.length > 1 ? " share the lead" : hasVerb ? "" : ` is ${superlative}`;
    return `${listOf(leaders)}${verb} with ${formats}`;
  });
  return clauses.join(clauses.length > 2 ? "; " : ", and ");
}

function findingsOf(rows: FormatRaces[], runtimes: string[], isLoneRun: boolean): string[] {
  const raced = rows.flatMap(({ label, races }) =>
    races.flatMap((race, at) => (race.leads.length > 0 ? { label, race, at } : [])),
  );
  if (raced.length === 0) return ["No format gave figures on two runtimes."];
  if (isLoneRun) return ["One run cannot tell which runtime is faster: raise --runs."];
  const phases = partition(raced, ({ at }) => at)
    .sort(
      ([a], [b]) =>
        Number(isCodecPhase(a.race.measure)) - Number(isCodecPhase(b.race.measure)) || a.at - b.at,
    )
    .map((column) => ({
      name: column[0].race.measure.name,
      words: winnersInWords(column, rows.length, runtimes.length > 2 ? "fastest" : "faster"),
    }));
  return partition(phases, ({ words }) => words).map(
    (same) => `${capitalized(listOf(same.map(({ name }) => name)))}: ${same[0].words}.`,
  );
}

function legendOf(heats: Heat[], runtimes: string[], isLoneRun: boolean): string {
  const workloads = [...new Set(heats.map(({ name }) => name))];
  const groups = heats.flatMap((heat) => heat.groups);
  const browsers = groups.some(({ cases }) => !cases[0]?.server)
    ? groups.filter(({ runtime, server }) => runtime !== server)
    : [];
  const all =
    workloads.length > MAX_NAMED ? counted(workloads.length, "workload") : listOf(workloads);
  return [
    isLoneRun
      ? "Each figure is one runtime's time over another's, with no interval."
      : `Each entry names the ${runtimes.length > 2 ? "fastest runtime, its lead over the next" : "faster runtime, its lead"} and a 95% interval.`,
    workloads.length > 1 && `Figures are geometric means over ${all}.`,
    ...new Set(browsers.map(({ runtime, server }) => `${runtime} talks to a ${server} server.`)),
  ]
    .filter(Boolean)
    .join(" ");
}

function remarksOf(rows: FormatRaces[], heats: Heat[]): string[] {
  const workloadCount = new Set(heats.map(({ name }) => name)).size;
  const gaps = rows.flatMap(({ label, gaps }) => gaps.map((gap) => ({ label, gap })));
  const missing = partition(gaps, ({ gap }) => gap).map((same) => {
    const { runtimes, workloads } = same[0].gap;
    const where =
      workloads.length < workloadCount
        ? ` for ${listOf(workloads)}, which the mean leaves out`
        : "";
    return `${listOf(same.map(({ label }) => nameInWords(label)))} gave no figures on ${listOf(runtimes)}${where}.`;
  });
  const splits = rows.flatMap(({ label, races }) =>
    races.flatMap(({ measure, split }) => {
      const ends = split?.map((lead) => `${leadInWords(lead)} on ${lead.workload}`);
      return ends
        ? `${nameInWords(label)}, ${measure.name}: ${ends.join(", but ")}${ends.length > 1 ? "" : ", unlike the mean"}.`
        : [];
    }),
  );
  const unfair = rows
    .filter(({ uncompressedOn }) => uncompressedOn.length > 0)
    .map(
      ({ label, uncompressedOn }) =>
        `${label} was not fully compressed on ${listOf(uncompressedOn)}, which saves work there.`,
    );
  return [...unfair, ...missing, ...splits];
}

/** Undefined unless something was run on several runtimes. */
export function runtimeAnswerOf(result: Result): RuntimeAnswer | undefined {
  const heats = heatsOf(result);
  if (heats.length === 0) return undefined;
  const runtimes = [...new Set(heats.flatMap(({ groups }) => groups.map((one) => one.runtime)))];
  const isLoneRun = result.options.runs === 1;
  const rows = racesOf(result, heats);
  const isCompared = rows.some(({ races }) => races.some(({ leads }) => leads.length > 0));
  const changes = rankingChanges(heats);
  if (changes.length === 0 && isCompared && !isLoneRun && rows.length > 1) {
    changes.push("Nowhere, by more than the noise.");
  }
  const tableOf = (namesRunnerUp: boolean) =>
    tabulate(rows, [
      { header: "format", align: "left", key: true, cell: ({ label }) => label },
      ...measuresOf(heats).map(({ name }, at) => ({
        header: name,
        align: "left" as const,
        cell: ({ races }: FormatRaces) => raceCell(races[at] as Race, namesRunnerUp),
      })),
    ]);
  return {
    title: `${runtimes[0]} against ${listOf(runtimes.slice(1))}`,
    findings: findingsOf(rows, runtimes, isLoneRun),
    rows,
    table: tableOf(runtimes.length > 2),
    briefTable: tableOf(false),
    legend: isCompared ? legendOf(heats, runtimes, isLoneRun) : "",
    remarks: remarksOf(rows, heats),
    changes,
  };
}

/** The answer with its lists cut, so that it fits one screen beside a table of so many lines. */
export function forOneScreen(answer: RuntimeAnswer, tableLines: number): RuntimeAnswer {
  const room = Math.max(2, Math.floor((FREE_LINES - tableLines) / LINES_PER_ITEM));
  const cut = (items: string[], count: number) =>
    items.length > count + 1
      ? [...items.slice(0, count), `${items.length - count} more: see --details or the page.`]
      : items;
  const remarks = cut(answer.remarks, Math.max(room >> 1, room - answer.changes.length));
  return { ...answer, remarks, changes: cut(answer.changes, Math.max(1, room - remarks.length)) };
}
