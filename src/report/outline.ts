import { isPlain } from "../advice/candidates.ts";
import { acrossPlaces, smallestOf } from "../advice/finding.ts";
import type { Note } from "../advice/note.ts";
import { allNotesOf, type Verdict, type Verdicts, verdictsOf } from "../advice/verdict.ts";
import { partition } from "../result/groups.ts";
import type { Result } from "../result/result.ts";
import { listOf } from "../support/words.ts";
import { detailRemarks, type Remark, summaryLegend, tableRemarks } from "./captions.ts";

/** What a report says about one workload. */
export interface Section {
  workload: string;
  headline: string;
  verdicts: Verdicts;
  /** What stands under a verdict's table, and under no other. */
  remarksOn(verdict: Verdict): Remark[];
  detailsOn(verdict: Verdict): Remark[];
  /** Empty if an earlier section has said it. */
  legend: string;
  notes: Note[];
  smallPrint: string;
  details: Note[];
  /** What to do next, which comes last. */
  closing: Note[];
}

export interface Outline {
  sections: Section[];
  /** What holds for several workloads or tables. */
  shared: Remark[];
  sharedDetails: Remark[];
  smallPrint: string;
}

const NO_CASES = "This result has no cases.";

function textOf(notes: Note[]): string {
  return notes.map(({ text }) => text).join(" ");
}

/** "node", or "bun (go server)". */
function placeOf({ group: { runtime, server, cases } }: Verdict): string {
  return cases[0]?.server ? `${runtime} (${server} server)` : runtime;
}

/** Timings on several runtimes or servers share one headline. Advice keeps a line for each. */
function wordsOn(verdicts: Verdicts): { headline: string; notes: Note[] } {
  const timed = verdicts.flatMap((one) => (one.fastest ? { ...one, fastest: one.fastest } : []));
  const [first] = timed;
  if (!first || verdicts.length === 1 || verdicts.some(({ costs }) => costs)) {
    return { headline: verdicts[0].headline, notes: allNotesOf(verdicts) };
  }
  const sound = first.candidates.filter(
    (one) => isPlain(one) && !one.ruledOut && one.measured.status === "ok",
  );
  const places = timed.map((one) => ({ place: placeOf(one), finding: one.fastest }));
  return {
    headline: acrossPlaces(places, smallestOf(first.group, sound)),
    notes: first.notes,
  };
}

/** The remarks that several of the owners have, each once, and named for them unless all do. */
function sharedAmong<Owner, Said extends Remark>(
  owners: Owner[],
  saidBy: (owner: Owner) => Said[],
  nameAll: (some: Owner[]) => string,
): Map<string, Said> {
  const all = owners.flatMap((owner) => saidBy(owner).map((said) => ({ owner, said })));
  const repeated = partition(all, ({ said }) => said.text).filter(({ length }) => length > 1);
  return new Map(
    repeated.map((same) => {
      const [{ said }] = same;
      const where = same.length < owners.length && nameAll(same.map(({ owner }) => owner));
      return [said.text, { ...said, text: where ? `${where}: ${said.text}` : said.text }];
    }),
  );
}

/** "On node", where that names just these tables. */
function nameTables(some: Verdict[], all: Verdict[]): string {
  const places = new Set(some.map(placeOf));
  return all.filter((one) => places.has(placeOf(one))).length === some.length
    ? `On ${listOf(places)}`
    : `For ${listOf(some.map(({ group }) => group.title))}`;
}

/** The content that every report lays out. What several workloads share is said once. */
export function outlineOf(result: Result): Outline {
  const workloads = verdictsOf(result).map((verdicts) => ({
    verdicts,
    ...wordsOn(verdicts),
    legend: summaryLegend(verdicts[0]),
  }));
  // A note on priced advice is part of that advice, and stays with it.
  const isMovable = (note: Note, [{ costs, notes }]: Verdicts) =>
    note.kind === "assumption" || (!note.kind && !(costs && notes.includes(note)));
  const sharedNotes = sharedAmong(
    workloads,
    ({ notes, verdicts }) => notes.filter((note) => isMovable(note, verdicts)),
    (some) => `For ${listOf(some.map(({ verdicts }) => verdicts[0].group.workload))}`,
  );
  const tables = workloads.flatMap(({ verdicts }) => verdicts);
  const sharedRemarks = sharedAmong(
    tables,
    (verdict) => (verdict.costs ? [] : tableRemarks(verdict)),
    (some) => nameTables(some, tables),
  );
  const sharedDetails = sharedAmong(
    tables,
    ({ group }) => detailRemarks(group),
    (some) => nameTables(some, tables),
  );

  const sections = workloads.map(({ verdicts, headline, notes, legend }, at): Section => {
    const ofKind = (kind: Note["kind"]) =>
      notes.filter(
        (note) => note.kind === kind && !(isMovable(note, verdicts) && sharedNotes.has(note.text)),
      );
    return {
      workload: verdicts[0].group.workload,
      headline,
      verdicts,
      remarksOn: (verdict) =>
        tableRemarks(verdict).filter(({ text }) => verdict.costs || !sharedRemarks.has(text)),
      detailsOn: ({ group }) => detailRemarks(group).filter(({ text }) => !sharedDetails.has(text)),
      legend: workloads.findIndex((other) => other.legend === legend) === at ? legend : "",
      notes: ofKind(undefined),
      smallPrint: textOf(ofKind("assumption")),
      details: ofKind("detail"),
      closing: ofKind("closing"),
    };
  });
  const notes = [...sharedNotes.values()];
  return {
    sections,
    shared: [...sharedRemarks.values(), ...notes.filter(({ kind }) => !kind)],
    sharedDetails: [...sharedDetails.values()],
    smallPrint: sections.length > 0 ? textOf(notes.filter(({ kind }) => kind)) : NO_CASES,
  };
}
