import type { Recording } from "./recording.ts";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function listed(items: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** Empty if nothing was skipped. */
export function describeSkipped(recordings: readonly Recording[]): string[] {
  const totals = new Map<string, number>();
  for (const [what, count] of recordings.flatMap(({ skipped }) => [...skipped])) {
    totals.set(what, (totals.get(what) ?? 0) + count);
  }
  const parts = [...totals].map(([what, count]) => counted(count, what));
  return parts.length > 0 ? [`Skipped ${listed(parts)}.`] : [];
}

export function describeReading(recording: Recording): string[] {
  const { messages, form, prefixesStripped } = recording;
  const stripped = `Stripped the socket.io prefix from ${counted(prefixesStripped, "message")}.`;
  return [
    `Read ${counted(messages.length, "message")} (${form}).`,
    ...(prefixesStripped > 0 ? [stripped] : []),
    ...describeSkipped([recording]),
    ...recording.notes,
  ];
}
