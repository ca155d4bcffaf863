import { counted } from "../../words.ts";
import type { Recording } from "./recording.ts";

/** Empty if nothing was skipped. */
export function listSkipped(recordings: readonly Recording[]): string {
  const totals = new Map<string, number>();
  for (const [what, count] of recordings.flatMap(({ skipped }) => [...skipped])) {
    totals.set(what, (totals.get(what) ?? 0) + count);
  }
  const parts = [...totals].map(([what, count]) => counted(count, what));
  return new Intl.ListFormat("en-GB").format(parts);
}

export function describeReading(recording: Recording): string[] {
  const { messages, form, prefixesStripped } = recording;
  const skipped = listSkipped([recording]);
  const stripped = `Stripped the socket.io prefix from ${counted(prefixesStripped, "message")}.`;
  return [
    `Read ${counted(messages.length, "message")} (${form}).`,
    ...(prefixesStripped > 0 ? [stripped] : []),
    ...(skipped ? [`Skipped ${skipped}.`] : []),
    ...recording.notes,
  ];
}
