import { counted, listOf } from "../words.ts";
import type { Message } from "./messages.ts";
import type { Recording } from "./recording.ts";

/** Empty if nothing was skipped. */
export function listSkipped(recordings: readonly Recording[]): string {
  const totals = new Map<string, number>();
  for (const [what, count] of recordings.flatMap(({ skipped }) => [...skipped])) {
    totals.set(what, (totals.get(what) ?? 0) + count);
  }
  return listOf([...totals].map(([what, count]) => counted(count, what)));
}

export function describeReading(recording: Recording, messages: readonly Message[]): string[] {
  const skipped = listSkipped([recording]);
  return [
    `Read ${counted(messages.length, "message")} (${recording.form}).`,
    ...(skipped ? [`Skipped ${skipped}.`] : []),
    ...recording.notes,
  ];
}
