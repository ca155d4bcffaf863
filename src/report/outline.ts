import type { Note } from "../advice/note.ts";
import { allNotesOf, type Verdicts, verdictsOf } from "../advice/verdict.ts";
import type { Result } from "../result/result.ts";
import { summaryLegend } from "./captions.ts";

/** What a report says about one workload. */
export interface Section {
  workload: string;
  headline: string;
  verdicts: Verdicts;
  /** Empty if an earlier section has said it. */
  legend: string;
  notes: Note[];
  smallPrint: string;
  details: Note[];
  /** What to do next, which comes last. */
  closing: Note[];
}

const NO_CASES = "This result has no cases.";

function textOf(notes: Note[]): string {
  return notes.map(({ text }) => text).join(" ");
}

/** The content that every report lays out. Small print that holds for all workloads comes once. */
export function outlineOf(result: Result): { sections: Section[]; smallPrint: string } {
  const workloads = verdictsOf(result).map((verdicts) => ({
    verdicts,
    notes: allNotesOf(verdicts),
    legend: summaryLegend(verdicts[0]),
  }));
  const isShared = ({ text, kind }: Note) =>
    kind === "assumption" &&
    workloads.length > 1 &&
    workloads.every(({ notes }) => notes.some((note) => note.text === text));
  const sections = workloads.map(({ verdicts, notes, legend }, at): Section => {
    const ofKind = (kind: Note["kind"]) =>
      notes.filter((note) => note.kind === kind && !isShared(note));
    return {
      workload: verdicts[0].group.workload,
      headline: verdicts[0].headline,
      verdicts,
      legend: workloads.findIndex((other) => other.legend === legend) === at ? legend : "",
      notes: ofKind(undefined),
      smallPrint: textOf(ofKind("assumption")),
      details: ofKind("detail"),
      closing: ofKind("closing"),
    };
  });
  return {
    sections,
    smallPrint: workloads[0] ? textOf(workloads[0].notes.filter(isShared)) : NO_CASES,
  };
}
