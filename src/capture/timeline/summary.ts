import { sum } from "../../support/statistics.ts";
import { formatBytes, formatRough } from "../../support/units.ts";
import { counted } from "../../support/words.ts";
import type { Span } from "./build.ts";
import type { Timeline } from "./timeline.ts";

/** Says how the capture's time, clients, side and compression were taken. */
export function describeTimeline(timeline: Timeline, span: Span): string[] {
  const { frames, sockets, side, sessions } = timeline;
  const opening = frames.filter((frame) => frame.opening && frame.samples.length > 0);
  const openingBytes = sum(opening.map(({ payload }) => payload.length)) / sessions;
  const [{ negotiatedUnused = false, partlyCompressed = false } = {}] = sockets;
  const other = side === "client" ? "server" : "client";
  const plain = partlyCompressed
    ? "much of the traffic went without it"
    : "the server sent plain frames";
  return [
    describeSpan(span),
    side && `Taken as a ${side}'s log; --side ${other} reads it as a ${other}'s.`,
    opening.length > 0 &&
      `A burst of ${formatBytes(openingBytes)} on opening counts once per session.`,
    negotiatedUnused && `Compression was negotiated, but ${plain}.`,
  ].filter((sentence): sentence is string => Boolean(sentence));
}

function describeSpan({ clients, sessions, seconds, doubt }: Span): string | undefined {
  const who = counted(clients, "client");
  if (seconds === undefined) {
    const rate = doubt && `No rate is taken, since ${doubt}.`;
    return clients > 1 ? `They are of ${who}. ${rate ?? ""}`.trim() : rate;
  }
  const each =
    clients > 1
      ? `${who}, ${formatSeconds(seconds / clients)} each`
      : `${formatSeconds(seconds)} of ${who}`;
  const gaps =
    sessions > clients ? `, in ${counted(sessions, "session")} without the time between them` : "";
  return `They span ${each}${gaps}.`;
}

function formatSeconds(seconds: number): string {
  if (seconds < 120) return `${formatRough(seconds)} s`;
  return seconds < 7200 ? `${formatRough(seconds / 60)} min` : `${formatRough(seconds / 3600)} h`;
}
